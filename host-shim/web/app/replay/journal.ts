import type {
  Admission,
  Input,
  Millis,
  Muster,
  Output,
  PodRef,
  Scores,
} from "../../binding/index.ts";
import { parseOutput } from "../../binding/index.ts";
import { CALL_KINDS, CallLog, type CallRecord, podOf } from "./call-log.ts";
import { digestOf } from "./digest.ts";
import { refOf } from "./names.ts";
import { PodHistories } from "./pod-histories.ts";
import type { Replayer } from "./replayer.ts";
import type { Moment, Timeline } from "./timeline.ts";
import { Trends } from "./trends.ts";

const SAMPLES = 1000;

/** The parts of Kubernetes JSON that say which pods it is about. */
interface Mention {
  metadata?: Partial<PodRef> & { continue?: string };
  object?: Mention;
  items?: unknown;
}

/** The input's messages, less those that the module refused. */
function acceptedMessages(input: string, outputs: readonly Output[]): Input[] {
  const refused = new Set(
    outputs.map((one) => (one.out === "error" && one.index === undefined ? one.line : 0)),
  );
  return input.split("\n").flatMap((line, index) => {
    if (line === "" || refused.has(index + 1)) return [];
    return JSON.parse(line) ?? [];
  });
}

function bestOf(scores: Scores["scores"]): string {
  const best = Object.entries(scores).sort(([, a], [, b]) => b - a);
  return best
    .slice(0, 3)
    .map(([node, score]) => `${node}: ${score}`)
    .join(", ");
}

/** All that takes more than one moment to know. It is written in one pass over a timeline. */
export class Journal {
  readonly pods = new PodHistories();
  readonly calls = new CallLog();
  readonly trends = new Trends();
  /** Where something happened to a pod, which is where stepping stops. */
  readonly stops: Moment[] = [];
  /** When this module first answered otherwise than the one that was recorded. */
  departsAt?: Millis;

  /** Takes the replayer from the timeline's start to its end. */
  write(timeline: Timeline, replayer: Replayer, onProgress?: (share: number) => void): void {
    const { start, end, entries } = timeline;
    const sampleOf = (at: number): number =>
      Math.ceil(((at - start) / (end - start || 1)) * SAMPLES);
    this.pods.checkAll(replayer.muster, { at: start, position: 0 });
    this.trends.sample(replayer.muster, start, 0);

    entries.forEach(({ at, input, afterRestart, hash }, index) => {
      if (afterRestart) this.trends.onRestart();
      const text = replayer.explore();
      if (hash !== undefined && hash !== digestOf(text)) this.departsAt ??= at;
      const outputs = parseOutput(text);
      const moment: Moment = { at, position: index + 1 };
      const eventsBefore = this.pods.eventCount;
      for (const message of acceptedMessages(input, outputs)) {
        this.#onInput(message, outputs, replayer.muster, moment);
      }
      for (const output of outputs) this.#onOutput(output, replayer.muster, moment);
      if (this.pods.eventCount > eventsBefore) this.stops.push(moment);

      const next = entries[index + 1];
      if (!next || next.afterRestart || sampleOf(next.at) !== sampleOf(at)) {
        this.trends.sample(replayer.muster, at, index);
      }
      onProgress?.(index / entries.length);
    });
  }

  #onInput(message: Input, outputs: readonly Output[], muster: Muster, moment: Moment): void {
    const tell = (pod: PodRef, title: string, detail?: string): void => {
      if (!this.pods.byUid.has(pod.uid)) this.pods.check(muster, pod, moment);
      this.pods.tell(pod.uid, { ...moment, title, detail });
    };
    const replyTo = (id: string): unknown =>
      outputs.flatMap((one) => (one.out === "reply" && one.id === id ? [one.value] : []))[0];

    switch (message.op) {
      case undefined:
        this.#onKubernetesJson(message as Mention, muster, moment);
        break;
      case "admit": {
        const admission = replyTo(message.id) as Admission | undefined;
        if (admission?.ok === false) tell(refOf(message.pod), "Turned away", admission.message);
        break;
      }
      case "score": {
        const reply = replyTo(message.id) as Scores | undefined;
        if (reply) tell(refOf(message.pod), "Nodes scored", bestOf(reply.scores));
        break;
      }
      case "reserve":
        this.calls.onAsked(message);
        tell(podOf(message), `The scheduler chose ${message.node}`);
        this.pods.check(muster, podOf(message), moment);
        break;
      case "enqueue":
        this.calls.onAsked(message);
        tell(podOf(message), `${CALL_KINDS[message.call.type]} queued`, `call ${message.id}`);
        this.pods.check(muster, podOf(message), moment);
        break;
      case "assume":
      case "forget":
      case "unreserve":
        this.pods.check(muster, refOf(message.pod), moment);
        break;
      case "response":
        this.#onCall(this.calls.onResponse(message, moment), muster, moment);
        break;
    }
  }

  #onKubernetesJson(json: Mention, muster: Muster, moment: Moment): void {
    const { namespace, name, uid, continue: more } = (json.object ?? json).metadata ?? {};
    // A list's last page also deletes the pods that the list lacked.
    if (json.items !== undefined && !more) this.pods.checkAll(muster, moment);
    else if (namespace && name && uid) this.pods.check(muster, { namespace, name, uid }, moment);
  }

  #onOutput(output: Output, muster: Muster, moment: Moment): void {
    if (output.out === "request") {
      this.#onCall(this.calls.onRequest(output, moment), muster, moment);
    } else if (output.out === "finished") {
      const [pod, record] = this.calls.onFinished(output, moment);
      if (record) this.#onCall(record, muster, moment, pod);
      else if (pod) this.pods.check(muster, pod, moment);
    }
  }

  #onCall(record: CallRecord | undefined, muster: Muster, moment: Moment, ref?: PodRef): void {
    const pod = ref ?? (record && this.pods.byName.get(record.subject)?.ref);
    if (!record || !pod) return;
    const title = `${record.kind} ${record.ending?.state ?? "sent"}`;
    this.pods.tell(pod.uid, { ...moment, title, detail: record.ending?.detail });
    this.pods.check(muster, pod, moment);
  }
}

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
import { CallCounts } from "./call-counts.ts";
import { CALL_KINDS, CallLog, podOf } from "./call-log.ts";
import { Capacity } from "./capacity.ts";
import { digestOf } from "./digest.ts";
import { refOf } from "./names.ts";
import { News } from "./news.ts";
import { PodHistories } from "./pod-histories.ts";
import type { Replayer } from "./replayer.ts";
import { Stays } from "./stays.ts";
import type { Entry, Moment, Timeline } from "./timeline.ts";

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
  readonly news = new News();
  readonly stays = new Stays();
  readonly capacity = new Capacity();
  readonly pods = new PodHistories((pod) => {
    this.news.onChange(pod);
    this.stays.onChange(pod);
  });
  readonly calls = new CallLog(this.pods);
  readonly counts = new CallCounts();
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
    this.capacity.checkAll(replayer.muster, start);
    this.counts.sample(replayer.muster, { at: start, position: 0 });
    this.news.gather(replayer.muster);

    entries.forEach((entry, index) => {
      const moment: Moment = { at: entry.at, position: index + 1 };
      this.#onEntry(entry, replayer, moment);
      const next = entries[index + 1];
      const isLast = !next || next.afterRestart;
      if (isLast || this.news.isDue(next.at)) this.news.gather(replayer.muster);
      if (isLast || sampleOf(next.at) !== sampleOf(entry.at)) {
        this.counts.sample(replayer.muster, moment);
      }
      onProgress?.(index / entries.length);
    });
  }

  #onEntry({ input, afterRestart, hash }: Entry, replayer: Replayer, moment: Moment): void {
    const eventsBefore = this.pods.eventCount;
    if (afterRestart) {
      this.counts.onRestart(moment);
      this.calls.onRestart(moment);
    }
    const text = replayer.explore();
    if (hash !== undefined && hash !== digestOf(text)) this.departsAt ??= moment.at;
    const outputs = parseOutput(text);
    for (const message of acceptedMessages(input, outputs)) {
      this.#onInput(message, outputs, replayer.muster, moment);
    }
    for (const output of outputs) this.#onOutput(output, replayer.muster, moment);
    this.calls.settle(replayer.muster, moment);
    if (this.pods.eventCount > eventsBefore) this.stops.push(moment);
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
        this.calls.onAsked(message, moment);
        tell(podOf(message), `The scheduler chose ${message.node}`);
        this.pods.check(muster, podOf(message), moment);
        break;
      case "enqueue":
        this.calls.onAsked(message, moment);
        tell(podOf(message), `${CALL_KINDS[message.call.type]} queued`, `call ${message.id}`);
        this.pods.check(muster, podOf(message), moment);
        break;
      case "assume":
      case "forget":
      case "unreserve":
        this.pods.check(muster, refOf(message.pod), moment);
        break;
      case "response":
        this.#check(this.calls.onResponse(message, moment), muster, moment);
        break;
    }
  }

  #onKubernetesJson(json: Mention, muster: Muster, moment: Moment): void {
    const { namespace, name, uid, continue: more } = (json.object ?? json).metadata ?? {};
    // A list's last page also deletes the pods that the list lacked.
    if (json.items !== undefined && !more) {
      this.pods.checkAll(muster, moment);
      this.capacity.checkAll(muster, moment.at);
    } else if (namespace && name && uid) this.#check({ namespace, name, uid }, muster, moment);
    else if (name) this.capacity.check(muster, name, moment.at);
  }

  #onOutput(output: Output, muster: Muster, moment: Moment): void {
    if (output.out === "request") {
      this.#check(this.calls.onRequest(output, moment), muster, moment);
    } else if (output.out === "finished") {
      this.#check(this.calls.onFinished(output, moment), muster, moment);
    } else if (output.out === "job") {
      this.news.onJob(output, moment.at);
    }
  }

  #check(pod: PodRef | undefined, muster: Muster, moment: Moment): void {
    if (!pod) return;
    this.pods.check(muster, pod, moment);
    this.calls.onChange(pod);
  }
}

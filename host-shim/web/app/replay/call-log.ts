import type {
  FinishedOutput,
  Muster,
  Operation,
  PodCalls,
  PodRef,
  RequestOutput,
  Result,
} from "../../binding/index.ts";
import { podName, refOf } from "./names.ts";
import type { PodHistories } from "./pod-histories.ts";
import type { Moment } from "./timeline.ts";

export type CallType = PodCalls["calls"][number]["type"];
export type Outcome = "succeeded" | "merged" | "skipped" | "failed" | "cancelled" | "interrupted";

/** One request, and its answer. */
export interface Try extends Moment {
  /** The method and the path. */
  request: string;
  body?: object;
  answer?: { position: number; text: string };
}

/** One call, from when it was queued or, if the module made it, first sent. */
export interface CallRecord extends Moment {
  /** None for a request that is about no pod's binding or status. */
  type?: CallType;
  kind: string;
  /** `namespace/name` for a pod. */
  subject: string;
  /** The caller's. */
  id?: string;
  tries: Try[];
  asked?: object;
  ending?: { position: number; outcome: Outcome; detail: string };
}

type Asking = Extract<Operation, { op: "enqueue" | "reserve" }>;
type Response = Extract<Operation, { op: "response" }>;

export const CALL_KINDS: Record<CallType, string> = {
  pod_binding: "Binding",
  pod_status_patch: "Status patch",
};

const OUTCOMES: Record<Result, Outcome> = {
  success: "succeeded",
  overwritten: "merged",
  skipped: "skipped",
  failed: "failed",
  cancelled: "cancelled",
};

export function podOf(asking: Asking): PodRef {
  return refOf(asking.op === "enqueue" ? asking.call.pod : asking.pod);
}

/** A pod has at most one call of each type that has been sent, and one that waits. */
export function trackOf({ subject, type }: Pick<CallRecord, "subject" | "type">): string {
  return `${subject} ${type}`;
}

/** A pod is read only to learn what became of its binding. */
function callOf({
  method,
  path,
  body,
}: RequestOutput): Pick<CallRecord, "type" | "kind" | "subject"> {
  const [, namespace, name] = /\/namespaces\/([^/]+)\/pods\/([^/]+)/.exec(path) ?? [];
  const subject = name ? `${namespace}/${name}` : path.replace(/^\/api\/v1\/(namespaces\/)?/, "");
  if (method === "DELETE")
    return { kind: body && "dryRun" in body ? "Trial deletion" : "Deletion", subject };
  if (!name) return { kind: path.endsWith("/events") ? "Event" : method, subject };
  const type = method === "PATCH" ? "pod_status_patch" : "pod_binding";
  return { type, kind: CALL_KINDS[type], subject };
}

function textOf({ status, body = "", error }: Response): string {
  if (status === undefined) return error === "not_sent" ? "not sent" : "no reply";
  if (status < 300) return String(status);
  try {
    return `${status} ${JSON.parse(body).message ?? ""}`.trim();
  } catch {
    return `${status} ${body}`.trim();
  }
}

function detailOf({ by, message, code, status }: FinishedOutput): string {
  if (by) return by === "muster" ? "into Muster's own patch" : `into call ${by}`;
  return [status, message ?? code].filter(Boolean).join(" ");
}

/** Gathers each call's requests, answers and result, and tells them to its pod's history. */
export class CallLog {
  readonly records: CallRecord[] = [];
  readonly #pods: PodHistories;
  /** By id. */
  readonly #asked = new Map<string, { pod: PodRef; record?: CallRecord }>();
  /** These two are by track. */
  readonly #waiting = new Map<string, CallRecord>();
  readonly #started = new Map<string, CallRecord>();
  readonly #inFlight = new Map<number, CallRecord>();
  /** Calls that may have ended without a word, as the module's own do. */
  readonly #inDoubt = new Set<CallRecord>();

  constructor(pods: PodHistories) {
    this.#pods = pods;
  }

  onAsked(asking: Asking, moment: Moment): void {
    const pod = podOf(asking);
    if (asking.op === "reserve") {
      this.#asked.set(asking.id, { pod });
      return;
    }
    const { id, call } = asking;
    const about = { type: call.type, kind: CALL_KINDS[call.type], subject: podName(pod) };
    const record = this.#add({ ...moment, ...about, id, asked: { ...call, pod }, tries: [] });
    this.#asked.set(id, { pod, record });
    this.#waiting.set(trackOf(record), record);
  }

  /** Like the next two, it returns the pod that may have changed. */
  onRequest(output: RequestOutput, moment: Moment): PodRef | undefined {
    const { request, method, path, body } = output;
    const about = callOf(output);
    const track = trackOf(about);
    const record =
      this.#started.get(track) ??
      this.#waiting.get(track) ??
      this.#add({ ...moment, ...about, tries: [] });
    if (this.#waiting.get(track) === record) this.#waiting.delete(track);
    if (record.type) this.#started.set(track, record);
    this.#inFlight.set(request, record);
    record.tries.push({ ...moment, request: `${method} ${path}`, body });
    const again = method === "GET" ? "is looked up" : "sent again";
    return this.#tell(record, moment, record.tries.length > 1 ? again : "sent");
  }

  onResponse(response: Response, moment: Moment): PodRef | undefined {
    const record = this.#inFlight.get(response.request);
    const last = record?.tries.at(-1);
    this.#inFlight.delete(response.request);
    if (!record || !last) return undefined;
    const text = textOf(response);
    last.answer = { position: moment.position, text };
    const isOk = (response.status ?? 500) < 300;
    if (!record.type) return this.#end(record, moment, isOk ? "succeeded" : "failed", text);
    if (isOk && !last.request.startsWith("GET")) {
      return this.#end(record, moment, "succeeded", text);
    }
    this.#inDoubt.add(record);
    return this.#tell(record, moment, "was answered", text);
  }

  onFinished(finished: FinishedOutput, moment: Moment): PodRef | undefined {
    const { pod, record } = this.#asked.get(finished.id) ?? {};
    this.#asked.delete(finished.id);
    if (!pod) return undefined;
    const call =
      record ?? this.#started.get(trackOf({ subject: podName(pod), type: "pod_binding" }));
    if (call) this.#end(call, moment, OUTCOMES[finished.result], detailOf(finished));
    else if (finished.result !== "success") {
      this.#pods.tell(pod.uid, { ...moment, title: "Let go", detail: detailOf(finished) });
    }
    return pod;
  }

  /** A change to a pod can end a call that is between two tries. */
  onChange(pod: PodRef): void {
    for (const type of Object.keys(CALL_KINDS) as CallType[]) {
      const record = this.#started.get(trackOf({ subject: podName(pod), type }));
      if (record?.tries.at(-1)?.answer) this.#inDoubt.add(record);
    }
  }

  /** Ends the calls in doubt that the module no longer has. */
  settle(muster: Muster, moment: Moment): void {
    const doubted = [...this.#inDoubt].filter((record) => !record.ending);
    this.#inDoubt.clear();
    if (doubted.length === 0) return;
    const open = new Set(
      muster
        .list("calls")
        .flatMap(({ pod, calls }) =>
          calls
            .filter(({ state }) => state !== "waiting")
            .map(({ type }) => trackOf({ subject: podName(pod), type })),
        ),
    );
    for (const record of doubted.filter((one) => !open.has(trackOf(one)))) {
      const answer = record.tries.at(-1)?.answer?.text ?? "";
      this.#end(record, moment, this.#outcomeOf(record, moment), answer);
    }
  }

  onRestart(moment: Moment): void {
    const open = [...this.#waiting.values(), ...this.#started.values(), ...this.#inFlight.values()];
    for (const record of open) this.#end(record, moment, "interrupted", "Muster restarted");
    this.#inFlight.clear();
    this.#asked.clear();
  }

  #outcomeOf({ type, subject, tries }: CallRecord, moment: Moment): Outcome {
    const stage = this.#pods.byName.get(subject)?.states.at(-1)?.stage;
    if (type === "pod_binding" && stage === "bound") return "succeeded";
    if (tries.at(-1)?.answer?.position === moment.position) return "failed";
    return stage === "deleted" ? "cancelled" : "skipped";
  }

  #add(record: CallRecord): CallRecord {
    this.records.push(record);
    return record;
  }

  #end(record: CallRecord, moment: Moment, outcome: Outcome, detail: string): PodRef | undefined {
    if (record.ending) return undefined;
    record.ending = { position: moment.position, outcome, detail };
    for (const calls of [this.#waiting, this.#started]) {
      if (calls.get(trackOf(record)) === record) calls.delete(trackOf(record));
    }
    return this.#tell(record, moment, outcome, detail);
  }

  #tell(record: CallRecord, moment: Moment, what: string, detail?: string): PodRef | undefined {
    const pod = this.#pods.byName.get(record.subject)?.ref;
    if (pod) this.#pods.tell(pod.uid, { ...moment, title: `${record.kind} ${what}`, detail });
    return pod;
  }
}

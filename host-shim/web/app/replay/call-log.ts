import type { FinishedOutput, Operation, PodRef, RequestOutput } from "../../binding/index.ts";
import { podName, refOf } from "./names.ts";
import type { Moment } from "./timeline.ts";

export type CallState =
  | "waiting"
  | "retrying"
  | "inFlight"
  | "succeeded"
  | "merged"
  | "skipped"
  | "failed"
  | "cancelled"
  | "unanswered";

export interface Ending {
  position: number;
  state: CallState;
  detail: string;
}

/** A request that was sent, or a call that ended without one. */
export interface CallRecord extends Moment {
  kind: string;
  /** `namespace/name` for a pod. */
  subject: string;
  /** The method and the path, if it was sent. */
  request?: string;
  body?: object;
  ending?: Ending;
}

type Asking = Extract<Operation, { op: "enqueue" | "reserve" }>;
type Response = Extract<Operation, { op: "response" }>;

export const CALL_KINDS = { pod_binding: "Binding", pod_status_patch: "Status patch" } as const;

export function podOf(asking: Asking): PodRef {
  return refOf(asking.op === "enqueue" ? asking.call.pod : asking.pod);
}

function messageIn(body = ""): string {
  try {
    return String(JSON.parse(body).message ?? "");
  } catch {
    return body;
  }
}

function endingOf({ status, body, error }: Response, position: number): Ending {
  if (status === undefined) {
    return { position, state: "failed", detail: error === "not_sent" ? "not sent" : "reply lost" };
  }
  if (status < 300) return { position, state: "succeeded", detail: String(status) };
  return { position, state: "failed", detail: `${status} ${messageIn(body)}`.trim() };
}

/** Pairs requests with their responses, and calls with their results. */
export class CallLog {
  readonly records: CallRecord[] = [];
  readonly #open = new Map<string, Asking>();
  readonly #inFlight = new Map<number, CallRecord>();

  onAsked(asking: Asking): void {
    this.#open.set(asking.id, asking);
  }

  onRequest({ request, method, path, body }: RequestOutput, moment: Moment): CallRecord {
    const [, namespace, name] = /\/namespaces\/([^/]+)\/pods\/([^/]+)/.exec(path) ?? [];
    const record: CallRecord = {
      ...moment,
      kind: { GET: "Read", PATCH: CALL_KINDS.pod_status_patch, POST: CALL_KINDS.pod_binding }[
        method
      ],
      subject: name ? `${namespace}/${name}` : path.replace("/api/v1/", ""),
      request: `${method} ${path}`,
      body,
    };
    this.records.push(record);
    this.#inFlight.set(request, record);
    return record;
  }

  onResponse(response: Response, moment: Moment): CallRecord | undefined {
    const record = this.#inFlight.get(response.request);
    this.#inFlight.delete(response.request);
    if (record) record.ending = endingOf(response, moment.position);
    return record;
  }

  /** Returns the call's pod, and a record unless a request already stands for the call. */
  onFinished(finished: FinishedOutput, moment: Moment): [PodRef?, CallRecord?] {
    const asking = this.#open.get(finished.id);
    this.#open.delete(finished.id);
    if (!asking) return [];
    const pod = podOf(asking);
    const { result, by, status, message, code } = finished;
    if (result === "success" || status !== undefined) return [pod];
    const record: CallRecord = {
      ...moment,
      kind: asking.op === "enqueue" ? CALL_KINDS[asking.call.type] : "Reservation",
      subject: podName(pod),
      body: asking.op === "enqueue" ? { ...asking.call, pod } : undefined,
      ending: {
        position: moment.position,
        state: result === "overwritten" ? "merged" : result,
        detail: message ?? (by ? `into call ${by}` : (code ?? "")),
      },
    };
    this.records.push(record);
    return [pod, record];
  }
}

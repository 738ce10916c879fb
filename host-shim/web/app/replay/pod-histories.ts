import {
  type GroupKey,
  type Millis,
  type Muster,
  MusterError,
  type Pod,
  type PodRef,
  type Resources,
  type Stage,
  type Stats,
} from "../../binding/index.ts";
import { compareNames, podName, refOf } from "./names.ts";
import { countWhile, type Moment } from "./timeline.ts";

export interface PodEvent extends Moment {
  title: string;
  detail?: string;
}

export interface PodState extends Moment {
  stage: Stage | "held" | "deleted";
  node: string;
  /** What the conditions say of a pod that waits, in a word and in full. */
  reason: string;
  why: string;
  /** Somebody has marked it for eviction. */
  isEvicted?: boolean;
}

export interface PodHistory {
  ref: PodRef;
  name: string;
  group?: GroupKey;
  requests: Resources;
  queue?: string;
  /** As the module has it, which may be before the timeline. */
  started?: Millis;
  expectedEnd?: Millis;
  wasBackfilled?: boolean;
  states: PodState[];
  events: PodEvent[];
  /** The latest text of each, by type. */
  conditions: Map<string, string>;
}

const TITLES: Record<PodState["stage"], string> = {
  gated: "Has scheduling gates",
  pending: "Pending",
  held: "Held for its gang",
  assumed: "Assumed",
  bound: "Bound",
  terminating: "Terminating",
  succeeded: "Succeeded",
  failed: "Failed",
  deleted: "Deleted",
};

export function stateAt({ states }: PodHistory, position: number): PodState | undefined {
  return states[countWhile(states, (state) => state.position <= position) - 1];
}

function stateOf(pod: Pod, moment: Moment): PodState {
  const complaintOf = (type: string) =>
    pod.status.conditions.find((one) => one.type === type && one.status === "False");
  const complaint = complaintOf("muster.sched/GroupReady") ?? complaintOf("PodScheduled");
  const { reason = "", message = "" } = (pod.node ? undefined : complaint) ?? {};
  return {
    ...moment,
    stage: pod.reservation === "held" ? "held" : pod.stage,
    node: pod.node ?? pod.assumedNode ?? "",
    reason,
    why: message,
    isEvicted: pod.status.conditions.some(
      ({ type, status }) => type === "DisruptionTarget" && status === "True",
    ),
  };
}

/** Until then, as after a restart, a pod that the module lacks may well exist. */
export function hasListedPods({ ready, sources }: Stats): boolean {
  return ready || sources.some(({ resource, listed }) => resource === "pods" && listed);
}

/** What happened to each pod, learnt by asking the module about it whenever it may have changed. */
export class PodHistories {
  readonly byUid = new Map<string, PodHistory>();
  /** The latest pod of each name. */
  readonly byName = new Map<string, PodHistory>();
  eventCount = 0;
  #sorted: PodHistory[] = [];
  readonly #onChange: (history: PodHistory) => void;

  /** `onChange` hears of each new state of a pod. */
  constructor(onChange: (history: PodHistory) => void) {
    this.#onChange = onChange;
  }

  sorted(): readonly PodHistory[] {
    if (this.#sorted.length !== this.byUid.size) {
      this.#sorted = [...this.byUid.values()].sort((a, b) => compareNames(a.name, b.name));
    }
    return this.#sorted;
  }

  tell(uid: string, event: PodEvent): void {
    if (this.byUid.get(uid)?.events.push(event)) this.eventCount++;
  }

  /** Looks at one object, which need not be a pod. */
  check(muster: Muster, ref: PodRef, moment: Moment): void {
    try {
      this.#update(muster.query({ what: "pod", pod: ref }), moment);
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      const history = this.byUid.get(ref.uid);
      if (history && hasListedPods(muster.query({ what: "stats" }))) this.#end(history, moment);
    }
  }

  checkAll(muster: Muster, moment: Moment): void {
    const pods = muster.list("pods");
    for (const pod of pods) this.#update(pod, moment);
    if (!hasListedPods(muster.query({ what: "stats" }))) return;
    const present = new Set(pods.map((pod) => pod.uid));
    for (const [uid, history] of this.byUid) if (!present.has(uid)) this.#end(history, moment);
  }

  #update(pod: Pod, moment: Moment): void {
    const history = this.byUid.get(pod.uid) ?? this.#begin(pod, moment);
    history.group = pod.group;
    history.queue = pod.queue ?? history.queue;
    history.started ??= pod.started;
    history.wasBackfilled ??= pod.backfilled;
    history.expectedEnd = pod.expectedEnd ?? history.expectedEnd;
    this.#setState(history, stateOf(pod, moment), moment);
    for (const { type, status, reason, message } of pod.status.conditions) {
      const title = `${type} is ${status}${reason ? `: ${reason}` : ""}`;
      if (history.conditions.get(type) === title + message) continue;
      history.conditions.set(type, title + message);
      this.tell(pod.uid, { ...moment, title, detail: message });
    }
  }

  #begin(pod: Pod, moment: Moment): PodHistory {
    const history: PodHistory = {
      ref: refOf(pod),
      name: podName(pod),
      requests: pod.requests,
      states: [],
      events: [],
      conditions: new Map(),
    };
    this.#end(this.byName.get(history.name), moment);
    this.byUid.set(pod.uid, history);
    this.byName.set(history.name, history);
    return history;
  }

  #end(history: PodHistory | undefined, moment: Moment): void {
    const state: PodState = { ...moment, stage: "deleted", node: "", reason: "", why: "" };
    if (history) this.#setState(history, state, moment);
  }

  #setState(history: PodHistory, state: PodState, moment: Moment): void {
    const last = history.states.at(-1);
    const moved = last?.stage !== state.stage || last.node !== state.node;
    if (!moved && last.why === state.why && last.isEvicted === state.isEvicted) return;
    history.states.push(state);
    this.#onChange(history);
    if (!moved) return;
    const title = TITLES[state.stage] + (state.node && ` on ${state.node}`);
    this.tell(history.ref.uid, { ...moment, title: last ? title : `First seen: ${title}` });
  }
}

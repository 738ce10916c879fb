import {
  type Muster,
  MusterError,
  type Pod,
  type PodRef,
  type Stage,
} from "../../binding/index.ts";
import { groupName, podName, refOf } from "./names.ts";
import { countWhile, type Moment } from "./timeline.ts";

export interface PodEvent extends Moment {
  title: string;
  detail?: string;
}

export interface PodState {
  position: number;
  stage: Stage | "held" | "deleted";
  node: string;
  /** What the conditions say of a pod that waits. */
  why: string;
}

export interface PodHistory {
  ref: PodRef;
  name: string;
  group: string;
  wantsExtended: boolean;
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

function stateOf(pod: Pod, position: number): PodState {
  const complaint = (type: string): string | undefined =>
    pod.status.conditions.find((one) => one.type === type && one.status === "False")?.message;
  return {
    position,
    stage: pod.reservation === "held" ? "held" : pod.stage,
    node: pod.node ?? pod.assumedNode ?? "",
    why: pod.node ? "" : (complaint("muster.sched/GroupReady") ?? complaint("PodScheduled") ?? ""),
  };
}

/** What happened to each pod, learnt by asking the module about it whenever it may have changed. */
export class PodHistories {
  readonly byUid = new Map<string, PodHistory>();
  /** The latest pod of each name. */
  readonly byName = new Map<string, PodHistory>();
  eventCount = 0;
  #sorted: PodHistory[] = [];

  sorted(): readonly PodHistory[] {
    if (this.#sorted.length !== this.byUid.size) {
      const { compare } = new Intl.Collator("en", { numeric: true });
      this.#sorted = [...this.byUid.values()].sort((a, b) => compare(a.name, b.name));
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
      this.#end(this.byUid.get(ref.uid), moment);
    }
  }

  checkAll(muster: Muster, moment: Moment): void {
    const pods = muster.list("pods");
    const present = new Set(pods.map((pod) => pod.uid));
    for (const [uid, history] of this.byUid) if (!present.has(uid)) this.#end(history, moment);
    for (const pod of pods) this.#update(pod, moment);
  }

  #update(pod: Pod, moment: Moment): void {
    const history = this.byUid.get(pod.uid) ?? this.#begin(pod, moment);
    history.group = pod.group ? groupName(pod.group) : "";
    this.#setState(history, stateOf(pod, moment.position), moment);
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
      group: "",
      wantsExtended: pod.requests.extended > 0,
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
    const state: PodState = { position: moment.position, stage: "deleted", node: "", why: "" };
    if (history) this.#setState(history, state, moment);
  }

  #setState(history: PodHistory, state: PodState, moment: Moment): void {
    const last = history.states.at(-1);
    const moved = last?.stage !== state.stage || last.node !== state.node;
    if (moved || last.why !== state.why) history.states.push(state);
    if (!moved) return;
    const title = TITLES[state.stage] + (state.node && ` on ${state.node}`);
    this.tell(history.ref.uid, { ...moment, title: last ? title : `First seen: ${title}` });
  }
}

import type { GroupKey, Millis } from "../../binding/index.ts";
import { groupId, keyOfPod } from "./names.ts";
import type { PodHistory } from "./pod-histories.ts";
import type { Moment } from "./timeline.ts";

/** A pod's time on its node. */
export interface Stay {
  pod: PodHistory;
  node: string;
  bound: Moment;
  /** Earlier than `bound` for a pod that ran before the timeline began. */
  from: Millis;
  left?: Moment;
  evicted?: Moment;
}

export function jobOf({ group, ref }: PodHistory): GroupKey {
  return group ?? keyOfPod(ref);
}

/** Who has been where, for the schedule. */
export class Stays {
  readonly byNode = new Map<string, Stay[]>();
  /** The earliest start and the latest expected end. */
  readonly extent = { from: Infinity, to: -Infinity };
  readonly #open = new Map<string, Stay>();
  readonly #serials = new Map<string, number>();

  onChange(pod: PodHistory): void {
    const state = pod.states.at(-1);
    if (!state) return;
    this.serialOf(jobOf(pod));
    const takesRoom =
      state.node !== "" && (state.stage === "bound" || state.stage === "terminating");
    const stay =
      this.#open.get(pod.ref.uid) ?? (takesRoom ? this.#begin(pod, state.node, state) : undefined);
    if (!stay) return;
    if (state.isEvicted) stay.evicted ??= state;
    if (takesRoom) return;
    stay.left = state;
    this.#open.delete(pod.ref.uid);
  }

  /** Jobs are numbered as they appear, which gives neighbours different colours. */
  serialOf(job: GroupKey): number {
    const serial = this.#serials.get(groupId(job)) ?? this.#serials.size;
    this.#serials.set(groupId(job), serial);
    return serial;
  }

  #begin(pod: PodHistory, node: string, bound: Moment): Stay {
    const from = pod.states.length === 1 ? Math.min(pod.started || bound.at, bound.at) : bound.at;
    const stay = { pod, node, bound, from };
    this.#open.set(pod.ref.uid, stay);
    if (!this.byNode.get(node)?.push(stay)) this.byNode.set(node, [stay]);
    this.extent.from = Math.min(this.extent.from, from);
    this.extent.to = Math.max(this.extent.to, pod.expectedEnd ?? -Infinity);
    return stay;
  }
}

import type { Muster, Node, Page, WaitingJob } from "../../binding/index.ts";
import { SLICE_ROWS } from "./slice.ts";

/**
 * The module's costly answers at one position, each asked for once. It plays the queue forward for
 * every page of it, which is too slow to repeat at each scroll or key.
 */
export class Answers {
  readonly muster: Muster;
  readonly position: number;
  /** A snapshot has none: an order and starts would be the module's, and not the file's. */
  readonly hasQueue: boolean;
  #head?: Page<WaitingJob>;
  #queue?: WaitingJob[];
  #nodes?: Node[];

  constructor(muster: Muster, position: number, hasQueue: boolean) {
    this.muster = muster;
    this.position = position;
    this.hasQueue = hasQueue;
  }

  get headOfQueue(): Page<WaitingJob> {
    if (!this.hasQueue) return { total: 0, items: [] };
    this.#head ??= this.muster.query({ what: "queue", limit: 2 * SLICE_ROWS });
    return this.#head;
  }

  get wholeQueue(): readonly WaitingJob[] {
    const { total, items } = this.headOfQueue;
    this.#queue ??= total === items.length ? items : this.muster.list("queue");
    return this.#queue;
  }

  get nodes(): readonly Node[] {
    this.#nodes ??= this.muster.list("nodes");
    return this.#nodes;
  }
}

/** What the page plays: the module's inputs, from a recording or from a run of the model cluster. */
import type { Millis, State } from "../../binding/index.ts";

/** One call of the module. */
export interface Entry {
  at: Millis;
  /** One message a line. */
  input: string;
  /** It goes to a new instance. */
  afterRestart?: boolean;
  /** Of the output when it was recorded. */
  hash?: string;
}

export interface Caption {
  at: Millis;
  text: string;
}

export interface Timeline {
  start: Millis;
  end: Millis;
  /** The state before the first entry; empty for a new instance. */
  snapshot: State[];
  entries: Entry[];
  notes: Caption[];
}

/** A point of a timeline. Many entries may share a time, so `position` counts those that have run. */
export interface Moment {
  at: Millis;
  position: number;
}

/** How many items, from the start, pass a test that no item passes after one has failed. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

import type { Millis, Muster, Stats } from "../../binding/index.ts";
import type { Moment } from "./timeline.ts";

/** Running totals, in columns for the plot. */
export interface Totals {
  at: Millis[];
  calls: number[];
  requests: number[];
}

export type Counts = Stats["results"] & { made: number; requests: number; retries: number };

function countsIn({ calls, results, requests, retries }: Stats): Counts {
  const made = Object.values(calls).reduce((sum, count) => sum + count, 0);
  return { ...results, made, requests, retries };
}

function sum(counts: Counts, others?: Counts): Counts {
  const names = Object.keys(counts) as (keyof Counts)[];
  const entries = names.map((name) => [name, counts[name] + (others?.[name] ?? 0)]);
  return Object.fromEntries(entries);
}

/** The module's counters over a whole timeline. A new instance counts from 0, and these go on. */
export class CallCounts {
  readonly totals: Totals = { at: [], calls: [], requests: [] };
  /** What earlier instances had counted, from each restart on. */
  readonly #carried: { position: number; counts?: Counts }[] = [];
  #latest?: Counts;

  /** The last sample must be from just before it. */
  onRestart({ position }: Moment): void {
    this.#carried.push({ position, counts: this.#latest });
  }

  sample(muster: Muster, moment: Moment): void {
    const stats = muster.query({ what: "stats" });
    const { made, requests } = this.at(stats, moment);
    // Nothing else tells of a restart between two snapshots of a live cluster.
    if (this.#latest && (made < this.#latest.made || requests < this.#latest.requests)) {
      this.onRestart(moment);
    }
    this.#latest = this.at(stats, moment);
    this.totals.at.push(moment.at);
    this.totals.calls.push(this.#latest.made);
    this.totals.requests.push(this.#latest.requests);
  }

  /** `stats` are those of that moment. */
  at(stats: Stats, { position }: Moment): Counts {
    return sum(countsIn(stats), this.#carried.findLast((one) => one.position <= position)?.counts);
  }
}

import type { Millis } from "../../binding/index.ts";
import type { Settings } from "./settings.ts";

/** When each gang started, by name. Null if it never did. */
export type Starts = [gang: string, at: Millis | null][];

/** The run of a scenario as its file has it. */
export interface Baseline {
  start: Millis;
  end: Millis;
  /** When each `advance` and `settle` step ended. */
  waitEnds: Millis[];
  settings: Settings;
  starts: Starts;
}

/** A gang that starts at another time than in the file's run. `before` is absent for a new one. */
export interface Shift {
  gang: string;
  before?: Millis | null;
  now: Millis | null;
}

const NOTICEABLE_MS = 1000;

export function shiftsFrom(baseline: Baseline, starts: Starts): Shift[] {
  const earlier = new Map(baseline.starts);
  return starts
    .map(([gang, now]): Shift => ({ gang, before: earlier.get(gang), now }))
    .filter(({ before, now }) =>
      before && now ? Math.abs(now - before) >= NOTICEABLE_MS : before !== now,
    );
}

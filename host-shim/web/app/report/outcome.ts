/** What came of some jobs under one policy, and the curves that are drawn of it. */
import type { Millis } from "../../binding/index.ts";

export interface Waits {
  label: string;
  jobs: number;
  /** Absent if none of the jobs started. */
  figures?: { mean: Millis; median: Millis; p95: Millis; worst: Millis };
}

/** Each is a rise or a fall at a time. They are in any order. */
export type Steps = [at: Millis, by: number][];

export interface Outcome {
  from: Millis;
  to: Millis;
  /** In percent. */
  gpuUse?: number;
  evictions: number;
  /** Of all jobs first, and then by queue and by size. */
  waits: Waits[];
  gpusUsed: Steps;
  gpusThere: Steps;
  jobs: { name: string; submit: Millis; start?: Millis; why?: string }[];
  notes: string[];
}

export type Curve = (number | null)[];

/** Times at equal distances, each of which starts a bin. */
export function binsOver(from: Millis, to: Millis, count: number): Millis[] {
  return Array.from(
    { length: count + 1 },
    (_, index) => from + (index * Math.max(to - from, 1000)) / count,
  );
}

/** The mean level in each bin. The last time only ends a bin, and repeats its value. */
export function meansOf(steps: Steps, bins: readonly Millis[]): number[] {
  const inOrder = steps.toSorted(([a], [b]) => a - b);
  let [level, next] = [0, 0];
  const means = bins.slice(1).map((end, index) => {
    const start = bins[index] ?? 0;
    let mean = level;
    for (let step = inOrder[next]; step && step[0] < end; step = inOrder[++next]) {
      mean += (step[1] * (end - Math.max(step[0], start))) / (end - start);
      level += step[1];
    }
    return mean;
  });
  return [...means, means.at(-1) ?? 0];
}

/** In percent. */
export function gpuCurve(
  { gpusUsed, gpusThere }: Pick<Outcome, "gpusUsed" | "gpusThere">,
  bins: readonly Millis[],
): Curve {
  const there = meansOf(gpusThere, bins);
  return meansOf(gpusUsed, bins).map((used, index) =>
    there[index] ? (100 * used) / there[index] : null,
  );
}

export function waitingCurve({ jobs }: Outcome, bins: readonly Millis[]): Curve {
  const steps = jobs.flatMap(
    ({ submit, start = Infinity }): Steps => [
      [submit, 1],
      [start, -1],
    ],
  );
  return meansOf(steps, bins);
}

/** The longest wait among the jobs that were submitted in each bin, and that started. */
export function waitCurve({ jobs }: Outcome, bins: readonly Millis[]): Curve {
  const [from = 0, second = 1] = bins;
  const longest: Curve = bins.map(() => null);
  for (const { submit, start } of jobs) {
    const bin = Math.min(Math.floor((submit - from) / (second - from)), bins.length - 2);
    if (start !== undefined) longest[bin] = Math.max(longest[bin] ?? 0, start - submit);
  }
  return longest;
}

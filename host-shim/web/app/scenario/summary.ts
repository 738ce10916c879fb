import type { Verdict } from "../../binding/index.ts";
import type { Journal } from "../replay/journal.ts";
import { type Baseline, type Shift, shiftsFrom } from "./baseline.ts";
import type { Changes } from "./changes.ts";
import type { Run } from "./run.ts";
import { configOf, settingsOf } from "./settings.ts";
import { objectsIn, type Step } from "./steps.ts";

/** What the page's tools need to know of a scenario. */
export interface ScenarioSummary extends Verdict {
  baseline: Baseline;
  /** What the changes did. */
  shifts: Shift[];
  /** The names in use, at any time. */
  nodeNames: string[];
  jobNames: string[];
  /** The node labels of the topology, widest first. */
  levels: string[];
}

export function summarize(
  steps: readonly Step[],
  { failures, remarks, timeline, waitEnds }: Run,
  journal: Journal,
  changes?: Changes,
): ScenarioSummary {
  const { start, end } = timeline;
  const starts = [...journal.news.starts];
  const baseline = changes?.baseline ?? {
    start,
    end,
    waitEnds,
    starts,
    settings: settingsOf(steps),
  };
  const nodes = new Set<string>();
  const jobs = new Set<string>();
  for (const { kind, metadata } of objectsIn(steps)) {
    (kind === "Node" ? nodes : jobs).add(metadata?.name ?? "");
  }
  for (const { group } of journal.pods.byUid.values()) if (group) jobs.add(group.name);
  const levels = [...(configOf(steps).topology ?? journal.capacity.levels)];
  const shifts = shiftsFrom(baseline, starts);
  return {
    failures,
    remarks,
    baseline,
    shifts,
    nodeNames: [...nodes],
    jobNames: [...jobs],
    levels,
  };
}

import { type Changes, type Edit, isSame, noChanges, withEdit } from "../scenario/changes.ts";
import type { Settings } from "../scenario/settings.ts";
import type { ScenarioSummary } from "../scenario/summary.ts";
import { firstOf, type Source } from "../sources.ts";
import type { Opened, Opener } from "./use-opened.ts";

/** It speaks of the scenario as it was last asked for, which may still be loading. */
export interface Editor {
  scenario: ScenarioSummary;
  changes: Changes;
  settings: Settings;
  /** The views do not show the latest change yet. */
  isPending: boolean;
  edit(edit: Edit): void;
  undo?(): void;
  reset?(): void;
}

/** None unless a scenario is shown. */
export function useEditor(opened: Opened, { loading, open }: Opener): Editor | undefined {
  const { scenario, json } = opened.overview;
  if (!scenario || !json) return undefined;
  const isPending = loading !== undefined && firstOf(loading.source) === firstOf(opened.source);
  const latest: Source = isPending ? loading.source : opened.source;
  const unchanged = noChanges(scenario.baseline);
  const changes = latest.changes ?? unchanged;
  const change = (to: Changes): void => {
    if (isSame(to, changes)) return;
    const kept = isSame(to, unchanged) ? undefined : to;
    open({ ...latest, read: async () => json, changes: kept, previous: latest });
  };
  const { previous } = latest;
  return {
    scenario,
    changes,
    settings: { ...scenario.baseline.settings, ...changes.settings },
    isPending,
    edit: (edit) => change(withEdit(changes, edit)),
    undo: previous && (() => open(previous)),
    reset: latest.changes && (() => change(unchanged)),
  };
}

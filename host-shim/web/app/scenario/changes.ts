/** How a scenario on the page differs from its file. The file and the changes are kept apart. */
import type { Millis } from "../../binding/index.ts";
import { type Addition, describeAddition, earliestEndOf, stepsOf } from "./additions.ts";
import type { Baseline } from "./baseline.ts";
import { type Settings, schedulerFor, withSettings } from "./settings.ts";
import { durationText, type Step } from "./steps.ts";

export interface Changes {
  baseline: Baseline;
  /** Only those that differ from the file's. */
  settings: Partial<Settings>;
  additions: Addition[];
}

export type Edit = Addition | { type: "settings"; settings: Partial<Settings> };

interface TimedStep {
  at: Millis;
  step: Step;
}

const SETTING_NAMES: Record<keyof Settings, string> = {
  gangs: "gangs",
  planning: "planning",
  gangTimeoutMs: "gang timeout",
  qps: "QPS",
  preemption: "preemption",
  queues: "queues",
};

/** The steps that fail if they select nothing. */
const SELECTING = ["finish", "delete", "patch", "cordon", "uncordon", "drain"];

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function noChanges(baseline: Baseline): Changes {
  return { baseline, settings: {}, additions: [] };
}

export function withEdit(changes: Changes, edit: Edit): Changes {
  if (edit.type !== "settings") return { ...changes, additions: [...changes.additions, edit] };
  const differing = Object.entries({ ...changes.settings, ...edit.settings }).filter(
    ([name, value]) => !isSame(value, changes.baseline.settings[name as keyof Settings]),
  );
  return { ...changes, settings: Object.fromEntries(differing) };
}

export function describeSettings(settings: Partial<Settings>): string[] {
  return Object.entries(settings).map(([key, value]) => {
    const name = SETTING_NAMES[key as keyof Settings];
    if (value === null) return `the default ${name}`;
    if (typeof value === "boolean") return `${name} ${value ? "on" : "off"}`;
    if (typeof value !== "number") return `other ${name}`;
    return `${name} ${key.endsWith("Ms") ? durationText(value) : value}`;
  });
}

/** Each step keeps the time that it had in the file's run, however long a `settle` would now take. */
function pinned(steps: readonly Step[], { start, waitEnds }: Baseline): TimedStep[] {
  let at = start;
  let waits = 0;
  return steps.flatMap((step) => {
    if (!("advance" in step || "settle" in step)) return [{ at, step }];
    at = waitEnds[waits++] ?? at;
    return [];
  });
}

/** Frees a step from the file's run: notes and assertions go, and an object may be missing. */
function loosened({ at, step }: TimedStep): TimedStep[] {
  if ("note" in step || "assert" in step) return [];
  const name = SELECTING.find((one) => one in step);
  return [
    { at, step: name ? { [name]: { ...(step[name] as object), ignoreNotFound: true } } : step },
  ];
}

function withWaits(steps: readonly TimedStep[], start: Millis): Step[] {
  return steps.flatMap(({ at, step }, index) => {
    const wait = at - (steps[index - 1]?.at ?? start);
    return wait > 0 ? [{ advance: durationText(wait) }, step] : [step];
  });
}

/** The changed scenario. Each change is told in a note, so that an export tells the same story. */
export function changedSteps(steps: readonly Step[], changes: Changes): Step[] {
  const { baseline, settings, additions } = changes;
  const note = (at: Millis, what: string): TimedStep => ({
    at,
    step: { note: `Changed: ${what}.` },
  });
  const described = describeSettings(settings);
  const trueUntil = described.length > 0 ? -Infinity : Math.min(...additions.map(({ at }) => at));
  const scheduler = schedulerFor(steps, settings.gangs ?? baseline.settings.gangs);
  const all = [
    ...(described.length > 0 ? [note(baseline.start, described.join(", "))] : []),
    ...pinned(withSettings(steps, settings), baseline).flatMap((one) =>
      one.at <= trueUntil ? one : loosened(one),
    ),
    ...additions.flatMap((addition) => [
      note(addition.at, describeAddition(addition)),
      ...stepsOf(addition, scheduler).map((step) => ({ at: addition.at, step })),
    ]),
  ].sort((a, b) => a.at - b.at);
  const end = Math.max(baseline.end, ...additions.map(earliestEndOf));
  return withWaits([...all, { at: end, step: { settle: true } }], baseline.start);
}

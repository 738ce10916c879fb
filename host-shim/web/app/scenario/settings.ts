/** What holds for a whole scenario. */
import type { Config } from "../../binding/index.ts";
import { objectsIn, type Step } from "./steps.ts";

type Chosen = "gangTimeoutMs" | "qps" | "queues";

/** Null stands for the module's default. */
export type Settings = { [Name in Chosen]: NonNullable<Config[Name]> | null } & {
  /** Without gangs, pods go to the default scheduler, which places them one by one. */
  gangs: boolean;
  planning: boolean;
  preemption: boolean;
};

interface PodSpec {
  containers?: unknown;
  nodeName?: string;
  schedulerName?: string;
}

const DEFAULT_SCHEDULER = "default-scheduler";

/** The steps' `configure` settings, with later ones winning. */
export function configOf(steps: readonly Step[]): Config {
  return Object.assign({}, ...steps.map((step) => step.configure));
}

/** The specs of pods that have no node yet, however deep in a workload. */
function unboundPodSpecs(value: unknown): PodSpec[] {
  if (typeof value !== "object" || value === null) return [];
  const spec: PodSpec = value;
  if (!spec.containers) return Object.values(value).flatMap(unboundPodSpecs);
  return spec.nodeName ? [] : [spec];
}

export function settingsOf(steps: readonly Step[]): Settings {
  const {
    gangTimeoutMs = null,
    qps = null,
    queues = null,
    planning = true,
    preemption = false,
  } = configOf(steps);
  const specs = unboundPodSpecs(objectsIn(steps));
  const gangs =
    specs.length === 0 || specs.some((spec) => spec.schedulerName !== DEFAULT_SCHEDULER);
  return { gangs, planning, preemption, gangTimeoutMs, qps, queues };
}

export function schedulerFor(steps: readonly Step[], gangs: boolean): string {
  return gangs ? (configOf(steps).schedulerNames?.[0] ?? "muster") : DEFAULT_SCHEDULER;
}

/** They hold from the start, and no later step changes them. */
function configured(steps: readonly Step[], config: Record<string, unknown>): Step[] {
  const step = (entries: [string, unknown][]): Step[] =>
    entries.length > 0 ? [{ configure: Object.fromEntries(entries) }] : [];
  const rest = steps.flatMap((one): Step[] => {
    if (!one.configure) return [one];
    return step(Object.entries(one.configure).filter(([name]) => !(name in config)));
  });
  return [...step(Object.entries(config).filter(([, value]) => value !== null)), ...rest];
}

export function withSettings(steps: readonly Step[], settings: Partial<Settings>): Step[] {
  const { gangs, ...config } = settings;
  if (gangs === undefined) return configured(steps, config);
  const copy = structuredClone(steps);
  const schedulerName = schedulerFor(steps, gangs);
  for (const spec of unboundPodSpecs(objectsIn(copy))) spec.schedulerName = schedulerName;
  return configured(copy, config);
}

/** The changes that the page can make to a scenario. Each gives a new scenario, to be run afresh. */
import type { Config, Millis } from "../../binding/index.ts";
import type { Run } from "./run.ts";
import type { Step } from "./steps.ts";

export interface Size {
  cpu: number;
  memoryGi: number;
  gpus: number;
}

export interface Settings extends Pick<Config, "gangTimeoutMs" | "qps"> {
  gangs: boolean;
}

export type Edit =
  | { type: "addNode"; at: Millis; name: string; size: Size }
  | { type: "addGang"; at: Millis; name: string; size: Size; members: number }
  | { type: "configure"; config: Config }
  | { type: "setGangs"; on: boolean };

interface PodSpec {
  containers?: unknown;
  nodeName?: string;
  schedulerName?: string;
}

interface Manifest {
  items?: (Manifest | null)[];
  /** Of a watch event. */
  object?: Manifest;
  spec?: PodSpec & { template?: { spec?: PodSpec } };
}

const DEFAULT_SCHEDULER = "default-scheduler";

function resourcesOf({ cpu, memoryGi, gpus }: Size): Record<string, string> {
  const extended: Record<string, string> = gpus > 0 ? { "nvidia.com/gpu": String(gpus) } : {};
  return { cpu: String(cpu), memory: `${memoryGi}Gi`, ...extended };
}

function node(name: string, size: Size): Step {
  const capacity = { ...resourcesOf(size), pods: "110" };
  return { apiVersion: "v1", kind: "Node", metadata: { name }, status: { capacity } };
}

function gang(name: string, size: Size, members: number, schedulerName: string): Step {
  const template = {
    metadata: {
      labels: { "muster.sched/group": name },
      annotations: { "muster.sched/min-count": String(members) },
    },
    spec: {
      schedulerName,
      restartPolicy: "Never",
      containers: [{ name: "main", image: "busybox", resources: { limits: resourcesOf(size) } }],
    },
  };
  const spec = { parallelism: members, completions: members, template };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec };
}

/** The steps' `configure` settings, with later ones winning. */
function configOf(steps: readonly Step[]): Config {
  return Object.assign({}, ...steps.map((step) => step.configure));
}

function mustersName(steps: readonly Step[]): string {
  return configOf(steps).schedulerNames?.[0] ?? "muster";
}

/** The specs of the pods, and of the templates of pods, that have no node yet. */
function unboundPodSpecs(objects: readonly (Manifest | null)[]): PodSpec[] {
  return objects.flatMap((manifest) => {
    const { items, object, spec } = manifest ?? {};
    if (items || object) return unboundPodSpecs(items ?? [object ?? null]);
    const podSpec = spec?.template?.spec ?? spec;
    return podSpec?.containers && !podSpec.nodeName ? [podSpec] : [];
  });
}

export function settingsOf(steps: readonly Step[]): Settings {
  const { gangTimeoutMs, qps } = configOf(steps);
  const specs = unboundPodSpecs(steps);
  const gangs =
    specs.length === 0 || specs.some((spec) => spec.schedulerName !== DEFAULT_SCHEDULER);
  return { gangTimeoutMs, qps, gangs };
}

/** Without gangs, pods go to the default scheduler, which places them one by one. */
function setGangs(steps: readonly Step[], on: boolean): Step[] {
  const copy = structuredClone([...steps]);
  const schedulerName = on ? mustersName(steps) : DEFAULT_SCHEDULER;
  for (const spec of unboundPodSpecs(copy)) spec.schedulerName = schedulerName;
  return copy;
}

/** The settings hold from the start, and no later step changes them. */
function configure(steps: readonly Step[], config: Config): Step[] {
  const rest = steps.flatMap((step): Step[] => {
    if (!step.configure) return [step];
    const others = Object.entries(step.configure).filter(([name]) => !(name in config));
    return others.length > 0 ? [{ configure: Object.fromEntries(others) }] : [];
  });
  return [{ configure: config }, ...rest];
}

/** Divides the steps at a time, cutting the wait that spans it in two. */
function divide(steps: readonly Step[], run: Run, at: Millis): [Step[], Step[]] {
  const advance = (duration: Millis): Step[] =>
    duration > 0 ? [{ advance: `${duration}ms` }] : [];
  let time = run.timeline.start;
  let waits = 0;
  for (const [index, step] of steps.entries()) {
    if (!("advance" in step || "settle" in step)) continue;
    const end = run.waitEnds[waits++] ?? time;
    if (end > at) {
      const remainder = "advance" in step ? advance(end - at) : [step];
      return [
        [...steps.slice(0, index), ...advance(at - time)],
        [...remainder, ...steps.slice(index + 1)],
      ];
    }
    time = end;
  }
  return [[...steps, ...advance(at - time)], []];
}

/** Frees the steps from the old run: its notes and assertions go, and an object may be missing. */
function loosen(steps: readonly Step[]): Step[] {
  return steps.flatMap((step): Step[] => {
    if ("note" in step || "assert" in step) return [];
    const name = ["finish", "delete", "patch"].find((selecting) => selecting in step);
    return [name ? { [name]: { ...(step[name] as object), ignoreNotFound: true } } : step];
  });
}

function insert(steps: readonly Step[], run: Run, at: Millis, added: Step[]): Step[] {
  const [before, after] = divide(steps, run, Math.round(at));
  const rest = loosen(after);
  return [...before, ...added, ...rest, ...(rest.at(-1)?.settle ? [] : [{ settle: true }])];
}

/** `run` is that of `steps`. */
export function applyEdit(steps: readonly Step[], run: Run, edit: Edit): Step[] {
  switch (edit.type) {
    case "configure":
      return configure(loosen(steps), edit.config);
    case "setGangs":
      return setGangs(loosen(steps), edit.on);
    case "addNode":
      return insert(steps, run, edit.at, [node(edit.name, edit.size)]);
    case "addGang": {
      const scheduler = settingsOf(steps).gangs ? mustersName(steps) : DEFAULT_SCHEDULER;
      return insert(steps, run, edit.at, [gang(edit.name, edit.size, edit.members, scheduler)]);
    }
  }
}

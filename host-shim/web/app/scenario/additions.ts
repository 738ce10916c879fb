/** What the page can add to a scenario, and the steps that stand for each. */
import type { Millis } from "../../binding/index.ts";
import { durationText, type Step } from "./steps.ts";

export interface Size {
  cpu: number;
  memoryGi: number;
  gpus: number;
}

interface NewNode {
  type: "node";
  name: string;
  size: Size;
  /** Its place in the topology. */
  labels?: Record<string, string>;
}

interface Drain {
  type: "drain";
  name: string;
}

interface NewGang {
  type: "gang";
  name: string;
  size: Size;
  members: number;
  priority?: number;
  queue?: { name: string; namespace: string };
  /** It states this, and ends after it. */
  runTime?: Millis;
  topology?: { rule: "require" | "prefer"; label: string };
}

export type Addition = (NewNode | NewGang | Drain) & { at: Millis };

function resourcesOf({ cpu, memoryGi, gpus }: Size): Record<string, string> {
  const extended: Record<string, string> = gpus > 0 ? { "nvidia.com/gpu": String(gpus) } : {};
  return { cpu: String(cpu), memory: `${memoryGi}Gi`, ...extended };
}

function node({ name, size, labels }: NewNode): Step {
  const capacity = { ...resourcesOf(size), pods: "110" };
  return { apiVersion: "v1", kind: "Node", metadata: { name, labels }, status: { capacity } };
}

function job(gang: NewGang, schedulerName: string): Step {
  const { name, size, members, priority, queue, runTime, topology } = gang;
  const time = runTime ? durationText(runTime) : undefined;
  const template = {
    metadata: {
      labels: { "muster.sched/group": name, "muster.sched/queue": queue?.name },
      annotations: {
        "muster.sched/min-count": String(members),
        "muster.sched/run-time": time,
        "muster.sched/simulated-run-time": time,
        ...(topology && { [`muster.sched/${topology.rule}-topology`]: topology.label }),
      },
    },
    spec: {
      schedulerName,
      priority,
      restartPolicy: "Never",
      containers: [{ name: "main", image: "busybox", resources: { limits: resourcesOf(size) } }],
    },
  };
  const spec = { parallelism: members, completions: members, template };
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { namespace: queue?.namespace, name },
    spec,
  };
}

export function describeAddition(addition: Addition): string {
  switch (addition.type) {
    case "node":
      return `the node ${addition.name} joins`;
    case "gang":
      return `the gang ${addition.name} arrives`;
    case "drain":
      return `the node ${addition.name} is drained`;
  }
}

/** The scenario must go on at least until then. */
export function earliestEndOf(addition: Addition): Millis {
  return addition.at + (addition.type === "gang" ? (addition.runTime ?? 0) : 0);
}

export function stepsOf(addition: Addition, schedulerName: string): Step[] {
  switch (addition.type) {
    case "node":
      return [node(addition)];
    case "gang":
      return [job(addition, schedulerName)];
    case "drain":
      return [{ drain: { node: addition.name, ignoreNotFound: true } }];
  }
}

/** What the page can add to a scenario, and the steps that stand for each. */
import type { Millis } from "../../binding/index.ts";
import type { Step } from "./steps.ts";

export interface Size {
  cpu: number;
  memoryGi: number;
  gpus: number;
}

interface NewNode {
  type: "node";
  name: string;
  size: Size;
}

interface NewGang {
  type: "gang";
  name: string;
  size: Size;
  members: number;
}

export type Addition = (NewNode | NewGang) & { at: Millis };

function resourcesOf({ cpu, memoryGi, gpus }: Size): Record<string, string> {
  const extended: Record<string, string> = gpus > 0 ? { "nvidia.com/gpu": String(gpus) } : {};
  return { cpu: String(cpu), memory: `${memoryGi}Gi`, ...extended };
}

function node({ name, size }: NewNode): Step {
  const capacity = { ...resourcesOf(size), pods: "110" };
  return { apiVersion: "v1", kind: "Node", metadata: { name }, status: { capacity } };
}

function job({ name, size, members }: NewGang, schedulerName: string): Step {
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

export function describeAddition(addition: Addition): string {
  switch (addition.type) {
    case "node":
      return `the node ${addition.name} joins`;
    case "gang":
      return `the gang ${addition.name} arrives`;
  }
}

export function stepsOf(addition: Addition, schedulerName: string): Step[] {
  switch (addition.type) {
    case "node":
      return [node(addition)];
    case "gang":
      return [job(addition, schedulerName)];
  }
}

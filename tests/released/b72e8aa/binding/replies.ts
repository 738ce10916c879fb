/** The values of `reply` lines. */
import type { Call, Condition, GroupKey, Millis, PodRef, Result } from "./messages.ts";

export type Stage =
  "gated" | "pending" | "assumed" | "bound" | "terminating" | "succeeded" | "failed";

export interface Resources {
  cpuMillis: number;
  memoryBytes: number;
  /** GPUs and other extended resources, added up. */
  extended: number;
}

export interface Admission {
  ok: boolean;
  message: string;
  code?: string;
}

/** The fields from `held` on are absent for a group that is no gang. */
export interface Group {
  key: GroupKey;
  minCount: number | null;
  counts: Record<Stage, number>;
  held?: number;
  complete?: boolean;
  wasComplete?: boolean;
  reason?: string;
  message?: string;
  deadline?: Millis;
  backoffUntil?: Millis;
}

export interface GroupWithMembers extends Group {
  unscheduled: PodRef[];
  assumed: PodRef[];
  assigned: PodRef[];
}

export interface Pod extends PodRef {
  phase: string;
  stage: Stage;
  priority: number;
  requests: Resources;
  /** With the pending writes applied. */
  status: { conditions: Condition[]; nominatedNodeName?: string };
  node?: string;
  assumedNode?: string;
  schedulerName?: string;
  group?: GroupKey;
  reservation?: "awaitingPod" | "held" | "binding";
}

export interface Node {
  name: string;
  known: boolean;
  cordoned: boolean;
  pods: number;
  capacity: Resources;
  allocatable: Resources;
  requested: Resources;
  recent: { pod: PodRef; at: Millis }[];
  /** In percent of the capacity. */
  sample?: { at: string; cpu?: number; cpuAverage?: number; memory?: number };
  fresh?: boolean;
}

export interface PodCalls {
  pod: PodRef;
  calls: {
    id: string;
    type: Call["type"];
    state: "waiting" | "inFlight" | "retrying";
    failures: number;
  }[];
}

export interface Stats {
  now: Millis;
  pods: number;
  nodes: number;
  groups: number;
  groupObjects: number;
  loadEntries: number;
  loadNodes: number;
  pendingCalls: number;
  inFlightCalls: number;
  reservations: number;
  reconcileKeys: number;
  expectations: number;
  requests: number;
  retries: number;
  pending: Record<Call["type"], number>;
  calls: Record<Call["type"], number>;
  results: Record<Result, number>;
  ready: boolean;
  sources: { resource: string; listed: boolean; failing: boolean; lastHeardAt?: Millis }[];
}

export interface Histogram {
  sumMs: number;
  counts: number[];
}

export type Durations = Record<"success" | "error", Histogram>;

export interface Metrics {
  leading: boolean;
  writesSaved: number;
  executions: Record<Call["type"], Durations>;
  gangWaits: Durations;
  /** By the reason in their report. */
  gangs: Record<string, number>;
  /** By resource. */
  watchAgeMs: Record<string, Millis>;
}

/** `percent` is `base + recent + pod` as a share of `capacity`. */
export interface Terms {
  capacity: number;
  base: number;
  deviation: number;
  recent: number;
  pod: number;
  percent: number;
  score: number;
}

export interface Explanation {
  basis: "sample" | "no_sample" | "stale_sample" | "extended_resource" | "unknown_node";
  message: string;
  recentPods: number;
  cpu?: Terms;
  memory?: Terms;
}

export interface Scores {
  scores: Record<string, number>;
  explain: Record<string, Explanation>;
}

export interface Page<Item> {
  total: number;
  items: Item[];
}

export interface ListItems {
  groups: Group;
  pods: Pod;
  nodes: Node;
  calls: PodCalls;
}

/** By the `what` of a query. */
export type Replies = {
  stats: Stats;
  metrics: Metrics;
  pod: Pod;
  group: GroupWithMembers;
  node: Node;
} & { [What in keyof ListItems]: Page<ListItems[What]> };

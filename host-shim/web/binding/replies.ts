/** The values of `reply` lines, by the package's names. Their fields come from abi/schemas. */
import type * as Out from "./generated/output.ts";

export type {
  Admission,
  Durations,
  Explanation,
  Histogram,
  Metrics,
  Node,
  PodCalls,
  PodRecord as Pod,
  QueueUse,
  Resources,
  Settings,
  Stats,
  Terms,
  WaitingJob,
} from "./generated/output.ts";

type Members = "unscheduled" | "assumed" | "assigned";

export type Stage = Out.PodRecord["stage"];
/** The fields from `held` on are absent for a group that is no gang. */
export type Group = Omit<Out.Group, Members>;
export type GroupWithMembers = Group & Required<Pick<Out.Group, Members>>;
/** With `explain`, which `Muster.score` asks for. */
export type Scores = Required<Out.Scores>;
export type Page<Item> = Omit<Out.Page, "items"> & { items: Item[] };

export interface ListItems {
  groups: Group;
  pods: Out.PodRecord;
  nodes: Out.Node;
  calls: Out.PodCalls;
  queue: Out.WaitingJob;
  queues: Out.QueueUse;
}

/** By the `what` of a query. */
export type Replies = {
  stats: Out.Stats;
  metrics: Out.Metrics;
  settings: Out.Settings;
  pod: Out.PodRecord;
  group: GroupWithMembers;
  node: Out.Node;
} & { [What in keyof ListItems]: Page<ListItems[What]> };

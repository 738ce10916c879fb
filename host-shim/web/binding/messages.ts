/** The messages of ABI 1, by the package's names. Their fields come from abi/schemas. */
import type * as In from "./generated/input.ts";
import type * as Out from "./generated/output.ts";

/** The module changes no input, so a list in one may be read-only. */
type Unchanged<T> = T extends (infer Item)[]
  ? readonly Unchanged<Item>[]
  : T extends object
    ? { [Key in keyof T]: Unchanged<T[Key]> }
    : T;

/** Unix milliseconds. */
export type Millis = In.Time;
export type PodRef = In.PodRef;
export type PodArgument = In.Pod;
export type GroupKey = In.GroupKey;
export type Condition = In.Condition;
export type Call = Unchanged<In.Enqueue["call"]>;
export type Config = Unchanged<In.Config>;
/** One page of a snapshot. */
export type State = In.State;

/** Each `what`, with the fields that it needs. */
export type Query =
  | { what: "stats" | "metrics" | "settings" }
  | ({ what: "pod" | "group" } & Required<Pick<In.Query, "pod">>)
  | ({ what: "group" } & Required<Pick<In.Query, "key">>)
  | ({ what: "node" } & Required<Pick<In.Query, "name">>)
  | ({ what: "groups" | "pods" | "nodes" | "calls" | "queue" | "queues" } & Pick<
      In.Query,
      "offset" | "limit"
    >);

export type Operation =
  | Unchanged<Exclude<Extract<In.Message, { op: string }>, In.Query>>
  | (Pick<In.Query, "op" | "id"> & Query);

/** An object, a list or a watch event, as the API server sends it. */
export type KubernetesJson = { op?: never } & Unchanged<Exclude<In.Message, { op: string }>>;

export type Input = Operation | KubernetesJson;

export type Result = Out.Finished["result"];
export type RequestOutput = Out.Request;
export type FinishedOutput = Out.Finished;
export type JobOutput = Out.Job;
export type ErrorOutput = Out.Error;

/** The type of a reply's value follows from the question, which the line does not repeat. */
export type Output =
  Exclude<Out.Message, Out.Reply> | (Omit<Out.Reply, "value"> & { value: unknown });

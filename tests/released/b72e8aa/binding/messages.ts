/** The messages of ABI 1. abi/schemas has the same, with their limits. */

/** Unix milliseconds. */
export type Millis = number;

export interface PodRef {
  namespace: string;
  name: string;
  uid: string;
}

/** An object, a list or a watch event, as the API server sends it. */
export type KubernetesJson = { op?: never } & (
  | { metadata: object; kind?: string; apiVersion?: string; spec?: object; status?: object }
  | { items: readonly object[] | null; kind?: string; apiVersion?: string; metadata?: object }
  | { type: string; object: object }
);

export type PodArgument = PodRef | { metadata: PodRef; spec?: object; status?: object };

export interface GroupKey {
  source: string;
  namespace: string;
  name: string;
  podGroup?: string;
  replicaKey?: string;
}

export interface Condition {
  type: string;
  status: "True" | "False" | "Unknown";
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastProbeTime?: string | null;
  lastTransitionTime?: string | null;
}

export type Call =
  | {
      type: "pod_status_patch";
      pod: PodArgument;
      conditions?: readonly Condition[];
      /** Absent leaves the nomination, and empty clears it. */
      nominatedNodeName?: string;
    }
  | { type: "pod_binding"; pod: PodArgument; node: string };

export interface Config {
  qps?: number;
  burst?: number;
  maxInFlight?: number;
  requestTimeoutMs?: number;
  seed?: number;
  reconcile?: "off" | "host" | "report";
  gangTimeoutMs?: number;
  schedulerNames?: readonly string[];
  sources?: readonly string[];
  publishLoad?: boolean;
  lease?: { namespace?: string; name?: string; holder?: string };
  scoring?: {
    plugin?: "TargetLoadPacking" | "LoadVariationRiskBalancing";
    targetUtilization?: number;
    defaultRequests?: { cpu?: string | number };
    defaultRequestsMultiplier?: string | number;
    safeVarianceMargin?: number;
    safeVarianceSensitivity?: number;
    maxSampleAgeMs?: number;
    extendedResources?: "neutral" | "byLoad";
  };
  limits?: Readonly<Record<string, number>>;
}

export type Query =
  | { what: "stats" | "metrics" }
  | { what: "pod"; pod: PodArgument }
  | { what: "group"; pod: PodArgument }
  | { what: "group"; key: GroupKey }
  | { what: "node"; name: string }
  | { what: "groups" | "pods" | "nodes" | "calls"; offset?: number; limit?: number };

/** One page of a snapshot. */
export interface State {
  version: number;
  page: number;
  pages: number;
  checksum: string;
  data: string;
}

export type Operation =
  | { op: "configure"; config: Config }
  | { op: "clock" | "tick"; now: Millis }
  | {
      op: "source";
      resource: string;
      phase: "list" | "watch";
      continue?: string;
      status?: number;
      retryAfterMs?: number;
      error?: string;
    }
  | { op: "origin"; line: number; index?: number; file?: string }
  | { op: "enqueue"; id: string; call: Call }
  | {
      op: "response";
      request: number;
      status?: number;
      body?: string;
      retryAfterMs?: number;
      error?: "not_sent" | "unknown";
    }
  | { op: "assume"; pod: PodArgument; node: string }
  | { op: "forget"; pod: PodArgument }
  | { op: "admit"; id: string; pod: PodArgument }
  | { op: "reserve"; id: string; pod: PodArgument; node: string }
  | { op: "unreserve"; pod: PodArgument; hungUp?: boolean }
  | { op: "metrics"; data: object }
  | { op: "score"; id: string; pod: PodArgument; nodes: readonly string[]; explain?: boolean }
  | { op: "expect"; namespace: string; name: string; uids: readonly string[] }
  | { op: "observed"; namespace: string; name: string; uid: string }
  | { op: "reconciled"; namespace: string; name: string; ok: boolean; group?: boolean }
  | ({ op: "query"; id: string } & Query)
  | { op: "snapshot"; id: string; page?: number }
  | { op: "restore"; state: State }
  | { op: "record"; on: boolean }
  | { op: "close" };

export type Input = Operation | KubernetesJson;

export type Result = "success" | "skipped" | "overwritten" | "failed" | "cancelled";

export interface RequestOutput {
  out: "request";
  request: number;
  method: "GET" | "PATCH" | "POST";
  path: string;
  contentType?: string;
  body?: object;
}

export interface FinishedOutput {
  out: "finished";
  id: string;
  result: Result;
  /** The id of the call that absorbed this one. */
  by?: string;
  code?: string;
  status?: number;
  message?: string;
}

export interface ErrorOutput {
  out: "error";
  code: string;
  message: string;
  id?: string;
  field?: string;
  file?: string;
  line?: number;
  index?: number;
}

export type Output =
  | RequestOutput
  | FinishedOutput
  | ErrorOutput
  | { out: "reply"; id: string; value: unknown }
  | {
      out: "cursor";
      resource: string;
      next: "list" | "watch" | "relist";
      at: Millis;
      resourceVersion?: string;
      continue?: string;
    }
  | { out: "reconcile"; namespace: string; name: string; group: boolean; satisfied: boolean }
  | { out: "record"; value: { in: unknown[]; hash: string } }
  | { out: "wake"; at: Millis | null };

/** Gathers what the page shows of one moment. Each list is cut to the part that is on screen. */
import type { Explanation, Group, Muster, Node, Stats } from "../../binding/index.ts";
import { MusterError } from "../../binding/index.ts";
import { CALL_KINDS, type CallRecord, type CallState } from "./call-log.ts";
import type { Journal } from "./journal.ts";
import { groupName, podName } from "./names.ts";
import { type PodEvent, type PodHistory, type PodState, stateAt } from "./pod-histories.ts";
import { countWhile, type Moment } from "./timeline.ts";

/** A list's rows come in slices of this many. */
export const SLICE_ROWS = 150;

export interface ListView {
  search: string;
  offset: number;
}

export type ListViews = Record<"groups" | "nodes" | "calls" | "pods", ListView>;

export interface Slice<Row> {
  total: number;
  offset: number;
  rows: Row[];
}

export type Standing = "stuck" | "placing" | "complete" | "noGang";
export type GroupRow = Group & { standing: Standing };
export type NodeRow = Node & { score?: number; explanation?: Explanation };
export type PodRow = Omit<PodState, "position" | "stage"> & {
  uid: string;
  name: string;
  group: string;
  stage: PodState["stage"] | "future";
};
export type CallRow = Pick<CallRecord, "kind" | "subject" | "request" | "body"> & {
  id: string;
  at?: number;
  state: CallState;
  detail: string;
};

export interface Frame extends Moment {
  stats: Stats;
  stuckGroups: number;
  groups: Slice<GroupRow>;
  nodes: Slice<NodeRow>;
  /** The pod for which the nodes are scored. */
  scoredPod?: string;
  calls: Slice<CallRow>;
  pods: Slice<PodRow>;
  selected?: PodRow & { events: PodEvent[] };
}

const STANDINGS: readonly Standing[] = ["stuck", "placing", "complete", "noGang"];
const POD_RANKS: Partial<Record<PodRow["stage"], number>> = {
  pending: -1,
  held: -1,
  gated: -1,
  deleted: 1,
  future: 2,
};

/** The rows whose text has each word of the search. A word with `=` must be there whole. */
function slice<Row>(all: readonly Row[], view: ListView, textOf: (row: Row) => string): Slice<Row> {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean =>
    words.every((word) => ` ${text} `.includes(word.includes("=") ? ` ${word} ` : word));
  const rows = words.length > 0 ? all.filter((row) => matches(textOf(row).toLowerCase())) : all;
  const offset = Math.max(0, Math.min(view.offset, rows.length - SLICE_ROWS));
  return { total: rows.length, offset, rows: rows.slice(offset, offset + SLICE_ROWS) };
}

function standingOf({ reason, complete }: Group): Standing {
  if (!reason) return "noGang";
  if (complete) return "complete";
  return reason === "Placing" ? "placing" : "stuck";
}

function groupRows(muster: Muster): GroupRow[] {
  return muster
    .list("groups")
    .map((group): GroupRow => ({ ...group, standing: standingOf(group) }))
    .sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
}

function podRow(history: PodHistory, position: number): PodRow {
  const { stage = "future", node = "", why = "" } = stateAt(history, position) ?? {};
  return { uid: history.ref.uid, name: history.name, group: history.group, stage, node, why };
}

/** Those that wait come first. A search also finds pods that are yet to come. */
function podRows(histories: readonly PodHistory[], position: number, view: ListView): PodRow[] {
  return histories
    .map((history) => podRow(history, position))
    .filter((row) => row.stage !== "future" || view.search !== "")
    .sort((a, b) => (POD_RANKS[a.stage] ?? 0) - (POD_RANKS[b.stage] ?? 0));
}

function nodeSlice(muster: Muster, view: ListView): Slice<NodeRow> {
  if (view.search !== "") return slice(muster.list("nodes"), view, (node) => node.name);
  const { total, items } = muster.query({ what: "nodes", offset: view.offset, limit: SLICE_ROWS });
  return { total, offset: view.offset, rows: items };
}

/** Returns false if the module does not know the pod, as just after a restart. */
function addScores(muster: Muster, pod: PodHistory, nodes: NodeRow[]): boolean {
  try {
    const names = nodes.map((node) => node.name);
    const { scores, explain } = muster.score(pod.ref, names);
    for (const node of nodes) {
      Object.assign(node, { score: scores[node.name], explanation: explain[node.name] });
    }
    return true;
  } catch (error) {
    if (error instanceof MusterError) return false;
    throw error;
  }
}

/** The selected pod, or else one whose scores differ by node. */
function podToScore(
  histories: readonly PodHistory[],
  selected: PodHistory | undefined,
  position: number,
): PodHistory | undefined {
  const exists = (pod: PodHistory): boolean =>
    (stateAt(pod, position)?.stage ?? "deleted") !== "deleted";
  if (selected && exists(selected)) return selected;
  return histories.findLast((pod) => !pod.wantsExtended && exists(pod)) ?? histories.find(exists);
}

/** The calls that have not left yet, and then the log, newest first. */
function callRows(muster: Muster, log: readonly CallRecord[], position: number): CallRow[] {
  const rows: CallRow[] = [];
  const flying = new Map<string, CallRow>();
  for (const { pod, calls } of muster.list("calls")) {
    for (const { type, state, failures } of calls) {
      const row: CallRow = {
        id: `${pod.uid} ${type} ${state}`,
        kind: CALL_KINDS[type],
        subject: podName(pod),
        state,
        detail: failures > 0 ? `try ${failures + 1}` : "",
      };
      if (state === "inFlight") flying.set(row.subject, row);
      else rows.push(row);
    }
  }
  for (let index = countWhile(log, (one) => one.position <= position) - 1; index >= 0; index--) {
    const { at, kind, subject, request, body, ending } = log[index] as CallRecord;
    const ended = ending && ending.position <= position ? ending : undefined;
    const state = ended?.state ?? (flying.delete(subject) ? "inFlight" : "unanswered");
    rows.push({
      id: String(index),
      at,
      kind,
      subject,
      request,
      body,
      state,
      detail: ended?.detail ?? "",
    });
  }
  // These left before the timeline began.
  return [...flying.values(), ...rows];
}

export function gatherFrame(
  muster: Muster,
  journal: Journal,
  moment: Moment,
  views: ListViews,
  selectedUid = "",
): Frame {
  const { position } = moment;
  const histories = journal.pods.sorted();
  const selected = journal.pods.byUid.get(selectedUid);
  const groups = groupRows(muster);
  const nodes = nodeSlice(muster, views.nodes);
  const scored = podToScore(histories, selected, position);
  return {
    ...moment,
    stats: muster.query({ what: "stats" }),
    stuckGroups: countWhile(groups, (group) => group.standing === "stuck"),
    groups: slice(
      groups,
      views.groups,
      (row) => `${groupName(row.key)} ${row.standing} ${row.reason} ${row.message}`,
    ),
    nodes,
    scoredPod: scored && addScores(muster, scored, nodes.rows) ? scored.name : undefined,
    calls: slice(
      callRows(muster, journal.calls.records, position),
      views.calls,
      (row) => `${row.subject} ${row.kind} ${row.state} ${row.detail}`,
    ),
    pods: slice(
      podRows(histories, position, views.pods),
      views.pods,
      (row) => `${row.name} ${row.stage} group=${row.group} node=${row.node}`,
    ),
    selected: selected && { ...podRow(selected, position), events: selected.events },
  };
}

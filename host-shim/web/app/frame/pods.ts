import { groupName } from "../replay/names.ts";
import { type PodHistory, type PodState, stateAt } from "../replay/pod-histories.ts";
import { type ListView, type Slice, slice } from "./slice.ts";

export interface PodRow extends Pick<PodState, "node" | "reason" | "why"> {
  uid: string;
  name: string;
  group: string;
  stage: PodState["stage"] | "future";
}

const RANKS: Partial<Record<PodRow["stage"], number>> = {
  pending: -1,
  held: -1,
  gated: -1,
  deleted: 1,
  future: 2,
};

export function podRow(history: PodHistory, position: number): PodRow {
  const { stage = "future", node = "", reason = "", why = "" } = stateAt(history, position) ?? {};
  const group = history.group ? groupName(history.group) : "";
  return { uid: history.ref.uid, name: history.name, group, stage, node, reason, why };
}

/** Those that wait come first. A search also finds pods that are yet to come. */
export function podList(
  histories: readonly PodHistory[],
  position: number,
  view: ListView,
): Slice<PodRow> {
  const rows = histories
    .map((history) => podRow(history, position))
    .filter((row) => row.stage !== "future" || view.search !== "")
    .sort((a, b) => (RANKS[a.stage] ?? 0) - (RANKS[b.stage] ?? 0));
  return slice(
    rows,
    view,
    (row) =>
      `${row.name} ${row.stage} ${row.reason} ${row.why} group=${row.group} node=${row.node}`,
  );
}

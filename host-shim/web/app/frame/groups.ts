import type { Group, Muster } from "../../binding/index.ts";
import { groupId, groupName } from "../replay/names.ts";
import type { PodHistory, PodState } from "../replay/pod-histories.ts";
import { type ListView, type Slice, slice } from "./slice.ts";

export type Standing = "stuck" | "placing" | "complete" | "noGang";
export type GroupRow = Group & { standing: Standing };

export interface GroupList extends Slice<GroupRow> {
  stuck: number;
}

const STANDINGS: readonly Standing[] = ["stuck", "placing", "complete", "noGang"];

/** The module words a group for a pod's condition, which it writes seldom. This is of the moment. */
export function groupRow(group: Group): GroupRow {
  const { reason, complete, counts, minCount, message = "" } = group;
  if (!reason) return { ...group, standing: "noGang" };
  if (complete) return { ...group, standing: "complete" };
  const placed = counts.bound + counts.assumed;
  if (counts.assumed > 0 && placed >= (minCount ?? Infinity)) {
    return { ...group, standing: "placing", reason: "Binding", message: "" };
  }
  // Some are bound, and nothing is said against the rest.
  if (reason === "Placing" || /^partial.* placed$/.test(message)) {
    return { ...group, standing: "placing" };
  }
  const [, said] = /(\d+) of \d+ placed/.exec(message) ?? [];
  const isPast = said !== undefined && Number(said) !== placed;
  return { ...group, standing: "stuck", message: isPast ? `at its last try, ${message}` : message };
}

/** Nothing is under way in a snapshot, and a gang's reason is the one that its pods have. */
export function snapshotRows(muster: Muster, pods: readonly PodHistory[]): GroupRow[] {
  const complaints = new Map<string, PodState>();
  for (const { group, states } of pods) {
    const state = states.at(-1);
    if (group && state?.why) complaints.set(groupId(group), state);
  }
  return muster.list("groups").map((group): GroupRow => {
    if (!group.reason || group.complete) return groupRow(group);
    const { reason, why = "The file gives no reason." } = complaints.get(groupId(group.key)) ?? {};
    return { ...group, standing: "stuck", reason: reason || "Pending", message: why };
  });
}

export function groupList(rows: GroupRow[], view: ListView): GroupList {
  rows.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
  const textOf = (row: GroupRow): string =>
    `${groupName(row.key)} ${row.standing} ${row.reason} ${row.message}`;
  const stuck = rows.filter((row) => row.standing === "stuck").length;
  return { ...slice(rows, view, textOf), stuck };
}

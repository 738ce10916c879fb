/** Gathers what the page shows of one moment. */
import type { GroupKey, Stats } from "../../binding/index.ts";
import type { Journal } from "../replay/journal.ts";
import type { PodEvent } from "../replay/pod-histories.ts";
import type { Moment, Timeline } from "../replay/timeline.ts";
import { type Schedule, type ScheduleView, scheduleOf } from "../schedule/schedule.ts";
import type { Answers } from "./answers.ts";
import { type CallList, callList } from "./calls.ts";
import { type GroupList, groupList, groupRow, snapshotRows } from "./groups.ts";
import { type NodeList, nodeList, podToScore } from "./nodes.ts";
import { type PodRow, podList, podRow } from "./pods.ts";
import { type QueueList, queueList } from "./queue.ts";
import type { ListView, Slice } from "./slice.ts";

export type ListName = "groups" | "nodes" | "pods" | "calls" | "queue";

/** What the reader has chosen: a pod by its UID, a call by its row's key, and a job. */
export interface Selection {
  pod?: string;
  call?: string;
  job?: GroupKey;
}

/** The parts that are on screen. A frame has no others. */
export interface Wanted extends Partial<Record<ListName, ListView>> {
  schedule?: ScheduleView;
  selection: Selection;
}

export interface Frame extends Moment {
  stats: Stats;
  schedule?: Schedule;
  queue?: QueueList;
  groups?: GroupList;
  nodes?: NodeList;
  calls?: CallList;
  pods?: Slice<PodRow>;
  history?: PodRow & { events: PodEvent[] };
}

export function gatherFrame(
  answers: Answers,
  journal: Journal,
  moment: Moment,
  { schedule, queue, groups, nodes, calls, pods, selection }: Wanted,
  { start, end, isSnapshot }: Pick<Timeline, "start" | "end"> & { isSnapshot: boolean },
): Frame {
  const { muster, position } = answers;
  const stats = muster.query({ what: "stats" });
  const histories = journal.pods.sorted();
  const selected = journal.pods.byUid.get(selection.pod ?? "");
  const groupRows = () =>
    isSnapshot ? snapshotRows(muster, histories) : muster.list("groups").map(groupRow);
  return {
    ...moment,
    stats,
    schedule:
      schedule &&
      scheduleOf(answers, journal.stays, { ...moment, start, end }, schedule, selection.job),
    queue: queue && queueList(answers, queue),
    groups: groups && groupList(groupRows(), groups),
    nodes: nodes && nodeList(muster, nodes, podToScore(histories, selected, position)),
    calls: calls && {
      ...callList(muster, journal.calls.records, position, calls, selection.call),
      counts: {
        ...journal.counts.at(stats, moment),
        waiting: stats.pendingCalls,
        inFlight: stats.inFlightCalls,
      },
    },
    pods: pods && podList(histories, position, pods),
    history: selected && { ...podRow(selected, position), events: selected.events },
  };
}

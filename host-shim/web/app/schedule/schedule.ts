/** The schedule of one moment, for the nodes that are on screen. */
import type { GroupKey, WaitingJob } from "../../binding/index.ts";
import type { Answers } from "../frame/answers.ts";
import { groupId, keyOfPod } from "../replay/names.ts";
import { jobOf, type Stay, type Stays } from "../replay/stays.ts";
import type { Moment, Timeline } from "../replay/timeline.ts";
import { type Block, joined, type Piece, stacked } from "./blocks.ts";
import { type Measure, pieceOfStay, pieceOfWait, reservesNodes } from "./pieces.ts";
import { type Row, rowsOf } from "./rows.ts";
import { type Window, wholeWindow, zoomed } from "./window.ts";

export interface ScheduleView {
  zoom: number;
  offset: number;
  rows: number;
  measure: Measure;
}

export interface Chosen {
  key: GroupKey;
  waiting?: WaitingJob;
  /** The first row of the job, or of what is in its way. */
  row?: number;
}

export interface Schedule extends Window {
  total: number;
  offset: number;
  rows: Row[];
  blocks: Block[];
  chosen?: Chosen;
}

type Present = Moment & Pick<Timeline, "start" | "end">;

/** Times that differ by less than this part of the window are drawn as one. */
const TOLERANCE = 1 / 300;

/** Only the head of the queue is drawn, and the chosen job. */
function waitingJobs(answers: Answers, chosenId?: string): WaitingJob[] {
  const { items } = answers.headOfQueue;
  const isChosen = ({ key }: WaitingJob): boolean => groupId(key) === chosenId;
  if (!chosenId || items.some(isChosen)) return items;
  return [...items, ...answers.wholeQueue.filter(isChosen)];
}

/** Tells the chosen job, and those in its way, from the rest. */
class Roles {
  readonly #chosen?: string;
  readonly #blockers: Set<string>;

  constructor(chosen?: Chosen) {
    this.#chosen = chosen && groupId(chosen.key);
    this.#blockers = new Set(chosen?.waiting?.blockers.map(groupId));
  }

  ofJob(key: GroupKey): Block["role"] {
    if (groupId(key) === this.#chosen) return "chosen";
    return this.#blockers.has(groupId(key)) ? "blocker" : undefined;
  }

  /** The queue knows a pod by itself if its group is no gang. What has left is in nobody's way. */
  ofStay({ pod, left }: Stay, position: number): Block["role"] {
    const role = this.ofJob(jobOf(pod)) ?? this.ofJob(keyOfPod(pod.ref));
    return role === "blocker" && left && left.position <= position ? undefined : role;
  }
}

function keptFor(
  { key, expectedStart }: WaitingJob,
  stays: Stays,
  row: number,
  now: Moment,
): Block {
  const times = { from: now.at, to: expectedStart };
  return {
    job: key,
    id: groupId(key),
    serial: stays.serialOf(key),
    kind: "kept",
    ...times,
    top: row,
    bottom: row + 1,
  };
}

export function scheduleOf(
  answers: Answers,
  stays: Stays,
  now: Present,
  { zoom, offset, rows: count, measure }: ScheduleView,
  chosenKey?: GroupKey,
): Schedule {
  const chosenId = chosenKey && groupId(chosenKey);
  const waiting = waitingJobs(answers, chosenId);
  const chosen = chosenKey && {
    key: chosenKey,
    waiting: waiting.find(({ key }) => groupId(key) === chosenId),
  };
  const roles = new Roles(chosen);
  const ends = waiting.map(
    ({ expectedStart = -Infinity, runTimeMs = 0 }) => expectedStart + runTimeMs,
  );
  const known = { from: stays.extent.from, to: Math.max(stays.extent.to, ...ends) };
  const window = zoomed(wholeWindow({ from: now.start, to: now.end }, known), zoom, now.at);
  const tolerance = TOLERANCE * (window.to - window.from);
  const all = rowsOf(answers.nodes, stays, now.position);
  const staysOn = ({ name }: Row): Stay[] =>
    (stays.byNode.get(name) ?? []).filter(({ bound }) => bound.position <= now.position);
  const waitsOn = ({ name }: Row): WaitingJob[] =>
    waiting.filter(({ nodes }) => nodes.includes(name));

  const blocksOf = (row: Row, index: number): Block[] => {
    const past = staysOn(row).map(
      (stay): Piece => ({
        ...pieceOfStay(stay, stays, row, measure, now),
        role: roles.ofStay(stay, now.position),
      }),
    );
    const future = waitsOn(row).flatMap((job) => pieceOfWait(job, stays, row, measure) ?? []);
    const kept = waitsOn(row)
      .filter(reservesNodes)
      .map((job) => keptFor(job, stays, index, now));
    const withRole = <Part extends { job: GroupKey }>(part: Part): Part => ({
      ...part,
      role: roles.ofJob(part.job),
    });
    const pieces = [...past, ...future.map(withRole)].filter(({ share }) => share > 0);
    return [...kept.map(withRole), ...stacked(pieces, index, tolerance)];
  };
  const isConcerned = (row: Row): boolean =>
    chosen?.waiting?.nodes.includes(row.name) ||
    staysOn(row).some((stay) => roles.ofStay(stay, now.position));

  const rows = all.slice(offset, offset + count);
  const blocks = joined(
    rows.flatMap((row, index) => blocksOf(row, offset + index)),
    tolerance,
  );
  const row = chosen ? all.findIndex(isConcerned) : -1;
  return {
    ...window,
    total: all.length,
    offset,
    rows,
    blocks: blocks.filter(({ from, to = Infinity }) => from < window.to && to > window.from),
    chosen: chosen && { ...chosen, row: row >= 0 ? row : undefined },
  };
}

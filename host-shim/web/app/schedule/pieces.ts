/** What each node holds, has held and is expected to hold, as far as that is known at a moment. */
import type { Resources, WaitingJob } from "../../binding/index.ts";
import { groupId } from "../replay/names.ts";
import { jobOf, type Stay, type Stays } from "../replay/stays.ts";
import type { Moment } from "../replay/timeline.ts";
import type { Piece } from "./blocks.ts";
import type { Row } from "./rows.ts";

export type Measure = keyof Resources;

/** The size of a node that is not known. */
const USUAL_NODE: Resources = { extended: 8, cpuMillis: 64_000, memoryBytes: 2 ** 39 };

/** A node without GPUs is shared out by its CPUs. */
function shareOf(requests: Resources, { allocatable }: Row, measure: Measure): number {
  const { cpuMillis, [measure]: whole } = allocatable ?? USUAL_NODE;
  return whole > 0 ? requests[measure] / whole : requests.cpuMillis / (cpuMillis || 1);
}

/** A job that waits for its queue's limit reserves quota, and its nodes are only a forecast. */
export function reservesNodes({ reserves, reason }: WaitingJob): boolean {
  return reserves && reason !== "QueueFull";
}

export function pieceOfStay(
  stay: Stay,
  stays: Stays,
  row: Row,
  measure: Measure,
  now: Moment,
): Piece {
  const { pod, from, left, evicted } = stay;
  const job = jobOf(pod);
  const hasLeft = left !== undefined && left.position <= now.position;
  const { expectedEnd } = pod;
  return {
    job,
    id: groupId(job),
    serial: stays.serialOf(job),
    kind: hasLeft ? "ran" : "running",
    from,
    to: hasLeft ? left.at : expectedEnd && Math.max(expectedEnd, now.at),
    share: shareOf(pod.requests, row, measure),
    isBackfilled: pod.wasBackfilled,
    isEvicted: evicted !== undefined && evicted.position <= now.position,
    isLate: !hasLeft && expectedEnd !== undefined && expectedEnd + 1000 < now.at,
  };
}

/** The module names a waiting job's nodes, and not its share of each. It is drawn as an even one. */
export function pieceOfWait(
  waiting: WaitingJob,
  stays: Stays,
  row: Row,
  measure: Measure,
): Piece | undefined {
  const { key: job, expectedStart: from, runTimeMs, requests, nodes } = waiting;
  if (from === undefined) return undefined;
  const extended = Object.entries(requests).filter(([name]) => name.includes("/"));
  const total = {
    cpuMillis: requests.cpu ?? 0,
    memoryBytes: requests.memory ?? 0,
    extended: extended.reduce((sum, [, amount]) => sum + amount, 0),
  };
  return {
    job,
    id: groupId(job),
    serial: stays.serialOf(job),
    kind: reservesNodes(waiting) ? "reserved" : "expected",
    from,
    to: runTimeMs && from + runTimeMs,
    share: shareOf(total, row, measure) / nodes.length,
  };
}

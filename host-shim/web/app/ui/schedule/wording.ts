/** The schedule and the queue in words. */
import type { Millis, WaitingJob } from "../../../binding/index.ts";
import { mainResources, unitOf } from "../../frame/queue.ts";
import { groupName } from "../../replay/names.ts";
import type { Block } from "../../schedule/blocks.ts";
import type { Clock } from "../clock.ts";
import { count, duration, number } from "../format.ts";

const list = new Intl.ListFormat("en-GB");
const MOST_BLOCKERS = 5;

/** The word that a block shows beside its name, if it is out of the ordinary. */
export function markOf({ kind, role, isEvicted, isBackfilled, isLate }: Block): string {
  if (isEvicted) return "✕ evicted";
  if (isLate) return "▲ overdue";
  if (role === "blocker") return "▲ in the way";
  if (isBackfilled) return "↷ backfilled";
  return kind === "reserved" || kind === "expected" ? kind : "";
}

export function describeBlock(block: Block, { format }: Clock): string {
  const { job, kind, from, to, isLate } = block;
  const name = groupName(job);
  const until = to === undefined ? "with no known end" : `until ${format(to)}`;
  const marks = [
    block.isBackfilled && " It was backfilled.",
    block.isEvicted && " It was evicted.",
  ];
  const stated = to === undefined ? until : `and should end at ${format(to)}`;
  const expected = isLate ? "past the end that it stated" : stated;
  const sentences: Record<Block["kind"], string> = {
    ran: `${name} ran from ${format(from)} ${until}.`,
    running: `${name} has run since ${format(from)}, ${expected}.`,
    kept: `Room is kept for ${name}, ${until}.`,
    reserved: `${name} has reserved this from ${format(from)}, ${until}.`,
    expected: `${name} is expected here from ${format(from)}, ${until}.`,
  };
  return sentences[kind] + marks.filter(Boolean).join("");
}

/** Without the place and the start, which the page shows apart. */
export function reasonOf({ message }: WaitingJob): string {
  return message.replace(/; (place \d|expected to start at )[^;]*/g, "");
}

export function sizeOf({ pods, requests, runTimeMs, priority, queue }: WaitingJob): string {
  const amounts = mainResources(requests).map((resource) => {
    const { unit, size } = unitOf(resource);
    return `${number((requests[resource] ?? 0) / size)} ${unit}`;
  });
  const terms = [
    runTimeMs && `for ${duration(runTimeMs)}`,
    priority && `priority ${priority}`,
    queue && `queue\u00a0${queue}`,
  ];
  return [count(pods, "pod"), ...amounts, ...terms].filter(Boolean).join(" · ");
}

export function startOf({ expectedStart, place }: WaitingJob, now: Millis, clock: Clock): string {
  if (expectedStart === undefined) return place ? "start not known" : "cannot start";
  if (expectedStart <= now) return "starting";
  return `starts ${clock.format(expectedStart)}, in ${duration(expectedStart - now)}`;
}

export function describeBlockers({ key, blockers }: WaitingJob): string {
  if (blockers.length === 0)
    return `${groupName(key)} waits, and Muster names no job that is in its way.`;
  const more = blockers.length - MOST_BLOCKERS;
  const names = [
    ...blockers.slice(0, MOST_BLOCKERS).map(groupName),
    ...(more > 0 ? [`${more} more`] : []),
  ];
  return `${groupName(key)} waits for ${list.format(names)}.`;
}

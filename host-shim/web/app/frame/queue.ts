import type { QueueUse, WaitingJob } from "../../binding/index.ts";
import { groupName } from "../replay/names.ts";
import type { Answers } from "./answers.ts";
import { type ListView, SLICE_ROWS, type Slice, slice } from "./slice.ts";

/** One team's use of one resource. CPUs are whole, and memory is in GiB. */
export interface Share {
  queue: string;
  unit: string;
  used: number;
  /** For jobs that are starting. */
  held: number;
  asked: number;
  guaranteed?: number;
  limit?: number;
}

export interface QueueList extends Slice<WaitingJob> {
  /** The module keeps a queue only while it plans. */
  isKept: boolean;
  /** Before any search. */
  waiting: number;
  shares: Share[];
}

export function unitOf(resource: string): { unit: string; size: number } {
  if (resource === "cpu") return { unit: "CPUs", size: 1000 };
  if (resource === "memory") return { unit: "GiB", size: 2 ** 30 };
  return { unit: resource.endsWith("/gpu") ? "GPUs" : resource, size: 1 };
}

/** What a job or a team is measured by: its extended resources, or else its CPUs. */
export function mainResources(amounts: Record<string, number>): string[] {
  const extended = Object.keys(amounts).filter((name) => name.includes("/"));
  return extended.length > 0 ? extended : ["cpu"].filter((name) => name in amounts);
}

function sharesOf({ name, used, held, asked, guaranteed, limit }: QueueUse): Share[] {
  const rationed = Object.keys({ ...guaranteed, ...limit });
  const resources = rationed.length > 0 ? rationed : mainResources({ ...used, ...held, ...asked });
  return resources.map((resource) => {
    const { unit, size } = unitOf(resource);
    const amount = (amounts: Record<string, number>): number | undefined =>
      resource in amounts ? (amounts[resource] ?? 0) / size : undefined;
    return {
      queue: name,
      unit,
      used: amount(used) ?? 0,
      held: amount(held) ?? 0,
      asked: amount(asked) ?? 0,
      guaranteed: amount(guaranteed),
      limit: amount(limit),
    };
  });
}

export function queueList(answers: Answers, view: ListView): QueueList {
  const { muster, headOfQueue: head } = answers;
  const { offset, search } = view;
  const { total } = head;
  const page = (): WaitingJob[] =>
    offset <= SLICE_ROWS
      ? head.items.slice(offset)
      : muster.query({ what: "queue", offset, limit: SLICE_ROWS }).items;
  const textOf = (job: WaitingJob): string =>
    `${groupName(job.key)} queue=${job.queue} ${job.reason} ${job.message}`;
  const jobs =
    search === "" ? { total, offset, rows: page() } : slice(answers.wholeQueue, view, textOf);
  const queues = answers.hasQueue ? muster.list("queues") : [];
  return { ...jobs, isKept: queues.length > 0, waiting: total, shares: queues.flatMap(sharesOf) };
}

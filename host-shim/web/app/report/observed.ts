/** The outcome of a timeline that the page has replayed. */
import type { Millis } from "../../binding/index.ts";
import type { Journal } from "../replay/journal.ts";
import { groupId, groupName } from "../replay/names.ts";
import type { PodHistory } from "../replay/pod-histories.ts";
import { jobOf } from "../replay/stays.ts";
import type { Timeline } from "../replay/timeline.ts";
import { gpuCurve, type Outcome, type Steps, type Waits } from "./outcome.ts";

type Job = Outcome["jobs"][number] & { queue?: string };

/** A live view may first see a new pod when it already has its node. */
function ranBefore({ states, started = -Infinity }: PodHistory, time: Millis): boolean {
  return states[0]?.node !== "" && started <= time;
}

/** A job that had started by `since` has no wait that is known, and is left out. */
function jobsOf({ pods, news }: Journal, since: Millis): Job[] {
  const members = Map.groupBy(pods.byUid.values(), (pod) => groupId(jobOf(pod)));
  return [...members.values()].flatMap((all): Job[] => {
    const first = all[0] as PodHistory;
    const [seen] = first.states;
    if (!seen || all.some((pod) => pod.states[0]?.at === seen.at && ranBefore(pod, since)))
      return [];
    const name = groupName(jobOf(first));
    const bound = first.states.find(({ stage }) => stage === "bound")?.at;
    const start = news.starts.has(name) ? (news.starts.get(name) ?? undefined) : bound;
    const why = all.at(-1)?.states.findLast((state) => state.why)?.why;
    return [{ name, queue: first.queue, submit: seen.at, start, why }];
  });
}

function waitsOf(label: string, jobs: readonly Job[]): Waits {
  const waits = jobs
    .flatMap(({ submit, start }) => (start === undefined ? [] : [start - submit]))
    .sort((a, b) => a - b);
  if (waits.length === 0) return { label, jobs: jobs.length };
  const rank = (share: number): Millis => waits[Math.ceil(share * waits.length) - 1] ?? 0;
  const mean = waits.reduce((sum, wait) => sum + wait, 0) / waits.length;
  return {
    label,
    jobs: jobs.length,
    figures: { mean, median: rank(0.5), p95: rank(0.95), worst: rank(1) },
  };
}

export function observed(journal: Journal, { start, end }: Timeline): Outcome {
  const jobs = jobsOf(journal, start);
  const stays = [...journal.stays.byNode.values()].flat();
  const gpusUsed = stays.flatMap(
    ({ pod: { requests }, bound, left }): Steps => [
      [bound.at, requests.extended],
      [left?.at ?? Infinity, -requests.extended],
    ],
  );
  const gpus = { gpusUsed, gpusThere: journal.capacity.changes };
  const evicted = stays.filter((stay) => stay.evicted);
  const byQueue = [...Map.groupBy(jobs, (job) => job.queue)].filter(([queue]) => queue);
  return {
    from: start,
    to: end,
    gpuUse: gpuCurve(gpus, [start, Math.max(end, start + 1)])[0] ?? undefined,
    evictions: new Set(evicted.map(({ pod }) => groupId(jobOf(pod)))).size,
    waits: [
      waitsOf("all jobs", jobs),
      ...byQueue.map(([queue, some]) => waitsOf(`queue ${queue}`, some)),
    ],
    ...gpus,
    jobs,
    notes: [],
  };
}

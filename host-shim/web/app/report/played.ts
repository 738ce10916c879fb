/** The outcome of a history of jobs in the model cluster, as `muster simulate --jobs` reports it. */
import {
  type Config,
  type PolicyReport,
  playHistory,
  type WaitFigures,
} from "../../binding/index.ts";
import { readAll, readText } from "../files/text.ts";
import { type OnProgress, readJson } from "../load.ts";
import { type Size, stepsOf } from "../scenario/additions.ts";
import { toJson } from "../scenario/steps.ts";
import type { Outcome, Steps, Waits } from "./outcome.ts";

export interface NamedFile {
  name: string;
  content: Blob;
}

/** Nodes that are all alike, those of a file, or a recording's own. */
export type Cluster = { nodes: number; size: Size } | NamedFile | "recorded";

export interface Policy extends Required<Pick<Config, "planning" | "preemption">> {
  /** A settings file. The two switches override it. */
  settings?: NamedFile;
}

export interface Trial {
  jobs: NamedFile;
  cluster: Cluster;
  policy: Policy;
}

async function jsonOf({ name, content }: NamedFile): Promise<{ name: string; text: string }> {
  try {
    return { name, text: await readJson(content) };
  } catch (error) {
    throw new Error(`${name}, ${(error as Error).message}`);
  }
}

async function clusterFiles(cluster: Cluster): Promise<{ name: string; text: string }[]> {
  if (cluster === "recorded") return [];
  if ("content" in cluster) return [await jsonOf(cluster)];
  const nodes = Array.from({ length: cluster.nodes }, (_, index) =>
    stepsOf({ type: "node", at: 0, name: `node-${index + 1}`, size: cluster.size }, ""),
  );
  return [{ name: "the nodes", text: toJson(nodes.flat()) }];
}

function waitsOf(
  label: string,
  { jobs, mean, median = 0, p95 = 0, worst = 0 }: WaitFigures,
): Waits {
  if (mean === undefined) return { label, jobs };
  return {
    label,
    jobs,
    figures: { mean: 1000 * mean, median: 1000 * median, p95: 1000 * p95, worst: 1000 * worst },
  };
}

function outcomeOf(start: number, report: PolicyReport, notes: string[]): Outcome {
  const { span, gpuUse, evictions, gpus, jobs } = report;
  const stepsIn = (field: "used" | "total"): Steps =>
    gpus.map((now, index) => [1000 * now.at, now[field] - (gpus[index - 1]?.[field] ?? 0)]);
  return {
    from: 1000 * start,
    to: 1000 * (start + span),
    gpuUse,
    evictions,
    waits: [
      waitsOf("all jobs", report.waits),
      ...report.waitsByQueue.map((waits) => waitsOf(`queue ${waits.label}`, waits)),
      ...report.waitsBySize.map((waits) => waitsOf(waits.label, waits)),
    ],
    gpusUsed: stepsIn("used"),
    gpusThere: stepsIn("total"),
    jobs: jobs.map(({ name, submit, start, why }) => ({
      name,
      submit: 1000 * submit,
      start: start === undefined ? undefined : 1000 * start,
      why,
    })),
    notes,
  };
}

export async function play(
  module: WebAssembly.Module,
  { jobs, cluster, policy }: Trial,
  onProgress?: OnProgress,
): Promise<Outcome> {
  const { settings, ...switches } = policy;
  const text = await readAll(readText(jobs.content, { mayBeCut: cluster === "recorded" }));
  const input = {
    jobs: { name: jobs.name, text },
    cluster: [
      ...(await clusterFiles(cluster)),
      { name: "the switches", text: JSON.stringify({ configure: switches }) },
    ],
    settings: settings && (await jsonOf(settings)),
  };
  const { start, report, notes } = playHistory(module, input, (doing) => {
    const [, ended, all] = /(\d+) of (\d+) jobs/.exec(doing) ?? [];
    onProgress?.({ doing, share: all ? Number(ended) / Number(all) : undefined });
  });
  return outcomeOf(start, report, notes);
}

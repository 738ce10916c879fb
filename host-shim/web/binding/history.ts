/** `muster simulate --jobs`, for one policy. Times are in seconds, on the history's own scale. */
import { ScenarioError } from "./simulate.ts";
import { Instance, toBytes } from "./wasm.ts";

export interface TextFile {
  /** For messages. */
  name: string;
  text: string;
}

export interface HistoryInput {
  /** A CSV file, or a recording. */
  jobs: TextFile;
  /** Nodes and steps, in JSON. A recording brings its own nodes. */
  cluster: TextFile[];
  /** In JSON. */
  settings?: TextFile;
}

/** The four figures are absent if none of the jobs finished. */
export interface WaitFigures {
  label: string;
  jobs: number;
  finished: number;
  mean?: number;
  median?: number;
  p95?: number;
  worst?: number;
}

export interface PolicyReport {
  span: number;
  /** In percent. */
  gpuUse?: number;
  evictions: number;
  gpuHoursLost: number;
  waits: WaitFigures;
  waitsByQueue: WaitFigures[];
  waitsBySize: WaitFigures[];
  gpus: { at: number; used: number; total: number }[];
  /** One that never finished has `why` in place of its times. */
  jobs: {
    name: string;
    queue: string;
    submit: number;
    start?: number;
    end?: number;
    why?: string;
  }[];
}

export interface PlayedHistory {
  start: number;
  report: PolicyReport;
  /** Where the run departs from the input, and any check that failed. */
  notes: string[];
}

const EXIT_BAD_INPUT = 2;

export function playHistory(
  module: WebAssembly.Module,
  { jobs, cluster, settings }: HistoryInput,
  onProgress?: (text: string) => void,
): PlayedHistory {
  let output = "";
  const lines: string[] = [];
  const instance = new Instance(module, (event, _at, text) => {
    if (event === "output") output += text;
    else if (text.startsWith("\r"))
      onProgress?.(text.slice(1, text.indexOf("\x1b")).replace(/^\[.*?\] /, ""));
    else lines.push(...text.split("\n").filter(Boolean));
  });
  const files = [
    ...cluster.map((file) => ["--file", file] as const),
    ["--jobs", jobs] as const,
    ...(settings ? [["--settings", settings] as const] : []),
  ];
  const words = files.flatMap(([flag, { name, text }]) => [
    flag,
    instance.feed(toBytes(text)),
    name,
  ]);
  const command = toBytes(["-o", "json", "--bar", ...words].join("\0"));
  const exitCode = instance.run((exports) =>
    exports.muster_model_command(instance.write(command), command.length),
  );
  if (exitCode === EXIT_BAD_INPUT)
    throw new ScenarioError(lines.join("\n").replace(/^muster: /, ""));
  const { start, policies } = JSON.parse(output);
  return { start, report: policies[0], notes: lines };
}

/** Turns any file that the page opens into a timeline. An error names the line at fault. */
import { refuseMistaken, refuseStatus, refuseUnreadable } from "./files/mistakes.ts";
import { isRecording, readRecording } from "./files/recording.ts";
import { isSnapshot, readSnapshot } from "./files/snapshot.ts";
import { readAll, readText, startOfText } from "./files/text.ts";
import { isYaml, yamlToJson } from "./files/yaml.ts";
import type { Timeline } from "./replay/timeline.ts";
import { type Changes, changedSteps } from "./scenario/changes.ts";
import { type Run, runScenario } from "./scenario/run.ts";
import { documentsIn, type Step, stepsIn, toJson } from "./scenario/steps.ts";

/** `share` runs from 0 to 1, and is absent where the end is not known. */
export interface Progress {
  doing: string;
  share?: number;
}

export type OnProgress = (progress: Progress) => void;

/** What to do with a file besides showing it. */
export interface Treatment {
  /** Runs a snapshot, or the jobs of a recording, in the model cluster. */
  simulate?: boolean;
  changes?: Changes;
}

export interface Loaded {
  /** A simulation is a scenario that a snapshot was made into. A history is played apart. */
  kind: "recording" | "snapshot" | "scenario" | "simulation" | "history";
  timeline: Timeline;
  /** The file without the changes. It outlasts a file on disk that is saved again. */
  json?: Blob;
  scenario?: { steps: Step[]; run: Run };
}

/** By a heading of the columns or, so that their lack is named, by separators in the first line. */
function isTable(start: string): boolean {
  const hasHeading = /^(?=.*\bsubmit\b)(?=.*\bduration\b)[^#{:\n]*[,;\t|]/im.test(start);
  return hasHeading || (!isYaml(start) && /^\s*[\p{L}"][^{:\n]*[,;\t]/u.test(start));
}

export async function readJson(file: Blob, onProgress?: OnProgress): Promise<string> {
  const onRead = (share: number): void => onProgress?.({ doing: "Reading", share });
  const text = await readAll(readText(file, { onRead }));
  refuseMistaken(text);
  if (!isYaml(text)) return text;
  onProgress?.({ doing: "Parsing YAML" });
  return yamlToJson(text);
}

export async function load(
  module: WebAssembly.Module,
  file: Blob,
  { simulate, changes }: Treatment,
  onProgress?: OnProgress,
): Promise<Loaded> {
  await refuseUnreadable(file);
  const start = await startOfText(file);
  if (isRecording(start) ? simulate : isTable(start)) {
    return {
      kind: "history",
      timeline: { start: 0, end: 0, snapshot: [], entries: [], notes: [] },
    };
  }
  if (isRecording(start)) {
    const onRead = (share: number): void => onProgress?.({ doing: "Reading", share });
    return { kind: "recording", timeline: await readRecording(file, onRead) };
  }
  const text = await readJson(file, onProgress);
  const json = new Blob([text]);
  const documents = documentsIn(text);
  refuseStatus(documents);
  const isStored = isSnapshot(documents);
  if (isStored && !simulate) {
    return { kind: "snapshot", json, timeline: readSnapshot(module, documents) };
  }
  const changed = changes && changedSteps(stepsIn(documents), changes);
  const run = runScenario(module, changed ? toJson(changed) : text, (count) =>
    onProgress?.({ doing: `Simulating, call ${count}` }),
  );
  const scenario = { steps: changed ?? stepsIn(documents), run };
  return { kind: isStored ? "simulation" : "scenario", json, timeline: run.timeline, scenario };
}

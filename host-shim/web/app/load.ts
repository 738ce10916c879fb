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
  /** Runs a snapshot in the model cluster. */
  simulate?: boolean;
  changes?: Changes;
}

export interface Loaded {
  /** A simulation is a scenario that a snapshot was made into. */
  kind: "recording" | "snapshot" | "scenario" | "simulation";
  timeline: Timeline;
  /** The file without the changes. It outlasts a file on disk that is saved again. */
  json?: Blob;
  scenario?: { steps: Step[]; run: Run };
}

async function readJson(file: Blob, onProgress?: OnProgress): Promise<string> {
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
  if (isRecording(await startOfText(file))) {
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

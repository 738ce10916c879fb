import type { Millis, Verdict } from "../binding/index.ts";
import { isRecording, readRecording } from "./files/recording.ts";
import { readAll, readText } from "./files/text.ts";
import { isYaml, yamlToJson } from "./files/yaml.ts";
import { type Frame, gatherFrame, type ListViews } from "./replay/frame.ts";
import { Journal } from "./replay/journal.ts";
import { Replayer } from "./replay/replayer.ts";
import { type Caption, countWhile, type Moment, type Timeline } from "./replay/timeline.ts";
import type { Totals } from "./replay/trends.ts";
import { applyEdit, type Edit, type Settings, settingsOf } from "./scenario/edits.ts";
import { type Run, runScenario } from "./scenario/run.ts";
import { parseSteps, type Step, toJson, toYaml } from "./scenario/steps.ts";

/** `share` runs from 0 to 1, and is absent where the end is not known. */
export interface Progress {
  doing: string;
  share?: number;
}

/** What is true of a timeline at every moment. */
export interface Overview {
  start: Millis;
  end: Millis;
  /** The scenario's own. */
  notes: Caption[];
  /** Changes in what the module says of a gang. */
  news: Caption[];
  totals: Totals;
  /** From when a recording replays otherwise than it was recorded. */
  departsAt?: Millis;
  scenario?: Verdict & { settings: Settings };
}

/** Without a position, it is after all that happened at that time. */
export type Cursor = Pick<Moment, "at"> & Partial<Moment>;

interface Scenario {
  steps: Step[];
  run: Run;
}

type OnProgress = (progress: Progress) => void;

async function readScenario(
  module: WebAssembly.Module,
  file: Blob,
  onProgress?: OnProgress,
): Promise<Scenario> {
  let text = await readAll(readText(file, (share) => onProgress?.({ doing: "Reading", share })));
  if (isYaml(text)) {
    onProgress?.({ doing: "Parsing YAML" });
    text = yamlToJson(text);
  }
  const run = runScenario(module, text, (count) =>
    onProgress?.({ doing: `Simulating, call ${count}` }),
  );
  return { steps: parseSteps(text), run };
}

/** One opened file. It has no tie to a browser, and the page keeps it in a worker. */
export class Session {
  readonly #module: WebAssembly.Module;
  readonly #scenario?: Scenario;
  readonly #journal = new Journal();
  #timeline: Timeline;
  #replayer: Replayer;

  /** Opens a recording, a scenario or kubectl's output. An error names the line at fault. */
  static async open(
    module: WebAssembly.Module,
    file: Blob,
    onProgress?: OnProgress,
  ): Promise<Session> {
    if (await isRecording(file)) {
      const timeline = await readRecording(file, (share) =>
        onProgress?.({ doing: "Reading", share }),
      );
      return new Session(module, timeline, onProgress);
    }
    const scenario = await readScenario(module, file, onProgress);
    return new Session(module, scenario.run.timeline, onProgress, scenario);
  }

  private constructor(
    module: WebAssembly.Module,
    timeline: Timeline,
    onProgress?: OnProgress,
    scenario?: Scenario,
  ) {
    this.#module = module;
    this.#scenario = scenario;
    this.#timeline = timeline;
    this.#replayer = new Replayer(module, timeline);
    this.#journal.write(timeline, this.#replayer, (share) =>
      onProgress?.({ doing: "Replaying", share }),
    );
  }

  /** Moves on to a later snapshot of the same cluster, and adds what changed to the histories. */
  async follow(file: Blob): Promise<void> {
    const timeline = await readRecording(file);
    this.#replayer = new Replayer(this.#module, timeline);
    this.#journal.write(timeline, this.#replayer);
    this.#timeline = { ...timeline, start: this.#timeline.start };
  }

  overview(): Overview {
    const { start, end, notes } = this.#timeline;
    const { news, totals } = this.#journal.trends;
    const common = { start, end, notes, news, totals, departsAt: this.#journal.departsAt };
    if (!this.#scenario) return common;
    const { failures, remarks } = this.#scenario.run;
    const scenario = { failures, remarks, settings: settingsOf(this.#scenario.steps) };
    return { ...common, scenario };
  }

  frame(cursor: Cursor, views: ListViews, selectedUid?: string): Frame {
    const moment = this.#resolve(cursor);
    this.#replayer.seek(moment.position);
    return gatherFrame(this.#replayer.muster, this.#journal, moment, views, selectedUid);
  }

  /** The next or the previous moment at which something happened to a pod. */
  step(cursor: Cursor, direction: 1 | -1): Moment {
    const { position } = this.#resolve(cursor);
    const { start, end, entries } = this.#timeline;
    const { stops } = this.#journal;
    const passed = countWhile(stops, (stop) => stop.position <= position);
    if (direction === 1) return stops[passed] ?? { at: end, position: entries.length };
    // Before the latest stop, since nothing has happened between it and the cursor.
    return stops[passed - 2] ?? { at: start, position: 0 };
  }

  /** The scenario with this change, as a file to open. */
  edited(edit: Edit): Blob {
    const { steps, run } = this.#requireScenario();
    return new Blob([toJson(applyEdit(steps, run, edit))]);
  }

  exported(): Blob {
    return new Blob([toYaml(this.#requireScenario().steps)], { type: "application/yaml" });
  }

  #requireScenario(): Scenario {
    if (!this.#scenario) throw new Error("a recording cannot be changed");
    return this.#scenario;
  }

  #resolve({ at, position }: Cursor): Moment {
    return { at, position: position ?? countWhile(this.#timeline.entries, (one) => one.at <= at) };
  }
}

import { type Config, type ErrorOutput, type Millis, Muster } from "../binding/index.ts";
import { readRecording } from "./files/recording.ts";
import { Answers } from "./frame/answers.ts";
import { type Frame, gatherFrame, type Wanted } from "./frame/frame.ts";
import { type Loaded, load, type OnProgress, type Treatment } from "./load.ts";
import type { Totals } from "./replay/call-counts.ts";
import { Journal } from "./replay/journal.ts";
import { Replayer } from "./replay/replayer.ts";
import { type Caption, countWhile, type Moment, type Timeline } from "./replay/timeline.ts";
import { observed } from "./report/observed.ts";
import type { Outcome } from "./report/outcome.ts";
import { toYaml } from "./scenario/steps.ts";
import { type ScenarioSummary, summarize } from "./scenario/summary.ts";

/** What is true of a timeline at every moment. */
export interface Overview extends Pick<Loaded, "kind" | "json"> {
  start: Millis;
  end: Millis;
  /** The scenario's own. */
  notes: Caption[];
  /** What happened to the jobs. */
  news: Caption[];
  deadlock?: Caption;
  totals: Totals;
  /** From when a recording replays otherwise than it was recorded. */
  departsAt?: Millis;
  scenario?: ScenarioSummary;
}

/** Without a position, it is after all that happened at that time. */
export type Cursor = Pick<Moment, "at"> & Partial<Moment>;

/** One opened file. It has no tie to a browser, and the page keeps it in a worker. */
export class Session {
  readonly #module: WebAssembly.Module;
  readonly #loaded: Loaded;
  readonly #treatment: Treatment;
  readonly #journal = new Journal();
  #timeline: Timeline;
  #replayer: Replayer;
  #answers?: Answers;

  /** Opens a recording, a scenario or kubectl's output. */
  static async open(
    module: WebAssembly.Module,
    file: Blob,
    treatment: Treatment = {},
    onProgress?: OnProgress,
  ): Promise<Session> {
    const loaded = await load(module, file, treatment, onProgress);
    return new Session(module, loaded, treatment, onProgress);
  }

  private constructor(
    module: WebAssembly.Module,
    loaded: Loaded,
    treatment: Treatment,
    onProgress?: OnProgress,
  ) {
    this.#module = module;
    this.#loaded = loaded;
    this.#treatment = treatment;
    this.#timeline = loaded.timeline;
    this.#replayer = new Replayer(module, loaded.timeline);
    this.#journal.write(loaded.timeline, this.#replayer, (share) =>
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
    const { kind, json, scenario } = this.#loaded;
    const { news, counts, departsAt } = this.#journal;
    return {
      kind,
      json,
      start,
      end,
      notes,
      news: news.captions,
      deadlock: news.deadlock,
      totals: counts.totals,
      departsAt,
      scenario:
        scenario && summarize(scenario.steps, scenario.run, this.#journal, this.#treatment.changes),
    };
  }

  frame(cursor: Cursor, wanted: Wanted): Frame {
    const moment = this.#resolve(cursor);
    this.#replayer.seek(moment.position);
    const { muster } = this.#replayer;
    const isSnapshot = this.#loaded.kind === "snapshot";
    if (this.#answers?.muster !== muster || this.#answers.position !== moment.position) {
      this.#answers = new Answers(muster, moment.position, !isSnapshot);
    }
    const { start, end } = this.#timeline;
    return gatherFrame(this.#answers, this.#journal, moment, wanted, { start, end, isSnapshot });
  }

  /** Of the whole timeline. */
  report(): Outcome {
    return observed(this.#journal, this.#timeline);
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

  hasNode(cursor: Cursor, name: string): boolean {
    this.#replayer.seek(this.#resolve(cursor).position);
    return this.#replayer.muster.list("nodes").some((node) => node.known && node.name === name);
  }

  /** Why the module would refuse these settings, if it would. */
  objectionTo(config: Config): ErrorOutput | undefined {
    const outputs = new Muster(this.#module).send({ op: "configure", config });
    return outputs.find((output) => output.out === "error");
  }

  /** The scenario with its changes. */
  exported(): Blob {
    return new Blob([toYaml(this.#loaded.scenario?.steps ?? [])], { type: "application/yaml" });
  }

  #resolve({ at, position }: Cursor): Moment {
    return { at, position: position ?? countWhile(this.#timeline.entries, (one) => one.at <= at) };
  }
}

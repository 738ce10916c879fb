import { Muster, type State } from "../../binding/index.ts";
import { faultAt } from "../files/text.ts";
import type { Timeline } from "./timeline.ts";

const INPUT_BETWEEN_CHECKPOINTS = 1 << 20;

interface Checkpoint {
  position: number;
  snapshot: State[];
}

/** Brings the module to any position of a timeline. It goes back by way of an earlier snapshot. */
export class Replayer {
  muster: Muster;
  position = 0;
  readonly #module: WebAssembly.Module;
  readonly #timeline: Timeline;
  readonly #checkpoints: Checkpoint[];
  readonly #spacing: number;
  #inputUntilCheckpoint: number;

  constructor(
    module: WebAssembly.Module,
    timeline: Timeline,
    inputBetweenCheckpoints: number = INPUT_BETWEEN_CHECKPOINTS,
  ) {
    this.#module = module;
    this.#timeline = timeline;
    this.#checkpoints = [{ position: 0, snapshot: timeline.snapshot }];
    this.#spacing = this.#inputUntilCheckpoint = inputBetweenCheckpoints;
    this.muster = new Muster(module);
    try {
      this.muster.restore(timeline.snapshot);
      // Takes the `wake` that follows a restore, which is no part of the first entry's output.
      this.muster.send();
    } catch (error) {
      throw faultAt(2, `the snapshot cannot be restored: ${(error as Error).message}`);
    }
  }

  /** Runs an entry that has not run before, and returns its output. */
  explore(): string {
    this.#inputUntilCheckpoint -= this.#timeline.entries[this.position]?.input.length ?? 0;
    const output = this.#runEntry();
    if (this.#inputUntilCheckpoint <= 0) {
      const snapshot = this.muster.snapshot();
      this.#checkpoints.push({ position: this.position, snapshot });
      // Together the checkpoints stay about the size of the timeline.
      const size = snapshot.reduce((sum, page) => sum + page.data.length, 0);
      this.#inputUntilCheckpoint = Math.max(this.#spacing, size);
    }
    return output;
  }

  seek(position: number): void {
    const latest = this.#checkpoints.findLast((checkpoint) => checkpoint.position <= position);
    if (latest && (position < this.position || latest.position > this.position)) {
      if (latest.snapshot.length === 0) this.muster = new Muster(this.#module);
      this.muster.restore(latest.snapshot);
      this.position = latest.position;
    }
    while (this.position < position) this.#runEntry();
  }

  #runEntry(): string {
    const entry = this.#timeline.entries[this.position++];
    if (entry?.afterRestart) this.muster = new Muster(this.#module);
    return this.muster.call(entry?.input ?? "");
  }
}

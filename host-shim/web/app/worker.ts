/** Keeps the module, and all that is slow, off the page's thread. A worker does one of these once. */
import { expose, type ProxyMarked, proxy } from "comlink";
import { compile } from "../binding/index.ts";
import type { OnProgress, Progress, Treatment } from "./load.ts";
import type { Outcome } from "./report/outcome.ts";
import { play, type Trial } from "./report/played.ts";
import { Session } from "./session.ts";

const PROGRESS_INTERVAL_MS = 100;

function thinnedOut(onProgress: OnProgress): OnProgress {
  let last: Progress | undefined;
  let due = 0;
  return (progress) => {
    const startsPhase = progress.share === undefined && last?.share !== undefined;
    if (!startsPhase && performance.now() < due) return;
    last = progress;
    due = performance.now() + PROGRESS_INTERVAL_MS;
    onProgress(progress);
  };
}

const tasks = {
  async open(
    wasm: string,
    file: Blob,
    treatment: Treatment,
    onProgress: OnProgress,
  ): Promise<Session & ProxyMarked> {
    const module = await compile(new URL(wasm));
    return proxy(await Session.open(module, file, treatment, thinnedOut(onProgress)));
  },

  async play(wasm: string, trial: Trial, onProgress: OnProgress): Promise<Outcome> {
    return play(await compile(new URL(wasm)), trial, thinnedOut(onProgress));
  },
};

export type Tasks = typeof tasks;
expose(tasks);

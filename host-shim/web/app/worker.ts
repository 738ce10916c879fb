/** Keeps the module, and all that is slow, off the page's thread. A worker opens one file. */
import { expose, type ProxyMarked, proxy } from "comlink";
import { compile } from "../binding/index.ts";
import type { Progress, Treatment } from "./load.ts";
import { Session } from "./session.ts";

const PROGRESS_INTERVAL_MS = 100;

async function open(
  wasmAddress: string,
  file: Blob,
  treatment: Treatment,
  onProgress: (progress: Progress) => void,
): Promise<Session & ProxyMarked> {
  let last: Progress | undefined;
  let due = 0;
  const module = await compile(new URL(wasmAddress));
  const session = await Session.open(module, file, treatment, (progress) => {
    const startsPhase = progress.share === undefined && last?.share !== undefined;
    if (!startsPhase && performance.now() < due) return;
    last = progress;
    due = performance.now() + PROGRESS_INTERVAL_MS;
    onProgress(progress);
  });
  return proxy(session);
}

export type Open = typeof open;
expose(open);

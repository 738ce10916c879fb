/** The page's side of worker.ts. */
import { type Remote, wrap } from "comlink";
import type { Tasks } from "./worker.ts";

export const WASM_ADDRESS = new URL("module/muster-web.wasm", document.baseURI).href;

export function startWorker(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}

export function tasksOf(worker: Worker): Remote<Tasks> {
  return wrap<Tasks>(worker);
}

export function crashOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || "the worker did not start"));
  });
}

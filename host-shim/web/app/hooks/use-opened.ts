import { proxy, type Remote, wrap } from "comlink";
import { useCallback, useRef, useState } from "react";
import { withoutLine } from "../files/text.ts";
import type { Overview, Progress, Session } from "../session.ts";
import type { Open } from "../worker.ts";

export interface Source {
  name: string;
  read(): Promise<Blob>;
  /** `demo` plays at once, `edit` keeps the time, and `live` is read again and again. */
  origin: "demo" | "file" | "edit" | "live";
}

export interface Opened {
  source: Source;
  session: Remote<Session>;
  overview: Overview;
  /** An edit keeps that of the scenario it changed. */
  lineage: number;
}

export interface Opener {
  opened?: Opened;
  loading?: Progress & { name: string };
  problem?: string;
  open(source: Source): Promise<void>;
  cancel(): void;
  report(problem?: string): void;
}

const WASM_ADDRESS = new URL("module/muster-web.wasm", document.baseURI).href;

function crashOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || "the worker did not start"));
  });
}

/** Each file gets a worker of its own, so what is shown stays usable until the next is ready. */
export function useOpened(): Opener {
  const [opened, setOpened] = useState<Opened>();
  const [loading, setLoading] = useState<Opener["loading"]>();
  const [problem, report] = useState<string>();
  const workers = useRef<{ shown?: Worker; next?: Worker }>({}).current;

  const cancel = useCallback((): void => {
    workers.next?.terminate();
    workers.next = undefined;
    setLoading(undefined);
  }, [workers]);

  const open = useCallback(
    async (source: Source): Promise<void> => {
      cancel();
      const worker = new Worker(new URL("../worker.ts", import.meta.url), { type: "module" });
      workers.next = worker;
      const onProgress = (progress: Progress): void => {
        if (workers.next === worker) setLoading({ ...progress, name: source.name });
      };
      const load = async (): Promise<Remote<Session>> =>
        wrap<Open>(worker)(WASM_ADDRESS, await source.read(), proxy(onProgress));
      onProgress({ doing: "Loading" });
      try {
        const session = await Promise.race([load(), crashOf(worker)]);
        const overview = await session.overview();
        if (workers.next !== worker) return;
        // The roles swap, so that `cancel` ends the worker that was shown.
        [workers.shown, workers.next] = [worker, workers.shown];
        setOpened((last) => {
          const lineage = (last?.lineage ?? 0) + (source.origin === "edit" ? 0 : 1);
          return { source, session, overview, lineage };
        });
        report(undefined);
      } catch (error) {
        if (workers.next !== worker) return;
        const cause = (error as Error).message;
        report(
          source.origin === "edit"
            ? `Cannot make that change: ${withoutLine(cause)}`
            : `Cannot open ${source.name}: ${cause}`,
        );
      }
      cancel();
    },
    [cancel, workers],
  );

  return { opened, loading, problem, open, cancel, report };
}

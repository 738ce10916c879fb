import { proxy, type Remote } from "comlink";
import { useCallback, useRef, useState } from "react";
import { withoutLine } from "../files/text.ts";
import type { Progress } from "../load.ts";
import type { Overview, Session } from "../session.ts";
import { firstOf, type Source } from "../sources.ts";
import { crashOf, startWorker, tasksOf, WASM_ADDRESS } from "../workers.ts";

export interface Opened {
  source: Source;
  session: Remote<Session>;
  overview: Overview;
  /** A changed scenario keeps that of the one that it was made from. */
  lineage: number;
}

export interface Opener {
  opened?: Opened;
  loading?: Progress & { source: Source };
  problem?: string;
  open(source: Source): Promise<void>;
  cancel(): void;
  report(problem?: string): void;
}

async function openIn(
  worker: Worker,
  { read, simulate, changes }: Source,
  onProgress: (progress: Progress) => void,
): Promise<Pick<Opened, "session" | "overview">> {
  const file = await read();
  const session = await tasksOf(worker).open(
    WASM_ADDRESS,
    file,
    { simulate, changes },
    proxy(onProgress),
  );
  return { session, overview: await session.overview() };
}

/** Each file gets a worker of its own, so what is shown stays usable until the next is ready. */
export function useOpened(): Opener {
  const [opened, setOpened] = useState<Opened>();
  const [loading, setLoading] = useState<Opener["loading"]>();
  const [problem, report] = useState<string>();
  const now = useRef<{ shown?: Worker; next?: Worker; source?: Source }>({}).current;

  const cancel = useCallback((): void => {
    now.next?.terminate();
    now.next = undefined;
    setLoading(undefined);
  }, [now]);

  const open = useCallback(
    async (source: Source, standingProblem?: string): Promise<void> => {
      cancel();
      const worker = startWorker();
      now.next = worker;
      const onProgress = (progress: Progress): void => {
        if (now.next === worker) setLoading({ ...progress, source });
      };
      onProgress({ doing: "Loading" });
      try {
        const result = await Promise.race([openIn(worker, source, onProgress), crashOf(worker)]);
        if (now.next !== worker) return;
        const isRelated = now.source && firstOf(now.source) === firstOf(source);
        // The roles swap, so that `cancel` ends the worker that was shown.
        [now.shown, now.next, now.source] = [worker, now.shown, source];
        setOpened((last) => ({
          source,
          ...result,
          lineage: (last?.lineage ?? 0) + (isRelated ? 0 : 1),
        }));
        report(standingProblem);
      } catch (error) {
        if (now.next !== worker) return;
        const cause = (error as Error).message;
        const problem = source.previous
          ? `Cannot make that change: ${withoutLine(cause)}`
          : `Cannot open ${source.name}: ${cause}`;
        report(problem);
        // The change before it was still loading.
        if (source.previous && source.previous !== now.source)
          return open(source.previous, problem);
      }
      cancel();
    },
    [cancel, now],
  );

  return { opened, loading, problem, open, cancel, report };
}

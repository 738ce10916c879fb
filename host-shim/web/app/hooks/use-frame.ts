import type { Remote } from "comlink";
import { useEffect, useMemo, useState } from "react";
import type { Frame, Wanted } from "../frame/frame.ts";
import type { Cursor, Session } from "../session.ts";

/** Runs one task at a time. Of those that arrive meanwhile, only the latest runs next. */
function latestOnly(): (task: () => Promise<void>) => Promise<void> {
  let next: (() => Promise<void>) | undefined;
  let busy = false;
  return async (task) => {
    next = task;
    if (busy) return;
    busy = true;
    while (next) {
      const current = next;
      next = undefined;
      await current();
    }
    busy = false;
  };
}

/** The newest frame that the worker has delivered. Scrubbing faster than it works skips frames. */
export function useFrame(
  session: Remote<Session>,
  cursor: Cursor,
  wanted: Wanted,
  onProblem: (problem: string) => void,
): Frame | undefined {
  const [frame, setFrame] = useState<Frame>();
  // A task on a worker that has been ended never finishes, so each session has its own queue.
  const worker = useMemo(() => ({ session, run: latestOnly() }), [session]);
  useEffect(() => {
    worker.run(() =>
      worker.session
        .frame(cursor, wanted)
        .then(setFrame, (error: Error) => onProblem(`Cannot show this moment: ${error.message}`)),
    );
  }, [worker, cursor, wanted, onProblem]);
  return frame;
}

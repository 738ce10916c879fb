import { useEffect, useState } from "react";
import type { Cursor, Overview } from "../session.ts";
import type { Opened } from "./use-opened.ts";

const POLL_MS = 2000;

export interface Live {
  overview: Overview;
  cursor: Cursor;
  /** How old the snapshot is, by this browser's clock. */
  ageMs: number;
  /** Why the last poll failed. */
  failure?: string;
}

function arrived(overview: Overview): Omit<Live, "ageMs"> & { arrivedAt: number } {
  return { overview, cursor: { at: overview.end }, arrivedAt: Date.now() };
}

/** Fetches a new snapshot a little after each one. */
export function useLive({ source, session, overview }: Opened): Live {
  const [live, setLive] = useState(() => arrived(overview));
  const [now, setNow] = useState(Date.now);

  useEffect(() => {
    let stopped = false;
    const poll = async (): Promise<void> => {
      if (stopped) return;
      try {
        await session.follow(await source.read());
        setLive(arrived(await session.overview()));
      } catch (error) {
        setLive((last) => ({ ...last, failure: (error as Error).message }));
      }
      setTimeout(poll, POLL_MS);
    };
    setTimeout(poll, POLL_MS);
    const clock = setInterval(() => setNow(Date.now()), 1000);
    return () => {
      stopped = true;
      clearInterval(clock);
    };
  }, [source, session]);

  return { ...live, ageMs: Math.max(0, now - live.arrivedAt) };
}

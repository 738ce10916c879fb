import { useEffect, useState } from "react";
import type { Cursor } from "../session.ts";
import type { Opened } from "./use-opened.ts";

export const SPEEDS = [0.01, 0.1, 1, 10, 60, 600, 3600] as const;
const FRAME_MS = 50;
const LONGEST_PLAY_MS = 120_000;

export interface Playback {
  cursor: Cursor;
  playing: boolean;
  speed: number;
  setSpeed(speed: number): void;
  toggle(): void;
  pause(): void;
  /** These two also pause. */
  seek(cursor: Cursor): void;
  step(direction: 1 | -1): Promise<void>;
}

/** An example plays from its start. A file rests at its end, which shows how things turned out. */
export function usePlayback({ source, session, overview }: Opened): Playback {
  const { start, end } = overview;
  const [playing, setPlaying] = useState(source.origin === "example" && !source.changes);
  const [cursor, setCursor] = useState<Cursor>({ at: playing ? start : end });
  const [speed, setSpeed] = useState<number>(
    SPEEDS.find((one) => one >= 1 && (end - start) / one <= LONGEST_PLAY_MS) ?? 3600,
  );

  // A changed scenario plays on from the same time, which shows what the change does.
  const [known, setKnown] = useState({ session });
  if (known.session !== session) {
    setKnown({ session });
    setCursor({ at: Math.max(start, Math.min(cursor.at, end)) });
    setPlaying(true);
  }
  if (playing && cursor.at >= end) setPlaying(false);

  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const passed = performance.now() - last;
      last += passed;
      setCursor(({ at }) => ({ at: Math.min(at + passed * speed, end) }));
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [playing, speed, end]);

  const seek = (to: Cursor): void => {
    setPlaying(false);
    setCursor({ ...to, at: Math.max(start, Math.min(to.at, end)) });
  };
  const toggle = (): void => {
    if (!playing && cursor.at >= end) setCursor({ at: start });
    setPlaying(!playing);
  };
  const step = async (direction: 1 | -1): Promise<void> =>
    seek(await session.step(cursor, direction));
  return { cursor, playing, speed, setSpeed, toggle, pause: () => setPlaying(false), seek, step };
}

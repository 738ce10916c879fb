import { type KeyboardEvent, type ReactNode, use, useMemo } from "react";
import { type Playback, SPEEDS } from "../hooks/use-playback.ts";
import type { Caption } from "../replay/timeline.ts";
import type { Overview } from "../session.ts";
import { ClockContext } from "./clock.ts";
import { TimeField } from "./time-field.tsx";

const ICONS = {
  "Previous caption (j)": "M2 3h2v10H2zM9 3v10L4 8zM14 3v10L9 8z",
  "Step back (,)": "M11 3h2v10h-2zM9 3v10L2 8z",
  "Play (k)": "M4 2v12l10-6z",
  "Pause (k)": "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  "Step forward (.)": "M3 3h2v10H3zM7 3v10l7-5z",
  "Next caption (l)": "M12 3h2v10h-2zM7 3v10l5-5zM2 3v10l5-5z",
} as const;

/** In hundredths of the timeline. The slider's own step is a millisecond, too little for a key. */
const KEY_MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
};

interface Props {
  overview: Overview;
  captions: readonly Caption[];
  playback: Playback;
  onJump(direction: 1 | -1): void;
}

function IconButton({ label, onClick }: { label: keyof typeof ICONS; onClick(): void }): ReactNode {
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[label]} />
      </svg>
    </button>
  );
}

export function Transport({ overview, captions, playback, onJump }: Props): ReactNode {
  const { start, end } = overview;
  const { cursor, playing, seek } = playback;
  const { format } = use(ClockContext);
  const marks = useMemo(() => {
    const percents = captions.map(
      ({ at }) => Math.round((400 * (at - start)) / (end - start || 1)) / 4,
    );
    return [...new Set(percents)].map((left) => <i key={left} style={{ left: `${left}%` }} />);
  }, [captions, start, end]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = KEY_MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    seek({ at: cursor.at + (move * (end - start)) / 100 });
  };

  return (
    <div className="transport">
      <IconButton label="Previous caption (j)" onClick={() => onJump(-1)} />
      <IconButton label="Step back (,)" onClick={() => playback.step(-1)} />
      <IconButton label={playing ? "Pause (k)" : "Play (k)"} onClick={playback.toggle} />
      <IconButton label="Step forward (.)" onClick={() => playback.step(1)} />
      <IconButton label="Next caption (l)" onClick={() => onJump(1)} />
      <TimeField at={cursor.at} onPause={playback.pause} onSeek={(at) => seek({ at })} />
      <div className="track">
        <div className="marks">{marks}</div>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={format(cursor.at)}
          min={0}
          max={end - start}
          value={cursor.at - start}
          onChange={({ target }) => seek({ at: start + target.valueAsNumber })}
          onKeyDown={onKeyDown}
        />
      </div>
      <span className="muted">{format(end)}</span>
      <select
        aria-label="Speed"
        value={playback.speed}
        onChange={({ target }) => playback.setSpeed(Number(target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
    </div>
  );
}

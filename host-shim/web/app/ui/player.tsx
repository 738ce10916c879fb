import { type ReactNode, useMemo } from "react";
import type { Stats } from "../../binding/index.ts";
import { useEditor } from "../hooks/use-editor.ts";
import type { Opened, Opener } from "../hooks/use-opened.ts";
import { usePlayback } from "../hooks/use-playback.ts";
import { useShortcuts } from "../hooks/use-shortcuts.ts";
import { hasListedPods } from "../replay/pod-histories.ts";
import { countWhile } from "../replay/timeline.ts";
import { Caveats } from "./caveats.tsx";
import { ClockContext, stopwatch, wallClock } from "./clock.ts";
import { Dashboard } from "./dashboard.tsx";
import { Narration } from "./narration.tsx";
import { Account } from "./tools/account.tsx";
import { ScenarioTools } from "./tools/scenario-tools.tsx";
import { Transport } from "./transport.tsx";

function unlisted(stats: Stats): ReactNode {
  if (hasListedPods(stats)) return null;
  return <p className="banner warn">Muster has just started, and has not listed the pods yet.</p>;
}

/** A recording or a scenario, with the controls to move through it. */
export function Player({ opened, opener }: { opened: Opened; opener: Opener }): ReactNode {
  const { overview, session, source } = opened;
  const { kind, start, end, notes, news } = overview;
  const playback = usePlayback(opened);
  const editor = useEditor(opened, opener);
  const clock = useMemo(
    () => (kind === "recording" ? wallClock(start, end) : stopwatch(start)),
    [kind, start, end],
  );
  // A file's own notes tell its story. Without them, or once it is changed, the news does.
  const marks = useMemo(() => {
    const hasStory = notes.length > 0 && !source.changes;
    return hasStory ? notes : [...notes, ...news].sort((a, b) => a.at - b.at);
  }, [notes, news, source]);
  const { at } = playback.cursor;
  const jump = (direction: 1 | -1): void => {
    const next = marks[countWhile(marks, (mark) => mark.at <= at)]?.at ?? end;
    const last = marks[countWhile(marks, (mark) => mark.at < at) - 1]?.at ?? start;
    playback.seek({ at: direction === 1 ? next : last });
  };
  const compare = (): void => void opener.open({ ...source, simulate: true, previous: source });
  useShortcuts({
    k: playback.toggle,
    ",": () => playback.step(-1),
    ".": () => playback.step(1),
    j: () => jump(-1),
    l: () => jump(1),
  });

  return (
    <ClockContext value={clock}>
      <section className="player" aria-label="Timeline">
        <Transport overview={overview} captions={marks} playback={playback} onJump={jump} />
        <Narration overview={overview} now={at} />
      </section>
      {editor && <Account editor={editor} deadlock={overview.deadlock} />}
      <Caveats overview={overview} edited={source.changes !== undefined} />
      <Dashboard
        session={session}
        overview={overview}
        cursor={playback.cursor}
        tools={editor && <ScenarioTools editor={editor} session={session} playback={playback} />}
        banner={playback.playing ? undefined : unlisted}
        onSeek={playback.seek}
        onCompare={kind === "recording" ? compare : undefined}
        onProblem={opener.report}
      />
    </ClockContext>
  );
}

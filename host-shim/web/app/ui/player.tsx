import { type ReactNode, useMemo } from "react";
import type { Opened, Source } from "../hooks/use-opened.ts";
import { usePlayback } from "../hooks/use-playback.ts";
import { useShortcuts } from "../hooks/use-shortcuts.ts";
import { type Caption, countWhile } from "../replay/timeline.ts";
import type { Overview } from "../session.ts";
import { Caveats } from "./caveats.tsx";
import { Dashboard } from "./dashboard.tsx";
import { TimeFormatContext, timeOfDay, timeSince } from "./format.ts";
import { ScenarioTools } from "./scenario-tools.tsx";
import { Transport } from "./transport.tsx";

interface Props {
  opened: Opened;
  onOpen(source: Source): void;
  onProblem(problem: string): void;
}

/** A scenario's notes tell its story. Where there are none, or an edit cut them short, the gangs do. */
function captionsOf({ notes, news }: Overview, edited: boolean): Caption[] {
  const last = notes.at(-1);
  if (last && !edited) return notes;
  return [...notes, ...news.filter((caption) => !last || caption.at > last.at)];
}

/** A recording or a scenario, with the controls to move through it. */
export function Player({ opened, onOpen, onProblem }: Props): ReactNode {
  const { overview, session, source } = opened;
  const { scenario, start } = overview;
  const playback = usePlayback(opened);
  const format = useMemo(() => (scenario ? timeSince(start) : timeOfDay), [scenario, start]);
  const edited = source.origin === "edit";
  const captions = useMemo(() => captionsOf(overview, edited), [overview, edited]);
  const { at } = playback.cursor;
  const shown = countWhile(captions, (caption) => caption.at <= at);
  const jump = (direction: 1 | -1): void => {
    const index = direction === 1 ? shown : countWhile(captions, (caption) => caption.at < at) - 1;
    playback.seek({ at: captions[index]?.at ?? (direction === 1 ? overview.end : start) });
  };
  useShortcuts({
    k: playback.toggle,
    ",": () => playback.step(-1),
    ".": () => playback.step(1),
    j: () => jump(-1),
    l: () => jump(1),
  });

  return (
    <TimeFormatContext value={format}>
      <section className="player" aria-label="Timeline">
        <Transport overview={overview} captions={captions} playback={playback} onJump={jump} />
        <div className="narration">
          <p className="caption" role="status">
            {captions[shown - 1]?.text}
          </p>
          {scenario && (
            <ScenarioTools opened={opened} settings={scenario.settings} at={at} onOpen={onOpen} />
          )}
        </div>
      </section>
      <Caveats overview={overview} edited={edited} />
      <Dashboard
        session={session}
        overview={overview}
        cursor={playback.cursor}
        onSeek={playback.seek}
        onProblem={onProblem}
      />
    </TimeFormatContext>
  );
}

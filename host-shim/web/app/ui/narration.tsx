import { type ReactNode, use } from "react";
import type { Millis } from "../../binding/index.ts";
import { type Caption, countWhile } from "../replay/timeline.ts";
import type { Overview } from "../session.ts";
import { ClockContext } from "./clock.ts";
import { Said } from "./marks.tsx";

function latestOf(captions: readonly Caption[], now: Millis): Caption | undefined {
  return captions[countWhile(captions, ({ at }) => at <= now) - 1];
}

/** The scenario's latest note, and what has happened since. News is dated, as it may not hold now. */
export function Narration({ overview, now }: { overview: Overview; now: Millis }): ReactNode {
  const { format } = use(ClockContext);
  const note = latestOf(overview.notes, now);
  const news = latestOf(overview.news, now);
  const isFresh = news !== undefined && news.at >= (note?.at ?? 0);
  return (
    <div className="caption" role="status">
      {note && <p>{note.text}</p>}
      {isFresh && (
        <p className={note ? "summary muted" : undefined}>
          <span className="muted">{format(news.at)}</span> <Said>{news.text}</Said>
        </p>
      )}
    </div>
  );
}

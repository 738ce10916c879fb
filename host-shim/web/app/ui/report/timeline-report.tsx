import type { Remote } from "comlink";
import { type ReactNode, useEffect, useState } from "react";
import type { Overview, Session } from "../../session.ts";
import { type Column, Report } from "./report.tsx";

interface Props {
  session: Remote<Session>;
  overview: Overview;
  onCompare?(): void;
}

/** The report on a whole timeline, whatever moment is shown. */
export function TimelineReport({ session, overview, onCompare }: Props): ReactNode {
  const [columns, setColumns] = useState<Column[]>();
  useEffect(() => {
    const name = overview.scenario ? "In the model" : "As seen";
    session.report().then((outcome) => setColumns([{ name, outcome }]));
  }, [session, overview]);
  if (!columns) return null;
  return (
    <Report columns={columns}>
      <p className="muted">
        This covers the whole timeline. A wait counts from when the job's first pod was seen, and
        jobs that already ran at the start are left out.
      </p>
      {onCompare && (
        <button type="button" onClick={onCompare}>
          Play these jobs under two policies
        </button>
      )}
    </Report>
  );
}

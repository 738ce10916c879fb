import { type ReactNode, use } from "react";
import { withoutLine } from "../files/text.ts";
import type { Overview } from "../session.ts";
import { ClockContext } from "./clock.ts";

/** Reasons to doubt what the views show. */
export function Caveats({ overview, edited }: { overview: Overview; edited: boolean }): ReactNode {
  const { scenario, departsAt } = overview;
  const { format } = use(ClockContext);
  const list = (title: string, tone: string, lines: string[] = []): ReactNode =>
    lines.length > 0 && (
      <details className={`banner ${tone}`}>
        <summary>
          {title}: {lines.length}
        </summary>
        <pre>{(edited ? lines.map(withoutLine) : lines).join("\n")}</pre>
      </details>
    );
  return (
    <>
      {departsAt !== undefined && (
        <p className="banner warn" role="alert">
          From {format(departsAt, true)} on, this is not what the cluster saw: the module answers
          otherwise than the one that was recorded. <code>muster replay</code> shows how.
        </p>
      )}
      {list("Failed checks", "bad", scenario?.failures)}
      {list("Remarks from the model", "warn", scenario?.remarks)}
    </>
  );
}

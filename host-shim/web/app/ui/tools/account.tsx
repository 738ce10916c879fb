import { type ReactNode, use } from "react";
import type { Editor } from "../../hooks/use-editor.ts";
import type { Caption } from "../../replay/timeline.ts";
import { describeAddition } from "../../scenario/additions.ts";
import type { Shift } from "../../scenario/baseline.ts";
import { type Changes, describeSettings } from "../../scenario/changes.ts";
import { type Clock, ClockContext } from "../clock.ts";

const MOST_SHIFTS = 4;

function listOf({ settings, additions }: Changes, clock: Clock): string {
  const added = additions.map((one) => `${describeAddition(one)} at ${clock.format(one.at)}`);
  return [...describeSettings(settings), ...added].join("; ");
}

function sentenceOf({ gang, before, now }: Shift, { format }: Clock): string {
  const start = now ? `${gang} starts at ${format(now)}` : `${gang} has not started by the end`;
  if (before === undefined) return `${start}.`;
  return `${start} (before: ${before ? format(before) : "not started"}).`;
}

function effectOf(shifts: readonly Shift[], clock: Clock, deadlock?: Caption): string {
  const sentences = shifts.slice(0, MOST_SHIFTS).map((shift) => sentenceOf(shift, clock));
  if (shifts.length > MOST_SHIFTS) sentences.push(`${shifts.length - MOST_SHIFTS} more differ.`);
  if (shifts.length === 0) sentences.push("Every gang starts when it did.");
  if (deadlock) sentences.unshift(`At ${clock.format(deadlock.at)}: ${deadlock.text}`);
  return sentences.join(" ");
}

/** How the scenario differs from its file, and what difference that makes. */
export function Account({ editor, deadlock }: { editor: Editor; deadlock?: Caption }): ReactNode {
  const clock = use(ClockContext);
  const { changes, scenario, isPending, undo, reset } = editor;
  if (!undo) return null;
  return (
    <section className="banner busy account" aria-label="Changes">
      <p aria-live="polite">
        <strong>{reset ? `Changed: ${listOf(changes, clock)}.` : "The file is unchanged."}</strong>{" "}
        {isPending ? "Running…" : reset && effectOf(scenario.shifts, clock, deadlock)}
      </p>
      <button type="button" onClick={undo}>
        Undo
      </button>
      <button type="button" disabled={!reset} onClick={reset}>
        Reset
      </button>
    </section>
  );
}

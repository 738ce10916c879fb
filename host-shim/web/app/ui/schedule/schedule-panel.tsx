import { type ReactNode, use } from "react";
import type { Millis } from "../../../binding/index.ts";
import { useShortcuts } from "../../hooks/use-shortcuts.ts";
import type { Views } from "../../hooks/use-views.ts";
import { groupName } from "../../replay/names.ts";
import type { Measure } from "../../schedule/pieces.ts";
import type { Chosen, Schedule } from "../../schedule/schedule.ts";
import { type Clock, ClockContext } from "../clock.ts";
import { count } from "../format.ts";
import { Chart } from "./chart.tsx";
import { describeBlock, describeBlockers } from "./wording.ts";

const ZOOMS = { least: -8, most: 24 };
const MEASURES: Record<Measure, string> = {
  extended: "GPUs",
  cpuMillis: "CPUs",
  memoryBytes: "Memory",
};
const LEGEND = {
  ran: "has run",
  ahead: "should run",
  reserved: "expected start",
  kept: "kept free",
  backfilled: "backfilled",
  evicted: "evicted",
};

function describeChoice({ key, waiting }: Chosen, { blocks }: Schedule, clock: Clock): string {
  if (waiting) return describeBlockers(waiting);
  const block = blocks.findLast(({ role }) => role === "chosen");
  return block
    ? describeBlock(block, clock)
    : `${groupName(key)} is not in this part of the schedule.`;
}

function Footer({ schedule, views }: { schedule: Schedule; views: Views }): ReactNode {
  const clock = use(ClockContext);
  const { chosen } = schedule;
  if (!chosen) {
    return (
      <footer className="muted">
        {Object.entries(LEGEND).map(([kind, text]) => (
          <span key={kind} className="key">
            <span className={`sample ${kind}`} />
            {text}
          </span>
        ))}
      </footer>
    );
  }
  const name = groupName(chosen.key);
  return (
    <footer>
      <p aria-live="polite">{describeChoice(chosen, schedule, clock)}</p>
      <button
        type="button"
        onClick={() => views.findPods(chosen.key.source === "pod" ? name : `group=${name}`)}
      >
        Its pods
      </button>
      <button type="button" onClick={() => views.select({ job: undefined })}>
        Clear
      </button>
    </footer>
  );
}

interface Props {
  schedule: Schedule;
  now: Millis;
  views: Views;
}

export function SchedulePanel({ schedule, now, views }: Props): ReactNode {
  const { schedule: view, setSchedule, select } = views;
  const zoomBy = (steps: number): void =>
    setSchedule({ ...view, zoom: Math.max(ZOOMS.least, Math.min(view.zoom + steps, ZOOMS.most)) });
  useShortcuts({
    "+": () => zoomBy(1),
    "=": () => zoomBy(1),
    "-": () => zoomBy(-1),
    Escape: () => select({ job: undefined }),
  });
  return (
    <section className="panel schedule" aria-label="Schedule">
      <header>
        <h2>Schedule</h2>
        <span className="summary muted">
          {count(schedule.total, "node")}. Click a job to see what is in its way.
        </span>
        <select
          aria-label="Height of a block"
          value={view.measure}
          onChange={({ target }) => setSchedule({ ...view, measure: target.value as Measure })}
        >
          {Object.entries(MEASURES).map(([measure, text]) => (
            <option key={measure} value={measure}>
              Height: {text}
            </option>
          ))}
        </select>
        <button
          type="button"
          aria-label="Zoom out (-)"
          title="Zoom out (-)"
          onClick={() => zoomBy(-1)}
        >
          −
        </button>
        <button
          type="button"
          aria-label="Zoom in (+)"
          title="Zoom in (+)"
          onClick={() => zoomBy(1)}
        >
          +
        </button>
        <button type="button" disabled={view.zoom === 0} onClick={() => zoomBy(-view.zoom)}>
          Fit
        </button>
      </header>
      <Chart
        schedule={schedule}
        now={now}
        view={view}
        onView={setSchedule}
        onChoose={(job) => select({ job })}
      />
      <Footer schedule={schedule} views={views} />
    </section>
  );
}

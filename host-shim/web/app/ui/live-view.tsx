import { type ReactNode, useMemo } from "react";
import type { Stats } from "../../binding/index.ts";
import { type Live, useLive } from "../hooks/use-live.ts";
import type { Opened, Opener } from "../hooks/use-opened.ts";
import { type Clock, ClockContext, wallClock } from "./clock.ts";
import { Dashboard } from "./dashboard.tsx";
import { duration } from "./format.ts";

const STALE_AFTER_MS = 10_000;

function whyStale({ failure, ageMs }: Live, stats: Stats, clock: Clock): string | undefined {
  if (failure) return `Muster does not answer (${failure}). This is from ${duration(ageMs)} ago.`;
  if (ageMs > STALE_AFTER_MS) return `Muster has sent nothing for ${duration(ageMs)}.`;
  const failing = stats.sources.find((source) => source.failing);
  if (failing) {
    const since = failing.lastHeardAt
      ? ` It last heard of them at ${clock.format(failing.lastHeardAt)}.`
      : "";
    return `Muster cannot read ${failing.resource} from the API server.${since}`;
  }
  return stats.ready ? undefined : "Muster has not listed the cluster yet.";
}

export function LiveView({ opened, opener }: { opened: Opened; opener: Opener }): ReactNode {
  const live = useLive(opened);
  const { start, end } = live.overview;
  const clock = useMemo(() => wallClock(start, end), [start, end]);
  const freshness = (stats: Stats): ReactNode => {
    const why = whyStale(live, stats, clock);
    return (
      <div className={why ? "banner warn" : "banner"}>
        <p role="status">{why ? `▲ Stale: ${why}` : "● Live"}</p>
        <span className="muted">as of {clock.format(end)}</span>
      </div>
    );
  };
  return (
    <ClockContext value={clock}>
      <Dashboard
        session={opened.session}
        overview={live.overview}
        cursor={live.cursor}
        banner={freshness}
        onProblem={opener.report}
      />
    </ClockContext>
  );
}

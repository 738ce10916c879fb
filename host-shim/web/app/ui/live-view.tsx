import type { ReactNode } from "react";
import type { Stats } from "../../binding/index.ts";
import { type Live, useLive } from "../hooks/use-live.ts";
import type { Opened } from "../hooks/use-opened.ts";
import { Dashboard } from "./dashboard.tsx";
import { duration, timeOfDay } from "./format.ts";

const STALE_AFTER_MS = 10_000;

interface Props {
  opened: Opened;
  onProblem(problem: string): void;
}

function whyStale({ failure, ageMs }: Live, stats: Stats): string | undefined {
  if (failure) return `Muster does not answer (${failure}). This is from ${duration(ageMs)} ago.`;
  if (ageMs > STALE_AFTER_MS) return `Muster has sent nothing for ${duration(ageMs)}.`;
  const failing = stats.sources.find((source) => source.failing);
  if (failing) {
    const since = failing.lastHeardAt
      ? ` It last heard of them at ${timeOfDay(failing.lastHeardAt)}.`
      : "";
    return `Muster cannot read ${failing.resource} from the API server.${since}`;
  }
  return stats.ready ? undefined : "Muster has not listed the cluster yet.";
}

export function LiveView({ opened, onProblem }: Props): ReactNode {
  const live = useLive(opened);
  const freshness = (stats: Stats): ReactNode => {
    const why = whyStale(live, stats);
    return (
      <div className={why ? "banner warn" : "banner"}>
        <p role="status">{why ? `▲ Stale: ${why}` : "● Live"}</p>
        <span className="muted">as of {timeOfDay(live.overview.end)}</span>
      </div>
    );
  };
  return (
    <Dashboard
      session={opened.session}
      overview={live.overview}
      cursor={live.cursor}
      banner={freshness}
      onProblem={onProblem}
    />
  );
}

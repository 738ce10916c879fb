import { type ReactNode, useMemo } from "react";
import type { Stats } from "../../binding/index.ts";
import type { Opened, Opener } from "../hooks/use-opened.ts";
import { ClockContext, wallClock } from "./clock.ts";
import { Dashboard } from "./dashboard.tsx";

/** What kubectl printed, as it is. */
export function SnapshotView({ opened, opener }: { opened: Opened; opener: Opener }): ReactNode {
  const { session, overview, source } = opened;
  const { end, json } = overview;
  const clock = useMemo(() => wallClock(end, end), [end]);
  const cursor = useMemo(() => ({ at: end }), [end]);
  const simulate = (): void => {
    opener.open({ ...source, read: async () => json as Blob, simulate: true, previous: source });
  };
  const banner = ({ nodes }: Stats): ReactNode => (
    <div className="banner">
      <p role="status">
        These are the file's own states and reasons.{" "}
        {nodes > 0 ? (
          "Simulate it to see what Muster would do next."
        ) : (
          <>
            It has no nodes. To simulate it, save <code>kubectl get nodes,pods -A -o json</code>.
          </>
        )}
      </p>
      <button type="button" className="primary" disabled={nodes === 0} onClick={simulate}>
        Simulate
      </button>
    </div>
  );
  return (
    <ClockContext value={clock}>
      <Dashboard
        session={session}
        overview={overview}
        cursor={cursor}
        banner={banner}
        onProblem={opener.report}
      />
    </ClockContext>
  );
}

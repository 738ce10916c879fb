import { type ReactNode, useMemo, useState } from "react";
import type { Opened, Opener } from "../../hooks/use-opened.ts";
import { useTrial } from "../../hooks/use-trial.ts";
import type { Outcome } from "../../report/outcome.ts";
import type { Cluster, Policy } from "../../report/played.ts";
import { type Clock, ClockContext, stopwatch, wallClock } from "../clock.ts";
import { type Column, Report } from "./report.tsx";
import { ClusterCard, PolicyCard, USUAL_CLUSTER } from "./setup.tsx";

/** A history's times are dates if they are this late, and otherwise count from its own 0. */
const EARLIEST_DATE = Date.UTC(2000, 0);

function clockFor(outcome?: Outcome): Clock {
  return outcome && outcome.from >= EARLIEST_DATE
    ? wallClock(outcome.from, outcome.to)
    : stopwatch(0);
}

/** A CSV of jobs, or those of a recording, under two policies. */
export function HistoryView({
  opened: { source },
  opener,
}: {
  opened: Opened;
  opener: Opener;
}): ReactNode {
  const recording = source.previous;
  const [cluster, setCluster] = useState<Cluster>(recording ? "recorded" : USUAL_CLUSTER);
  const [a, setA] = useState<Policy>({ planning: true, preemption: false });
  const [b, setB] = useState<Policy>({ planning: true, preemption: true });
  const [trialA, trialB] = [useTrial(source, cluster, a), useTrial(source, cluster, b)];
  const columns = useMemo(() => {
    const both = [
      { name: "Policy A", outcome: trialA.outcome },
      { name: "Policy B", outcome: trialB.outcome },
    ];
    return both.filter((column): column is Column => column.outcome !== undefined);
  }, [trialA.outcome, trialB.outcome]);
  const clock = useMemo(() => clockFor(columns[0]?.outcome), [columns]);
  const problems = [...new Set([trialA.problem, trialB.problem])].filter(Boolean);

  return (
    <ClockContext value={clock}>
      <div className="setup">
        <ClusterCard
          cluster={cluster}
          onChange={setCluster}
          onBack={recording && (() => opener.open(recording))}
        />
        <PolicyCard name="Policy A" policy={a} progress={trialA.progress} onChange={setA} />
        <PolicyCard name="Policy B" policy={b} progress={trialB.progress} onChange={setB} />
      </div>
      {problems.map((problem) => (
        <p key={problem} className="banner bad" role="alert">
          Cannot play the jobs: {problem}
        </p>
      ))}
      <main className="dashboard">{columns.length > 0 && <Report columns={columns} />}</main>
    </ClockContext>
  );
}

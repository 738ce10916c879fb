import { proxy } from "comlink";
import { useEffect, useState } from "react";
import type { Progress } from "../load.ts";
import type { Outcome } from "../report/outcome.ts";
import type { Cluster, Policy } from "../report/played.ts";
import type { Source } from "../sources.ts";
import { crashOf, startWorker, tasksOf, WASM_ADDRESS } from "../workers.ts";

/** One of the three. */
export interface TrialState {
  progress?: Progress;
  outcome?: Outcome;
  problem?: string;
}

const STARTING: TrialState = { progress: { doing: "Starting" } };

/** Plays the jobs in a worker of its own, and again whenever the cluster or the policy changes. */
export function useTrial(source: Source, cluster: Cluster, policy: Policy): TrialState {
  const [state, setState] = useState(STARTING);
  useEffect(() => {
    const worker = startWorker();
    const play = async (): Promise<Outcome> => {
      const jobs = { name: source.name, content: await source.read() };
      const onProgress = (progress: Progress): void =>
        setState((last) => (last.progress ? { progress } : last));
      return tasksOf(worker).play(WASM_ADDRESS, { jobs, cluster, policy }, proxy(onProgress));
    };
    setState(STARTING);
    Promise.race([play(), crashOf(worker)])
      .then(
        (outcome) => setState({ outcome }),
        (error: Error) => setState({ problem: error.message }),
      )
      .finally(() => worker.terminate());
    return () => worker.terminate();
  }, [source, cluster, policy]);
  return state;
}

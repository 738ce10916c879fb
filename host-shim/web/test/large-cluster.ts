import type { Input } from "../binding/index.ts";
import { recording, START } from "./support.ts";

const NODES = 1000;
const WAVES = 9;
const WAVE_MS = 3_600_000;

function job(name: string, at: number, nodeName?: string): object {
  const annotations = { "muster.sched/min-count": "1", "muster.sched/run-time": "1h" };
  const time = new Date(at).toISOString();
  const metadata = { namespace: "ml", name, uid: name, creationTimestamp: time };
  const containers = [{ name: "main", resources: { limits: { "nvidia.com/gpu": "8" } } }];
  return {
    kind: "Pod",
    metadata: { ...metadata, labels: { "muster.sched/group": name }, annotations },
    spec: { schedulerName: "muster", nodeName, containers },
    status: nodeName && { phase: "Running", startTime: time },
  };
}

/** A recording of 1,000 nodes and 10,000 jobs: nine hours with a job on each node, and 1,000 that wait. */
export function largeCluster(): string {
  const each = <Item>(make: (index: number) => Item): Item[] =>
    Array.from({ length: NODES }, (_, index) => make(index));
  const nodes = each((index) => ({
    kind: "Node",
    metadata: { name: `n${index}`, labels: { "example.com/rack": `r${Math.floor(index / 10)}` } },
    status: { capacity: { cpu: "96", pods: "110", "nvidia.com/gpu": "8" } },
  }));
  const calls = Array.from({ length: WAVES }, (_, wave) =>
    each((index): Input[] => {
      const now = START + wave * WAVE_MS + 1000 * index;
      const ended =
        wave > 0 ? [{ type: "DELETED", object: job(`job-${wave - 1}-${index}`, now) }] : [];
      return [
        { op: "clock", now },
        ...ended,
        job(`job-${wave}-${index}`, now, `n${index}`),
      ] as Input[];
    }),
  ).flat();
  const now = START + (WAVES - 0.5) * WAVE_MS;
  const waiting = each((index) => job(`waits-${index}`, now)) as Input[];
  const ticks = [1, 2, 3].map((seconds): Input[] => [{ op: "tick", now: now + 1000 * seconds }]);
  const config = { planning: true, topology: ["example.com/rack"] };
  return recording(
    [{ op: "configure", config }, ...nodes],
    [...calls, [{ op: "clock", now }, ...waiting], ...ticks],
  );
}

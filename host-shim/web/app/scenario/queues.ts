import type { Settings } from "./settings.ts";

type Queue = NonNullable<Settings["queues"]>[number];

export const GPU = "nvidia.com/gpu";

/** A namespace that may use the queue. */
export function namespaceFor({ namespaces = [] }: Queue): string {
  const pattern = namespaces.find((one) => !one.includes("*")) ?? namespaces[0] ?? "default";
  return pattern.replaceAll("*", "team");
}

interface Quota {
  name: string;
  /** GPUs, as they were typed. Empty for none. */
  guaranteed: string;
  limit: string;
}

function withGpus(resources: Queue["limit"], gpus: string): Queue["limit"] {
  const { [GPU]: _, ...others } = resources ?? {};
  const all = gpus === "" ? others : { ...others, [GPU]: Number(gpus) };
  return Object.keys(all).length > 0 ? all : undefined;
}

/** A new queue has the namespace of its own name. */
export function withQuota(queues: readonly Queue[], { name, guaranteed, limit }: Quota): Queue[] {
  const all = queues.some((one) => one.name === name)
    ? queues
    : [...queues, { name, namespaces: [name] }];
  return all.map((queue: Queue) => {
    if (queue.name !== name) return queue;
    return {
      ...queue,
      guaranteed: withGpus(queue.guaranteed, guaranteed),
      limit: withGpus(queue.limit, limit),
    };
  });
}

import type { GroupKey, PodArgument, PodRef } from "../../binding/index.ts";

export function refOf(pod: PodArgument): PodRef {
  const { namespace, name, uid } = "metadata" in pod ? pod.metadata : pod;
  return { namespace, name, uid };
}

export function podName(pod: PodRef): string {
  return `${pod.namespace}/${pod.name}`;
}

/** As the module's messages name it. Two groups may share one. */
export function groupName(key: GroupKey): string {
  const parts =
    key.source === "workloadRef" ? [key.name, key.podGroup, key.replicaKey] : [key.name];
  return `${key.namespace}/${parts.filter(Boolean).join("-")}`;
}

export function groupId({
  source,
  namespace,
  name,
  podGroup = "",
  replicaKey = "",
}: GroupKey): string {
  return [source, namespace, name, podGroup, replicaKey].join("/");
}

/** The key under which the queue knows a pod that stands alone. */
export function keyOfPod({ namespace, name }: PodRef): GroupKey {
  return { source: "pod", namespace, name };
}

/** Puts `worker-2` before `worker-10`. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

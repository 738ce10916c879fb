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

export function groupId(key: GroupKey): string {
  return JSON.stringify(key);
}

/** Puts `worker-2` before `worker-10`. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

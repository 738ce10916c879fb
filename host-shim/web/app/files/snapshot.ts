/** Shows what kubectl printed as it is. The module is given the objects and no tick, so it does nothing. */
import { type Input, type Millis, Muster } from "../../binding/index.ts";
import type { Timeline } from "../replay/timeline.ts";

interface Stored {
  kind?: string;
  metadata?: { namespace?: string; name?: string; uid?: string; creationTimestamp?: string };
  status?: { conditions?: { lastTransitionTime?: string; lastHeartbeatTime?: string }[] };
  items?: (Stored | null)[];
  /** These two are of a watch event. */
  type?: string;
  object?: Stored;
}

/** The objects and watch events. The items of a `PodList` do not say their kind. */
function messagesIn(document: Stored): Stored[] {
  if (!Array.isArray(document.items)) {
    return document.type === "BOOKMARK" || document.type === "ERROR" ? [] : [document];
  }
  const kind = document.kind?.replace(/List$/, "");
  return document.items.map((item) => ({ ...item, kind: item?.kind ?? kind }));
}

function objectOf(message: Stored): Stored {
  return message.object ?? message;
}

/** Whether the documents came from a cluster: they hold no step, and no pod or workload yet to be created. */
export function isSnapshot(documents: readonly Stored[]): boolean {
  const objects = documents.flatMap(messagesIn).map(objectOf);
  const isStored = ({ metadata }: Stored): boolean => Boolean(metadata?.uid);
  return objects.some(isStored) && objects.every((one) => isStored(one) || one.kind === "Node");
}

function newestTimeIn({ metadata, status }: Stored): Millis {
  const conditions = Array.isArray(status?.conditions) ? status.conditions : [];
  const times = conditions.flatMap((one) => [one?.lastTransitionTime, one?.lastHeartbeatTime]);
  return Math.max(...[metadata?.creationTimestamp, ...times].map((t) => Date.parse(t ?? "") || 0));
}

/** A timeline of one moment, which is the newest time in the file. */
export function readSnapshot(module: WebAssembly.Module, documents: readonly Stored[]): Timeline {
  const messages = documents.flatMap(messagesIn);
  const now = messages.reduce((time, one) => Math.max(time, newestTimeIn(objectOf(one))), 0);
  const muster = new Muster(module);
  // Only with planning does it tell when a pod started, and when it should end.
  muster.send({ op: "clock", now }, { op: "configure", config: { planning: true } });
  for (const message of messages) {
    const refusal = muster.send(message as Input).find((output) => output.out === "error");
    if (!refusal) continue;
    const { kind, metadata } = objectOf(message);
    const name = [metadata?.namespace, metadata?.name].filter(Boolean).join("/");
    throw new Error(`${kind} ${name}: ${refusal.message}`);
  }
  return { start: now, end: now, snapshot: muster.snapshot(), entries: [], notes: [] };
}

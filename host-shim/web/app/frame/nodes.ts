import { type Explanation, type Muster, MusterError, type Node } from "../../binding/index.ts";
import { type PodHistory, stateAt } from "../replay/pod-histories.ts";
import { type ListView, SLICE_ROWS, type Slice, slice } from "./slice.ts";

export type NodeRow = Node & { score?: number; explanation?: Explanation };

export interface NodeList extends Slice<NodeRow> {
  /** The pod for which the nodes are scored. */
  scoredPod?: string;
}

function nodeSlice(muster: Muster, view: ListView): Slice<NodeRow> {
  if (view.search !== "") return slice(muster.list("nodes"), view, (node) => node.name);
  const { total, items } = muster.query({ what: "nodes", offset: view.offset, limit: SLICE_ROWS });
  return { total, offset: view.offset, rows: items };
}

/** The selected pod, or else one whose scores differ by node. */
export function podToScore(
  histories: readonly PodHistory[],
  selected: PodHistory | undefined,
  position: number,
): PodHistory | undefined {
  const exists = (pod: PodHistory): boolean =>
    (stateAt(pod, position)?.stage ?? "deleted") !== "deleted";
  if (selected && exists(selected)) return selected;
  const plain = histories.findLast((pod) => pod.requests.extended === 0 && exists(pod));
  return plain ?? histories.find(exists);
}

export function nodeList(muster: Muster, view: ListView, scored?: PodHistory): NodeList {
  const nodes = nodeSlice(muster, view);
  if (!scored) return nodes;
  try {
    const names = nodes.rows.map((node) => node.name);
    const { scores, explain } = muster.score(scored.ref, names);
    const rows = nodes.rows.map((node) => ({
      ...node,
      score: scores[node.name],
      explanation: explain[node.name],
    }));
    return { ...nodes, rows, scoredPod: scored.name };
  } catch (error) {
    // Just after a restart, the module does not know the pod.
    if (error instanceof MusterError) return nodes;
    throw error;
  }
}

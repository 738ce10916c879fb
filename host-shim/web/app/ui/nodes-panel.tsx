import type { ReactNode } from "react";
import type { Explanation, Resources, Terms } from "../../binding/index.ts";
import type { NodeList, NodeRow } from "../frame/nodes.ts";
import { number } from "./format.ts";
import { Bar, Key, Name } from "./marks.tsx";
import { type ListControl, Panel } from "./panel.tsx";
import { VirtualList } from "./virtual-list.tsx";

const UNITS: Record<keyof Resources, number> = {
  cpuMillis: 1000,
  memoryBytes: 2 ** 30,
  extended: 1,
};
/** Without a sample, the base is the requests of the pods that are not recent. */
const BASES: Partial<Record<Explanation["basis"], string>> = {
  no_sample: "older pods (no sample)",
  stale_sample: "older pods (stale sample)",
};

interface Props {
  nodes: NodeList;
  total: number;
  control: ListControl;
  onFindPods(search: string): void;
}

function Requested({ node, resource }: { node: NodeRow; resource: keyof Resources }): ReactNode {
  const [used, whole] = [node.requested[resource], node.allocatable[resource]];
  if (used === 0 && whole === 0) return <span className="muted">–</span>;
  return (
    <div className="requested">
      <Bar whole={whole} parts={{ solid: used }} />
      {number(used / UNITS[resource])}{" "}
      <span className="muted">/ {number(whole / UNITS[resource])}</span>
    </div>
  );
}

function Sum({
  terms,
  base,
  resource,
}: {
  terms: Terms;
  base: string;
  resource: string;
}): ReactNode {
  const share = (amount: number): number => Math.round((100 * amount) / (terms.capacity || 1));
  return (
    <div>
      <Bar
        whole={terms.capacity}
        parts={{ solid: terms.base, striped: terms.recent, hollow: terms.pod }}
      />
      {resource} {share(terms.base)} {base} + {share(terms.recent)} recent + {share(terms.pod)} pod
      = <b>{Math.round(terms.percent)}%</b>
      {terms.deviation > 0 && ` ± ${share(terms.deviation)}`}
    </div>
  );
}

/** The score's terms, or where it has none, the load by itself. */
function Load({ node }: { node: NodeRow }): ReactNode {
  const { explanation, sample, fresh, recent } = node;
  if (explanation?.cpu || explanation?.memory) {
    const base = BASES[explanation.basis] ?? "measured";
    return (
      <div className="load">
        {explanation.cpu && <Sum terms={explanation.cpu} base={base} resource="CPU" />}
        {explanation.memory && <Sum terms={explanation.memory} base={base} resource="Memory" />}
      </div>
    );
  }
  const cpu = sample?.cpu ?? sample?.cpuAverage;
  return (
    <div className="load">
      <Bar whole={100} parts={{ solid: cpu ?? 0 }} />
      {cpu === undefined ? "No sample" : `CPU ${number(cpu)}% measured${fresh ? "" : " (stale)"}`}
      {recent.length > 0 && `, recent pods: ${recent.length}`}
    </div>
  );
}

function Node({ node }: { node: NodeRow }): ReactNode {
  const remark = node.known ? node.cordoned && "cordoned" : "not known";
  return (
    <div className="node">
      <div>
        <Name>{node.name}</Name>
        <span className="muted">
          {node.pods} {node.pods === 1 ? "pod" : "pods"}
          {remark && `, ${remark}`}
        </span>
      </div>
      <Requested node={node} resource="cpuMillis" />
      <Requested node={node} resource="memoryBytes" />
      <Requested node={node} resource="extended" />
      <Load node={node} />
      <strong className="score" title={node.explanation?.message}>
        {node.score ?? "–"}
      </strong>
    </div>
  );
}

export function NodesPanel({ nodes, total, control, onFindPods }: Props): ReactNode {
  const explanation = nodes.rows[0]?.explanation;
  const summary = [
    number(total),
    nodes.scoredPod && `, scored for ${nodes.scoredPod}`,
    explanation?.basis === "extended_resource" && `: ${explanation.message}`,
  ];
  return (
    <Panel title="Nodes" summary={summary.filter(Boolean).join("")} control={control}>
      <div className="node columns">
        <span>Node</span>
        <span title="Requested / allocatable">CPUs</span>
        <span title="Requested / allocatable">GiB</span>
        <span title="Requested / allocatable, with other extended resources">GPUs</span>
        <span>
          <Key fill="solid">Load</Key>
          <Key fill="striped">Recent pods</Key>
          <Key fill="hollow">This pod</Key>
        </span>
        <span className="score">Score</span>
      </div>
      <VirtualList
        label="Nodes"
        slice={nodes}
        control={control}
        rowHeight={46}
        empty="No node is known."
        onActivate={(node) => onFindPods(`node=${node.name}`)}
      >
        {(node) => <Node node={node} />}
      </VirtualList>
    </Panel>
  );
}

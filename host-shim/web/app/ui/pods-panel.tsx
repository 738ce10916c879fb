import type { ReactNode } from "react";
import type { PodRow } from "../frame/pods.ts";
import type { Slice } from "../frame/slice.ts";
import { number } from "./format.ts";
import { Badge, Name, Said, type Tone } from "./marks.tsx";
import { type ListControl, Panel } from "./panel.tsx";
import { VirtualList } from "./virtual-list.tsx";

const TONES: Record<PodRow["stage"], Tone> = {
  future: "quiet",
  gated: "warn",
  pending: "warn",
  held: "busy",
  assumed: "busy",
  bound: "good",
  terminating: "quiet",
  succeeded: "quiet",
  failed: "bad",
  deleted: "quiet",
};

interface Props {
  pods: Slice<PodRow>;
  total: number;
  control: ListControl;
  covered: boolean;
  onSelect(uid: string): void;
}

export function StageBadge({ stage }: Pick<PodRow, "stage">): ReactNode {
  return <Badge tone={TONES[stage]}>{stage === "future" ? "not yet" : stage}</Badge>;
}

export function PodsPanel({ pods, total, control, covered, onSelect }: Props): ReactNode {
  const found = control.view.search && `${number(pods.total)} found of `;
  return (
    <Panel title="Pods" summary={found + number(total)} control={control} covered={covered}>
      <VirtualList
        label="Pods"
        slice={pods}
        control={control}
        rowHeight={32}
        empty="No pod is known."
        onActivate={(pod) => onSelect(pod.uid)}
      >
        {({ name, stage, node, why }) => (
          <div className="pod">
            <Name>{name}</Name>
            <StageBadge stage={stage} />
            {node && <Name>{node}</Name>}
            {why && (
              <p className="muted">
                <Said>{why}</Said>
              </p>
            )}
          </div>
        )}
      </VirtualList>
    </Panel>
  );
}

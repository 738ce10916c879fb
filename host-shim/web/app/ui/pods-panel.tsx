import type { ReactNode } from "react";
import type { Frame, PodRow } from "../replay/frame.ts";
import { number } from "./format.ts";
import { Badge, type Tone } from "./marks.tsx";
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
  frame: Frame;
  control: ListControl;
  covered: boolean;
  onSelect(uid: string): void;
}

export function StageBadge({ stage }: Pick<PodRow, "stage">): ReactNode {
  return <Badge tone={TONES[stage]}>{stage === "future" ? "not yet" : stage}</Badge>;
}

export function PodsPanel({ frame, control, covered, onSelect }: Props): ReactNode {
  const found = control.view.search && `${number(frame.pods.total)} found of `;
  return (
    <Panel
      title="Pods"
      summary={found + number(frame.stats.pods)}
      control={control}
      covered={covered}
    >
      <VirtualList
        label="Pods"
        slice={frame.pods}
        control={control}
        rowHeight={32}
        empty="No pod is known."
        onActivate={(pod) => onSelect(pod.uid)}
      >
        {({ name, stage, node, why }) => (
          <div className="pod">
            <span className="name" title={name}>
              {name}
            </span>
            <StageBadge stage={stage} />
            <span className="name muted" title={why}>
              {node ? `on ${node}` : why}
            </span>
          </div>
        )}
      </VirtualList>
    </Panel>
  );
}

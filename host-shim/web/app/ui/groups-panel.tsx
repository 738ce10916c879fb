import { type ReactNode, use } from "react";
import type { Millis } from "../../binding/index.ts";
import type { GroupList, GroupRow, Standing } from "../frame/groups.ts";
import { groupName } from "../replay/names.ts";
import { ClockContext } from "./clock.ts";
import { duration, number } from "./format.ts";
import { Badge, Bar, Key, Name, Said, type Tone } from "./marks.tsx";
import { type ListControl, Panel } from "./panel.tsx";
import { VirtualList } from "./virtual-list.tsx";

const TONES: Record<Standing, Tone> = {
  stuck: "warn",
  placing: "busy",
  complete: "good",
  noGang: "quiet",
};
const OTHER_STAGES = ["gated", "terminating", "succeeded", "failed"] as const;

interface Props {
  groups: GroupList;
  total: number;
  now: Millis;
  control: ListControl;
  onFindPods(search: string): void;
}

function Timer({ group, now }: { group: GroupRow; now: Millis }): ReactNode {
  const { format } = use(ClockContext);
  const { deadline, backoffUntil = 0 } = group;
  if (deadline) return `deadline in ${duration(deadline - now)}, at ${format(deadline)}`;
  return backoffUntil > now && `tries again in ${duration(backoffUntil - now)}`;
}

function Group({ group, now }: { group: GroupRow; now: Millis }): ReactNode {
  const { counts, standing, minCount } = group;
  const minimum = standing === "noGang" ? undefined : (minCount ?? undefined);
  const members = counts.bound + counts.assumed + counts.pending;
  return (
    <div className={`group ${standing}`}>
      <Name>{groupName(group.key)}</Name>
      <Badge tone={TONES[standing]}>{group.reason ?? "No gang"}</Badge>
      <span className="timer muted">
        <Timer group={group} now={now} />
      </span>
      {standing !== "complete" && group.message && (
        <p className="reason">
          <Said>{group.message}</Said>
        </p>
      )}
      <Bar
        whole={Math.max(members, minimum ?? 0)}
        parts={{ solid: counts.bound, striped: counts.assumed, hollow: counts.pending }}
        mark={minimum}
      />
      <p className="members muted">
        <Key fill="solid">{number(counts.bound)} bound</Key>
        <Key fill="striped">
          {number(counts.assumed)} {group.reason === "Binding" ? "being bound" : "held"}
        </Key>
        <Key fill="hollow">{number(counts.pending)} pending</Key>
        {OTHER_STAGES.map(
          (stage) =>
            counts[stage] > 0 && <span key={stage}>{`${number(counts[stage])} ${stage}`}</span>,
        )}
        {minimum !== undefined && <span className="minimum">minimum {number(minimum)}</span>}
      </p>
    </div>
  );
}

export function GroupsPanel({ groups, total, now, control, onFindPods }: Props): ReactNode {
  const summary = `${number(groups.stuck)} of ${number(total)} stuck`;
  return (
    <Panel title="Groups" summary={summary} control={control}>
      <VirtualList
        label="Groups"
        slice={groups}
        control={control}
        rowHeight={70}
        empty="No pod is in a group."
        onActivate={(group) => onFindPods(`group=${groupName(group.key)}`)}
      >
        {(group) => <Group group={group} now={now} />}
      </VirtualList>
    </Panel>
  );
}

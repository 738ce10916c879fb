import { type ReactNode, use } from "react";
import type { GroupKey, Millis, WaitingJob } from "../../../binding/index.ts";
import type { QueueList } from "../../frame/queue.ts";
import { groupId, groupName } from "../../replay/names.ts";
import { reservesNodes } from "../../schedule/pieces.ts";
import type { Overview } from "../../session.ts";
import { ClockContext } from "../clock.ts";
import { number } from "../format.ts";
import { Badge, Name, Said } from "../marks.tsx";
import { type ListControl, Panel } from "../panel.tsx";
import { VirtualList } from "../virtual-list.tsx";
import { Shares } from "./shares.tsx";
import { reasonOf, sizeOf, startOf } from "./wording.ts";

interface Props {
  queue: QueueList;
  now: Millis;
  kind: Overview["kind"];
  control: ListControl;
  chosen?: GroupKey;
  onChoose(job?: GroupKey): void;
}

function Job({ job, now }: { job: WaitingJob; now: Millis }): ReactNode {
  const clock = use(ClockContext);
  return (
    <div className="job">
      <span className="place">{job.place ?? "–"}</span>
      <Name>{groupName(job.key)}</Name>
      <Badge tone={job.place ? "warn" : "bad"}>{job.reason}</Badge>
      <p className="start">
        {startOf(job, now, clock)}
        {reservesNodes(job) && <span> · reserved</span>}
      </p>
      <p>
        <Said>{reasonOf(job)}</Said>
      </p>
      <p className="muted">{sizeOf(job)}</p>
    </div>
  );
}

function whyEmpty({ isKept }: QueueList, kind: Props["kind"]): string {
  if (kind === "snapshot") return "A snapshot has no order of jobs. Simulate it to see Muster's.";
  return isKept
    ? "No job waits in the queue."
    : "Planning is off, so there is no queue. Groups says why a gang waits.";
}

export function QueuePanel({ queue, now, kind, control, chosen, onChoose }: Props): ReactNode {
  const isChosen = ({ key }: WaitingJob): boolean =>
    chosen !== undefined && groupId(key) === groupId(chosen);
  return (
    <Panel
      title="Queue"
      summary={queue.isKept ? `${number(queue.waiting)} waiting` : undefined}
      control={control}
    >
      <VirtualList
        label="Queue"
        slice={queue}
        control={control}
        rowHeight={110}
        empty={whyEmpty(queue, kind)}
        isChosen={isChosen}
        onActivate={(job) => onChoose(isChosen(job) ? undefined : job.key)}
      >
        {(job) => <Job job={job} now={now} />}
      </VirtualList>
      {queue.shares.length > 0 && <Shares shares={queue.shares} />}
    </Panel>
  );
}

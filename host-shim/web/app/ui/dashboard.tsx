import type { Remote } from "comlink";
import type { ReactNode } from "react";
import type { Stats } from "../../binding/index.ts";
import type { Frame } from "../frame/frame.ts";
import { useFrame } from "../hooks/use-frame.ts";
import { useShortcuts } from "../hooks/use-shortcuts.ts";
import { TABS, type Tab, useViews, type Views } from "../hooks/use-views.ts";
import type { Cursor, Overview, Session } from "../session.ts";
import { CallDetails } from "./call-details.tsx";
import { CallsPanel, CallTotals } from "./calls-panel.tsx";
import { GroupsPanel } from "./groups-panel.tsx";
import { HistoryPanel } from "./history-panel.tsx";
import { NodesPanel } from "./nodes-panel.tsx";
import { PodsPanel } from "./pods-panel.tsx";
import { TimelineReport } from "./report/timeline-report.tsx";
import { QueuePanel } from "./schedule/queue-panel.tsx";
import { SchedulePanel } from "./schedule/schedule-panel.tsx";
import { Tabs } from "./tabs.tsx";

const TAB_NAMES = Object.keys(TABS) as Tab[];

interface Props {
  session: Remote<Session>;
  overview: Overview;
  cursor: Cursor;
  /** They stand beside the tabs. */
  tools?: ReactNode;
  banner?(stats: Stats): ReactNode;
  onSeek?(cursor: Cursor): void;
  /** Plays the same jobs under other policies. */
  onCompare?(): void;
  onProblem(problem: string): void;
}

type PanelsProps = Pick<Props, "overview" | "onSeek"> & { frame: Frame; views: Views };

/** One for each part that the frame has. */
function Panels({ frame, views, overview, onSeek }: PanelsProps): ReactNode {
  const { schedule, queue, groups, nodes, pods, calls, stats, at } = frame;
  const { control, select, findPods } = views;
  const history = pods && views.wanted.selection.pod !== undefined ? frame.history : undefined;
  return (
    <>
      {schedule && <SchedulePanel schedule={schedule} now={at} views={views} />}
      {queue && (
        <QueuePanel
          queue={queue}
          now={at}
          kind={overview.kind}
          control={control("queue")}
          chosen={views.wanted.selection.job}
          onChoose={(job) => select({ job })}
        />
      )}
      {groups && (
        <GroupsPanel
          groups={groups}
          total={stats.groups}
          now={at}
          control={control("groups")}
          onFindPods={findPods}
        />
      )}
      {nodes && (
        <NodesPanel
          nodes={nodes}
          total={stats.nodes}
          control={control("nodes")}
          onFindPods={findPods}
        />
      )}
      {history && (
        <HistoryPanel
          pod={history}
          position={frame.position}
          onSeek={onSeek}
          onClose={() => select({ pod: undefined })}
        />
      )}
      {pods && (
        <PodsPanel
          pods={pods}
          total={stats.pods}
          control={control("pods")}
          covered={Boolean(history)}
          onSelect={(pod) => select({ pod })}
        />
      )}
      {calls && (
        <>
          <CallsPanel
            calls={calls}
            control={control("calls")}
            onSelect={(call) => select({ call })}
          />
          <CallTotals calls={calls} overview={overview} now={at} />
          <CallDetails call={calls.selected} />
        </>
      )}
    </>
  );
}

/** The views of one moment. */
export function Dashboard(props: Props): ReactNode {
  const { session, overview, cursor, tools, banner, onSeek, onProblem } = props;
  const views = useViews(overview.kind === "snapshot" ? "Groups" : "Schedule");
  const frame = useFrame(session, cursor, views.wanted, onProblem);
  useShortcuts(
    Object.fromEntries(TAB_NAMES.map((tab, index) => [index + 1, () => views.setTab(tab)])),
  );
  if (!frame) return null;
  return (
    <>
      {banner?.(frame.stats)}
      <nav className="toolbar">
        <Tabs tabs={TAB_NAMES} chosen={views.tab} onChoose={views.setTab} />
        {tools}
      </nav>
      <main className="dashboard">
        {views.tab === "Report" ? (
          <TimelineReport session={session} overview={overview} onCompare={props.onCompare} />
        ) : (
          <Panels frame={frame} views={views} overview={overview} onSeek={onSeek} />
        )}
      </main>
    </>
  );
}

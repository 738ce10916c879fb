import type { Remote } from "comlink";
import { type ReactNode, useState } from "react";
import type { Stats } from "../../binding/index.ts";
import { useFrame } from "../hooks/use-frame.ts";
import type { ListView, ListViews } from "../replay/frame.ts";
import type { Cursor, Overview, Session } from "../session.ts";
import { CallsPanel } from "./calls-panel.tsx";
import { GroupsPanel } from "./groups-panel.tsx";
import { HistoryPanel } from "./history-panel.tsx";
import { NodesPanel } from "./nodes-panel.tsx";
import type { ListControl } from "./panel.tsx";
import { PodsPanel } from "./pods-panel.tsx";

const WHOLE: ListView = { search: "", offset: 0 };

interface Props {
  session: Remote<Session>;
  overview: Overview;
  cursor: Cursor;
  banner?(stats: Stats): ReactNode;
  onSeek?(cursor: Cursor): void;
  onProblem(problem: string): void;
}

/** The four views of one moment. */
export function Dashboard({
  session,
  overview,
  cursor,
  banner,
  onSeek,
  onProblem,
}: Props): ReactNode {
  const [views, setViews] = useState<ListViews>({
    groups: WHOLE,
    nodes: WHOLE,
    calls: WHOLE,
    pods: WHOLE,
  });
  const [selectedUid, select] = useState<string>();
  const frame = useFrame(session, cursor, views, selectedUid, onProblem);
  if (!frame) return null;

  const control = (list: keyof ListViews): ListControl => ({
    view: views[list],
    onView: (view) => setViews((last) => ({ ...last, [list]: view })),
  });
  const findPods = (search: string): void => {
    select(undefined);
    control("pods").onView({ search, offset: 0 });
  };
  const history = selectedUid === undefined ? undefined : frame.selected;

  return (
    <>
      {banner?.(frame.stats)}
      <main className="dashboard">
        <GroupsPanel frame={frame} control={control("groups")} onFindPods={findPods} />
        <NodesPanel frame={frame} control={control("nodes")} onFindPods={findPods} />
        {history ? (
          <HistoryPanel
            pod={history}
            position={frame.position}
            onSeek={onSeek}
            onClose={() => select(undefined)}
          />
        ) : null}
        <PodsPanel
          frame={frame}
          control={control("pods")}
          covered={Boolean(history)}
          onSelect={select}
        />
        <CallsPanel frame={frame} control={control("calls")} overview={overview} />
      </main>
    </>
  );
}

import { type ReactNode, useEffect, useState } from "react";
import { useFileDrop } from "../hooks/use-file-drop.ts";
import { keptSource, useKeptChanges } from "../hooks/use-kept-changes.ts";
import { type Opened, type Opener, useOpened } from "../hooks/use-opened.ts";
import { fileSource, type Source, servedSource } from "../sources.ts";
import { Header } from "./header.tsx";
import { LiveView } from "./live-view.tsx";
import { Player } from "./player.tsx";
import { HistoryView } from "./report/history-view.tsx";
import { SnapshotView } from "./snapshot-view.tsx";

function viewOf({
  source,
  overview,
}: Opened): (props: { opened: Opened; opener: Opener }) => ReactNode {
  if (source.origin === "live") return LiveView;
  if (overview.kind === "history") return HistoryView;
  return overview.kind === "snapshot" ? SnapshotView : Player;
}

export function App(): ReactNode {
  const opener = useOpened();
  const { opened, loading, problem, open, cancel, report } = opener;
  const [home, setHome] = useState<Source>();
  useEffect(() => {
    servedSource().then((served) => {
      setHome(served);
      open(keptSource() ?? served);
    });
  }, [open]);
  useKeptChanges(opened);

  const openFiles = ([file, ...others]: readonly File[]): void => {
    if (others.length > 0) report("Open one file at a time.");
    else if (file) open(fileSource(file));
  };
  const dragging = useFileDrop(openFiles);
  const View = opened && viewOf(opened);

  return (
    <div className="app">
      <Header opened={opened} home={home} onOpen={open} onFiles={openFiles} />
      {problem && (
        <div className="banner bad">
          <p role="alert">{problem}</p>
          <button type="button" onClick={() => report(undefined)}>
            Dismiss
          </button>
        </div>
      )}
      {View && <View key={opened.lineage} opened={opened} opener={opener} />}
      {loading && (
        <div className="loading">
          <label>
            {loading.source.name}: {loading.doing}
            <progress value={loading.share} />
          </label>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      )}
      {dragging && (
        <div className="drop-target">
          Drop a recording, a scenario, a CSV of jobs or kubectl's output
        </div>
      )}
    </div>
  );
}

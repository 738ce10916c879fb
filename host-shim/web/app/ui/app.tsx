import { type ReactNode, useEffect } from "react";
import { useFileDrop } from "../hooks/use-file-drop.ts";
import { useOpened } from "../hooks/use-opened.ts";
import { servedSource } from "../served.ts";
import { Header } from "./header.tsx";
import { LiveView } from "./live-view.tsx";
import { Player } from "./player.tsx";

export function App(): ReactNode {
  const { opened, loading, problem, open, cancel, report } = useOpened();
  useEffect(() => {
    servedSource().then(open);
  }, [open]);

  const openFiles = ([file, ...others]: readonly File[]): void => {
    if (others.length > 0) report("Open one file at a time.");
    else if (file) open({ origin: "file", name: file.name, read: async () => file });
  };
  const dragging = useFileDrop(openFiles);

  return (
    <div className="app">
      <Header opened={opened} onFiles={openFiles} />
      {problem && (
        <div className="banner bad">
          <p role="alert">{problem}</p>
          <button type="button" onClick={() => report(undefined)}>
            Dismiss
          </button>
        </div>
      )}
      {opened?.source.origin === "live" && (
        <LiveView key={opened.lineage} opened={opened} onProblem={report} />
      )}
      {opened && opened.source.origin !== "live" && (
        <Player key={opened.lineage} opened={opened} onOpen={open} onProblem={report} />
      )}
      {loading && (
        <div className="loading">
          <label>
            {loading.name}: {loading.doing}
            <progress value={loading.share} />
          </label>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      )}
      {dragging && (
        <div className="drop-target">Drop a recording, a scenario or kubectl's output</div>
      )}
    </div>
  );
}

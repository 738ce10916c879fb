import { type ReactNode, use, useEffect } from "react";
import type { Frame } from "../frame/frame.ts";
import { useShortcuts } from "../hooks/use-shortcuts.ts";
import type { Cursor } from "../session.ts";
import { ClockContext } from "./clock.ts";
import { Name, Said } from "./marks.tsx";
import { StageBadge } from "./pods-panel.tsx";
import { VirtualList } from "./virtual-list.tsx";

interface Props {
  pod: NonNullable<Frame["history"]>;
  position: number;
  onSeek?(cursor: Cursor): void;
  onClose(): void;
}

function focusList(label: string): void {
  document.querySelector<HTMLElement>(`[role=listbox][aria-label="${label}"]`)?.focus();
}

/** One pod's whole history, on top of the list of pods. Choosing an event goes to its moment. */
export function HistoryPanel({ pod, position, onSeek, onClose }: Props): ReactNode {
  const { format } = use(ClockContext);
  useShortcuts({ Escape: onClose });
  useEffect(() => {
    focusList("History");
    return () => {
      if (document.activeElement === document.body) focusList("Pods");
    };
  }, []);

  return (
    <section className="panel history" aria-label="History">
      <header>
        <h2>
          <Name>{pod.name}</Name>
        </h2>
        <StageBadge stage={pod.stage} />
        <span className="summary muted">{pod.group && `in the group ${pod.group}`}</span>
        <button type="button" onClick={onClose}>
          Back to pods
        </button>
      </header>
      <VirtualList
        label="History"
        slice={{ total: pod.events.length, offset: 0, rows: pod.events }}
        rowHeight={32}
        empty="Nothing has happened."
        onActivate={({ at, position }) => onSeek?.({ at, position })}
      >
        {(event) => (
          <div className={event.position > position ? "event later" : "event"}>
            <span className="muted">{format(event.at, true)}</span>
            <p>
              {event.title}{" "}
              <span className="detail">
                <Said>{event.detail ?? ""}</Said>
              </span>
            </p>
            {event.position > position && <span className="muted">later</span>}
          </div>
        )}
      </VirtualList>
    </section>
  );
}

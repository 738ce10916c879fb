import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { SLICE_ROWS, type Slice } from "../frame/slice.ts";
import type { ListControl } from "./panel.tsx";

/** A slice starts at a multiple of this, one to two times as many rows above the screen. */
const SLICE_STEP = SLICE_ROWS / 5;

interface Props<Row> {
  label: string;
  slice: Slice<Row>;
  /** Asks for another slice. Without it, the slice must hold all rows. */
  control?: ListControl;
  /** A first guess; rows are measured. */
  rowHeight: number;
  empty: string;
  isChosen?(row: Row): boolean;
  onActivate?(row: Row): void;
  children(row: Row): ReactNode;
}

/** Draws only the rows on screen. It is one tab stop, with arrow keys to move and Enter to activate. */
export function VirtualList<Row>(props: Props<Row>): ReactNode {
  const { label, slice, control, onActivate } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [wanted, setActive] = useState(0);
  const active = Math.min(wanted, slice.total - 1);
  const virtualizer = useVirtualizer({
    count: slice.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => props.rowHeight,
    overscan: 4,
  });
  const items = virtualizer.getVirtualItems();

  const offset = Math.max(0, Math.floor((items[0]?.index ?? 0) / SLICE_STEP) - 1) * SLICE_STEP;
  const offsetIsDue = control !== undefined && control.view.offset !== offset;
  const ask = useEffectEvent((from: number) => control?.onView({ ...control.view, offset: from }));
  useEffect(() => {
    if (offsetIsDue) ask(offset);
  }, [offsetIsDue, offset]);

  const search = control?.view.search;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new search starts from the top.
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
    setActive(0);
  }, [search]);

  const activate = (index: number): void => {
    const row = slice.rows[index - slice.offset];
    setActive(index);
    if (row) onActivate?.(row);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -10,
      PageDown: 10,
      Home: -slice.total,
      End: slice.total,
    };
    const move = moves[event.key];
    if (move !== undefined) {
      const index = Math.max(0, Math.min(active + move, slice.total - 1));
      setActive(index);
      virtualizer.scrollToIndex(index);
    } else if (event.key === "Enter" || event.key === " ") activate(active);
    else return;
    event.preventDefault();
  };
  const idOf = (index: number): string => `${label.replaceAll(" ", "-")}-${index}`;

  return (
    <div
      ref={scroller}
      className="list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={idOf(active)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {slice.total === 0 && (
        <p className="empty muted">{control?.view.search ? "Nothing matches." : props.empty}</p>
      )}
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const row = slice.rows[index - slice.offset];
          return (
            // biome-ignore lint/a11y: the list keeps the focus, and handles the keys.
            <div
              key={index}
              id={idOf(index)}
              ref={virtualizer.measureElement}
              data-index={index}
              role="option"
              aria-selected={index === active}
              aria-current={row && props.isChosen?.(row)}
              aria-posinset={index + 1}
              aria-setsize={slice.total}
              style={{ transform: `translateY(${start}px)`, height: row ? undefined : size }}
              // The second click of two may have landed on a list that the first one opened.
              onClick={({ detail }) => detail < 2 && activate(index)}
            >
              {row && props.children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

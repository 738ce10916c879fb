import { type RefObject, useEffect, useRef, useState } from "react";

const ROW_HEIGHTS = { least: 16, most: 80 };
/** The rows that are asked for start at a multiple of this, and reach as far past the screen. */
const STEP = 10;

export interface Rows {
  scroller: RefObject<HTMLDivElement | null>;
  rowHeight: number;
  offset: number;
  count: number;
  onScroll(): void;
}

/** Rows of one height that fill a scrolling box, and which of them are near the screen. */
export function useRows(total: number): Rows {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [offset, setOffset] = useState(0);
  useEffect(() => {
    const box = scroller.current as HTMLElement;
    const resizes = new ResizeObserver(() => setHeight(box.clientHeight));
    resizes.observe(box);
    return () => resizes.disconnect();
  }, []);
  const rowHeight = Math.max(
    ROW_HEIGHTS.least,
    Math.min(Math.floor(height / (total || 1)), ROW_HEIGHTS.most),
  );
  const onScroll = (): void => {
    const first = (scroller.current?.scrollTop ?? 0) / rowHeight;
    setOffset(Math.max(0, Math.floor(first / STEP) - 1) * STEP);
  };
  return {
    scroller,
    rowHeight,
    offset,
    count: Math.ceil(height / ROW_HEIGHTS.least) + 3 * STEP,
    onScroll,
  };
}

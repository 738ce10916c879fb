/** The rectangles of the schedule, and how they are stacked and joined. */
import type { GroupKey, Millis } from "../../binding/index.ts";

export interface Block {
  job: GroupKey;
  /** The job's. */
  id: string;
  serial: number;
  /** The last three have not happened. `kept` is room that is held free for a reserved start. */
  kind: "ran" | "running" | "kept" | "reserved" | "expected";
  from: Millis;
  /** Absent where the end is not known. */
  to?: Millis;
  /** In rows from the first node. A node's row is shared out by what each job takes of it. */
  top: number;
  bottom: number;
  isBackfilled?: boolean;
  isEvicted?: boolean;
  /** It is still running after the end that it stated. */
  isLate?: boolean;
  role?: "chosen" | "blocker";
}

/** A block that has a height and no place yet. */
export type Piece = Omit<Block, "top" | "bottom"> & { share: number };

const HAIR = 1e-6;

function isAlike(a: Piece | Block, b: Piece | Block, tolerance: Millis): boolean {
  const isNear = (x?: Millis, y?: Millis): boolean =>
    x === y || (x !== undefined && y !== undefined && Math.abs(x - y) <= tolerance);
  return (
    a.id === b.id &&
    a.kind === b.kind &&
    a.isEvicted === b.isEvicted &&
    isNear(a.from, b.from) &&
    isNear(a.to, b.to)
  );
}

/** A job's pods on one node become one piece, if they come and go within `tolerance`. */
function gathered(pieces: readonly Piece[], tolerance: Millis): Piece[] {
  const latest = new Map<string, Piece>();
  return pieces.flatMap((piece) => {
    const other = latest.get(piece.id);
    if (other && isAlike(other, piece, tolerance)) {
      other.share += piece.share;
      return [];
    }
    const copy = { ...piece };
    latest.set(piece.id, copy);
    return [copy];
  });
}

type Gap = [top: number, bottom: number];

/** The free stretches of a row, from the top. */
function gapsBetween(blocks: readonly Block[], row: number): Gap[] {
  const gaps: Gap[] = [];
  let edge = row;
  for (const { top, bottom } of [
    ...blocks.toSorted((a, b) => a.top - b.top),
    { top: row + 1, bottom: row + 1 },
  ]) {
    if (top > edge + HAIR) gaps.push([edge, top]);
    edge = Math.max(edge, bottom);
  }
  return gaps;
}

/** One gap of that size, or else all gaps. With no room at all, a piece overlaps what it waits for. */
function roomFor(share: number, present: readonly Block[], row: number): Gap[] {
  const gaps = gapsBetween(present, row);
  const whole = gaps.find(([top, bottom]) => bottom - top >= share - HAIR);
  if (whole) return [whole];
  return gaps.length > 0 ? gaps : [[row + 1 - share, row + 1]];
}

/** Places one node's pieces in its row. */
export function stacked(pieces: readonly Piece[], row: number, tolerance: Millis): Block[] {
  const blocks: Block[] = [];
  let present: Block[] = [];
  for (const { share, ...piece } of gathered(
    pieces.toSorted((a, b) => a.from - b.from),
    tolerance,
  )) {
    present = present.filter(({ to = Infinity }) => to > piece.from + Math.min(tolerance, 1000));
    let left = Math.min(share, 1);
    for (const [top, bottom] of roomFor(left, present, row)) {
      if (left < HAIR) break;
      const block = { ...piece, top, bottom: Math.min(bottom, top + left) };
      left -= block.bottom - top;
      present.push(block);
      blocks.push(block);
    }
  }
  return blocks;
}

/** Makes one block of a job's that touch. They must come row by row. */
export function joined(blocks: readonly Block[], tolerance: Millis): Block[] {
  const byEdge = new Map<string, Block[]>();
  const keyOf = (id: string, edge: number): string => `${id} ${edge.toFixed(5)}`;
  return blocks.flatMap((block) => {
    const above = byEdge
      .get(keyOf(block.id, block.top))
      ?.find((one) => Math.abs(one.bottom - block.top) < HAIR && isAlike(one, block, tolerance));
    const grown = above ? Object.assign(above, { bottom: block.bottom }) : { ...block };
    const key = keyOf(block.id, block.bottom);
    byEdge.set(key, [...(byEdge.get(key) ?? []), grown]);
    return above ? [] : [grown];
  });
}

import { type CSSProperties, memo, type ReactNode, use } from "react";
import type { Millis } from "../../../binding/index.ts";
import { groupName } from "../../replay/names.ts";
import type { Block } from "../../schedule/blocks.ts";
import type { Window } from "../../schedule/window.ts";
import { classNames } from "../class-names.ts";
import { ClockContext } from "../clock.ts";
import { percentOf } from "./scale.ts";
import { describeBlock, markOf } from "./wording.ts";

/** Steps of the golden angle keep the colours of neighbours far apart. */
const HUES = { first: 255, step: 137.5 };
/** Below these, in pixels and in percent, a block has no room for its name. */
const LEAST = { height: 13, width: 2.5 };

interface Props {
  block: Block;
  window: Window;
  now: Millis;
  rowHeight: number;
}

/** Kept room needs a name only if no start follows it. */
function Label({ block }: { block: Block }): ReactNode {
  const name = groupName(block.job).replace(/.*\//, "");
  if (block.kind === "kept") return block.to === undefined && <span>kept for {name}</span>;
  const mark = markOf(block);
  return (
    <>
      <b>{name}</b> {mark && <span>{mark}</span>}
    </>
  );
}

function Drawn({ block, window, now, rowHeight }: Props): ReactNode {
  const clock = use(ClockContext);
  const { kind, from, to = window.to, top, bottom, role } = block;
  const [left, right] = [percentOf(from, window), percentOf(to, window)];
  const height = (bottom - top) * rowHeight;
  const style = {
    left: `${left}%`,
    width: `${right - left}%`,
    top: top * rowHeight,
    height,
    "--hue": HUES.first + HUES.step * block.serial,
    "--past": `${(100 * (percentOf(now, window) - left)) / (right - left || 1)}%`,
  } as CSSProperties;
  const flags = [
    block.to === undefined && "endless",
    block.isEvicted && "evicted",
    block.isBackfilled && "backfilled",
  ];
  const text = describeBlock(block, clock);
  const hasRoom = height >= LEAST.height && right - left >= LEAST.width;
  return (
    <div
      className={classNames("block", kind, role, ...flags)}
      style={style}
      title={text}
      data-job={block.id}
      role="img"
      aria-label={text}
    >
      {hasRoom && <Label block={block} />}
    </div>
  );
}

/** Each frame comes from the worker as new objects, though few of its blocks have changed. */
function looksSame(a: Props, b: Props): boolean {
  const fields = Object.keys({ ...a.block, ...b.block }) as (keyof Block)[];
  return (
    a.rowHeight === b.rowHeight &&
    a.window.from === b.window.from &&
    a.window.to === b.window.to &&
    (a.now === b.now || a.block.kind !== "running") &&
    fields.every((field) => field === "job" || a.block[field] === b.block[field])
  );
}

export const JobBlock = memo(Drawn, looksSame);

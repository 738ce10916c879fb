import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  use,
  useEffect,
  useEffectEvent,
} from "react";
import type { GroupKey, Millis } from "../../../binding/index.ts";
import { useRows } from "../../hooks/use-rows.ts";
import { groupId } from "../../replay/names.ts";
import type { Row } from "../../schedule/rows.ts";
import type { Schedule, ScheduleView } from "../../schedule/schedule.ts";
import { classNames } from "../class-names.ts";
import { ClockContext } from "../clock.ts";
import { Name } from "../marks.tsx";
import { JobBlock } from "./job-block.tsx";
import { percentOf, ticksOf } from "./scale.ts";

interface Props {
  schedule: Schedule;
  now: Millis;
  view: ScheduleView;
  onView(view: ScheduleView): void;
  onChoose(job?: GroupKey): void;
}

/** In percent. The label of a tick that is nearer to the present would lie under its own. */
const NOW_CLEARANCE = 8.5;
const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The job before or after the chosen one among those that are drawn, by their starts. */
function neighbour({ blocks, chosen }: Schedule, move: number): GroupKey | undefined {
  const inOrder = blocks
    .filter(({ kind }) => kind !== "kept")
    .sort((a, b) => a.from - b.from || a.top - b.top);
  const jobs = [...new Map(inOrder.map(({ id, job }) => [id, job])).values()];
  const index = jobs.findIndex((job) => chosen && groupId(job) === groupId(chosen.key));
  return jobs.at((Math.max(index, move > 0 ? -1 : 0) + move) % jobs.length);
}

function NodeRow({ row, above }: { row: Row; above?: Row }): ReactNode {
  const startsDomain = row.domain !== above?.domain;
  return (
    <div className={classNames("row", startsDomain && "first", row.isCordoned && "cordoned")}>
      {startsDomain && row.domain ? <Name>{row.domain}</Name> : <span />}
      <Name>{row.isCordoned ? `${row.name} (cordoned)` : row.name}</Name>
    </div>
  );
}

/** Time runs across, and nodes run down. Only the rows near the screen are drawn. */
export function Chart({ schedule, now, view, onView, onChoose }: Props): ReactNode {
  const { total, rows, blocks, chosen } = schedule;
  const { scroller, rowHeight, offset, count, onScroll } = useRows(total);
  const ticks = ticksOf(schedule, use(ClockContext));
  const isFlat = rows.every(({ domain }) => !domain);
  const left = (at: Millis) => ({ left: `${percentOf(at, schedule)}%` });
  const isClearOfNow = ({ at }: { at: Millis }): boolean =>
    Math.abs(percentOf(at, schedule) - percentOf(now, schedule)) > NOW_CLEARANCE;

  const ask = useEffectEvent((from: number, many: number) =>
    onView({ ...view, offset: from, rows: many }),
  );
  useEffect(() => ask(offset, count), [offset, count]);
  const reveal = useEffectEvent(() => {
    const box = scroller.current;
    if (!box || chosen?.row === undefined) return;
    const first = box.scrollTop / rowHeight;
    const last = first + box.clientHeight / rowHeight;
    const isInView = blocks.some(({ role, top, bottom }) => role && bottom > first && top < last);
    if (!isInView) box.scrollTo({ top: (chosen.row - 1) * rowHeight });
  });
  const chosenId = chosen && groupId(chosen.key);
  useEffect(() => void (chosenId && reveal()), [chosenId]);

  const onClick = ({ target }: MouseEvent): void => {
    const id = (target as Element).closest("[data-job]")?.getAttribute("data-job");
    onChoose(id === chosenId ? undefined : blocks.find((block) => block.id === id)?.job);
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (MOVES[key]) onChoose(neighbour(schedule, MOVES[key]));
  };

  return (
    <div className={classNames("chart", chosen && "has-choice", isFlat && "flat")}>
      <div className="axis muted" aria-hidden="true">
        {ticks.filter(isClearOfNow).map(({ at, text }) => (
          <span key={at} style={left(at)}>
            {text}
          </span>
        ))}
        <b style={left(now)}>now</b>
      </div>
      {/* biome-ignore lint/a11y: it is a picture whose parts are chosen by click or by arrow keys. */}
      <div
        ref={scroller}
        className="rows"
        role="group"
        aria-label="Jobs on nodes. Left and right choose one"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: likewise.
        tabIndex={0}
        onScroll={onScroll}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        {total === 0 && <p className="empty muted">No node is known.</p>}
        <div
          style={{
            height: total * rowHeight,
            paddingTop: Math.min(schedule.offset, total) * rowHeight,
            gridAutoRows: rowHeight,
          }}
        >
          {rows.map((row, index) => (
            <NodeRow key={row.name} row={row} above={rows[index - 1]} />
          ))}
          <div className="field">
            {ticks.map(({ at }) => (
              <i key={at} style={left(at)} />
            ))}
            {blocks.map((block) => (
              <JobBlock
                key={`${block.id} ${block.kind} ${block.top} ${block.kind === "kept" || block.from}`}
                block={block}
                window={schedule}
                now={now}
                rowHeight={rowHeight}
              />
            ))}
            <i className="now" style={left(now)} />
          </div>
        </div>
      </div>
    </div>
  );
}

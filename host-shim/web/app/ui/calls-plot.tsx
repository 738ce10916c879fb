import { type ReactNode, use, useEffect, useRef } from "react";
import uPlot from "uplot";
import type { Millis } from "../../binding/index.ts";
import { countWhile } from "../replay/timeline.ts";
import type { Overview } from "../session.ts";
import { type TimeFormat, TimeFormatContext } from "./format.ts";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 86_400];
const TICK_COUNTS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((one) => [one, 2 * one, 5 * one]);

function optionsFor(
  host: HTMLElement,
  { start, end, totals }: Overview,
  format: TimeFormat,
): uPlot.Options {
  // A canvas cannot use CSS variables, so it takes its colours from the legend at each draw.
  const colorOf = (selector: string) => (): string =>
    getComputedStyle(host.parentElement?.querySelector(selector) ?? host).color;
  const axis: uPlot.Axis = {
    stroke: colorOf("figcaption"),
    font: `11px ${getComputedStyle(host).fontFamily}`,
    grid: { stroke: "#8883", width: 1 },
    ticks: { show: false },
  };
  const most = Math.max(10, totals.calls.at(-1) ?? 0, totals.requests.at(-1) ?? 0);
  const line = { paths: uPlot.paths.stepped?.({ align: 1 }), width: 2, points: { show: false } };
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 18, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: [0, Math.max(1, (end - start) / 1000)] },
      y: { range: [0, 1.05 * most] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 60,
        incrs: TICK_SECONDS,
        values: (_plot, ticks) => ticks.map((tick) => format(start + 1000 * tick)),
      },
      { ...axis, size: 44, space: 24, incrs: TICK_COUNTS },
    ],
    series: [
      {},
      { ...line, stroke: colorOf(".sent") },
      { ...line, stroke: colorOf(".made"), dash: [5, 3] },
    ],
  };
}

/** The totals up to `at`, with the last value carried on to it. */
function dataUntil({ start, totals }: Overview, at: Millis): uPlot.AlignedData {
  const count = countWhile(totals.at, (time) => time <= at);
  const carried = (values: number[]): number[] => [
    ...values.slice(0, count),
    values[count - 1] ?? 0,
  ];
  const seconds = [...totals.at.slice(0, count), at].map((time) => (time - start) / 1000);
  return [seconds, carried(totals.requests), carried(totals.calls)];
}

/** Calls made against requests sent. The gap between the lines is what the queue saved or still holds. */
export function CallsPlot({ overview, at }: { overview: Overview; at: Millis }): ReactNode {
  const format = use(TimeFormatContext);
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);

  useEffect(() => {
    const element = host.current as HTMLElement;
    const created = new uPlot(optionsFor(element, overview, format), [[], [], []], element);
    plot.current = created;
    const fit = (): void =>
      created.setSize({ width: element.clientWidth, height: element.clientHeight });
    const resizes = new ResizeObserver(fit);
    resizes.observe(element);
    // The style sheet gives the element a transition of its colour, to tell of a change of theme.
    element.ontransitionend = () => created.redraw(false);
    return () => {
      resizes.disconnect();
      created.destroy();
    };
  }, [overview, format]);
  useEffect(() => plot.current?.setData(dataUntil(overview, at)), [overview, at]);

  return (
    <figure className="plot">
      <figcaption className="muted">
        <span className="made">calls made</span>
        <span className="sent">requests sent</span>
      </figcaption>
      <div ref={host} />
    </figure>
  );
}

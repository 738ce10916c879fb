import { type ReactNode, use, useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import type { Millis } from "../../binding/index.ts";
import { countWhile } from "../replay/timeline.ts";
import { classNames } from "./class-names.ts";
import { type Clock, ClockContext, TICK_SPACINGS } from "./clock.ts";
import { number } from "./format.ts";

/** What does not change while the plot is drawn. Keep it the same object. */
export interface Axes {
  from: Millis;
  to: Millis;
  /** The top of the scale. */
  most: number;
  unit?: string;
  /** Each value is a dot by itself. */
  isScatter?: boolean;
  /** One or two. The second is dashed. */
  lines: readonly string[];
}

interface Props {
  title: string;
  axes: Axes;
  /** The times, and then the values of each line. A value holds until the next time. */
  data: readonly [Millis[], ...(number | null)[][]];
}

const TICK_COUNTS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((one) => [one, 2 * one, 5 * one]);

function optionsFor(
  host: HTMLElement,
  axes: Axes,
  clock: Clock,
  onPoint: (at?: Millis) => void,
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
  const from = axes.from - clock.zero;
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 26, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    hooks: {
      setCursor: [
        (plot) => {
          const { left = -1 } = plot.cursor;
          onPoint(left < 0 ? undefined : clock.zero + plot.posToVal(left, "x"));
        },
      ],
    },
    scales: {
      x: { time: false, range: [from, Math.max(from + 1000, axes.to - clock.zero)] },
      y: { range: [0, 1.05 * axes.most] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        space: 70,
        incrs: TICK_SPACINGS,
        values: (_plot, ticks, _axis, _space, spacing) =>
          ticks.map((tick) => clock.tick(clock.zero + tick, spacing)),
      },
      {
        ...axis,
        size: 56,
        space: 26,
        incrs: TICK_COUNTS,
        values: (_plot, ticks) => ticks.map((tick) => number(tick) + (axes.unit ?? "")),
      },
    ],
    series: [
      {},
      ...axes.lines.map((_, index) => ({
        paths: axes.isScatter ? () => null : uPlot.paths.stepped?.({ align: 1 }),
        width: 1.5,
        // The second is a ring around the first, so that equal values both show.
        points: {
          show: Boolean(axes.isScatter),
          size: index > 0 ? 10 : 5,
          width: 1.5,
          fill: index > 0 ? "transparent" : colorOf(".line-0"),
        },
        stroke: colorOf(`.line-${index}`),
        dash: index > 0 ? [5, 3] : undefined,
      })),
    ],
  };
}

/** Nothing outside the line's data. */
function valueAt({ axes, data: [times, ...lines] }: Props, line: number, at: Millis): string {
  const value = lines[line]?.[countWhile(times, (time) => time <= at) - 1];
  const isKnown = typeof value === "number" && at <= (times.at(-1) ?? 0);
  return isKnown ? `: ${number(value)}${axes.unit ?? ""}` : "";
}

/** Values over time. The legend gives those under the pointer. */
export function Plot(props: Props): ReactNode {
  const { title, axes, data } = props;
  const clock = use(ClockContext);
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [pointed, setPointed] = useState<Millis>();

  useEffect(() => {
    const element = host.current as HTMLElement;
    const created = new uPlot(optionsFor(element, axes, clock, setPointed), undefined, element);
    plot.current = created;
    const resizes = new ResizeObserver(() =>
      created.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizes.observe(element);
    // The style sheet gives the element a transition of its colour, to tell of a change of theme.
    element.ontransitionend = () => created.redraw(false);
    return () => {
      resizes.disconnect();
      created.destroy();
    };
  }, [axes, clock]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other axes are a new, empty plot.
  useEffect(() => {
    const [times, ...values] = data;
    plot.current?.setData([times.map((time) => time - clock.zero), ...values]);
  }, [data, axes, clock]);

  return (
    <figure className={classNames("plot", axes.isScatter && "scatter")} aria-label={title}>
      <figcaption className="muted">
        <strong>{title}</strong>
        {axes.lines.map((line, index) => (
          <span key={line} className={`line-${index}`}>
            {line}
            {pointed !== undefined && valueAt(props, index, pointed)}
          </span>
        ))}
        {pointed !== undefined && <time>{clock.format(pointed)}</time>}
      </figcaption>
      <div ref={host} />
    </figure>
  );
}

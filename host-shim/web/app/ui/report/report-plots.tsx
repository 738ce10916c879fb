import { type ComponentProps, type ReactNode, useMemo } from "react";
import { binsOver, type Curve, gpuCurve, waitCurve, waitingCurve } from "../../report/outcome.ts";
import { HOUR, MINUTE, SECOND } from "../clock.ts";
import { Plot } from "../plot.tsx";
import type { Column } from "./report.tsx";

const BINS = 100;
/** Fewer, so that their dots stand apart. */
const WAIT_BINS = 40;
const WAIT_UNITS = [
  [" h", HOUR],
  [" min", MINUTE],
] as const;

const mostOf = (curves: Curve[]): number =>
  Math.max(1, ...curves.flat().map((value) => value ?? 0));

function plotsOf(columns: readonly Column[]): ComponentProps<typeof Plot>[] {
  const outcomes = columns.map(({ outcome }) => outcome);
  const from = Math.min(...outcomes.map((one) => one.from));
  const to = Math.max(...outcomes.map((one) => one.to));
  const axes = { from, to, lines: columns.map(({ name }) => name) };
  const [bins, waitBins] = [binsOver(from, to, BINS), binsOver(from, to, WAIT_BINS)];
  const waiting = outcomes.map((one) => waitingCurve(one, bins));
  const waits = outcomes.map((one) => waitCurve(one, waitBins));
  const [unit, size] = WAIT_UNITS.find(([, one]) => mostOf(waits) >= 3 * one) ?? [" s", SECOND];
  const scaled = waits.map((curve) => curve.map((wait) => wait && wait / size));
  return [
    {
      title: "GPU use",
      axes: { ...axes, most: 100, unit: " %" },
      data: [bins, ...outcomes.map((one) => gpuCurve(one, bins))],
    },
    {
      title: "Jobs not yet started",
      axes: { ...axes, most: mostOf(waiting) },
      data: [bins, ...waiting],
    },
    {
      title: "Longest wait, by arrival",
      axes: { ...axes, most: mostOf(scaled), unit, isScatter: true },
      data: [waitBins, ...scaled],
    },
  ];
}

export function ReportPlots({ columns }: { columns: readonly Column[] }): ReactNode {
  const plots = useMemo(() => plotsOf(columns), [columns]);
  return (
    <section className="panel plots" aria-label="Plots">
      {plots.map((plot) => (
        <Plot key={plot.title} {...plot} />
      ))}
    </section>
  );
}

import { Fragment, type ReactNode } from "react";
import type { Outcome } from "../../report/outcome.ts";
import { duration, number } from "../format.ts";
import { Said } from "../marks.tsx";
import { ReportPlots } from "./report-plots.tsx";

export interface Column {
  name: string;
  outcome: Outcome;
}

const MOST_UNSTARTED = 10;
const FIGURES = { median: "Median", mean: "Mean", p95: "95th", worst: "Worst" } as const;
const FIGURE_NAMES = Object.keys(FIGURES) as (keyof typeof FIGURES)[];

const TOTALS: Record<string, (outcome: Outcome) => string> = {
  "GPU use": ({ gpuUse }) => (gpuUse === undefined ? "–" : `${number(gpuUse)} %`),
  "Jobs that ran": ({ jobs }) =>
    `${number(jobs.filter(({ start }) => start !== undefined).length)} of ${number(jobs.length)}`,
  Evictions: ({ evictions }) => number(evictions),
  "Over a time of": ({ from, to }) => duration(to - from),
};

function Figures({ columns }: { columns: readonly Column[] }): ReactNode {
  const width = FIGURE_NAMES.length;
  return (
    <table aria-label="Figures">
      <thead>
        <tr>
          <td colSpan={2} />
          {columns.map(({ name }) => (
            <th key={name} colSpan={width} className="policy">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="sums">
        {Object.entries(TOTALS).map(([label, figure]) => (
          <tr key={label}>
            <th colSpan={2}>{label}</th>
            {columns.map(({ name, outcome }) => (
              <td key={name} colSpan={width} className="first">
                {figure(outcome)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      <tbody>
        <tr className="headings">
          <th>Waits</th>
          <th>Jobs</th>
          {columns.map(({ name }) => (
            <Fragment key={name}>
              {FIGURE_NAMES.map((figure, index) => (
                <th key={figure} className={index === 0 ? "first" : undefined}>
                  {FIGURES[figure]}
                </th>
              ))}
            </Fragment>
          ))}
        </tr>
        {columns[0]?.outcome.waits.map(({ label, jobs }, row) => (
          <tr key={label}>
            <th>{label}</th>
            <td className="muted">{number(jobs)}</td>
            {columns.map(({ name, outcome }) => (
              <WaitCells key={name} figures={outcome.waits[row]?.figures} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function WaitCells({ figures }: Pick<Outcome["waits"][number], "figures">): ReactNode {
  return FIGURE_NAMES.map((figure, index) => (
    <td key={figure} className={index === 0 ? "first" : undefined}>
      {figures ? duration(figures[figure]) : "–"}
    </td>
  ));
}

function Remarks({ name, outcome: { jobs, notes } }: Column): ReactNode {
  const unstarted = jobs.filter(({ start }) => start === undefined);
  const lines = [
    ...notes,
    ...unstarted
      .slice(0, MOST_UNSTARTED)
      .map((job) => `${job.name} did not run${job.why ? `: ${job.why}` : ""}`),
    ...(unstarted.length > MOST_UNSTARTED
      ? [`and ${number(unstarted.length - MOST_UNSTARTED)} more`]
      : []),
  ];
  if (lines.length === 0) return null;
  return (
    <details className="banner warn" open>
      <summary>
        {name}:{" "}
        {unstarted.length > 0
          ? `the waits leave out ${number(unstarted.length)} that did not run`
          : "remarks"}
      </summary>
      <pre>
        <Said>{lines.join("\n")}</Said>
      </pre>
    </details>
  );
}

/** The figures and the plots of one outcome, or of two side by side. Keep `columns` the same object. */
export function Report({
  columns,
  children,
}: {
  columns: readonly Column[];
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <section className="panel report" aria-label="Report">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
        <div tabIndex={0}>
          <Figures columns={columns} />
          {columns.map((column) => (
            <Remarks key={column.name} {...column} />
          ))}
          {children}
        </div>
      </section>
      <ReportPlots columns={columns} />
    </>
  );
}

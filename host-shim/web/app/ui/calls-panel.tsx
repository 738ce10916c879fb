import { type ReactNode, use, useMemo } from "react";
import type { Millis } from "../../binding/index.ts";
import type { CallList, CallRow, CallState } from "../frame/calls.ts";
import type { Totals } from "../replay/call-counts.ts";
import { countWhile } from "../replay/timeline.ts";
import type { Overview } from "../session.ts";
import { ClockContext } from "./clock.ts";
import { number } from "./format.ts";
import { Badge, Name, type Tone } from "./marks.tsx";
import { type ListControl, Panel } from "./panel.tsx";
import { Plot } from "./plot.tsx";
import { VirtualList } from "./virtual-list.tsx";

const TONES: Record<CallState, Tone> = {
  waiting: "warn",
  retrying: "warn",
  inFlight: "busy",
  succeeded: "good",
  merged: "quiet",
  skipped: "quiet",
  cancelled: "quiet",
  interrupted: "warn",
  failed: "bad",
};

function Call({ call }: { call: CallRow }): ReactNode {
  const { format } = use(ClockContext);
  const { at, state, kind, subject, id, tries, detail } = call;
  const details = [id && `call ${id}`, tries.length > 1 && `${tries.length} requests`, detail];
  return (
    <div className="call">
      <span className="muted">{at === undefined ? "now" : format(at, true)}</span>
      <Badge tone={TONES[state]}>{state === "inFlight" ? "in flight" : state}</Badge>
      <span>{kind}</span>
      <Name>{subject}</Name>
      <span className="summary muted" title={detail}>
        {details.filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}

interface ListProps {
  calls: CallList;
  control: ListControl;
  onSelect(key: string): void;
}

export function CallsPanel({ calls, control, onSelect }: ListProps): ReactNode {
  const { made, requests, retries } = calls.counts;
  const others = calls.others > 0 ? `, other writes: ${number(calls.others)}` : "";
  const summary = `made: ${number(made)}${others}, requests sent: ${number(requests)}, retries: ${number(retries)}`;
  return (
    <Panel title="Calls" summary={summary} control={control}>
      <VirtualList
        label="Calls"
        slice={calls}
        control={control}
        rowHeight={32}
        empty={made > 0 ? "No call waits. Earlier ones are not on record." : "No call so far."}
        isChosen={({ key }) => key === calls.selected?.key}
        onActivate={({ key }) => onSelect(key)}
      >
        {(call) => <Call call={call} />}
      </VirtualList>
    </Panel>
  );
}

/** The totals up to `at`, with the last value carried on to it. */
function totalsUntil(totals: Totals, at: Millis): [Millis[], number[], number[]] {
  const known = countWhile(totals.at, (time) => time <= at);
  const carried = (values: number[]): number[] => [
    ...values.slice(0, known),
    values[known - 1] ?? 0,
  ];
  return [[...totals.at.slice(0, known), at], carried(totals.requests), carried(totals.calls)];
}

interface TotalsProps {
  calls: CallList;
  overview: Overview;
  now: Millis;
}

/** The gap between the plot's lines is what the queue saved or still holds. */
export function CallTotals({ calls: { counts }, overview, now }: TotalsProps): ReactNode {
  const axes = useMemo(() => {
    const { start, end, totals } = overview;
    const most = Math.max(10, totals.calls.at(-1) ?? 0, totals.requests.at(-1) ?? 0);
    return { from: start, to: end, most, lines: ["requests sent", "calls made"] };
  }, [overview]);
  const figures = {
    waiting: counts.waiting,
    "in flight": counts.inFlight,
    succeeded: counts.success,
    merged: counts.overwritten,
    skipped: counts.skipped,
    failed: counts.failed,
  };
  return (
    <section className="panel totals" aria-label="Totals">
      <dl className="figures">
        {Object.entries(figures).map(([name, count]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{number(count)}</dd>
          </div>
        ))}
      </dl>
      <Plot title="So far" axes={axes} data={totalsUntil(overview.totals, now)} />
    </section>
  );
}

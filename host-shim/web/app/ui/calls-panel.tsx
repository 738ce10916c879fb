import { type ReactNode, use, useState } from "react";
import type { CallState } from "../replay/call-log.ts";
import type { CallRow, Frame } from "../replay/frame.ts";
import type { Overview } from "../session.ts";
import { CallsPlot } from "./calls-plot.tsx";
import { number, TimeFormatContext } from "./format.ts";
import { Badge, type Tone } from "./marks.tsx";
import { type ListControl, Panel } from "./panel.tsx";
import { VirtualList } from "./virtual-list.tsx";

const TONES: Record<CallState, Tone> = {
  waiting: "warn",
  retrying: "warn",
  inFlight: "busy",
  succeeded: "good",
  merged: "quiet",
  skipped: "quiet",
  cancelled: "quiet",
  failed: "bad",
  unanswered: "bad",
};

interface Props {
  frame: Frame;
  control: ListControl;
  overview: Overview;
}

function Call({ call, expanded }: { call: CallRow; expanded: boolean }): ReactNode {
  const format = use(TimeFormatContext);
  const body = call.body && JSON.stringify(call.body, null, 2);
  return (
    <div className="call">
      <span className="muted">{call.at === undefined ? "now" : format(call.at, true)}</span>
      <Badge tone={TONES[call.state]}>{call.state === "inFlight" ? "in flight" : call.state}</Badge>
      <span className="name" title={call.detail}>
        {call.kind} {call.subject} <span className="detail">{call.detail}</span>
      </span>
      {expanded && (
        <pre>
          {[call.request ?? "No request is on record.", body, call.detail && `→ ${call.detail}`]
            .filter(Boolean)
            .join("\n")}
        </pre>
      )}
    </div>
  );
}

export function CallsPanel({ frame, control, overview }: Props): ReactNode {
  const [expandedId, expand] = useState<string>();
  const { pendingCalls, inFlightCalls, results, calls, requests, retries } = frame.stats;
  const counts = {
    waiting: pendingCalls,
    "in flight": inFlightCalls,
    succeeded: results.success,
    merged: results.overwritten,
    skipped: results.skipped,
    failed: results.failed,
  };
  const made = calls.pod_binding + calls.pod_status_patch;
  const summary = `made: ${number(made)}, requests sent: ${number(requests)}, retries: ${number(retries)}`;
  return (
    <Panel title="Calls" summary={summary} control={control}>
      <div className="queue">
        <dl>
          {Object.entries(counts).map(([name, count]) => (
            <div key={name}>
              <dt className="muted">{name}</dt>
              <dd>{number(count)}</dd>
            </div>
          ))}
        </dl>
        <CallsPlot overview={overview} at={frame.at} />
        <VirtualList
          label="Calls"
          slice={frame.calls}
          control={control}
          rowHeight={32}
          empty={made > 0 ? "No call waits. Earlier ones are not on record." : "No call so far."}
          onActivate={({ id }) => expand(id === expandedId ? undefined : id)}
        >
          {(call) => <Call call={call} expanded={call.id === expandedId} />}
        </VirtualList>
      </div>
    </Panel>
  );
}

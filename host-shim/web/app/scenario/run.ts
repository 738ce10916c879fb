import { type Millis, simulate, type Verdict } from "../../binding/index.ts";
import type { Timeline } from "../replay/timeline.ts";

export interface Run extends Verdict {
  timeline: Timeline;
  /** When each `advance` and `settle` step ended. */
  waitEnds: Millis[];
}

/** Runs a scenario in the model cluster, and keeps what went into the module. */
export function runScenario(
  module: WebAssembly.Module,
  json: string,
  onEntry?: (count: number) => void,
): Run {
  const timeline: Timeline = { start: 0, end: 0, snapshot: [], entries: [], notes: [] };
  const waitEnds: Millis[] = [];
  let afterRestart = false;
  const verdict = simulate(module, json, ({ type, at, text }) => {
    timeline.start ||= at;
    timeline.end = at;
    if (type === "note") timeline.notes.push({ at, text });
    else if (type === "waited") waitEnds.push(at);
    else if (type === "restart") afterRestart = true;
    else {
      timeline.entries.push({ at, input: text, afterRestart });
      afterRestart = false;
      onEntry?.(timeline.entries.length);
    }
  });
  return { ...verdict, timeline, waitEnds };
}

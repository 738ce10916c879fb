export {
  type HistoryInput,
  type PlayedHistory,
  type PolicyReport,
  playHistory,
  type TextFile,
  type WaitFigures,
} from "./history.ts";
export type * from "./messages.ts";
export { Muster, MusterError, parseOutput } from "./muster.ts";
export type * from "./replies.ts";
export { type ModelEvent, ScenarioError, simulate, type Verdict } from "./simulate.ts";
export { compile } from "./wasm.ts";

import type { Millis } from "./messages.ts";
import { Instance, toBytes } from "./wasm.ts";

/** The scenario cannot be run. The message starts with the line, where one is at fault. */
export class ScenarioError extends Error {
  override readonly name = "ScenarioError";
}

export interface ModelEvent {
  /**
   * - `input`: `text` went into the module as one call.
   * - `restart`: a new instance of the module takes over.
   * - `note`: a `note` step with this text.
   * - `waited`: an `advance` or a `settle` step has ended.
   */
  type: "input" | "restart" | "note" | "waited";
  at: Millis;
  text: string;
}

export interface Verdict {
  /** The assertions that did not hold, each with its line. */
  failures: string[];
  /** Where the model departs from what the scenario asks for. */
  remarks: string[];
}

/** Runs a scenario, or kubectl's output, in the model cluster. The text is JSON. */
export function simulate(
  module: WebAssembly.Module,
  scenario: string | Uint8Array,
  onEvent?: (event: ModelEvent) => void,
): Verdict {
  const verdict: Verdict = { failures: [], remarks: [] };
  const instance = new Instance(module, (type, at, text) => {
    if (type === "refusal") throw new ScenarioError(text);
    if (type === "failure") verdict.failures.push(text);
    else if (type === "remarks") verdict.remarks = text.split("\n").slice(0, -1);
    else if (type !== "output" && type !== "diagnostic") onEvent?.({ type, at, text });
  });
  instance.feed(toBytes(scenario));
  instance.run((exports) => exports.muster_model_run());
  return verdict;
}

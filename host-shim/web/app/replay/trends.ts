import type { Millis, Muster } from "../../binding/index.ts";
import { groupId, groupName } from "./names.ts";
import type { Caption } from "./timeline.ts";

/** Running totals, in columns for the plot. */
export interface Totals {
  at: Millis[];
  calls: number[];
  requests: number[];
}

/** How many groups may be looked at in all, and how many more for each entry. */
const GROUP_BUDGET = { initial: 20_000, perEntry: 0.5 };

/** What changes over a whole timeline, from samples: the call totals, and the news of each gang. */
export class Trends {
  readonly totals: Totals = { at: [], calls: [], requests: [] };
  readonly news: Caption[] = [];
  readonly #messages = new Map<string, string>();
  #beforeRestart = { calls: 0, requests: 0 };
  #groupsSeen = 0;

  /** A new instance counts from 0. */
  onRestart(): void {
    const { calls, requests } = this.totals;
    this.#beforeRestart = { calls: calls.at(-1) ?? 0, requests: requests.at(-1) ?? 0 };
  }

  sample(muster: Muster, at: Millis, position: number): void {
    const { calls, requests, groups } = muster.query({ what: "stats" });
    this.totals.at.push(at);
    this.totals.calls.push(this.#beforeRestart.calls + calls.pod_binding + calls.pod_status_patch);
    this.totals.requests.push(this.#beforeRestart.requests + requests);

    if (this.#groupsSeen > GROUP_BUDGET.initial + GROUP_BUDGET.perEntry * position) return;
    this.#groupsSeen += groups;
    for (const { key, message } of muster.list("groups")) {
      if (!message || this.#messages.get(groupId(key)) === message) continue;
      this.#messages.set(groupId(key), message);
      this.news.push({ at, text: `${groupName(key)}: ${message}` });
    }
  }
}

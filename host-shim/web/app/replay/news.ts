import {
  type Group,
  type JobOutput,
  type Millis,
  type Muster,
  MusterError,
} from "../../binding/index.ts";
import { groupRow } from "../frame/groups.ts";
import { groupId, groupName } from "./names.ts";
import type { PodHistory } from "./pod-histories.ts";
import { type Caption, countWhile } from "./timeline.ts";

/** A gang's pods change one by one, and asking about the gang costs as much as all of them. */
const GATHERING_MS = 1000;

const list = new Intl.ListFormat("en-GB");

/** What happened to each gang, in sentences. */
export class News {
  readonly captions: Caption[] = [];
  /** When each gang first had its minimum, by name. Null if it never did. */
  readonly starts = new Map<string, Millis | null>();
  /** The first time that gangs kept room from one another. */
  deadlock?: Caption;
  /** The pod that changed last in each group, since the last gathering. */
  readonly #changed = new Map<string, PodHistory>();
  #changedSince = Infinity;
  readonly #said = new Map<string, string>();
  readonly #partial = new Set<string>();

  onChange(pod: PodHistory): void {
    if (!pod.group) return;
    this.#changed.delete(groupId(pod.group));
    this.#changed.set(groupId(pod.group), pod);
    this.#changedSince = Math.min(this.#changedSince, pod.states.at(-1)?.at ?? Infinity);
  }

  /** That a job has started is told of its pods, as a live view has no other way to learn it. */
  onJob({ event, key, message }: JobOutput, at: Millis): void {
    if (event !== "started") this.#tell({ at, text: `${groupName(key)}: ${message}` });
  }

  isDue(now: Millis): boolean {
    return now >= this.#changedSince + GATHERING_MS;
  }

  gather(muster: Muster): void {
    for (const { group: key, states } of this.#changed.values()) {
      if (!key) continue;
      const at = states.at(-1)?.at ?? 0;
      try {
        this.#onGroup(muster.query({ what: "group", key }), at);
      } catch (error) {
        if (!(error instanceof MusterError)) throw error;
        this.#partial.delete(groupName(key));
      }
    }
    this.#changed.clear();
    this.#changedSince = Infinity;
  }

  #onGroup(group: Group, at: Millis): void {
    const name = groupName(group.key);
    const { standing, reason, message } = groupRow(group);
    if (standing === "noGang" && !this.starts.has(name)) return;
    this.starts.set(name, this.starts.get(name) ?? (standing === "complete" ? at : null));
    if (standing === "complete") this.#say(name, at, "has started");
    else if (standing === "stuck") this.#say(name, at, `waits: ${message}`);
    else if (standing === "noGang") this.#say(name, at, "has ended");

    if (standing === "stuck" && reason === "Partial") this.#partial.add(name);
    else this.#partial.delete(name);
    if (this.#partial.size < 2 || this.deadlock) return;
    const gangs = list.format(this.#partial);
    const text = `Deadlock: ${gangs} each keep the room of some pods, and lack room for the rest.`;
    this.deadlock = { at, text };
    this.#tell(this.deadlock);
  }

  #say(name: string, at: Millis, what: string): void {
    if (this.#said.get(name) === what) return;
    this.#said.set(name, what);
    this.#tell({ at, text: `${name} ${what}` });
  }

  /** What is gathered may be a little older than what the module has said meanwhile. */
  #tell(caption: Caption): void {
    this.captions.splice(
      countWhile(this.captions, ({ at }) => at <= caption.at),
      0,
      caption,
    );
  }
}

/** A scenario as a flat list, in which each item is one Kubernetes object or one step. */
import { stringify } from "yaml";
import type { Millis } from "../../binding/index.ts";

export type Step = Record<string, unknown>;

function* eachDocument(json: string): Generator<Step> {
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (inString && character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "{" && depth++ === 0) start = index;
    else if (character === "}" && --depth === 0) yield JSON.parse(json.slice(start, index + 1));
    else if (depth === 0 && character?.trim()) throw new SyntaxError("expected an object");
  }
  if (depth !== 0) throw new SyntaxError("an object does not end");
}

/** The top-level objects. None if the text is not JSON, of which the model names the line. */
export function documentsIn(json: string): Step[] {
  try {
    return [...eachDocument(json)];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function flatten(item: Step | "settle" | null): Step[] {
  if (item === null) return [];
  if (item === "settle") return [{ settle: true }];
  if (item.kind || item.items || item.object) return [item];
  return Object.entries(item)
    .filter(([, value]) => value !== null)
    .flatMap(([name, value]) =>
      name === "steps" ? (value as Step[]).flatMap(flatten) : [{ [name]: value }],
    );
}

/** For documents that the model has accepted. */
export function stepsIn(documents: readonly Step[]): Step[] {
  return documents.flatMap(flatten);
}

export interface Manifest {
  kind?: string;
  metadata?: { name?: string; labels?: Record<string, string> };
  items?: (Manifest | null)[];
  /** Of a watch event. */
  object?: Manifest;
}

/** The Kubernetes objects among the steps, with those in lists and watch events. */
export function objectsIn(steps: readonly (Manifest | null)[]): Manifest[] {
  return steps.flatMap((step) => {
    if (step?.items || step?.object) return objectsIn(step.items ?? [step.object ?? null]);
    return step?.metadata ? [step] : [];
  });
}

/** As a scenario writes it, such as `1m30s`. */
export function durationText(millis: Millis): string {
  const parts = {
    h: Math.floor(millis / 3_600_000),
    m: Math.floor(millis / 60_000) % 60,
    s: Math.floor(millis / 1000) % 60,
    ms: millis % 1000,
  };
  return Object.entries(parts)
    .map(([unit, count]) => (count > 0 ? `${count}${unit}` : ""))
    .join("");
}

export function toJson(steps: readonly Step[]): string {
  return steps.map((step) => JSON.stringify(step)).join("\n");
}

export function toYaml(steps: readonly Step[]): string {
  // Version 1.1 quotes strings such as "no", which Kubernetes tools would take for booleans.
  const options = { version: "1.1", aliasDuplicateObjects: false } as const;
  return steps.map((step) => stringify(step, options)).join("---\n");
}

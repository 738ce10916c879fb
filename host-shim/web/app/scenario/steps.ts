/** A scenario as a flat list, in which each item is one Kubernetes object or one step. */
import { stringify } from "yaml";

export type Step = Record<string, unknown>;

/** Cuts JSON that the model has accepted into its top-level values. */
function* documentsIn(json: string): Generator<Step> {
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

export function parseSteps(json: string): Step[] {
  return [...documentsIn(json)].flatMap(flatten);
}

export function toJson(steps: readonly Step[]): string {
  return steps.map((step) => JSON.stringify(step)).join("\n");
}

export function toYaml(steps: readonly Step[]): string {
  // Version 1.1 quotes strings such as "no", which Kubernetes tools would take for booleans.
  const options = { version: "1.1", aliasDuplicateObjects: false } as const;
  return steps.map((step) => stringify(step, options)).join("---\n");
}

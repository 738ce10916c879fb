import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  type Node,
  visit,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { faultAt } from "./text.ts";

/** Text that is pasted from a web page has them, and would lose its structure in silence. */
const NO_BREAK_SPACE = /(^|:)\u00a0/;
const MISPLACED_SPACE = "a no-break space stands where a plain space belongs";

type Refuse = (node: unknown, cause: string) => never;

function checkKeys(map: YAMLMap, document: Document, refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key, value } of map.items) {
    if (isAlias(key)) continue;
    if (!isScalar(key) || key.value === null) {
      refuse(key ?? map, "a key must be text, not a map, a list or null");
    }
    const isMerge = typeof key.value === "symbol";
    const name = isMerge ? "<<" : String(key.value);
    const hint = map === document.contents ? '; is a "---" missing?' : "";
    if (seen.has(name)) refuse(key, `the key ${JSON.stringify(name)} is given twice${hint}`);
    if (isMerge && !isCollection(value) && !isAlias(value)) {
      refuse(key, "only maps can be merged with <<");
    }
    const merged = isMerge && seen.size > 0 && isNode(value) ? [value.toJS(document)].flat() : [];
    const own = merged.flatMap((one) => Object.keys(one ?? {})).find((one) => seen.has(one));
    if (own) {
      const advice = "and tools differ on which counts; put << first";
      refuse(key, `<< merges in the key "${own}" after the map's own, ${advice}`);
    }
    seen.add(name);
  }
}

export function causeOf(error: YAMLError, line: string): string {
  return NO_BREAK_SPACE.test(line) ? MISPLACED_SPACE : `this is not valid YAML: ${error.message}`;
}

/** Refuses what the library would read otherwise than kubectl does, or than its writer meant. */
export function refuseSurprises(document: Document, lineOf: (node: unknown) => number): void {
  const refuse: Refuse = (node, cause) => {
    throw faultAt(lineOf(node), cause);
  };
  const anchors = new Map<string, Node>();
  visit(document, {
    Node: (_key, node, ancestors) => {
      if (isAlias(node)) {
        const anchored = anchors.get(node.source);
        if (anchored && !ancestors.includes(anchored)) return;
        refuse(node, "this alias has no anchor before it in its document");
      }
      if (node.anchor) anchors.set(node.anchor, node);
      if (isMap(node)) checkKeys(node, document, refuse);
      if (isScalar(node) && node.type === "PLAIN" && NO_BREAK_SPACE.test(node.source ?? "")) {
        refuse(node, MISPLACED_SPACE);
      }
    },
  });
}

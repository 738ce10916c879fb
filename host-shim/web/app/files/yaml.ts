/**
 * Turns YAML into JSON with each value on its original line, so the module's errors name that line.
 * The rules are those of host-shim/native/files/yaml.cc, and tests/files/yaml-cases.json holds both
 * to them.
 */
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  type Scalar,
  type YAMLMap,
} from "yaml";
import { faultAt } from "./text.ts";
import { jsonLiteral } from "./yaml-scalar.ts";

const MAX_DEPTH = 128;

function scalarJson({ source = "", tag, type }: Scalar): string {
  const isText = tag ? !/^tag:yaml.org,2002:(int|float|bool|null)$/.test(tag) : type !== "PLAIN";
  return (isText ? undefined : jsonLiteral(source)) ?? JSON.stringify(source);
}

/** The keys and values, both in JSON, of the map or the list of maps that "<<" names. */
function mergedMembers(json: string, line: number): [string, string][] {
  return [JSON.parse(json)].flat().flatMap((map) => {
    if (typeof map !== "object" || map === null || Array.isArray(map)) {
      throw faultAt(line, "only maps can be merged with <<");
    }
    return Object.entries(map)
      .filter(([, value]) => value !== null)
      .map(([key, value]): [string, string] => [JSON.stringify(key), JSON.stringify(value)]);
  });
}

class Converter {
  readonly #lines: LineCounter;
  readonly #anchors = new Map<string, string>();
  #line = 1;
  /** Aliases can make a small file huge. */
  #allowance: number;

  constructor(lines: LineCounter, size: number) {
    this.#lines = lines;
    this.#allowance = 10 * size + (16 << 20);
  }

  document(root: unknown): string {
    this.#anchors.clear();
    if (!root || (isScalar(root) && scalarJson(root) === "null")) return "";
    return this.#moveTo(root) + this.#value(root, 0);
  }

  #value(node: unknown, depth: number): string {
    if (!isNode(node)) return "null";
    if (isAlias(node)) {
      const json = this.#anchors.get(node.source);
      if (json) return this.#spend(json, node);
      throw faultAt(this.#lineOf(node), "this alias has no anchor before it in its document");
    }
    const json = this.#content(node, depth);
    if (node.anchor) this.#anchors.set(node.anchor, this.#spend(json, node).replaceAll("\n", ""));
    return json;
  }

  #content(node: Node, depth: number): string {
    // Text that is pasted from a web page has them, and would lose its structure in silence.
    if (isScalar(node) && node.type === "PLAIN" && /(^|:)\u00a0/.test(node.source ?? "")) {
      throw faultAt(this.#lineOf(node), "a no-break space stands where a plain space belongs");
    }
    if (isScalar(node)) return scalarJson(node);
    if (depth === MAX_DEPTH) throw faultAt(this.#lineOf(node), "nested more than 128 deep");
    if (isMap(node)) return this.#map(node, depth + 1);
    const items = isSeq(node) ? node.items : [];
    return `[${items.map((item) => this.#moveTo(item) + this.#value(item, depth + 1))}]`;
  }

  /** A map's own members, then those that it merges in with "<<" and does not override. */
  #map(map: YAMLMap, depth: number): string {
    const keys = new Set<string>();
    const members: string[] = [];
    let merged: [string, string][] = [];
    for (const pair of map.items) {
      const line = this.#lineOf(pair.key);
      const key = this.#key(pair.key, depth);
      if (keys.has(key)) {
        const hint = depth === 1 ? '; is a "---" missing?' : "";
        throw faultAt(line, `the key ${key} is given twice${hint}`);
      }
      keys.add(key);
      if (key !== '"<<"' || !isScalar(pair.key) || pair.key.type !== "PLAIN") {
        members.push(`${this.#moveTo(pair.key)}${key}:${this.#value(pair.value, depth)}`);
        continue;
      }
      merged = mergedMembers(this.#onOneLine(pair.value, depth), line);
      const [own] = merged.find(([name]) => keys.has(name)) ?? [];
      if (own) {
        const advice = "and tools differ on which counts; put << first";
        throw faultAt(line, `<< merges in the key ${own} after the map's own, ${advice}`);
      }
    }
    for (const [key, value] of merged) {
      if (!keys.has(key)) members.push(`${key}:${value}`);
      keys.add(key);
    }
    return `{${members}}`;
  }

  #key(node: unknown, depth: number): string {
    const key = this.#onOneLine(node, depth);
    if (!/^([{[]|null$)/.test(key)) return key.startsWith('"') ? key : `"${key}"`;
    throw faultAt(this.#lineOf(node), "a key must be text, not a map, a list or null");
  }

  #onOneLine(node: unknown, depth: number): string {
    const line = this.#line;
    const json = this.#value(node, depth);
    this.#line = line;
    return json.replaceAll("\n", "");
  }

  #spend(json: string, node: Node): string {
    this.#allowance -= json.length;
    if (this.#allowance >= 0) return json;
    throw faultAt(this.#lineOf(node), "aliases expand to more than ten times the file and 16 MiB");
  }

  #lineOf(node: unknown): number {
    return isNode(node) && node.range ? this.#lines.linePos(node.range[0]).line : this.#line;
  }

  /** The space keeps a brace out of column 0, where it would start a new message. */
  #moveTo(node: unknown): string {
    const lines = Math.max(this.#lineOf(node) - this.#line, 0);
    this.#line += lines;
    return lines > 0 ? `${"\n".repeat(lines)} ` : "";
  }
}

/** By its first line. Text that is neither YAML nor JSON is left for the model to report. */
export function isYaml(text: string): boolean {
  return /^\s*(---|#|- |%YAML|\{\s*#|(\{\s*(?!"))?[\w./'"-]+ *:(\s|$))/.test(text);
}

export function yamlToJson(yaml: string): string {
  const lineCounter = new LineCounter();
  const converter = new Converter(lineCounter, yaml.length);
  // Files that were joined each bring their byte order mark.
  const documents = parseAllDocuments(yaml.replace(/^\ufeff+/gm, ""), {
    lineCounter,
    schema: "failsafe",
    resolveKnownTags: false,
    uniqueKeys: false, // Its own check takes quadratic time.
    prettyErrors: false,
  });
  const values = documents.map(({ errors: [error], contents }) => {
    if (!error) return converter.document(contents);
    throw faultAt(
      lineCounter.linePos(error.pos[0]).line,
      `this is not valid YAML: ${error.message}`,
    );
  });
  return values.join("");
}

/**
 * Turns YAML into JSON with each value on its original line, so the module's errors name that line.
 * tests/files/yaml-cases.json holds this, the program and kubectl to the same rules.
 */
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Tags,
} from "yaml";
import { faultAt } from "./text.ts";
import { causeOf, refuseSurprises } from "./yaml-checks.ts";

const MAX_DEPTH = 128;
const TOO_MANY_ALIASES = "aliases expand to more than ten times the file and 16 MiB";

function numberOrText(text: string): number | string {
  const digits = text.replace(/^[-+]|_/g, "").replace(/^0(?=[0-7]+$)/, "0o");
  return Number.isFinite(Number(digits)) ? (text.startsWith("-") ? -1 : 1) * Number(digits) : text;
}

/** kubectl reads YAML 1.1, but has Go's numbers, and takes `1:30` and dates for text. */
function kubectlTags(tags: Tags): Tags {
  const kept = tags.filter(
    (one) => typeof one === "object" && /:(map|seq|str|null|bool|merge)$/.test(one.tag),
  );
  const number = { default: true, test: /^[-+]?[.\d][-+.\w]*$/, resolve: numberOrText };
  return [
    ...kept,
    ...["int", "float"].map((name) => ({ ...number, tag: `tag:yaml.org,2002:${name}` })),
  ];
}

/** Writes the library's values, and looks at its nodes only for their lines. */
class Writer {
  readonly #lineOf: (node: unknown) => number;
  #line = 1;
  #allowance: number;

  constructor(lineOf: (node: unknown) => number, size: number) {
    this.#lineOf = lineOf;
    this.#allowance = 11 * size + (16 << 20);
  }

  document(document: Document): string {
    let value: unknown;
    try {
      value = document.toJS({ mapAsMap: true, maxAliasCount: 1e6 });
    } catch (error) {
      const { message } = error as Error;
      const cause = message.startsWith("Excessive alias") ? TOO_MANY_ALIASES : message;
      throw faultAt(this.#lineOf(document.contents), cause);
    }
    if (value === null) return "";
    return this.#moveTo(document.contents) + this.#value(value, document.contents, 0);
  }

  #value(value: unknown, node: unknown, depth: number): string {
    if (typeof value !== "object" || value === null) return this.#scalar(value);
    if (depth === MAX_DEPTH) throw faultAt(this.#line, "nested more than 128 deep");
    if (value instanceof Map) return this.#map(value, node, depth + 1);
    const nodes = isSeq(node) ? node.items : [];
    const items = (value as unknown[]).map(
      (item, index) => this.#moveTo(nodes[index]) + this.#value(item, nodes[index], depth + 1),
    );
    return `[${items}]`;
  }

  /** A map's own members, then those that it merges in. */
  #map(map: Map<unknown, unknown>, node: unknown, depth: number): string {
    const pairs = new Map(
      (isMap(node) ? node.items : []).map((pair) => [isScalar(pair.key) && pair.key.value, pair]),
    );
    const keys = [...new Set([...pairs.keys(), ...map.keys()])].filter((key) => map.has(key));
    const members = keys.map((key) => {
      const pair = pairs.get(key);
      const name = this.#moveTo(pair?.key) + this.#scalar(String(key));
      return `${name}:${this.#value(map.get(key), pair?.value, depth)}`;
    });
    return `{${members}}`;
  }

  #scalar(value: unknown): string {
    const json = JSON.stringify(value);
    this.#allowance -= json.length;
    if (this.#allowance < 0) throw faultAt(this.#line, TOO_MANY_ALIASES);
    return json;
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
  const lineOf = (node: unknown): number =>
    isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : 0;
  const writer = new Writer(lineOf, yaml.length);
  // Files that were joined each bring their byte order mark.
  const documents = parseAllDocuments(yaml.replace(/^\ufeff+/gm, ""), {
    lineCounter,
    schema: "yaml-1.1",
    customTags: kubectlTags,
    resolveKnownTags: false,
    uniqueKeys: false, // Its own check takes quadratic time.
    prettyErrors: false,
  });
  const values = documents.map((document) => {
    const [error] = document.errors;
    if (error) {
      const { line } = lineCounter.linePos(error.pos[0]);
      throw faultAt(line, causeOf(error, yaml.split("\n", line).at(-1) ?? ""));
    }
    refuseSurprises(document, lineOf);
    return writer.document(document);
  });
  return values.join("");
}

/** Turns YAML into JSON with each value on its original line, so the module's errors name that line. */
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
} from "yaml";
import { faultAt } from "./text.ts";

class JsonWriter {
  text = "";
  #line = 1;
  readonly #lines: LineCounter;

  constructor(lines: LineCounter) {
    this.#lines = lines;
  }

  write(node: unknown, document: Document): void {
    this.#moveTo(node);
    if (isSeq(node)) {
      this.#writeAll("[", node.items, "]", (item) => this.write(item, document));
    } else if (isMap(node) && node.items.every(({ key }) => isPlainKey(key))) {
      this.#writeAll("{", node.items, "}", ({ key, value }) => {
        this.#moveTo(key);
        this.text += `${JSON.stringify(String(key))}:`;
        this.write(value, document);
      });
    } else {
      this.text += JSON.stringify(this.#resolve(node, document));
    }
  }

  #writeAll<Item>(open: string, items: Item[], close: string, write: (item: Item) => void): void {
    this.text += open;
    items.forEach((item, index) => {
      if (index > 0) this.text += ",";
      write(item);
    });
    this.text += close;
  }

  /** A scalar, an alias or a map with a merge key. */
  #resolve(node: unknown, document: Document): unknown {
    try {
      return isNode(node) ? node.toJS(document) : null;
    } catch (error) {
      throw faultAt(this.#line, (error as Error).message);
    }
  }

  #moveTo(node: unknown): void {
    if (!isNode(node) || !node.range) return;
    const { line } = this.#lines.linePos(node.range[0]);
    // The space keeps a brace out of column 0, where it would start a new message.
    for (; this.#line < line; this.#line++) this.text += "\n ";
  }
}

function isPlainKey(key: unknown): boolean {
  return isScalar(key) && key.source !== "<<";
}

export function yamlToJson(yaml: string): string {
  const lineCounter = new LineCounter();
  const writer = new JsonWriter(lineCounter);
  for (const document of parseAllDocuments(yaml, {
    lineCounter,
    merge: true,
    prettyErrors: false,
  })) {
    const [error] = document.errors;
    if (error) throw faultAt(lineCounter.linePos(error.pos[0]).line, error.message);
    const isEmpty = isScalar(document.contents) && document.contents.value === null;
    if (!isEmpty) writer.write(document.contents, document);
  }
  return writer.text;
}

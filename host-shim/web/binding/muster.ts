import type { ErrorOutput, Input, Output, PodArgument, Query, State } from "./messages.ts";
import type { ListItems, Page, Replies, Scores } from "./replies.ts";
import { compile, Instance, toBytes } from "./wasm.ts";

/** Questions are answered at once, so one id serves them all. */
const QUESTION_ID = "muster.js";
const LARGEST_PAGE = 10_000;

/** The module refused a question. */
export class MusterError extends Error {
  override readonly name = "MusterError";
  readonly code: string;

  constructor(error: ErrorOutput) {
    super(error.message);
    this.code = error.code;
  }
}

/**
 * One instance of the module. It does no I/O and has no clock: the caller tells it the time and
 * performs its requests. After a `WebAssembly.RuntimeError`, discard it.
 */
export class Muster {
  readonly #instance: Instance;
  /** What came with the answer to a question, and is owed to the caller. */
  #unread = "";

  static async create(): Promise<Muster> {
    return new Muster(await compile());
  }

  constructor(module: WebAssembly.Module) {
    this.#instance = new Instance(module);
  }

  /** The ABI itself: JSON messages in, JSON Lines out. */
  call(input: string | Uint8Array): string {
    const output = this.#unread + this.#exchange(input);
    this.#unread = "";
    return output;
  }

  /** Sends the messages as one call. A bad message gives an `error` output, not an exception. */
  send(...messages: Input[]): Output[] {
    return parseOutput(this.call(messages.map((message) => JSON.stringify(message)).join("\n")));
  }

  query<Q extends Query>(query: Q): Replies[Q["what"]] {
    return this.#ask({ op: "query", ...query }) as Replies[Q["what"]];
  }

  /** All pages of a list. */
  list<What extends keyof ListItems>(what: What): ListItems[What][] {
    const items: ListItems[What][] = [];
    for (let total = 1; items.length < total; ) {
      const query = { op: "query", what, offset: items.length, limit: LARGEST_PAGE };
      const page = this.#ask(query) as Page<ListItems[What]>;
      items.push(...page.items);
      total = page.total;
    }
    return items;
  }

  score(pod: PodArgument, nodes: readonly string[]): Scores {
    return this.#ask({ op: "score", pod, nodes, explain: true }) as Scores;
  }

  snapshot(): State[] {
    const take = (fields: { page?: number }): State =>
      (this.#ask({ op: "snapshot", ...fields }) as { state: State }).state;
    const first = take({});
    return Array.from({ length: first.pages }, (_, page) => (page === 0 ? first : take({ page })));
  }

  /** Replaces the whole state. */
  restore(pages: readonly State[]): void {
    for (const state of pages) this.#ask({ op: "restore", state }, {});
  }

  #ask(operation: object, label: { id?: string } = { id: QUESTION_ID }): unknown {
    let value: unknown;
    let error: ErrorOutput | undefined;
    for (const output of parseOutput(this.#exchange(JSON.stringify({ ...operation, ...label })))) {
      if (output.out === "reply") value = output.value;
      else if (output.out === "error") error = output;
      else this.#unread += `${JSON.stringify(output)}\n`;
    }
    if (error) throw new MusterError(error);
    return value;
  }

  #exchange(input: string | Uint8Array): string {
    const bytes = toBytes(input);
    return this.#instance.run((exports) => {
      this.#instance.write(bytes);
      const length = exports.muster_call(bytes.length);
      return this.#instance.read(exports.muster_output(), length);
    });
  }
}

/** Parses what `call` returns. */
export function parseOutput(text: string): Output[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

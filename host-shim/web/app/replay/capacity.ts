import { type Millis, type Muster, MusterError, type Node } from "../../binding/index.ts";

/** What the nodes have had over a timeline. */
export class Capacity {
  /** Each change in the number of GPUs. */
  readonly changes: [at: Millis, gpus: number][] = [];
  /** The labels of the topology, widest first. */
  readonly levels = new Set<string>();
  readonly #gpus = new Map<string, number>();

  /** Looks at one object, which need not be a node. */
  check(muster: Muster, name: string, at: Millis): void {
    try {
      this.#update(muster.query({ what: "node", name }), at);
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      this.#set(name, 0, at);
    }
  }

  checkAll(muster: Muster, at: Millis): void {
    const nodes = muster.list("nodes");
    for (const node of nodes) this.#update(node, at);
    if (!muster.query({ what: "stats" }).ready) return;
    const present = new Set(nodes.map((node) => node.name));
    for (const name of this.#gpus.keys()) if (!present.has(name)) this.#set(name, 0, at);
  }

  #update({ name, allocatable, topology = {} }: Node, at: Millis): void {
    this.#set(name, allocatable.extended, at);
    for (const level of Object.keys(topology)) this.levels.add(level);
  }

  #set(name: string, gpus: number, at: Millis): void {
    const more = gpus - (this.#gpus.get(name) ?? 0);
    if (more === 0) return;
    this.changes.push([at, more]);
    this.#gpus.set(name, gpus);
  }
}

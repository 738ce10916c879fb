import type { Node, Resources } from "../../binding/index.ts";
import { compareNames } from "../replay/names.ts";
import type { Stays } from "../replay/stays.ts";

export interface Row {
  name: string;
  /** Its place in the topology, widest level first, such as "b1 / r2". */
  domain: string;
  /** Absent for a node that has gone, or that the module has not been told of. */
  allocatable?: Resources;
  isCordoned?: boolean;
}

/** The nodes by topology, and after them those that are only known by their pods. */
export function rowsOf(nodes: readonly Node[], stays: Stays, position: number): Row[] {
  const rows = new Map<string, Row>();
  for (const { name, known, topology = {}, allocatable, cordoned } of nodes) {
    const domain = Object.values(topology).join(" / ");
    if (known) rows.set(name, { name, domain, allocatable, isCordoned: cordoned });
  }
  const rank = ({ domain }: Row): number => (domain === "" ? 1 : 0);
  const known = [...rows.values()].sort(
    (a, b) => rank(a) - rank(b) || compareNames(a.domain, b.domain) || compareNames(a.name, b.name),
  );
  const others = [...stays.byNode]
    .filter(([name, [first]]) => !rows.has(name) && first && first.bound.position <= position)
    .map(([name]) => name)
    .sort(compareNames);
  return [...known, ...others.map((name) => ({ name, domain: "unknown" }))];
}

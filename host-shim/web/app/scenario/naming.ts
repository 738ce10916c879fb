/** Names for what is added to a scenario. */
import type { Addition } from "./additions.ts";

export function namesInUse(
  known: readonly string[],
  additions: readonly Addition[],
  type: Addition["type"],
): Set<string> {
  const added = additions.filter((addition) => addition.type === type);
  return new Set([...known, ...added.map(({ name }) => name)]);
}

export function freeName(stem: string, inUse: ReadonlySet<string>): string {
  let serial = 1;
  while (inUse.has(`${stem}-${serial}`)) serial++;
  return `${stem}-${serial}`;
}

/** A name must also serve as the value of a label. */
export function faultInName(name: string, inUse?: ReadonlySet<string>): string | undefined {
  if (inUse?.has(name)) return `${name} is in use. ${freeName(name, inUse)} is free.`;
  if (/^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/.test(name)) return undefined;
  return "Use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end.";
}

export function faultInLabel(value: string): string | undefined {
  if (/^[a-z\d]([-.\w]{0,61}[a-z\d])?$/i.test(value)) return undefined;
  return "Use up to 63 letters, digits, hyphens, dots and underscores.";
}

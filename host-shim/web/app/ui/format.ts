import type { Millis } from "../../binding/index.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function number(value: number): string {
  return NUMBER.format(value);
}

/** Such as "3 pods". */
export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function duration(millis: Millis): string {
  if (millis < 2 * MINUTE) return `${Math.max(0, Math.round(millis / SECOND))} s`;
  if (millis < 2 * HOUR) return `${Math.round(millis / MINUTE)} min`;
  return millis < 2 * DAY ? `${number(millis / HOUR)} h` : `${number(millis / DAY)} days`;
}

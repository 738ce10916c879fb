import { createContext } from "react";
import type { Millis } from "../../binding/index.ts";

export type TimeFormat = (at: Millis, precise?: boolean) => string;

const pad = (value: number, digits = 2): string => String(Math.floor(value)).padStart(digits, "0");
const fraction = (at: Millis, precise?: boolean): string =>
  precise ? `.${pad(at % 1000, 3)}` : "";

/** For a real cluster: the time of day, in the reader's time zone. */
export const timeOfDay: TimeFormat = (at, precise) =>
  new Date(at).toLocaleTimeString("en-GB") + fraction(at, precise);

/** For a scenario, whose dates mean nothing. */
export function timeSince(start: Millis): TimeFormat {
  return (at, precise) => {
    const seconds = Math.max(0, at - start) / 1000;
    const minutes =
      seconds >= 3600
        ? `${pad(seconds / 3600, 1)}:${pad((seconds / 60) % 60)}`
        : pad(seconds / 60, 1);
    return `${minutes}:${pad(seconds % 60)}${fraction(at - start, precise)}`;
  };
}

export const TimeFormatContext = createContext<TimeFormat>(timeOfDay);

export function duration(millis: Millis): string {
  const seconds = Math.max(0, Math.ceil(millis / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function number(value: number): string {
  return NUMBER.format(value);
}

/** How the page writes and reads times. */
import { createContext } from "react";
import type { Millis } from "../../binding/index.ts";

export interface Clock {
  /** Ticks of an axis are at round distances from it. */
  zero: Millis;
  format(at: Millis, precise?: boolean): string;
  /** For an axis whose ticks are `spacing` apart. */
  tick(at: Millis, spacing: Millis): string;
  /** Reads what `format` writes, also without the seconds or the date. NaN for anything else. */
  parse(text: string, near: Millis): Millis;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Round distances for the ticks of a time axis. */
export const TICK_SPACINGS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364].map((count) => count * DAY),
].sort((a, b) => a - b);

const pad = (value: number, digits = 2): string => String(Math.floor(value)).padStart(digits, "0");
const fraction = (at: Millis, precise?: boolean): string =>
  precise ? `.${pad(at % 1000, 3)}` : "";

function dateOf(at: Millis): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

function timeOf(at: Millis): string {
  const date = new Date(at);
  return `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}`;
}

/** For a real cluster, in the reader's time zone. Dates are left out only within its one day. */
export function wallClock(start: Millis, end: Millis): Clock {
  const onlyDay = dateOf(start) === dateOf(end) ? dateOf(start) : "";
  return {
    zero: new Date(start).setHours(0, 0, 0, 0),
    format: (at, precise) =>
      (dateOf(at) === onlyDay ? "" : `${dateOf(at)} `) + timeOf(at) + fraction(at, precise),
    tick: (at, spacing) => {
      const time = timeOf(at).slice(0, spacing < MINUTE ? 8 : 5);
      const day = new Date(at).toLocaleDateString("en-GB", { day: "numeric", month: "short" });
      return spacing >= DAY || /^[0:]+$/.test(time) ? day : time;
    },
    parse: (text, near) => {
      const [, date = dateOf(near), hours = "", rest] =
        /^\s*(\d{4}-\d\d-\d\d)?[ T]*(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s*$/.exec(text) ?? [];
      return rest ? new Date(`${date}T${hours.padStart(2, "0")}${rest}`).getTime() : Number.NaN;
    },
  };
}

/** For a scenario, whose dates mean nothing. */
export function stopwatch(start: Millis): Clock {
  const format = (at: Millis, precise?: boolean): string => {
    const time = Math.abs(at - start);
    const minutes =
      time >= HOUR ? `${pad(time / HOUR, 1)}:${pad((time / MINUTE) % 60)}` : pad(time / MINUTE, 1);
    return `${at < start ? "−" : ""}${minutes}:${pad((time / SECOND) % 60)}${fraction(time, precise)}`;
  };
  return {
    zero: start,
    format,
    tick: (at, spacing) => {
      if (spacing < HOUR) return format(at);
      return spacing < DAY ? `${(at - start) / HOUR} h` : `${(at - start) / DAY} d`;
    },
    parse: (text) => {
      if (!/^\s*(\d+:){0,2}\d+(\.\d+)?\s*$/.test(text)) return Number.NaN;
      const seconds = text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
      return start + Math.round(seconds * SECOND);
    },
  };
}

/** The module's messages give times in UTC. */
export function retimed(text: string, clock: Clock): string {
  return text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => clock.format(Date.parse(time)));
}

export const ClockContext = createContext<Clock>(stopwatch(0));

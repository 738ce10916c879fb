import type { Millis } from "../../binding/index.ts";

export interface Window {
  from: Millis;
  to: Millis;
}

const LEAST_SPAN = 10_000;
/** A timeline is not squeezed by more than this, unless what lies outside it is within a day. */
const MOST_STRETCH = 3;
const DAY = 86_400_000;
/** Where the present stands in a window that follows it. */
const PRESENT_AT = 0.4;

/** The timeline, with what had started before it and what is expected after it. */
export function wholeWindow(timeline: Window, known: Window): Window {
  const reach = Math.max(MOST_STRETCH * (timeline.to - timeline.from), DAY);
  const to = Math.max(timeline.to, Math.min(known.to, timeline.to + reach));
  const before = Math.max((to - timeline.from) / 2, DAY / 24);
  const from = Math.min(timeline.from, Math.max(known.from, timeline.from - before));
  const span = Math.max(to - from, LEAST_SPAN);
  return { from, to: Math.max(from + 1.02 * span, timeline.to + 0.1 * span) };
}

/** Each step of `zoom` halves the span. Below 0 it doubles it. */
export function zoomed(whole: Window, zoom: number, now: Millis): Window {
  const span = Math.max((whole.to - whole.from) / 2 ** zoom, LEAST_SPAN / 10);
  const from = Math.max(whole.from, Math.min(now - PRESENT_AT * span, whole.to - span));
  return { from, to: from + span };
}

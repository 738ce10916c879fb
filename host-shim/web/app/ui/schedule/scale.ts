import type { Millis } from "../../../binding/index.ts";
import type { Window } from "../../schedule/window.ts";
import { type Clock, DAY, TICK_SPACINGS } from "../clock.ts";

/** From the left edge, in percent. A time outside the window is at its edge. */
export function percentOf(at: Millis, { from, to }: Window): number {
  return 100 * Math.max(0, Math.min((at - from) / (to - from), 1));
}

export function ticksOf({ from, to }: Window, clock: Clock): { at: Millis; text: string }[] {
  const mostTicks = 8;
  const spacing = TICK_SPACINGS.find((one) => (to - from) / one <= mostTicks) ?? 3640 * DAY;
  const first = clock.zero + Math.ceil((from - clock.zero) / spacing) * spacing;
  return Array.from({ length: Math.ceil((to - first) / spacing) }, (_, index) => {
    const at = first + index * spacing;
    return { at, text: clock.tick(at, spacing) };
  });
}

/** The small marks that the views share. None depends on colour alone. */
import { type ReactNode, use } from "react";
import { ClockContext, retimed } from "./clock.ts";

export type Tone = "good" | "busy" | "warn" | "bad" | "quiet";

const GLYPHS: Record<Tone, string> = { good: "✓", busy: "●", warn: "▲", bad: "✕", quiet: "○" };

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      <span aria-hidden="true">{GLYPHS[tone]}</span> {children}
    </span>
  );
}

/** Long names differ at their ends, so it is the start that is cut. */
export function Name({ children }: { children: string }): ReactNode {
  return (
    <span className="name" title={children}>
      <bdi>{children}</bdi>
    </span>
  );
}

/** A message of the module, with its times as the page gives them. */
export function Said({ children }: { children: string }): ReactNode {
  return retimed(children, use(ClockContext));
}

export type Fill = "solid" | "striped" | "hollow";

interface BarProps {
  whole: number;
  parts: Partial<Record<Fill, number>>;
  /** Where to draw a line across the bar, and a dotted one. */
  mark?: number;
  softMark?: number;
}

/** A picture of numbers that the text beside it gives too. */
export function Bar({ whole, parts, mark, softMark }: BarProps): ReactNode {
  const percent = (amount: number): string => `${whole > 0 ? (100 * amount) / whole : 0}%`;
  return (
    <div className="bar" aria-hidden="true">
      {Object.entries(parts).map(
        ([fill, amount]) =>
          amount > 0 && <span key={fill} className={fill} style={{ width: percent(amount) }} />,
      )}
      {mark !== undefined && <i style={{ left: percent(mark) }} />}
      {softMark !== undefined && <i className="soft" style={{ left: percent(softMark) }} />}
    </div>
  );
}

/** Names a part of a bar. */
export function Key({ fill, children }: { fill: Fill; children: ReactNode }): ReactNode {
  return (
    <span className="key">
      <span className={`swatch ${fill}`} />
      {children}
    </span>
  );
}

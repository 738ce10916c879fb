import type { ReactNode } from "react";
import type { Share } from "../../frame/queue.ts";
import { number } from "../format.ts";
import { Bar, Key, Name } from "../marks.tsx";

function textOf({ used, unit, guaranteed, limit }: Share): string {
  const bounds = [
    guaranteed !== undefined && `${number(guaranteed)} guaranteed`,
    limit !== undefined && `limit ${number(limit)}`,
  ];
  return [`${number(used)} ${unit} in use`, ...bounds].filter(Boolean).join(", ");
}

/** Each team's use against its guarantee and its limit. Bars of one unit have one scale. */
export function Shares({ shares }: { shares: readonly Share[] }): ReactNode {
  const wholeOf = (unit: string): number =>
    Math.max(
      ...shares
        .filter((share) => share.unit === unit)
        .map(({ used, held, asked, guaranteed = 0, limit }) =>
          Math.max(used + held, guaranteed, limit ?? used + held + asked),
        ),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section className="shares" aria-label="Teams" tabIndex={0}>
      <p className="legend muted">
        <strong>Teams</strong>
        <Key fill="solid">in use</Key>
        <Key fill="hollow">waiting</Key>
        <span className="soft-mark">guarantee</span>
        <span className="mark">limit</span>
      </p>
      <ul>
        {shares.map((share) => {
          const { queue, unit, used, held, asked, guaranteed, limit } = share;
          const whole = wholeOf(unit);
          return (
            <li key={`${queue} ${unit}`}>
              <Name>{queue}</Name>
              <span className="muted">{textOf(share)}</span>
              <Bar
                whole={whole}
                parts={{ solid: used, hollow: Math.min(held + asked, whole - used) }}
                softMark={guaranteed}
                mark={limit}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

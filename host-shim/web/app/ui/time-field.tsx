import { type ReactNode, use, useState } from "react";
import type { Millis } from "../../binding/index.ts";
import { ClockContext } from "./clock.ts";

interface Props {
  at: Millis;
  onPause(): void;
  onSeek(at: Millis): void;
}

/** Shows the time, and takes a typed one. */
export function TimeField({ at, onPause, onSeek }: Props): ReactNode {
  const clock = use(ClockContext);
  const [typed, setTyped] = useState<string>();
  const shown = clock.format(at, true);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSeek(clock.parse(typed ?? shown, at));
        setTyped(undefined);
      }}
    >
      <input
        className="clock"
        aria-label="Go to time"
        title="Type a time, and press Enter"
        style={{ width: `${Math.max(shown.length, 9) + 2}ch` }}
        value={typed ?? shown}
        onFocus={({ target }) => {
          onPause();
          target.select();
        }}
        onChange={({ target }) => {
          const isTime = !Number.isNaN(clock.parse(target.value, at));
          target.setCustomValidity(isTime ? "" : `Type a time such as ${clock.format(at)}`);
          setTyped(target.value);
        }}
        onBlur={({ target }) => {
          target.setCustomValidity("");
          setTyped(undefined);
        }}
      />
    </form>
  );
}

import { type ReactNode, use } from "react";
import type { CallRow } from "../frame/calls.ts";
import { type Clock, ClockContext } from "./clock.ts";

const json = (value: object): string => JSON.stringify(value, null, 2);

function textOf({ tries, asked, expected, state, detail }: CallRow, clock: Clock): string {
  const parts = tries.map(({ at, request, body, answer = "no answer yet" }) =>
    [`${clock.format(at, true)} ${request}`, body && json(body), `→ ${answer}`]
      .filter(Boolean)
      .join("\n"),
  );
  if (tries.length === 0) parts.push("No request is on record.");
  if (tries.length === 0 && asked) parts.push(`The call was:\n${json(asked)}`);
  if (expected) parts.push(`Once it is stored, the pod's status is:\n${json(expected)}`);
  return [...parts, `The call: ${state === "inFlight" ? "in flight" : state} ${detail}`].join(
    "\n\n",
  );
}

/** The chosen call's requests, with their bodies and answers. */
export function CallDetails({ call }: { call?: CallRow }): ReactNode {
  const clock = use(ClockContext);
  return (
    <section className="panel request" aria-label="Requests">
      {call ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <pre tabIndex={0}>{textOf(call, clock)}</pre>
      ) : (
        <p className="empty muted">Choose a call to see its requests.</p>
      )}
    </section>
  );
}

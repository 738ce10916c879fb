/** Reads the files that `muster run --record` writes. */
import type { Input, Millis, State } from "../../binding/index.ts";
import type { Timeline } from "../replay/timeline.ts";
import { faultAt, readText, wholeLines } from "./text.ts";

interface Line {
  version?: unknown;
  startedAt?: unknown;
  state?: State;
  in?: unknown;
  hash?: string;
}

export function isRecording(start: string): boolean {
  return /^\s*\{[^\n]*"format"\s*:\s*"muster-recording"/.test(start);
}

function parseLine(text: string, number: number): Line {
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw faultAt(number, `this is not JSON: ${(error as Error).message}`);
  }
}

function startOf(header: Line): Millis {
  if (header.version !== 1 && header.version !== 2) {
    throw faultAt(1, `this page reads recordings of versions 1 and 2, not ${header.version}`);
  }
  if (typeof header.startedAt !== "number") throw faultAt(1, "startedAt must be a number");
  return header.startedAt;
}

function timeAfter(messages: readonly (Input | null)[], before: Millis): Millis {
  let time = before;
  for (const message of messages) {
    if ((message?.op === "clock" || message?.op === "tick") && message.now > time) {
      time = message.now;
    }
  }
  return time;
}

export async function readRecording(
  file: Blob,
  onRead?: (share: number) => void,
): Promise<Timeline> {
  const timeline: Timeline = { start: 0, end: 0, snapshot: [], entries: [], notes: [] };
  let number = 0;
  let hasHeader = false;
  for await (const text of wholeLines(readText(file, { onRead, mayBeCut: true }))) {
    number++;
    if (text.trim() === "") continue;
    const line = parseLine(text, number);
    if (!hasHeader) {
      hasHeader = true;
      timeline.start = timeline.end = startOf(line);
    } else if (line.state && timeline.entries.length === 0) {
      timeline.snapshot.push(line.state);
    } else if (Array.isArray(line.in)) {
      timeline.end = timeAfter(line.in, timeline.end);
      // Without `origin`, the line in an error is that of the refused message.
      const messages = line.in.filter((message) => message?.op !== "origin");
      const input = messages.map((message) => JSON.stringify(message)).join("\n");
      timeline.entries.push({ at: timeline.end, input, hash: line.hash });
    } else {
      throw faultAt(number, 'expected an entry, {"in":[…]}');
    }
  }
  if (timeline.snapshot.length !== timeline.snapshot[0]?.pages) {
    throw faultAt(timeline.snapshot.length + 2, "the recording's snapshot is not whole");
  }
  return timeline;
}

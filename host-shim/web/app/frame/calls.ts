import { type Millis, type Muster, MusterError, type PodRef } from "../../binding/index.ts";
import type { Counts } from "../replay/call-counts.ts";
import { CALL_KINDS, type CallRecord, type Outcome, trackOf } from "../replay/call-log.ts";
import { podName } from "../replay/names.ts";
import { countWhile } from "../replay/timeline.ts";
import { type ListView, type Slice, slice } from "./slice.ts";

export type CallState = Outcome | "waiting" | "retrying" | "inFlight";

export interface CallRow extends Pick<CallRecord, "kind" | "subject" | "id" | "asked"> {
  key: string;
  at?: Millis;
  state: CallState;
  detail: string;
  tries: { at: Millis; request: string; body?: object; answer?: string }[];
  /** The pod's status once this patch, which the module made and has not sent, is stored. */
  expected?: object;
}

export interface CallList extends Slice<CallRow> {
  counts: Counts & { waiting: number; inFlight: number };
  /** Requests that the module does not count as calls, such as Events and deletions. */
  others: number;
  selected?: CallRow;
}

function rowOf(record: CallRecord, key: string, position: number): CallRow {
  const { at, kind, subject, id, asked, ending } = record;
  const tries = record.tries
    .filter((one) => one.position <= position)
    .map(({ at, request, body, answer }) => {
      const isAnswered = answer && answer.position <= position;
      return { at, request, body, answer: isAnswered ? answer.text : undefined };
    });
  const row = { key, at, kind, subject, id, asked, tries };
  if (ending && ending.position <= position) {
    return { ...row, state: ending.outcome, detail: ending.detail };
  }
  const last = tries.at(-1);
  if (!last) return { ...row, state: "waiting", detail: "" };
  return { ...row, state: last.answer ? "retrying" : "inFlight", detail: last.answer ?? "" };
}

function expectedStatus(muster: Muster, pod: PodRef): object | undefined {
  try {
    return muster.query({ what: "pod", pod }).status;
  } catch (error) {
    if (error instanceof MusterError) return undefined;
    throw error;
  }
}

/** The calls that the log lacks, which the module made or which left before it began, and then the log, newest first. */
function callRows(
  muster: Muster,
  log: readonly CallRecord[],
  position: number,
  selectedKey?: string,
): CallRow[] {
  const logged: CallRow[] = [];
  const open = new Set<string>();
  for (let index = countWhile(log, (one) => one.position <= position) - 1; index >= 0; index--) {
    const record = log[index] as CallRecord;
    const row = rowOf(record, String(index), position);
    logged.push(row);
    if (record.ending && record.ending.position <= position) continue;
    open.add(`${trackOf(record)} ${row.state === "waiting"}`);
  }
  const unlogged = muster.list("calls").flatMap(({ pod, calls }) =>
    calls.flatMap(({ type, state, failures }): CallRow[] => {
      const subject = podName(pod);
      const key = `${trackOf({ subject, type })} ${state === "waiting"}`;
      if (open.has(key)) return [];
      const isShown = key === selectedKey && type === "pod_status_patch";
      const expected = isShown ? expectedStatus(muster, pod) : undefined;
      const detail = failures > 0 ? `try ${failures + 1}` : "";
      return [{ key, kind: CALL_KINDS[type], subject, state, detail, tries: [], expected }];
    }),
  );
  return [...unlogged, ...logged];
}

export function callList(
  muster: Muster,
  log: readonly CallRecord[],
  position: number,
  view: ListView,
  selectedKey?: string,
): Omit<CallList, "counts"> {
  const rows = callRows(muster, log, position, selectedKey);
  const textOf = (row: CallRow): string =>
    `${row.subject} ${row.kind} ${row.state} ${row.detail} call=${row.id}`;
  const others = log.filter((record) => !record.type && record.position <= position).length;
  return {
    ...slice(rows, view, textOf),
    others,
    selected: rows.find((row) => row.key === selectedKey),
  };
}

import assert from "node:assert/strict";
import type { Frame } from "../app/frame/frame.ts";
import { type Edit, noChanges, withEdit } from "../app/scenario/changes.ts";
import { Session } from "../app/session.ts";
import { readSource, wasm } from "./support.ts";

const WHOLE = { search: "", offset: 0 };
const LISTS = { groups: WHOLE, nodes: WHOLE, calls: WHOLE, pods: WHOLE };

export const TWO_JOBS = readSource("host-shim/web/app/examples/two-jobs.yaml");

export function open(content: BlobPart): Promise<Session> {
  return Session.open(wasm, new Blob([content]));
}

export async function edit(scenario: string, ...edits: Edit[]): Promise<Session> {
  const baseline = (await open(scenario)).overview().scenario?.baseline;
  assert.ok(baseline);
  const changes = edits.reduce(withEdit, noChanges(baseline));
  return Session.open(wasm, new Blob([scenario]), { changes });
}

type WholeFrame = Frame & Required<Pick<Frame, keyof typeof LISTS>>;

export function frameAt(session: Session, seconds = Infinity, pod?: string): WholeFrame {
  const { start, end } = session.overview();
  const cursor = { at: Math.min(start + 1000 * seconds, end) };
  return session.frame(cursor, { ...LISTS, selection: { pod } }) as WholeFrame;
}

export function boundByGroup(session: Session, seconds?: number): Record<string, number> {
  const { rows } = frameAt(session, seconds).groups;
  return Object.fromEntries(rows.map(({ key, counts }) => [key.name, counts.bound]));
}

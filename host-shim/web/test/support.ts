import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { compile, type Input, Muster } from "../binding/index.ts";

export const START = Date.UTC(2026, 0, 5, 14);

export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export function readSource(path: string): string {
  return readFileSync(inRepository(path), "utf8");
}

export const wasm = await compile(
  pathToFileURL(inRepository("host-shim/web/dist/muster-web.wasm")),
);

export const YAML_CASES: { read: [string, unknown][]; refused: [string, string][] } = JSON.parse(
  readSource("tests/files/yaml-cases.json"),
);

interface TestPod {
  kind: "Pod";
  metadata: { namespace: string; name: string; uid: string; labels?: object; annotations?: object };
  spec: object;
  status?: object;
}

export function pod(name: string, gang?: { name: string; minimum: number }): TestPod {
  const membership = gang && {
    labels: { "muster.sched/group": gang.name },
    annotations: { "muster.sched/min-count": String(gang.minimum) },
  };
  const containers = [{ name: "main", resources: { requests: { cpu: "1" } } }];
  return {
    kind: "Pod",
    metadata: { namespace: "ml", name, uid: `uid-${name}`, ...membership },
    spec: { schedulerName: "muster", containers },
  };
}

/** A recording that starts from the instance's present state. */
export function recordingOf(muster: Muster, calls: Input[][], start: number): string {
  const lines = [
    { format: "muster-recording", version: 1, startedAt: start },
    ...muster.snapshot().map((state) => ({ state })),
    ...calls.map((messages) => ({ in: messages })),
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

/** A recording whose snapshot is the state after `before`, with one call a second after that. */
export function recording(before: Input[], calls: Input[][] = [], start: number = START): string {
  const muster = new Muster(wasm);
  muster.send({ op: "clock", now: start }, ...before);
  const timed = calls.map((messages, index): Input[] => [
    { op: "clock", now: start + 1000 * (index + 1) },
    ...messages,
  ]);
  return recordingOf(muster, timed, start);
}

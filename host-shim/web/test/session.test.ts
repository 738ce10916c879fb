import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { yamlToJson } from "../app/files/yaml.ts";
import { Replayer } from "../app/replay/replayer.ts";
import { runScenario } from "../app/scenario/run.ts";
import type { Session } from "../app/session.ts";
import type { Input } from "../binding/index.ts";
import { boundByGroup, edit, frameAt, open, TWO_JOBS } from "./sessions.ts";
import { inRepository, pod, readSource, recording, START, wasm } from "./support.ts";

const GPU_NODE = { cpu: 16, memoryGi: 64, gpus: 2 };

test("each example scenario holds, and its export replays to the same end", async () => {
  const names = readdirSync(inRepository("tests/scenarios")).filter((name) =>
    /\.(yaml|json)$/.test(name),
  );
  assert.notEqual(names.length, 0);
  for (const text of [TWO_JOBS, ...names.map((name) => readSource(`tests/scenarios/${name}`))]) {
    const session = await open(text);
    assert.deepEqual(session.overview().scenario?.failures, [], text);
    assert.deepEqual(frameAt(await open(session.exported())), frameAt(session), text);
  }
});

test("seeking back by way of checkpoints gives the state of the first pass", () => {
  for (const text of [TWO_JOBS, readSource("tests/scenarios/restart-while-held.yaml")]) {
    const { timeline } = runScenario(wasm, yamlToJson(text));
    const replayer = new Replayer(wasm, timeline, 1000);
    const view = (): unknown[] => [
      replayer.muster.query({ what: "stats" }),
      replayer.muster.list("pods"),
    ];
    const views = timeline.entries.map(() => {
      replayer.explore();
      return view();
    });
    for (let position = views.length; position > 0; position--) {
      replayer.seek(position);
      assert.deepEqual(view(), views[position - 1]);
    }
  }
});

test("a restart in a scenario starts a new instance", async () => {
  const node = { kind: "Node", metadata: { name: "n1" }, status: { capacity: { cpu: "4" } } };
  const steps = [node, pod("a"), { advance: "5s" }, { fault: "restart" }, { advance: "5s" }];
  const session = await open(JSON.stringify({ steps }));
  assert.deepEqual(
    [4, 9].map((seconds) => frameAt(session, seconds).stats.requests),
    [1, 0],
  );
  assert.equal(session.overview().totals.requests.at(-1), 1);
});

test("a call is waiting, in flight, merged, skipped or failed, as of each moment", async () => {
  const patch = (id: string, nominatedNodeName: string): Input => ({
    op: "enqueue",
    id,
    call: { type: "pod_status_patch", pod: pod("a"), nominatedNodeName },
  });
  const session = await open(
    recording(
      [pod("a")],
      [
        [patch("nothing", "")],
        [patch("first", "n1"), patch("second", "n2")],
        [{ op: "tick", now: START + 3000 }],
        [{ op: "response", request: 1, status: 403, body: '{"message":"not yours"}' }],
      ],
    ),
  );
  const states = (seconds: number): string[] =>
    frameAt(session, seconds).calls.rows.map((row) => row.state);
  assert.deepEqual(states(4), ["failed", "merged", "skipped"]);
  assert.deepEqual(states(3), ["inFlight", "merged", "skipped"]);
  assert.deepEqual(states(2), ["waiting", "merged", "skipped"]);
  const { calls, history } = frameAt(session, 4, "uid-a");
  assert.match(JSON.stringify(calls.rows[0]?.tries[0]?.body), /"nominatedNodeName":"n2"/);
  assert.deepEqual(history?.events.at(-1), {
    at: START + 4000,
    position: 4,
    title: "Status patch failed",
    detail: "403 not yours",
  });
});

test("a pod that a new list lacks, or whose name is taken over, is deleted", async () => {
  const successor = { ...pod("b"), metadata: { ...pod("b").metadata, uid: "new" } };
  const source: Input = { op: "source", resource: "pods", phase: "list" };
  const list = { kind: "PodList", metadata: { resourceVersion: "5" }, items: [successor] };
  const session = await open(recording([pod("a"), pod("b")], [[successor], [source, list]]));
  const stages = (seconds: number): string[] =>
    frameAt(session, seconds).pods.rows.map(({ uid, stage }) => `${uid} ${stage}`);
  assert.deepEqual(stages(1), ["uid-a pending", "new pending", "uid-b deleted"]);
  assert.deepEqual(stages(2), ["new pending", "uid-a deleted", "uid-b deleted"]);
});

test("a live report counts a job that starts between two snapshots, and none from before", async () => {
  const running = (name: string, at: number): Input => {
    const { kind, metadata, spec } = pod(name, { name, minimum: 1 });
    const creationTimestamp = new Date(at).toISOString();
    return { kind, metadata: { ...metadata, creationTimestamp }, spec: { ...spec, nodeName: "n" } };
  };
  const before: Input[] = [
    { op: "configure", config: { planning: true } },
    running("old", START - 5000),
  ];
  const session = await open(recording(before));
  await session.follow(
    new Blob([recording([...before, running("new", START + 1000)], [], START + 2000)]),
  );
  assert.deepEqual(
    session.report().jobs.map(({ name, start }) => [name, start]),
    [["ml/new", START + 2000]],
  );
});

test("stepping stops at each change, and retraces its way", async () => {
  const session = await open(recording([], [[], [pod("a")], [], [pod("b")], []]));
  const step = (position: number, direction: 1 | -1): number =>
    session.step({ at: START, position }, direction).position;
  assert.deepEqual(
    [0, 2, 4].map((from) => step(from, 1)),
    [2, 4, 5],
  );
  assert.deepEqual(
    [5, 4, 2].map((from) => step(from, -1)),
    [2, 2, 0],
  );
});

test("a node that is added in mid-wait helps from then on", async () => {
  const demo = await open(TWO_JOBS);
  const at = demo.overview().start + 35_000;
  const edited = await edit(TWO_JOBS, { type: "node", at, name: "extra", size: GPU_NODE });
  assert.deepEqual(frameAt(edited, 34.9), frameAt(demo, 34.9));
  assert.equal(boundByGroup(edited, 37).tune, 4);
  assert.deepEqual(edited.overview().scenario?.failures, []);
});

test("a gang that never fits is stuck, holds nothing, and its pods say why", async () => {
  const session = await open(readSource("tests/scenarios/oversized-gang.yaml"));
  const { groups, pods } = frameAt(session);
  const [huge] = groups.rows;
  assert.deepEqual([huge?.standing, huge?.reason, huge?.held], ["stuck", "NeverFits", 0]);
  assert.match(pods.rows[0]?.why ?? "", /^never fits/);
});

test("gangs off deadlocks the jobs", async () => {
  const off = await edit(TWO_JOBS, { type: "settings", settings: { gangs: false } });
  assert.deepEqual(boundByGroup(off, 44), { train: 3, tune: 3, web: 6 });
  assert.match(off.overview().deadlock?.text ?? "", /ml\/train and ml\/tune/);
  assert.equal((await open(TWO_JOBS)).overview().deadlock, undefined);
});

test("settings replace the scenario's own", async () => {
  const unplanned = (settings: object): Promise<Session> =>
    edit(TWO_JOBS, { type: "settings", settings: { planning: false, ...settings } });
  const slow = await unplanned({ gangTimeoutMs: 15_000 });
  const quick = await unplanned({ gangTimeoutMs: 90_000, qps: 100 });
  const deadline = (session: Session): number => frameAt(session, 35).groups.rows[0]?.deadline ?? 0;
  assert.ok(Math.abs(deadline(quick) - deadline(slow) - 75_000) < 1000);
  assert.ok(frameAt(quick, 3.2).stats.requests > frameAt(slow, 3.2).stats.requests);
});

test("files open with CRLF, a byte order mark or UTF-16", async () => {
  const list = JSON.stringify({ kind: "List", items: [pod("a")] }, null, 2);
  const yaml = "# é\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: main}]\n";
  for (const plain of [list, yaml, recording([pod("a")])]) {
    const text = plain.replaceAll("\n", "\r\n");
    const utf16 = (mark: string): Buffer<ArrayBuffer> => Buffer.from(mark + text, "utf16le");
    for (const bytes of [`\ufeff${text}`, utf16("\ufeff"), utf16("\ufeff").swap16(), utf16("")]) {
      assert.equal(frameAt(await open(bytes)).stats.pods, 1);
    }
  }
});

test("a recording replays to its hashes, and one that does not is told apart", async () => {
  const fixture = readSource("tests/recordings/stuck-gang.v1.jsonl");
  assert.equal((await open(fixture)).overview().departsAt, undefined);
  const altered = fixture.replace(/("op":"reserve".*"node":")/g, "$1elsewhere-");
  assert.equal(typeof (await open(altered)).overview().departsAt, "number");
});

test("a recording that was cut off opens up to its last whole entry", async () => {
  const session = await open(recording([], [[pod("a")], [pod("b")]]).slice(0, -20));
  const inCharacter = Buffer.from(`${recording([pod("a")])}{"in":["é`).subarray(0, -1);
  assert.equal(frameAt(await open(inCharacter)).stats.pods, 1);
  assert.equal(frameAt(session).stats.pods, 1);
});

test("refused input in a recording is passed over", async () => {
  const refused = [{ op: "reserve" }, { op: "enqueue", id: "c", call: null }, null, "text", 7];
  const session = await open(recording([], [[...(refused as Input[])], [pod("a")]]));
  assert.equal(frameAt(session).stats.pods, 1);
});

test("a bad file is refused with its line", async () => {
  const good = recording([], [[pod("a")]]);
  const cases: [BlobPart, RegExp][] = [
    [`${good}{"in":[}\n`, /^line 4: this is not JSON/],
    [`${good}{"out":1}\n`, /^line 4: expected an entry/],
    [good.replace('"version":1', '"version":3'), /^line 1: .*versions 1 and 2, not 3/],
    [good.replace('"data":"', '"data":"x'), /^line 2: the snapshot cannot be restored/],
    [`${good.split("\n")[0]}\n`, /^line 2: .*snapshot is not whole/],
    ["steps:\n  - settle\n  - a: b: c\n", /^line 3: /],
    ["# one\n---\nsteps:\n  - settle\n\n  - advnce: 5s\n", /^line 6: .*advnce/],
    ["steps:\n  - settle\n  - *nowhere\n", /^line 3: .*alias/],
    ['{"steps": [\n "settle",\n oops]}', /^line 3: /],
    ["NAME   READY   STATUS\na      0/1     Pending\n", /kubectl's table.*-o json/],
    ["Name:         a\nNamespace:    ml\n", /kubectl describe.*-o json/],
    [good.slice(good.indexOf('"data"')), /a part of a recording/],
    ['{"kind":"Status","code":403,"reason":"Forbidden","message":"no"}', /403 Forbidden: no/],
    [gzipSync(good), /gzip/],
    [Buffer.from("kind: Pod\r\n# café\r\n", "latin1"), /^line 2: this is not UTF-8/],
    [new Blob(Array(501).fill(new Blob([new Uint8Array(1 << 20)]))), /501 MiB.*takes 500/],
    [JSON.stringify(pod("Big")), /^Pod ml\/Big: metadata.name/],
    ["", /no nodes, pods or steps/],
  ];
  for (const [text, message] of cases) await assert.rejects(open(text), { message });
});

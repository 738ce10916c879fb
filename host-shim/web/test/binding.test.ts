import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Muster, simulate } from "../binding/index.ts";
import { inRepository, pod, readSource, START, wasm } from "./support.ts";

test("the conformance transcripts give the same bytes", () => {
  const names = readdirSync(inRepository("abi/transcripts"));
  assert.notEqual(names.length, 0);
  for (const name of names) {
    const transcript = readSource(`abi/transcripts/${name}`);
    const muster = new Muster(wasm);
    const replayed = transcript
      .replace(/^< .*\n/gm, "")
      .replace(/^> (.*\n)/gm, (line, input) => line + muster.call(input).replace(/^(?=.)/gm, "< "));
    assert.equal(replayed, transcript, name);
  }
});

test("a list has all pages, although the memory grew meanwhile", () => {
  const muster = new Muster(wasm);
  muster.send(...Array.from({ length: 25_000 }, (_, index) => pod(`p${index}`)));
  assert.equal(new Set(muster.list("pods").map(({ name }) => name)).size, 25_000);
});

test("a snapshot carries the state to another instance", () => {
  const [first, second] = [new Muster(wasm), new Muster(wasm)];
  first.send(pod("a", { name: "train", minimum: 2 }));
  assert.deepEqual(second.list("groups"), []);
  second.restore(first.snapshot());
  assert.equal(second.list("groups")[0]?.message, "1 of 2 created");
});

test("a wake that comes with a restore reaches the caller with the next output", () => {
  const [first, second] = [new Muster(wasm), new Muster(wasm)];
  const call = { type: "pod_binding", pod: pod("a"), node: "n1" } as const;
  const wake = first.send({ op: "clock", now: START }, { op: "enqueue", id: "c1", call });
  assert.equal(wake[0]?.out, "wake");
  second.restore(first.snapshot());
  assert.deepEqual(second.send(), wake);
});

test("a bad message is an output, a bad question an exception, and neither does harm", () => {
  const muster = new Muster(wasm);
  assert.match(muster.call('{"op":"nonsense"}'), /"code":"unknown_op"/);
  const unknown = { namespace: "ml", name: "a", uid: "u" };
  assert.throws(() => muster.query({ what: "pod", pod: unknown }), { code: "not_found" });
  assert.throws(() => muster.call(new Uint8Array((64 << 20) + 1)), /at most 64 MiB/);
  assert.equal(muster.query({ what: "stats" }).pods, 0);
});

test("a failed check is an error that names its place", (t) => {
  // The module tells its host when its memory grows, and this host then throws it out of the call.
  let interrupt = false;
  const emscripten_notify_memory_growth = (): void => assert(!interrupt, "interrupted");
  class Interrupted extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, { ...imports, env: { emscripten_notify_memory_growth } });
    }
  }
  t.mock.property(WebAssembly, "Instance", Interrupted);
  const muster = new Muster(wasm);
  const large = JSON.stringify({ op: "origin", line: 1, file: "x".repeat(40 << 20) });
  muster.call(" ".repeat(large.length));
  interrupt = true;
  assert.throws(() => muster.call(large), /interrupted/);
  const failure = /^RuntimeError: a check failed at wasm\/entry\/reactor\.cc:\d+$/;
  assert.throws(() => muster.call("{}"), failure);
});

test("simulate names the line of a failed assertion, and of a bad step", () => {
  const steps = [pod("a"), { settle: true }, { assert: { bound: 1 } }];
  const scenario = steps.map((step) => JSON.stringify(step)).join("\n");
  assert.match(simulate(wasm, scenario).failures.join(), /^line 3: /);
  const refusal = { name: "ScenarioError", message: /^line 4: .*advance/ };
  assert.throws(() => simulate(wasm, `${scenario}\n{"advance":"soon"}`), refusal);
});

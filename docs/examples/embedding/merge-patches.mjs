// Queues two status patches for one pod, and prints the one request that they become.
import { readFile } from "node:fs/promises";

const [path] = process.argv.slice(2);
if (!path) throw new Error("usage: merge-patches.mjs MUSTER_WASM");

const { exports: muster } = (await WebAssembly.instantiate(await readFile(path))).instance;
muster._initialize();
if (muster.muster_abi_version() >>> 16 !== 1) throw new Error(`${path} does not speak ABI 1`);

// Any call may grow the memory, so no view is kept. An i32 arrives signed.
const view = (address, length) => new Uint8Array(muster.memory.buffer, address >>> 0, length);

function send(...messages) {
  const text = Buffer.from(messages.map((message) => JSON.stringify(message)).join("\n"));
  const address = muster.muster_input(text.length);
  if (address === 0) throw new Error("the messages are over the size limit");
  view(address, text.length).set(text);
  const length = muster.muster_call(text.length);
  const lines = new TextDecoder().decode(view(muster.muster_output(), length)).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

const now = 1_700_000_000_000; // Unix milliseconds. The module has no clock of its own.
const pod = { namespace: "ml", name: "train-0", uid: "u1" };
const patch = { type: "pod_status_patch", pod };
const unschedulable = { type: "PodScheduled", status: "False", reason: "Unschedulable" };

for (const output of send(
  { op: "clock", now },
  { op: "enqueue", id: "first", call: { ...patch, conditions: [unschedulable] } },
  { op: "enqueue", id: "second", call: { ...patch, nominatedNodeName: "n1" } },
  { op: "tick", now },
)) {
  if (output.out === "finished") console.log(output.id, output.result, "by", output.by);
  if (output.out === "request") {
    console.log(output.method, output.path);
    console.log(JSON.stringify(output.body));
  }
  if (output.out === "error") throw new Error(output.message);
}

/** What the real kubectl prints, and what editors and shells make of it, reads the same everywhere. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { parse, stringify } from "yaml";
import { inRepository, YAML_CASES } from "../support.ts";
import { ControlPlane } from "./control-plane.ts";
import { rows, show, test } from "./fixtures.ts";

type Forms = Record<string, string | Buffer>;
type Members = [string, unknown][];

const cluster = new ControlPlane();
test.beforeAll(async () => {
  test.setTimeout(240_000);
  await cluster.start();
});
test.afterAll(() => cluster.stop());

function muster(words: string[], input = ""): string {
  const ran = spawnSync(inRepository("build/dist/bin/muster"), words, { input, encoding: "utf8" });
  expect(ran.status, ran.stdout + ran.stderr).toBe(0);
  return ran.stdout;
}

/** The text as it is, and as editors and shells save it. */
function saved(name: string, text: string): Forms {
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  return {
    [name]: text,
    [`bom-crlf-${name}`]: windows,
    [`cr-${name}`]: text.replaceAll("\n", "\r"),
    [`powershell-${name}`]: Buffer.from(windows, "utf16le"),
    [`utf16be-${name}`]: Buffer.from(text, "utf16le").swap16(),
    [`blank-lines-${name}`]: `\n\n${text.replaceAll("\n", "\n\n")}`,
  };
}

/** The JSON with the members of each object changed. */
function rewritten(json: string, change: (members: Members) => Members): unknown {
  return JSON.parse(json, (_, value) =>
    value?.constructor === Object ? Object.fromEntries(change(Object.entries(value))) : value,
  );
}

const reversed = (members: Members): Members => members.reverse();

function withNulls(members: Members): Members {
  const absent = `object items op labels annotations deletionTimestamp ownerReferences finalizers
    nodeName initContainers overhead schedulingGates workloadRef affinity taints unschedulable limits
    conditions nominatedNodeName cpu`.split(/\s+/);
  return [...absent.map((key): [string, null] => [key, null]), ...members];
}

function withNumbers(members: Members): Members {
  const numbers: Record<string, number> = { "500m": 0.5, "1Gi": 2 ** 30, "1": 1, "3": 3 };
  return members.map(([key, value]) => [
    key,
    /^(cpu|memory|nvidia)/.test(key) ? (numbers[String(value)] ?? value) : value,
  ]);
}

function manifest(name: string, gpus: number, gangOf?: number): string {
  const gang = `labels: {muster.sched/group: ${name.split("-")[0]}},
    annotations: {muster.sched/min-count: "${gangOf}"}`;
  return `---
apiVersion: v1
kind: Pod
metadata: {name: ${name}, ${gangOf ? gang : ""}}
spec:
  schedulerName: muster
  containers:
  - {name: main, image: trainer, resources: {limits: {cpu: 500m, memory: 1Gi, nvidia.com/gpu: ${gpus}}}}
`;
}

/** Builds a cluster under watch, and returns it in each form that kubectl prints. */
async function printedByKubectl(): Promise<Record<string, string>> {
  const capacity = { cpu: "8", memory: "32Gi", "nvidia.com/gpu": "3", pods: "110" };
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "gpu" }, status: { capacity } };
  cluster.kubectl("create -f -", JSON.stringify(node));
  cluster.kubectl("create -f -", manifest("doomed", 3) + manifest("notebook", 1));
  const watch = (format: string) =>
    cluster.watch(`get pods --watch --output-watch-events -o ${format}`);
  const [json, yaml] = [watch("json"), watch("yaml")];
  const seen = (text: RegExp) => expect.poll(() => text.test(json()) && text.test(yaml()));
  await seen(/notebook/).toBe(true);

  const binding = { apiVersion: "v1", kind: "Binding", metadata: { name: "notebook" } };
  cluster.kubectl("create -f -", JSON.stringify({ ...binding, target: { name: "gpu" } }));
  const members = ["train-0", "train-1", "train-2"].map((name) => manifest(name, 1, 3));
  cluster.kubectl("create -f -", members.join(""));
  cluster.kubectl("delete pod doomed");
  await seen(/DELETED[\s\S]*\n$/).toBe(true);

  const get = (words: string): string => cluster.kubectl(`get ${words}`);
  return {
    "list.json": get("nodes,pods -o json"),
    "list.yaml": get("nodes,pods -o yaml --show-managed-fields"),
    "list.kyaml": get("nodes,pods -o kyaml"),
    "raw.json": get("--raw /api/v1/nodes") + get("--raw /api/v1/pods"),
    "events.json": get("node gpu -o json") + json(),
    "events.yaml": `${get("node gpu -o yaml")}---\n${yaml()}`,
  };
}

function formsOf(printed: Record<string, string>): Forms {
  const { "list.json": list = "", "events.json": events = "", "events.yaml": yaml = "" } = printed;
  const eachEvent = (change: (members: Members) => Members): string =>
    events
      .split(/^(?=\{)/m)
      .map((event) => JSON.stringify(rewritten(event, change)))
      .join("\n");
  const documents = JSON.parse(list).items.map((item: unknown) => stringify(item));
  return {
    ...printed,
    ...saved("list.json", list),
    ...saved("events.yaml", yaml),
    "documents.yaml": `# Saved by hand.\n---\n${documents.join("---\n")}---\n`,
    "reversed.json": JSON.stringify(rewritten(list, reversed)),
    "reversed-events.json": eachEvent(reversed),
    "nulls.yaml": stringify(rewritten(list, withNulls)),
    "null-events.json": eachEvent(withNulls),
    "numbers.json": JSON.stringify(rewritten(list, withNumbers)),
    "numbers.yaml": stringify(rewritten(list, withNumbers)).replaceAll("cpu: 0.5", "cpu: .5"),
  };
}

async function shown(page: Page, name: string, path: string): Promise<string[]> {
  await page.locator("[type=file]").setInputFiles(path);
  await expect(page.getByRole("banner").getByText(name, { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Simulate" }).click();
  await expect(page.getByRole("banner")).toContainText("simulated");
  await show(page, "Groups");
  await expect(rows(page, "Pods")).toHaveCount(4);
  return page.getByRole("listbox").allInnerTexts();
}

test("eval, simulate and the page agree on every form of a cluster", async ({ page, visit }) => {
  test.setTimeout(300_000);
  const forms = Object.entries(formsOf(await printedByKubectl()));
  const queries = ["pods", "nodes", "groups"]
    .map((what) => JSON.stringify({ op: "query", id: what, what }))
    .join("\n");
  await visit();
  let first: unknown;
  for (const [name, content] of forms) {
    const path = cluster.write(name, content);
    const results = {
      eval: muster(["eval", path, "-"], queries).match(/^\{"out":"reply".*/gm),
      simulate: muster(["simulate", path]),
      page: await shown(page, name, path),
    };
    first ??= results;
    expect(results, name).toEqual(first);
    expect(results.eval?.[0]).toMatch(/"total":4,.*"cpuMillis":500,/);
    for (const text of [results.simulate, results.page.join()]) {
      expect(text).toContain("3 pods with 1 nvidia.com/gpu each; the cluster has room for 2");
    }
  }
});

test("simulate and the page refuse Windows-1252 alike", async ({ page, visit }) => {
  await visit();
  for (const [name, text] of Object.entries({
    "comment.yaml": "kind: Node\n# café\nmetadata: {name: a}\n",
    "unread.json": '{"kind": "Node",\n"unread": "café",\n"metadata": {"name": "a"}}',
  })) {
    const path = cluster.write(name, Buffer.from(text, "latin1"));
    const cause = "line 2: this is not UTF-8 text; save the file as UTF-8";
    const ran = spawnSync(inRepository("build/dist/bin/muster"), ["simulate", path]);
    expect(String(ran.stderr)).toContain(cause);
    await page.locator("[type=file]").setInputFiles(path);
    await expect(page.getByRole("alert")).toHaveText(`Cannot open ${name}: ${cause}`);
  }
});

test("kubectl reads the YAML cases as they say", () => {
  const specs = YAML_CASES.read.map(([yaml]) => `-\n${yaml.replace(/^(?=.)/gm, "  ")}\n`);
  const object = `apiVersion: example.com/v1\nkind: Case\nmetadata: {name: a}\nspec:\n${specs.join("")}`;
  const { spec } = JSON.parse(cluster.kubectl("label --local -f - a=b -o json", object));
  expect(spec).toEqual(YAML_CASES.read.map(([, value]) => value));
});

test("muster run takes every form of a kubeconfig and of its settings", () => {
  const json = cluster.kubectl("config view --flatten -o json");
  const yaml = cluster.kubectl("config view --flatten --minify --context=certificate");
  const own = readFileSync(cluster.kubeconfig, "utf8");
  const kubeconfigs: Forms = {
    ...saved("config.json", json),
    ...saved("config.yaml", yaml),
    "reversed.yaml": stringify(rewritten(json, reversed)),
    "context-first.yaml": stringify({ "current-context": "admin", ...parse(own) }),
    "nulls.yaml": own.replaceAll("user: {", "user: { exec: ~, tokenFile: null,"),
    "yes.yaml": own.replace("certificate-authority: ca.crt", "insecure-skip-tls-verify: yes"),
  };
  const settings = Object.values({
    ...saved("settings.json", '{\n"limits": {"expectations": 10},\n"qps": 50\n}\n'),
    ...saved("settings.yaml", "qps: 5e1\nlimits:\n  expectations: 10\n"),
    flow: "{limits: {expectations: 10}}",
    nulls: "---\nscoring:\nlimits: {pods: null, expectations: 10}\n---\n",
    numbers: "# Ten.\nlimits: {expectations: 1_0}\nburst: 2.0",
    quoted: '"limits": {expectations: 012}\n',
  });
  const uids = [..."abcdefghijk"];
  const tooMany = JSON.stringify({ op: "expect", namespace: "ml", name: "g", uids });
  Object.entries(kubeconfigs).forEach(([name, content], index) => {
    const flags = [
      `--kubeconfig=${cluster.write(name, content)}`,
      `--settings=${cluster.write("settings", settings[index] ?? "")}`,
    ];
    const ran = spawnSync(inRepository("build/dist/bin/muster"), ["run", "--stdio", ...flags], {
      input: tooMany,
      encoding: "utf8",
    });
    expect(ran.stdout, `${name}: ${ran.stderr}`).toContain("limits.expectations (10) is reached");
  });
});

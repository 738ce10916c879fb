/** The page shows only what happened, and its words agree with its numbers. */
import { expect, type Page } from "@playwright/test";
import type { Input } from "../../binding/index.ts";
import { pod, readSource, recording, START } from "../support.ts";
import {
  account,
  exported,
  load,
  rows,
  scrubTo,
  serveLive,
  show,
  submit,
  TWO_JOBS,
  test,
  toEnd,
} from "./fixtures.ts";

async function numberAfter(page: Page, region: string, label: string): Promise<number> {
  const text = await page.getByRole("region", { name: region }).innerText();
  return Number(new RegExp(`${label}\\s*([\\d,]+)`).exec(text)?.[1]?.replace(",", ""));
}

test("a snapshot shows its own state and reasons, until it is simulated", async ({
  page,
  visit,
}) => {
  const message = "0/9 nodes are available: 9 node(s) had untolerated taint {maintenance: true}.";
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
  const pods = ["a", "b"].map((name) => ({
    ...pod(name, { name: "train", minimum: 2 }),
    status: { conditions },
  }));
  const node = {
    kind: "Node",
    metadata: { name: "n1", uid: "n1" },
    status: { capacity: { cpu: "8" } },
  };
  const simulate = page.getByRole("button", { name: "Simulate" });
  await visit();
  for (const items of [pods, [node, ...pods]]) {
    await load(page, `${items.length}.json`, JSON.stringify({ kind: "List", items }));
    await expect(rows(page, "Groups")).toContainText([`Unschedulable${message}0 bound`]);
    await expect(rows(page, "Pods")).toContainText([`pending${message}`, `pending${message}`]);
    await show(page, "Calls");
    await expect(page.getByRole("region", { name: "Calls" })).toContainText("No call so far");
    await expect(simulate).toBeEnabled({ enabled: items.length === 3 });
  }
  await simulate.click();
  await expect(page.getByRole("banner")).toContainText("simulated from the snapshot");
  await show(page, "Groups");
  await expect(rows(page, "Groups")).toContainText(["2 bound"]);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(rows(page, "Groups")).toContainText(["0 bound"]);
});

test("a snapshot's schedule has the times that its pods state, and no forecast", async ({
  page,
  visit,
}) => {
  const member = (name: string, at: string, nodeName?: string): object => {
    const { metadata, spec } = pod(name, { name, minimum: 1 });
    const annotations = { ...metadata.annotations, "muster.sched/run-time": "2h" };
    return {
      kind: "Pod",
      metadata: { ...metadata, annotations, creationTimestamp: `2026-01-05T${at}:00Z` },
      spec: { ...spec, nodeName },
    };
  };
  const node = { kind: "Node", metadata: { name: "n1" }, status: { capacity: { cpu: "1" } } };
  const items = [node, member("runs", "14:00", "n1"), member("waits", "14:30")];
  await visit();
  await load(page, "now.json", JSON.stringify({ kind: "List", items }));
  await show(page, "Schedule");
  await expect(page.locator(".block")).toHaveAccessibleName(
    "ml/runs has run since 14:00:00, and should end at 16:00:00.",
  );
  await expect(page.getByRole("region", { name: "Queue" })).toContainText("has no order of jobs");
});

test("an export ends as the scenario that it was made from", async ({ page, visit }) => {
  await visit();
  const stuck = readSource(TWO_JOBS).replace(
    / {2}- note: >-\n +An autoscaler.*/s,
    "  - note: Add a node.\n",
  );
  await load(page, "stuck.yaml", stuck);
  await submit(page, "Add node");
  await account(page);
  await toEnd(page);
  const caption = page.getByRole("status");
  await expect(caption).toContainText(/added-1 joins.*ml\/tune has started/);
  const ending = await caption.innerText();
  await load(page, "export.yaml", await exported(page));
  await expect(caption).toHaveText(ending, { useInnerText: true });
});

test("a restart deletes no pod, and the calls are counted on", async ({ page, visit }) => {
  await visit("tests/scenarios/restart-while-held.yaml");
  await show(page, "Groups");
  await rows(page, "Pods").first().click();
  await expect(rows(page, "History").filter({ hasText: "Bound on" })).toHaveCount(1);
  await expect(rows(page, "History").filter({ hasText: "Deleted" })).toHaveCount(0);

  const node = { kind: "Node", metadata: { name: "n1" }, status: { capacity: { cpu: "4" } } };
  const steps = [node, pod("a"), "settle", { fault: "restart" }, pod("b"), "settle"];
  await load(page, "twice.json", JSON.stringify({ steps }));
  await show(page, "Calls");
  await expect(rows(page, "Calls").filter({ hasNotText: "Event" })).toHaveCount(2);
  expect(await numberAfter(page, "Calls", "made:")).toBe(2);
});

test("a restart under a live page deletes no pod, and the counts go on", async ({
  page,
  visit,
}) => {
  const pods = Array.from({ length: 3000 }, (_, index) => pod(`p${index}`));
  const started: Input = { op: "configure", config: { sources: ["pods"] } };
  const listed = (patches: number): Input[] => [
    started,
    { op: "source", resource: "pods", phase: "list" },
    { kind: "PodList", metadata: { resourceVersion: "1" }, items: pods },
    ...pods.slice(0, patches).map((one, index): Input => {
      return {
        op: "enqueue",
        id: `c${index}`,
        call: { type: "pod_status_patch", pod: one, nominatedNodeName: "n" },
      };
    }),
  ];
  let snapshot = recording(listed(10));
  await serveLive(page, () => snapshot);
  await visit();
  snapshot = recording([started], [], START + 2000);
  await expect(page.getByRole("status")).toContainText("has not listed");
  snapshot = recording(listed(3), [], START + 4000);
  await expect(page.getByRole("status")).toHaveText("● Live");
  await show(page, "Calls");
  await expect.poll(() => numberAfter(page, "Calls", "made:")).toBe(13);
  await show(page, "Groups");
  await rows(page, "Pods").first().click();
  await expect(rows(page, "History")).toHaveText([/First seen: Pending/]);
});

test("a binding whose reply is lost is one call, which succeeds", async ({ page, visit }) => {
  await visit("tests/scenarios/reply-is-lost.yaml");
  await show(page, "Calls");
  await page.getByLabel("Search calls").fill("binding");
  await expect(rows(page, "Calls")).toContainText(["succeeded", "succeeded", "succeeded"]);
  await expect(rows(page, "Calls")).toHaveCount(3);
  expect(await numberAfter(page, "Totals", "failed")).toBe(0);
  await rows(page, "Calls").filter({ hasText: "train-0" }).click();
  await expect(page.getByRole("region", { name: "Requests" })).toContainText(
    /POST.*no reply.*GET.*200.*succeeded/s,
  );
});

test("the counts of a large gang add up, with a plan and without", async ({ page, visit }) => {
  await visit(TWO_JOBS);
  await show(page, "Groups");
  await submit(page, "Add node");
  await submit(page, "Add gang", { Name: "large", Pods: "100" });
  await account(page);
  await toEnd(page);
  const large = rows(page, "Groups").filter({ hasText: "large" });
  await expect(large).toContainText(/NeverFits.*100 pods.*0 bound0 held100 pending/);

  await page.getByLabel("Planning").click();
  await account(page);
  await toEnd(page);
  await expect(large).toContainText("of 100 placed");
  const parts = (await large.innerText()).matchAll(/(\d+) (of 100 placed|not tried|do not fit)/g);
  expect([...parts].reduce((sum, [, count]) => sum + Number(count), 0)).toBe(100);
});

test("a gang's words agree with its counts, and a score with the node's requests", async ({
  page,
  visit,
}) => {
  await visit(TWO_JOBS);
  await show(page, "Groups");
  await scrubTo(page, 17_500);
  const train = rows(page, "Groups").filter({ hasText: "train" });
  await expect(train).toContainText(/Binding.*[1-3] bound[1-3] being bound/);
  await expect(page.getByRole("region", { name: "Groups" })).toContainText("1 of 3 stuck");

  await toEnd(page);
  await show(page, "Nodes");
  await expect(rows(page, "Nodes").last()).toContainText(
    /gpu-4.*8 \/ 16.*0 older pods \(no sample\) \+ 50 recent/,
  );

  const unplanned = readSource("tests/scenarios/oversized-gang-without-planning.yaml");
  await load(page, "unplanned.yaml", unplanned);
  await show(page, "Groups");
  await scrubTo(page, 122_000);
  await expect(rows(page, "Groups").first()).toContainText(
    /at its last try, [1-9]\d* of \d+ placed.*0 bound0 held/,
  );
});

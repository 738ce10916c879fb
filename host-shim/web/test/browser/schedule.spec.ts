import { expect, type Locator, type Page } from "@playwright/test";
import { yamlToJson } from "../../app/files/yaml.ts";
import { runScenario } from "../../app/scenario/run.ts";
import { Muster } from "../../binding/index.ts";
import { largeCluster } from "../large-cluster.ts";
import { readSource, recordingOf, wasm } from "../support.ts";
import {
  account,
  clock,
  load,
  rows,
  scrubTo,
  serveLive,
  show,
  submit,
  test,
  toEnd,
} from "./fixtures.ts";

const MINUTE = 60_000;
const DEMO = "host-shim/web/app/examples/large-gang.yaml";

function block(page: Page, words: string | RegExp): Locator {
  return page.getByRole("region", { name: "Schedule" }).getByRole("img", { name: words });
}

/** The demo up to that minute, as `muster run` would have recorded it and as it would show it live. */
function demoUntil(minutes: number): { recorded: string; live: string } {
  const { start, entries } = runScenario(wasm, yamlToJson(readSource(DEMO))).timeline;
  const inputs = entries
    .filter(({ at }) => at <= start + minutes * MINUTE)
    .map(({ input }) => input);
  const muster = new Muster(wasm);
  const calls = inputs.map((input) =>
    input
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  );
  const recorded = recordingOf(muster, calls, start);
  for (const input of inputs) muster.call(input);
  return { recorded, live: recordingOf(muster, [], start + minutes * MINUTE) };
}

async function expectWaitingGang(page: Page, start: string): Promise<void> {
  const [pretrain, sweep] = [rows(page, "Queue").first(), rows(page, "Queue").last()];
  await expect(pretrain).toContainText(
    new RegExp(`^1language/pretrain▲ DoesNotFitstarts ${start}, in \\d+ min · reserved`),
  );
  await expect(sweep).toContainText(/^2language\/sweep/);
  await expect(page.getByRole("region", { name: "Teams" })).toContainText(
    "64 GPUs in use, 32 guaranteed, limit 64",
  );
  await expect(block(page, /pretrain has reserved this/)).toHaveCount(1);
  await pretrain.click();
  await expect(page.locator(".block.blocker")).toContainText(["segment"]);
  await expect(block(page, /render has run/)).toHaveCSS("opacity", "0.28");
}

test("in the demo a short job slips in, and the gang starts when and where it was told", async ({
  page,
  visit,
}) => {
  await visit();
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(page.getByLabel("Speed")).toHaveValue("60");
  await scrubTo(page, MINUTE);
  await expect(page.getByRole("status")).toContainText("Two racks");

  await scrubTo(page, 10 * MINUTE);
  const reserved = block(page, /pretrain has reserved this from 35:00/);
  await expect(reserved).toBeVisible();
  const promised = await reserved.boundingBox();
  const now = await page.locator(".chart .now").boundingBox();
  expect(promised?.x).toBeGreaterThan(now?.x ?? Infinity);

  await scrubTo(page, 28 * MINUTE);
  await expect(block(page, /quick-test has run since 16:00.*backfilled/)).toContainText(
    "backfilled",
  );
  await expectWaitingGang(page, "35:00");

  await scrubTo(page, 40 * MINUTE);
  const running = await block(page, /pretrain has run since 35:00/).boundingBox();
  expect(running?.y).toBe(promised?.y);
  expect(running?.height).toBe(promised?.height);
  expect(Math.abs((running?.x ?? 0) - (promised?.x ?? 0))).toBeLessThan(2);
  await expect(page.locator("summary")).toHaveCount(0);
});

test("a recording and the live view have the schedule, the queue and a report", async ({
  page,
  visit,
}) => {
  const { recorded, live } = demoUntil(28);
  await serveLive(page, () => live);
  await visit();
  await expectWaitingGang(page, "00:35:00");
  await expect(block(page, /segment has run since 00:00:00/)).toBeVisible();
  await expect(block(page, /quick-test.*backfilled/)).toBeVisible();
  await show(page, "Report");
  await expect(page.getByRole("row", { name: "GPU use" })).toContainText("100 %");

  await load(page, "run.jsonl", recorded);
  await expectWaitingGang(page, "00:35:00");
  await expect(block(page, /quick-test.*backfilled/)).toBeVisible();
  await show(page, "Report");
  await expect(page.getByRole("row", { name: "Jobs that ran" })).toContainText("4 of 6");
  await page.getByRole("button", { name: "under two policies" }).click();
  await expect(page.getByRole("table")).toContainText("Policy APolicy B");
  await page.getByRole("button", { name: "Back", exact: true }).click();
  await expect(clock(page)).toBeVisible();
});

test("the keyboard alone chooses jobs and zooms", async ({ page, visit }) => {
  await visit(DEMO);
  await scrubTo(page, 28 * MINUTE);
  const schedule = page.getByRole("region", { name: "Schedule" });
  await expect(rows(page, "Queue")).toHaveCount(2);
  await page.getByRole("listbox", { name: "Queue" }).press("Enter");
  await expect(schedule).toContainText(/language\/pretrain waits for .*vision\/segment/);
  await page.keyboard.press("Escape");
  await expect(page.locator(".block.blocker")).toHaveCount(0);
  await schedule.getByRole("group").press("ArrowRight");
  await expect(schedule.locator("footer")).toContainText("vision/segment has run since 0:00");
  await page.keyboard.press("+");
  await page.keyboard.press("+");
  await expect(schedule.locator(".axis")).toContainText("26:00");
  await page.keyboard.press("2");
  await expect(rows(page, "Groups").first()).toBeVisible();
});

test("priority, queue, run time and topology reach the queue, and preemption evicts", async ({
  page,
  visit,
}) => {
  await visit(DEMO);
  await scrubTo(page, 2 * MINUTE);
  await submit(page, "Add gang", {
    Name: "urgent",
    Pods: "3",
    GPUs: "8",
    "Run time (min)": "3",
    Priority: "100",
    Queue: "language",
    Topology: "One rack",
  });
  await account(page);
  await scrubTo(page, 3 * MINUTE);
  await expect(rows(page, "Queue")).toContainText([
    /urgent.*in one rack.*24 GPUs · for 3 min · priority 100 · queue\slanguage/,
  ]);

  await page.getByLabel("Preemption").click();
  await expect(await account(page)).toContainText(/language\/urgent starts at 2:\d\d/);
  await scrubTo(page, 6.5 * MINUTE);
  await expect(block(page, /evicted/).first()).toBeVisible();
  await expect(block(page, /urgent ran from 2:\d\d until 5:\d\d/).first()).toBeVisible();
});

test("a limit, a drained node and a node in a rack take effect", async ({ page, visit }) => {
  await visit(DEMO);
  await scrubTo(page, 10 * MINUTE);
  await submit(page, "Drain", { Node: "a9" });
  await expect(page.getByRole("dialog")).toContainText("There is no node a9");
  await page.keyboard.press("Escape");
  await submit(page, "Drain", { Node: "a4" });
  await submit(page, "Add node", { "In the rack": "rack-c" });
  await account(page);
  await scrubTo(page, 11 * MINUTE);
  await expect(page.locator(".chart .row")).toContainText(["a4 (cordoned)", "rack-cadded-1"]);
  await expect(rows(page, "Queue").first()).toContainText(/pretrain.*starts 50:0/);

  await submit(page, "Queue", { Name: "language", "Guaranteed (GPUs)": "8", "Limit (GPUs)": "16" });
  await account(page);
  await toEnd(page);
  await expect(rows(page, "Queue")).toContainText([/pretrain.*AboveLimit.*cannot start/]);
  await page.getByLabel("Planning").click();
  await expect(page.getByRole("region", { name: "Queue" })).toContainText("Planning is off");
});

test("a job that waits for its queue's limit is not shown to reserve nodes", async ({
  page,
  visit,
}) => {
  await visit(DEMO);
  await scrubTo(page, 2 * MINUTE);
  await submit(page, "Add gang", { Name: "greedy", Pods: "3", GPUs: "8", Queue: "vision" });
  await account(page);
  await scrubTo(page, 3 * MINUTE);
  await expect(rows(page, "Queue")).toContainText([/greedy.*QueueFull.*in 32 minasks for 24/]);
  await expect(block(page, /greedy is expected here/).first()).toBeVisible();
  await expect(block(page, /greedy has reserved|kept for vision\/greedy/)).toHaveCount(0);
});

test("a job of one GPU can be seen in the lowest of rows", async ({ page, visit }) => {
  const containers = [{ name: "main", resources: { limits: { "nvidia.com/gpu": "1" } } }];
  const status = { capacity: { "nvidia.com/gpu": "8" } };
  const steps = [
    ...Array.from({ length: 100 }, (_, i) => ({
      kind: "Node",
      metadata: { name: `n${i}` },
      status,
    })),
    ...Array.from({ length: 8 }, (_, i) => ({
      kind: "Pod",
      metadata: { name: `small-${i}` },
      spec: { schedulerName: "muster", nodeName: "n0", containers },
    })),
    { advance: "1h" },
  ];
  await visit(DEMO);
  await load(page, "small.json", JSON.stringify({ steps }));
  await scrubTo(page, 30 * MINUTE);
  const small = block(page, /small-3/);
  await expect(small).toHaveCSS("height", "2px");
  const { x = 0, y = 0 } = (await small.boundingBox()) ?? {};
  const clip = { x: x + 10, y, width: 10, height: 2 };
  const drawn = await page.screenshot({ clip });
  await small.evaluate((element) => element.style.setProperty("visibility", "hidden"));
  expect(drawn.equals(await page.screenshot({ clip }))).toBe(false);
});

test("of 1,000 nodes and 10,000 jobs, only those on screen are drawn", async ({ page, visit }) => {
  await visit(DEMO);
  await page.locator("[type=file]").setInputFiles({
    name: "large.jsonl",
    mimeType: "text/plain",
    buffer: Buffer.from(largeCluster()),
  });
  await expect(page.getByRole("region", { name: "Queue" })).toContainText("1,000 waiting", {
    timeout: 90_000,
  });
  await page.locator(".chart .rows").evaluate((box) => box.scrollTo({ top: box.scrollHeight }));
  await expect(block(page, /job-8-999 has run/)).toBeInViewport();
  expect(await page.locator(".block").count()).toBeLessThan(1000);
  await rows(page, "Queue").first().click();
  await expect(page.locator(".block.blocker")).toBeInViewport();
});

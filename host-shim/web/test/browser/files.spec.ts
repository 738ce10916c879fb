import { expect } from "@playwright/test";
import type { Input } from "../../binding/index.ts";
import { pod, readSource, recording } from "../support.ts";
import { drop, load, rows, scrubTo, show, test } from "./fixtures.ts";

test("a bad file is named with its line, and what was loaded stays", async ({ page, visit }) => {
  await visit("tests/scenarios/what-if/snapshot.json");
  await show(page, "Nodes");
  await expect(rows(page, "Nodes")).toHaveCount(3);
  const nodes = await rows(page, "Nodes").allInnerTexts();
  await drop(page, "bad.yaml", "steps:\n  - settle\n  - advnce: 5s\n");
  await expect(page.getByRole("alert")).toContainText("Cannot open bad.yaml: line 3:");
  await expect(rows(page, "Nodes")).toHaveText(nodes, { useInnerText: true });

  await load(page, "good.yaml", readSource("tests/scenarios/deadlock-without-gangs.yaml"));
  await show(page, "Groups");
  await expect(rows(page, "Groups")).toContainText(["default/blue", "default/red"]);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("names and messages are text, never markup", async ({ page, visit }) => {
  const markup = "<em>loud</em>";
  const conditions = [{ type: "PodScheduled", status: "False", message: markup }];
  await visit();
  await load(page, `${markup}.jsonl`, recording([{ ...pod("a"), status: { conditions } }]));
  await show(page, "Groups");
  await rows(page, "Pods").filter({ hasText: markup }).click();
  await expect(rows(page, "History")).toContainText([markup]);
  await expect(page.locator("em")).toHaveCount(0);
});

test("10,000 pods load with progress, and only those on screen are drawn", async ({
  page,
  visit,
}) => {
  const calls = Array.from({ length: 1000 }, (_, gang): Input[] => [
    { kind: "Node", metadata: { name: `n${gang}` }, status: { capacity: { cpu: "16" } } },
    ...Array.from({ length: 10 }, (_, member) =>
      pod(`p${10 * gang + member}`, { name: `g${gang}`, minimum: 11 }),
    ),
  ]);
  await visit();
  const progress = await page.evaluateHandle(() => {
    const labels: string[] = [];
    new MutationObserver(() => {
      labels.push(document.querySelector("label:has(progress[value])")?.textContent ?? "");
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return labels;
  });
  await page.locator("[type=file]").setInputFiles({
    name: "big.jsonl",
    mimeType: "text/plain",
    buffer: Buffer.from(recording([], calls)),
  });
  await expect(page.getByRole("banner")).toContainText("big.jsonl", { timeout: 60_000 });
  await show(page, "Groups");
  const pods = page.getByRole("region", { name: "Pods" });
  await expect(pods).toContainText("10,000");
  expect(await progress.jsonValue()).toContain("big.jsonl: Replaying");

  await page.getByRole("listbox", { name: "Pods" }).press("End");
  await expect(rows(page, "Pods").last()).toContainText("ml/p9999");
  await page.getByLabel("Search pods").fill("ml/p");
  await expect(rows(page, "Pods").first()).toHaveText(/ml\/p0/);
  await scrubTo(page, 500_000);
  await expect(pods).toContainText("5,000");
  await page.getByLabel("Search pods").fill("p4321");
  await expect(rows(page, "Pods")).toContainText(["ml/p4321"]);
  expect(await page.getByRole("option").count()).toBeLessThan(150);
});

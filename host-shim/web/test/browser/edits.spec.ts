/** No change to a scenario loses another. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { inRepository, readSource } from "../support.ts";
import {
  account,
  clock,
  exported,
  load,
  rows,
  scrubTo,
  show,
  submit,
  TWO_JOBS,
  test,
  toEnd,
} from "./fixtures.ts";

const group = (page: Page, name: string) => rows(page, "Groups").filter({ hasText: name });

test.beforeEach(async ({ page, visit }) => {
  await visit(TWO_JOBS);
  await show(page, "Groups");
});

test("the edits take effect, and muster simulate runs their export", async ({ page }, info) => {
  await scrubTo(page, 35_000);
  await submit(page, "Settings", { "Gang timeout (s)": "600" });
  await submit(page, "Add node", { GPUs: "4" });
  await submit(page, "Add gang", { Name: "probe" });
  await expect(await account(page)).toContainText(/ml\/tune starts at 0:3\d \(before: 0:46\)/);
  await expect(group(page, "probe")).toContainText("2 bound");

  const file = info.outputPath("scenario.yaml");
  const text = await exported(page);
  writeFileSync(file, text);
  const story = execFileSync(inRepository("build/dist/bin/muster"), ["simulate", file]);
  expect(String(story)).toMatch(/probe: 2 pods bound/);
  expect(text).toContain("gangTimeoutMs: 600000");
});

test("a name in use is refused, and never suggested", async ({ page }) => {
  await submit(page, "Add node");
  await submit(page, "Add gang");
  await account(page);
  await load(page, "again.yaml", await exported(page));
  for (const [form, taken, free] of [
    ["Add node", "added-1", "added-2"],
    ["Add gang", "gang-1", "gang-2"],
  ] as const) {
    await page.getByRole("button", { name: form }).click();
    const name = page.getByRole("dialog").getByLabel("Name");
    await expect(name).toHaveValue(free);
    await name.fill(taken);
    await name.press("Enter");
    await expect(name).toHaveAccessibleDescription(new RegExp(`^${taken} is in use`));
    await page.keyboard.press("Escape");
  }
});

test("a node keeps its time when gangs or settings change", async ({ page }) => {
  await load(page, "slow.yaml", readSource("tests/scenarios/gang-holds-without-planning.yaml"));
  await submit(page, "Add gang", { Pods: "20" });
  await account(page);
  await scrubTo(page, 94_000);
  await submit(page, "Add node");
  await show(page, "Nodes");
  const added = rows(page, "Nodes").filter({ hasText: "added-1" });
  for (const change of [
    () => submit(page, "Settings", { "Gang timeout (s)": "20" }),
    () => page.getByLabel("Gangs", { exact: true }).click(),
  ]) {
    await change();
    await expect(await account(page)).toContainText("added-1 joins at 1:34");
    await scrubTo(page, 93_900);
    await expect(added).toHaveCount(0);
    await scrubTo(page, 94_100);
    await expect(added).toHaveCount(1);
  }
});

test("an edit that is made while another loads keeps both", async ({ page }) => {
  // No worker can start until both edits are made.
  const gate = Promise.withResolvers<void>();
  await page.context().route("**/worker*.js", (route) => gate.promise.then(() => route.continue()));
  await submit(page, "Add gang", { Name: "large", Pods: "1000" });
  await expect(page.getByRole("region", { name: "Changes" })).toContainText(
    /large arrives.*Running/,
  );
  await submit(page, "Add node");
  gate.resolve();
  await account(page);
  await toEnd(page);
  await expect(group(page, "large")).toContainText("1,000 pending");
  await show(page, "Nodes");
  await expect(rows(page, "Nodes").first()).toContainText("added-1");
});

test("a form stops the clock, shows an error at its field and keeps its values", async ({
  page,
}) => {
  await page.getByRole("button", { name: "Play" }).click();
  await submit(page, "Add gang", { Name: "Big", Pods: "7" });
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Name")).toHaveAccessibleDescription(/lower-case letters/);
  await expect(dialog.getByLabel("Name")).toBeFocused();
  await expect(dialog.getByLabel("Pods")).toHaveValue("7");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("changes are told, can be undone and reset, and outlast a reload", async ({ page }) => {
  const gangs = page.getByLabel("Gangs", { exact: true });
  const expectCaptions = async (): Promise<void> => {
    await scrubTo(page, 35_000);
    await expect(page.getByRole("status")).toContainText("Now tune has four pods too");
  };
  await submit(page, "Settings");
  await expectCaptions();
  await expect(page.getByRole("region", { name: "Changes" })).toBeHidden();

  await gangs.click();
  await expect(await account(page)).toContainText(/gangs off.*Deadlock: ml\/train and ml\/tune/);
  await gangs.click();
  await expect(await account(page)).toContainText("The file is unchanged");
  await expectCaptions();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(gangs).not.toBeChecked();
  await account(page);

  await scrubTo(page, 30_000);
  await submit(page, "Add node");
  await account(page);
  await expect(clock(page)).toHaveValue(/^0:[34]/);
  await page.reload();
  await expect(await account(page)).toContainText(/gangs off; the node added-1 joins/);
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(await account(page)).toContainText("The file is unchanged");
  await expectCaptions();
});

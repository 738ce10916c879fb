import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { inRepository } from "../support.ts";
import { rows, scrubTo, test } from "./fixtures.ts";

test.beforeEach(({ visit }) => visit());

test("the page opens on a captioned scenario that is playing", async ({ page }) => {
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Six web servers arrive");
  await expect(rows(page, "Groups")).toContainText(["6 bound"]);
});

test("the views show what a gang lacks, a score's terms and the patch that was sent", async ({
  page,
}) => {
  await scrubTo(page, 35_000);
  await expect(rows(page, "Groups").first()).toContainText(
    /ml\/tune.*DoesNotFit.*4 pods with 1 nvidia.com\/gpu.*room for 2.*0 held.*minimum 4/,
  );
  await expect(rows(page, "Nodes").nth(1)).toContainText(
    /cpu-2.*4.5 \/ 16.*8 measured \+ 28 recent \+ 5 pod = 41%/,
  );
  await page.getByLabel("Search calls").fill("web-0 patch succeeded");
  await expect(rows(page, "Calls").first()).toContainText("shop/web-0");
  await rows(page, "Calls").first().click();
  await expect(rows(page, "Calls").first()).toContainText(/PATCH \/api\/v1.*example.com\/Warm/s);
});

test("turning gangs off shows the deadlock", async ({ page }) => {
  await scrubTo(page, 40_000);
  await page.getByLabel("Gangs", { exact: true }).click();
  await expect(rows(page, "Groups")).toContainText([/train.*only 3 bound/, /tune.*only 3 bound/]);
});

test("the edits take effect, and muster simulate runs their export", async ({ page }, info) => {
  const submit = async (form: string, field: string, value: string): Promise<void> => {
    await page.getByRole("button", { name: form }).click();
    await page.getByRole("dialog").getByLabel(field).fill(value);
    await page.keyboard.press("Enter");
  };
  const group = (name: string) => rows(page, "Groups").filter({ hasText: name });
  await scrubTo(page, 35_000);
  await submit("Settings", "Gang timeout", "600");
  await expect(async () => {
    await page.getByRole("button", { name: "Settings" }).click();
    const timeout = await page.getByRole("dialog").getByLabel("Gang timeout").inputValue();
    await page.keyboard.press("Escape");
    expect(timeout).toBe("600");
  }).toPass();
  await submit("Add node", "Name", "Not A Name");
  await expect(page.getByRole("alert")).toContainText("Cannot make that change: metadata.name");
  await submit("Add node", "GPUs", "4");
  await expect(group("tune")).toContainText("4 bound");
  await submit("Add gang", "Name", "probe");
  await expect(group("probe")).toContainText("2 bound");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  const file = info.outputPath("scenario.yaml");
  await (await download).saveAs(file);
  const story = execFileSync(inRepository("build/dist/bin/muster"), ["simulate", file], {
    encoding: "utf8",
  });
  expect(story).toMatch(/tune: 4 pods bound.*probe: 2 pods bound/s);
  expect(readFileSync(file, "utf8")).toContain("gangTimeoutMs: 600000");
});

test("the keyboard alone moves in time and opens a pod's history", async ({ page }) => {
  const clock = page.getByRole("timer");
  await page.getByRole("slider").press("Home");
  await page.keyboard.press("l");
  await page.keyboard.press("l");
  await expect(clock).toHaveText("0:09.000");
  await page.keyboard.press("ArrowRight");
  await expect(clock).toHaveText("0:09.500");
  await page.keyboard.press("End");

  await page.getByLabel("Search pods").fill("train-3");
  await expect(rows(page, "Pods")).toHaveCount(1);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(rows(page, "History").first()).toContainText("First seen");
  await page.keyboard.press("Enter");
  await expect(clock).toHaveText(/^0:17.00/);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox", { name: "Pods" })).toBeFocused();
  await expect(rows(page, "Pods")).toContainText(["pending"]);
  await page.keyboard.press(",");
  await expect(rows(page, "Pods")).toContainText(["not yet"]);
});

test("the theme follows the system, unless one is chosen", async ({ page }) => {
  const body = page.locator("body");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", "rgb(15, 18, 24)");
  await page.getByLabel("Theme").selectOption("Light");
  await expect(body).toHaveCSS("background-color", "rgb(242, 244, 248)");
});

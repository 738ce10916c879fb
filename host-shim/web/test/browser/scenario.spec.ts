import { expect } from "@playwright/test";
import { clock, rows, scrubTo, show, TWO_JOBS, test } from "./fixtures.ts";

test.beforeEach(async ({ page, visit }) => {
  await visit(TWO_JOBS);
  await show(page, "Groups");
});

test("the views show what a gang lacks, a score's terms and the patch that was sent", async ({
  page,
}) => {
  await scrubTo(page, 35_000);
  await expect(rows(page, "Groups").first()).toContainText(
    /ml\/tune.*DoesNotFit.*4 pods with 1 nvidia.com\/gpu.*room for 2.*0 held.*minimum 4/,
  );
  await show(page, "Nodes");
  await expect(rows(page, "Nodes").nth(1)).toContainText(
    /cpu-2.*4.5 \/ 16.*8 measured \+ 28 recent \+ 5 pod = 41%/,
  );
  await show(page, "Calls");
  await page.getByLabel("Search calls").fill("web-0 patch succeeded call");
  await expect(rows(page, "Calls").first()).toContainText("shop/web-0");
  await rows(page, "Calls").first().click();
  const requests = page.getByRole("region", { name: "Requests" });
  await expect(requests).toContainText(/PATCH \/api\/v1.*example.com\/Warm/s);
  await requests.locator("pre").click({ clickCount: 3, position: { x: 150, y: 18 } });
  expect(await page.evaluate(() => String(getSelection()))).toContain("PATCH");
});

test("a merged patch names a call that has a row, and a waiting one shows its conditions", async ({
  page,
}) => {
  await show(page, "Calls");
  await scrubTo(page, 23_100);
  await page.getByLabel("Search calls").fill("web-5 merged");
  const merged = rows(page, "Calls").first();
  await expect(merged).toContainText(/web-5.*into call/);
  const [, id] = /into call (\d+)/.exec(await merged.innerText()) ?? [];
  await page.getByLabel("Search calls").fill(`call=${id}`);
  await expect(rows(page, "Calls")).toHaveText([new RegExp(`waiting.*web-5.*call ${id}`)]);
  await rows(page, "Calls").click();
  await expect(page.getByRole("region", { name: "Requests" })).toContainText("example.com/Warm");
});

test("a double click on a pod leaves the clock, and a search finds reasons", async ({ page }) => {
  await scrubTo(page, 35_000);
  await page.getByLabel("Search pods").fill("room for");
  await expect(rows(page, "Pods")).toHaveCount(4);
  await rows(page, "Pods").first().dblclick({ delay: 150 });
  await expect(rows(page, "History").first()).toBeVisible();
  await expect(clock(page)).toHaveValue("0:35.000");
});

test("at 1024 by 700 a group's pods and the timeline are in view", async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 700 });
  await rows(page, "Groups").filter({ hasText: "shop/web" }).click();
  await expect(rows(page, "Pods")).toHaveCount(6);
  await expect(rows(page, "Pods").last()).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("slider")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(700);
});

test("the keyboard alone moves in time and opens a pod's history", async ({ page }) => {
  await page.getByRole("slider").press("Home");
  await page.keyboard.press("l");
  await page.keyboard.press("l");
  await expect(clock(page)).toHaveValue("0:09.000");
  await page.keyboard.press("ArrowRight");
  await expect(clock(page)).toHaveValue("0:09.500");
  await page.keyboard.press("End");

  await page.getByLabel("Search pods").fill("train-3");
  await expect(rows(page, "Pods")).toHaveCount(1);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(rows(page, "History").first()).toContainText("First seen");
  await page.keyboard.press("Enter");
  await expect(clock(page)).toHaveValue(/^0:17.00/);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox", { name: "Pods" })).toBeFocused();
  await expect(rows(page, "Pods")).toContainText(["pending"]);
  await page.keyboard.press(",");
  await expect(rows(page, "Pods")).toContainText(["not yet"]);
});

test("the theme follows the system, unless one is chosen, which is remembered", async ({
  page,
}) => {
  const body = page.locator("body");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", "rgb(15, 18, 24)");
  await page.getByLabel("Theme").selectOption("Light");
  await page.reload();
  await expect(body).toHaveCSS("background-color", "rgb(242, 244, 248)");
});

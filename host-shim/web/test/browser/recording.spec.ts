import { expect } from "@playwright/test";
import { pod, recording, START } from "../support.ts";
import { clock, load, rows, scrubTo, show, test } from "./fixtures.ts";

const REASON = "3 of 5 placed; 2 do not fit: Insufficient nvidia.com/gpu";

test("scrubbing a real cluster's recording finds the stuck gang and its reason", async ({
  page,
  visit,
}) => {
  await visit("tests/recordings/stuck-gang.v1.jsonl");
  await show(page, "Groups");
  const first = rows(page, "Groups").first();
  await expect(first).toContainText(/ml\/train.*Complete.*5 bound/);

  let millis = Number(await page.getByRole("slider").getAttribute("max"));
  await expect(async () => {
    millis -= 500;
    await scrubTo(page, millis);
    await expect(first).toContainText(/deadline in.*3 held/, { timeout: 300 });
    await expect(first).toContainText(REASON, { timeout: 300 });
  }).toPass({ intervals: [0], timeout: 60_000 });
  await expect(page.getByRole("region", { name: "Groups" })).toContainText("1 of 1 stuck");

  await first.click();
  await expect(rows(page, "Pods")).toHaveCount(5);
  await rows(page, "Pods").filter({ hasText: "pending" }).first().click();
  await expect(rows(page, "History").filter({ hasText: REASON }).first()).toBeAttached();
  await page.keyboard.press("End");
  await expect(rows(page, "History").filter({ hasText: "Bound on" })).toContainText("later");

  await scrubTo(page, 0);
  await expect(rows(page, "Groups")).toHaveCount(0);
});

test("a recording of three days shows dates, and a time can be typed", async ({ page, visit }) => {
  const hours = (count: number) => ({ op: "clock", now: START + count * 3_600_000 }) as const;
  await visit();
  await load(page, "long.jsonl", recording([], [[hours(30), pod("a")], [hours(72)]]));
  await show(page, "Groups");
  await expect(clock(page)).toHaveValue("2026-01-08 14:00:00.000");
  await clock(page).fill("2026-01-06 19:59");
  await page.keyboard.press("Enter");
  await expect(rows(page, "Pods")).toHaveCount(0);
  await clock(page).fill("20:01");
  await page.keyboard.press("Enter");
  await expect(clock(page)).toHaveValue("2026-01-06 20:01:00.000");
  await expect(rows(page, "Pods")).toHaveCount(1);
});

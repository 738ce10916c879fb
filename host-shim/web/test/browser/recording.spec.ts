import { expect } from "@playwright/test";
import { rows, scrubTo, test } from "./fixtures.ts";

const REASON = "3 of 5 placed; 2 do not fit: Insufficient nvidia.com/gpu";

test("scrubbing a real cluster's recording finds the stuck gang and its reason", async ({
  page,
  visit,
}) => {
  await visit("tests/recordings/stuck-gang.v1.jsonl");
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

import { expect } from "@playwright/test";
import type { Input } from "../../binding/index.ts";
import { pod, recording, START } from "../support.ts";
import { load, rows, serveLive, show, test } from "./fixtures.ts";

test("the live view follows the cluster, is read-only, and says when it is stale", async ({
  page,
  visit,
}) => {
  const source = { op: "source", resource: "pods", phase: "list" } as const;
  const listed = (...items: object[]): Input[] => [
    { op: "configure", config: { sources: ["pods"] } },
    source,
    { kind: "PodList", metadata: { resourceVersion: "1" }, items },
  ];
  let cluster: Input[] | undefined = listed(pod("a"));
  let now = START;
  await serveLive(page, () => {
    now += 2000;
    return cluster && recording(cluster, [], now);
  });
  await visit();
  await show(page, "Groups");
  const status = page.getByRole("status");
  await expect(status).toHaveText("● Live");
  await expect(page.getByRole("button")).toHaveText(["Open file…"]);

  cluster = listed(pod("b"));
  await expect(rows(page, "Pods")).toContainText([/ml\/b.*pending/, /ml\/a.*deleted/]);
  cluster = [...cluster, { ...source, status: 503 }];
  await expect(status).toContainText("Stale: Muster cannot read pods");
  cluster = undefined;
  await expect(status).toContainText("Stale: Muster does not answer");
  await expect(rows(page, "Pods")).toHaveCount(2);
  cluster = listed();
  await expect(status).toHaveText("● Live");

  await load(page, "run.jsonl", recording([pod("c")]));
  await page.getByRole("button", { name: "Back to the live view" }).click();
  await expect(status).toHaveText("● Live");
});

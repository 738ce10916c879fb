import { execFileSync } from "node:child_process";
import { expect, type Page } from "@playwright/test";
import { inRepository, readSource } from "../support.ts";
import { load, submit, test } from "./fixtures.ts";

const JOBS = "docs/examples/history/jobs.csv";
const NODES = "docs/examples/history/nodes.yaml";

const cells = (page: Page, row: string) => page.getByRole("row", { name: row }).getByRole("cell");

test("a CSV of jobs gets the figures of muster simulate, and plots", async ({ page, visit }) => {
  await visit(JOBS);
  const cluster = page.getByRole("region", { name: "Cluster" });
  await expect(cluster).toContainText("assumed");
  await cluster.locator("[type=file]").setInputFiles(inRepository(NODES));
  const words = ["simulate", inRepository(NODES), "--jobs", inRepository(JOBS)];
  const [, use] =
    /GPU use +(\S+ %)/.exec(String(execFileSync(inRepository("build/dist/bin/muster"), words))) ??
    [];
  await expect(cells(page, "GPU use").first()).toHaveText(use ?? "none");
  await expect(page.getByRole("figure")).toContainText([
    "GPU use",
    "Jobs not yet started",
    "Longest wait",
  ]);
  await expect(page.locator("figure canvas")).toHaveCount(3);
});

test("two policies stand side by side", async ({ page, visit }) => {
  await visit();
  await load(
    page,
    "jobs.csv",
    "name;submit;duration;pods;gpus;priority\nlong;0;3600;1;8;0\nurgent;600;60;1;8;9\n",
  );
  await submit(page, "Set nodes", { Nodes: "1" });
  await expect(cells(page, "Evictions")).toHaveText(["0", "1"]);

  const limit = "queues: [{name: default, limit: {nvidia.com/gpu: 4}}]";
  const settings = page.getByRole("region", { name: "Policy A" }).locator("[type=file]");
  await settings.setInputFiles({
    name: "tight.yaml",
    mimeType: "text/plain",
    buffer: Buffer.from(limit),
  });
  await expect(cells(page, "Jobs that ran")).toHaveText(["0 of 2", "2 of 2"]);
  await expect(page.getByRole("region", { name: "Report" })).toContainText("long did not run");
});

test("a bad row is named", async ({ page, visit }) => {
  await visit();
  await load(page, "jobs.csv", readSource(JOBS).replace("50m", "soon"));
  await expect(page.getByRole("alert")).toContainText(/jobs.csv, line 3.*soon/);
});

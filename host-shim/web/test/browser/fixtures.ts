import { type ChildProcess, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { inRepository } from "../support.ts";

interface Fixtures {
  /** Starts `muster ui`, and opens its page. */
  visit(file?: string): Promise<void>;
}

async function addressOf(server: ChildProcess): Promise<string> {
  for await (const line of createInterface(server.stdout as NodeJS.ReadableStream)) {
    const [address] = /http:\S+/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error("muster ui did not start");
}

/** Each test also fails on an uncaught error, a breach of the page's policy, or a foreign request. */
export const test = base.extend<Fixtures>({
  visit: async ({ page }, use) => {
    const faults: string[] = [];
    let server: ChildProcess | undefined;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await use(async (file) => {
      const words = file ? ["ui", inRepository(file)] : ["ui"];
      server = spawn(inRepository("build/dist/bin/muster"), words, {
        stdio: ["ignore", "pipe", "inherit"],
      });
      const address = await addressOf(server);
      page.on("request", (request) => {
        if (!request.url().includes(address)) faults.push(request.url());
      });
      await page.goto(address);
      await expect(page.getByRole("main")).toBeVisible();
    });
    server?.kill();
    expect(faults).toEqual([]);
  },
});

export function rows(page: Page, list: string): Locator {
  return page.getByRole("listbox", { name: list }).getByRole("option");
}

export async function scrubTo(page: Page, millis: number): Promise<void> {
  await page.getByRole("slider", { name: "Time" }).fill(String(Math.round(millis)));
}

export async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Drops a file, and waits until it is shown. */
export async function load(page: Page, name: string, text: string): Promise<void> {
  await drop(page, name, text);
  await expect(page.getByRole("banner").getByText(name, { exact: true })).toBeVisible();
}

export async function show(page: Page, tab: string): Promise<void> {
  await page.getByRole("tab", { name: tab }).click();
}

export function clock(page: Page): Locator {
  return page.getByLabel("Go to time");
}

/** Opens a form, fills it in by its labels, sends it, and waits until it is taken or refused. */
export async function submit(
  page: Page,
  form: string,
  fields: Record<string, string> = {},
): Promise<void> {
  await page.getByRole("button", { name: form }).click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label, { exact: true });
    const isChoice = await field.evaluate((element) => element.tagName === "SELECT");
    await (isChoice ? field.selectOption({ label: value }) : field.fill(value));
  }
  await dialog.locator("[type=submit]").click();
  await expect(dialog.filter({ hasNot: page.getByRole("alert") })).toHaveCount(0);
}

/** The account of a scenario's changes, once they have all been run. */
export async function account(page: Page): Promise<Locator> {
  const region = page.getByRole("region", { name: "Changes" });
  await expect(region).toBeVisible();
  await expect(region).not.toContainText("Running", { timeout: 90_000 });
  return region;
}

export async function toEnd(page: Page): Promise<void> {
  await page.getByRole("slider", { name: "Time" }).press("End");
}

export async function exported(page: Page): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  return readFileSync(await (await download).path(), "utf8");
}

/** Makes the page a live view of whatever `snapshot` gives. Nothing stands for no answer. */
export async function serveLive(page: Page, snapshot: () => string | undefined): Promise<void> {
  await page.route("**/source.json", (route) => route.fulfill({ json: { mode: "live" } }));
  await page.route("**/live", (route) => {
    const body = snapshot();
    return body ? route.fulfill({ body }) : route.abort();
  });
}

export const TWO_JOBS = "host-shim/web/app/examples/two-jobs.yaml";

import { type ChildProcess, spawn } from "node:child_process";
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

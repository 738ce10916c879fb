import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "test/browser",
  outputDir: "../../build/playwright",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    timezoneId: "UTC",
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});

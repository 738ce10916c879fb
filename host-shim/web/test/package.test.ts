import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { inRepository, readSource } from "./support.ts";

test("the packed package installs, and the manual's example type-checks and runs on it", () => {
  using project = mkdtempDisposableSync(join(tmpdir(), "muster-"));
  const run = (program: string, ...words: string[]): string =>
    execFileSync(program, words, { cwd: project.path, encoding: "utf8" });
  const manual = readSource("docs/javascript.md");
  const [, example = "", printed] = /```ts\n(.*?)```.*?```text\n(.*?)```/s.exec(manual) ?? [];
  const misuse = '// @ts-expect-error\n(() => muster.send({ op: "tick" }));\n';
  writeFileSync(join(project.path, "package.json"), '{"type":"module"}');
  writeFileSync(join(project.path, "example.ts"), example + misuse);

  const archive = run("npm", "pack", "--silent", inRepository("host-shim/web")).trim();
  run("npm", "install", "--silent", "--offline", `./${archive}`);
  const tsc = inRepository("host-shim/web/node_modules/.bin/tsc");
  run(tsc, "--strict", "--module", "nodenext", "--target", "es2022", "example.ts");
  assert.equal(run(process.execPath, "example.js"), printed);
});

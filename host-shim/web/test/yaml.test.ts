import assert from "node:assert/strict";
import { test } from "node:test";
import { isYaml, yamlToJson } from "../app/files/yaml.ts";
import { YAML_CASES } from "./support.ts";

test("YAML is read as kubectl reads it, and refused where that would surprise", () => {
  for (const [yaml, value] of YAML_CASES.read) {
    assert.deepEqual(JSON.parse(yamlToJson(yaml)), value);
  }
  for (const [yaml, cause] of YAML_CASES.refused) {
    assert.throws(
      () => yamlToJson(yaml),
      (error: Error) => error.message.startsWith(cause),
    );
  }
});

test("YAML is told from JSON however it starts", () => {
  for (const yaml of [
    "a-b: 1",
    '"a": 1',
    "'a' : 1",
    "{a: 1}",
    "{ # c",
    "\n a:\n  1",
    "%YAML 1.2",
  ]) {
    assert.ok(isYaml(yaml), yaml);
  }
  for (const other of ['{"a": yes}', "{]", "[1,\n2]", "NAME READY\n", ""]) {
    assert.ok(!isYaml(other), other);
  }
});

test("aliases and nesting are limited, and many keys and aliases are not", () => {
  const lines = (count: number, line: (i: number) => string): string =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const bomb = `a0: &a0 x\n${lines(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)}`;
  assert.throws(() => yamlToJson(bomb), /aliases expand to more than ten times the file/);
  const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
  assert.equal(yamlToJson(nested(128)), nested(128));
  assert.throws(() => yamlToJson(nested(129)), /nested more than 128 deep/);
  const many = yamlToJson(lines(2000, (i) => `a${i}: &a${i} ${i}\nb${i}: *a${i}`));
  assert.equal(JSON.parse(many).b1999, 1999);
});

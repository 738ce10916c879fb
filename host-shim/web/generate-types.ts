/** Writes binding/generated from abi/schemas. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** Names to which a later minor version may add, and that callers hold as strings. */
const OPEN_ENUMS = [
  ["resource"],
  ["groupKey", "properties", "source"],
  ["watchEvent", "properties", "type"],
  ["error", "properties", "code"],
];

/** Leaves out the rules that no type can say, and lets any object stand for an undescribed one. */
function forTypes(key: string, value: { type?: unknown; [keyword: string]: unknown } | null) {
  if (key === "not") return undefined;
  if (value?.type !== "object") return value;
  const { oneOf: _, ...rest } = value;
  return rest.properties || rest.additionalProperties ? rest : { ...rest, tsType: "object" };
}

const folder = new URL("binding/generated/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const side of ["input", "output"]) {
  const file = new URL(`../../abi/schemas/${side}.schema.json`, import.meta.url);
  const schema = JSON.parse(readFileSync(file, "utf8"), forTypes);
  // The module passes on any text, but the API server stores only these.
  schema.definitions.condition.properties.status.tsType = '"True" | "False" | "Unknown"';
  for (const path of OPEN_ENUMS) {
    const names = path.reduce((part, key) => part?.[key], schema.definitions);
    if (names) names.tsType = "string";
  }
  const types = await compile({ ...schema, title: "Message" }, side, {
    additionalProperties: false,
    bannerComment: `/** Generated from abi/schemas/${side}.schema.json. */`,
  });
  writeFileSync(new URL(`${side}.ts`, folder), types);
}

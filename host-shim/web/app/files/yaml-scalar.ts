/** Unquoted YAML scalars by kubectl's rules, which are mostly those of 1.1: `no` is false, `010` is 8. */

const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(true|True|TRUE|y|Y|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(false|False|FALSE|n|N|no|No|NO|off|Off|OFF)$/;
const INTEGER = /^(0b[01]+|0o[0-7]+|0x[\da-f]+|0|[1-9]\d*)$/i;
const FLOAT = /^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function numberLiteral(scalar: string): string | undefined {
  const sign = scalar.startsWith("-") ? "-" : "";
  const digits = scalar.replaceAll("_", "").replace(/^[-+]/, "");
  const integer = digits.replace(/^0(?=\d)/, "0o");
  if (INTEGER.test(integer) && BigInt(integer) < 2n ** 64n) {
    return BigInt(integer) === 0n ? "0" : sign + BigInt(integer);
  }
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? sign + Number(digits) : undefined;
}

/** The JSON for a number, a boolean or null, or nothing if the scalar is text. */
export function jsonLiteral(scalar: string): string | undefined {
  if (NULL.test(scalar)) return "null";
  if (TRUE.test(scalar)) return "true";
  if (FALSE.test(scalar)) return "false";
  return /^[-+.\d]/.test(scalar) ? numberLiteral(scalar) : undefined;
}

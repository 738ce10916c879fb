const encoder = new TextEncoder();

/** The `hash` of a recording's entry: 64-bit FNV-1a of the output without its errors. */
export function digestOf(output: string): string {
  // In two halves, because BigInt is too slow for a step on each byte. The prime is 2^40 + 0x1b3.
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const byte of encoder.encode(output.replace(/^\{"out":"error"[^\n]*\n/gm, ""))) {
    const mixed = (low ^ byte) >>> 0;
    const product = mixed * 0x1b3;
    high = (high * 0x1b3 + Math.floor(product / 2 ** 32) + (mixed << 8)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

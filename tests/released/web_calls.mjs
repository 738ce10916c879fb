// Makes each line of its input one call into the web build, and prints the outputs as a JSON array.
import { readFileSync } from "node:fs";
import { Muster } from "../../host-shim/web/dist/index.js";

const muster = await Muster.create();
const calls = readFileSync(0, "utf8").match(/.*\n/g);
console.log(JSON.stringify(calls.map((input) => muster.call(input))));

// Writes `src/protocol.ts` from the Rust types. With `--check` it only fails if that file is stale.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { format, resolveConfig } from "prettier";

const FILE = "src/protocol.ts";
const HEADER = "// Generated from `src/playground` by `npm --prefix web run types`. Do not edit.\n";

const { values: asked } = parseArgs({ options: { check: { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const words = "run --locked --target-dir ../target/web -p yieldc-types --profile web-tools";
const types = execFileSync("cargo", words.split(" "), { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const text = await format(HEADER + types, { ...(await resolveConfig(FILE)), filepath: FILE });
if (!asked.check) {
  writeFileSync(FILE, text);
} else if (readFileSync(FILE, "utf8") !== text) {
  console.error(`web/${FILE} does not match the Rust types; run \`npm --prefix web run types\``);
  process.exitCode = 1;
}

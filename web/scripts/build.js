// Builds the playground into `dist`. With `--quick` the module is larger, but builds again sooner.
// With `--page` the module that is there is kept.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_GZIPPED = 2_000_000;
const TARGET = "wasm32-unknown-unknown";
/** With vectors, one instruction copies what took two. */
const RUSTFLAGS = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-C target-feature=+simd128" };
/** What Rust then uses on that target. */
const FEATURES = ["simd", "bulk-memory", "sign-ext", "nontrapping-float-to-int", "reference-types", "multivalue"].map(
  (name) => `--enable-${name}`,
);
/** A function with a large frame has long offsets throughout, which compress badly. */
const LESS_INLINING = "-C llvm-args=-inline-max-stacksize=16";
/** These take seconds. Sorting by name puts the copies of a generic function together, where they compress well. */
const PASSES = [
  "--shrink-level=2",
  // Only what is as small as its call, such as a panic that has been made a trap.
  "--one-caller-inline-max-function-size=0",
  "--dae",
  "--inlining",
  // The lowest addresses are the far end of the stack, where only an overflow reaches.
  "--low-memory-unused",
  "--optimize-added-constants-propagate",
  "--simplify-locals-nostructure",
  "--dce",
  "--remove-unused-names",
  "--remove-unused-brs",
  "--optimize-instructions",
  "--precompute",
  "--dae",
  "--coalesce-locals",
  "--vacuum",
  "--merge-blocks",
  "--code-folding",
  "--rse",
  "--vacuum",
  "--duplicate-function-elimination",
  "--remove-unused-module-elements",
  "--reorder-locals",
  "--reorder-functions-by-name",
  "--strip-debug",
];
/** The games' own rules can't be shipped, so the examples of their formats extend these. */
const SAMPLES = ["tiny", "rules/small", "unciv/isles"].map((name) => `../tests/fixtures/${name}`);

const { values: asked } = parseArgs({ options: { quick: { type: "boolean" }, page: { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Each file's text, by a path that starts with its folder's name. */
function textsOf(folders) {
  const texts = {};
  for (const folder of folders) {
    for (const path of readdirSync(folder, { recursive: true }).sort()) {
      const [file, name] = [join(folder, path), `${basename(folder)}/${path.replaceAll(sep, "/")}`];
      if (statSync(file).isFile()) texts[name] = readFileSync(file, "utf8");
    }
  }
  return texts;
}

function cargo(words) {
  execFileSync("cargo", words.split(" "), { stdio: "inherit", env: { ...process.env, ...RUSTFLAGS } });
}

if (!asked.page) {
  const profile = asked.quick ? "web-dev" : "web";
  const common = "--locked --target-dir ../target/web";
  cargo(`rustc ${common} -p yieldc-wasm --target ${TARGET} --profile ${profile} -- ${LESS_INLINING}`);
  const compiled = `../target/web/${TARGET}/${profile}/yieldc_wasm.wasm`;
  cargo(`run ${common} -p yieldc-bindgen --profile web-tools -- ${compiled} bindings`);
  rmSync("dist", { recursive: true, force: true });
}
await build({
  entryPoints: ["src/index.html", "src/main.tsx", "src/worker.ts", "src/style.css", "src/icon.svg"],
  loader: { ".html": "copy", ".svg": "copy", ".yield": "text", ".xml": "text" },
  define: { SAMPLE_FILES: JSON.stringify(textsOf(SAMPLES)) },
  absWorkingDir: process.cwd(),
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
});
const module = "bindings/yieldc_bg.wasm";
if (asked.quick) copyFileSync(module, "dist/yieldc.wasm");
else if (!asked.page) {
  const words = ["node_modules/binaryen/bin/wasm-opt", module, ...FEATURES, ...PASSES, "-o", "dist/yieldc.wasm"];
  execFileSync(process.execPath, words, { stdio: "inherit" });
}

const sizes = readdirSync("dist").map((name) => gzipSync(readFileSync(join("dist", name))).length);
const size = sizes.reduce((sum, one) => sum + one);
console.log(`web/dist is ${size.toLocaleString("en")} bytes gzipped`);
if (size > MOST_GZIPPED && !asked.quick && !asked.page) {
  console.error(`that is over the limit of ${MOST_GZIPPED.toLocaleString("en")}`);
  process.exitCode = 1;
}

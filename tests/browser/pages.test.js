// Drives the generated pages in headless Chromium. It needs yieldc and chromium on PATH.
// If SCREENSHOTS names a folder, a picture of each page is saved there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const scratch = mkdtempSync(join(tmpdir(), "yieldc-"));
const output = (program, ...words) => execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 26 });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? output("which", "chromium").trim() });
after(() => browser.close());

async function open(name, ...words) {
  const file = join(scratch, `${name}.html`);
  writeFileSync(file, output("yieldc", ...words));
  const page = await browser.newPage({ offline: true, viewport: { width: 1240, height: 800 } });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`file://${file}`);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-whole.png`), fullPage: true });
  }
  return page;
}

const firstMap = (page) =>
  page.locator("table.heat tbody").first().evaluate((body) => [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent)));

const games = [
  ["col1", { worker: "expert", river: "major" }, ["plowed"], "expert river=major plowed"],
  ["freeciv", { government: "despotism" }, ["road", "irrigation"], "despotism road irrigation"],
  ["civ5", { improvement: "farm" }, ["river", "golden_age"], "farm river golden_age"],
];
for (const [game, choices, switches, settings] of games) {
  test(`the controls of ${game}'s page give the compiler's figures`, async () => {
    const page = await open(game, "doc", game);
    for (const [name, value] of Object.entries(choices)) await page.selectOption(`select[name=${name}]`, value);
    for (const name of switches) await page.check(`input[name=${name}]`);
    const table = output("yieldc", "table", game, ...settings.split(" "), "--rows", "terrain", "--format", "csv");
    const expected = table.trim().split("\n").slice(1).map((line) => line.replaceAll("_", " ").split(","));
    assert.deepEqual((await firstMap(page)).filter((row) => row[1] !== "n/a"), expected);
  });
}

test("the comparison has a switch for each word", async () => {
  const page = await open("compare", "compare", "col1", "freeciv", "civ5", "--format", "html");
  await page.check("input[name=mined]");
  assert.deepEqual((await firstMap(page)).find((row) => row[0] === "hills").slice(1), ["n/a", "n/a", "n/a", "1", "3", "0", "0", "3", "0"]);
});

test("a mod's text stays text", async () => {
  const name = "</script><img src=x>";
  writeFileSync(join(scratch, "mod.yield"), `extends col1\nadd Worker { "${name}" }\nnever worker == "${name}" and hills "${name}"\npatch yield { replace expert { expert x3 } }\n`);
  const page = await open("mod", "doc", join(scratch, "mod.yield"));
  await page.selectOption("select[name=worker]", name);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("td.none").first().getAttribute("title"), name);
});

test("the TextMate grammar loads in VS Code's engine", async () => {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")).buffer);
  const source = readFileSync(new URL("../../editors/vscode/yield.tmLanguage.json", import.meta.url), "utf8");
  const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => JSON.parse(source) });
  const { tokens } = (await registry.loadGrammar("source.yield")).tokenizeLine("timber: x2 when value # why", null);
  const scopes = tokens.map((token) => token.scopes[1]?.replace(".yield", "")).filter(Boolean);
  assert.deepEqual(scopes, ["entity.name.label", "keyword.operator.word", "constant.numeric", "keyword.control", "constant.language", "comment.line.number-sign"]);
});

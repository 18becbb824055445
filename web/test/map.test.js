// The Map tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { choose, cotton, fixture, says, status, tab, visit, write, written } from "./driver.js";

const SAVE = readFileSync(fixture("maps/tiny.sav"));
const PLAINS = (food) => `extends col1\npatch Terrain {\n  name    food\n  plains  ${food}\n}\n`;
const drawn = (page) => page.locator(".map canvas").evaluate((canvas) => canvas.toDataURL());

test("the opening example is shown on the sample island", async (t) => {
  const page = await visit(t);
  await tab(page, "Map");
  await says(page, ".map-totals", /All tiles: \+\d+/);
  await says(page, ".map-sites", /Best sites/);
});

test("the map follows the mod, and keeps its figures during a mistake", async (t) => {
  const page = await visit(t);
  await tab(page, "Map");
  await write(page, cotton(4));
  await says(page, ".map-totals", "All tiles: +43 cotton (+19.3%). Worked tiles: +4 cotton (+33.3%).");
  const before = await drawn(page);
  await write(page, PLAINS(1));
  await says(page, ".map-totals", /^All tiles: -\d+ food/);
  assert.notEqual(await drawn(page), before);
  await write(page, PLAINS("lots"));
  await status(page, /error/);
  await says(page, ".map-totals", /^All tiles: -\d+ food/);
});

test("a click shows a tile's stages, which follow the mod too", async (t) => {
  const page = await visit(t);
  const tile = (x, y) => `<tile x="${x}" y="${y}" type="model.tile.plains"/>`;
  const tiles = [0, 1, 2, 3].flatMap((y) => [tile(0, y), tile(1, y)]).join("");
  const map = `<savedGame version="14"><game turn="1"><map width="2" height="4">${tiles}</map></game></savedGame>`;
  await write(page, PLAINS(7));
  await choose(page, "Open file or zip", written({ "plains.fsm": map }));
  await says(page, ".map-panel", /plains\.fsm.*8 tiles/);
  await page.getByLabel("Shade by").selectOption("food");
  await page.locator(".map canvas").click();
  await says(page, ".map-panel .stages h2", /^Food: 8$/);
  await write(page, PLAINS(2));
  await says(page, ".map-panel .stages h2", /^Food: 3$/);
});

test("a Freeciv save is read under that game's rules, and refused under another's", async (t) => {
  const page = await visit(t);
  await choose(page, "Open file or zip", written({ "tiny.sav.gz": gzipSync(SAVE) }));
  await says(page, ".map-panel", /Freeciv's, and .* is not a ruleset for that game; open the folder/);
  await choose(page, "Open folder", fixture("tiny"));
  await tab(page, "Map");
  await says(page, ".map-totals", "All tiles: 39 food, 15 shield, 3 trade.");
});

test("a cut save is refused, and the next one opens", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", fixture("tiny"));
  await tab(page, "Map");
  await says(page, ".map-panel", /sample island is for Colonization/);
  await choose(page, "Open a map or save", written({ "cut.sav.gz": gzipSync(SAVE).subarray(0, 200) }));
  await says(page, ".map-panel", /damaged or cut short/);
  await choose(page, "Open a map or save", written({ whole: SAVE }));
  await says(page, ".map-totals", /39 food/);
});

// That the table, a build and Save agree.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { zipSync } from "fflate";
import {
  button,
  choose,
  download,
  filesOf,
  fixture,
  kept,
  openFile,
  pick,
  says,
  shows,
  tab,
  unzipped,
  visit,
  write,
  written,
} from "./driver.js";

const TINY = { ...filesOf("tiny"), "tiny/art/flag.png": randomBytes(99), "tiny/de.po": Buffer.from('msgid ""\n') };
const ISLES = { ...filesOf("unciv/isles"), "isles/Images/plains.png": randomBytes(99) };
const MEADOW = 'extends "tiny"\npatch Terrain {\n  name    food\n  meadow  5\n}\n';

async function built(page, name) {
  await tab(page, "Build");
  return unzipped((await download(page, `Download ${name}.zip`)).bytes);
}

/** Opens a base, edits one of its files and starts a mod of it. It gives the base as it then is. */
async function startModOfEdited(page, files, path, [old, replacement], figure) {
  const text = String(files[path]).replace(old, replacement);
  await choose(page, "Open folder", written(files));
  await button(page, "Start a mod of it").waitFor();
  await openFile(page, path);
  await write(page, text);
  await button(page, "Start a mod of it").click();
  await shows(page, ...figure);
  return { ...files, [path]: Buffer.from(text) };
}

test("a Freeciv build has the base's other files, whether it was supplied or opened", async (t) => {
  const page = await visit(t);
  const hasAll = (files, folder) => {
    assert.deepEqual(
      Object.keys(files).sort(),
      [...Object.keys(TINY).map((path) => path.replace("tiny", folder)), `${folder}/${folder}.serv`].sort(),
    );
    assert.deepEqual(files[`${folder}/art/flag.png`], TINY["tiny/art/flag.png"]);
  };
  await write(page, MEADOW);
  await choose(page, "Choose a file or zip", written({ "tiny.zip": zipSync(TINY) }));
  await shows(page, "Meadow, Food", "5, was 2");
  await kept(page);
  await page.reload();
  hasAll(await built(page, "fur-charter"), "fur-charter");

  await tab(page, "Table");
  await choose(page, "Open folder", written(TINY));
  await button(page, "Start a mod of it").click();
  await says(page, ".cm-content", /A mod of tiny/);
  await write(page, MEADOW);
  hasAll(await built(page, "my-mod"), "my-mod");
});

test("the mod that is started for each game builds untouched", async (t) => {
  for (const base of ["tiny", "rules/small", "unciv/isles"]) {
    const page = await visit(t);
    await choose(page, "Open folder", written(filesOf(base)));
    await button(page, "Start a mod of it").click();
    await says(page, ".cm-content", /patch Terrain[^]*house_rule/);
    const files = await built(page, "my-mod");
    assert.ok(
      Object.keys(files).some((path) => path.startsWith("my-mod/")),
      base,
    );
    await says(page, "body", /proved identical/);
  }
});

test("edits to a base are in the table, the build and Save, and stay editable", async (t) => {
  const page = await visit(t);
  const path = "isles/jsons/Terrains.json";
  const edit = ['"Land", "food": 1', '"Land", "food": 7'];
  const base = await startModOfEdited(page, ISLES, path, edit, ["Plains, Food", "8, was 7"]);
  const mod = 'extends "isles"\npatch Terrain {\n  name   food\n  coast  3\n}\n';
  await write(page, mod);
  await shows(page, "Coast, Food", "3, was 1");
  await kept(page);
  await page.reload();
  const saved = await download(page, "Save");
  assert.deepEqual(unzipped(saved.bytes), { ...base, "my-mod.yield": Buffer.from(mod) });

  const files = await built(page, "my-mod");
  await says(page, ".caveat", /the zip also holds isles/);
  assert.deepEqual(Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith("isles/"))), base);
  assert.match(String(files["my-mod/jsons/Terrains.json"]), /Coast/);

  await tab(page, "Table");
  await openFile(page, path);
  await write(page, String(base[path]).replace('"food": 7', '"food": 9'));
  await shows(page, "Plains, Food", "9");

  await pick(page, "A new terrain");
  await choose(page, "Open file or zip", written({ [saved.name]: saved.bytes }));
  await shows(page, "Plains, Food", "7");
  assert.deepEqual((await built(page, "my-mod"))[path], base[path]);
});

test("a build onto other files names the edits that it lacks", async (t) => {
  const page = await visit(t);
  const edit = ["food = 2", "food = 7"];
  await startModOfEdited(page, TINY, "tiny/terrain.ruleset", edit, ["Meadow, Food", "8, was 7"]);
  await write(page, MEADOW.replace("food", "shield"));
  assert.match(String((await built(page, "my-mod"))["my-mod/terrain.ruleset"]), /food = 7\nshield = 5/);
  assert.equal(await page.locator(".caveat").count(), 0);
  await choose(page, "Choose the game's folder", fixture("tiny"));
  await page.getByLabel("Build onto").selectOption("game/tiny");
  await says(page, ".caveat", /Your edits to tiny\/terrain.ruleset are not in it/);
});

// The game's files that a mod builds on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import {
  becomes,
  button,
  choose,
  cotton,
  download,
  filesOf,
  fixture,
  newTab,
  pick,
  says,
  shows,
  status,
  tab,
  visit,
  write,
  written,
} from "./driver.js";

const FOLDER = "Choose the game's folder";
const FILE = "Choose a file or zip";
const meadow = (base) => `extends "${base}"\npatch Terrain {\n  name    food\n  meadow  5\n}\n`;

for (const [first, second] of [
  ["isles", "spices"],
  ["spices", "isles"],
]) {
  test(`a mod with two bases that is given ${first} asks for ${second}`, async (t) => {
    const page = await visit(t);
    await write(page, 'extends "isles" with "spices"\npatch yield { add { more: +1 } }\n');
    await says(page, ".supply", /folder isles[^]*folder spices/);
    await choose(page, FOLDER, fixture(`unciv/${first}`));
    await becomes(async () => (await page.locator(".supply code").allTextContents()).join(), second);
    assert.equal(await page.locator(".notice").count(), 0);
    await choose(page, FOLDER, fixture(`unciv/${second}`));
    await status(page, /^No mistakes found/);
  });
}

test("a ruleset of another name stands in only when the user says so", async (t) => {
  const page = await visit(t);
  await write(page, meadow("../rules/old"));
  await choose(page, FOLDER, written({ "letters/a.txt": "Dear Sir" }));
  await says(page, ".notice.error span", "That lacks rules/old.");
  await choose(page, FOLDER, fixture("tiny"));
  await button(page, "Use tiny as old").waitFor();
  await says(page, ".supply", /rules\/old/);
  await button(page, "Use tiny as old").click();
  await status(page, "No mistakes found");
  await says(page, ".notice", "");
  await shows(page, "Meadow, Food", "5, was 2");
});

test("the very file that is asked for is taken, wherever it is looked for", async (t) => {
  const { "tiny/terrain.ruleset": terrain, ...rest } = filesOf("tiny");
  const effects = `${rest["tiny/effects.ruleset"]}\n*include "default/more.ruleset"\n`;
  const mod = (base) => ({ "mod/mod.yield": `extends ${base}\npatch yield { add { more: +1 } }\n` });
  for (const [opened, given] of [
    [{ ...filesOf("tiny"), "tiny/effects.ruleset": effects }, { "more.ruleset": "; None.\n" }],
    [mod('"../bases/isles.zip"'), { "isles.zip": zipSync(filesOf("unciv/isles")) }],
    [rest, { "terrain.ruleset": terrain }],
    [mod('"../game/NAMES.TXT"'), { "names.txt": filesOf("names")["names/NAMES.TXT"] }],
    [mod('"parts/base.yield"'), { "base.yield": cotton(5) }],
    [
      { ...mod('"z.yield" with "parts/more.yield"'), "mod/z.yield": cotton(5) },
      { "more.yield": "patch yield { add { most: +1 } }\n" },
    ],
  ]) {
    const page = await visit(t);
    await choose(page, "Open folder", written(opened));
    await says(page, ".results > .supply", /needs files/);
    await choose(page, FILE, written(given));
    await page.locator(".figures").waitFor();
    await says(page, ".supply, .notice", "");
    await page.close();
  }
});

test("removing a base can be undone, with the choice to stack on it, and what was typed since stays", async (t) => {
  const page = await visit(t);
  const patch = (figure) => meadow("").replace(/.*\n/, "").replace("5", figure);
  await write(page, patch(5));
  await choose(page, FOLDER, fixture("tiny"));
  await shows(page, "Meadow, Food", "5, was 2");
  await button(page, "Remove the game's files").click();
  await says(page, ".supply", /has no extends/);
  await write(page, patch(6));
  await button(page, "Undo").click();
  await shows(page, "Meadow, Food", "6, was 2");
});

test("a base is remembered for other work and other tabs, until it is forgotten", async (t) => {
  const page = await visit(t);
  await write(page, meadow("tiny"));
  await choose(page, FOLDER, fixture("tiny"));
  await shows(page, "Meadow, Food", "5, was 2");
  await choose(page, "Open folder", fixture("mods/richer"));
  await says(page, ".supply", /builds on FreeCol's small/);
  await choose(page, FOLDER, fixture("rules/small"));
  await becomes(() => page.locator("#examples [title=Forget]").count(), 2);

  const other = await newTab(page);
  await other.locator(".figures").waitFor();
  await choose(other, "Open file or zip", written({ "next.yield": meadow("../data/tiny").replace("5", "6") }));
  await shows(other, "Meadow, Food", "6, was 2");
  await says(other, ".notice", /uses tiny \(Freeciv\), as you supplied it before/);
  await choose(other, "Open folder", fixture("mods/richer"));
  await says(other, ".notice", /uses small \(FreeCol\)/);
  await other.locator(".changed").first().waitFor();

  await button(other, "Ask me instead").click();
  await says(other, ".supply", /builds on FreeCol's small/);
  await other.reload();
  await button(other, "small (FreeCol)").click();
  await other.locator(".changed").first().waitFor();
  assert.equal(await other.locator(".notice").count(), 0);

  await pick(other, "Forget tiny (Freeciv)");
  await becomes(() => other.locator("#examples [title=Forget]").count(), 1);
  await other.reload();
  await other.locator(".figures").waitFor();
  await choose(other, "Open file or zip", written({ "last.yield": meadow("tiny") }));
  await says(other, ".supply", /no file or folder tiny[^]*Supplied before:\s*small \(FreeCol\)$/);
});

test("the files that one mod was built onto are offered to the next", async (t) => {
  const page = await visit(t);
  await tab(page, "Build");
  await choose(page, FILE, fixture("names/NAMES.TXT"));
  await button(page, /^NAMES.TXT/).waitFor();
  await choose(page, "Open file or zip", written({ "next.yield": cotton(5) }));
  await says(page, ".cm-content", /prairie {2}5/);
  await button(page, /^NAMES.TXT/).click();
  assert.equal((await download(page, "Download next.zip")).name, "next.zip");
});

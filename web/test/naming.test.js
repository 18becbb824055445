// New work, and its name.

import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import {
  button,
  choose,
  cotton,
  download,
  filesOf,
  fixture,
  kept,
  lines,
  newTab,
  pick,
  says,
  shows,
  tab,
  unzipped,
  visit,
  write,
  written,
} from "./driver.js";

async function start(page, name) {
  await button(page, "New ▾").click();
  await button(page, name).click();
}

test("work can be started blank, with the cursor ready, and the work before it is kept", async (t) => {
  const page = await visit(t);
  await write(page, cotton(6));
  await start(page, "A mod of Freeciv");
  await page.locator(".cm-focused .cm-content[aria-label='my-mod.yield']").waitFor();
  await page.keyboard.type("# Mine.");
  assert.deepEqual(await lines(page), ["extends freeciv", "", "# Mine."]);
  await says(page, ".findings", /my-mod changes nothing/);
  await shows(page, "Grassland, Food", "2");

  await start(page, "An empty file");
  await page.locator(".cm-focused .cm-content[aria-label='my-rules.yield']").waitFor();
  assert.deepEqual(await lines(page), [""]);
  await page.keyboard.type("rule gold { pay: +3 }");
  await shows(page, "Anywhere, Gold", "3");
  await pick(page, /^fur-charter.yield/);
  await shows(page, "Prairie, Cotton", "6, was 3");
});

async function rename(page, name) {
  page.once("dialog", (dialog) => dialog.accept(name));
  await button(page, "Rename").click();
}

test("a renamed mod is saved, built and kept under its name, and its edits can still be undone", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", fixture("tiny"));
  await button(page, "Start a mod of it").click();
  await says(page, ".cm-content", /A mod of tiny/);
  const mod = 'extends "tiny"\npatch Terrain {\n  name    food\n  meadow  5\n}\n';
  await write(page, mod);
  await kept(page);
  const other = await newTab(page);
  await shows(other, "Meadow, Food", "5, was 2");
  await page.bringToFront();
  await rename(page, "a/b");
  await says(page, ".notice.error", /name can't/);
  await rename(page, "lush");
  for (const one of [page, other]) await one.locator(".cm-content[aria-label='lush.yield']").waitFor();
  await page.locator(".cm-content").press("ControlOrMeta+z");
  await says(page, ".cm-content", /A mod of tiny/);
  await write(page, mod.replace("5", "6"));
  await shows(other, "Meadow, Food", "6, was 2");
  await page.reload();
  await shows(page, "Meadow, Food", "6, was 2");
  assert.deepEqual(await download(page, "Save"), { name: "lush.yield", bytes: Buffer.from(mod.replace("5", "6")) });
  await tab(page, "Build");
  assert.ok(unzipped((await download(page, "Download lush.zip")).bytes)["lush/lush.serv"]);
});

test("a mod is renamed inside its archive, but not onto another file", async (t) => {
  const page = await visit(t);
  const files = (name, text) => ({
    [`set/${name}.yield`]: Buffer.from(text),
    "set/taken.yield": Buffer.from(cotton(1)),
  });
  await choose(page, "Open file or zip", written({ "set.zip": zipSync(files("first", cotton(5))) }));
  await shows(page, "Prairie, Cotton", "5, was 3");
  await rename(page, "Taken");
  await says(page, ".notice.error", /set\/Taken.yield already/);
  await rename(page, "süß.yield");
  await page.locator(".cm-content[aria-label='set/süß.yield']").waitFor();
  const saved = async () => Object.entries(unzipped((await download(page, "Save")).bytes));
  assert.deepEqual(await saved(), Object.entries(files("süß", cotton(5))));
  await write(page, cotton(6));
  assert.deepEqual(await saved(), Object.entries(files("süß", cotton(6))));
});

test("a game's folder is renamed only in the menu", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", fixture("tiny"));
  await shows(page, "Meadow, Food", "2");
  await rename(page, "Second try");
  await pick(page, "A vineyard");
  await pick(page, /^Second try/);
  await shows(page, "Meadow, Food", "2");
  assert.deepEqual(unzipped((await download(page, "Save")).bytes), filesOf("tiny"));
});

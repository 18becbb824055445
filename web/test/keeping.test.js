// Work in the browser's store: from links, in several tabs, without room, and from the first version.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  becomes,
  choose,
  cotton,
  download,
  home,
  inFirefox,
  kept,
  linkOf,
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

const frozen = (name) => readFileSync(new URL(`frozen/${name}`, import.meta.url), "utf8");
const keptTitles = (page) => page.locator("#examples button:has(small)").allTextContents();

async function edit(page, figure) {
  await write(page, cotton(figure));
  await shows(page, "Prairie, Cotton", `${figure}, was 3`);
}

test("a mod from a link is kept like other work, until it is discarded", async (t) => {
  const page = await visit(t);
  await edit(page, 6);
  const friend = await visit(t, { url: await linkOf(page) });
  await shows(friend, "Prairie, Cotton", "6, was 3");
  await pick(friend, "A new terrain");
  await says(friend, ".cm-content", /volcano/);
  await friend.reload();
  await pick(friend, /^fur-charter.yield/);
  await shows(friend, "Prairie, Cotton", "6, was 3");
  await pick(friend, "A vineyard");
  friend.once("dialog", (dialog) => dialog.accept());
  await pick(friend, "Discard fur-charter.yield");
  await becomes(() => keptTitles(friend), []);
});

test("a link that could not be opened is tried again by a reload", async (t) => {
  const page = await visit(t);
  await edit(page, 6);
  const link = await linkOf(page);
  const friend = await visit(t);
  await friend.route("**/yieldc.wasm", (route) => route.fulfill({ body: "cut short" }));
  await friend.goto("about:blank");
  await friend.goto(link);
  await says(friend, ".notice.error", /could not be loaded. Reload/);
  await friend.unrouteAll();
  await friend.reload();
  await shows(friend, "Prairie, Cotton", "6, was 3");
});

test("two tabs show one work, and its newest edit is what reopens", async (t) => {
  const page = await visit(t);
  await edit(page, 6);
  const other = await newTab(page);
  await shows(other, "Prairie, Cotton", "6, was 3");
  await edit(page, 7);
  await says(other, ".cm-content", /prairie {2}7/);
  await edit(other, 8);
  await shows(page, "Prairie, Cotton", "8, was 3");
  await edit(page, 9);
  await other.reload();
  await shows(other, "Prairie, Cotton", "9, was 3");
  const third = await newTab(page);
  await shows(third, "Prairie, Cotton", "9, was 3");
  assert.deepEqual(await keptTitles(third), []);
});

test("tabs on different work keep their own, and looking at the older does not make it the newest", async (t) => {
  const page = await visit(t);
  await edit(page, 6);
  const other = await newTab(page);
  await pick(other, "A new terrain");
  await says(other, ".cm-content", /volcano/);
  await edit(other, 7);
  await page.reload();
  await page.getByLabel("Worker").selectOption("expert");
  await shows(page, "Prairie, Cotton", "12, was 6");
  await shows(await newTab(page), "Prairie, Cotton", "7, was 3");
});

test("edits that cross in two tabs are both kept, and the tabs say so", async (t) => {
  const page = await visit(t);
  await edit(page, 6);
  // This tab hears nothing from the other, as if it had been asleep.
  const other = await newTab(page, (it) =>
    it.addInitScript(() => (BroadcastChannel.prototype.addEventListener = () => {})),
  );
  await shows(other, "Prairie, Cotton", "6, was 3");
  await edit(page, 7);
  await edit(other, 8);
  for (const one of [page, other]) await says(one, ".notice", /Two tabs changed this work at once/);
  await shows(page, "Prairie, Cotton", "8, was 3");
  await pick(page, /^fur-charter.yield \(other tab\)/);
  await shows(page, "Prairie, Cotton", "7, was 3");
  await shows(await newTab(page), "Prairie, Cotton", "8, was 3");
});

test("without a store the page says so, holds the work, and asks before it is left", async (t) => {
  const refuse = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
  };
  const page = await visit(t, { prepare: (it) => it.addInitScript(refuse) });
  await edit(page, 6);
  await pick(page, "A new terrain");
  await says(page, ".unkept", /not keeping fur-charter.yield/);
  await pick(page, /^fur-charter.yield Only in this tab/);
  await shows(page, "Prairie, Cotton", "6, was 3");
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.accept();
});

const needsQuota = { skip: inFirefox("change a site's quota while it runs") };

test("a full store is reported until there is room, and then takes the whole work", needsQuota, async (t) => {
  const allow = async (page, quotaSize) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(home).origin, quotaSize });
  };
  const page = await visit(t, { prepare: (it) => allow(it, 1 << 20) });
  const files = { "big/mod.yield": Buffer.from(cotton(5)), "big/art.png": randomBytes(3 << 20) };
  await choose(page, "Open folder", written(files));
  await shows(page, "Prairie, Cotton", "5, was 3");
  await edit(page, 6);
  await says(page, ".unkept", /not keeping mod.yield: its store is full/);
  await allow(page, 100 << 20);
  await edit(page, 7);
  await says(page, ".unkept", "");
  await page.reload();
  await shows(page, "Prairie, Cotton", "7, was 3");
  const saved = unzipped((await download(page, "Save")).bytes);
  assert.ok(saved["big/art.png"].equals(files["big/art.png"]));
});

test("work that is larger than one value of the store is kept", async (t) => {
  const page = await visit(t);
  const files = { "big/mod.yield": Buffer.from(cotton(5)), "big/music.ogg": randomBytes(130 << 20) };
  await choose(page, "Open folder", written(files));
  await shows(page, "Prairie, Cotton", "5, was 3");
  await edit(page, 6);
  await kept(page);
  await page.reload();
  await shows(page, "Prairie, Cotton", "6, was 3");
  await says(page, "select.file option[disabled]", /1 more file/);
});

/** Opens the page on a store that the first version wrote. `isWanted` picks among its records. */
function visitFirstStore(t, isWanted = () => true) {
  const records = Object.entries(JSON.parse(frozen("store-1.json"))).filter(([key]) => isWanted(key));
  const fill = async (json) => {
    const revive = (_, value) => {
      if (value?.map && !Array.isArray(value)) return new Map(Object.entries(value.map));
      return value?.bytes === undefined ? value : new TextEncoder().encode(value.bytes);
    };
    const request = indexedDB.open("yieldc");
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("work");
      for (const [key, value] of JSON.parse(json, revive)) store.put(value, key);
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
  };
  const prepare = async (page) => {
    await page.goto(`${home.replace(/\/$/, "")}/icon.svg`);
    await page.evaluate(fill, JSON.stringify(records));
  };
  return visit(t, { prepare });
}

const DALE = {
  "dale/jsons/Terrains.json": Buffer.from('[\r\n{"name": "Plains", "type": "Land", "food": 7}\r\n]\r\n'),
  "dale/jsons/ModOptions.json": Buffer.from('{"isBaseRuleset": true}\n'),
};

test("what the first version stored opens whole", async (t) => {
  const page = await visitFirstStore(t);
  await shows(page, "Plains, Food", "8, was 7");
  const mod = 'extends "dale"\npatch Terrain {\n  name    food\n  plains  _+2\n}\n';
  await write(page, mod);
  await shows(page, "Plains, Food", "9, was 7");
  await page.reload();
  await shows(page, "Plains, Food", "9, was 7");
  assert.deepEqual(unzipped((await download(page, "Save")).bytes), { ...DALE, "my-mod.yield": Buffer.from(mod) });
  await tab(page, "Build");
  // It has just one terrain, so the game could not start on it.
  await says(page, ".page", /no unit can found a city/);
  await tab(page, "Table");

  await pick(page, /^dale/);
  await shows(page, "Plains, Food", "7, was 1");
  assert.deepEqual(unzipped((await download(page, "Save")).bytes), DALE);
  await says(page, ".notice", /dale came from .* an earlier version of this page, and may lack pictures/);

  await pick(page, /^fur-charter.yield/);
  await shows(page, "Prairie, Cotton", "12, was 6");
  assert.equal(String((await download(page, "Save")).bytes), cotton(6));
});

test("edits whose files the first version failed to store are not lost", async (t) => {
  const page = await visitFirstStore(t, (key) => key.startsWith("work 832008466"));
  await shows(page, "Prairie, Cotton", "12, was 6");
});

test("links of the first version open whole", async (t) => {
  const { file, folder } = JSON.parse(frozen("links-1.json"));
  const page = await visit(t, { url: home + file });
  await shows(page, "Prairie, Cotton", "12, was 6");
  assert.deepEqual(await download(page, "Save"), { name: "fur-charter.yield", bytes: Buffer.from(cotton(6)) });
  await page.goto(home + folder);
  await shows(page, "Plains, Food", "7");
  assert.deepEqual(unzipped((await download(page, "Save")).bytes), DALE);
});

// Drives the built playground in a headless browser.
// If SCREENSHOTS names a folder, pictures of it are saved there.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import {
  becomes,
  button,
  cell,
  choose,
  cotton,
  download,
  dropOrChoose,
  filesOf,
  fixture,
  home,
  openFile,
  says,
  selection,
  shows,
  status,
  tab,
  visit,
  write,
  written,
} from "./driver.js";

function linkTo(files) {
  const details = { root: Object.keys(files)[0], onto: null, view: { rule: null, rows: null, settings: {} } };
  return `${home}#work=${Buffer.from(JSON.stringify(details)).toString("base64url")}.${Buffer.from(zipSync(files)).toString("base64url")}`;
}

test("it opens on a proved mod, and every example runs", async (t) => {
  const page = await visit(t);
  await shows(page, "Prairie, Cotton", "4, was 3");
  await shows(page, "Plains, Food", "5");
  await status(page, "No mistakes found · 1 test passed · 1 claim proved");
  const titles = await page.locator("#examples button").allTextContents();
  assert.ok(titles.length >= 8);
  for (const title of titles.slice(1)) {
    const before = await page.locator(".cm-content").getAttribute("aria-label");
    await button(page, "Examples ▾").click();
    await button(page, title).click();
    await page.locator(`.cm-content[aria-label]:not([aria-label="${before}"])`).waitFor();
    await status(
      page,
      /mistakes to mend/.test(title)
        ? "3 errors"
        : /bug/.test(title)
          ? /^3 warnings · 1 test/
          : /^No mistakes found · \d test/,
    );
  }
  await shows(page, "Terrace, Grapes", "4");
});

test("a mistake is underlined, keeps the table, and is mended by a click", async (t) => {
  const page = await visit(t);
  // The letters before the mistake are of different lengths in UTF-8 and in UTF-16.
  await write(page, `# Süß 🌾\n${cotton(7)}`);
  await shows(page, "Prairie, Cotton", "7, was 3");
  await write(page, `# Süß 🌾\n${cotton(9).replace("prairie", "prarie")}`);
  await says(page, ".cm-lintRange-error", "prarie");
  await says(page, ".findings .help", /did you mean prairie/);
  await says(page, ".stale", "From before the mistake");
  await shows(page, "Prairie, Cotton", "7, was 3");
  await page.getByLabel("Worker").selectOption("expert");
  await shows(page, "Prairie, Cotton", "14, was 6");
  await button(page, "Reset").click();
  await page.locator(".cm-lintRange-error").hover();
  await says(page, ".cm-tooltip-lint", /did you mean prairie/);
  await page.locator(".cm-diagnosticAction").click();
  await shows(page, "Prairie, Cotton", "9, was 3");
  await write(page, cotton(8).replace("cotton", "coton"));
  await page.locator(".fix", { hasText: "cotton" }).click();
  await shows(page, "Prairie, Cotton", "8, was 3");
});

test("completion offers what fits, and a false claim gets its witness", async (t) => {
  const page = await visit(t);
  await write(page, `${cotton(4)}always yield <= 5\nexpect yield == 6 at lumber `);
  await page.keyboard.type("conif");
  await says(page, ".cm-tooltip-autocomplete li", "conifer_forest");
  await page.locator(".cm-tooltip-autocomplete li").click();
  await says(page, ".cm-content", /lumber conifer_forest/);
  await says(page, ".cm-lintRange-error", /yield <= 5/);
  await status(page, "1 error");
});

test("the controls reach the guide's worked example, and a stage goes to its line", async (t) => {
  const page = await visit(t);
  await page.getByLabel("Worker").selectOption("expert");
  await page.getByLabel("River", { exact: true }).selectOption("minor");
  await page.getByLabel("Resource").selectOption("beaver");
  for (const name of ["Road", "Henry Hudson"]) await page.getByLabel(name, { exact: true }).check();
  await shows(page, "Mixed forest, Furs", "41, was 40");
  await says(page, ".reason", /resource/);
  await cell(page, "Mixed forest, Furs").click();
  await says(page, ".stages h2", "Mixed forest, furs: 41");
  await button(page, /^charter /).click();
  await becomes(() => selection(page), "charter +1 furs when terrain.forest");
  await button(page, /^hudson /).click();
  await becomes(() => selection(page), "hudson x2 furs");
  assert.equal(await page.getByLabel("File").inputValue(), "builtin:col1/production.yield");

  await button(page, "Reset").click();
  await button(page, /^More controls/).click();
  await page.getByLabel("Docks").uncheck();
  await shows(page, "Ocean, Fish", "0");
  await page.getByLabel("Rebel percentage").fill("100");
  await shows(page, "Plains, Food", "7");
  await page.getByLabel("Rows").selectOption("resource");
  await shows(page, "Wheat, Food", "9");
});

test("it tells what the mod changes, and compares games", async (t) => {
  const page = await visit(t);
  await tab(page, "Changes");
  await says(page, ".change-list", /Prairie makes 4 cotton, not 3/);
  await tab(page, "Compare");
  await says(page, ".compared thead tr:first-child", /fur-charter\s+Colonization\s+Freeciv/);
  await says(page, ".compared tr:has-text('Tundra') td:nth-of-type(3n+1)", /^2\n3\n1\n1$/);
  await page.getByLabel("Farmed").check();
  await says(page, ".compared tr:has-text('Tundra') td:nth-of-type(3n+1)", /^3\n4\n2\n/);
  await page.locator(".worth tr:has-text('Mined')").getByRole("img", { name: "Freeciv: +3 on hills" }).waitFor();
  await page.getByLabel("Add", { exact: true }).selectOption("example:green-deserts");
  await page
    .locator(".worth tr:has-text('Farmed')")
    .getByRole("img", { name: "green-deserts: +2 on desert" })
    .waitFor();
});

test("a long proof leaves the page and the table free, and is dropped with its text", async (t) => {
  const page = await visit(t);
  const inputs = [..."abcdef"].map((name) => `input ${name}: 0..900 = 1\n`).join("");
  await write(page, `${cotton(5)}${inputs}${"always (a * b + c * d + e * f) mod 997 != yield + 1000\n".repeat(20)}`);
  await shows(page, "Prairie, Cotton", "5, was 3");
  await page.getByLabel("Worker").selectOption("expert");
  await shows(page, "Prairie, Cotton", "10, was 6");
  await status(page, "Proving…");
  await write(page, cotton(6));
  await status(page, "No mistakes found");
});

test("deeply nested text gets an answer or a reason, and the page goes on", async (t) => {
  const page = await visit(t);
  const nested = (brackets, lets) => {
    const chain = Array.from({ length: lets }, (_, index) => `let n${index + 1} = n${index} + 1\n`).join("");
    return `input start: 0..1 = 0\nlet n0 = ${"(".repeat(brackets)}start${")".repeat(brackets)}\n${chain}rule total { first: +n${lets} }\n`;
  };
  await write(page, nested(5000, 1));
  await status(page, "1 error");
  // Within yieldc's limits, but how much stack a worker has is up to the browser.
  await write(page, nested(90, 990));
  await status(page, /^No mistakes found|nested too deeply for a browser/);
  await write(page, nested(90, 100));
  await shows(page, "1, Total", "101");
  await status(page, "No mistakes found");
});

test("a dropped Freeciv folder is checked in its own files, and saved with its edits", async (t) => {
  const page = await visit(t);
  const files = filesOf("tiny");
  const terrain = String(files["tiny/terrain.ruleset"]);
  await dropOrChoose(
    page,
    ".cm-content",
    "Open folder",
    written({
      ...files,
      "tiny/terrain.ruleset": terrain.replace(/^food *= *\d+/m, "food = lots").replaceAll("\n", "\r\n"),
    }),
  );
  await says(page, ".findings .error .place", /^terrain.ruleset:\d+/);
  await page.locator(".findings .error .place").first().click();
  await becomes(() => selection(page), /lots/);
  await write(page, terrain);
  await page.locator(".figures").waitFor();
  const saved = await download(page, "Save");
  assert.equal(saved.name, "tiny.zip");
  assert.equal(strFromU8(unzipSync(saved.bytes)["tiny/terrain.ruleset"]), terrain.replaceAll("\n", "\r\n"));
  await button(page, "Start a mod of it").click();
  await says(page, ".cm-content", /extends "tiny"/);
  await page.locator(".changed").first().waitFor();
});

test("a zipped FreeCol mod and an Unciv extension ask for their bases", async (t) => {
  const page = await visit(t);
  await choose(
    page,
    "Open file or zip",
    written({ "richer.zip": zipSync({ ...filesOf("mods/richer"), "richer/art.png": randomBytes(99) }) }),
  );
  await says(page, ".supply", /builds on FreeCol's small/);
  await choose(page, "Choose the game's folder", fixture("rules/small"));
  await page.locator(".changed").first().waitFor();

  await choose(page, "Open folder", fixture("unciv/spices"));
  await says(page, ".supply", /extends a base ruleset/);
  await dropOrChoose(page, ".supply", "Choose the game's folder", fixture("unciv/isles"));
  await page.locator(".figures").waitFor();
  await page.reload();
  await tab(page, "Changes");
  await says(page, ".page h2", "Changes from Isles");
});

test("a game's own file has findings, completion, hover and release notes", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", fixture("unciv/isles"));
  await openFile(page, "isles/jsons/Buildings.json");
  await write(page, '[{"name": "Maltings", "cost": 50, "requiredTech": "Canels"}]');
  await says(page, ".findings .help", /did you mean Canals/);
  for (let step = 0; step < 7; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+Space");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "Canals" }).click();
  await says(page, ".cm-content", /"requiredTech": "Canals"}/);
  await page.locator(".cm-content").getByText('"cost"').hover();
  await says(page, ".cm-tooltip .tip", /a whole number/);
  await tab(page, "Changes");
  await says(page, ".change-list", /Maltings: cost 40 → 50/);
});

test("a file that a Freeciv ruleset includes from the game's data is asked for", async (t) => {
  const page = await visit(t);
  const files = filesOf("tiny");
  const effects = `${files["tiny/effects.ruleset"]}\n*include "default/ai_effects.ruleset"\n`;
  await choose(page, "Open folder", written({ ...files, "tiny/effects.ruleset": effects }));
  await says(page, ".supply", /default\/ai_effects.ruleset was not found/);
  await choose(page, "Choose the game's folder", written({ "default/ai_effects.ruleset": "; None.\n" }));
  await status(page, "No mistakes found");
  assert.equal(await page.locator(".supply, .notice").count(), 0);
});

test("a mod's missing base is put where its `extends` looks", async (t) => {
  const page = await visit(t);
  await write(page, 'extends "../rules/old"\npatch yield { add { more: +1 } }\n');
  await says(page, ".supply", /rules\/old/);
  const files = Object.entries(filesOf("tiny")).map(([path, bytes]) => [path.replace("tiny", "old"), bytes]);
  await choose(page, "Choose the game's folder", written(Object.fromEntries(files)));
  await says(page, ".legend", /differs from old/);
});

test("a build is a zip of the game's own files, and a refusal names the line", async (t) => {
  const page = await visit(t);
  await tab(page, "Build");
  await choose(page, "Choose a file or zip", fixture("names/NAMES.TXT"));
  await says(page, ".outcome .findings .place", /fur-charter.yield:17/);
  assert.equal(await button(page, /\.zip$/).count(), 0);
  await write(page, cotton(5));
  await says(page, ".outcome", /proved identical/);
  const built = await download(page, "Download fur-charter.zip");
  const original = readFileSync(fixture("names/NAMES.TXT"), "utf8");
  assert.equal(
    strFromU8(unzipSync(built.bytes)["fur-charter/NAMES.TXT"]),
    original.replace(/^(Veld,.*0, 0, )3/m, (_, start) => `${start}5`),
  );
  assert.match(String((await download(page, "Download the page")).bytes), /Prairie makes 5 cotton, not 3/);

  await choose(page, "Open file or zip", written({ [built.name]: built.bytes }));
  await tab(page, "Table");
  await shows(page, "Plains, Food", "7, was 5");
  await shows(page, "Prairie, Cotton", "5, was 3");
});

test("the example of each game's format builds", async (t) => {
  const page = await visit(t);
  await tab(page, "Build");
  for (const [title, name, ending] of [
    ["A mod that builds a ruleset", "rich-meadows", "terrain.ruleset"],
    ["Tall pines", "tall-pines", "specification.xml"],
    ["Rich coasts", "rich-coasts", "Terrains.json"],
  ]) {
    await button(page, "Examples ▾").click();
    await button(page, title).click();
    const built = await download(page, `Download ${name}.zip`);
    await says(page, ".outcome", /proved identical/);
    assert.ok(Object.keys(unzipSync(built.bytes)).some((path) => path.endsWith(ending)));
  }
});

test("work outlasts a reload and an example, and travels as a file and as a link", async (t) => {
  const page = await visit(t);
  await write(page, cotton(6));
  await page.getByLabel("Worker").selectOption("expert");
  await shows(page, "Prairie, Cotton", "12, was 6");
  await page.reload();
  await shows(page, "Prairie, Cotton", "12, was 6");
  await button(page, "Examples ▾").click();
  await button(page, "A new terrain").click();
  await says(page, ".figures tr:has(mark) th", "Volcano new");
  await button(page, "Examples ▾").click();
  await button(page, /^fur-charter.yield/).click();
  await shows(page, "Prairie, Cotton", "12, was 6");

  const saved = await download(page, "Save");
  assert.deepEqual([saved.name, String(saved.bytes)], ["fur-charter.yield", cotton(6)]);
  await button(page, "Share link").click();
  const friend = await visit(t, { url: await page.getByLabel("Link").inputValue() });
  await shows(friend, "Prairie, Cotton", "12, was 6");
  await write(friend, cotton(7));
  await shows(friend, "Prairie, Cotton", "14, was 6");
  await friend.reload();
  await shows(friend, "Prairie, Cotton", "14, was 6");
});

test("markup in a link stays text", async (t) => {
  const markup = "<img class=planted src=icon.svg>";
  const text = `extends col1\nnever arctic "${markup}"\n`;
  const page = await visit(t, { url: linkTo({ [`${markup}.yield`]: strToU8(text) }) });
  await cell(page, "Arctic, Food").click();
  await says(page, ".stages p", /^<img class=planted src=icon.svg>\. <img/);
  for (const name of ["Changes", "Compare"]) {
    await tab(page, name);
    await page.locator(".change-list li, .worth").first().waitFor();
    assert.equal(await page.locator(".planted").count(), 0);
  }
});

test("what is oversized, damaged or no ruleset is refused, and the work stays", async (t) => {
  const page = await visit(t);
  await write(page, cotton(6));
  const refusals = [
    [() => page.goto(linkTo({ "a.yield": strToU8("#".repeat(2 << 20)) })), /holds too much, so/],
    [() => page.goto(linkTo({ "a.yield": strToU8(cotton(1)) }).slice(0, -30)), /cut short/],
    [() => page.goto(linkTo({ "a.yield": randomBytes(90_000) })), /holds too much, so/],
    [() => choose(page, "Open file or zip", written({ "a.yield": "#".repeat(33 << 20) })), /limit is 32 MiB/],
    [
      () => choose(page, "Open file or zip", written({ "a.zip": zipSync({ "a.yield": new Uint8Array(33 << 20) }) })),
      /too large once unpacked/,
    ],
    [() => choose(page, "Open file or zip", written({ "a.zip": "PK, and no more" })), /can't be read as a zip/],
    [() => choose(page, "Open folder", written({ "letters/a.txt": "Dear Sir" })), /No rules were found/],
    [() => choose(page, "Open file or zip", written({ "a.sql": "DELETE FROM Units;" })), /need the command line/],
  ];
  for (const [offer, reason] of refusals) {
    await offer();
    await says(page, ".notice.error", reason);
    await button(page, "Close").click();
  }
  await shows(page, "Prairie, Cotton", "6, was 3");
});

test("the keyboard reaches the table, its stages and the tabs", async (t) => {
  const page = await visit(t);
  await page.locator(".stages li").first().waitFor();
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.evaluate((it) => document.activeElement.matches(it), selector)); presses++) {
      assert.ok(presses < 60, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(".cm-content");
  await tabTo(".figures button");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight"])
    await page.keyboard.press(key);
  await says(page, ".stages h2", "Prairie, cotton: 4");
  await tabTo(".stages .place");
  await page.keyboard.press("Enter");
  await becomes(() => selection(page), "4");
  await tabTo("[role=tab]");
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await says(page, ".page h2", "Changes from Colonization");
});

for (const [name, options, paper] of [
  ["light", {}, "rgb(255, 255, 255)"],
  ["dark", { colorScheme: "dark" }, "rgb(20, 25, 23)"],
  ["phone", { viewport: { width: 320, height: 640 } }, "rgb(255, 255, 255)"],
]) {
  test(`every tab fits: ${name}`, async (t) => {
    const page = await visit(t, options);
    await status(page, /proved/);
    await cell(page, "Mixed forest, Furs").click();
    await says(page, ".stages h2", /Mixed forest/);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), paper);
    for (const [title, ready] of Object.entries({
      Table: ".stages li",
      Changes: ".change-list li",
      Compare: ".worth",
      Build: ".supply",
    })) {
      await tab(page, title);
      await page.locator(ready).first().waitFor();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), title);
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: join(process.env.SCREENSHOTS, `${name}-${title.toLowerCase()}.png`),
          fullPage: true,
        });
    }
  });
}

test("a mod of Civilization V is sent to the command line", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", written({ "m/m.modinfo": '<Mod id="1" />', "m/a.sql": "DELETE FROM Units;" }));
  await says(page, "body", /Civilization V's own files need yieldc's command line/);
});

// Text that is typed key by key.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, button, choose, fixture, lines, openFile, says, shows, visit, write } from "./driver.js";

const OFFERS = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li";

async function cleared(t) {
  const page = await visit(t);
  await page.locator(".cm-content[contenteditable=true]").press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  return page;
}

test("Enter ends a line, braces indent, and a typed brace is not doubled", async (t) => {
  const page = await cleared(t);
  await page.keyboard.type("extends col1");
  await says(page, OFFERS, /col1/);
  await page.keyboard.type("\npatch Terrain {\nname cotton\nprairie 5");
  await shows(page, "Prairie, Cotton", "5, was 3");
  await page.keyboard.type("\n}\n# Don't mind a { here.");
  await page.keyboard.press("Delete");
  await page.keyboard.type("\npatch yield {\nafter hudson {\nmore: +(1) cotton\n}\nadd { most: +1 cotton }\n}\n");
  assert.deepEqual(await lines(page), [
    "extends col1",
    "patch Terrain {",
    "  name cotton",
    "  prairie 5",
    "}",
    "# Don't mind a { here.",
    "patch yield {",
    "  after hudson {",
    "    more: +(1) cotton",
    "  }",
    "  add { most: +1 cotton }",
    "}",
    "",
  ]);
  await shows(page, "Prairie, Cotton", "7, was 3");
});

test("Tab takes the first offer, and Enter the one that was moved to", async (t) => {
  const page = await visit(t);
  await write(page, "extends col1\nexpect yield == 6 at ");
  await page.keyboard.type("conif");
  await says(page, OFFERS, "conifer_forest");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" lumbe");
  await says(page, OFFERS, /^lumber/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await becomes(() => lines(page), ["extends col1", "expect yield == 6 at conifer_forest lumber"]);
});

test("a game's own file is indented too", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", fixture("unciv/isles"));
  await button(page, "Start a mod of it").waitFor();
  await openFile(page, "isles/jsons/Buildings.json");
  await write(page, " ");
  await page.keyboard.press("Backspace");
  await page.keyboard.type('[\n{\n"name": "Maltings"\n}\n]');
  const [, unit] = /^(\s+)/.exec((await lines(page))[1]);
  assert.deepEqual(await lines(page), ["[", `${unit}{`, `${unit}${unit}"name": "Maltings"`, `${unit}}`, "]"]);
});

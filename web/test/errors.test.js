// What the page does while the work has mistakes.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  becomes,
  button,
  cell,
  choose,
  cotton,
  filesOf,
  fixture,
  insert,
  pick,
  says,
  selection,
  shows,
  status,
  tab,
  visit,
  write,
  written,
} from "./driver.js";

test("help says what to do in the page, and names no command or option", async (t) => {
  const page = await visit(t);
  const advises = async (selector, wanted) => {
    await says(page, selector, wanted);
    assert.doesNotMatch(await page.locator("main").innerText(), /yieldc (check|eval|new|show)|--[a-z]|_PATH/);
  };
  for (const [text, wanted] of [
    ["extends col1\nexpect yield == 9 at prairie cotton\n", /to see why, set the table's controls.* at .*prairie/],
    ["extends col1\nalways move_cost < 2\n", /counterexample, set the table's controls.* of move_cost at /],
    ["input n: 0..2 = 1\nrule share { all: +(6 / n) }\n", /To see it, set the table's controls/],
    ["extends col1\nexpect yield == 1 at qqqqqqqq\n", /Ctrl\+Space lists what can be set/],
    ["extends col1\nlet spare = 1\n", /if it is there for the table/],
    ["# Nothing yet.\n", /choose a game under New/],
    ['extends "elsewhere"\n', /supply that file or folder/],
  ]) {
    await write(page, text);
    await advises(".verdict", wanted);
  }
  const tiny = filesOf("tiny");
  const effects = `${tiny["tiny/effects.ruleset"]}\n*include "default/more.ruleset"\n`;
  for (const [folder, wanted] of [
    [fixture("mods/richer"), /FreeCol's whole data folder/],
    [fixture("unciv/spices"), /supply the base's folder/],
    [written({ ...tiny, "tiny/effects.ruleset": effects }), /supply that file, or Freeciv's data/],
  ]) {
    await choose(page, "Open folder", folder);
    await advises(".verdict", wanted);
  }
  await pick(page, "A vineyard");
  await tab(page, "Build");
  await choose(page, "Choose the game's folder", fixture("rules/small"));
  await advises(".outcome", /can't/);
});

test("a stage's link finds its text after lines are typed above it, in it, and over the base's name", async (t) => {
  const page = await visit(t);
  await cell(page, "Mixed forest, Furs").click();
  await says(page, ".stages h2", /Mixed forest/);
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  await insert(page, "oops\n\n# More.\n");
  await says(page, ".stale", "From before the mistake");
  await button(page, /^charter /).click();
  await becomes(() => selection(page), "charter +1 furs when terrain.forest");

  const text = (stage, figure) => `${cotton(figure)}patch yield { add { ${stage} } }\n`;
  await write(page, text("more: +2 cotton", 4));
  await shows(page, "Prairie, Cotton", "6, was 3");
  await cell(page, "Prairie, Cotton").click();
  await says(page, ".stages h2", /Prairie/);
  await write(page, `# Moved.\n${text("more: +25 coton", 77).replace("col1", "col")}`);
  await status(page, /error/);
  await button(page, /^more /).click();
  await becomes(() => selection(page), "more: +25 coton");
  await page.locator(".stages .place").first().click();
  await becomes(() => selection(page), "77");
  await button(page, /^soil /).click();
  await becomes(() => selection(page), /^soil/);
});

test("the built-in games can be compared while the work has never run", async (t) => {
  const page = await visit(t);
  await pick(page, "Three mistakes to mend");
  await status(page, "3 errors");
  await tab(page, "Compare");
  await page.getByLabel("Colonization", { exact: true }).check();
  await says(page, ".compared thead tr:first-child", /^\s*Colonization\s+Freeciv/);
  await says(page, ".page .warning", /left out until the errors are mended/);
  await write(page, cotton(5));
  await says(page, ".compared thead tr:first-child", /^\s*three-mistakes/);
  await says(page, ".page .warning", "");
});

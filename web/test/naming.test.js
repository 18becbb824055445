// New work, and its name.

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
  kept,
  lines,
  newTab,
  pick,
  says,
  shows,
  status,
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
  await status(page, "No mistakes found");
  await shows(page, "Grassland, Food", "2");

  await start(page, "An empty file");
  await page.locator(".cm-focused .cm-content[aria-label='my-rules.yield']").waitFor();
  assert.deepEqual(await lines(page), [""]);
  await page.keyboard.type("rule gold { pay: +3 }");
  await shows(page, "Anywhere, Gold", "3");
  await pick(page, /^fur-charter.yield/);
  await shows(page, "Prairie, Cotton", "6, was 3");
});

// The sizes of the panes.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  becomes,
  button,
  cell,
  choose,
  cotton,
  fixture,
  linkOf,
  pick,
  says,
  shows,
  status,
  tab,
  visit,
  write,
} from "./driver.js";

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const boxOf = (page, selector) => page.locator(selector).boundingBox();

async function isWithin(page, inner, outer) {
  const [one, other] = [await boxOf(page, inner), await boxOf(page, outer)];
  return one.y >= other.y - 1 && one.y + one.height <= other.y + other.height + 1;
}

test("findings never cover the line being typed", async (t) => {
  const page = await visit(t, LAPTOP);
  await write(page, cotton(4) + "\n".repeat(60));
  await status(page, "No mistakes found");
  const before = await boxOf(page, ".editor");
  await page.keyboard.insertText("let a = b1\nlet c = d1\nlet e = f1\nlet g = h1\nlet i = j1");
  await status(page, /^5 errors/);
  assert.deepEqual(await boxOf(page, ".editor"), before);
  assert.ok(await isWithin(page, ".cm-activeLine", ".editor"));
});

test("all the stages of the guide's worked example are in sight on a laptop, and so is its cell", async (t) => {
  const page = await visit(t, LAPTOP);
  await page.getByLabel("Worker").selectOption("expert");
  await page.getByLabel("River", { exact: true }).selectOption("minor");
  await page.getByLabel("Resource").selectOption("beaver");
  for (const name of ["Road", "Henry Hudson"]) await page.getByLabel(name, { exact: true }).check();
  await shows(page, "Mixed forest, Furs", "41, was 40");
  await cell(page, "Mixed forest, Furs").click();
  await says(page, ".stages h2", "Mixed forest, furs: 41");
  assert.ok((await page.locator(".stages li").count()) >= 7);
  assert.ok(await isWithin(page, ".stages ol", ".stages"));
  assert.ok(await isWithin(page, ".stages", "#app"));
  await becomes(() => isWithin(page, ".figures [aria-selected=true]", ".sheet > .scroller"), true);
});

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
  insert,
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
  await insert(page, "let a = b1\nlet c = d1\nlet e = f1\nlet g = h1\nlet i = j1");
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

for (const [name, selector, side, key] of [
  ["results", ".results", "width", "ArrowLeft"],
  ["findings", ".verdict", "height", "ArrowUp"],
  ["stages", ".stages", "height", "ArrowUp"],
]) {
  test(`the ${name} are resized by mouse and keyboard, and stay so`, async (t) => {
    const page = await visit(t, LAPTOP);
    await page.locator(".stages li").first().waitFor();
    const divider = page.getByRole("separator", { name: `Size of the ${name}` });
    const size = async () => (await boxOf(page, selector))[side];
    const isNear = (wanted) => becomes(async () => Math.abs((await size()) - wanted) < 5, true);
    const [usual, { x, y, width, height }] = [await size(), await divider.boundingBox()];
    const [startX, startY] = [Math.round(x + width / 2), Math.round(y + height / 2)];
    await page.mouse.move(startX, startY);
    await page.mouse.down();
    await page.mouse.move(startX - 100, startY - 100, { steps: 3 });
    await page.mouse.up();
    await isNear(usual + 100);

    const share = async () => Number(await divider.getAttribute("aria-valuenow"));
    await divider.press("Home");
    await becomes(share, 80);
    await divider.press("End");
    await becomes(share, 10);
    await divider.press(key);
    await becomes(share, 15);
    const chosen = await size();
    await page.reload();
    await page.locator(".stages li").first().waitFor();
    await isNear(chosen);
    await divider.press("Enter");
    await isNear(usual);
  });
}

test("nothing makes the page wider than a screen of 320 px", async (t) => {
  const page = await visit(t, { viewport: { width: 320, height: 640 } });
  const fits = async (selector) => {
    await page.locator(selector).first().waitFor();
    const [wide, room] = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.clientWidth,
    ]);
    assert.ok(wide <= room, `${wide} px with ${selector}`);
  };
  await button(page, /^More controls/).click();
  await page.getByLabel("Every stage").check();
  await fits(".stages .skipped");
  await linkOf(page);
  await fits(".notice input");
  await write(page, `extends "${"long_".repeat(20)}"\n`);
  await fits(".supply");
  await choose(page, "Choose the game's folder", fixture("tiny"));
  await fits(".notice.error");
  await pick(page, "Three mistakes to mend");
  await fits(".fix");
  await pick(page, "A mod that builds a ruleset");
  await tab(page, "Build");
  await fits(".report");
  await choose(page, "Open folder", fixture("unciv/isles"));
  await tab(page, "Table");
  await fits(".source button:text('Start a mod of it')");
  await page.locator(".cm-content[aria-label]").press("ControlOrMeta+f");
  await fits(".cm-search");
});

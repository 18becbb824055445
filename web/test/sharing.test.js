// What a link holds besides the files.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  becomes,
  button,
  choose,
  cotton,
  filesOf,
  linkOf,
  pick,
  says,
  shows,
  status,
  tab,
  visit,
  write,
  written,
} from "./driver.js";

test("a link and a reload keep the tab, and all that was chosen under Compare", async (t) => {
  const page = await visit(t);
  await tab(page, "Compare");
  await page.getByLabel("Its base").uncheck();
  await page.getByLabel("Add", { exact: true }).selectOption("example:green-deserts");
  await page.getByLabel("Rule", { exact: true }).selectOption("move_cost");
  await page.getByLabel("Road", { exact: true }).check();
  await page.getByLabel("Tile", { exact: true }).selectOption("Hills");
  const friend = await visit(t, { url: await linkOf(page) });
  await page.reload();
  for (const one of [page, friend]) {
    await says(one, ".compared thead", /^\s*fur-charter\s+Freeciv\s.*green-deserts\s*$/s);
    assert.equal(await one.getByLabel("Rule", { exact: true }).inputValue(), "move_cost");
    assert.equal(await one.getByLabel("Tile", { exact: true }).inputValue(), "Hills");
    assert.ok(await one.getByLabel("Road", { exact: true }).isChecked());
  }
});

test("an example whose base is in the page opens from a link, unlike the user's own base of that name", async (t) => {
  const page = await visit(t);
  for (const title of ["A mod that builds a ruleset", "Rich coasts", "Tall pines"]) {
    await pick(page, title);
    const friend = await visit(t, { url: await linkOf(page) });
    await says(page, ".notice span", /This link holds your work\.$/);
    await status(friend, /^No mistakes found · 1 test/);
    await friend.locator(".changed").first().waitFor();
    await friend.close();
  }
  const rules = `${filesOf("rules/small")["small/specification.xml"]}<!-- Mine. -->`;
  await button(page, "Remove the game's files").click();
  await choose(page, "Choose the game's folder", written({ "small/specification.xml": rules }));
  await status(page, /^No mistakes found/);
  const friend = await visit(t, { url: await linkOf(page) });
  await says(friend, ".supply", /no file or folder small/);
});

test("a link is withdrawn by any change that it lacks", async (t) => {
  const page = await visit(t);
  await pick(page, "Tall pines");
  const links = new Set();
  for (const change of [
    () => button(page, "Remove the game's files").click(),
    () => write(page, cotton(6)),
    () => page.getByLabel("Worker").selectOption("expert"),
    () => tab(page, "Compare"),
    () => page.getByLabel("Farmed").check(),
  ]) {
    links.add(await linkOf(page));
    await change();
    await becomes(() => page.getByLabel("Link").count(), 0);
  }
  assert.equal(links.size, 5);
  const friend = await visit(t, { url: await linkOf(page) });
  await tab(friend, "Table");
  await shows(friend, "Prairie, Cotton", "12, was 6");
});

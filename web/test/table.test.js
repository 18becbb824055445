// The table and its controls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, button, cell, choose, fixture, pick, says, shows, tab, visit, write, written } from "./driver.js";

const box = (page, name) => page.getByRole("checkbox", { name, exact: true });
const ticked = (page, ...names) => Promise.all(names.map((name) => box(page, name).isChecked()));

test("a railroad brings its road, and goes with it", async (t) => {
  const page = await visit(t);
  await pick(page, "Green deserts");
  await box(page, "Railroad").waitFor();
  const figures = () => page.locator(".figures tbody").innerText();
  const plain = await figures();
  await box(page, "Railroad").check();
  await shows(page, "Plains, Move cost", "0");
  assert.deepEqual(await ticked(page, "Road", "Railroad"), [true, true]);
  await box(page, "Road").uncheck();
  await becomes(figures, plain);
  assert.deepEqual(await ticked(page, "Road", "Railroad"), [false, false]);
});

test("any switch brings those that a `never` makes it need, and goes with them", async (t) => {
  const page = await visit(t);
  await write(
    page,
    `enum Land { flat steep }
input land: Land = flat
input path: flag
input lane: flag
input street: flag
never lane and not path "a lane needs a path"
never street and not lane "a street needs a lane"
rule speed {
  level: +1 when land == flat
  path +1
  lane +2
  street +4
}
`,
  );
  await box(page, "Street").check();
  await shows(page, "Flat, Speed", "8");
  assert.deepEqual(await ticked(page, "Path", "Lane", "Street"), [true, true, true]);
  await box(page, "Path").uncheck();
  await shows(page, "Flat, Speed", "1");
  assert.deepEqual(await ticked(page, "Path", "Lane", "Street"), [false, false, false]);
});

test("no two controls have one name, and Road says whether the tile has one", async (t) => {
  const page = await visit(t);
  await button(page, /^More controls/).click();
  await box(page, "Road").check();
  await shows(page, "Plains, Move cost", "⅓");
  await box(page, "From a road").uncheck();
  await shows(page, "Plains, Move cost", "1");
  assert.ok(await box(page, "Road").isChecked());
  for (const title of ["A new terrain", "Green deserts", "Tall pines", "Rich coasts", "Holy deserts"]) {
    await pick(page, title);
    await button(page, /^More controls/).click();
    await page.locator(".more").waitFor();
    const names = await page.locator(".controls :is(.switch, label > span:first-child)").allInnerTexts();
    assert.deepEqual(names, [...new Set(names)], title);
  }
});

test("Show lists each job once, and a job's table has its turns and what it leaves", async (t) => {
  const page = await visit(t);
  const show = page.getByLabel("Show", { exact: true });
  assert.deepEqual(await show.locator("optgroup option").allTextContents(), ["Clear", "Plow", "Build road"]);
  await show.selectOption({ label: "Clear" });
  await says(page, ".figures thead", /Can be done\s+Turns\s+Terrain after/);
  await shows(page, "Mixed forest, Terrain after", "plains");
  await cell(page, "Mixed forest, Turns").click();
  await says(page, ".stages h2", /^Mixed forest, turns: \d/);

  await choose(page, "Open folder", fixture("tiny"));
  await shows(page, "Meadow, Food", "2");
  const titles = await show.locator("option").allTextContents();
  assert.deepEqual(
    titles.filter((title) => / (available|turns|in) ?\b/.test(title)),
    [],
  );
  await show.selectOption({ label: "Build road" });
  await shows(page, "Meadow, Road after", "yes");
});

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 320, height: 640 },
]) {
  test(`a new terrain, good or resource is marked and in sight at ${viewport.width} px`, async (t) => {
    const page = await visit(t, { viewport });
    const isInSight = (mark) => {
      const [own, around] = [mark, mark.closest(".scroller")].map((it) => it.getBoundingClientRect());
      return own.top >= around.top && own.bottom <= around.bottom && own.right <= around.right;
    };
    await pick(page, "A new terrain");
    await says(page, ".figures tbody tr:first-child th", "Volcano new");
    await says(page, ".stages h2", /^Volcano/);
    assert.ok(await page.locator(".figures mark").evaluate(isInSight));

    await write(page, "extends col1\nadd Good { coffee }\nadd Resource {\n  name like\n  truffles game\n}\n");
    await says(page, ".figures thead th:has(mark)", /^Coffee\s+new$/);
    assert.ok(await page.locator(".figures mark").evaluate(isInSight));
    await button(page, /Resource: Truffles/).click();
    await says(page, ".figures tbody tr:first-child th", /^Truffles new/);
  });
}

test("every n/a has its reason written under its table", async (t) => {
  const page = await visit(t);
  /** The note that each n/a of a table points to. */
  const notesOf = async (selector) => {
    await page.locator(`${selector} sup`).first().waitFor();
    return page.locator(selector).evaluate((table) => {
      const notes = (table.nextElementSibling ?? table.parentElement.nextElementSibling).children;
      return [...table.querySelectorAll("sup")].map((mark) => {
        const said = mark.closest("[title]").title;
        const note = notes[mark.textContent - 1].innerText.replace(`n/a${mark.textContent} `, "");
        return note.length > 0 && said.endsWith(note);
      });
    });
  };
  await page.getByLabel("Show", { exact: true }).selectOption({ label: "Plow" });
  assert.ok((await notesOf(".figures")).every(Boolean));
  await says(page, ".reasons", /^n\/a1 Forests, .* can't be plowed$/);
  await tab(page, "Compare");
  await page.getByLabel("Farmed").check();
  for (const table of [".compared", ".worth"]) assert.ok((await notesOf(table)).every(Boolean), table);
});

test("a job that can be done nowhere says why", async (t) => {
  const page = await visit(t);
  const rules = `enum Land { flat steep }
input land: Land = flat
input oxen: flag
input plowed: flag
rule food { level: +1 when land == flat and plowed }
action plow {
  needs oxen "there are no oxen"
  takes 3
  sets plowed = yes
}
`;
  await choose(page, "Open file or zip", written({ "farm.yield": rules }));
  await shows(page, "Flat, Food", "0");
  await page.getByLabel("Show", { exact: true }).selectOption({ label: "Plow" });
  await says(page, ".reasons", /There are no oxen/);
  await cell(page, "Flat, Turns").click();
  await says(page, ".stages p", /^There are no oxen\. farm.yield:7/);
});

// What Save and a link give back of the files that were opened.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import {
  becomes,
  button,
  choose,
  cotton,
  countDownloads,
  download,
  drop,
  filesOf,
  fixture,
  inFirefox,
  kept,
  linkOf,
  openFile,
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

const SPECIFICATION = "richer/specification.xml";
const MOD = {
  ...filesOf("mods/richer"),
  "richer/art/pine.png": randomBytes(999),
  "richer/art/wind.ogg": randomBytes(99),
  "richer/Messages_de.properties": Buffer.from("pine=F\xf6hre\r\n", "latin1"),
  "richer/.gitignore": Buffer.from("*.bak\n"),
  "richer/.notes/empty": Buffer.alloc(0),
};
const EDITED = { ...MOD, [SPECIFICATION]: Buffer.from(`${MOD[SPECIFICATION]}<!-- More. -->\n`) };
const withoutTop = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path.slice(path.indexOf("/") + 1), bytes]));

async function editMod(page) {
  await says(page, ".supply", /builds on FreeCol's small/);
  await openFile(page, SPECIFICATION);
  await write(page, String(EDITED[SPECIFICATION]));
}

async function reload(page) {
  await kept(page);
  await page.reload();
  await page.locator(".cm-content[aria-label]").waitFor();
}

for (const [way, open] of Object.entries({
  chosen: (page) => choose(page, "Open folder", written(MOD)),
  dropped: (page) => drop(page, "header", written(MOD)),
})) {
  const skip = way === "dropped" && inFirefox("drag from the disk");
  test(`a ${way} folder is saved with every file, after a reload too`, { skip }, async (t) => {
    const page = await visit(t);
    await open(page);
    await editMod(page);
    assert.deepEqual(unzipped((await download(page, "Save")).bytes), EDITED);
    await reload(page);
    const saved = await download(page, "Save");
    assert.deepEqual([saved.name, unzipped(saved.bytes)], ["richer.zip", EDITED]);
  });
}

for (const [name, arrange] of Object.entries({
  "release-2.zip": (files) => ({ "richer/": Buffer.alloc(0), ...files, "__MACOSX/richer/._mod.xml": Buffer.from("x") }),
  "richer.zip": withoutTop,
  "richer.fmd": (files) => files,
})) {
  test(`an archive keeps its name, its entries and their order: ${name}`, async (t) => {
    const page = await visit(t);
    const zip = Buffer.from(zipSync(arrange(MOD)));
    await choose(page, "Open file or zip", written({ [name]: zip }));
    await says(page, ".supply", /builds on/);
    assert.deepEqual(await download(page, "Save"), { name, bytes: zip });
    await editMod(page);
    await reload(page);
    const friend = await visit(t, { url: await linkOf(page) });
    await says(page, ".notice", /That includes \d hidden files: .*\.gitignore/);
    await says(friend, ".supply", /builds on/);
    for (const saved of [await download(page, "Save"), await download(friend, "Save")]) {
      assert.deepEqual([saved.name, Object.entries(unzipped(saved.bytes))], [name, Object.entries(arrange(EDITED))]);
    }
  });
}

test("loose files are saved without a folder, and one file as itself", async (t) => {
  const page = await visit(t);
  const loose = { ...withoutTop(filesOf("tiny")), "flag.png": randomBytes(9) };
  const paths = Object.entries(loose).map(([name, bytes]) => written({ [name]: bytes }));
  await choose(page, "Open file or zip", paths);
  await shows(page, "Meadow, Food", "2");
  assert.deepEqual(unzipped((await download(page, "Save")).bytes), loose);
  await choose(page, "Open file or zip", fixture("rules/small/specification.xml"));
  await says(page, ".cm-content", /freecol-specification/);
  const bytes = filesOf("rules/small")["small/specification.xml"];
  assert.deepEqual(await download(page, "Save"), { name: "specification.xml", bytes });
});

test("an edited file keeps its encoding, its mark and each line's end", async (t) => {
  const page = await visit(t);
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const mixed = "# Süß\r\n# Gone.\nextends col1\r\n\n# One.\n# Two.\r\n\r# Three.\n# End.";
  const changed = "# Süßer\r\nextends col1\r\n\n# One.\n# New.\n# Two.\r\n\r# Four.\n# End.";
  const cases = [
    [mixed, changed, (text) => Buffer.from(text)],
    [mixed, changed, (text) => Buffer.from(`\ufeff${text}`)],
    [mixed, changed, (text) => Buffer.from(text, "latin1")],
    [mixed, changed, utf16],
    [mixed, changed, (text) => utf16(text).swap16()],
    ["extends col1\r# One.\r", "extends col1\r# One.\r# Two.\r", (text) => Buffer.from(text)],
  ];
  for (const [index, [before, after, encode]] of cases.entries()) {
    const name = `mod-${index}.yield`;
    await choose(page, "Open file or zip", written({ [name]: encode(before) }));
    await page.locator(`.cm-content[aria-label="${name}"]`).waitFor();
    await write(page, after.replace(/\r\n?/g, "\n"));
    assert.deepEqual(await download(page, "Save"), { name, bytes: encode(after) });
  }
});

test("a letter that a file's encoding lacks changes it only with the user's consent", async (t) => {
  const page = await visit(t);
  await choose(page, "Open file or zip", written({ "old.yield": Buffer.from("# Süß\r\nextends col1\r\n", "latin1") }));
  await says(page, ".cm-content", /Süß/);
  await write(page, "# Süß →\nextends col1\n");
  await says(page, ".recoded", /old.yield has no “→”/);
  const downloads = await countDownloads(page);
  page.once("dialog", (dialog) => dialog.dismiss());
  await Promise.all([page.waitForEvent("dialog"), button(page, "Save").click()]);
  page.once("dialog", (dialog) => dialog.accept());
  assert.equal(String((await download(page, "Save")).bytes), "# Süß →\r\nextends col1\r\n");
  assert.equal(await downloads(), 1);
});

test("text that is hardly text is saved, and can be edited after a reload", async (t) => {
  const page = await visit(t);
  await write(page, `${cotton(6)}# \x01\x01\x01\x01\x01\x01\n`);
  await says(page, ".findings", /not text/);
  await page.reload();
  await says(page, ".cm-content", /prairie {2}6/);
  assert.match(String((await download(page, "Save")).bytes), /prairie {2}6/);
});

test("what can't be held whole is refused", async (t) => {
  const page = await visit(t);
  const folder = written(MOD);
  truncateSync(join(folder, "art/pine.png"), 257 << 20);
  await choose(page, "Open folder", folder);
  await says(page, ".notice.error", /limit is 256 MiB in all/);
  const twice = zipSync({ ...MOD, "richer\\mod.xml": Buffer.from("<mod/>") });
  await choose(page, "Open file or zip", written({ "twice.zip": twice }));
  await says(page, ".notice.error", /two files of one name/);
  await shows(page, "Prairie, Cotton", "4, was 3");
});

test("a link that has no room for the pictures says so at both ends", async (t) => {
  const page = await visit(t);
  await choose(page, "Open folder", written({ ...MOD, "richer/art/pine.png": randomBytes(200_000) }));
  await editMod(page);
  const friend = await visit(t, { url: await linkOf(page) });
  await says(page, ".notice", /only a part of your work. It has no room for 5 files/);
  await says(friend, ".notice", /richer came from a link.* may lack pictures/);
  await reload(friend);
  const saved = unzipped((await download(friend, "Save")).bytes);
  assert.deepEqual(saved, { "richer/mod.xml": MOD["richer/mod.xml"], [SPECIFICATION]: EDITED[SPECIFICATION] });
  await says(friend, ".notice", /may lack pictures/);

  await write(page, "<!-- Later. -->");
  await becomes(() => page.getByLabel("Link").count(), 0);
});

test("a link keeps the base that was chosen among the user's own files", async (t) => {
  const page = await visit(t);
  const patch = "patch Terrain {\n  name    food\n  meadow  5\n}\n";
  const tiny = Object.entries(filesOf("tiny")).map(([path, bytes]) => [`both/${path}`, bytes]);
  await choose(page, "Open folder", written({ ...Object.fromEntries(tiny), "both/more.yield": patch }));
  await page.locator(".source").getByLabel("Stack it on").selectOption("both/tiny");
  await shows(page, "Meadow, Food", "5, was 2");
  const friend = await visit(t, { url: await linkOf(page) });
  await says(friend, ".legend", /differs from tiny/);
  await shows(friend, "Meadow, Food", "5, was 2");
});

test("an archive that FreeCol would not load is not passed", async (t) => {
  for (const [files, verdict] of [
    [{ "richer/art/pine.png": randomBytes(9), ...MOD }, "1 error"],
    [MOD, "No mistakes found"],
  ]) {
    const page = await visit(t);
    await choose(page, "Open file or zip", written({ "richer.fmd": zipSync(files) }));
    await says(page, ".supply", /builds on/);
    await choose(page, "Choose the game's folder", fixture("rules/small"));
    await page.locator(".changed").first().waitFor();
    await status(page, verdict);
    await says(page, ".findings", verdict === "1 error" ? /FreeCol won't find richer\/mod.xml/ : "");
  }
});

test("the page says what it has not checked or shown", async (t) => {
  const page = await visit(t);
  const goods = Array.from({ length: 101 }, (_, index) => `good${index}`).join(" ");
  await write(
    page,
    `enum Good { ${goods} }\nenum Land { flat }\ninput land: Land = flat\ninput good: Good\nrule yield per good { soil: +1 when land == flat or good == good1 }\n`,
  );
  await says(page, ".legend", /more columns than can be shown/);
  await choose(page, "Open folder", written({ "two/a.yield": cotton(5), "two/b.yield": "broken" }));
  await status(page, "No mistakes found");
  await openFile(page, "two/b.yield");
  await says(page, ".source .bar .aside", "This file is not checked");
});

test("once it has loaded, the page needs no network", async (t) => {
  const page = await visit(t);
  await page.context().setOffline(true);
  await write(page, cotton(6));
  await status(page, "No mistakes found");
  assert.equal(String((await download(page, "Save")).bytes), cotton(6));
  assert.match(await linkOf(page), /#work=/);
  await tab(page, "Changes");
  await says(page, ".change-list", /Prairie makes 6 cotton/);
  await pick(page, "Tall pines");
  await tab(page, "Build");
  assert.ok(unzipped((await download(page, "Download tall-pines.zip")).bytes)["tall-pines/specification.xml"]);
});

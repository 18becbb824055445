// Installs yieldc.vsix in code-server, and edits a mod in headless Chromium.
// It needs yieldc, chromium, and code-server with its own Node.js first on PATH.
// If SCREENSHOTS names a folder, pictures are saved there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const scratch = mkdtempSync(join(tmpdir(), "yieldc-"));
const own = (path) => fileURLToPath(new URL(path, import.meta.url));
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
let server, browser, page;

function write(name, text) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), text);
}

function writeWorkspace() {
  write("work/base.yield", "extends col1\n\ninput charter: flag\npatch yield {\n  add { charter +1 furs }\n}\n");
  write("work/mod.yield", 'extends "base.yield"\n\npatch yield {\n  replace charter { charter +2 furs }\n}\n');
  cpSync(own("../../../tests/fixtures/tiny"), join(scratch, "work/tiny"), { recursive: true });
  renameSync(join(scratch, "work/tiny/more.ruleset"), join(scratch, "work/tiny/more.txt"));
  const effects = readFileSync(join(scratch, "work/tiny/effects.ruleset"), "utf8");
  write("work/tiny/effects.ruleset", effects.replace("more.ruleset", "more.txt"));
  cpSync(own("../../../tests/fixtures/mods/richer"), join(scratch, "work/richer"), { recursive: true });
  cpSync(own("../../../tests/fixtures/rules"), join(scratch, "game/rules"), { recursive: true });
  const settings = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "files.autoSave": "off",
    "editor.autoClosingBrackets": "never",
    "json.schemaDownload.enable": false,
  };
  write("data/User/settings.json", JSON.stringify(settings));
  write("work/.vscode/settings.json", JSON.stringify({ "yieldc.path": "no-such-program" }));
}

/** Gives the server's address. It listens on loopback alone, and has no gallery to ask. */
async function startServer(password) {
  const env = { ...process.env, HOME: scratch, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, XDG_CACHE_HOME: scratch };
  Object.assign(env, { PASSWORD: password, EXTENSIONS_GALLERY: "{}" });
  const common = ["--user-data-dir", join(scratch, "data"), "--disable-telemetry", "--disable-update-check"];
  execFileSync("code-server", [...common, "--install-extension", own("../yieldc.vsix")], { env });
  const words = [...common, "--bind-addr", "127.0.0.1:0", "--disable-workspace-trust", join(scratch, "work")];
  server = spawn("code-server", words, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface({ input: server.stdout })) {
    const address = line.match(/http:\/\/127\.0\.0\.1:\d+/);
    if (address) {
      server.stdout.resume();
      return address[0];
    }
  }
  throw new Error("code-server did not start");
}

before(async () => {
  writeWorkspace();
  const password = randomUUID();
  const address = await startServer(password);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which("chromium") });
  page = await browser.newPage({ viewport: { width: 1240, height: 760 }, serviceWorkers: "block" });
  page.setDefaultTimeout(60_000);
  await page.route((url) => url.origin !== address, (route) => route.abort());
  await page.goto(address);
  await page.fill("input[name=password]", password);
  await page.keyboard.press("Enter");
  await sees(".explorer-item", "mod.yield");
});

after(async () => {
  await browser?.close();
  if (server) {
    process.kill(-server.pid);
    await once(server, "exit");
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

afterEach((context) => picture(context.name.replace(/\W+/g, "-")));

async function picture(name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}

const shown = (selector, text) => page.locator(`${selector}:visible`, { hasText: text }).first();
const sees = (selector, text) => shown(selector, text).waitFor();
const problem = (text) => shown(".markers-panel .monaco-list-row", text);

/** Picks from the box that opens files and, after a `>`, runs commands. */
async function pick(words, entry) {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(words);
  await shown(".quick-input-list .monaco-list-row", entry).click();
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

const run = (command) => pick(`>${command}`, command);

async function open(name, line, column) {
  await pick(`${name}:${line}:${column}`, name);
  await sees(".tab.active", name);
  await sees(".statusbar-item", `Ln ${line}, Col ${column}`);
}

function configure(settings) {
  write("work/.vscode/settings.json", JSON.stringify(settings));
}

test("a missing program is explained", async () => {
  await open("mod.yield", 6, 1);
  await sees(".notification-toast", '"no-such-program" is not on PATH');
  await sees(".notification-toast .monaco-button", "Open Settings");
});

test("a slip is shown and mended", async () => {
  configure({ "yieldc.path": which("yieldc") });
  await run("Clear All Notifications");
  await run("View: Focus Problems");
  await open("mod.yield", 6, 1);
  await page.keyboard.insertText("expect raod");
  await problem("nothing is called `raod`").waitFor();
  await run("Quick Fix...");
  await sees(".action-widget", "Change to `road`");
  await picture("quick-fix");
  await page.keyboard.press("Enter");
  await problem("failed_expect").waitFor();
});

test("completion goes by type", async () => {
  await open("mod.yield", 6, 12);
  await page.keyboard.insertText(" or river == ");
  await page.keyboard.press("Control+Space");
  await sees(".suggest-widget", "major");
  const offers = await page.locator(".suggest-widget .label-name").allTextContents();
  assert.deepEqual(offers, ["major", "minor", "none"]);
  await picture("completion");
  await page.keyboard.press("Escape");
  await page.keyboard.insertText("River.none");
  await problem("failed_expect").waitFor({ state: "hidden" });
});

test("a rename reaches a file that is not open", async () => {
  await open("mod.yield", 4, 12);
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("patent");
  await page.keyboard.press("Enter");
  await sees(".view-line", /replace\spatent\s\{\spatent/);
  await open("base.yield", 3, 8);
  await sees(".view-line", /input\spatent:/);
  await page.keyboard.press("Shift+F12");
  await sees(".peekview-title", "References (4)");
});

test("a built-in's name is not renamed", async () => {
  await page.keyboard.press("Escape");
  await run("Explorer: Focus on Outline View");
  await sees(".outline-element", "patent");
  await open("base.yield", 5, 20);
  await page.keyboard.press("F2");
  await sees(".monaco-editor-overlaymessage", "belongs to the built-in ruleset");
});

test("the games' own files are checked", async () => {
  await open("more.txt", 4, 29);
  await page.keyboard.insertText("e");
  await problem("King's Beacon").waitFor();
  await open("specification.xml", 1, 1);
  await problem("was not found").waitFor();
  await picture("no-data-path");
  configure({ "yieldc.path": which("yieldc"), "yieldc.dataPath": ["../game"] });
  await problem("was not found").waitFor({ state: "hidden" });
  await problem("King's Beacon").waitFor();
  assert.equal(await problem("was not found").count(), 0);
});

// Serves `dist`, and gives the tests a user's ways to work the page.
// It needs chromium on PATH, or with TEST_BROWSER=firefox, firefox-esr or firefox.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { chromium, firefox } from "playwright-core";

const PATIENCE = 60_000;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const fixture = (path) => here(`../../tests/fixtures/${path}`);

function programOf(...names) {
  const [path] = spawnSync("which", names, { encoding: "utf8" }).stdout.split("\n");
  assert.ok(path, `${names.join(" or ")} must be on PATH`);
  return path;
}

export const isFirefox = process.env.TEST_BROWSER === "firefox";
/** For a test's `skip`, with what Firefox's WebDriver lacks. */
export const inFirefox = (lack) => isFirefox && `Firefox can't be made to ${lack}`;

const scratch = mkdtempSync(join(tmpdir(), "playground-"));
const downloadsPath = mkdtempSync(join(scratch, "downloads-"));

function launch(firefoxUserPrefs) {
  if (!isFirefox) return chromium.launch({ executablePath: process.env.CHROMIUM ?? programOf("chromium") });
  const executablePath = programOf("firefox-esr", "firefox");
  // That channel drives a stock Firefox, over WebDriver BiDi.
  return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath, firefoxUserPrefs });
}

const browser = await launch();
const server = spawn(process.execPath, [here("../scripts/serve.js"), "0"], { stdio: ["ignore", "pipe", "inherit"] });
export const home = String(await once(server.stdout, "data")).trim();
after(async () => {
  await browser.close();
  server.kill();
  rmSync(scratch, { recursive: true });
});

/**
 * Opens the page in a new profile. The test fails on any script error or request to another site.
 * `prepare` is given the page before it loads.
 */
export async function visit(test, { url = home, prepare, ...options } = {}) {
  // Firefox's theme can only be set as it starts.
  const needsOwn = isFirefox && options.colorScheme === "dark";
  const own = needsOwn ? await launch({ "layout.css.prefers-color-scheme.content-override": 0 }) : undefined;
  const context = await (own ?? browser).newContext({ viewport: { width: 1400, height: 860 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => request.url().replace("blob:", "").startsWith(home) || faults.push(request.url()));
  context.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  test.after(async () => {
    await context.close();
    await own?.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(url);
  await page.locator(".figures, .supply").first().waitFor();
  return page;
}

/** Waits until `read` gives the value, or text that matches it. */
export async function becomes(read, wanted) {
  const check = (value) => (wanted instanceof RegExp ? assert.match(value, wanted) : assert.deepEqual(value, wanted));
  for (const end = Date.now() + PATIENCE; ; await sleep(50)) {
    const value = await read();
    try {
      return check(value);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export const says = (page, selector, wanted) =>
  becomes(async () => (await page.locator(selector).allInnerTexts()).join("\n"), wanted);
export const status = (page, wanted) => says(page, "[role=status]", wanted);
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const cell = (page, name) => page.locator(`.figures button[aria-label^="${name}:"]`);

/** `figure` is as a screen reader says it: `4, was 3`. */
export const shows = (page, name, figure) =>
  becomes(() => cell(page, name).getAttribute("aria-label"), `${name}: ${figure}`);

export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const cotton = (figure) => `extends col1\npatch Terrain {\n  name     cotton\n  prairie  ${figure}\n}\n`;

export async function pick(page, name) {
  await button(page, "Examples ▾").click();
  await button(page, name).click();
}

/** Waits until the page can be left without its asking first. */
export const kept = (page) =>
  becomes(() => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), true);

export async function newTab(page, prepare) {
  const other = await page.context().newPage();
  await prepare?.(other);
  await other.goto(home);
  return other;
}

export async function linkOf(page) {
  await button(page, "Share link").click();
  return page.getByLabel("Link").inputValue();
}

/** Shows one of the user's files in the editor. */
export async function openFile(page, path) {
  await page.locator(".cm-content[aria-label]").waitFor();
  await page.getByLabel("File", { exact: true }).selectOption(path);
  await page.locator(`.cm-content[aria-label="${path}"]`).waitFor();
}

/** Puts in text all at once. In Firefox it is pasted, since there Playwright would edit the editor's DOM. */
export function insert(page, text) {
  if (!isFirefox) return page.keyboard.insertText(text);
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const event = Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData });
    document.activeElement.dispatchEvent(event);
  }, text);
}

export async function write(page, text) {
  await page.locator(".cm-content[contenteditable=true]").press("ControlOrMeta+a");
  await insert(page, text);
}

/** Firefox's WebDriver can't close a file dialog, so none is opened. Nor can it pick a folder. */
async function chooseInFirefox(page, name, paths) {
  const isFolder = !Array.isArray(paths) && statSync(paths).isDirectory();
  const files = isFolder ? pathsIn(paths) : paths;
  const pathsInFolder = isFolder ? files.map((file) => relative(dirname(paths), file)) : [];
  await page.evaluate((pathsInFolder) => {
    const giveFolderPaths = ({ target }) =>
      pathsInFolder.forEach((value, index) =>
        Object.defineProperty(target.files[index], "webkitRelativePath", { value }),
      );
    document.addEventListener("change", giveFolderPaths, { capture: true, once: true });
    document.onclick = (event) => {
      if (event.target.type !== "file") return;
      event.preventDefault();
      window.opened = { input: event.target, isFolder: event.target.webkitdirectory };
      event.target.webkitdirectory = false;
    };
  }, pathsInFolder);
  await button(page, name).first().click();
  assert.equal(await page.evaluate(() => window.opened.isFolder), isFolder);
  await (await page.evaluateHandle(() => window.opened.input)).setInputFiles(files);
}

export async function choose(page, name, paths) {
  if (isFirefox) return chooseInFirefox(page, name, paths);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).first().click()]);
  await chooser.setFiles(paths);
}

/** Drags files or folders from the disk, as a file manager does. Only Chromium can be made to. */
export async function drop(page, selector, ...files) {
  const { x, y, width } = await page.locator(selector).first().boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: x + width / 2,
      y: y + 8,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

/** Drops a folder, or in Firefox chooses it with the button that does the same. */
export const dropOrChoose = (page, selector, name, folder) =>
  isFirefox ? choose(page, name, folder) : drop(page, selector, folder);

/** Firefox's downloads raise no event in Playwright, so they are taken from their folder. */
async function downloadInFirefox(page, name) {
  await button(page, name).click();
  // Until it is whole, it is an empty file beside a `.part` one.
  const isWhole = (file) =>
    !file.endsWith(".part") && statSync(join(downloadsPath, file), { throwIfNoEntry: false })?.size > 0;
  await becomes(() => readdirSync(downloadsPath).map(isWhole), [true]);
  const [file] = readdirSync(downloadsPath);
  const bytes = readFileSync(join(downloadsPath, file));
  rmSync(join(downloadsPath, file));
  return { name: file, bytes };
}

/** Gives a function that counts the downloads from now on. */
export async function countDownloads(page) {
  await page.evaluate(() => {
    const { click } = HTMLAnchorElement.prototype;
    window.downloads = 0;
    HTMLAnchorElement.prototype.click = function () {
      window.downloads++;
      click.call(this);
    };
  });
  return () => page.evaluate(() => window.downloads);
}

export async function download(page, name) {
  if (isFirefox) return downloadInFirefox(page, name);
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** A zip's files, as buffers. */
export const unzipped = (zip) =>
  Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes)]));

/** Writes files into a new folder, and gives the path of the first one's top. */
export function written(files) {
  const folder = mkdtempSync(join(scratch, "files-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return join(folder, Object.keys(files)[0].split("/")[0]);
}

function pathsIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** A fixture's files, by paths that start with its folder's name. */
export function filesOf(name) {
  const folder = fixture(name);
  return Object.fromEntries(pathsIn(folder).map((path) => [relative(dirname(folder), path), readFileSync(path)]));
}

export const selection = (page) => page.evaluate(() => String(getSelection()));
export const lines = (page) => page.locator(".cm-line").allTextContents();

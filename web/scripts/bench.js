// Measures how the editor fares while a map of 10,000 tiles follows it. It needs chromium on PATH.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { context, stop } from "esbuild";
import { chromium } from "playwright-core";

const [WIDTH, HEIGHT, EDITS] = [60, 170, 9];
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The sample island's tiles that have no colony, over and over. */
function largeMap() {
  const sample = readFileSync(here("../../examples/maps/island.xml"), "utf8");
  const kinds = [...sample.matchAll(/^<tile x="\d+" y="\d+"(.*(?:\/>|<\/tile>))$/gm)]
    .map(([, rest]) => rest)
    .filter((rest) => !/colony|owner/i.test(rest));
  const tiles = Array.from(
    { length: WIDTH * HEIGHT },
    (_, n) => `<tile x="${n % WIDTH}" y="${Math.floor(n / WIDTH)}"${kinds[n % kinds.length]}`,
  );
  const map = `<map width="${WIDTH}" height="${HEIGHT}">${tiles.join("")}</map>`;
  return Buffer.from(`<savedGame version="14"><game turn="1">${map}</game></savedGame>`);
}

const { port } = await (await context({})).serve({ servedir: here("../dist"), host: "127.0.0.1", port: 0 });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(`http://127.0.0.1:${port}/`);
await page.getByRole("tab", { name: "Map" }).click();
await page
  .locator(".map-panel input[type=file]")
  .setInputFiles({ name: "large.fsm", mimeType: "", buffer: largeMap() });
await page.getByText(`${(WIDTH * HEIGHT).toLocaleString("en")} tiles`).waitFor();

await page.evaluate(() => {
  let last = performance.now();
  const tick = (now) => {
    [globalThis.longest, last] = [Math.max(globalThis.longest ?? 0, now - last), now];
    globalThis.requestAnimationFrame(tick);
  };
  globalThis.requestAnimationFrame(tick);
});
const [delays, pauses] = [[], []];
for (let edit = 0; edit < EDITS; edit += 1) {
  const before = await page.locator(".map-totals").textContent();
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.evaluate(() => (globalThis.longest = 0));
  const start = performance.now();
  await page.keyboard.insertText(`extends col1\npatch Terrain {\n  name food\n  plains ${10 + edit}\n}\n`);
  await page.waitForFunction((old) => globalThis.document.querySelector(".map-totals").textContent !== old, before);
  delays.push(performance.now() - start);
  await page.waitForTimeout(300);
  pauses.push(await page.evaluate(() => globalThis.longest));
}
const median = (all) => Math.round(all.toSorted((one, other) => one - other)[all.length >> 1]);
console.log(`the map follows an edit in ${median(delays)} ms`);
console.log(`the longest wait for a frame is ${median(pauses)} ms, and ${Math.round(Math.max(...pauses))} ms at worst`);
await browser.close();
await stop();

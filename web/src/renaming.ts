// Gives the work another name.

import { fileCompiler } from "./compiler";
import { baseName, moved } from "./files";
import { change, work } from "./state";
import type { Layout, Work } from "./work";

const ENDING = /\.yield$/i;
/** Some file system, or an `extends` line, would not take these. */
const UNFIT = /^\.|[\\/:*?"<>|`\p{Cc}]/u;

async function layoutWith(now: Work, path: string): Promise<Layout> {
  const { layout, root } = now;
  if (layout.kind !== "archive") return layout;
  const entries = layout.entries.map((entry) =>
    entry.path === root ? { name: entry.name.slice(0, -baseName(root).length) + baseName(path), path } : entry,
  );
  // The layout holds the archive without its edits.
  const { bytes } = await fileCompiler.exchange({ ...now, edits: new Map() }, "repack", { entries }, layout.bytes);
  return { ...layout, entries, bytes };
}

async function renameFile(before: Work, name: string): Promise<void> {
  const { root } = before;
  const title = `${name.replace(ENDING, "")}.yield`;
  const path = root.slice(0, -baseName(root).length) + title;
  if (path === root) return;
  if (UNFIT.test(title)) throw new Error(`A file's name can't start with a dot, or hold any of \\ / : * ? " < > |`);
  const paths = [...before.files.keys(), ...before.supplied.keys()].filter((other) => other !== root);
  if (paths.some((other) => other.toLowerCase() === path.toLowerCase()))
    throw new Error(`There is a \`${path}\` already.`);
  const layout = await layoutWith(before, path);
  const now = work.value;
  if (now.files !== before.files) return;
  const renamed = (old: string): string => (old === root ? path : old);
  change({
    ...now,
    title,
    layout,
    root: path,
    files: moved(now.files, root, path),
    edits: new Map([...now.edits].map(([old, text]) => [renamed(old), text])),
    rulesets: now.rulesets.map((found) => ({ ...found, path: renamed(found.path) })),
    isOnlyCopy: true,
  });
}

/** A folder keeps its own name, since its game and its files may know it by that. */
export async function rename(): Promise<void> {
  const now = work.value;
  const isFile = now.files.has(now.root) && ENDING.test(now.root);
  const answer = isFile
    ? prompt("Name this mod. Its file and its build take the name.", baseName(now.root).replace(ENDING, ""))
    : prompt("Name this work in the Examples menu. Its files keep their names.", now.title);
  const name = answer?.trim();
  if (!name) return;
  if (isFile) await renameFile(now, name);
  else change({ ...work.value, title: name, isOnlyCopy: true });
}

// Reads what was dropped or chosen: a folder, a zip archive, or loose files. It takes every file, or refuses.

import { fileCompiler } from "./compiler";
import { type Bytes, type Files, inFolder, isRead, only, stem, topFolders, tops } from "./files";
import type { Entry } from "./protocol";
import { type Layout, PLAIN_LAYOUT } from "./work";

const MIB = 1 << 20;
const MOST_BYTES = 256 * MIB;
const MOST_READ_BYTES = 32 * MIB;
const MOST_FILES = 20_000;
const ADVICE = "Choose the folder that holds the rules, or use the yieldc command.";

/** Files that have not been read yet, each with its path. */
export type Picked = [path: string, file: File][];

export interface Batch {
  files: Files;
  layout: Layout;
}

export const chosen = (list: FileList): Picked => [...list].map((file) => [file.webkitRelativePath || file.name, file]);

const unreadable = (path: string) => (): never => {
  throw new Error(`\`${path}\` can't be read, so nothing was opened.`);
};

async function gather(entry: FileSystemEntry, picked: Picked): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    picked.push([path, await file.catch(unreadable(path))]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  while (picked.length <= MOST_FILES) {
    const more = new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    const some = await more.catch(unreadable(path));
    if (some.length === 0) return;
    await Promise.all(some.map((inner) => gather(inner, picked)));
  }
}

/** It must be called while the drop is being handled, since the browser then takes the items back. */
export async function dropped(transfer: DataTransfer): Promise<Picked> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosen(transfer.files);
  const picked: Picked = [];
  for (const entry of entries) await gather(entry, picked);
  return picked;
}

function requireWithinLimits(sizes: [path: string, size: number][], lead: string): void {
  const total = (some: typeof sizes): number => some.reduce((sum, [, size]) => sum + size, 0);
  if (total(sizes) > MOST_BYTES) throw new Error(`${lead}: the limit is ${MOST_BYTES / MIB} MiB in all. ${ADVICE}`);
  if (total(sizes.filter(([path]) => isRead(path))) > MOST_READ_BYTES)
    throw new Error(`${lead}: the limit is ${MOST_READ_BYTES / MIB} MiB, not counting pictures and sounds. ${ADVICE}`);
}

export async function unzip(zip: Bytes): Promise<{ files: Files; entries: Entry[] }> {
  const { answer, bytes } = await fileCompiler.exchange(null, "unpack", { mostBytes: MOST_BYTES }, zip);
  const files = new Map<string, Bytes>();
  let end = 0;
  for (const { path, size } of answer) {
    const content = bytes.slice(end, (end += size));
    if (path !== null) files.set(path, content);
  }
  const sizes = [...files].map(([path, { length }]): [string, number] => [path, length]);
  requireWithinLimits(sizes, "That is too large once unpacked");
  return { files, entries: answer.map(({ name, path }) => ({ name, path })) };
}

export async function readArchive(name: string, bytes: Bytes): Promise<Batch> {
  const { files, entries } = await unzip(bytes);
  const rules = only(files, isRead);
  // Some games know a folder by its name, so one that says what it holds is not the mod's own.
  const hasOwnFolder = tops(rules).length === 1 && topFolders(rules).some((top) => top !== "jsons");
  if (hasOwnFolder) return { files, layout: { kind: "archive", name, bytes, entries } };
  const wrapper = stem(name).replace(/^\.+/, "") || "files";
  const wrapped = entries.map(({ name, path }) => ({ name, path: path && `${wrapper}/${path}` }));
  return { files: inFolder(wrapper, files), layout: { kind: "archive", name, bytes, entries: wrapped } };
}

const bytesOf = async (path: string, file: File): Promise<Bytes> =>
  new Uint8Array(await file.arrayBuffer().catch(unreadable(path)));

export async function read(picked: Picked): Promise<Batch> {
  const [first] = picked;
  if (!first) throw new Error("There are no files in that.");
  if (picked.length === 1 && /\.(zip|fmd|jar)$/i.test(first[0])) {
    const { name, size } = first[1];
    if (size > MOST_BYTES) throw new Error(`\`${name}\` is too large: the limit for a zip is ${MOST_BYTES / MIB} MiB.`);
    return readArchive(name, await bytesOf(...first));
  }
  if (picked.length > MOST_FILES) throw new Error(`That has over ${MOST_FILES.toLocaleString("en")} files. ${ADVICE}`);
  if (new Map(picked).size < picked.length) throw new Error("Two of those files have one name. Open them one by one.");
  const sizes = picked.map(([path, { size }]): [string, number] => [path, size]);
  requireWithinLimits(sizes, "That is too large");
  const files = await Promise.all(picked.map(async ([path, file]) => [path, await bytesOf(path, file)] as const));
  return { files: new Map(files), layout: PLAIN_LAYOUT };
}

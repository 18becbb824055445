// Reads what was dropped or chosen: a folder, a zip archive, or loose files.

import { clerk } from "./compiler";
import type { Bytes } from "./protocol";
import { type Files, inFolder, tops } from "./work";

const MIB = 1 << 20;
const MOST_BYTES = 32 * MIB;
const MOST_PACKED_BYTES = 256 * MIB;
const MOST_FILES = 20_000;

/** Files that have not been read yet, by path. */
export type Picked = Map<string, File>;

export interface Batch {
  files: Files;
  /** Pictures, sounds and the like. */
  skipped: number;
}

export const chosen = (list: FileList): Picked =>
  new Map([...list].map((file) => [file.webkitRelativePath || file.name, file]));

async function gather(entry: FileSystemEntry, picked: Picked): Promise<void> {
  if (picked.size > MOST_FILES || entry.name.startsWith(".")) return;
  if (entry.isFile) {
    picked.set(
      entry.fullPath.slice(1),
      await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const more = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await more(); some.length > 0; some = await more()) {
    await Promise.all(some.map((inner) => gather(inner, picked)));
  }
}

/** It must be called while the drop is being handled, since the browser then takes the items back. */
export async function dropped(transfer: DataTransfer): Promise<Picked> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosen(transfer.files);
  const picked: Picked = new Map();
  for (const entry of entries) await gather(entry, picked);
  return picked;
}

export async function unzip(zip: Bytes): Promise<Batch> {
  const { answer, bytes } = await clerk.exchange(null, "unpack", {}, zip);
  let end = 0;
  return {
    files: new Map(answer.files.map(({ path, size }) => [path, bytes.slice(end, (end += size))])),
    skipped: answer.skipped,
  };
}

const bytesOf = async (file: File): Promise<Bytes> => new Uint8Array(await file.arrayBuffer());

async function readArchive(file: File): Promise<Batch> {
  if (file.size > MOST_PACKED_BYTES)
    throw new Error(`\`${file.name}\` is too large: the limit for a zip is ${MOST_PACKED_BYTES / MIB} MiB.`);
  const { files, skipped } = await unzip(await bytesOf(file));
  const isOneFolder = tops(files).length === 1 && !files.has(tops(files)[0] ?? "");
  // Some games know a folder by its name, so one that says what it holds is not the mod's own.
  const isOwn = isOneFolder && tops(files)[0] !== "jsons";
  return { files: isOwn ? files : inFolder(file.name.replace(/\.\w+$/, "") || "files", files), skipped };
}

export async function read(picked: Picked): Promise<Batch> {
  const [first] = picked.values();
  if (!first) throw new Error("There are no files in that.");
  if (picked.size === 1 && /\.(zip|fmd|jar)$/i.test(first.name)) return readArchive(first);
  if (picked.size > MOST_FILES)
    throw new Error(`That has over ${MOST_FILES.toLocaleString("en")} files. Choose the folder that holds the rules.`);
  const paths = new Set(await clerk.ask(null, "sift", { paths: [...picked.keys()] }));
  const wanted = [...picked].filter(([path]) => paths.has(path));
  if (wanted.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(
      `That is too large: the limit is ${MOST_BYTES / MIB} MiB, not counting pictures and sounds. Choose the folder that holds the rules.`,
    );
  }
  const files = await Promise.all(wanted.map(async ([path, file]) => [path, await bytesOf(file)] as const));
  return { files: new Map(files), skipped: picked.size - wanted.length };
}

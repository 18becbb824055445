// Gives the user's files back, in the layout that they came in.

import { fileCompiler } from "./compiler";
import { type Bytes, stem, tops } from "./files";
import type { Recoded } from "./protocol";
import { notice, work } from "./state";
import { quoted } from "./widgets";
import type { Work } from "./work";

export function download(name: string, bytes: Bytes): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const recodingNote = ({ path, letter }: Recoded): string =>
  `The encoding of \`${path}\` has no “${letter}”, so the whole file becomes UTF-8, which its game may misread.`;

export const incompleteNote = (folders: string[]): string =>
  `${quoted(folders)} came from a link or from an earlier version of this page, and may lack pictures, sounds, translations and hidden files.`;

/** Some of the work's files as a zip. `nameOf` gives each one's name there. */
export async function pack(now: Work, paths: string[], nameOf = (path: string): string => path): Promise<Bytes> {
  // FreeCol takes the folder of a zip's first entry for the mod's, so the least deep come first.
  const depth = (path: string): number => path.split("/").length;
  const sorted = paths.toSorted().sort((one, other) => depth(one) - depth(other));
  return (await fileCompiler.exchange(now, "pack", { entries: sorted.map((path) => ({ name: nameOf(path), path })) }))
    .bytes;
}

export async function asFile(now: Work): Promise<{ name: string; bytes: Bytes }> {
  const { layout } = now;
  if (layout.kind === "archive") {
    const { name, bytes, entries } = layout;
    if (now.edits.size === 0) return { name, bytes };
    return { name, bytes: (await fileCompiler.exchange(now, "repack", { entries }, bytes)).bytes };
  }
  const nameOf = (path: string): string => (layout.wrapper === null ? path : path.slice(layout.wrapper.length + 1));
  const paths = [...now.files.keys()];
  const [path = ""] = paths;
  if (paths.length === 1 && !nameOf(path).includes("/"))
    return { name: nameOf(path), bytes: (await fileCompiler.exchange(now, "bytes", { path })).bytes };
  const [top, ...others] = tops(now.files);
  return { name: `${others.length === 0 ? top : stem(now.title)}.zip`, bytes: await pack(now, paths, nameOf) };
}

export async function save(): Promise<void> {
  const now = work.value;
  const recoded = (await fileCompiler.ask(now, "recoded", {})).map(recodingNote).join("\n");
  if (recoded && !confirm(`${recoded.replaceAll("`", "")}\n\nSave it all the same?`)) return;
  const { name, bytes } = await asFile(now);
  download(name, bytes);
  const incomplete = tops(now.files).filter((top) => now.incomplete.includes(top));
  if (incomplete.length > 0)
    notice.value = { text: `${incompleteNote(incomplete)} Copy the saved files into the whole mod.` };
}

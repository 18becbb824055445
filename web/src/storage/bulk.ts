// A work's files as the browser stores them. Chromium refuses a value of over 127 MiB, but not a blob.

import type { Files } from "../files";
import { type Layout, PLAIN_LAYOUT, type Work } from "../work";

/** It is stored apart from the rest, since it is large and seldom changes. */
export type Bulk = Pick<Work, "files" | "layout" | "supplied">;

type Sizes = [path: string, size: number][];

export interface Joined {
  files: Sizes;
  supplied: Sizes;
  /** An archive's bytes are left empty here. */
  layout: Layout;
  /** The files, then those supplied, then any archive. */
  blob: Blob;
}

/** The first version stored the files themselves. */
export type StoredBulk = Joined | Omit<Bulk, "layout">;

const sizesOf = (files: Files): Sizes => [...files].map(([path, bytes]) => [path, bytes.length]);

export function joined({ files, layout, supplied }: Bulk): Joined {
  const archive = layout.kind === "archive" ? [layout.bytes] : [];
  return {
    files: sizesOf(files),
    supplied: sizesOf(supplied),
    layout: layout.kind === "archive" ? { ...layout, bytes: new Uint8Array() } : layout,
    blob: new Blob([...files.values(), ...supplied.values(), ...archive]),
  };
}

export async function split(stored: StoredBulk): Promise<Bulk> {
  if (!("blob" in stored)) return { ...stored, layout: PLAIN_LAYOUT };
  const bytes = new Uint8Array(await stored.blob.arrayBuffer());
  let end = 0;
  const take = (sizes: Sizes): Files => new Map(sizes.map(([path, size]) => [path, bytes.slice(end, (end += size))]));
  const [files, supplied, { layout }] = [take(stored.files), take(stored.supplied), stored];
  return { files, supplied, layout: layout.kind === "archive" ? { ...layout, bytes: bytes.slice(end) } : layout };
}

// The game's files that the user has supplied, kept so that other work need not ask for them again.

import { signal } from "@preact/signals";
import { promisifyRequest as done } from "idb-keyval";
import { type Files, isRead, only, tops } from "../files";
import type { Found } from "../protocol";
import { PLAIN_LAYOUT, forBuilding } from "../work";
import { type Joined, joined, split } from "./bulk";
import { transact } from "./store";

/** Past this the oldest are forgotten, to leave room for work. The user has them on their disk. */
const MOST_BYTES = 256 << 20;

export interface Remembered extends Joined {
  key: string;
  title: string;
  rulesets: Found[];
  keptAt: number;
}

/** The latest first. */
export const remembered = signal<Remembered[]>([]);

async function allIn(store: IDBObjectStore): Promise<Remembered[]> {
  const all = await done<Remembered[]>(store.getAll(IDBKeyRange.bound("base ", "base!")));
  return all.sort((one, other) => other.keptAt - one.keptAt);
}

/** If the store fails, the page only has to ask again. */
export async function readRemembered(): Promise<void> {
  remembered.value = await transact("readonly", allIn).catch(() => []);
}

/** They take the place of earlier files of the same name and game. */
export async function remember(files: Files, rulesets: Found[]): Promise<void> {
  const [name, game] = [tops(only(files, isRead)).join(", "), rulesets[0]?.game];
  const title = game ? `${name} (${game})` : name;
  const bulk = joined({ files: forBuilding(files, rulesets), layout: PLAIN_LAYOUT, supplied: new Map() });
  const base: Remembered = { ...bulk, key: `base ${title}`, title, rulesets, keptAt: Date.now() };
  await transact("readwrite", async (store) => {
    store.put(base, base.key);
    let size = 0;
    for (const { key, blob } of await allIn(store)) {
      size += blob.size;
      if (size > MOST_BYTES) store.delete(key);
    }
  }).catch(() => {});
  await readRemembered();
}

export const filesOf = async (base: Remembered): Promise<Files> => (await split(base)).files;

export async function forgetBase({ key }: Remembered): Promise<void> {
  await transact("readwrite", (store) => done(store.delete(key)));
  await readRemembered();
}

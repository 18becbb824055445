// The browser's store, which every tab shares. Each step here happens whole or not at all.

import { createStore, promisifyRequest as done } from "idb-keyval";
import type { Choices } from "../choices";
import { type Work, isWorthKeeping, newId } from "../work";
import { type StoredBulk, joined, split } from "./bulk";
import { type AnyKept, type Kept, type Loaded, type Stamp, current, loadedFrom } from "./records";

const database = createStore("yieldc", "work");

export async function transact<Result>(
  mode: IDBTransactionMode,
  steps: (store: IDBObjectStore) => Promise<Result>,
): Promise<Result> {
  return database(mode, async (store) => {
    const { transaction } = store;
    const stepped = steps(store).catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([stepped, done(transaction)]))[0];
  });
}

const keptIn = (store: IDBObjectStore, id: string): Promise<AnyKept | undefined> => done(store.get(`work ${id}`));
const bulkIn = (store: IDBObjectStore, id: string): Promise<StoredBulk | undefined> => done(store.get(`files ${id}`));

/** The one that changed last comes first. */
export const allKept = (): Promise<Kept[]> =>
  transact("readonly", async (store) => {
    const all = await done<AnyKept[]>(store.getAll(IDBKeyRange.bound("work ", "work!")));
    return all.map(current).sort((one, other) => other.keptAt - one.keptAt);
  });

/** Files that the caller has `seen` are not read again. */
export async function load(id: string, seen?: Loaded): Promise<Loaded | undefined> {
  const [kept, bulk] = await transact("readonly", (store) => Promise.all([keptIn(store, id), bulkIn(store, id)]));
  if (!kept) return undefined;
  if (!seen?.stamp.bulkId || seen.stamp.bulkId !== current(kept).bulkId)
    return loadedFrom(kept, bulk && (await split(bulk)));
  const { files, layout, supplied } = seen.work;
  return loadedFrom(kept, { files, layout, supplied });
}

export const writeView = (id: string, view: Choices): Promise<void> =>
  transact("readwrite", async (store) => {
    const kept = await keptIn(store, id);
    if (kept) store.put({ ...kept, view }, `work ${id}`);
  });

/** If another tab has changed the work since it was `seen`, that version is kept too, under its own title. */
export const write = (work: Work, view: Choices, seen?: Loaded): Promise<{ stamp: Stamp; copy?: string }> =>
  transact("readwrite", async (store) => {
    const { files, layout, supplied, ...rest } = work;
    const stored = await keptIn(store, work.id);
    const old = stored && current(stored);
    let copy: string | undefined;
    if (old && old.keptAt !== seen?.stamp.keptAt && isWorthKeeping(old)) {
      const [id, bulk] = [newId(), await bulkIn(store, work.id)];
      copy = `${old.title} (other tab)`;
      store.put({ ...stored, id, title: copy }, `work ${id}`);
      if (bulk) store.put(bulk, `files ${id}`);
    }
    const isBulkSeen = seen?.work.files === files && seen.work.supplied === supplied;
    const keptBulkId = isBulkSeen && old?.bulkId === seen.stamp.bulkId ? old.bulkId : null;
    if (keptBulkId === null) store.put(joined({ files, layout, supplied }), `files ${work.id}`);
    const stamp = { keptAt: Math.max(Date.now(), (old?.keptAt ?? 0) + 1), bulkId: keptBulkId ?? newId() };
    store.put({ ...rest, ...stamp, view, version: 2 } satisfies Kept, `work ${work.id}`);
    return { stamp, copy };
  });

/** `isSpared` sees the work as it is at that moment, since another tab may just have edited it. */
export const forget = (id: string, isSpared: (kept: Kept) => boolean = () => false): Promise<void> =>
  transact("readwrite", async (store) => {
    const kept = await keptIn(store, id);
    if (kept && isSpared(current(kept))) return;
    store.delete(`work ${id}`);
    store.delete(`files ${id}`);
  });

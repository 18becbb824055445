// Keeps work in the browser. Whatever has been edited stays until it is discarded.

import { effect, signal } from "@preact/signals";
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import type { View } from "./protocol";
import { begin, notice, view, work } from "./state";
import { type Work, newId } from "./work";

/** The files are stored apart, since they are large and seldom change. */
type Bulk = Pick<Work, "files" | "supplied">;
export type Kept = Omit<Work, keyof Bulk> & { view: View; keptAt: number };

const store = createStore("yieldc", "work");
const THIS_TAB = "yieldc-work";

/** The latest first. */
export const earlier = signal<Kept[]>([]);

async function allKept(): Promise<Kept[]> {
  const names = (await keys<string>(store)).filter((key) => key.startsWith("work "));
  return (await getMany<Kept>(names, store))
    .filter((kept) => kept !== undefined)
    .sort((one, other) => other.keptAt - one.keptAt);
}

const forget = (id: string): Promise<void> => delMany([`work ${id}`, `files ${id}`], store);

let release = (): void => {};

/** Marks work as this tab's own. It gives false if another tab has it. */
function claim(id: string): Promise<boolean> {
  release();
  return new Promise((resolve) => {
    if (!("locks" in navigator)) return resolve(true);
    void navigator.locks.request(`yieldc ${id}`, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return new Promise<void>((done) => (release = done));
    });
  });
}

/** Work that is open in another tab is copied, so that neither overwrites the other. */
export async function resume(id: string): Promise<void> {
  const [kept, bulk] = [await get<Kept>(`work ${id}`, store), await get<Bulk>(`files ${id}`, store)];
  if (!kept || !bulk) throw new Error("That work is no longer in this browser.");
  const isFree = await claim(id);
  claimed = isFree ? id : undefined;
  begin({ ...kept, ...bulk, id: isFree ? id : newId() }, kept.view);
}

/** This tab's own work after a reload, and otherwise the latest. */
export async function resumeLatest(): Promise<void> {
  const all = await allKept();
  const latest = all.find((kept) => kept.id === sessionStorage.getItem(THIS_TAB)) ?? all[0];
  if (latest) await resume(latest.id);
  // What closed tabs had open, and never edited, is not worth its room.
  const { held = [] } = await navigator.locks.query();
  for (const { id, edits } of all) {
    if (edits.size === 0 && id !== latest?.id && !held.some(({ name }) => name === `yieldc ${id}`)) await forget(id);
  }
}

export async function discard(next: Work): Promise<void> {
  const { id } = work.value;
  begin(next);
  await forget(id);
  earlier.value = earlier.value.filter((kept) => kept.id !== id);
}

let claimed: string | undefined;

async function keep(now: Work, shown: View, before: Work | undefined): Promise<void> {
  const { files, supplied, ...rest } = now;
  const entries: [string, Kept | Bulk][] = [[`work ${now.id}`, { ...rest, view: shown, keptAt: Date.now() }]];
  if (before?.id !== now.id || before.supplied !== supplied) entries.push([`files ${now.id}`, { files, supplied }]);
  await setMany(entries, store);
  if (before?.id === now.id) return;
  sessionStorage.setItem(THIS_TAB, now.id);
  if (claimed !== now.id) await claim((claimed = now.id));
  if (before?.edits.size === 0) await forget(before.id);
  earlier.value = (await allKept()).filter((kept) => kept.edits.size > 0 && kept.id !== now.id);
}

export function keepFromNowOn(): void {
  let before: Work | undefined;
  let hasFailed = false;
  effect(() => {
    keep(work.value, view.value, before).catch(() => {
      if (!hasFailed)
        notice.value = { text: "This browser won't keep your work over a reload. Save it as a file.", isError: true };
      hasFailed = true;
    });
    before = work.value;
  });
}

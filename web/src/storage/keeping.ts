// Keeps the page's work in the store as it changes, and follows what other tabs do to it.

import { computed, effect, signal, untracked } from "@preact/signals";
import { type Choices, choices } from "../choices";
import { begin, change, notice, settled, work, workId } from "../state";
import { type Work, isWorthKeeping } from "../work";
import type { Kept, Loaded } from "./records";
import { allKept, forget, load, write, writeView } from "./store";
import { type News, isOpenInAnyTab, listen, markOpen, openBeforeReload, tell } from "./tabs";

/** A store that has refused large files is not offered them again at every key. */
const RETRY_PAUSE = 2000;

interface Change {
  work: Work;
  view: Choices;
}

/** What this tab last read from the store or wrote to it, by the work's id. */
const seen = new Map<string, Loaded>();
/** What the store does not have yet. It stays here if the user goes on to other work. */
const waiting = new Map<string, Change>();
const stored = signal<Kept[]>([]);
/** The work that the store has refused. */
export const unkept = signal<Work[]>([]);

export interface Earlier {
  id: string;
  title: string;
  /** None if the store has refused it. */
  keptAt: number | null;
}

/** All but the open work, the latest first. */
export const earlier = computed<Earlier[]>(() => {
  const refused = unkept.value.filter(isWorthKeeping).map(({ id, title }) => ({ id, title, keptAt: null }));
  const others = stored.value.filter((kept) => isWorthKeeping(kept) && refused.every(({ id }) => id !== kept.id));
  return [...refused, ...others].filter(({ id }) => id !== workId.value);
});

const isChanged = (now: Work): boolean => seen.get(now.id)?.work !== now;

function tellOfCopy({ id, copy }: News): void {
  if (copy === undefined || id !== work.value.id) return;
  notice.value = {
    text: `Two tabs changed this work at once. The later version is open, and the other is under Examples as “${copy}”.`,
  };
}

/** Whether the store may hold something that this tab has not looked at. */
let isBehind = false;
let hasAskedToPersist = false;

async function keep(next: Change): Promise<void> {
  const { id } = next.work;
  const before = seen.get(id);
  if (before?.work === next.work) {
    await writeView(id, next.view);
    seen.set(id, { ...before, view: next.view });
    return;
  }
  const { stamp, copy } = await write(next.work, next.view, before);
  seen.set(id, { ...next, stamp });
  tell({ id, copy });
  tellOfCopy({ id, copy });
  isBehind ||= copy !== undefined || id !== work.value.id;
  if (hasAskedToPersist || !isWorthKeeping(next.work)) return;
  hasAskedToPersist = true;
  // Otherwise a browser that is short of room may clear the store unasked.
  navigator.storage?.persist().catch(() => {});
}

async function keepWaiting(): Promise<void> {
  const refused: Work[] = [];
  for (const id of [...waiting.keys()]) {
    const next = waiting.get(id);
    if (!next) continue;
    const isWanted = id === work.value.id || isWorthKeeping(next.work);
    try {
      if (isWanted) await keep(next);
      if (waiting.get(id) === next) waiting.delete(id);
    } catch {
      if (isChanged(next.work)) refused.push(next.work);
    }
  }
  unkept.value = refused.filter(({ id }) => waiting.has(id));
}

/** Takes up another tab's changes to the open work. With changes of its own, this tab's next write settles it. */
async function catchUp(): Promise<void> {
  const all = await allKept();
  stored.value = all;
  const now = work.value;
  const before = seen.get(now.id);
  if (before?.work === now && all.some(({ id, keptAt }) => id === now.id && keptAt !== before.stamp.keptAt)) {
    const newer = await load(now.id, before);
    if (newer && work.value === now) {
      seen.set(now.id, { ...newer, view: before.view });
      change(newer.work);
    }
  }
  for (const kept of all) {
    if (isWorthKeeping(kept) || kept.id === work.value.id || (await isOpenInAnyTab(kept.id))) continue;
    await forget(kept.id, isWorthKeeping);
  }
}

let [isRunning, isDue] = [false, false];

/** One step at a time, so that each knows what the last has written. */
async function update(): Promise<void> {
  isDue = true;
  if (isRunning) return;
  isRunning = true;
  while (isDue) {
    isDue = false;
    await keepWaiting();
    if (isBehind) {
      isBehind = false;
      // If this tab stays behind, its next write keeps both versions.
      await catchUp().catch(() => {});
    }
    for (const id of seen.keys()) if (id !== work.value.id && !waiting.has(id)) seen.delete(id);
    if (unkept.value.length > 0) await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
  }
  isRunning = false;
}

function lookAgain(): void {
  isBehind = true;
  void update();
}

function show(loaded: Loaded): void {
  seen.set(loaded.work.id, loaded);
  begin(loaded.work, loaded.view);
}

export async function resume(id: string): Promise<void> {
  const unwritten = waiting.get(id);
  if (unwritten) return begin(unwritten.work, unwritten.view);
  const loaded = await load(id);
  if (!loaded) throw new Error("That work is no longer in this browser.");
  show(loaded);
}

/** This tab's own work after a reload, and otherwise what changed last. */
export async function resumeLatest(): Promise<void> {
  const [all, own] = [await allKept(), openBeforeReload()];
  const latest = all.find(({ id }) => id === own) ?? all[0];
  const loaded = latest && (await load(latest.id));
  // The user may have opened something in the meantime.
  if (loaded && !settled.value) show(loaded);
}

/** It must not be the open work. */
export async function discard(id: string): Promise<void> {
  const isRefused = unkept.value.some((one) => one.id === id);
  waiting.delete(id);
  unkept.value = unkept.value.filter((one) => one.id !== id);
  if (!isRefused || stored.value.some((kept) => kept.id === id)) await forget(id);
  tell({ id });
  lookAgain();
}

export function keepFromNowOn(): void {
  effect(() => {
    const next = { work: work.value, view: choices.value };
    if (!isChanged(next.work) && seen.get(next.work.id)?.view === next.view && !waiting.has(next.work.id)) return;
    waiting.set(next.work.id, next);
    untracked(() => void update());
  });
  effect(() => {
    markOpen(workId.value);
    untracked(lookAgain);
  });
  listen((news) => {
    tellOfCopy(news);
    lookAgain();
  });
  // A tab in the background may have been stopped, and have missed the news.
  document.addEventListener("visibilitychange", lookAgain);
  addEventListener("beforeunload", (event) => {
    if ([...waiting.values()].some((next) => isWorthKeeping(next.work) && isChanged(next.work))) event.preventDefault();
  });
}

// What the page's tabs know of one another.

const THIS_TAB = "yieldc-work";
const lockOf = (id: string): string => `yieldc open ${id}`;

/** That some work has changed in the store. `copy` is the title of a version that had to be set apart. */
export interface News {
  id: string;
  copy?: string;
}

const channel = new BroadcastChannel("yieldc");

export const tell = (news: News): void => channel.postMessage(news);

export const listen = (hear: (news: News) => void): void =>
  channel.addEventListener("message", ({ data }: MessageEvent<News>) => hear(data));

let release = (): void => {};
let released: Promise<unknown> = Promise.resolve();
let held: Promise<unknown> = Promise.resolve();

/** A browser may refuse either mark. A reload then opens the latest work, and nothing that was edited is lost. */
export function markOpen(id: string): void {
  release();
  released = held;
  const kept = new Promise<void>((resolve) => (release = resolve));
  held = (async () => navigator.locks.request(lockOf(id), { mode: "shared" }, () => kept))().catch(() => {});
  try {
    sessionStorage.setItem(THIS_TAB, id);
  } catch {
    // See above.
  }
}

export function openBeforeReload(): string | null {
  try {
    return sessionStorage.getItem(THIS_TAB);
  } catch {
    return null;
  }
}

export async function isOpenInAnyTab(id: string): Promise<boolean> {
  await released;
  if (!("locks" in navigator)) return false;
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === lockOf(id));
}

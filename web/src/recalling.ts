// Gives work the bases that it lacks, from among those that the user has supplied before.

import { effect, untracked } from "@preact/signals";
import { nameOf, place } from "./placing";
import type { Lack } from "./protocol";
import { notice, summary, work } from "./state";
import { type Remembered, filesOf, readRemembered, remembered } from "./storage/bases";
import { take } from "./supplying";
import type { Work } from "./work";

/** Each base is tried once for each lack, and not at every key. */
const tried = new Set<string>();

/** Whether it has something of that name, or else rules of that game. */
function mayMeet(base: Remembered, { path }: Lack, { rulesets, root }: Work): boolean {
  if (path !== null) return base.files.some(([file]) => file.split("/").map(nameOf).includes(nameOf(path)));
  const game = rulesets.find((found) => found.path === root)?.game ?? undefined;
  return base.rulesets.some((found) => found.game === game);
}

async function recall(before: Work, lacks: Lack[]): Promise<void> {
  for (const base of remembered.value) {
    const met = lacks.filter((lack) => mayMeet(base, lack, before)).map(({ message }) => message);
    const key = JSON.stringify([before.id, base.keptAt, met]);
    if (met.length === 0 || tried.has(key)) continue;
    tried.add(key);
    const placed = await place(before, await filesOf(base));
    const now = work.value;
    if (now.supplied !== before.supplied || now.root !== before.root || now.onto !== before.onto) return;
    if (!placed.isOfUse) continue;
    take(placed.work);
    const undo = (): void => {
      take({ ...before, isBaseRemoved: true });
      notice.value = undefined;
    };
    const earlier = notice.value?.actions ? "" : (notice.value?.text ?? "");
    const text = `${earlier} This uses ${base.title}, as you supplied it before.`.trim();
    notice.value = { text, actions: [{ title: "Ask me instead", run: undo }] };
    return;
  }
}

export function recallFromNowOn(): void {
  // Another tab may have been given some.
  addEventListener("focus", () => void readRemembered());
  void readRemembered();
  effect(() => {
    const found = summary.fresh.value;
    if (!found || found.of.isBaseRemoved || remembered.value.length === 0) return;
    // If it fails, the page is still asking for the files.
    untracked(() => void recall(found.of, found.lacks).catch(() => {}));
  });
}

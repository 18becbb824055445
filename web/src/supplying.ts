// Gives the open work the game's files that it lacks, and takes them away again.

import { type Files, baseName, isInside, moved, only, tops } from "./files";
import { NOTHING_FOUND, gathered, rulesetsIn } from "./opening";
import { type Placed, lacksOf, place, withSupplied } from "./placing";
import type { Found } from "./protocol";
import { type Picked, read } from "./reading";
import { type Notice, change, notice, work } from "./state";
import { remember } from "./storage/bases";
import { quoted } from "./widgets";
import type { Work } from "./work";

/** The rulesets that are offered in place of a missing one. */
const MOST_OFFERED = 12;

/** Gives the open work another's supplied files, and keeps what was typed in the meantime. */
export function take({ id, supplied, suppliedRulesets, incomplete, onto, isBaseRemoved }: Work): void {
  if (work.value.id === id) change({ ...work.value, supplied, suppliedRulesets, incomplete, onto, isBaseRemoved });
}

/** A mod that does not say where its base is, is stacked on the one that was given, if that is all it lacks. */
async function stackedIfEnough(placed: Placed): Promise<Placed> {
  const { work, lacks, added } = placed;
  const [base, ...others] = added;
  const isGames = work.rulesets.some(({ path, game }) => path === work.root && game !== null);
  if (!base || others.length > 0 || !lacks.some(({ path }) => isGames || path === null)) return placed;
  const stacked = { ...work, onto: base.path };
  const isEnough = await lacksOf(stacked).then(
    ({ length }) => length === 0,
    () => false,
  );
  return isEnough ? { work: stacked, added, lacks: [], isOfUse: true } : placed;
}

/** It is copied, since its files may name one another by its own name. */
async function useAs(given: string, wanted: string): Promise<void> {
  const { supplied } = work.value;
  const files = only(supplied, (path) => isInside(path, given));
  notice.value = undefined;
  take(await withSupplied(work.value, new Map([...supplied, ...moved(files, given, wanted)])));
  const renamed = moved(files, given, baseName(wanted));
  await remember(renamed, await rulesetsIn(renamed));
}

/** Why some files did not help, and what may still be done with them. */
function remarkOn({ added, lacks, isOfUse }: Placed): Notice | undefined {
  if (isOfUse) return undefined;
  const wanted = [...new Set(lacks.flatMap(({ path }) => path ?? []))];
  if (wanted.length === 0) return added.length === 0 ? { text: NOTHING_FOUND, isError: true } : undefined;
  const offers = wanted.flatMap((path) =>
    added.map((found) => ({
      title: `Use \`${baseName(found.path)}\` as \`${baseName(path)}\``,
      run: () => useAs(found.path, path),
    })),
  );
  return { text: `That lacks ${quoted(wanted)}.`, isError: true, actions: offers.slice(0, MOST_OFFERED) };
}

export async function supplyFiles(files: Files): Promise<Found[]> {
  const placed = await stackedIfEnough(await place(work.value, files));
  if (work.value.id !== placed.work.id) return [];
  take(placed.work);
  notice.value = remarkOn(placed);
  if (placed.isOfUse || placed.added.length > 0) await remember(files, await rulesetsIn(files));
  return placed.added;
}

/** It gives the rulesets among the files. */
export async function supply(picked: Picked): Promise<Found[]> {
  return supplyFiles((await gathered(await read(picked))).files);
}

export function removeSupplied(): void {
  const before = work.value;
  take({ ...before, supplied: new Map(), suppliedRulesets: [], onto: null, isBaseRemoved: true });
  const undo = (): void => {
    take(before);
    notice.value = undefined;
  };
  notice.value = { text: `Removed ${quoted(tops(before.supplied))}.`, actions: [{ title: "Undo", run: undo }] };
}

// Turns files into work, or into the base that some work lacks.

import { clerk, summarise } from "./compiler";
import type { Found } from "./protocol";
import { type Picked, read } from "./reading";
import { begin, change, notice, summary, work } from "./state";
import { type Files, type Work, baseName, inFolder, moved, newWork, tops, workOfText } from "./work";

const NOTHING_FOUND =
  "No rules were found in that. yieldc reads `.yield` files, Colonization's `NAMES.TXT`, and the folders or zips of FreeCol, Freeciv and Unciv.";

const rulesetsIn = (files: Files): Promise<Found[]> =>
  clerk.ask(newWork(files, ""), "rulesets", { under: tops(files) });

/** Loose files that are only a ruleset together are put in a folder. */
async function gathered(files: Files): Promise<Files> {
  const isLoose = [...files.keys()].some((path) => !path.includes("/"));
  if (!isLoose) return files;
  const together = inFolder("files", files);
  const isOne = (await rulesetsIn(together)).some((found) => found.path === "files");
  return isOne && (files.size > 1 || (await rulesetsIn(files)).length === 0) ? together : files;
}

export async function workOf(files: Files, wantedRoot?: string | null): Promise<Work> {
  const rulesets = await rulesetsIn(files);
  const root =
    rulesets.find((found) => found.path === wantedRoot) ?? rulesets.find((found) => found.game === null) ?? rulesets[0];
  if (!root) throw new Error(NOTHING_FOUND);
  return { ...newWork(files, root.path), rulesets };
}

export async function open(picked: Picked): Promise<void> {
  const { files, skipped } = await read(picked);
  const opened = await workOf(await gathered(files));
  begin(opened);
  const remarks = [];
  if (opened.rulesets.length > 1)
    remarks.push(`That holds ${opened.rulesets.length} rulesets and mods. Choose one under “Check”.`);
  if (skipped > 0)
    remarks.push("Pictures, sounds and other files with no rules were left out, so Save won't hold them.");
  if (remarks.length > 0) notice.value = { text: remarks.join(" ") };
}

async function withSupplied(now: Work, supplied: Files): Promise<Work> {
  return { ...now, supplied, suppliedRulesets: await rulesetsIn(supplied) };
}

/** Adds a game's files, and puts them where the work will find them. It gives the rulesets among them. */
export async function supply(picked: Picked): Promise<Found[]> {
  let files = await gathered((await read(picked)).files);
  const [before, lackBefore] = [work.value, summary.last.value?.lack?.message];
  if (tops(files).some((top) => tops(before.files).includes(top))) files = inFolder("game", files);
  const isReplaced = (path: string): boolean => tops(files).includes(path.split("/")[0] ?? "");
  let next = await withSupplied(
    before,
    new Map([...[...before.supplied].filter(([path]) => !isReplaced(path)), ...files]),
  );
  const added = next.suppliedRulesets.filter((found) => isReplaced(found.path));
  const { lack } = await summarise(clerk, next);
  if (lack?.path) {
    const wanted = lack.path;
    const meant = added.length === 1 ? added[0] : added.find((found) => baseName(found.path) === baseName(wanted));
    if (meant) next = await withSupplied(next, moved(next.supplied, meant.path, wanted));
  } else if (lack && added.length === 1) {
    const stacked = { ...next, onto: added[0]?.path ?? null };
    const isMended = await summarise(clerk, stacked).then(
      (found) => !found.lack,
      () => false,
    );
    if (isMended) next = stacked;
  }
  if (work.value.id !== before.id) return [];
  change({ ...next, edits: work.value.edits });
  const isInVain = added.length === 0 && lack?.message === lackBefore;
  notice.value = isInVain ? { text: NOTHING_FOUND, isError: true } : undefined;
  return added;
}

/** A `.yield` mod of the game's files that are open. They become its base, edits and all. */
export async function startMod(): Promise<void> {
  const before = work.value;
  const supplied = new Map([...before.supplied, ...before.files]);
  for (const path of before.edits.keys()) supplied.set(path, (await clerk.exchange(before, "bytes", { path })).bytes);
  const base = before.onto === null ? `"${before.root}"` : `"${before.onto}" with "${before.root}"`;
  const text = `# A mod of ${before.title}. Ctrl+Space shows what can be written.\nextends ${base}\n\npatch yield {\n  # A step to start from: change it, or add your own.\n  add { generous: +1 when value >= 2 }\n}\n`;
  begin(await withSupplied(workOfText("my-mod.yield", text), supplied));
}

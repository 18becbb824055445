// Turns files into work.

import { fileCompiler } from "./compiler";
import { type Files, inFolder, isRead, only, tops, unusedName } from "./files";
import type { Found } from "./protocol";
import { type Batch, type Picked, read } from "./reading";
import { begin, notice, summary, work } from "./state";
import { remember } from "./storage/bases";
import { type Work, forBuilding, isWorthKeeping, newWork, workOfText } from "./work";

export const NOTHING_FOUND =
  "No rules were found in that. yieldc reads `.yield` files, Colonization's `NAMES.TXT`, and the folders or zips of FreeCol, Freeciv and Unciv. The files of Civilization V need the command line.";

export const rulesetsIn = (files: Files): Promise<Found[]> =>
  fileCompiler.ask(newWork(files, ""), "rulesets", { under: tops(only(files, isRead)) });

/** Loose files that are only a ruleset together are put in a folder. */
export async function gathered(batch: Batch): Promise<Batch> {
  const rules = only(batch.files, isRead);
  const isLoose = [...rules.keys()].some((path) => !path.includes("/"));
  if (!isLoose) return batch;
  const wrapper = "files";
  const isOne = (await rulesetsIn(inFolder(wrapper, rules))).some((found) => found.path === wrapper);
  if (!isOne || (rules.size === 1 && (await rulesetsIn(rules)).length > 0)) return batch;
  return { files: inFolder(wrapper, batch.files), layout: { kind: "files", wrapper } };
}

export async function workOf({ files, layout }: Batch, wantedRoot?: string | null): Promise<Work> {
  const rulesets = await rulesetsIn(files);
  const root =
    rulesets.find((found) => found.path === wantedRoot) ?? rulesets.find((found) => found.game === null) ?? rulesets[0];
  if (!root) throw new Error(NOTHING_FOUND);
  return { ...newWork(files, root.path), layout, rulesets };
}

export async function open(picked: Picked): Promise<void> {
  const opened = await workOf(await gathered(await read(picked)));
  begin(opened);
  if (opened.rulesets.length > 1)
    notice.value = { text: `That holds ${opened.rulesets.length} rulesets and mods. Choose one under “Check”.` };
}

/** A `.yield` mod of the game's files that are open. They stay the user's own unless the disk has the same. */
export function startMod(): void {
  const before = work.value;
  const all = new Map([...before.supplied, ...before.files]);
  const base = before.onto === null ? `"${before.root}"` : `"${before.onto}" with "${before.root}"`;
  const changes = summary.last.value?.starter ?? "";
  const text = `# A mod of ${before.title}. Ctrl+Space shows what can be written.\nextends ${base}\n\n${changes}`;
  const mod = { ...workOfText(unusedName("my-mod", ".yield", all), text), incomplete: before.incomplete };
  const { edits, supplied, suppliedRulesets, isOnlyCopy } = before;
  const rulesets = [...suppliedRulesets, ...before.rulesets];
  if (!isWorthKeeping(before)) {
    void remember(before.files, before.rulesets);
    return begin({ ...mod, supplied: forBuilding(all, rulesets), suppliedRulesets: rulesets });
  }
  const files = new Map([...mod.files, ...before.files]);
  begin({
    ...mod,
    files,
    edits,
    supplied,
    suppliedRulesets,
    isOnlyCopy,
    rulesets: [...mod.rulesets, ...before.rulesets],
  });
}

// Puts a game's files where some work will find them.

import { fileCompiler } from "./compiler";
import { type Files, baseName, inFolder, isInside, isRead, moved, only, topOf, tops, unusedName } from "./files";
import { rulesetsIn } from "./opening";
import type { Found, Lack } from "./protocol";
import { type Work, forBuilding } from "./work";

export interface Placed {
  work: Work;
  /** The rulesets among the files, where they now are. */
  added: Found[];
  /** What the work still lacks. */
  lacks: Lack[];
  /** Whether anything that it lacked is now found. */
  isOfUse: boolean;
}

export const lacksOf = async (work: Work): Promise<Lack[]> => (await fileCompiler.ask(work, "findings", {})).lacks;

export async function withSupplied(work: Work, supplied: Files): Promise<Work> {
  const suppliedRulesets = await rulesetsIn(supplied);
  return { ...work, supplied: forBuilding(supplied, suppliedRulesets), suppliedRulesets };
}

/** An archive has become a folder, without its ending. */
export const nameOf = (path: string): string =>
  baseName(path)
    .toLowerCase()
    .replace(/\.(zip|fmd|jar)$/, "");

/** The move that brings one of the files or rulesets to a path that ends in its own name. */
function moveFor(wanted: string, paths: string[], rulesets: Found[]): [from: string, to: string] | undefined {
  const end = paths.find((path) => wanted.endsWith(`/${path}`));
  if (end !== undefined) return [topOf(end), wanted.slice(0, -end.length) + topOf(end)];
  const loose = paths.length === 1 ? paths : [];
  const candidates = [...rulesets.map(({ path }) => path), ...paths.map(topOf), ...loose];
  const named = candidates.find((path) => path !== wanted && nameOf(path) === nameOf(wanted));
  return named === undefined ? undefined : [named, wanted];
}

/** Nothing gets another name, though it may get another folder. */
export async function place(before: Work, given: Files): Promise<Placed> {
  const lacked = await lacksOf(before);
  const isTaken = tops(only(given, isRead)).some((top) => tops(before.files).includes(top));
  let files = isTaken ? inFolder(unusedName("game", "", before.files), given) : given;
  const replaced = tops(files);
  const others = only(before.supplied, (path) => !replaced.includes(topOf(path)));
  const start = { ...before, incomplete: before.incomplete.filter((top) => !replaced.includes(top)) };
  let unmoved = [...only(files, isRead).keys()];
  // A base that is found may name one of its own.
  for (;;) {
    const work = await withSupplied(start, new Map([...others, ...files]));
    const [added, lacks] = [await rulesetsIn(files), await lacksOf(work)];
    const movable = added.filter((found) => unmoved.some((path) => isInside(path, found.path)));
    const move = lacks.map(({ path }) => (path === null ? undefined : moveFor(path, unmoved, movable))).find(Boolean);
    if (!move) {
      const isOfUse = lacked.some((old) => lacks.every(({ message }) => message !== old.message));
      return { work, added, lacks, isOfUse };
    }
    files = moved(files, ...move);
    unmoved = unmoved.filter((path) => !isInside(path, move[0]));
  }
}

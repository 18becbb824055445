// What is being worked on: the user's files, and the game's files that were supplied for them.

import type { Bytes, Found, Protocol } from "./protocol";

export type Files = ReadonlyMap<string, Bytes>;

export interface Work {
  id: string;
  title: string;
  /** As they were opened. These are what is saved and shared. */
  files: Files;
  /** The newer text of some of them. */
  edits: ReadonlyMap<string, string>;
  /** Those that are only read, such as a mod's base. */
  supplied: Files;
  rulesets: Found[];
  suppliedRulesets: Found[];
  /** The ruleset that is checked, and what it was stacked on by hand. */
  root: string;
  onto: string | null;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const parent = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";

/** The files and folders at the top. */
export const tops = (files: Files): string[] => [
  ...new Set([...files.keys()].map((path) => path.split("/")[0] ?? path)),
];

export const sizeOf = (files: Files): number => [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);

export const inFolder = (folder: string, files: Files): Files =>
  new Map([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]));

export function moved(files: Files, from: string, to: string): Files {
  const rename = (path: string): string =>
    path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
  return new Map([...files].map(([path, bytes]) => [rename(path), bytes]));
}

export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function newWork(files: Files, root: string): Work {
  const rulesets = [{ path: root, game: null }];
  return {
    id: newId(),
    title: baseName(root),
    files,
    edits: new Map(),
    supplied: new Map(),
    rulesets,
    suppliedRulesets: [],
    root,
    onto: null,
  };
}

export const workOfText = (path: string, text: string): Work =>
  newWork(new Map([[path, new TextEncoder().encode(text)]]), path);

export function subjectOf(work: Work): Protocol["choose"]["question"]["subject"] {
  const shelves = [...work.suppliedRulesets, ...work.rulesets].map((found) => parent(found.path));
  return { root: work.root, onto: work.onto, dataPath: [...new Set([...tops(work.supplied), ...shelves])] };
}

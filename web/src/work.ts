// What is being worked on: the user's files, and the game's files that were supplied for them.

import { type Bytes, type Files, baseName, isInside, isRead, only, tops } from "./files";
import type { Entry, Found, Subject } from "./protocol";

/** How the files came, and so how they are saved. A `wrapper` is a folder that only the page has put around them. */
export type Layout =
  { kind: "files"; wrapper: string | null } | { kind: "archive"; name: string; bytes: Bytes; entries: Entry[] };

export interface Work {
  id: string;
  title: string;
  /** Every file as it was opened. These are what is saved and shared. */
  files: Files;
  layout: Layout;
  /** The newer text of some of them. */
  edits: ReadonlyMap<string, string>;
  /** Those that are only read, such as a mod's base. */
  supplied: Files;
  /** The folders at the top that came without their pictures and the like, or may have. */
  incomplete: string[];
  /** Whether the user may have these files nowhere else, unlike an example or what is on their disk. */
  isOnlyCopy: boolean;
  /** Once the user has removed a base, none is supplied unasked. */
  isBaseRemoved?: boolean;
  rulesets: Found[];
  suppliedRulesets: Found[];
  /** The ruleset that is checked, and what it was stacked on by hand. */
  root: string;
  onto: string | null;
}

export const PLAIN_LAYOUT: Layout = { kind: "files", wrapper: null };

export const isWorthKeeping = (work: Pick<Work, "edits" | "isOnlyCopy">): boolean =>
  work.isOnlyCopy || work.edits.size > 0;

export const newId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function newWork(files: Files, root: string): Work {
  const rulesets = [{ path: root, game: null }];
  return {
    id: newId(),
    title: baseName(root),
    files,
    layout: PLAIN_LAYOUT,
    edits: new Map(),
    supplied: new Map(),
    incomplete: [],
    isOnlyCopy: false,
    rulesets,
    suppliedRulesets: [],
    root,
    onto: null,
  };
}

export const workOfText = (path: string, text: string): Work =>
  newWork(new Map([[path, new TextEncoder().encode(text)]]), path);

/** What is read, and whatever else lies in a game's ruleset, since a build may copy that. */
export const forBuilding = (files: Files, rulesets: Found[]): Files =>
  only(files, (path) => isRead(path) || rulesets.some((found) => found.game !== null && isInside(path, found.path)));

const parent = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";

export function subjectOf(work: Work): Subject {
  const folders = [...work.suppliedRulesets, ...work.rulesets].map((found) => parent(found.path));
  return { root: work.root, onto: work.onto, dataPath: [...new Set([...tops(work.supplied), ...folders])] };
}

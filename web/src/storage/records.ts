// Work as the browser stores it, and the migration of what the first version stored.

import { isInside, only, topFolders, topOf } from "../files";
import type { Choices } from "../choices";
import { PLAIN_LAYOUT, type Work } from "../work";
import type { Bulk } from "./bulk";

/** By these a tab knows whether the store still has what it last saw there. */
export interface Stamp {
  /** When the work last changed. It rises with every change. */
  keptAt: number;
  bulkId: string | null;
}

export type Kept = Omit<Work, keyof Bulk> & Stamp & { view: Choices; version: 2 };

type FirstKept = Omit<Kept, "version" | "bulkId" | "incomplete" | "isOnlyCopy">;
export type AnyKept = Kept | FirstKept;

export interface Loaded {
  work: Work;
  view: Choices;
  stamp: Stamp;
}

/** The first version did not note what came from a link, so all of its work counts as the only copy. */
export const current = (kept: AnyKept): Kept =>
  "version" in kept ? kept : { ...kept, version: 2, bulkId: null, incomplete: [], isOnlyCopy: true };

/** In the first version, “Start a mod of it” put the base and its edits among the supplied files, which are not saved. */
function withOwnBase(work: Work): Work {
  const text = new TextDecoder().decode(work.files.get("my-mod.yield"));
  const base = /^# A mod of .*\nextends (?:".*" with )?"(.*)"\n/.exec(text)?.[1];
  if (base === undefined || work.files.size > 1) return work;
  const isOwn = (path: string): boolean => isInside(path, topOf(base));
  return {
    ...work,
    files: new Map([...work.files, ...only(work.supplied, isOwn)]),
    supplied: only(work.supplied, (path) => !isOwn(path)),
    rulesets: [...work.rulesets, ...work.suppliedRulesets.filter(({ path }) => isOwn(path))],
    suppliedRulesets: work.suppliedRulesets.filter(({ path }) => !isOwn(path)),
  };
}

/** In a full store, the first version could keep the edits of files that it had failed to keep. */
const editsAlone = ({ edits }: AnyKept): Bulk => ({
  layout: PLAIN_LAYOUT,
  files: new Map([...edits].map(([path, text]) => [path, new TextEncoder().encode(text)])),
  supplied: new Map(),
});

export function loadedFrom(stored: AnyKept, bulk: Bulk | undefined): Loaded | undefined {
  const { view, keptAt, bulkId, ...rest } = current(stored);
  let work: Work = { ...rest, ...(bulk ?? editsAlone(stored)) };
  if (work.files.size === 0) return undefined;
  if (!("version" in stored))
    work = withOwnBase({ ...work, incomplete: [...topFolders(work.files), ...topFolders(work.supplied)] });
  return { work, view, stamp: { keptAt, bulkId: bulk ? bulkId : null } };
}

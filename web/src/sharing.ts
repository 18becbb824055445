// Work as a link. A link holds a zip archive after its `#`, which no server sees.

import { effect } from "@preact/signals";
import * as v from "valibot";
import { TABS, choices } from "./choices";
import { Stopped, fileCompiler } from "./compiler";
import { samplesIn, withSamples } from "./examples";
import { type Bytes, type Files, isHidden, isRead, only, sizeOf, topFolders, tops } from "./files";
import { workOf } from "./opening";
import { type Batch, readArchive, unzip } from "./reading";
import { asFile, incompleteNote, pack, recodingNote } from "./saving";
import { begin, notice, work } from "./state";
import { counted, quoted } from "./widgets";
import type { Work } from "./work";

const MOST_LINK_LENGTH = 100_000;
const MOST_LINK_BYTES = 1 << 20;
const MOST_NAMED = 3;

const Details = v.object({
  root: v.string(),
  onto: v.nullable(v.string()),
  view: v.object({
    rule: v.nullable(v.string()),
    rows: v.nullable(v.string()),
    settings: v.record(v.string(), v.string()),
    tab: v.optional(v.picklist(TABS)),
    compared: v.optional(
      v.object({
        games: v.array(v.string()),
        words: v.array(v.string()),
        rule: v.nullable(v.string()),
        tile: v.string(),
      }),
    ),
  }),
  // Links of the first version have neither of these, and no pictures.
  layout: v.optional(
    v.variant("kind", [
      v.object({ kind: v.literal("files"), wrapper: v.nullable(v.string()) }),
      v.object({ kind: v.literal("archive"), name: v.string() }),
    ]),
    { kind: "files", wrapper: null },
  ),
  incomplete: v.optional(v.array(v.string())),
  /** The bases that the page has itself. */
  samples: v.optional(v.array(v.string()), []),
});

type Details = v.InferOutput<typeof Details>;

const encoded = (bytes: Bytes): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const decoded = (text: string): Bytes =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

/** The end of a link that holds these of the work's files, if they fit. */
async function hashOf(now: Work, files: Files): Promise<string | undefined> {
  if (sizeOf(only(files, (path) => !now.edits.has(path))) > MOST_LINK_BYTES) return undefined;
  const isWhole = files.size === now.files.size;
  const wrapper = now.layout.kind === "files" ? now.layout.wrapper : null;
  const layout: Details["layout"] =
    isWhole && now.layout.kind === "archive" ? { kind: "archive", name: now.layout.name } : { kind: "files", wrapper };
  const zip = layout.kind === "archive" ? (await asFile(now)).bytes : await pack(now, [...files.keys()]);
  if (zip.length > MOST_LINK_LENGTH || sizeOf((await unzip(zip)).files) > MOST_LINK_BYTES) return undefined;
  const samples = samplesIn(now);
  const onto = now.suppliedRulesets.some(({ path }) => path === now.onto && !samples.includes(path)) ? null : now.onto;
  const incomplete = tops(files).filter((top) => !isWhole || now.incomplete.includes(top));
  const details: Details = { root: now.root, onto, view: choices.value, layout, incomplete, samples };
  const hash = `#work=${encoded(new TextEncoder().encode(JSON.stringify(details)))}.${encoded(zip)}`;
  return hash.length > MOST_LINK_LENGTH ? undefined : hash;
}

const someOf = (paths: string[]): string =>
  quoted(paths.toSorted().slice(0, MOST_NAMED)) + (paths.length > MOST_NAMED ? ", among others" : "");

const leftOutNote = (paths: string[]): string =>
  `It has no room for ${counted(paths.length, "file")} without rules: ${someOf(paths)}. To send everything, use Save.`;

/** A link holds the work and the choices of one moment, so it is withdrawn when either changes. */
function offer(text: string, link: string, isCurrent: () => boolean): void {
  notice.value = { text, link };
  const stop = effect(() => {
    if (isCurrent()) return;
    if (notice.peek()?.link === link) notice.value = undefined;
    queueMicrotask(() => stop());
  });
}

export async function share(): Promise<void> {
  const [now, chosen] = [work.value, choices.value];
  const isCurrent = (): boolean => work.value === now && choices.value === chosen;
  const whole = await hashOf(now, now.files);
  const hash = whole ?? (await hashOf(now, only(now.files, isRead)));
  if (hash === undefined) throw new Error("This is too large for a link. Save it as a file, and send that.");
  const link = new URL(hash, location.href).href;
  const recoded = await fileCompiler.ask(now, "recoded", {});
  if (!isCurrent()) return share();
  const isCopied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(link))
    .then(
      () => true,
      () => false,
    );
  const hidden = [...now.files.keys()].filter(isHidden);
  const remarks = [
    isCopied && "Copied.",
    whole ? "This link holds your work." : "This link holds only a part of your work.",
    !whole && leftOutNote([...now.files.keys()].filter((path) => !isRead(path))),
    whole && hidden.length > 0 && `That includes ${counted(hidden.length, "hidden file")}: ${someOf(hidden)}.`,
    tops(now.supplied).length > samplesIn(now).length && "It does not hold the game's files, which it will ask for.",
    ...recoded.map(recodingNote),
  ];
  offer(remarks.filter(Boolean).join(" "), link, isCurrent);
}

export const isLink = (): boolean => location.hash.startsWith("#work=");

async function contentsOf(hash: string): Promise<Batch & { details: Details }> {
  const [json = "", zip = ""] = hash.slice("#work=".length).split(".");
  const details = v.parse(Details, JSON.parse(new TextDecoder().decode(decoded(json))));
  const { layout } = details;
  if (layout.kind === "archive") return { details, ...(await readArchive(layout.name, decoded(zip))) };
  const { files } = await unzip(decoded(zip));
  const isWrapped = [...files.keys()].every((path) => path.startsWith(`${layout.wrapper}/`));
  return { details, files, layout: { kind: "files", wrapper: isWrapped ? layout.wrapper : null } };
}

export async function openLink(): Promise<void> {
  const { hash } = location;
  const tooLarge = new Error("That link holds too much, so it was not opened.");
  if (hash.length > MOST_LINK_LENGTH) throw tooLarge;
  const { details, ...batch } = await contentsOf(hash).catch((error: unknown) => {
    if (error instanceof Stopped) throw error;
    throw new Error("That link can't be opened: it is damaged, was cut short, or holds too much.");
  });
  if (sizeOf(batch.files) > MOST_LINK_BYTES) throw tooLarge;
  const incomplete = details.incomplete ?? topFolders(batch.files);
  const opened = withSamples(await workOf(batch, details.root), details.samples);
  begin({ ...opened, onto: details.onto, incomplete, isOnlyCopy: true }, details.view);
  if (incomplete.length > 0) notice.value = { text: incompleteNote(incomplete) };
  // Until now a reload had to try the link again. From now on it must keep the edits.
  if (location.hash === hash) history.replaceState(null, "", location.pathname + location.search);
}

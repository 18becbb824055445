// The page's state, and the compiler's answers that follow from it.

import { batch, computed, effect, signal } from "@preact/signals";
import { type Choices, PLAIN_VIEW, restore, tab, view } from "./choices";
import { Compiler, editorCompiler } from "./compiler";
import { FIRST_EXAMPLE, workOfExample } from "./examples";
import { follow, messageOf } from "./follow";
import type { Finding, Table } from "./protocol";
import type { Work } from "./work";

/** The pause in typing after which the text is checked. */
const SETTLING = 120;

export { tab, view };

export interface Action {
  title: string;
  run: () => Promise<void> | void;
}

export interface Notice {
  text: string;
  isError?: boolean;
  link?: string;
  actions?: Action[];
}

export interface Address {
  row: string;
  column: string;
}

export const work = signal<Work>(workOfExample(FIRST_EXAMPLE));
/** The work as it was at the last pause in typing. There is none until the page has found its work. */
export const settled = signal<Work>();
export const workId = computed(() => work.value.id);
/** Answers about one ruleset say nothing of another among the same files. */
export const topic = computed(() => JSON.stringify([work.value.id, work.value.root, work.value.onto]));
export const notice = signal<Notice>();
/** The cell that was clicked. */
export const picked = signal<Address>();

let settling: number | undefined;

export function change(next: Work): void {
  clearTimeout(settling);
  batch(() => (work.value = settled.value = next));
}

export function begin(next: Work, choices: Choices = PLAIN_VIEW): void {
  batch(() => {
    change(next);
    restore(choices);
    picked.value = notice.value = undefined;
  });
}

export function edit(path: string, text: string): void {
  work.value = { ...work.value, edits: new Map(work.value.edits).set(path, text) };
  clearTimeout(settling);
  settling = setTimeout(() => change(work.value), SETTLING);
}

/** Runs what the user asked for, and tells them if it fails. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: unknown) => (notice.value = { text: messageOf(error), isError: true }));
}

export const summary = follow(
  () => {
    const now = settled.value;
    if (!now) return undefined;
    return async () => ({
      of: now,
      ...(await editorCompiler.ask(now, "findings", {})),
      recoded: await editorCompiler.ask(now, "recoded", {}),
    });
  },
  { topic },
);

export const lacks = computed(() => summary.last.value?.lacks ?? []);

/** The work, once it is known to have no mistake that keeps it from running. */
export const sound = computed(() => (summary.fresh.value?.isSound ? summary.fresh.value.of : undefined));

const soundBefore = signal<{ topic: string; work: Work }>();
effect(() => {
  if (sound.value) soundBefore.value = { topic: topic.peek(), work: sound.value };
});

/** The same, or else the work as it was before its mistake, so that the controls still have a table to move. */
export const lastSound = computed(() =>
  soundBefore.value?.topic === topic.value ? soundBefore.value.work : undefined,
);

/** Whether what is shown is from before a mistake. */
export const isBroken = computed(() => summary.last.value?.isSound === false || summary.error.value !== undefined);

const prover = new Compiler();

export const checked = follow(
  () => {
    const now = summary.fresh.value?.of;
    if (!now) return undefined;
    const { layout, rulesets } = now;
    // An archive of several rulesets is not one that a game would load as it is.
    const isWholeMod = layout.kind === "archive" && rulesets.length === 1 && rulesets[0]?.game;
    const archive = isWholeMod ? { name: layout.name, entries: layout.entries } : null;
    return () => prover.ask(now, "check", { archive });
  },
  { topic, interrupts: prover },
);

export const findings = computed<Finding[]>(() => (checked.fresh.value ?? summary.last.value)?.findings ?? []);

/** Whether the findings' places are those of the text as it is now. */
export const areFindingsCurrent = computed(() => summary.fresh.value?.of === work.value);

/** What the base lacks comes first, where it is seen. */
function newFirst(whole: Table): Table {
  const byNewness = (one: { isNew: boolean }, other: { isNew: boolean }): number => +other.isNew - +one.isNew;
  const columns = whole.columns.toSorted(byNewness);
  const places = columns.map((column) => whole.columns.indexOf(column));
  const rows = whole.rows.map((row) => ({ ...row, cells: places.flatMap((place) => row.cells[place] ?? []) }));
  return { ...whole, columns, rows: rows.sort(byNewness) };
}

export const table = follow(
  () => {
    const [now, asked] = [lastSound.value, view.value];
    return now && (() => editorCompiler.ask(now, "table", { view: asked }).then(newFirst));
  },
  { topic },
);

/** The cell whose stages are shown: the one that was clicked, or else the first that is new or changed. */
export const selected = computed<Address | undefined>(() => {
  const [shown, address] = [table.last.value, picked.value];
  if (!shown) return undefined;
  const isThere =
    shown.rows.some((row) => row.name === address?.row) &&
    shown.columns.some((column) => column.name === address?.column);
  if (isThere) return address;
  const cells = shown.rows.flatMap((row) =>
    row.cells.map((cell, index) => ({ cell, row: row.name, isNew: row.isNew, column: shown.columns[index] })),
  );
  const best =
    cells.find(({ cell, isNew, column }) => cell.size && (isNew || column?.isNew)) ??
    cells.find(({ cell }) => cell.was !== null) ??
    cells.find(({ cell, column }) => cell.size && column?.isShaded) ??
    cells[0];
  return best?.column && { row: best.row, column: best.column.name };
});

export const stages = follow(
  () => {
    const [now, asked, address] = [lastSound.value, view.value, selected.value];
    return now && address && (() => editorCompiler.ask(now, "stages", { view: asked, ...address }));
  },
  { topic },
);

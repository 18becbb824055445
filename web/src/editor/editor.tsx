// The one editor, and the file that it shows.

import { autocompletion, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { editorCompiler } from "../compiler";
import { isInside, isRead } from "../files";
import type { Finding, Fix, Place } from "../protocol";
import { areFindingsCurrent, attempt, edit, findings, summary, work } from "../state";
import { Advice, Prose, sentence } from "../widgets";
import type { Work } from "../work";
import { assistance, element } from "./assist";
import { brackets } from "./brackets";
import { languageOf } from "./languages";
import { movedRange } from "./places";

// Completion that was under way in the last file still looks for its own state.
const blank = (): EditorState => EditorState.create({ extensions: [EditorView.editable.of(false), autocompletion()] });

export const editor = new EditorView({ state: blank() });
export const openPath = signal<string>();
/** The last of the user's own files that was open. */
export const ownPath = signal<string>();

/** The user's files keep their cursors and their histories while others are shown. */
const states = new Map<string, EditorState>();
/** The last text that each has been given. Any other in the work is from another tab. */
const texts = new Map<string, string>();

function extensionsOf(path: string, doc: string): Extension {
  return [
    lintGutter(),
    lineNumbers(),
    highlightSpecialChars(),
    highlightActiveLine(),
    history(),
    bracketMatching(),
    brackets,
    languageOf(path, doc),
    assistance(path, go),
    // Tab does not indent, so that it moves on from the editor.
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorState.readOnly.of(!work.value.files.has(path)),
    EditorView.contentAttributes.of({ "aria-label": path }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      const text = update.state.doc.toString();
      texts.set(path, text);
      edit(path, text);
    }),
  ];
}

const stateOf = (path: string, doc: string): EditorState =>
  EditorState.create({ doc, extensions: extensionsOf(path, doc) });

/** `source` is the work that has the file, which a mistake may since have made the open work lose. */
export async function openFile(path: string, source: Work = work.value): Promise<void> {
  if (path === openPath.value) return;
  const { id } = work.value;
  const isKnown = states.has(path) || work.value.edits.has(path);
  const read = isKnown ? "" : await editorCompiler.ask(source, "read", { path });
  if (work.value.id !== id || path === openPath.value) return;
  const state = states.get(path) ?? stateOf(path, work.value.edits.get(path) ?? read);
  if (openPath.value !== undefined && !editor.state.readOnly) states.set(openPath.value, editor.state);
  editor.setState(state);
  editor.dispatch({ scrollIntoView: true });
  openPath.value = path;
  if (!state.readOnly) ownPath.value = path;
}

const within = (offset: number): number => Math.min(offset, editor.state.doc.length);

async function rangeNow(place: Place, source: Work): Promise<{ from: number; to: number }> {
  const { path, line } = place;
  if (source.edits.get(path) === work.value.edits.get(path)) return place;
  const old = source.edits.get(path) ?? (await editorCompiler.ask(source, "read", { path }));
  const { doc } = editor.state;
  return movedRange(place, old, doc.toString()) ?? doc.line(Math.min(line, doc.lines));
}

/** `source` is the work as it was when the place was found. */
export function go(place: Place, source: Work = work.value): void {
  attempt(async () => {
    await openFile(place.path, source);
    const { from, to } = await rangeNow(place, source);
    const [anchor, head] = [within(to), within(from)];
    editor.dom.scrollIntoView({ block: "nearest" });
    editor.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: "center" }) });
    editor.focus();
  });
}

export const canApply = (fix: Fix): boolean => work.value.files.has(fix.place.path);

export function apply(fix: Fix): void {
  attempt(async () => {
    await openFile(fix.place.path);
    const { from, to } = fix.place;
    // The text may have moved since the fix was found. A newer one is then on its way.
    if (!areFindingsCurrent.value || editor.state.sliceDoc(from, to) !== fix.old) return;
    editor.dispatch({
      changes: { from, to, insert: fix.new },
      selection: { anchor: from + fix.new.length },
      scrollIntoView: true,
    });
    editor.focus();
  });
}

export async function tidy(): Promise<void> {
  const [path, before] = [openPath.value, work.value];
  if (path === undefined) return;
  const insert = await editorCompiler.ask(before, "format", { path });
  if (work.value !== before || openPath.value !== path || insert === editor.state.doc.toString()) return;
  const anchor = Math.min(editor.state.selection.main.head, insert.length);
  editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert }, selection: { anchor } });
}

function diagnostic(finding: Finding): Diagnostic {
  const { fix } = finding;
  return {
    from: within(finding.place.from),
    to: within(finding.place.to),
    severity: finding.severity === "note" ? "info" : finding.severity,
    message: finding.message,
    renderMessage: () =>
      element(
        <>
          <Prose text={sentence(finding.message)} />
          <Advice finding={finding} />
        </>,
      ),
    actions: fix && canApply(fix) ? [{ name: fix.title.replaceAll("`", ""), apply: () => apply(fix) }] : [],
  };
}

/** The file with the first finding, or else the one that most likely has the terrain. */
function firstFile(): string | undefined {
  const { files, root } = work.value;
  const read = (summary.last.value?.sources ?? []).filter((path) => files.has(path));
  const found = findings.value.find(({ severity, place }) => severity === "error" && files.has(place.path));
  const own = [...read, ...[...files.keys()].filter((path) => path.startsWith(root) && isRead(path))];
  return found?.place.path ?? own.find((path) => /terrain|specification|\.yield$/i.test(path)) ?? own[0];
}

/** A renamed file keeps its cursor and its history. */
function followRenaming(old: string, path: string): void {
  const isOpen = openPath.peek() === old;
  const [state, text] = [isOpen ? editor.state : states.get(old), texts.get(old)];
  states.delete(old);
  texts.delete(old);
  if (text !== undefined) texts.set(path, text);
  if (ownPath.peek() === old) ownPath.value = path;
  if (!state) return;
  const renamed = state.update({ effects: StateEffect.reconfigure.of(extensionsOf(path, state.doc.toString())) }).state;
  states.set(path, renamed);
  if (!isOpen) return;
  editor.setState(renamed);
  openPath.value = path;
}

let shown: Pick<Work, "id" | "root"> | undefined;

effect(() => {
  const { id, root, files, edits } = work.value;
  const before = shown;
  shown = { id, root };
  if (id !== before?.id) {
    states.clear();
    texts.clear();
    editor.setState(blank());
    openPath.value = ownPath.value = undefined;
  } else if (root !== before.root && ![...files.keys()].some((path) => isInside(path, before.root))) {
    followRenaming(before.root, root);
  }
  for (const [path, text] of edits) {
    if (texts.get(path) === text) continue;
    texts.set(path, text);
    states.delete(path);
    if (path !== openPath.peek()) continue;
    const { head } = editor.state.selection.main;
    editor.setState(stateOf(path, text));
    editor.dispatch({ selection: { anchor: within(head) }, scrollIntoView: true });
  }
});

effect(() => {
  if (openPath.value !== undefined || !(areFindingsCurrent.value || summary.error.value)) return;
  const path = firstFile();
  if (path !== undefined) attempt(() => openFile(path));
});

effect(() => {
  const here = findings.value.filter((finding) => finding.place.path === openPath.value);
  if (openPath.value !== undefined && areFindingsCurrent.value)
    editor.dispatch(setDiagnostics(editor.state, here.map(diagnostic)));
});

// Brackets that are closed for the user, who may still type the closing one.

import { closeBrackets } from "@codemirror/autocomplete";
import { type Extension, MapMode, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const PAIRS = ["()", "[]", "{}"];

/** Where the closing brackets are that the user has not typed. CodeMirror forgets them at the next line. */
const added = StateField.define<number[]>({
  create: () => [],
  update(before, transaction) {
    const places = before.flatMap((place) => transaction.changes.mapPos(place, 1, MapMode.TrackAfter) ?? []);
    if (!transaction.isUserEvent("input.type")) return places;
    transaction.changes.iterChanges((_oldFrom, _oldTo, _from, to, text) => {
      if (PAIRS.includes(text.toString())) places.push(to - 1);
    });
    return places;
  },
});

/** A typed bracket takes the place of an added one, if only blanks lie between them. */
function typeOver(view: EditorView, from: number, to: number, insert: string): boolean {
  const { state } = view;
  if (from !== to || state.readOnly) return false;
  const isNext = (place: number): boolean => place >= from && state.sliceDoc(from, place + 1).trimStart() === insert;
  const place = state.field(added).find(isNext);
  if (place === undefined) return false;
  const changes = { from, to: place + 1, insert };
  view.dispatch({ changes, selection: { anchor: from + 1 }, userEvent: "input.type", scrollIntoView: true });
  return true;
}

export const brackets: Extension = [added, EditorView.inputHandler.of(typeOver), closeBrackets()];

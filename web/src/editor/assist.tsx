// Completion and hover, from the compiler.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  insertCompletionText,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import { editorCompiler } from "../compiler";
import type { Place } from "../protocol";
import { work } from "../state";
import { Prose } from "../widgets";
import { isYield } from "./languages";

export function element(content: ComponentChild): HTMLElement {
  const holder = Object.assign(document.createElement("div"), { className: "tip" });
  render(content, holder);
  return holder;
}

const Meaning = ({ signature, about }: { signature: string; about: string | null }) => (
  <>
    <code>{signature}</code>
    {about && (
      <p>
        <Prose text={about} />
      </p>
    )}
  </>
);

async function complete(path: string, context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
  const opener = isYield(path) ? /\w\./ : /["[<]/;
  if (!word && !context.explicit && !context.matchBefore(opener)) return null;
  const offers = await editorCompiler.ask(work.value, "complete", { path, offset: context.pos }).catch(() => []);
  const options = offers.map(({ label, type, signature, about }) => ({
    label,
    type,
    info: about === null ? undefined : () => element(<Meaning signature={signature ?? label} about={about} />),
  }));
  const replaces = offers[0]?.replaces;
  if (replaces) {
    // The list is narrowed by what is before the cursor, but a choice replaces the rest of the name too.
    const apply = (view: EditorView, { label }: Completion, from: number, to: number): void => {
      view.dispatch(insertCompletionText(view.state, label, from, to + replaces[1] - context.pos));
    };
    return { from: replaces[0], options: options.map((option) => ({ ...option, apply })) };
  }
  return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

async function hover(path: string, offset: number, go: (place: Place) => void): Promise<Tooltip | null> {
  const found = await editorCompiler.ask(work.value, "hover", { path, offset }).catch(() => null);
  if (!found) return null;
  const { declared } = found;
  const content = (
    <>
      <Meaning signature={found.signature} about={found.about} />
      {declared?.hasText && (
        <p>
          <button class="link" onClick={() => go(declared)}>
            {declared.path}:{declared.line}
          </button>
        </p>
      )}
    </>
  );
  return { pos: found.from, end: found.to, create: () => ({ dom: element(content) }) };
}

const acceptSelectedOrFirst = (view: EditorView): boolean =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

/** `go` shows a place. */
export const assistance = (path: string, go: (place: Place) => void): Extension => [
  // With nothing selected, Enter ends the line.
  autocompletion({ override: [(context) => complete(path, context)], selectOnOpen: false, interactionDelay: 0 }),
  keymap.of([{ key: "Tab", run: acceptSelectedOrFirst }]),
  hoverTooltip((_, offset) => hover(path, offset, go), { hideOnChange: true }),
];

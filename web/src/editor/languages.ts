// Colours for `.yield` text and for the games' own files. They are only a guide to the eye.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

type Token = [pattern: RegExp, style: string | null];

const STRING: Token = [/^"[^"]*"?/, "string"];
const NUMBER: Token = [/^x?\d+(\.\d+)?(\/\d+|%)?/, "number"];
const WORD: Token = [/^\w+/, null];

const YIELD: Token[] = [
  [/^#.*/, "comment"],
  STRING,
  NUMBER,
  [/^(extends|enum|table|columns|input|let|rule|action|expect|always|patch|add|replace|remove|before|after|needs|takes|sets)\b/, "keyword"],
  [/^(at least|at most|round (down|up|toward zero)|and|or|not|in|never|when|if|then|else|match|with|sum|best|where|of|per|at|last|whole)\b/, "keyword"],
  [/^(yes|no|none|base|value)\b/, "number"],
  [/^(flag|set|[A-Z]\w*)\b/, "typeName"],
  WORD,
];

const GAME: Token[] = [[/^(;|#|\/\/).*|^<!--.*/, "comment"], STRING, NUMBER, [/^\[[\w.]+\]|^<\/?[\w-]+|^[@*]\w+/, "keyword"], WORD];

function language(tokens: Token[], languageData: Record<string, unknown>): Extension {
  return StreamLanguage.define({
    languageData,
    token(stream) {
      const found = tokens.find(([pattern]) => stream.match(pattern));
      if (!found) stream.next();
      return found?.[1] ?? null;
    },
  });
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.string, color: "var(--link)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.typeName, color: "var(--type)" },
]);

export const isYield = (path: string): boolean => /\.yield$| \(imported\)$/i.test(path);

export const languageOf = (path: string): Extension => [
  isYield(path) ? language(YIELD, { commentTokens: { line: "#" } }) : language(GAME, {}),
  syntaxHighlighting(colours),
];

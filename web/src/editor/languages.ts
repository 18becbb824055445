// Colours and indentation for `.yield` text and for the games' own files.

import { HighlightStyle, StreamLanguage, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

type Token = [pattern: RegExp, style: string | null];

const YIELD_ENDING = /\.yield$| \(imported\)$/i;

const STRING: Token = [/^"[^"]*"?/, "string"];
const NUMBER: Token = [/^x?\d+(\.\d+)?(\/\d+|%)?/, "number"];
const WORD: Token = [/^\w+/, null];

const YIELD: Token[] = [
  [/^#.*/, "comment"],
  STRING,
  NUMBER,
  [
    /^(extends|enum|table|columns|input|let|rule|action|expect|always|patch|add|replace|remove|before|after|needs|takes|sets)\b/,
    "keyword",
  ],
  [
    /^(at least|at most|round (down|up|toward zero)|and|or|not|in|never|unusual|when|if|then|else|match|with|sum|best|where|of|per|at|last|whole)\b/,
    "keyword",
  ],
  [/^(yes|no|none|base|value)\b/, "number"],
  [/^(flag|set|[A-Z]\w*)\b/, "typeName"],
  WORD,
];

interface Syntax {
  tokens: Token[];
  comments: { line?: string; block?: { open: string; close: string } };
}

const SECTIONS: Syntax = {
  tokens: [[/^[;#].*/, "comment"], STRING, NUMBER, [/^\[[\w.]+\]|^[@*]\w+/, "keyword"], WORD],
  comments: { line: ";" },
};

const BY_ENDING: [RegExp, Syntax][] = [
  [YIELD_ENDING, { tokens: YIELD, comments: { line: "#" } }],
  [
    /\.xml$/i,
    { tokens: [STRING, [/^<\/?[\w-]+/, "keyword"], WORD], comments: { block: { open: "<!--", close: "-->" } } },
  ],
  [
    /\.json$/i,
    {
      tokens: [[/^\/\/.*/, "comment"], STRING, NUMBER, WORD],
      comments: { line: "//", block: { open: "/*", close: "*/" } },
    },
  ],
];

interface State {
  isInComment: boolean;
  /** For each bracket that is open, the indentation of its line. */
  open: number[];
}

function language({ tokens, comments }: Syntax): Extension {
  return StreamLanguage.define({
    languageData: {
      commentTokens: comments,
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
      indentOnInput: /^\s*[}\]]$/,
    },
    startState: (): State => ({ isInComment: false, open: [] }),
    indent({ open }, line, { unit }) {
      const outer = open.at(-1);
      if (outer === undefined) return null;
      return /^[}\]]/.test(line) ? outer : outer + unit;
    },
    token(stream, state) {
      const { block } = comments;
      if (block && (state.isInComment || stream.match(block.open))) {
        state.isInComment = !(stream.skipTo(block.close) && stream.match(block.close));
        if (state.isInComment) stream.skipToEnd();
        return "comment";
      }
      const found = tokens.find(([pattern]) => stream.match(pattern));
      if (found) return found[1];
      const letter = stream.next();
      if (letter === "{" || letter === "[") state.open.push(stream.indentation());
      if (letter === "}" || letter === "]") state.open.pop();
      return null;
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

export const isYield = (path: string): boolean => YIELD_ENDING.test(path);

export const languageOf = (path: string, text: string): Extension => [
  language(BY_ENDING.find(([ending]) => ending.test(path))?.[1] ?? SECTIONS),
  syntaxHighlighting(colours),
  indentUnit.of(/^\t/m.test(text) ? "\t" : "  "),
  indentOnInput(),
];

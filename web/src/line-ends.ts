// The editor knows one line end, and a file may have several.

import { diffArrays } from "diff";

/** Past this many added and removed lines, a search takes too long, and lines are paired in order. */
const MOST_CHANGED_LINES = 2000;

/** The editor's text with the ends of the old text's lines. A new line ends as the one before it does. */
export function withLineEndsOf(old: string, text: string): string {
  const ends = old.match(/\r\n|\r|\n/g) ?? ["\n"];
  if (new Set(ends).size === 1) return text.replaceAll("\n", ends[0]);
  const lines = text.split("\n");
  const parts = diffArrays(old.split(/\r\n|\r|\n/), lines, { maxEditLength: MOST_CHANGED_LINES });
  // For each line, the old one that it stands for.
  const origins: number[] = parts ? [] : [...lines.keys()];
  let [passed, replaced] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let line = 0; line < count && !removed; line++) {
      origins.push(added ? Math.min(passed - replaced + line, passed - 1) : passed + line);
    }
    if (!added) passed += count;
    replaced = removed ? count : 0;
  }
  let [whole, before] = ["", ""];
  for (const [index, line] of lines.slice(0, -1).entries()) {
    const end = ends.at(Math.min(Math.max(origins[index] ?? 0, 0), ends.length - 1)) ?? "\n";
    // A lone `\r` and the `\n` of an empty line after it would be read as one line end.
    before = before === "\r" && line === "" && end === "\n" ? "\r" : end;
    whole += line + before;
  }
  return whole + (lines.at(-1) ?? "");
}

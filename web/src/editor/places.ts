// Finds a place of an older text in the text as it is now.

import { diffArrays } from "diff";

/** Past this many changed words a search takes too long. */
const MOST_CHANGED_WORDS = 2000;

interface Range {
  from: number;
  to: number;
}

const wordsOf = (text: string): string[] => text.match(/\w+| +|[^]/g) ?? [];

/** It takes in what was typed inside it or over it. There is none if the texts have too little in common. */
export function movedRange({ from, to }: Range, old: string, text: string): Range | undefined {
  const parts = diffArrays(wordsOf(old), wordsOf(text), { maxEditLength: MOST_CHANGED_WORDS });
  if (!parts) return undefined;
  const moved = { from: 0, to: 0 };
  let [oldAt, newAt, isEndReplaced] = [0, 0, false];
  for (const { added, removed, value } of parts) {
    const { length } = value.join("");
    if (added) {
      newAt += length;
      if (isEndReplaced) moved.to = newAt;
      continue;
    }
    const holdsEnd = oldAt < to && to <= oldAt + length;
    if (oldAt <= from) moved.from = removed ? newAt : newAt + from - oldAt;
    if (holdsEnd) moved.to = removed ? newAt : newAt + to - oldAt;
    isEndReplaced = holdsEnd && removed;
    oldAt += length;
    if (!removed) newAt += length;
  }
  return { from: moved.from, to: Math.max(moved.from, moved.to) };
}

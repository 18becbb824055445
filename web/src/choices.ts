// What the user has chosen to look at. It is kept with the work, and travels in its links.

import { computed, signal } from "@preact/signals";
import type { View } from "./protocol";

export const TABS = ["Table", "Map", "Changes", "Compare", "Build"] as const;
export type Tab = (typeof TABS)[number];

export interface Compared {
  games: string[];
  words: string[];
  rule: string | null;
  /** The title of the chart's tile. With none, each bar is for the tile on which it makes the most difference. */
  tile: string;
}

/** Earlier versions kept only the table's view. */
export interface Choices extends View {
  tab?: Tab;
  compared?: Compared;
}

export const PLAIN_VIEW: View = { rule: null, rows: null, settings: {} };

export const view = signal<View>(PLAIN_VIEW);
export const tab = signal<Tab>("Table");
export const compared = signal<Compared>({
  games: ["subject", "base", "builtin:freeciv", "builtin:civ5_bnw"],
  words: [],
  rule: null,
  tile: "",
});

export const choices = computed<Choices>(() => ({ ...view.value, tab: tab.value, compared: compared.value }));

export function compare(chosen: Partial<Compared>): void {
  compared.value = { ...compared.value, ...chosen };
}

/** What is not given stays as it is. */
export function restore({ rule, rows, settings, ...rest }: Choices): void {
  view.value = { rule, rows, settings };
  if (rest.tab) tab.value = rest.tab;
  if (rest.compared) compared.value = rest.compared;
}

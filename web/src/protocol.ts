// What the compiler can be asked, and what it answers. `src/playground` has the other half.

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Named {
  name: string;
  title: string;
}

/** `from` and `to` count UTF-16 units, as the editor does. */
export interface Place {
  path: string;
  line: number;
  from: number;
  to: number;
  hasText: boolean;
}

export interface Fix {
  title: string;
  place: Place;
  old: string;
  new: string;
}

export interface Finding {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  label: string;
  place: Place;
  related: { place: Place; label: string }[];
  notes: string[];
  help: string | null;
  fix: Fix | null;
}

export interface Lack {
  message: string;
  path: string | null;
}

export interface Summary {
  name: string;
  isSound: boolean;
  findings: Finding[];
  sources: string[];
  game: string | null;
  isSource: boolean;
  coverage: string | null;
  lack: Lack | null;
}

export interface Found {
  path: string;
  game: string | null;
}

export type Choices = Record<string, string>;

export interface View {
  rule: string | null;
  rows: string | null;
  settings: Choices;
}

export type Control = { title: string; tip: string; heading: string } & (
  | { widget: "switch"; on: Choices; off: Choices; start: Choices }
  | { widget: "choice"; key: string; options: Named[]; start: string }
  | { widget: "number"; key: string; low: number; high: number; start: number }
);

export interface Figure {
  text: string;
  size: number | null;
  reason: string | null;
  was: string | null;
}

export type TableRow = Named & { given: string; isNew: boolean; cells: Figure[] };

export interface Table {
  base: string | null;
  rule: string | null;
  rules: Named[];
  hasChart: boolean;
  rowsBy: string | null;
  rowInputs: Named[];
  controls: Control[];
  columns: (Named & { tip: string; isShaded: boolean })[];
  rows: TableRow[];
  isCut: boolean;
  lacksColumns: boolean;
}

export type Stage = { name: string; sentence: string; place: Place; cell: Place | null; layer: string | null } & (
  { effect: "changes" | "idle"; operation: string; value: string } | { effect: "skipped"; reason: string }
);

export interface Trace {
  title: string;
  value: string;
  stages: Stage[];
  terms: { title: string; value: string; place: Place }[];
}

export interface Stages {
  title: string;
  figure: Figure;
  refusal: Place | null;
  rules: Trace[];
}

export type Game =
  { from: "subject" | "base" } | { from: "named"; name: string } | { from: "text"; name: string; text: string };

/** A tile, with each game's cell for each good. */
export interface ComparedRow {
  title: string;
  games: Figure[][];
}

export interface Comparison {
  games: { title: string; note: string | null }[];
  rule: string;
  rules: Named[];
  words: Named[];
  goods: string[];
  rows: ComparedRow[];
  worth: { title: string; rows: ComparedRow[] }[];
}

export interface Built {
  game: string;
  folder: string | null;
  isIdentical: boolean;
  isPlayable: boolean;
  obstacles: Finding[];
  report: string;
  copied: string[];
  bases: { path: string; name: string }[];
  unused: string[];
}

/** An entry of a zip archive, and where it is among the page's files. A folder's has no path. */
export interface Entry {
  name: string;
  path: string | null;
}

/** A file that has become UTF-8 for the sake of a letter. */
export interface Recoded {
  path: string;
  letter: string;
}

interface Spot {
  path: string;
  offset: number;
}

export interface Hover {
  from: number;
  to: number;
  signature: string;
  about: string;
  declared: Place;
}

interface Exchange<Question, Answer> {
  question: Question;
  answer: Answer;
}

export interface Protocol {
  clear: Exchange<object, null>;
  add: Exchange<{ path: string }, null>;
  opened: Exchange<{ path: string }, string>;
  edit: Exchange<{ path: string; text: string }, null>;
  choose: Exchange<{ subject: { root: string; onto: string | null; dataPath: string[] } }, null>;
  read: Exchange<{ path: string }, string>;
  unpack: Exchange<{ mostBytes: number }, (Entry & { size: number })[]>;
  pack: Exchange<{ entries: Entry[] }, null>;
  repack: Exchange<{ entries: Entry[] }, null>;
  recoded: Exchange<object, Recoded[]>;
  bytes: Exchange<{ path: string }, null>;
  rulesets: Exchange<{ under: string[] }, Found[]>;
  findings: Exchange<object, Summary>;
  complete: Exchange<Spot, { label: string; type: string; signature: string | null; about: string | null }[]>;
  hover: Exchange<Spot, Hover | null>;
  format: Exchange<{ path: string }, string>;
  table: Exchange<{ view: View }, Table>;
  stages: Exchange<{ view: View; row: string; column: string }, Stages | null>;
  check: Exchange<
    { archive: { name: string; entries: Entry[] } | null },
    { findings: Finding[]; tests: number; claims: number }
  >;
  changes: Exchange<object, { from: string; changes: { headline: string; detail: string }[]; remark: string } | null>;
  compare: Exchange<{ options: { games: Game[]; rule: string | null; with: string[] } }, Comparison>;
  build: Exchange<{ onto: string | null; approximate: boolean; own: string[] }, Built>;
  page: Exchange<object, null>;
}

export type Request = { [Ask in keyof Protocol]: { ask: Ask } & Protocol[Ask]["question"] }[keyof Protocol];

export type ToWorker = { module: WebAssembly.Module } | { request: Request; bytes: Bytes };

/** Replies come in the order of their requests. After a crash there are no more. */
export type FromWorker = { json: string; bytes: Bytes } | { crash: "stack" | "other" };

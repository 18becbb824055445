// Generated from `src/playground` by `npm --prefix web run types`. Do not edit.

/**
 * A base, or a file of a game's, that is not among the files.
 */
export type Lack = {
  message: string;
  /**
   * Where it is looked for, if that is one place.
   */
  path: string | null;
};

/**
 * A file that its edits have turned into UTF-8.
 */
export type Recoded = { path: string; letter: string };

/**
 * A ruleset is named by its path, or as `builtin:NAME`.
 */
export type Subject = {
  root: string;
  /**
   * What it is stacked on, if it does not find a base by itself.
   */
  onto: string | null;
  dataPath: Array<string>;
};

/**
 * An answer, or the reason why there is none.
 */
export type Outcome = { Ok: Answer } | { Err: string };

/**
 * Each has the name of the request that it answers. The page's types rely on that.
 */
export type Answer =
  | { ask: "clear" }
  | { ask: "add" }
  | { ask: "opened"; answer: string }
  | { ask: "edit" }
  | { ask: "choose" }
  | { ask: "read"; answer: string }
  | { ask: "unpack"; answer: Array<Unpacked> }
  | { ask: "pack" }
  | { ask: "repack" }
  | { ask: "recoded"; answer: Array<Recoded> }
  | { ask: "bytes" }
  | { ask: "rulesets"; answer: Array<Found> }
  | { ask: "findings"; answer: Summary }
  | { ask: "complete"; answer: Array<Completion> }
  | { ask: "hover"; answer: Hover | null }
  | { ask: "format"; answer: string }
  | { ask: "table"; answer: Table }
  | { ask: "followers"; answer: { [key in string]: string } }
  | { ask: "stages"; answer: Stages | null }
  | { ask: "check"; answer: Checked }
  | { ask: "changes"; answer: Changes | null }
  | { ask: "compare"; answer: Comparison }
  | { ask: "build"; answer: Built }
  | { ask: "page" }
  | { ask: "map"; answer: Picture }
  | { ask: "mapStages"; answer: Array<Stages> };

/**
 * Its bytes come with each request, and are read only when its id is new.
 */
export type MapSource = { id: string; name: string };

/**
 * The archive that the files came in.
 */
export type Archive = { name: string; entries: Array<Entry> };

/**
 * `from` and `to` count UTF-16 units, as the editor does.
 */
export type Place = {
  path: string;
  line: number;
  from: number;
  to: number;
  /**
   * False for a folder, or for a file that is not there.
   */
  hasText: boolean;
};

export type Base = {
  path: string;
  /**
   * Its name in the archive.
   */
  name: string;
};

export type Built = {
  game: string;
  /**
   * The built folder in the archive, if there is an archive.
   */
  folder: string | null;
  isIdentical: boolean;
  /**
   * Whether the game would load the nearest thing.
   */
  isPlayable: boolean;
  obstacles: Array<Finding>;
  report: string;
  /**
   * The folders that it is a copy of.
   */
  copied: Array<string>;
  /**
   * The user's own folders that it is loaded with. The archive has them too.
   */
  bases: Array<Base>;
  /**
   * The edited files that the table reads and the build does not.
   */
  unused: Array<string>;
};

export type Change = { headline: string; detail: string };

export type Changes = { from: string; changes: Array<Change>; remark: string };

export type Checked = {
  findings: Array<Finding>;
  /**
   * The `expect` and `always` lines that were tried.
   */
  tests: number;
  claims: number;
};

export type ColumnHeading = { tip: string; isShaded: boolean; isNew: boolean; name: string; title: string };

export type CompareOptions = {
  games: Array<Game>;
  rule: string | null;
  /**
   * The shared words that are switched on.
   */
  with: Array<string>;
};

export type ComparedRow = {
  title: string;
  /**
   * For each game, a cell for each good.
   */
  games: Array<Array<Figure>>;
};

export type Comparison = {
  games: Array<GameHeading>;
  rule: string;
  rules: Array<Named>;
  words: Array<Named>;
  /**
   * Empty for a rule that is not laid out by goods.
   */
  goods: Array<string>;
  rows: Array<ComparedRow>;
  /**
   * For each word, what it alone adds to the bare tiles.
   */
  worth: Array<Worth>;
};

export type Completion = {
  label: string;
  /**
   * The name of one of the editor's icons.
   */
  type: string;
  signature: string | null;
  about: string | null;
  /**
   * The text that it takes the place of, if that may be more than a word.
   */
  replaces: [number, number] | null;
};

export type Control = {
  title: string;
  tip: string;
  /**
   * Empty for one that is not folded away.
   */
  heading: string;
} & (
  | { widget: "switch"; key: string; on: { [key in string]: string }; off: { [key in string]: string }; start: string }
  | { widget: "choice"; key: string; options: Array<Named>; start: string }
  | { widget: "number"; key: string; low: number; high: number; start: number }
);

export type Entry = {
  /**
   * As the archive has it.
   */
  name: string;
  /**
   * Where it is among the page's files. A folder's entry has none.
   */
  path: string | null;
};

export type Figure = {
  text: string;
  /**
   * How far it is from the rule's neutral value, if it is a number or a no.
   */
  size: number | null;
  /**
   * Why there is no figure.
   */
  reason: string | null;
  /**
   * The figure in the base, if that is another.
   */
  was: string | null;
};

export type Finding = {
  severity: Severity;
  code: string;
  message: string;
  label: string;
  place: Place;
  related: Array<Related>;
  notes: Array<string>;
  help: string | null;
  fix: Fix | null;
};

export type Fix = {
  title: string;
  place: Place;
  /**
   * What the place holds now, so that a fix is not applied to newer text.
   */
  old: string;
  new: string;
};

export type Found = {
  path: string;
  /**
   * The game whose own files these are.
   */
  game: string | null;
};

export type Game =
  | { from: "subject" }
  | { from: "base" }
  | { from: "named"; name: string }
  | { from: "text"; name: string; text: string };

export type GameHeading = { title: string; note: string | null };

export type Hover = { from: number; to: number; signature: string; about: string; declared: Place | null };

export type Mark = { title: string; at: [number, number] | null; amounts: Array<number>; before: Array<number> | null };

export type Named = { name: string; title: string };

export type Picture = {
  heading: string;
  reservations: Array<string>;
  tiling: Tiling;
  goods: Array<string>;
  /**
   * If not, a worker makes one good, and so a tile is worth its best.
   */
  addsUp: boolean;
  weights: Array<number>;
  /**
   * What changes are counted from.
   */
  base: string | null;
  /**
   * Each tile's `x`, `y` and sort, one tile after another.
   */
  tiles: Array<number>;
  sorts: Array<TileSort>;
  /**
   * What is made on every tile, and on those that are worked if there are any.
   */
  totals: Array<Mark>;
  cities: Array<Mark>;
  sites: Array<Mark>;
};

export type Related = { place: Place; label: string };

export type Request =
  | { ask: "clear" }
  | { ask: "add"; path: string }
  | { ask: "opened"; path: string }
  | { ask: "edit"; path: string; text: string }
  | { ask: "choose"; subject: Subject }
  | { ask: "read"; path: string }
  | { ask: "unpack"; mostBytes: number }
  | { ask: "pack"; entries: Array<Entry> }
  | { ask: "repack"; entries: Array<Entry> }
  | { ask: "recoded" }
  | { ask: "bytes"; path: string }
  | { ask: "rulesets"; under: Array<string> }
  | { ask: "findings" }
  | { ask: "complete"; path: string; offset: number }
  | { ask: "hover"; path: string; offset: number }
  | { ask: "format"; path: string }
  | { ask: "table"; view: View }
  | { ask: "followers"; view: View; keys: Array<string> }
  | { ask: "stages"; view: View; row: string; column: string }
  | { ask: "check"; archive: Archive | null }
  | { ask: "changes" }
  | { ask: "compare"; options: CompareOptions }
  | {
      ask: "build";
      onto: string | null;
      approximate: boolean;
      /**
       * The files and folders at the top that are the user's own.
       */
      own: Array<string>;
    }
  | { ask: "page" }
  | { ask: "map"; source: MapSource }
  | { ask: "mapStages"; source: MapSource; tile: number; goods: Array<number> };

export type Severity = "error" | "warning" | "note";

export type Stage = {
  name: string;
  sentence: string;
  place: Place;
  /**
   * The table cell that its amount came from.
   */
  cell: Place | null;
  /**
   * The mod that wrote it or its cell.
   */
  layer: string | null;
} & (
  | { effect: "changes"; operation: string; value: string }
  | { effect: "idle"; operation: string; value: string }
  | { effect: "skipped"; reason: string }
);

export type Stages = {
  title: string;
  figure: Figure;
  /**
   * The line that rules the situation out, if there is no figure.
   */
  refusal: Place | null;
  /**
   * The cell's rule, and then those that it read.
   */
  rules: Array<Trace>;
};

export type Summary = {
  name: string;
  isSound: boolean;
  findings: Array<Finding>;
  /**
   * Every file that was read.
   */
  sources: Array<string>;
  /**
   * The game whose own files it is based on.
   */
  game: string | null;
  /**
   * Whether a `.yield` mod lies on top, which is what `build` is for.
   */
  isSource: boolean;
  /**
   * The changes that a new mod of it starts with, if it is a game's own files.
   */
  starter: string | null;
  coverage: string | null;
  lacks: Array<Lack>;
};

export type Table = {
  /**
   * What each `was` is from.
   */
  base: string | null;
  rule: string | null;
  rules: Array<Named>;
  jobs: Array<Named>;
  hasChart: boolean;
  rowsBy: string | null;
  rowInputs: Array<Named>;
  /**
   * The base lacks these, which are rows of the other inputs that they are named by.
   */
  newElsewhere: Array<Named>;
  controls: Array<Control>;
  columns: Array<ColumnHeading>;
  rows: Array<TableRow>;
  isCut: boolean;
  lacksColumns: boolean;
};

export type TableRow = { given: string; isNew: boolean; cells: Array<Figure>; name: string; title: string };

export type Term = { title: string; value: string; place: Place };

export type TileSort = { title: string; isWater: boolean; amounts: Array<number>; before: Array<number> | null };

export type Tiling = "square" | "isometric" | "hex" | "isometricHex" | "axialHex";

export type Trace = {
  title: string;
  value: string;
  stages: Array<Stage>;
  /**
   * The lets that it read.
   */
  terms: Array<Term>;
};

export type Unpacked = {
  size: number;
  /**
   * As the archive has it.
   */
  name: string;
  /**
   * Where it is among the page's files. A folder's entry has none.
   */
  path: string | null;
};

export type View = {
  /**
   * With none, the table has the columns of the ruleset's own chart.
   */
  rule: string | null;
  rows: string | null;
  settings: { [key in string]: string };
};

export type Worth = { title: string; rows: Array<ComparedRow> };

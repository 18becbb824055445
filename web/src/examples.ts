// The menu of examples, and the built-in games that they extend.

import canals from "../../examples/canals.yield";
import fishing from "../../examples/fishing-as-written.yield";
import furCharter from "../examples/fur-charter.yield";
import greenDeserts from "../examples/green-deserts.yield";
import holyDeserts from "../examples/holy-deserts.yield";
import richCoasts from "../examples/rich-coasts.yield";
import richMeadows from "../examples/rich-meadows.yield";
import riverFarms from "../examples/river-farms.yield";
import tallPines from "../examples/tall-pines.yield";
import threeMistakes from "../examples/three-mistakes.yield";
import vineyard from "../examples/vineyard.yield";
import volcano from "../examples/volcano.yield";
import type { Bytes, Files } from "./files";
import type { Named } from "./protocol";
import { type Work, workOfText } from "./work";

export interface Example extends Named {
  game: string;
  text: string;
  hasMistakes?: boolean;
  /** The folder of made-up rules that it extends. */
  base?: string;
}

/** `scripts/build.js` fills this in. */
declare const SAMPLE_FILES: Record<string, string>;

const COL1 = "Colonization";
const FREECIV = "Freeciv";
const CIV5 = "Civilization V";
const BNW = "Brave New World";

export const BUILTINS: Named[] = [
  { name: "builtin:col1", title: COL1 },
  { name: "builtin:freeciv", title: FREECIV },
  { name: "builtin:civ5", title: CIV5 },
  { name: "builtin:civ5_bnw", title: BNW },
];

export const FIRST_EXAMPLE: Example = {
  game: COL1,
  name: "fur-charter",
  title: "Rich prairie and a fur charter",
  text: furCharter,
};

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  { game: COL1, name: "volcano", title: "A new terrain", text: volcano },
  { game: COL1, name: "three-mistakes", title: "Three mistakes to mend", text: threeMistakes, hasMistakes: true },
  { game: COL1, name: "fishing-as-written", title: "The game's own fishing bug", text: fishing },
  { game: FREECIV, name: "green-deserts", title: "Green deserts", text: greenDeserts },
  { game: FREECIV, name: "canals", title: "Canals: a tech and a job", text: canals },
  { game: FREECIV, name: "rich-meadows", title: "A mod that builds a ruleset", text: richMeadows, base: "tiny" },
  { game: "FreeCol", name: "tall-pines", title: "Tall pines", text: tallPines, base: "small" },
  { game: "Unciv", name: "rich-coasts", title: "Rich coasts", text: richCoasts, base: "isles" },
  { game: CIV5, name: "river-farms", title: "Fertile rivers", text: riverFarms },
  { game: BNW, name: "holy-deserts", title: "Holy deserts", text: holyDeserts },
  { game: "A game of your own", name: "vineyard", title: "A vineyard", text: vineyard },
];

function sampleFiles(base: string): Files {
  const texts = Object.entries(SAMPLE_FILES).filter(([path]) => path.startsWith(`${base}/`));
  return new Map(texts.map(([path, text]) => [path, new TextEncoder().encode(text)]));
}

/** Supplies those of the examples' bases that have these names. */
export function withSamples(work: Work, names: string[]): Work {
  const suppliedRulesets = EXAMPLES.flatMap(({ base, game }) =>
    base && names.includes(base) ? { path: base, game } : [],
  );
  return {
    ...work,
    supplied: new Map(suppliedRulesets.flatMap(({ path }) => [...sampleFiles(path)])),
    suppliedRulesets,
  };
}

/** The examples' bases that were supplied, as against the user's own of the same names. */
export function samplesIn({ supplied }: Work): string[] {
  const isSupplied = ([path, bytes]: [string, Bytes]): boolean => supplied.get(path)?.join() === bytes.join();
  return EXAMPLES.flatMap(({ base }) => (base && [...sampleFiles(base)].every(isSupplied) ? base : []));
}

export const workOfExample = ({ name, text, base }: Example): Work =>
  withSamples(workOfText(`${name}.yield`, text), base ? [base] : []);

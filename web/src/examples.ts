// The menu of examples, and the built-in games that they extend.

import canals from "../../examples/canals.yield";
import fishing from "../../examples/fishing-as-written.yield";
import furCharter from "../examples/fur-charter.yield";
import greenDeserts from "../examples/green-deserts.yield";
import holyDeserts from "../examples/holy-deserts.yield";
import riverFarms from "../examples/river-farms.yield";
import threeMistakes from "../examples/three-mistakes.yield";
import vineyard from "../examples/vineyard.yield";
import volcano from "../examples/volcano.yield";
import type { Named } from "./protocol";

export interface Example extends Named {
  game: string;
  text: string;
  hasMistakes?: boolean;
}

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

export const FIRST_EXAMPLE: Example = { game: COL1, name: "fur-charter", title: "Rich prairie and a fur charter", text: furCharter };

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  { game: COL1, name: "volcano", title: "A new terrain", text: volcano },
  { game: COL1, name: "three-mistakes", title: "Three mistakes to mend", text: threeMistakes, hasMistakes: true },
  { game: COL1, name: "fishing-as-written", title: "The game's own fishing bug", text: fishing },
  { game: FREECIV, name: "green-deserts", title: "Green deserts", text: greenDeserts },
  { game: FREECIV, name: "canals", title: "Canals: a tech and a job", text: canals },
  { game: CIV5, name: "river-farms", title: "Fertile rivers", text: riverFarms },
  { game: BNW, name: "holy-deserts", title: "Holy deserts", text: holyDeserts },
  { game: "A game of your own", name: "vineyard", title: "A vineyard", text: vineyard },
];

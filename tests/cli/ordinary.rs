//! Ordinary tiles: the `unusual` lines, and all that shows or ranks tiles.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::common::page::{Page, key, members};
use crate::common::{Folder, run};

const GAME: &str = r#"
enum Good { food gold }
enum Age { early late }
enum Tech { dikes }
enum Work { none farm polder stall }
table Terrain {
  name    food  gold  wet
  meadow  2     0     no
  sea     3     1     yes
}
input terrain: Terrain = meadow
input work: Work = none
input techs: set of Tech
input age: Age = early
input good: Good
rule yield per good {
  ground: +terrain[good]
  tilled: +1 food when farm
  drained: +3 food when polder
  trade: +2 gold when stall
}
action build per w in Work {
  needs work != w "it is there"
  sets work = w
}
at_sea: unusual work and terrain.wet "nothing is built at sea"
unusual polder and not dikes "a polder needs dikes"
unusual dikes and early "dikes come late"
"#;

fn game() -> Folder {
    let folder = Folder::new();
    folder
        .write("dutch/game.yield", GAME)
        .write("dutch/ruleset.toml", "[best]\nby = \"age\"\nvary = [\"work\", \"techs\"]\n");
    folder
}

#[test]
fn best_ranks_ordinary_tiles_and_eval_takes_any() {
    let folder = game();
    assert_eq!(folder.run("best dutch food").out, "5\nat polder dikes food\n");
    assert!(folder.run("best dutch food --all").out.starts_with("6\nat sea polder"));
    assert_eq!(folder.run("eval dutch sea polder food").exits(0).out, "6\n");
    folder
        .run("best dutch sea farm")
        .exits(0)
        .says("no game has such a tile, since nothing is built at sea");
    folder.write("mod.yield", "extends \"dutch\"\nremove unusual at_sea\n");
    assert!(folder.run("best mod.yield food").out.starts_with("6\n"));
    folder
        .run("diff mod.yield --exit-code")
        .exits(1)
        .says("No longer ruled out in play: nothing is built at sea");
}

#[test]
fn weights() {
    let folder = game();
    assert_eq!(folder.run("best dutch --weights food=1,gold=3").out, "8\nat stall\n");
    assert!(
        folder.run("plan dutch --weights gold=2 --format csv").out.contains("build_stall,?,+4")
    );
    folder.run("best dutch --weights fod=1").exits(2).says("did you mean `food`?");
    folder.run("best dutch --weights food=lots").exits(2).says("`lots` is not a number");
    folder.run("best dutch food --weights food=1").exits(2).says("not both");
    // A colonist makes one good, so only the largest counts.
    assert!(run("best col1 --weights furs=2,food=1").out.starts_with("104\n"));
}

#[test]
fn the_best_tiles_age_by_age_beside_the_base() {
    let folder = game();
    folder.write(
        "mod.yield",
        "extends \"dutch\"\npatch yield { after trade { fair: +2 gold when stall } }\n",
    );
    insta::assert_snapshot!(
        folder.run("best dutch --by age").exits(0).out + &folder.run("best mod.yield --by age").out
    );
    folder.run("doc mod.yield --out page.html").exits(0);
    assert!(
        folder.read("page.html").contains("Best tiles by age")
            && folder.read("page.html").contains("was 4")
    );
}

#[test]
fn a_plan_says_what_it_needs_and_offers_nothing_unusual() {
    let folder = game();
    let plan = folder.run("plan dutch --format csv").exits(0).out;
    assert!(
        plan.lines().any(|row| row.starts_with("build_polder") && row.ends_with("dikes")),
        "{plan}"
    );
    folder.run("plan dutch sea").exits(0).says("No work can be done here");
}

#[test]
fn a_search_among_many_switches_is_exact() {
    let mut random = Rng::with_seed(26);
    for round in 0..12 {
        let names: Vec<String> = (0..45).map(|n| format!("b{n}")).collect();
        let mut stages = String::new();
        for name in &names {
            let (amount, terrain) = (random.i32(1..4), random.choice(["a", "b", "c"]).unwrap());
            let operation = match random.u8(..if round % 2 == 0 { 3 } else { 6 }) {
                0 | 1 => format!("+{amount}"),
                2 => format!("-{amount}"),
                3 => format!("x({amount} / 2) round down"),
                4 => format!("at most {}", amount * 4),
                _ => format!("= ({amount} - value)"),
            };
            let other = if random.u8(..5) == 0 {
                format!(" and not {}", random.choice(&names[..3]).unwrap())
            } else {
                String::new()
            };
            stages +=
                &format!("  s_{name}: {operation} when {name} and terrain == {terrain}{other}\n");
        }
        let head = format!(
            "enum T {{ a b c }}\nenum B {{ {} }}\ninput terrain: T = a\ninput built: set of B\n",
            names.join(" ")
        );
        let folder = Folder::new();
        let source = format!("{head}rule yield {{\n  base: +5\n{stages}}}\n");
        // A line that reads every switch, and never holds, leaves only the plain search.
        folder
            .write("free.yield", &source)
            .write("tied.yield", source + "unusual (sum b in built of 1) > 99 \"so many\"\n");
        for flag in ["", "--least"] {
            let [free, tied] = ["free", "tied"]
                .map(|name| folder.run(&format!("best {name}.yield {flag}")).exits(0).out);
            assert_eq!(free.lines().next(), tied.lines().next(), "{stages}");
        }
    }
}

#[test]
fn compare_refuses_what_no_game_has_and_shows_a_mods_own_tiles() {
    run("compare civ5 civ5_bnw --with road")
        .says("civ5 on mountains, coast and ocean: no road runs on water");
    let compared =
        Folder::new().with("tests/samples", ".").run("compare col1 master-planters.yield").exits(0);
    insta::assert_snapshot!(compared.out.split_once("Where ").unwrap().1);
}

#[test]
fn the_builtin_pages_agree_with_their_tables() {
    for name in ["civ5", "civ5_bnw"] {
        let page = Page::of(name);
        let resources = page.table("Resource");
        for (resource, places) in page.found_on() {
            let row = resources.iter().find(|(name, _)| key(name) == resource).unwrap().1;
            let hill = (!members(&row["hills"]).is_empty()).then_some("hill");
            let listed: BTreeSet<String> = [members(&row["flats"]), members(&row["covers"])]
                .concat()
                .into_iter()
                .chain(hill)
                .map(key)
                .collect();
            assert_eq!(places, listed, "{resource} in {name}");
        }
        page.assert_improved_by("worked_by");
        page.assert_work("Build mine", |terrain, row| {
            row["water"] == false && terrain != "mountains"
        });
    }
    let freeciv = Page::of("freeciv");
    freeciv.assert_found_where_listed();
    freeciv.assert_work("Build mine", |_, row| row["mine_shield"] != 0);
    let col1 = Page::of("col1");
    col1.assert_found_where_listed();
    col1.assert_work("Clear", |_, row| row["forest"] == true);
}

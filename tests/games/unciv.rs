//! The Unciv reader on the game's rulesets and on published mods.

use crate::common::{Folder, Run, assert_page, root, run};
use crate::extra;

fn check(path: &str) -> Run {
    run(&format!("check {} --data-path {} --format json", extra(path), extra("unciv-data")))
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn every_recorded_yield_matches() {
    let data = extra("unciv-data");
    for name in [
        "bnw-robloach",
        "civ4",
        "civ6",
        "deciv-redux",
        "epic-of-fantasy",
        "gnk",
        "more-fauna-and-flora",
        "rekmod",
        "vanilla",
    ] {
        let table = root(&format!("tests/cases/unciv-{name}-yield.csv"));
        // The rows were recorded on a map of one tile, which matters where a river's banks count.
        let state = if name == "civ4" { "isolated" } else { "" };
        let line = format!("verify {data}/{name} '{}' {state} --data-path {data}", table.display());
        run(&line).exits(0).says("agrees with all 1000 rows");
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_games_own_rulesets_have_no_errors_and_import() {
    for name in ["gnk", "vanilla"] {
        let checked = check(&format!("unciv-data/{name}")).exits(0);
        let checked =
            checked.says("ignores the key `adjective`").says("the key `aisExchangeTechs`");
        let dead_links = if name == "vanilla" { &["game_quirk:238"][..] } else { &[] };
        assert_eq!(checked.findings(), [&["game_quirk:28", "game_quirk:14"], dead_links].concat());
        let (path, folder) = (extra(&format!("unciv-data/{name}")), Folder::new());
        folder.run(&format!("import {path} --out out")).exits(0);
        folder.run(&format!("diff {path} out --exit-code")).exits(0);
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn each_sample_fault_is_found() {
    assert_eq!(check("faults/unciv/control").exits(0).findings(), [""; 0]);
    for (name, words) in [
        ("duplicate", "defined twice"),
        ("impossible-and", "matches no tile"),
        ("key-typo", "ignores the key `fod`"),
        ("no-sign", "can't read these stats"),
        ("resource-stats-unique", "never reach its tile"),
        ("unique-typo", "no such unique"),
        ("unit-conditional", "never applies"),
        ("unknown-filter", "unknown name or tag `Plans`"),
        ("unknown-tech", "did you mean `Pottery`"),
    ] {
        check(&format!("faults/unciv/{name}")).says(words);
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_faults_of_published_mods_are_found() {
    let has = |run: &Run, finding: &str| assert!(run.findings().iter().any(|it| it == finding));
    let civ6 = check("unciv-data/civ6").says("ignores the key `Happiness`");
    has(&civ6, "game_name:442");
    let json = civ6.json();
    let messages =
        json["diagnostics"].as_array().unwrap().iter().map(|it| it["message"].to_string());
    assert_eq!(messages.filter(|it| it.contains("resource` never matches here")).count(), 17);
    check("unciv-data/civ4")
        .says("`Great Scientist Specialist` is defined twice")
        .says("`Offshore Platform` can never be built");
    has(&check("unciv-data/more-fauna-and-flora").says("ignores the key `Food`"), "game_name:47");
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_docs_examples_are_true() {
    let prelude = format!("ln -sfn '{}' gnk; ", extra("unciv-data/gnk"));
    for page in ["docs/reference/unciv-files.md", "docs/reference/objects.md"] {
        assert_page(&root(page), "console games", &prelude);
    }
    // The guide mends a published mod, so it gets a copy.
    let published = extra("unciv-data/more-fauna-and-flora");
    let copy = format!("[ -e fauna ] || {{ cp -r '{published}' fauna; chmod -R u+w fauna; }}; ");
    assert_page(&root("docs/unciv.md"), "console games", &(prelude + &copy));
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn a_published_mods_diff_names_only_its_own_edits() {
    let [base, modded] = ["gnk", "bnw-robloach"].map(|name| extra(&format!("unciv-data/{name}")));
    let run = run(&format!("diff {base} {modded} --data-path {base} --rule yield --all"))
        .exits(0)
        .says("plains river makes 0 gold, not 1; -4 to -1 with other bonuses (bank.gold was 1")
        .says("academy, new_deal, science: +4, so plains makes 12 science, not 8")
        .says("resource bison on plains makes 2 food and 1 production");
    assert!(!run.out.contains("(changed") && !run.out.contains("other changes apply"));
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn a_mod_of_each_published_base_builds() {
    let changes = "patch Resource {\nname gold\niron _+1\n}\n\
                   add Improvement {\nname like science\ndig_site mine 2\n}\n\
                   patch yield { before from_improvement {\n\
                   rapids: +1 production when river == yes and golden_age == yes\n} }\n";
    for base in ["gnk", "vanilla", "civ4", "rekmod"] {
        let (path, folder) = (extra(&format!("unciv-data/{base}")), Folder::new());
        folder.write("m.yield", format!("extends {path:?}\n{changes}"));
        folder.run("build m.yield --out out").exits(0).says("proved identical");
        let files = std::fs::read_dir(folder.path("out/jsons")).unwrap();
        let mut names = Vec::from_iter(files.map(|entry| entry.unwrap().file_name()));
        names.sort();
        let written = ["GlobalUniques", "ModOptions", "TileImprovements", "TileResources"];
        assert_eq!(
            names[..4],
            written.map(|name| std::ffi::OsString::from(format!("{name}.json")))
        );
        assert_eq!(names[4..], ["TileSets"], "{base}");
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn a_farm_by_fresh_water_is_irrigated_in_civ4() {
    for (beside, food) in [("", "2\n"), ("river", "3\n"), ("lakeside", "3\n")] {
        let line = format!("eval {} plains farm {beside} food", extra("unciv-data/civ4"));
        assert_eq!(run(&line).exits(0).out, food, "{beside}");
    }
}

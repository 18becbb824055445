//! The FreeCol reader on the game's own files.

use crate::common::{Folder, assert_cases, assert_page, root, run};
use crate::{assert_imports, games};

fn assert_classic_cases(rules: &str) {
    for table in ["yield", "center", "move", "defence"] {
        assert_cases(&Folder::new(), &format!("freecol-classic-{table}"), rules);
    }
    let ruleset = yieldc::Ruleset::load(rules).unwrap();
    let work = std::fs::read_to_string(root("tests/cases/freecol-classic-work.csv")).unwrap();
    for row in work.lines().skip(1) {
        let [terrain, hardy, action, turns] = Vec::from_iter(row.split(','))[..] else { panic!() };
        let situation = ruleset.situation(&format!("terrain={terrain} hardy={hardy}")).unwrap();
        let rule = ruleset.rule(&format!("{action}.turns")).unwrap();
        assert_eq!(rule.evaluator().evaluate(&situation).unwrap().to_string(), turns, "{row}");
    }
}

#[test]
fn freecol() {
    let (data, folder) = (format!("{}/freecol", games()), Folder::new());
    ["classic", "freecol"]
        .into_iter()
        .for_each(|name| assert_imports(&format!("{data}/rules/{name}")));
    assert_classic_cases(&format!("{data}/rules/classic"));
    assert_cases(
        &folder,
        "freecol-bryce-yield",
        &format!("{data}/rules/freecol --mod {data}/mods/bryce"),
    );
    let mods: Vec<String> = std::fs::read_dir(format!("{data}/mods"))
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string())
        .collect();
    let checked = run(&format!("check {}", mods.join(" "))).exits(1);
    let mut failed: Vec<&str> =
        checked.out.lines().filter_map(|line| Some(line.split_once(": failed")?.0)).collect();
    failed.sort_unstable();
    assert_eq!(checked.out.lines().count(), 20);
    assert_eq!(failed, ["19thCenturyNations", "markovoss"]);
    run(&format!("check {data}/rules/freecol --mod {data}/mods/19thCenturyNations")).exits(0);
    assert_eq!(run(&format!("eval {data}/mods/markovoss plains food")).says("old form").out, "0\n");
    run(&format!("check {data}/mods/markovoss")).exits(1).says("26 types yield 0");
}

#[test]
fn the_docs_examples_are_true() {
    let prelude = format!("ln -sfn '{}' games; ", games());
    for page in ["README.md", "docs/freecol.md", "docs/reference/freecol-files.md"] {
        assert_page(&root(page), "console games", &prelude);
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_sample_mod() {
    let (games, extra, folder) = (games(), std::env::var("YIELDC_EXTRA").unwrap(), Folder::new());
    assert_cases(
        &folder,
        "freecol-sample-mod-yield",
        &format!("{games}/freecol/rules/classic --mod {extra}/samples/freecol-mod"),
    );
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn version_1_2() {
    let data = format!("{}/freecol-data/1.2", std::env::var("YIELDC_EXTRA").unwrap());
    assert_imports(&format!("{data}/rules/freecol"));
    assert_classic_cases(&format!("{data}/rules/classic"));
    let mods = format!("{data}/mods/courtesans {data}/mods/hitpoints");
    run(&format!("check {mods} --deny-warnings")).exits(0).says("read as FreeCol 1.2");
    let courtesan = format!("eval {data}/mods/courtesans mixed_forest courtesan hudson furs");
    assert_eq!(run(&courtesan).out, "6\n");
}

/// Each answer is that of the engine of 1.0.0, and then of 1.2.0. `None` is a refusal.
#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn small_mods_give_each_engines_answer() {
    let extra = std::env::var("YIELDC_EXTRA").unwrap();
    let cases = [
        ("unit-called-worker conifer_forest lumber", [Some(6), Some(6)]),
        ("merge plains wheat food", [Some(12), Some(10)]),
        ("merge conifer_forest expert lumber", [Some(36), Some(18)]),
        ("preserve-attributes prairie cotton", [Some(0), Some(3)]),
        ("misspelt-element plains wheat food", [Some(7), None]),
        ("unknown-element plains wheat food", [Some(7), None]),
        ("unknown-section plains wheat food", [Some(7), Some(17)]),
        ("difficulty-direct plains population=3 viceroy food", [Some(4), Some(4)]),
        ("no-descriptor food", [None, None]),
        ("zipped.fmd plains wheat food", [Some(17), Some(17)]),
    ];
    let versions = [format!("{}/freecol", games()), format!("{extra}/freecol-data/1.2")];
    for (words, answers) in cases {
        for (data, answer) in versions.iter().zip(answers) {
            let found = run(&format!("eval {extra}/faults/freecol/{words} --data-path {data}"));
            let found = found.exits(i32::from(answer.is_none())).out;
            assert_eq!(found.trim().parse::<i32>().ok(), answer, "{words} on {data}");
        }
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_odd_tiles_of_the_shipped_maps_give_the_engines_answer() {
    let path = format!("{}/maps/freecol/odd-tiles.csv", std::env::var("YIELDC_EXTRA").unwrap());
    let table = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert!(rows.len() > 20);
    for row in &rows[1..] {
        let [_, rules, terrain, resource, river, _, _, yields @ ..] = &row[..] else { panic!() };
        let ruleset = yieldc::Ruleset::load(format!("{}/freecol/rules/{rules}", games())).unwrap();
        for (good, wanted) in rows[0][7..].iter().zip(yields) {
            // None of these tiles has the coast's fish bonus.
            let words =
                format!("{terrain} resource={resource} river={river} water_neighbours=7 {good}");
            let (rule, tile) = (ruleset.rule("yield").unwrap(), ruleset.situation(&words).unwrap());
            assert_eq!(rule.evaluator().evaluate(&tile).unwrap().to_string(), *wanted, "{words}");
        }
    }
}

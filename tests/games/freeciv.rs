//! The Freeciv reader on the game's own files.

mod loader;

use std::collections::BTreeMap;

use crate::common::{Folder, assert_cases, assert_page, root, run};
use crate::{assert_imports, games};

const FREECIV: [&str; 8] =
    ["alien", "civ1", "civ2", "civ2civ3", "classic", "experimental", "multiplayer", "sandbox"];

fn extra() -> String {
    std::env::var("YIELDC_EXTRA").unwrap()
}

/// A work table names an action in each row, with the terrain that it leaves and its turns.
fn assert_work_cases(table: &str, ruleset: &str) {
    let text = std::fs::read_to_string(root(&format!("tests/cases/{table}.csv"))).unwrap();
    assert!(text.starts_with("terrain,extras,unit,action,becomes,turns"));
    let mut by_action: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
    for row in text.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        by_action.entry(row[3]).or_default().push(row);
    }
    for (action, rows) in by_action {
        let inputs: String = rows.iter().map(|row| row[..3].join(",") + "\n").collect();
        let folder = Folder::new();
        folder.write("inputs.csv", format!("terrain,extras,unit\n{inputs}"));
        let assert_part = |part: &str, column: usize| {
            let command = format!("eval {ruleset} --rule {action}.{part} --batch inputs.csv");
            let filled = folder.run(&command).exits(0).out;
            let found: Vec<_> =
                filled.lines().skip(1).map(|line| line.rsplit(',').next()).collect();
            let wanted: Vec<_> = rows.iter().map(|row| Some(row[column])).collect();
            assert_eq!(found, wanted, "{action}.{part} in {table}");
        };
        assert_part("turns", 5);
        if action.starts_with("build_") {
            assert!(rows.iter().all(|row| row[0] == row[4]));
        } else {
            assert_part("terrain", 4);
        }
    }
}

#[test]
fn the_shipped_rulesets() {
    let games = games();
    FREECIV.into_iter().for_each(|name| assert_imports(&format!("{games}/freeciv/{name}")));
    // The game's ruleset has more members, such as buildings that change no tile.
    run(&format!("diff freeciv {games}/freeciv/multiplayer --rule yield --all"))
        .exits(0)
        .says("no value changes in the situations that both have");
}

#[test]
fn the_engines_answers() {
    let (games, folder) = (games(), Folder::new());
    assert_cases(&folder, "freeciv-3.0-civ2-yield", &format!("{games}/freeciv/civ2"));
    for name in ["civ2civ3", "classic"] {
        let ruleset = format!("{games}/freeciv/{name}");
        for rule in ["yield", "move", "defence"] {
            assert_cases(&folder, &format!("freeciv-3.0-{name}-{rule}"), &ruleset);
        }
        assert_work_cases(&format!("freeciv-3.0-{name}-work"), &ruleset);
    }
}

#[test]
fn the_docs_examples_are_true() {
    let prelude = format!("ln -sfn '{}' games; ", games());
    assert_page(&root("docs/reference/freeciv-files.md"), "console games", &prelude);
    // The guide's ruleset is `classic` with the two edits that it describes.
    let edited = r#"[ -e my-rules ] || { cp -r games/freeciv/classic my-rules;
        sed -i '/^.building_granary/,/^sound/s/"Pottery"/"Potery"/' my-rules/buildings.ruleset;
        sed -i '/^.terrain_tundra/,/^shield/s/^food .*/food = 2/' my-rules/terrain.ruleset; }; "#;
    assert_page(&root("docs/freeciv.md"), "console games", &(prelude + edited));
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn later_versions_and_the_sample_mod() {
    let (games, extra, folder) = (games(), extra(), Folder::new());
    for name in ["3.1/classic", "3.2/alien", "3.2/civ2civ3", "3.2/classic", "3.2/multiplayer"] {
        assert_imports(&format!("{extra}/freeciv-data/{name}"));
    }
    for name in ["civ2civ3", "classic"] {
        let ruleset = format!("{extra}/freeciv-data/3.2/{name}");
        assert_cases(&folder, &format!("freeciv-3.2-{name}-yield"), &ruleset);
    }
    let patch = format!("patch --binary -p1 < {extra}/samples/freeciv-mod.patch");
    folder.shell(&format!("cp -r {games}/freeciv/classic mut-a && {patch}")).exits(0);
    let ruleset = format!("mut-a --data-path {games}/freeciv");
    assert_cases(&folder, "freeciv-3.0-sample-mod-yield", &ruleset);
}

const SVALUE: &str = "the server ignores the key `svalue`";

/// Each published ruleset, with the messages of its errors.
const PUBLISHED: [(&str, &[&str]); 19] = [
    ("2.6/LT66Warciv", &[]),
    ("2.6/MP3_26", &[]),
    ("2.6/SIM26", &[]),
    ("2.6/civ2civ3_earth", &[]),
    (
        "2.6/radius",
        &[
            "`first_msg` takes one value, so the server ignores this one",
            "`cons_msg` takes one value, so the server ignores this one",
        ],
    ),
    ("3.0/SIM30", &["a wonder can't have an upkeep", "the server ignores `nreqs`"]),
    ("3.0/civ2civ3_earth", &[]),
    ("3.0/hh", &["`hh/README.sandbox` was not found"]),
    ("3.2/civ2civ3_earth", &[]),
    ("3.2/hh", &[]),
    ("3.3/classic", &[]),
    ("3.3/goldkeep", &[]),
    ("freeciv-web/ag", &[SVALUE, SVALUE]),
    (
        "freeciv-web/mp2-caravel",
        &[SVALUE, SVALUE, "`lock` must be TRUE or FALSE, but this is text"],
    ),
    ("freeciv21/LTT", &[]),
    (
        "freeciv21/Sim_test",
        &[
            "`range` takes one value, so the server ignores this one",
            "`Depleted Land` is defined twice",
        ],
    ),
    ("freeciv21/classic", &[]),
    ("freeciv21/granularity", &[]),
    ("freeciv21/royale", &[]),
];

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn published_rulesets() {
    let wild = format!("{}/freeciv-data/wild", extra());
    let data = format!("--data-path {}/freeciv --data-path {}/freeciv-data/3.2", games(), extra());
    let ruleset = |name: &str| format!("{wild}/{name} {data}");
    for (name, wanted) in PUBLISHED {
        for words in ["food", "--rule move_cost", "--rule defence"] {
            let run = run(&format!("eval {} {words}", ruleset(name))).exits(0);
            assert!(run.err.lines().count() <= 1, "{name}: {}", run.err);
        }
        let checked = run(&format!("check {} --format json", ruleset(name))).json();
        let found = checked["diagnostics"].as_array().unwrap().iter();
        let errors = found.filter(|one| one["severity"] == "error");
        let errors: Vec<&str> = errors.map(|one| one["message"].as_str().unwrap()).collect();
        assert_eq!(errors, wanted, "{name}");
    }
    for name in ["2.6/LT66Warciv", "2.6/civ2civ3_earth", "3.0/SIM30"] {
        let table = format!("wild-{}-yield", name.replace('/', "-"));
        assert_cases(&Folder::new(), &table, &ruleset(name));
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn the_answers_of_freeciv21s_engine() {
    for name in ["classic", "royale"] {
        let ruleset = format!("{}/freeciv-data/wild/freeciv21/{name}", extra());
        for rule in ["yield", "move", "defence"] {
            assert_cases(&Folder::new(), &format!("wild-freeciv21-{name}-{rule}"), &ruleset);
        }
        assert_work_cases(&format!("wild-freeciv21-{name}-work"), &ruleset);
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn patches_that_the_engine_has_judged() {
    let (games, faults) = (games(), format!("{}/faults/freeciv", extra()));
    let table = std::fs::read_to_string(format!("{faults}/expected.csv")).unwrap();
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    for row in rows {
        let (folder, [patch, values @ .., wanted]) = (Folder::new(), &row[..]) else { panic!() };
        let apply = format!("cd classic && patch --binary -p1 < {faults}/{patch}.patch");
        folder.shell(&format!("cp -r {games}/freeciv/classic . && {apply}")).exits(0);
        let ruleset = format!("classic --data-path {games}/freeciv");
        let checked = folder.run(&format!("check {ruleset}"));
        assert_eq!(checked.err.contains("refuses to load"), *wanted == "refused", "{patch}");
        if *wanted == "refused" {
            checked.exits(1);
            continue;
        }
        let settings =
            header[1..].iter().zip(values).map(|(input, value)| format!("{input}={value}"));
        // The engine hides a resource that its terrain does not list.
        let settings = settings
            .collect::<Vec<_>>()
            .join(" ")
            .replace("forest resource=game", "forest buried=game");
        let found = folder.run(&format!("eval {ruleset} {settings}")).exits(0).out;
        assert_eq!(found.trim(), *wanted, "{patch}");
    }
}

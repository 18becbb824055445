//! A build is proved only if the mod, the game's files and what was built all pass `check`.

use super::{games, obstacles};

fn more_food(base: &str, terrain: &str) -> String {
    format!("extends {base}\npatch Terrain {{\nname food\n{terrain} _+1\n}}")
}

#[test]
fn a_mods_own_tests_must_pass() {
    for (base, terrain, onto, food) in [
        ("\"tiny\"", "meadow", "", 3),
        ("\"rules/isles\"", "lea", "", 5),
        ("\"unciv/isles\"", "plains", "", 2),
        ("col1", "prairie", "--onto names", 4),
    ] {
        let (source, changes) = (format!("m.yield {onto}"), more_food(base, terrain));
        let expecting =
            |food| games(&format!("{changes}\nexpect yield == {food} at {terrain} food"));
        expecting(food).run(&format!("build {source} --out out")).exits(0).says("proved identical");
        let wrong = expecting(food + 1);
        assert_eq!(obstacles(&wrong, &source), ["failed_expect m.yield:6"]);
        wrong.run(&format!("build {source} --out out --approximate")).exits(1);
        let refuted = games(&format!("{changes}\nalways yield < 2"));
        assert_eq!(obstacles(&refuted, &source), ["refuted_claim m.yield:6"]);
    }
}

#[test]
fn so_must_those_of_a_mod_beneath_it() {
    let folder =
        games(&format!("{}\nexpect yield == 9 at meadow food", more_food("\"tiny\"", "meadow")));
    folder.write("top.yield", more_food("\"m.yield\"", "thicket"));
    assert_eq!(obstacles(&folder, "top.yield"), ["failed_expect m.yield:6"]);
}

#[test]
fn with_onto_they_must_pass_on_both_bases() {
    let expecting = |food: i32| {
        let changes = more_food("\"tiny\"", "meadow");
        let folder = games(&format!("{changes}\nexpect yield == {food} at meadow food"))
            .with("tests/fixtures/tiny", "lush");
        folder.edit("lush/terrain.ruleset", "food = 2", "food = 4");
        assert_eq!(obstacles(&folder, "m.yield --onto lush"), ["failed_expect m.yield:6"]);
        folder.run("build m.yield --onto lush --out out --approximate")
    };
    expecting(5).exits(1).says("only a mod that passes");
    expecting(3).exits(0).says("being built onto `lush`").says("It is not proved");
}

#[test]
fn a_mod_of_the_builtin_freeciv_is_tested_too() {
    let run = |terrain: &str, food: i32| {
        let changes = more_food("freeciv", terrain);
        let folder = games(&format!("{changes}\nexpect yield == {food} at {terrain} food"));
        folder.write(
            "tiny/terrain.ruleset",
            folder.read("tiny/terrain.ruleset").replace("Thicket", "Forest"),
        );
        folder.run("build m.yield --onto tiny --out out")
    };
    // On the built-in's figures, unless only the folder has its names.
    run("forest", 2).exits(0);
    run("forest", 1).exits(1).says("error[failed_expect]");
    run("meadow", 3).exits(0);
    run("meadow", 2).exits(1).says("error[failed_expect]");
}

#[test]
fn nothing_is_built_on_files_that_the_game_refuses() {
    for (base, terrain, file, old, new, found) in [
        ("tiny", "meadow", "tiny/terrain.ruleset", "\"NoCities\"", "\"NoCity\"", "game_name"),
        ("tiny", "meadow", "tiny/effects.ruleset", "tiny/more", "tiny/lost", "game_file"),
        (
            "unciv/isles",
            "plains",
            "unciv/isles/jsons/TileResources.json",
            "[\"Hill\"]",
            "[\"Hil\"]",
            "game_name",
        ),
        (
            "unciv/isles",
            "plains",
            "unciv/isles/jsons/Policies.json",
            "+2 Gold",
            "2 Gold",
            "game_value",
        ),
        (
            "rules/isles",
            "lea",
            "rules/isles/specification.xml",
            "nationType.default\"",
            "nationType.default\" extends=\"lost\"",
            "game_name",
        ),
    ] {
        let folder = games(&more_food(&format!("{base:?}"), terrain));
        folder.edit(file, old, new);
        let all = obstacles(&folder, "m.yield");
        assert!(all.iter().any(|it| it.starts_with(&format!("{found} {file}:"))), "{all:?}");
        folder.run("build m.yield --out out --approximate").exits(1).says("nothing is built on it");
    }
}

#[test]
fn a_ruleset_that_keeps_an_error_of_its_base_is_not_proved() {
    let folder = games(&more_food("\"tiny\"", "meadow"));
    folder.edit("tiny/terrain.ruleset", "trade = 3", "trde = 3");
    assert_eq!(obstacles(&folder, "m.yield"), ["game_name tiny/terrain.ruleset:81"]);
    let json = folder.run("build m.yield --out out --approximate --format json").exits(0).json();
    assert!(json["written"] == true && json["identical"] == false);
}

#[test]
fn a_slip_in_a_base_that_the_game_plays_is_no_affair_of_an_extension() {
    let folder = games(&more_food("\"unciv/isles\"", "plains"));
    folder.edit("unciv/isles/jsons/TileImprovements.json", "\"faith\"", "\"fath\"");
    folder.run("check unciv/isles").exits(1);
    folder.run("build m.yield --out out").exits(0).says("proved identical");
    folder.run("check unciv/isles --mod out").exits(0);
}

//! Folders that hold more than one thing: a game's files, tests, mods and other rulesets.

use crate::common::Folder;

#[test]
fn a_games_folder_may_hold_tests_and_a_manifest() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    folder.write("tiny/tests/food.yield", "expect yield == 2 at meadow food\nalways yield >= 0");
    folder.write("tiny/a-mod.yield", "patch yield { add { s: +1 } }");
    folder.run("check tiny").exits(0).says("1 test passed, 1 claim proved");
    std::fs::remove_file(folder.path("tiny/a-mod.yield")).unwrap();
    folder.write("tiny/ruleset.toml", "name = \"Tiny\"\n[lints]\nno_effect = \"deny\"\n");
    folder.edit("tiny/effects.ruleset", "value = 100", "value = 0").edit(
        "tiny/terrain.ruleset",
        "food = 2",
        "food = 3",
    );
    let run = folder.run("check tiny --format json").exits(1);
    assert_eq!(
        (run.findings(), &run.json()["errors"]),
        (vec!["no_effect:5".to_owned(), "failed_expect:1".to_owned()], &2.into())
    );
    folder
        .write("tiny/ruleset.toml", "[doc]\nrows = [\"terain\"]\n")
        .run("doc tiny")
        .exits(1)
        .says("did you mean `terrain`?");

    folder
        .write("tiny/ruleset.toml", "")
        .write("tiny/tests/food.yield", "let yield = 7\nexpect yield == 7");
    assert_eq!(folder.run("eval tiny").exits(0).out, "7\n");
}

fn tiny() -> Folder {
    Folder::new().with("tests/fixtures/tiny", "tiny")
}

#[test]
fn a_games_files_are_checked_beside_a_ruleset_of_ours() {
    let folder = tiny();
    folder
        .write("tiny/ruleset.toml", "")
        .write("tiny/m.yield", "extends col1\npatch yield { add { s: +1 } }");
    folder.run("check tiny").exits(0).says("tiny (the game's files): ok");
    folder.edit("tiny/terrain.ruleset", "food = 2", "food = two");
    folder.run("check tiny").exits(1).says("tiny/terrain.ruleset").says("tiny: ok");
    assert_eq!(folder.run("eval tiny plains food").exits(0).out, "6\n");
}

#[test]
fn a_mod_of_the_folder_that_it_is_in_is_checked_with_it() {
    let folder = tiny();
    folder.write("tiny/ruleset.toml", "");
    folder.write(
        "tiny/m.yield",
        "extends \".\"\npatch yield { add { s: +1 } }\nexpect yield == 3 at meadow food",
    );
    folder.run("check tiny").exits(0).says("m: ok (1 test passed)");
    folder.edit("tiny/m.yield", "== 3", "== 4").run("check tiny").exits(1).says("failed_expect");
    assert_eq!(folder.run("eval tiny meadow food").exits(0).out, "2\n");
}

#[test]
fn tests_with_a_never_line_are_run_and_leave_the_game_as_it_is() {
    for manifest in [false, true] {
        let folder = tiny();
        if manifest {
            folder.write("tiny/ruleset.toml", "");
        }
        folder.write("tiny/lets.yield", "let twice = 2 * yield");
        let never = "never celebrating and city_center \"left out\"";
        folder.write("tiny/tests.yield", format!("{never}\nexpect twice == 4 at meadow food"));
        folder.run("check tiny").exits(0).says("1 test passed");
        folder
            .edit("tiny/tests.yield", "== 4", "== 5")
            .run("check tiny")
            .exits(1)
            .says("failed_expect");
        folder.run("eval tiny meadow celebrating city_center").exits(0);
    }
}

#[test]
fn tests_are_found_beside_the_rules_and_when_they_are_not_text() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write("isles/jsons/tests.yield", "always yield < 0");
    folder.run("check isles").exits(1).says("refuted_claim");
    folder.write("isles/jsons/tests.yield", [0, 1, 2]).run("check isles").exits(1).says("not_text");
}

#[test]
fn a_ruleset_inside_the_folder_is_named() {
    let folder = Folder::new().with("tests/fixtures/tiny", "g/old/tiny");
    folder.write("g/ruleset.toml", "").write("g/g.yield", "rule yield { base +1 }");
    folder.write("g/other/ruleset.toml", "").write("g/other/o.yield", "nonsense");
    let json = folder.run("check g --format json").exits(0).json();
    assert_eq!(json["rulesets"][0]["not_checked"], serde_json::json!(["g/old/tiny", "g/other"]));
    folder.run("check g g/old/tiny").exits(0).says("name `g/other` to check");
}

#[cfg(unix)]
#[test]
fn linked_folders_and_files_are_the_rulesets_own() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write("g/ruleset.toml", "").write("g/g.yield", "rule yield { base +1 }");
    folder.write("tests/t.yield", "expect yield == 2");
    folder.shell("ln -s ../tests g/tests && ln -s ../tests g/again && ln -s .. g/up").exits(0);
    assert_eq!(folder.run("check g --format json").exits(1).findings(), ["failed_expect:1"]);

    folder.write(
        "kept/Buildings.json",
        r#"[{"name": "Shed", "cost": 9, "uniques": ["[+1 Food] from every [Plans]"]}]"#,
    );
    folder.shell("mkdir m && ln -s ../kept m/jsons").exits(0);
    folder.run("check m --data-path isles").exits(1).says("`Plans`");
}

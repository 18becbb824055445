//! A mod's repository: `--since`, `--fix`, and our files in a game's folder.

use crate::common::Folder;

const GIT: &str =
    "git -c user.name=Modder -c user.email=modder@example.invalid -c commit.gpgsign=false";

fn commit(folder: &Folder) {
    folder.shell(&format!("git add -A && {GIT} commit -qm change")).exits(0);
}

fn a_mod(cotton: u8, stages: &str) -> String {
    format!(
        "extends col1\npatch Terrain {{\nname cotton\nprairie {cotton}\n}}\npatch yield {{ add {{\n{stages}\n}} }}\n"
    )
}

const OLD_SLIP: &str = "terraces: +1 when plowed and hills";

/// On a branch, with `main` gone on ahead of it.
fn repository() -> Folder {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    folder.write("m.yield", a_mod(4, OLD_SLIP)).shell("git init -q -b main").exits(0);
    commit(&folder);
    folder.write("m.yield", a_mod(4, &format!("{OLD_SLIP}\nlater: +9 ore")));
    commit(&folder);
    folder.shell("git checkout -q -b work HEAD~").exits(0);
    folder
}

#[test]
fn diff_since_shows_what_the_branch_changes_and_touches_nothing() {
    let folder = repository();
    folder.run("diff m.yield --since main --exit-code").exits(0);
    folder.write("m.yield", a_mod(5, OLD_SLIP)).edit(
        "tiny/terrain.ruleset",
        "food = 2",
        "food = 3",
    );
    let before = folder.shell("git status --porcelain");
    let json = folder.run("diff m.yield --since main --exit-code --format json").exits(1).json();
    assert_eq!(json["changes"].as_array().unwrap().len(), 1);
    assert_eq!(json["changes"][0]["edit"], "prairie.cotton was 4, now 5");
    folder.run("diff tiny --since main").exits(0).says("meadow makes 3 food, not 2");
    assert_eq!(folder.shell("git status --porcelain"), before);
}

#[test]
fn check_since_reports_only_new_findings_wherever_the_old_have_moved() {
    let folder = repository();
    folder.write("m.yield", format!("# Moved down.\n\n{}", a_mod(4, OLD_SLIP)));
    folder
        .run("check m.yield --deny-warnings --since main")
        .exits(0)
        .says("1 older finding not shown");
    folder.write("m.yield", a_mod(4, &format!("ledges: +1 when plowed and mountains\n{OLD_SLIP}")));
    let run = folder.run("check m.yield --deny-warnings --since main --format json").exits(1);
    assert_eq!(
        (run.findings(), &run.json()["rulesets"][0]["older"]),
        (vec!["never_runs:7".to_owned()], &1.into())
    );
}

#[test]
fn a_new_folder_a_shallow_clone_and_no_repository_get_plain_answers() {
    let folder = repository();
    folder.write("n.yield", a_mod(6, OLD_SLIP)).write("g.yield", "rule yield { base +1 }");
    folder
        .run("diff n.yield --since main")
        .exits(0)
        .says("compared with its base")
        .says("makes 6 cotton, not 3");
    folder.run("check n.yield --since main --deny-warnings").exits(1);
    folder.run("diff g.yield --since main").exits(0).says("g is new since main");
    folder.run("diff g.yield --since main --exit-code").exits(1);
    folder.run("diff m.yield --since=--output=x").exits(2).says("git has no revision");
    folder.run("diff col1 --since main").exits(2);
    folder.shell("git clone -q --depth 1 \"file://$PWD\" shallow").exits(0);
    folder.run("diff shallow/m.yield --since main").exits(2).says("this clone is shallow");
    folder.shell("git -C shallow fetch -q --depth 1 origin main:refs/remotes/origin/main").exits(0);
    folder
        .run("diff shallow/m.yield --since main")
        .exits(0)
        .says("no history in common")
        .says("removed stage later");
    Folder::new()
        .write("m.yield", a_mod(4, OLD_SLIP))
        .run("check m.yield --since main")
        .exits(2)
        .says("can't ask git");
}

#[test]
fn fix_mends_what_is_sure_and_leaves_the_rest_byte_for_byte() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    let text = |member: &str, times: &str, allow: &str| {
        format!(
            "\u{feff}extends col1\r\npatch Terrain {{\n  name cotton\r\n  {member} +1\r\n}}\r\n{allow}patch yield {{ add {{ s: {times}2 furs }} }}\r\n"
        )
    };
    folder.write("m.yield", text("prarie", "×", "# allow(no_effect)\r\n"));
    folder
        .run("check m.yield --fix")
        .exits(0)
        .says("m.yield:4: `prarie` is now `prairie`")
        .says("`_+1`");
    assert_eq!(folder.read("m.yield"), text("prairie", "x", ""));

    let unsure = "enum T { cart card }\ninput t: T = cart\nrule yield { s: +1 when t == carp }";
    folder.write("u.yield", unsure).run("check u.yield --fix").exits(1);
    assert_eq!(folder.read("u.yield"), unsure);

    let original = folder.read("tiny/effects.ruleset");
    folder.edit("tiny/effects.ruleset", "\"Irrigation\"", "\"Irigation\"");
    folder
        .write("on-tiny.yield", "extends \"tiny\"\npatch yield { add { s: +1 } }")
        .run("check on-tiny.yield --fix")
        .exits(1);
    folder.run("check tiny --fix").exits(0).says("is now `\"Irrigation\"`");
    assert_eq!(folder.read("tiny/effects.ruleset"), original);
}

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

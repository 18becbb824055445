//! A mod's repository: `--since`.

use crate::common::{BINARY, Folder, Run, root};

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
    folder
        .run("diff tiny --since main")
        .exits(0)
        .says("Meadow: food 2 → 3\n    Meadow makes 3 food, not 2");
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
        .says("Step removed: add 9 ore");
    Folder::new()
        .write("m.yield", a_mod(4, OLD_SLIP))
        .run("check m.yield --since main")
        .exits(2)
        .says("can't ask git");
}

#[test]
fn without_git_the_message_names_git_and_not_the_mod() {
    let folder = repository();
    for command in ["check", "diff"] {
        let mut yieldc = folder.command(BINARY);
        let output = yieldc.args([command, "m.yield", "--since", "main"]).env("PATH", "").output();
        let run = Run::from(output.unwrap()).exits(2).says("git, which is not installed");
        assert!(!run.err.contains("No such file"), "{}", run.err);
    }
}

/// A repository whose `main` has what `prepare` wrote.
fn committed(prepare: impl FnOnce(Folder) -> Folder) -> Folder {
    let folder = prepare(Folder::new());
    folder.shell("git init -q -b main").exits(0);
    commit(&folder);
    folder
}

fn with_file(name: &'static str, text: &str) -> Folder {
    committed(|folder| {
        folder.write(name, text);
        folder
    })
}

#[track_caller]
fn new_findings(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.run(&format!("check {arguments} --since main --deny-warnings --format json"));
    let findings = run.findings();
    run.exits(i32::from(!findings.is_empty()));
    findings
}

const NONE: [&str; 0] = [];
const GOOD: &str = "rule yield { base +1 }\nexpect yield == 1\n";
const BAD: &str = "rule yield { base +2 }\nexpect yield == 1\n";

#[test]
fn a_finding_that_differs_in_a_number_or_a_setting_is_new() {
    let folder =
        with_file("m.yield", "# allow(empty_mod)\nextends col1\nexpect yield == 9 at plains food");
    assert_eq!(new_findings(&folder, "m.yield"), NONE);
    folder.edit("m.yield", "plains", "tundra");
    assert_eq!(new_findings(&folder, "m.yield"), ["failed_expect:3"]);

    let dead = |label: &str| a_mod(4, &format!("{label}: +1 when plowed and hills"));
    let folder = with_file("m.yield", &dead("tier1"));
    folder.write("m.yield", dead("tier2"));
    assert_eq!(new_findings(&folder, "m.yield"), ["never_runs:7"]);
}

#[test]
fn a_counterexample_that_moves_is_no_new_finding() {
    let folder =
        with_file("g.yield", "input n: 0..9 = 0\nrule yield { base +(n + 1) }\nalways yield < 8");
    folder.edit("g.yield", "n + 1", "n + 2");
    assert_eq!(new_findings(&folder, "g.yield"), NONE);
}

#[test]
fn an_old_slip_in_more_places_is_new_in_those_places() {
    let effects = |names: std::ops::Range<usize>| -> String {
        let effect =
            |n| format!("\n[effect_{n}]\ntype = \"Output_Add_Tile\"\nvalue = 1\nreqz = 1\n");
        names.map(effect).collect()
    };
    let folder = committed(|folder| {
        let folder = folder.with("tests/fixtures/tiny", "tiny");
        folder.write("tiny/effects.ruleset", folder.read("tiny/effects.ruleset") + &effects(0..3));
        folder
    });
    assert_eq!(new_findings(&folder, "tiny"), NONE);
    let old = folder.read("tiny/effects.ruleset");
    folder.write("tiny/effects.ruleset", old.clone() + &effects(3..11));
    let json = folder.run("check tiny --since main --format json").exits(1).json();
    let new = &json["diagnostics"][0];
    assert_eq!((&new["count"], &new["object"]), (&8.into(), &"[effect_3]".into()));
    assert_eq!(json["rulesets"][0]["older"], 3);

    // As many as before, but one is mended and another is made.
    folder.write("tiny/effects.ruleset", old.replacen("reqz = 1\n", "", 1) + &effects(3..4));
    assert_eq!(new_findings(&folder, "tiny").len(), 1);
}

#[test]
fn an_old_error_that_stops_the_checks_is_not_excused() {
    let folder = with_file("g.yield", &format!("{GOOD}let a = nothing"));
    folder.edit("g.yield", "+1", "+2");
    assert_eq!(new_findings(&folder, "g.yield"), ["unknown_name:3"]);
    folder.run("check g.yield --since main").exits(1).says("keeps checks from running");

    let large = std::fs::read_to_string(root("tests/bad/not_proved-division.yield")).unwrap();
    assert_eq!(new_findings(&with_file("g.yield", &large), "g.yield"), ["not_proved:3"]);
}

#[test]
fn a_moved_ruleset_keeps_its_past() {
    let folder = repository();
    folder.edit("tiny/effects.ruleset", "value = 100", "value = 0");
    commit(&folder);
    folder.shell("git branch -f main && mkdir mods && git mv m.yield mods/n.yield && git mv tiny mods/tiny").exits(0);
    assert_eq!(new_findings(&folder, "mods/n.yield mods/tiny"), NONE);
    commit(&folder);
    folder.write("mods/n.yield", a_mod(5, OLD_SLIP));
    assert_eq!(new_findings(&folder, "mods/n.yield mods/tiny"), NONE);
    folder.run("diff mods/n.yield --since main").exits(0).says("makes 5 cotton, not 4");
}

#[test]
fn a_hook_in_a_linked_worktree_sees_the_past() {
    let folder = with_file("mods/m/m.yield", &a_mod(4, OLD_SLIP));
    folder.write("mods/m/ruleset.toml", "");
    commit(&folder);
    folder.write(
        ".git/hooks/pre-commit",
        "#!/bin/sh\nyieldc check mods/m --since main --deny-warnings",
    );
    folder.shell("chmod +x .git/hooks/pre-commit && git worktree add -q linked").exits(0);
    let try_commit = || folder.shell(&format!("cd linked && {GIT} commit -qam change"));
    folder.write("linked/mods/m/m.yield", a_mod(5, OLD_SLIP));
    try_commit().exits(0).says("1 older finding");
    folder.write("linked/mods/m/m.yield", a_mod(5, "ledges: +1 when plowed and mountains"));
    try_commit().exits(1).says("`ledges` can never run");
}

#[test]
fn an_untracked_base_inside_the_folder_is_the_base_of_the_past_too() {
    let building = |field: &str, filter: &str| {
        format!(
            "[{{\"name\": \"Shed\", {field}, \"uniques\": [\"[+1 Food] from [{filter}] tiles [in this city]\"]}}]"
        )
    };
    let folder = with_file("jsons/Buildings.json", &building("cost: 9", "Plans"))
        .with("tests/fixtures/unciv/isles", "vendor/isles");
    assert_eq!(new_findings(&folder, ". --data-path vendor"), NONE);
    // A file of the mod that git has not been told of has no past.
    folder.write("jsons/Beliefs.json", building("type: Pantheon", "Grov"));
    assert_eq!(new_findings(&folder, ". --data-path vendor"), ["game_name:1"]);
}

#[test]
fn breakage_behind_a_link_is_new() {
    let outside = Folder::new();
    outside.write("bad.yield", BAD);
    let folder = committed(|folder| {
        folder.write("v1.yield", GOOD).write("v2.yield", BAD).write("g/ruleset.toml", "");
        folder.shell("ln -s v1.yield game.yield && ln -s ../v1.yield g/game.yield").exits(0);
        folder
    });
    assert_eq!(new_findings(&folder, "game.yield g"), NONE);
    folder.shell("ln -sf v2.yield game.yield").exits(0);
    assert_eq!(new_findings(&folder, "game.yield"), ["failed_expect:2"]);
    folder.run("diff game.yield --since main --exit-code").exits(1);

    let target = outside.path("bad.yield");
    folder.shell(&format!("ln -sf {} g/game.yield", target.display())).exits(0);
    assert_eq!(new_findings(&folder, "g"), ["failed_expect:2"]);
    commit(&folder);
    assert_eq!(new_findings(&folder, "g"), ["failed_expect:2"]);
}

#[test]
fn breakage_in_a_submodule_is_new() {
    let inner = with_file("base.yield", GOOD);
    let folder = with_file(
        "m.yield",
        "extends \"sub/base.yield\"\npatch yield { add { more: +1 } }\nexpect yield == 2",
    );
    let add = format!(
        "git -c protocol.file.allow=always submodule -q add {} sub",
        inner.path("").display()
    );
    folder.shell(&add).exits(0);
    commit(&folder);
    folder.write("sub/base.yield", BAD);
    folder
        .shell(&format!("git checkout -q -b work && cd sub && {GIT} commit -qam change"))
        .exits(0);
    commit(&folder);
    assert_eq!(new_findings(&folder, "m.yield"), ["failed_expect:3"]);
    assert_eq!(new_findings(&folder, "sub/base.yield"), ["failed_expect:2"]);
    folder.run("diff m.yield --since main --exit-code").exits(1);
}

//! Colonization's NAMES.TXT, on a file of our own.

use crate::common::Folder;

const FILE: &str = "NAMES.TXT";

fn game() -> Folder {
    Folder::new().with("tests/fixtures/names/NAMES.TXT", FILE)
}

#[test]
fn rows_are_known_by_position_and_figures_are_raw() {
    let cases = [
        ("plains food", "7"),
        ("plains sugar", "1"),
        ("conifer_forest lumber", "10"),
        ("mountains road silver", "1"),
        ("--rule move_cost marsh", "4"),
        ("--rule move_cost wetland_forest", "3"),
        ("--rule defence hills", "7/4"),
        ("--rule plow.turns marsh", "11"),
    ];
    let folder = game();
    for (words, value) in cases {
        assert_eq!(
            folder.run(&format!("eval NAMES.TXT {words}")).exits(0).out.trim(),
            value,
            "{words}"
        );
    }
    folder.run("eval NAMES.TXT plains food --explain").says("NAMES.TXT:11");
}

#[test]
fn it_is_a_mod_of_col1_wherever_a_ruleset_is() {
    let folder = game().with("tests/fixtures/names", "colonize");
    folder.write("names.bak", folder.read(FILE));
    folder
        .write("on-top.yield", "extends \"NAMES.TXT\"\npatch Terrain {\nname food\ntundra 9\n}\n");
    folder.write("beside.yield", "extends col1\npatch Terrain {\nname food\ntundra 9\n}\n");
    let stacks = [
        "col1 --mod NAMES.TXT",
        "--mod NAMES.TXT",
        "colonize",
        "names.bak",
        "on-top.yield",
        "beside.yield --mod NAMES.TXT",
    ];
    for stack in stacks {
        assert_eq!(folder.run(&format!("eval {stack} plains food")).exits(0).out, "7\n", "{stack}");
    }
    assert_eq!(folder.run("eval beside.yield --mod NAMES.TXT tundra food").out, "10\n");
    folder.run("check NAMES.TXT --mod beside.yield --deny-warnings").exits(0);
    folder
        .run("diff NAMES.TXT --rule yield --exit-code")
        .exits(1)
        .says("Plains makes 7 food, not 5");
    folder.run("plan NAMES.TXT marsh").exits(0).says("build_road");
    folder.run("eval freeciv --mod NAMES.TXT").exits(1).says("this mod is for `col1`");
    folder.run("import NAMES.TXT --out out").exits(0);
    assert!(folder.read("out/rules.yield").contains("75%"));
    folder.run("fmt --check out").exits(0);
    folder.run("diff NAMES.TXT out --exit-code").exits(0);
}

#[test]
fn the_games_own_figures_change_nothing() {
    let folder = game();
    folder.edit(FILE, "6, 1, 0, 2", "4, 0, 0, 2").edit(FILE, "4, 1, 9", "2, 1, 5");
    folder.edit(FILE, "2, 5, 0", "2, 3, 0").edit(FILE, "2, 3, 4, 1", "2, 4, 4, 1");
    folder.run("check NAMES.TXT --deny-warnings").exits(0);
    folder.run("diff NAMES.TXT --exit-code").exits(0).says("identical");
}

#[test]
fn it_reads_as_dos_saves_it() {
    let folder = game();
    folder.edit(
        FILE,
        "6, 1, 0, 2, 0, 0, 1, 0, 0",
        "0x0B, 0b11, 0, 2, 0, 0, 1, 0, 0d0 ; rich, flat",
    );
    let text = folder.read(FILE).replace('\n', "\r\n") + "\u{1a}";
    // In code page 437, 0x81 is `ü`.
    folder.write(FILE, Vec::from_iter(text.bytes().map(|it| if it == b'u' { 0x81 } else { it })));
    assert_eq!(folder.run("eval NAMES.TXT plains food").exits(0).out, "12\n");
    assert_eq!(folder.run("eval NAMES.TXT plains sugar").out, "3\n");
}

#[test]
fn each_slip_is_found_at_its_line() {
    let long = format!("Steppe{},", " ".repeat(40));
    let cases = [
        ("6, 1, 0, 2", "six, 1, 0, 2", "game_value:11", "`food` must be a whole number"),
        ("6, 1, 0, 2", "-1, 1, 0, 2", "game_value:11", "from 0 to 255"),
        ("6, 1, 0, 2", "256, 1, 0, 2", "game_value:11", "one byte"),
        ("6, 1, 0, 2", "6 1, 0, 2", "game_value:11", "12 figures"),
        ("Steppe,", "Steppe, dry,", "game_value:11", "14 figures"),
        ("Steppe,", "Steppe, 1,", "game_quirk:11", "the game ignores this"),
        ("Steppe,", &long, "game_syntax:11", "79 characters"),
        ("Steppe,", "\nSteppe,", "game_syntax:11", "blank line for the row of `plains`"),
        ("Steppe,", "; richer\nSteppe,", "game_syntax:11", "comment for the row of `plains`"),
        ("Steppe,", ";", "game_value:8", "has 7 rows"),
        ("\n\n@FORESTED", "\nMoor, 1\n@FORESTED", "game_quirk:17", "and no more"),
        ("@FORESTED", "@FORRESTED", "game_name:18", "did you mean `@FORESTED`?"),
        ("@OTHER\n", "", "game_value:1 game_quirk:29", "no section `@OTHER`"),
        ("Steppe,     1", "Steppe,     0", "division_by_zero:11", "step_chance"),
    ];
    for (right, wrong, finding, words) in cases {
        let folder = game();
        folder.edit(FILE, right, wrong).run("check NAMES.TXT").says(words);
        assert_eq!(
            folder.run("check NAMES.TXT --format json").findings().join(" "),
            finding,
            "{wrong}"
        );
    }
}

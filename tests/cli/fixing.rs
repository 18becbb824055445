//! `check --fix`.

use crate::common::Folder;

#[test]
fn fix_mends_what_is_certain_and_leaves_the_rest_byte_for_byte() {
    let folder = Folder::new();
    let text = |member: &str, times: &str, allow: &str| {
        format!(
            "\u{feff}extends col1\r\npatch Terrain {{\n  name cotton\r\n  {member} _+1\r\n}}\r\n{allow}patch yield {{ add {{ s: {times}2 furs }} }}\r\n"
        )
    };
    folder.write("m.yield", text("Prairie", "×", "# allow(no_effect)\r\n"));
    folder.run("check m.yield --fix").exits(0).says("m.yield:4: `Prairie` is now `prairie`");
    assert_eq!(folder.read("m.yield"), text("prairie", "x", ""));

    let explained = text("prairie", "x", "# allow(no_effect) Keep this for the next release.\r\n");
    folder.write("m.yield", &explained).run("check m.yield --fix").exits(0);
    assert_eq!(folder.read("m.yield"), explained);
}

#[test]
fn a_guess_needs_to_be_asked_for_and_never_touches_a_base() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    let original = folder.read("tiny/effects.ruleset");
    let slipped = original.replacen("\"Irrigation\"", "\"Irigation\"", 1);
    folder.write("tiny/effects.ruleset", &slipped);
    folder.write("m.yield", "extends \"tiny\"\npatch yield { add { s: +1 } }");
    folder.run("check m.yield --fix --unsafe-fixes").exits(1);
    folder.run("check tiny --unsafe-fixes").exits(2);
    let json = folder.run("check tiny --fix --format json").exits(1).says("--unsafe-fixes").json();
    assert_eq!(json["diagnostics"][0]["fix"]["certain"], false);
    assert_eq!(folder.read("tiny/effects.ruleset"), slipped);
    folder.run("check tiny --fix --unsafe-fixes").exits(0).says("is now `\"Irrigation\"`");
    assert_eq!(folder.read("tiny/effects.ruleset"), original);
}

#[test]
fn a_name_that_two_others_share_but_for_case_is_a_guess() {
    let text = "enum T { Cart cart }\ninput t: T = cart\nrule yield { s: +1 when t == CART }";
    let folder = Folder::new();
    folder.write("g.yield", text).run("check g.yield --fix").exits(1);
    assert_eq!(folder.read("g.yield"), text);
}

fn extension(file: &str, json: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write(&format!("m/jsons/{file}"), json);
    folder
}

fn shed(uniques: &str) -> String {
    format!("[{{\"name\": \"Shed\", \"uniques\": [{uniques}]}}]")
}

#[test]
fn near_names_keys_and_wordings_are_left_alone() {
    for (file, json) in [
        ("Buildings.json", shed(r#""[+1 Faith] from [Form] tiles [in this city]""#)),
        ("Buildings.json", shed(r#""[+5 Gold] [in all cities] from every [Farm]""#)),
        ("Nations.json", r#"[{"name": "Otters", "unique": "RIVER_FOLK"}]"#.to_owned()),
        ("TileImprovements.json", r#"[{"name": "Pond", "food": 1, "Food": 2}]"#.to_owned()),
    ] {
        let folder = extension(file, &json);
        folder.run("check m --data-path isles --fix --deny-warnings").exits(1);
        assert_eq!(folder.read(&format!("m/jsons/{file}")), json);
    }
}

#[test]
fn a_fix_that_brings_a_new_error_is_withheld_and_the_others_are_made() {
    let nation = |key: &str| {
        format!(r#"[{{"name": "Otters", "unique": "A"}}, {{"name": "Voles", "{key}": []}}]"#)
    };
    let folder = extension("Nations.json", nation("Uniques"));
    folder
        .run("check m --data-path isles --fix --unsafe-fixes")
        .exits(1)
        .says("not fixed m/jsons/Nations.json:1: there would then be a new error");
    assert_eq!(folder.read("m/jsons/Nations.json"), nation("uniques"));
}

#[test]
fn a_fix_says_which_yields_it_changes() {
    let folder =
        extension("Buildings.json", shed(r#""[+3 food] from [Farm] tiles [in this city]""#));
    folder
        .run("check m --data-path isles --fix")
        .exits(0)
        .says("`food` is now `Food`")
        .says("These fixes change what the game computes")
        .says("Plains makes 5 food, not 2, with Farm and Shed");
}

#[test]
fn a_file_that_the_game_reads_as_other_text_is_not_edited() {
    let json = format!("// été\n{}", shed(r#""[+3 food] from [Farm] tiles [in this city]""#));
    let latin: Vec<u8> = json.chars().map(|c| c as u8).collect();
    let folder = extension("Buildings.json", &latin);
    folder.run("check m --data-path isles --fix").exits(1).says("save the file as UTF-8 first");
    assert_eq!(std::fs::read(folder.path("m/jsons/Buildings.json")).unwrap(), latin);
}

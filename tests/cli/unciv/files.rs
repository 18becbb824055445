//! Files get the game's own verdict.

use super::{PROBE, assert_yields, check, isles, probe};

const FILE: &str = "probe/jsons/Terrains.json";

#[test]
fn the_games_lenient_json_is_accepted() {
    for text in [
        "[{name: Bog, type: Land, food: 1.5}]",
        "// a\n[ /* b\n */ {\"name\": \"Bog\" // c\n \"type\": \"Land\"\n , \"food\": \"1.5\",},\n] // d",
        "[,{name : Bog \r\n type: Land/* e */\r\n food: +1.5 }]",
        "[{name: \"B\\u006fg\", type: Land, food: 9, food: .15e1, civilopediaText: [{text: \"two\nlines\"}]}]",
        "[{name: Bog\rtype: Land\rfood: 1.5f\rimpassable: \"FALSE\"\rturnsInto: null}]",
    ] {
        assert_yields(&probe(&[("Terrains", text)]), PROBE, &[("bog food", "3/2")]);
    }
}

#[test]
fn what_the_game_refuses_is_refused_at_its_line() {
    let nested = "[".repeat(100_000);
    for (text, finding, words) in [
        ("[\n{\"name\": \"Bog\" \"type\": \"Land\"}]", "game_syntax:2", "a comma is missing"),
        ("[{\"name\": \"Bog\" /*\n*/ \"type\": \"Land\"}]", "game_syntax:2", "a comma is missing"),
        ("[{name: Bog,\n, type: Land}]", "game_syntax:2", "this comma"),
        ("[{name: Bog, type: Land}\n,\n]", "game_syntax:2", "this comma"),
        ("[{\n# bog\nname: Bog}]", "game_syntax:2", "not `#`"),
        ("[\n# bog\n{name: Bog, type: Land}]", "game_value:2", "not `#`"),
        ("[{name: \"Bog\\'s\"}]", "game_syntax:1", "needs no backslash"),
        ("[]\n]", "game_syntax:2", "goes on after its end"),
        ("[\n{name: Bog, type: Land\n]", "game_syntax:3", "a `}` is missing"),
        ("[\n{name: Bog, type: Land}", "game_syntax:1", "never closed"),
        ("[{\"name\": \"Bog,\n\"type\": \"Land\"}]", "game_syntax:1", "runs on"),
        ("// nothing\n", "game_syntax:1", "holds nothing"),
        ("[// old Mac\r]\r", "game_syntax:1", "end in CR"),
        ("\u{feff}[]", "game_syntax:1", "byte order mark"),
        ("{name: Bog}", "game_value:1", "must be a list"),
        ("[{name: Bog, type: Land,\noccursOn: Plains}]", "game_value:2", "must be a list"),
        ("[{name: Bog, type: Land,\nfood: null}]", "game_value:2", "must be a number"),
        ("[{name: Bog,\ntype: land}]", "game_value:2", "did you mean `Land`"),
        (&nested, "over_limit:1", "too many brackets"),
    ] {
        let folder = probe(&[("Terrains", text)]);
        assert_eq!(check(&folder).exits(1).says(words).findings(), [finding], "{text}");
        folder.run(&format!("eval {PROBE} food")).exits(1);
    }
    check(&probe(&[("Units", "[{name: Scout}}")])).exits(1).says("Units.json");
}

#[test]
fn other_encodings_are_named() {
    let folder = isles();
    let utf16: Vec<u8> = "\u{feff}[]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    check(folder.write(FILE, utf16)).exits(1).says("UTF-16");
    folder.write(FILE, b"[{name: Bog, type: Land, food: 3}\n{name: Caf\xe9, type: Land}]");
    assert_eq!(check(&folder).exits(0).says("not UTF-8").findings(), ["game_quirk:2"]);
    assert_yields(&folder, PROBE, &[("bog food", "3")]);
}

#[test]
fn bad_mod_options_are_ignored_as_in_the_game() {
    let folder =
        probe(&[("ModOptions", "{\"buildingsToRemove\": [\"Maltings\"] \"author\": \"\"}")]);
    check(&folder).exits(1).says("ignores the file");
    assert_yields(&folder, PROBE, &[("barley maltings gold", "1")]);
    folder.write("isles/jsons/ModOptions.json", "\u{feff}{isBaseRuleset: true}");
    folder.run("check isles").exits(1).says("if it is meant as a base").says("byte order mark");
}

#[test]
fn a_misnamed_file_is_reported() {
    let folder = probe(&[("TileImprovement", "[]")]);
    check(&folder).exits(0).says("rename it to `TileImprovements.json`");
}

//! Where the game is found, and in what order and how far its files and mods are applied.

use super::{STACK, game, tundra_food, value, with_files, with_sql, write_cache, write_mod};
use crate::common::{BINARY, Folder, Run};
use crate::whole::assert_only;

const SET_FOOD: &str = "<Terrain_Yields><Update><Where TerrainType='TERRAIN_TUNDRA' /><Set Yield='7' /></Update></Terrain_Yields>";

#[test]
fn xml_is_undone_whole_and_sql_only_from_its_first_error() {
    let xml = format!("{SET_FOOD}<Units><Row Type='UNIT_WORKER' /></Units>");
    let sql = [&tundra_food("Yield + 1"), "oops;", &tundra_food("Yield + 10")].concat();
    let folder =
        with_files(&[("a.xml", &xml), ("b.sql", &sql), ("c.sql", &tundra_food("Yield * 2"))]);
    assert_eq!(value(&folder, STACK, "tundra food"), "4");
    folder.run(&format!("eval {STACK} tundra food --explain")).says("c.sql:1");
}

#[test]
fn mods_stack_after_those_that_they_name() {
    let folder = with_sql(&tundra_food("Yield + 1"));
    let double = [("b.sql", &tundra_food("Yield * 3")[..])];
    write_mod(&folder, "n", "", &double);
    assert_eq!(value(&folder, "assets --mod n --mod m", "tundra food"), "4");
    write_mod(&folder, "n", "<References><Mod id='{M}' /></References>", &double);
    assert_eq!(value(&folder, "assets --mod n --mod m", "tundra food"), "6");
    assert_eq!(value(&folder, "assets --mod n", "tundra food"), "3");
    // What it needs is found beside it.
    write_mod(&folder, "n", "<Dependencies><Mod id='m' minversion='2' /></Dependencies>", &double);
    assert_eq!(value(&folder, "n --data-path assets", "tundra food"), "6");
    folder.edit("n/n.modinfo", "minversion='2'", "minversion='3'");
    folder.run("check assets --mod m --mod n").exits(1).says("this is version 2");
}

#[test]
fn a_project_is_read_like_a_modinfo() {
    let folder = game();
    folder.write("m/Data/a.xml", format!("<GameData>{SET_FOOD}</GameData>")).write(
        "m/m.civ5proj",
        "<Project><PropertyGroup><Name>M</Name><ModActions><Action><Set>OnModActivated</Set>\
         <Type>UpdateDatabase</Type><FileName>data\\A.XML</FileName></Action></ModActions></PropertyGroup></Project>",
    );
    assert_eq!(value(&folder, STACK, "tundra food"), "7");
    assert_eq!(value(&folder, "m/m.civ5proj --data-path assets", "tundra food"), "7");
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = format!("-- Café\r\n{}", tundra_food("7"));
    let wide = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let narrow = text.chars().map(|c| c as u8).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), wide, narrow] {
        assert_eq!(value(with_sql("").write("m/a.sql", bytes), STACK, "tundra food"), "7");
    }
}

#[test]
fn a_blocked_pack_is_left_out() {
    let folder = game();
    folder
        .write(
            "assets/DLC/Cold/Cold.Civ5Pkg",
            "<Civ5Package><GUID>{AB}</GUID><GameData>cold.xml</GameData></Civ5Package>",
        )
        .write("assets/DLC/Cold/XML/Cold.xml", format!("<GameData>{SET_FOOD}</GameData>"));
    assert_eq!(value(&folder, "assets", "tundra food"), "7");
    write_mod(&folder, "m", "<Blocks><Dlc id='ab' /></Blocks>", &[]);
    assert_eq!(value(&folder, STACK, "tundra food"), "1");
}

#[test]
fn the_game_is_found_in_a_steam_library() {
    let folder = with_sql(&tundra_food("7"));
    let run = |folder: &Folder| -> Run {
        let mut command = folder.command(BINARY);
        command
            .args(["eval", "m", "tundra", "food"])
            .env("HOME", folder.path("home"))
            .output()
            .unwrap()
            .into()
    };
    run(&folder).exits(1).says("which was not found").says("--data-path");
    let library = folder.path("disk").display().to_string().replace('\\', "/");
    folder.write(
        "home/.steam/steam/steamapps/libraryfolders.vdf",
        format!("\"libraryfolders\" {{ \"1\" {{ \"path\" \"{library}\" }} }}"),
    );
    let installed = "disk/steamapps/common/Sid Meier's Civilization V/steamassets/assets";
    assert_eq!(run(&folder.with("tests/fixtures/hexes/assets", installed)).exits(0).out, "7\n");
}

#[test]
fn a_cache_is_a_base_and_is_never_written() {
    let folder = with_sql(&tundra_food("Yield + 1"));
    write_cache(&folder, "");
    let bytes = || std::fs::read(folder.path("cache/Civ5DebugDatabase.db")).unwrap();
    let before = bytes();
    for base in ["cache", "cache/Civ5DebugDatabase.db"] {
        assert_eq!(value(&folder, &format!("m --data-path {base}"), "tundra food"), "2");
        folder.run(&format!("check m --data-path {base}")).exits(0).says("m: ok\n");
    }
    assert!(bytes() == before && std::fs::read_dir(folder.path("cache")).unwrap().count() == 2);
    folder.write("cache/Civ5DebugDatabase.db", &before[..before.len() / 2]);
    folder.run("check m --data-path cache").exits(1).says("this database can't be read");
}

#[test]
fn a_cache_that_holds_mods_says_so() {
    for (sql, sign) in [
        ("CREATE TABLE Corporations (Type TEXT);", "the table `Corporations`"),
        ("INSERT INTO Units (Type) VALUES ('UNIT_XCOM_SQUAD'), ('UNIT_DRAGON');", "`UNIT_DRAGON`"),
    ] {
        let folder = with_sql(&tundra_food("2"));
        write_cache(&folder, sql);
        let words = format!("already holds mods, such as {sign}");
        folder.run("check m --data-path cache").exits(0).says("not fully checked").says(&words);
        folder.run("check m --data-path cache --format json").says(&words);
    }
}

#[test]
fn a_mod_with_its_own_program_is_checked_and_compared_but_not_evaluated() {
    let folder = game();
    let files = "<Files><File>Core.dll</File><File>a.lua</File></Files>";
    write_mod(&folder, "m", files, &[("a.sql", &tundra_food("3"))]);
    folder
        .run(&format!("check {STACK}"))
        .exits(0)
        .says("its yields are not claimed")
        .says("Lua is not read");
    let notes = folder
        .run(&format!("diff assets {STACK}"))
        .exits(0)
        .says("Tundra: food 1 → 3")
        .says("not claimed");
    assert!(!notes.out.contains("makes"));
    for command in ["eval", "best", "doc --out a.html", "import --out out"] {
        folder.run(&format!("{command} {STACK}")).exits(1).says("its yields are not known");
    }
    folder.write("m/a.sql", "UPDATE Unitz SET Cost = 1;");
    assert_only(&folder, STACK, "error a.sql:1|`Units`");
}

#[test]
fn an_import_has_the_name_of_what_was_imported() {
    let folder = with_sql(&tundra_food("2"));
    folder.run(&format!("import {STACK} --out out")).exits(0);
    assert!(folder.read("out/ruleset.toml").starts_with("name = \"m\"\nlanguage = 1\n\n["));
}

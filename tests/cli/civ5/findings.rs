//! Each mistake is one finding, at the mod's line and with what is lost.

use fastrand::Rng;

use super::{STACK, game, tundra_food, value, with_files, with_sql, with_xml, write_mod};
use crate::whole::{assert_only, findings};

#[test]
fn the_sample_mod_is_reported_in_full() {
    let folder = game();
    assert_eq!(findings(&folder, "assets"), [""; 0]);
    let run = folder.run("check cold-farms --data-path assets").exits(1);
    insta::assert_snapshot!(run.err + &run.out);
}

#[test]
fn a_slip_in_sql() {
    for (sql, wanted) in [
        ("UPDATE Buildngs SET Cost = 1;", "error a.sql:1|no table `Buildngs`|`Buildings`"),
        (
            "UPDATE Buildings SET Cots = 1;\nDELETE FROM Units;",
            "error a.sql:1|no column `Cots`|`Cost`|2 lines",
        ),
        ("UPDATE Buildings SET Cost = 1 WHERE Type = BUILDING_GRANARY;", "error|goes in quotes"),
        (
            "UPDATE Buildings SET Cost = 1 WHERE Type = 'BUILDING_GRANERY';",
            "error|`BUILDING_GRANARY`|nothing is changed",
        ),
        (
            "UPDATE Units SET Cost = 1 WHERE Type IN ('UNIT_WORKER', 'UNIT_SWORDMAN');",
            "warning|`UNIT_SWORDSMAN`",
        ),
        (
            "UPDATE Terrain_Yields SET Yield = 1 WHERE TerrainType = 'TERRAIN_TUNDRA' AND YieldType = 'YIELD_GOLD';",
            "error|matches no row|`INSERT`",
        ),
        (
            "DELETE FROM Terrain_Yields WHERE TerrainType = 'TERRAIN_TUNDAR';",
            "error|`TERRAIN_TUNDRA`|nothing is deleted",
        ),
        (
            "INSERT INTO Buildings (Type) VALUES ('BUILDING_GRANARY');",
            "error|already has `BUILDING_GRANARY`",
        ),
        ("INSERT INTO Buildings (Cost) VALUES (1);", "error|has no `Type`"),
        (
            "INSERT INTO Resource_YieldChanges VALUES\n('RESOURCE_WHEAT', 'YIELD_GOLD', 1),\n('RESOURCE_SPICE', 'YIELD_FOOD', 1);",
            "error a.sql:3|`RESOURCE_SPICES`|drops the row",
        ),
        (
            "INSERT INTO Resource_YieldChanges VALUES ('RESOURCE_WHEAT', 'YIELD_FOOD', 2);",
            "|a.sql:1|Resource_YieldChanges",
        ),
        (
            "INSERT INTO Improvement_FreshWaterYields VALUES ('IMPROVEMENT_FARM', 'YIELD_GOLD', 1);",
            "|a.sql:1|Improvement_TechFreshWaterYieldChanges",
        ),
        ("UPDATE Buildings SET PrereqTech = 'UNIT_WORKER';", "error|a row of `Units`"),
        (
            "UPDATE Units SET Cost = 1\nUPDATE Units SET Cost = 2;",
            "error a.sql:1|`;` is missing|2 statements",
        ),
        ("UPDATE Units SET Cost = 'a;", "error a.sql:1|this statement fails"),
        (
            "UPDATE Units SET Cost = 1 AND ID = 2 WHERE ID = 0;",
            "warning|`AND` does not join|a comma",
        ),
        ("UPDATE Units SET Cost = \"Costt\" * 2;", "warning|no column `Costt`|`Cost`"),
        (
            "UPDATE Units SET Cost = 1 WHERE Type = 'UNIT_WORKER' OR 'UNIT_SWORDSMAN';",
            "warning|`UNIT_SWORDSMAN` is compared with nothing",
        ),
        (
            "INSERT INTO Units (Type, Cost) SELECT 'UNIT_A', Cost FROM Units WHERE Type = 'UNIT_SWORDMAN';",
            "warning|`UNIT_SWORDSMAN`|nothing is added",
        ),
        ("UPDATE Units SET Cost = 1 WHERE Type = ‘UNIT_WORKER’;", "error|curly quotes"),
        ("UPDATE Techs SET Cost = 1;", "error|no table `Techs`|`Technologies`"),
        ("UPDATE Terrain_Yields_ SET Yield = 1;", "error|`Terrain_Yields`"),
        ("UPDATE Units SET Cost = Cost + 0.25;", "warning|holds whole numbers"),
        (
            "INSERT INTO Yields (Type) VALUES ('YIELD_SCIENCE'), ('YIELD_CULTURE'), ('YIELD_FAITH'), ('YIELD_HEALTH');",
            "warning|no hex can yield `YIELD_HEALTH`",
        ),
        ("UPDATE Units SET Cost = 'lots';", "|a.sql:1|lots"),
        (
            "UPDATE Defines SET Value = '2O' WHERE Name = 'HILLS_EXTRA_DEFENSE';",
            "error a.sql:1|`HILLS_EXTRA_DEFENSE` is a number|reads it as 2",
        ),
        (
            "DELETE FROM Technologies WHERE Type = 'TECH_CHEMISTRY';",
            "warning a.sql:1|still named in 1 row",
        ),
    ] {
        assert_only(&with_sql(sql), STACK, wanted);
    }
}

#[test]
fn a_slip_in_xml() {
    for (xml, wanted) in [
        (
            "<Units>\n<Row Type='UNIT_A' />\n<Row Type='UNIT_B' Cots='1' /></Units>",
            "error a.xml:3|no column `Cots`|all 2 of its changes are lost",
        ),
        ("<Unitz><Row Type='UNIT_A' /></Unitz>", "error|no table `Unitz`|`Units`"),
        ("<Units><Row Type='UNIT_WORKER' /></Units>", "error|already has `UNIT_WORKER`|<Update>"),
        (
            "<Units><Update><Where Typ='UNIT_WORKER' /><Set Cost='1' /></Update></Units>",
            "error|no column `Typ`, so this matches nothing",
        ),
        (
            "<Units><Update><Where Type='UNIT_WORKR' /><Set Cost='1' /></Update></Units>",
            "error|`UNIT_WORKER`",
        ),
        (
            "<Units><Update><Where Cost='50' /><Where Cost='9' /><Set Cost='1' /></Update></Units>",
            "error|matches no row|one for each value",
        ),
        ("<Units><Delete><Where Type='UNIT_WORKER' /></Delete></Units>", "error|has no `<Where>`"),
        (
            "<Units><Update><Where Type='UNIT_A' /><Set Cost='1' /></Update>\n<Row Type='UNIT_A' /></Units>",
            "error a.xml:1|put the update after",
        ),
        ("<Units><Row Type='UNIT_A'></Units>", "error a.xml:1|nothing in this file is loaded"),
        ("<Units><Update><Where Type='UNIT_WORKER' /></Update></Units>", "error|sets nothing"),
        (
            "<Improvement_TechYieldChanges><Row ImprovementType='IMPROVEMENT_FARM' YieldType='YIELD_GOLD' Yield='1' /></Improvement_TechYieldChanges>",
            "error|has no `TechType`",
        ),
        ("<Units><Rwo Type='UNIT_A' /></Units>", "error|`Row`"),
        (
            "<Language_en_US><Row Tag='A' Text='a' /><Row Tag='A' Text='b' /></Language_en_US>",
            "error|already has `A`",
        ),
    ] {
        assert_only(&with_xml(xml), STACK, wanted);
    }
}

#[test]
fn sql_that_is_too_new_for_the_game_fails() {
    for sql in [
        "UPDATE Buildings SET NeverCapture = true;",
        "WITH a AS (SELECT 1) UPDATE Units SET Cost = 1;",
        "INSERT INTO Units (Type) VALUES ('UNIT_WORKER') ON CONFLICT (Type) DO NOTHING;",
        "UPDATE Units SET Cost = Buildings.Cost FROM Buildings;",
        "UPDATE Units SET Cost = 1 WHERE (ID, Cost) = (0, 50);",
        "UPDATE Units SET Cost = 0x10;",
        "UPDATE Units SET Cost = iif(1, 2, 3);",
        "UPDATE Buildings SET Description = printf('%d', 1);",
        "ALTER TABLE Units RENAME COLUMN Cost TO Price;",
        "ALTER TABLE Units DROP COLUMN Cost;",
        "ALTER TABLE IconTextureAtlases ADD COLUMN Frames INTEGER NOT NULL;",
        "ALTER TABLE IconTextureAtlases ADD COLUMN Frames INTEGER DEFAULT (1 + 1);",
        "ALTER TABLE IconTextureAtlases ADD COLUMN Made TEXT DEFAULT CURRENT_TIME;",
        "SELECT group_concat(Type ORDER BY Cost) FROM Units;",
        "INSERT INTO IconTextureAtlases (IconSize) VALUES (1) UNION SELECT 2;",
        "CREATE TRIGGER t AFTER DELETE ON Units BEGIN SELECT RAISE(ABORT, 'no ' || OLD.Type); END;",
        "UPDATE Units AS u SET Cost = 1;",
        "CREATE INDEX i ON Units (lower(Type));",
        "SELECT * FROM pragma_table_info('Units');",
        &format!("INSERT INTO IconTextureAtlases (IconSize) VALUES {};", ["(1)"; 501].join(", ")),
        "CREATE TRIGGER t AFTER UPDATE ON Units BEGIN UPDATE Buildings SET NeverCapture = true; END; UPDATE Units SET Cost = 1;",
    ] {
        let folder = with_sql(&format!("{sql}\n{}", tundra_food("5")));
        assert_only(&folder, STACK, "error a.sql:1|3.7.17|stops reading");
        assert_eq!(value(&folder, STACK, "tundra food"), "1", "{sql}");
    }
}

#[test]
fn what_the_game_takes_is_no_finding() {
    let sql = "-- It's a comment; with a semicolon.\nBEGIN; /* ; */ PRAGMA foreign_keys = ON;\n\
        update units set cost = 9 where type = \"UNIT_WORKER\";\n\
        UPDATE Buildings SET NeverCapture = 'true', Description = 'a;b''c';\n\
        ALTER TABLE Units ADD COLUMN Swims BOOLEAN DEFAULT false;\n\
        ALTER TABLE Units ADD COLUMN Depth INTEGER DEFAULT (-1);\n\
        SELECT max((SELECT Cost FROM Units ORDER BY Cost), 1) FROM Units ORDER BY Cost;\n\
        CREATE TRIGGER kept AFTER DELETE ON Units BEGIN SELECT RAISE(ABORT, 'no'); END;\n\
        UPDATE Units SET Swims = ID = 1 OR Cost = 9, Cost = \"Cost\" * 2 WHERE ID = 0 OR 'UNIT_WORKER' = Type;\n\
        INSERT INTO Units (Type) SELECT 'UNIT_COPY' FROM Units WHERE Type = 'UNIT_OF_ANOTHER_MOD';\n\
        DELETE FROM Units WHERE Type = 'UNIT_NEW'; INSERT INTO Units (Type) VALUES ('UNIT_NEW');\n\
        UPDATE Units SET Cost = 2 WHERE EXISTS (SELECT 1 FROM Units WHERE Type = 'UNIT_THEIRS'); COMMIT; VACUUM";
    let xml = "<!-- a -- b --><Units><InsertOrIgnore Type='UNIT_WORKER' /><InsertOrAbort Type='UNIT_WORKER' />\
        <Row><Type> UNIT_OTHER </Type></Row></Units>";
    assert_eq!(findings(&with_files(&[("a.sql", sql), ("b.xml", xml)]), STACK), [""; 0]);
}

#[test]
fn a_hook_for_another_mod_is_no_error() {
    for (file, text) in [
        ("a.sql", "UPDATE Community SET Value = 1;"),
        ("a.xml", "<Community><Row Name='A' /><Row Name='B' /></Community>"),
        ("a.sql", "DELETE FROM Resources WHERE Type = 'RESOURCE_TOBACCO';"),
    ] {
        assert_only(
            &with_files(&[(file, text), ("b.sql", &tundra_food("2"))]),
            STACK,
            "note|for another mod",
        );
    }
    let costly = format!("{}UPDATE Community SET Value = 1;\n{0}", tundra_food("2"));
    assert_only(&with_sql(&costly), STACK, "error a.sql:2|a file of its own");
}

#[test]
fn a_slip_in_the_manifest() {
    let action = "<UpdateDatabase>a.sql</UpdateDatabase>";
    for (old, new, wanted) in [
        (
            action,
            &format!("{action}<UpdateDatabase>b.sql</UpdateDatabase>")[..],
            "error m.modinfo:4|no file `b.sql`",
        ),
        (action, &action.repeat(2), "warning m.modinfo:4|loaded twice"),
        (action, "", "warning|`a.sql` is never loaded"),
        (action, "<UpdateDatbase>a.sql</UpdateDatbase>", "error|`UpdateDatabase`"),
        (
            "<Actions>",
            "<Dependencies><Mod id='x' title='Other' /></Dependencies><Actions>",
            "error m.modinfo:3|needs the mod `Other`",
        ),
        (
            "<Actions>",
            "<Dependencies><Dlc id='x' title='Pack' /></Dependencies><Actions>",
            "error|needs the pack `Pack`",
        ),
        ("<Actions>", "<Files><File md5='00'>a.sql</File></Files><Actions>", "note|out of date"),
        ("</Mod>", "", "error m.modinfo"),
    ] {
        assert_only(with_sql(&tundra_food("2")).edit("m/m.modinfo", old, new), STACK, wanted);
    }
}

#[test]
fn a_row_that_a_trigger_writes_has_the_triggers_line() {
    let trigger = "\nCREATE TRIGGER t AFTER INSERT ON Units BEGIN\n\
        INSERT INTO Unit_Builds VALUES (NEW.Type, 'BUILD_FRAM');\nEND;";
    let folder =
        with_files(&[("a.sql", trigger), ("b.xml", "<Units><Row Type='UNIT_A' /></Units>")]);
    assert_only(&folder, STACK, "error a.sql:3|`BUILD_FARM`");
}

#[test]
fn two_mods_that_set_one_cell_conflict_unless_one_follows_the_other() {
    let folder = with_sql(&tundra_food("2"));
    write_mod(&folder, "n", "", &[("b.sql", &tundra_food("3"))]);
    assert_only(&folder, "assets --mod m --mod n", "warning b.sql:1|both set `Yield`");
    folder.edit("n/n.modinfo", "<Actions>", "<References><Mod id='m' /></References><Actions>");
    assert_eq!(findings(&folder, "assets --mod m --mod n"), [""; 0]);
    folder.edit("n/n.modinfo", "References>", "Blocks>").edit(
        "n/n.modinfo",
        "References>",
        "Blocks>",
    );
    folder.run("check assets --mod m --mod n").exits(1).says("blocks the mod");
}

#[test]
fn only_certain_fixes_are_applied() {
    let folder = with_sql(
        "UPDATE Buildings SET NeverCapture = true\nUPDATE Units SET Cost = 1 WHERE Type = 'unit_worker';",
    );
    folder.run(&format!("check {STACK} --fix")).exits(0);
    assert_eq!(
        folder.read("m/a.sql"),
        "UPDATE Buildings SET NeverCapture = 1;\nUPDATE Units SET Cost = 1 WHERE Type = 'UNIT_WORKER';"
    );
}

#[test]
fn a_needed_mod_of_another_version_is_named() {
    let folder = game();
    write_mod(&folder, "other", "", &[("a.sql", &tundra_food("2"))]);
    let needs = r#"<Dependencies><Mod id="other" minversion="3" maxversion="9" title="Other" /></Dependencies>"#;
    write_mod(&folder, "m", needs, &[]);
    folder
        .run(&format!("check {STACK}"))
        .exits(1)
        .says("this is version 2, which it does not take");
}

#[test]
fn a_stale_checksum_is_written_again() {
    let folder = game();
    write_mod(
        &folder,
        "m",
        "<Files><File md5=\"00\" import=\"0\">a.sql</File></Files>",
        &[("a.sql", &tundra_food("2"))],
    );
    assert_only(&folder, STACK, "note|out of date");
    folder.run(&format!("check {STACK} --fix")).exits(0);
    assert_eq!(findings(&folder, STACK), [""; 0]);
}

#[test]
fn no_slip_ends_in_a_panic() {
    let (folder, mut random) = (game(), Rng::with_seed(28));
    for name in [
        "cold-farms/Farms.xml",
        "cold-farms/Granary.sql",
        "cold-farms/Cold Farms (v 1).modinfo",
        "assets/SQL/Civ5EngineDatabaseSchema.sql",
        "assets/Gameplay/XML/GlobalDefines.xml",
        "assets/Gameplay/XML/CIV5Improvements.xml",
    ] {
        let original = folder.read(name);
        for _ in 0..12 {
            let mut words: Vec<&str> = original.split_inclusive([' ', '"', '\'']).collect();
            let (place, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
            words[place] =
                random.choice([other, other, "", "é(", "-1\"", "0\"", "<", "'", ";"]).unwrap();
            let run = folder.write(name, words.concat()).run("check cold-farms --data-path assets");
            assert!(run.code < 2 && !run.err.contains("bug"), "{}\n{}", words.concat(), run.err);
        }
        folder.write(name, original);
    }
}

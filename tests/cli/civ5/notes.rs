//! Release notes on rows.

use super::{STACK, tundra_food, with_files, with_sql, write_mod};

#[test]
fn rows_are_told_as_facts_about_what_they_name() {
    let sql = "UPDATE BuildFeatures SET Time = 300 WHERE BuildType = 'BUILD_FARM';
        DELETE FROM Improvement_ValidTerrains WHERE TerrainType = 'TERRAIN_GRASS';
        INSERT INTO Buildings (Type, Cost, PrereqTech) VALUES ('BUILDING_SMOKEHOUSE', 40, 'TECH_POTTERY');
        INSERT INTO Building_TerrainYieldChanges VALUES ('BUILDING_SMOKEHOUSE', 'TERRAIN_TUNDRA', 'YIELD_GOLD', 2);
        INSERT INTO Building_ResourceYieldChanges VALUES ('BUILDING_GRANARY', 'RESOURCE_NOTHING', 'YIELD_FOOD', 1);
        INSERT INTO Language_en_US (Tag, Text) VALUES ('TXT_KEY_A', 'A');
        INSERT INTO IconTextureAtlases VALUES ('A', 64, 'a.dds');
        ALTER TABLE Units ADD COLUMN Swims BOOLEAN DEFAULT 0; UPDATE Units SET Swims = 1 WHERE ID = 0;
        UPDATE Defines SET Value = 50 WHERE Name = 'HILLS_EXTRA_DEFENSE';";
    let folder = with_files(&[("a.sql", &tundra_food("2")), ("b.sql", sql)]);
    insta::assert_snapshot!(folder.run(&format!("diff assets {STACK}")).exits(0).out);
}

#[test]
fn rows_that_are_written_again_as_they_were_are_no_change() {
    let folder = with_sql(
        "CREATE TEMP TABLE t AS SELECT * FROM Terrain_Yields; DELETE FROM Terrain_Yields;
         INSERT INTO Terrain_Yields SELECT * FROM t ORDER BY Yield; UPDATE Buildings SET Cost = Cost;",
    );
    folder.run(&format!("diff assets {STACK} --exit-code")).exits(0);
}

#[test]
fn a_fraction_is_told_as_the_game_reads_it() {
    let run = with_sql(&tundra_food("2.5")).run(&format!("diff assets {STACK}")).exits(0);
    assert!(run.out.contains("1 → 2") && !run.out.contains("2.5"), "{}", run.out);
}

#[cfg(unix)]
#[test]
fn since_compares_a_mod_with_its_last_commit() {
    let folder = with_sql(&format!("{}UPDATE Unitz SET Cost = 1;", tundra_food("2")));
    let git =
        "git -c user.name=Modder -c user.email=modder@example.invalid -c commit.gpgsign=false";
    folder
        .shell(&format!("cd m && git init -q -b main && git add -A && {git} commit -qm first"))
        .exits(0);
    folder.edit("m/a.sql", "Yield = 2", "Yield = 3");
    folder.run(&format!("diff {STACK} --since main")).exits(0).says("Tundra: food 2 → 3");
    folder.run(&format!("check {STACK} --since main")).exits(0).says("1 older finding not shown");
}

#[test]
fn a_trigger_is_compared_by_its_words() {
    let trigger =
        "CREATE TRIGGER cheap AFTER INSERT ON Units BEGIN UPDATE Units SET Cost = 1; END;";
    let folder = with_sql(trigger);
    folder.run(&format!("diff assets {STACK} --exit-code")).exits(1).says("cheap (new)");
    let against = |text: &str| {
        write_mod(&folder, "n", "", &[("a.sql", text)]);
        folder.run("diff m n --data-path assets --exit-code")
    };
    against(&trigger.replace(" BEGIN ", " -- Why.\nBEGIN\n")).exits(0);
    against(&trigger.replace("= 1", "= 2")).exits(1).says("cheap: its SQL ([1] → [2])");
}

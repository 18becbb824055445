//! Building a mod of Civilization V.

use super::{builds_or_is_refused_at_a_line, games, obstacles};
use crate::common::Folder;

const BUILT: &str = "out --data-path hexes/assets";

fn on_files(text: &str) -> Folder {
    games(&format!("extends \"hexes/assets\"\n{text}"))
}

fn stage(rule: &str, place: &str, stage: &str) -> String {
    format!("patch {rule} {{ {place} {{\nextra: {stage}\n}} }}")
}

#[test]
fn cells_members_and_stages_become_rows() {
    for (text, row) in [
        (
            "patch Terrain {\nname food gold\ntundra 2 1\n}".to_owned(),
            "'TERRAIN_TUNDRA', 'YIELD_GOLD', 1",
        ),
        ("patch Terrain {\nname gold\nlake 1\n}".to_owned(), "\"LakeChange\" = 1"),
        ("patch Feature {\nname defence work\nforest 50% 300\n}".to_owned(), "\"Time\" = 300"),
        ("patch Improvement {\nname tech\nfarm mining\n}".to_owned(), "'TECH_MINING'"),
        (
            "add Resource {\nname like gold\nrice wheat 1\n}".to_owned(),
            "'IMPROVEMENT_FARM', 'RESOURCE_RICE'",
        ),
        (
            "add Improvement {\nname like gold\norchard farm 1\n}".to_owned(),
            "'UNIT_WORKER', 'BUILD_ORCHARD'",
        ),
        ("add Feature {\nname like gold\nheath forest 1\n}".to_owned(), "BUILD_REMOVE_HEATH"),
        (
            format!(
                "add Building {{\nname like\nsilo granary\n}}\n{}",
                stage("building_yield", "add", "+1 gold when silo and wheat")
            ),
            "BUILDINGCLASS_SILO",
        ),
        (
            format!(
                "add Tech {{ pottery }}\n{}",
                stage("improvement_yield", "add", "+1 gold when pottery and farm")
            ),
            "'TECH_POTTERY', 'IMPROVEMENT_FARM'",
        ),
        (
            stage("yield", "after hill", "+1 gold when river and not blocked"),
            "Feature_RiverYieldChanges",
        ),
        (stage("yield", "add", "+1 food when wheat and granary"), "\"Yield\" = 2"),
        (
            stage("yield", "add", "golden_age +1 production when value >= 2"),
            "\"GoldenAgeYieldThreshold\" = 2",
        ),
        (
            "patch improvement_yield { remove chemistry }".to_owned(),
            "DELETE FROM \"Improvement_TechYieldChanges\"",
        ),
    ] {
        let folder = on_files(&text);
        assert!(
            builds_or_is_refused_at_a_line(&folder, "m.yield", BUILT),
            "{}",
            folder.run("build m.yield --out out").err
        );
        assert!(
            folder.read("out/Rules.sql").contains(row),
            "{text}\n{}",
            folder.read("out/Rules.sql")
        );
        folder.run(&format!("check {BUILT} --deny-warnings")).exits(0);
    }
}

#[test]
fn what_the_tables_cannot_say_is_refused_with_its_reason() {
    for (text, words) in [
        ("patch Terrain {\nname food\nmountains 1\n}".to_owned(), "mountains are no terrain"),
        ("add Terrain {\nname food\nmoor 1\n}".to_owned(), "the new terrain `moor`"),
        ("add Feature {\nname food lies_on\nheath 1 plains\n}".to_owned(), "make it `passable`"),
        ("add Resource {\nname like\n\"O'Neil\" wheat\n}".to_owned(), "call it `oneil`"),
        (stage("yield", "add", "x2 when river"), "only add fixed amounts"),
        (stage("yield", "add", "+1 food when tundra"), "after land"),
        (stage("yield", "after hill", "+1 gold when river"), "`not blocked`"),
        (stage("move_cost", "add", "x2 when river"), "not its steps"),
    ] {
        let folder = on_files(&text);
        assert!(!builds_or_is_refused_at_a_line(&folder, "m.yield", BUILT), "{text}");
        folder.run("build m.yield --out out").says(words);
    }
}

#[test]
fn a_mod_of_the_built_in_is_built_onto_the_game_that_is_found() {
    let folder = games("extends civ5_bnw\npatch Terrain {\nname food\ntundra _+2\n}");
    folder.run("build m.yield --out out --data-path hexes/assets").exits(0).says("`MODS` folder");
    assert_eq!(folder.run(&format!("eval {BUILT} tundra food")).out, "3\n");
    folder.edit("m.yield", "tundra", "desert");
    folder.run("build m.yield --out other --onto hexes/assets").exits(1).says("no member `desert`");
}

#[test]
fn a_build_on_a_hand_written_mod_needs_it_and_waits_for_its_errors() {
    let folder = games(
        "extends \"hexes/assets\" with \"hexes/cold-farms\"\npatch Terrain {\nname gold\ntundra 1\n}",
    );
    assert_eq!(
        obstacles(&folder, "m.yield"),
        ["game_name hexes/cold-farms/Farms.xml:6", "game_syntax hexes/cold-farms/Granary.sql:3"]
    );
    folder.edit("hexes/cold-farms/Granary.sql", "1)", "1);").edit(
        "hexes/cold-farms/Farms.xml",
        "SPICE",
        "SPICES",
    );
    folder.run("build m.yield --out out").exits(0).says("tick `Cold Farms` and `m`");
    let stack = "out --data-path hexes";
    assert_eq!(folder.run(&format!("eval {stack} tundra farm granary food")).exits(0).out, "3\n");
}

#[test]
fn a_mods_own_words_stay_text() {
    let folder = on_files("patch Terrain {\nname food\ntundra 2\n}");
    let words = "</Description><Actions>'; DROP TABLE Units; -- & ]]>";
    folder.write("own/rules.yield", folder.read("m.yield").replace("hexes/", "../hexes/"));
    folder.write(
        "own/ruleset.toml",
        format!("name = \"own\"\nlanguage = 1\ndescription = \"{words}\"\n"),
    );
    folder.run("build own --out out").exits(0);
    assert!(folder.read("out/Own (v 1).modinfo").contains("&lt;/Description&gt;&lt;Actions&gt;"));
    // A name in the game's own rows is copied too.
    folder.edit(
        "hexes/assets/SQL/Civ5EngineDatabaseSchema.sql",
        "ResourceUsage",
        "Help TEXT, ResourceUsage",
    );
    folder.edit(
        "hexes/assets/Gameplay/XML/CIV5Resources.xml",
        "Flatlands",
        "Help=\"it's\" Flatlands",
    );
    folder.write(
        "own/rules.yield",
        "extends \"../hexes/assets\"\nadd Resource {\nname like\nrice wheat\n}\n",
    );
    folder.run("build own --out out").exits(0);
    assert!(folder.read("out/Rules.sql").contains("'it''s'"));
}

/// The Hanse is Germany's own Market. No hex depends on the Market until the mod says so.
#[test]
fn a_stage_may_name_any_building_of_the_game() {
    let bonus = stage("building_yield", "add", "+1 gold when market in buildings and wheat");
    for start in ["extends \"hexes/assets\"", "extends civ5_bnw\nadd Building { market }"] {
        let folder = games(&format!("{start}\n{bonus}"));
        let rows = r#"
          <Table name="Civilizations"><Column name="Type" type="text" unique="true" /></Table>
          <Table name="Civilization_BuildingClassOverrides">
            <Column name="CivilizationType" type="text" /><Column name="BuildingType" type="text" />
          </Table>
          <Civilizations><Row Type="CIVILIZATION_GERMANY" /></Civilizations>
          <Civilization_BuildingClassOverrides>
            <Row CivilizationType="CIVILIZATION_GERMANY" BuildingType="BUILDING_HANSE" />
          </Civilization_BuildingClassOverrides>
          <BuildingClasses><Row ID="1" Type="BUILDINGCLASS_MARKET" DefaultBuilding="BUILDING_MARKET" /></BuildingClasses>
          <Buildings>
            <Row ID="1" Type="BUILDING_MARKET" BuildingClass="BUILDINGCLASS_MARKET" />
            <Row ID="2" Type="BUILDING_HANSE" BuildingClass="BUILDINGCLASS_MARKET" />
          </Buildings>
          <Building_ResourceYieldChanges>
            <Row BuildingType="BUILDING_HANSE" ResourceType="RESOURCE_IRON" YieldType="YIELD_GOLD" Yield="1" />
          </Building_ResourceYieldChanges>
        </GameData>"#;
        folder.edit("hexes/assets/DLC/Expansion2/Gameplay/Granary.xml", "</GameData>", rows);
        folder.run("build m.yield --out out --data-path hexes/assets").exits(0).says("proved");
        assert!(folder.read("out/Rules.sql").contains("'BUILDING_MARKET', 'RESOURCE_WHEAT'"));
    }
}

#[test]
fn a_tech_of_the_game_is_not_new_for_being_named() {
    let folder = on_files(&stage("improvement_yield", "add", "+1 gold when pottery and farm"));
    folder.run("check m.yield --deny-warnings").exits(0);
    for old in ["", "hexes/assets"] {
        let run = folder.run(&format!("diff {old} m.yield")).exits(0).says("New step");
        assert!(!run.out.contains("(new)"), "{}", run.out);
    }
}

#[test]
fn a_new_row_may_not_take_the_name_of_one_that_no_hex_depends_on() {
    on_files("add Tech {\n name like\n pottery mining\n}")
        .run("check m.yield")
        .exits(1)
        .says("duplicate_name");
}

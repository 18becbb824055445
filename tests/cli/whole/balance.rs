//! Notes on what a game's own mod adds. What it only changes gets none.

use super::findings;
use crate::common::Folder;

#[track_caller]
fn assert_notes(folder: &Folder, stack: &str, wanted: &[&str]) {
    let all = findings(folder, stack);
    let is_of_balance = |it: &&String| it.contains("best choice") || it.contains("no new map");
    let notes = Vec::from_iter(all.iter().filter(is_of_balance));
    assert!(all.iter().all(|it| !it.starts_with("error")), "{all:#?}");
    assert_eq!(notes.len(), wanted.len(), "{all:#?}");
    assert!(wanted.iter().all(|text| notes.iter().any(|it| it.contains(text))), "{all:#?}");
}

#[test]
fn unciv() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    let worker = r#"[{ "name": "Worker", "unitType": "Walker", "cost": 30, "movement": 2,
        "uniques": ["Can build [Land] improvements on tiles"] }]"#;
    folder.write("m/jsons/Units.json", worker);
    let improvement = |name: &str, uniques: &str| {
        let fields = r#""terrainsCanBeBuiltOn": ["Plains"], "turnsToBuild": 3"#;
        let text = format!(
            r#"[{{ "name": "{name}", "faith": 1, {fields}, "uniques": [{uniques}] }},
                {{ "name": "Shrine", "faith": 2, {fields} }}]"#
        );
        folder.write("m/jsons/TileImprovements.json", text);
    };
    improvement("Cairn", "");
    assert_notes(&folder, "isles --mod m", &["Cairn is never the best"]);
    improvement("Cairn", r#""[+3 Faith] <after discovering [Smelting]>""#);
    assert_notes(&folder, "isles --mod m", &[]);
    improvement("Mine", "");
    assert_notes(&folder, "isles --mod m", &[]);
}

#[test]
fn civ5() {
    const STACK: &str = "cold-farms --data-path assets";
    let folder = Folder::new().with("tests/fixtures/hexes", ".");
    folder.write("cold-farms/Farms.xml", "<GameData />");
    let sql = |text: &str| _ = folder.write("cold-farms/Granary.sql", text);
    let garden = "
        INSERT INTO Improvements (Type, RequiresFlatlandsOrFreshWater) VALUES ('IMPROVEMENT_GARDEN', 1);
        INSERT INTO Improvement_ValidTerrains VALUES ('IMPROVEMENT_GARDEN', 'TERRAIN_GRASS');
        INSERT INTO Improvement_Yields VALUES ('IMPROVEMENT_GARDEN', 'YIELD_FOOD', 1);
        INSERT INTO Builds (Type, Time, ImprovementType, PrereqTech)
          VALUES ('BUILD_GARDEN', 600, 'IMPROVEMENT_GARDEN', 'TECH_AGRICULTURE');
        INSERT INTO Unit_Builds VALUES ('UNIT_WORKER', 'BUILD_GARDEN');
        INSERT INTO BuildFeatures (BuildType, FeatureType, PrereqTech, Time, Remove)
          VALUES ('BUILD_GARDEN', 'FEATURE_FOREST', 'TECH_MINING', 400, 1);";
    sql(garden);
    assert_notes(&folder, STACK, &["garden` is never the best"]);
    sql(&format!(
        "{garden} INSERT INTO Improvement_TechYieldChanges (ImprovementType, TechType, YieldType, Yield)
         VALUES ('IMPROVEMENT_GARDEN', 'TECH_CHEMISTRY', 'YIELD_GOLD', 2);"
    ));
    assert_notes(&folder, STACK, &[]);
    sql(
        "UPDATE Improvements SET FreshWaterMakesValid = 0; UPDATE Improvement_Yields SET Yield = 0;",
    );
    assert_notes(&folder, STACK, &[]);
}

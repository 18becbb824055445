//! The Unciv reader, on a small base ruleset and extensions of our own.

mod conflicts;
mod files;
mod findings;
mod yields;

use crate::common::{Folder, Run};

fn isles() -> Folder {
    Folder::new()
        .with("tests/fixtures/unciv/isles", "isles")
        .with("tests/fixtures/unciv/spices", "spices")
}

/// The base, and an extension called `probe` with these files.
fn probe(files: &[(&str, &str)]) -> Folder {
    let folder = isles();
    for (name, text) in files {
        folder.write(&format!("probe/jsons/{name}.json"), text);
    }
    folder
}

/// An extension with a building called `hall`, whose uniques start on line 2.
fn hall(uniques: &[&str]) -> Folder {
    probe(&[("Buildings", &object("Hall", "\"cost\": 9,", uniques))])
}

/// A file of one object, with each unique on a line of its own.
fn object(name: &str, fields: &str, uniques: &[&str]) -> String {
    let lines: Vec<String> = uniques.iter().map(|unique| format!("{unique:?}")).collect();
    format!("[{{\"name\": {name:?}, {fields} \"uniques\": [\n{}\n]}}]", lines.join(",\n"))
}

fn check(folder: &Folder) -> Run {
    folder.run("check isles --mod probe --format json")
}

/// Each pair is the settings and the yield.
#[track_caller]
fn assert_yields(folder: &Folder, ruleset: &str, cases: &[(&str, &str)]) {
    for (settings, wanted) in cases {
        let found = folder.run(&format!("eval {ruleset} {settings}")).exits(0);
        assert_eq!(found.out.trim_end(), *wanted, "at {settings}");
    }
}

const PROBE: &str = "isles --mod probe";

#[test]
fn the_fixtures_are_clean_and_import_as_they_are() {
    let folder = isles();
    folder.run("check isles --deny-warnings").exits(0).says("isles: ok");
    folder.run("check isles --mod spices --deny-warnings").exits(0);
    folder.run("import isles --out out").exits(0);
    folder.run("fmt --check out").exits(0);
    folder.run("check out --deny-warnings").exits(0);
    folder.run("diff isles out --exit-code").exits(0);
}

#[test]
fn explanations_point_into_the_files() {
    let explained = isles().run("eval isles barley farm river canals maltings food --explain");
    let shown =
        explained.exits(0).says("maltings_barley_food").says("isles/jsons/Buildings.json:3");
    shown.says("farm_on_fresh_water_food_after_canals").says("isles/jsons/TileImprovements.json:4");
}

#[test]
fn a_yield_mod_can_change_cells_and_stages() {
    let folder = isles();
    let text = "extends \"isles\"\nadd Resource {\nname like food\nzinc tin 3\n}\n\
                patch yield {\nremove maltings_barley_gold\n}\n";
    folder.write("zinc.yield", text);
    let cases = [
        ("hill zinc smelting food", "3"),
        ("hill zinc food", "0"),
        ("hill zinc mine smelting tinners production", "7"),
        ("barley maltings gold", "0"),
    ];
    assert_yields(&folder, "zinc.yield", &cases);
}

#[test]
fn an_extension_finds_its_base_or_says_how() {
    let folder =
        isles().with("tests/fixtures/unciv/isles/jsons", "game/jsons/Civ V - Gods & Kings");
    folder.run("check spices").exits(1).says("BASE --mod spices").says("--data-path BASE");
    for path in ["isles", "isles/jsons", ".", "game"] {
        let ruleset = format!("spices/jsons --data-path {path}");
        folder.run(&format!("check {ruleset} --deny-warnings")).exits(0).says("spices: ok");
        assert_yields(&folder, &ruleset, &[("barley food", "3")]);
    }
    folder.run("diff spices --data-path isles --exit-code").exits(1).says("Barley: food 1 → 2");

    let folder = isles().with("tests/fixtures/unciv/isles", "Other-Isles");
    folder.edit(
        "Other-Isles/jsons/Terrains.json",
        "\"food\": 1, \"production",
        "\"food\": 5, \"production",
    );
    folder.run("check spices --data-path .").exits(1).says("could extend `Other-Isles` or `isles`");
    folder.write("spices/jsons/ModOptions.json", r#"{"uniques": ["Mod requires [Other Isles]"]}"#);
    assert_yields(&folder, "spices --data-path .", &[("barley food", "7")]);
}

#[test]
fn a_base_ruleset_stands_alone() {
    let folder = isles().with("tests/fixtures/unciv/isles", "second");
    folder
        .run("check isles --mod spices --mod second")
        .exits(0)
        .says("`isles + spices` is not used");
    assert_yields(&folder, "isles --mod spices --mod second", &[("barley food", "2")]);
    folder.write("empty/jsons/ModOptions.json", "{isBaseRuleset: TRUE}");
    folder.run("check empty").exits(1).says("at least one terrain");
}

#[test]
fn an_extension_replaces_whole_objects_and_removes_others() {
    let cases = [
        ("barley farm food", "4"),
        ("grove pepper spice_hall culture", "1"),
        ("hill grove pepper spice_hall culture", "0"),
    ];
    assert_yields(&isles(), "isles --mod spices", &cases);
    isles().run("eval isles --mod spices beliefs=tides faith").exits(2);

    let branch = r#"[{name: Devotion, era: Dawn, policies: [{name: Hermits}, {name: Last}]}]"#;
    let options = r#"{buildingsToRemove: [All], nationsToRemove: [Seafaring], policiesToRemove: [Hermits, Pilgrims]}"#;
    let hall = object("Hall", "cost: 9,", &["[+1 Gold] from every [Farm]"]);
    let global = r#"{"uniques": ["[+2 Gold] from every [Farm]"]}"#;
    let folder = probe(&[
        ("Policies", branch),
        ("ModOptions", options),
        ("Buildings", &hall),
        ("GlobalUniques", global),
    ]);
    folder.write("isles/jsons/GlobalUniques.json", global.replace("+2", "+4"));
    assert_eq!(check(&folder).findings(), [""; 0], "{}", check(&folder).out);
    assert_yields(
        &folder,
        PROBE,
        &[("farm hall gold", "7"), ("shrine devotion_complete faith", "2")],
    );
    for gone in ["buildings=maltings", "nation=tinners", "policies=pilgrims", "policies=hermits"] {
        folder.run(&format!("eval {PROBE} {gone} food")).exits(2);
    }
}

#[test]
fn only_legal_tiles_are_evaluated() {
    let folder = isles();
    for (settings, reason) in [
        ("coast hill", "lies only on the terrains"),
        ("crag giants_stair grove", "lies only on the terrains"),
        ("coast barley", "found only where"),
        ("tin", "found only where"),
        ("coast river", "only land"),
        ("coast road=road", "a road needs land"),
        ("crag city city_center", "passable land"),
        ("city", "`city_center` go together"),
        ("grove city city_center", "clears every feature"),
        ("grove farm river", "unless it is listed"),
        ("hill farm", "not listed for this tile"),
        ("hill mine", "needs a resource"),
        ("hill shrine", "Cannot be built on [Rough terrain] tiles"),
    ] {
        folder.run(&format!("eval isles {settings} food")).exits(1).says(reason);
    }
    assert_yields(
        &folder,
        "isles --mod spices",
        &[("hill farm lakeside food", "1"), ("pepper gold", "2")],
    );

    let reef = r#"[{name: Reef, type: TerrainFeature, uniques: ["Only [Pier] improvements may be built on this tile"]}]"#;
    let uniques =
        ["Must be next to [Coast]", "Cannot be built on [All] tiles <before discovering [Canals]>"];
    let pier = object("Pier", "terrainsCanBeBuiltOn: [Land], gold: 1,", &uniques);
    let folder = probe(&[("Terrains", reef), ("TileImprovements", &pier)]);
    assert_yields(
        &folder,
        PROBE,
        &[("reef pier coastal gold", "1"), ("pier adjacent_coast=2 gold", "1")],
    );
    for (settings, reason) in [
        ("pier", "Must be next to"),
        ("reef shrine", "Only [Pier]"),
        ("reef hill", "on one another"),
    ] {
        folder.run(&format!("eval {PROBE} {settings} food")).exits(1).says(reason);
    }
}

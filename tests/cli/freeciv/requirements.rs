//! What requirements come to on a tile.

use super::{Tiny, table};

fn adding_five(rows: &[&str]) -> Tiny {
    Tiny::new().with_effect("Output_Add_Tile", 5, rows)
}

#[test]
fn some_are_the_same_on_every_tile() {
    for (row, food) in [
        ("None, Anything, Player", "7"),
        ("Tech, None, Player", "7"),
        ("not Tech, None, Player", "2"),
        ("CityTile, Claimed, Local", "7"),
        ("MaxUnitsOnTile, 0, Local", "7"),
        ("not Action, Attack, Local", "7"),
        ("UnitFlag, Settlers, Local", "2"),
        ("not UnitFlag, Settlers, Local", "2"),
        ("not Building, King's Beacon, Local", "2"),
        ("not DiplRel, War, Local", "2"),
        ("not CityTile, Centre, Local", "2"),
    ] {
        let tiny = adding_five(&[row]);
        assert_eq!(tiny.value("food"), food, "{row}");
        let findings = tiny.findings();
        let complaints = findings.iter().filter(|one| !one.starts_with("note"));
        assert_eq!(complaints.count(), usize::from(food == "2"), "{row}: {findings:?}");
    }
}

#[test]
fn a_name_may_have_a_context_or_be_a_bare_number() {
    adding_five(&["Extra, ?insects:Bees, Local"]).gives(&[("bees food", "7"), ("food", "2")]);
    let tiny = adding_five(&["MinSize, 3, City"]).edit("more", "\"3\"", "3");
    tiny.gives(&[("city_size=3 food", "7"), ("city_size=2 food", "2")]);
}

#[test]
fn thresholds_on_one_quantity_are_one_input() {
    let years = adding_five(&["MinYear, -5000, World"]);
    let years = years.with_effect("Output_Add_Tile", 20, &["MinYear, 5000, World"]);
    years.gives(&[("food", "7"), ("year=-5001 food", "2"), ("year=5000 food", "27")]);
    years.0.write("mod.yield", "extends \"tiny\"\nlet is_late = year < 5000\n");
    years.0.run("check mod.yield").exits(0);
    let impossible = adding_five(&["MinCulture, 9, City", "not MinCulture, 4, City"]).findings();
    assert!(impossible[0].starts_with("warning never_runs"), "{impossible:?}");
    adding_five(&["MinSize, 3, City"]).gives(&[("city_size=255 food", "7")]);
    adding_five(&["MinSize, 3, Traderoute"]).gives(&[
        ("food", "2"),
        ("city_size=3 food", "7"),
        ("traderoute_size=3 food", "7"),
    ]);
}

#[test]
fn a_wider_range_takes_in_the_narrower_ones() {
    let tiny = adding_five(&["TerrainClass, Oceanic, Adjacent"]).with_effect(
        "Output_Add_Tile",
        20,
        &["TerrainClass, Oceanic, CAdjacent"],
    );
    tiny.gives(&[
        ("food", "2"),
        ("adjacent_terrainclass_oceanic food", "7"),
        ("cadjacent_terrainclass_oceanic food", "27"),
        ("open_sea food", "26"),
    ]);
}

#[test]
fn a_wonder_elsewhere_is_an_input_only_where_an_effect_turns_on_it() {
    let wide = "Building, King's Beacon, Player";
    assert_eq!(adding_five(&[wide]).findings(), [""; 0]);
    let tiny = adding_five(&[wide, "not Building, King's Beacon, City"]);
    tiny.gives(&[("kings_beacon food", "2"), ("player_building_kings_beacon food", "7")]);
    tiny.0.run("check tiny --deny-warnings").exits(0);
}

#[test]
fn made_inputs_share_one_note() {
    let tiny = adding_five(&["MinSize, 5, City", "Nation, Islander, Player"]);
    assert_eq!(tiny.findings(), ["note extra_input: \"MinSize\", \"5\", \"City\""]);
    tiny.0.run("check tiny").says("`city_size` and `player_nation_islander`");
    tiny.gives(&[("city_size=5 player_nation_islander food", "7"), ("city_size=5 food", "2")]);
    let tiny = tiny.edit("more", "Islander", "Ilander");
    tiny.0.run("check tiny").exits(1).says("did you mean `Islander`?");
}

#[test]
fn obsolescence_is_tested_on_the_citys_own_tile() {
    let obsolete_by = |row: &str| {
        let tiny = Tiny::new();
        let text = tiny.0.read("tiny/buildings.ruleset");
        let start = text.split("obsolete_by").next().unwrap();
        tiny.0
            .write("tiny/buildings.ruleset", format!("{start}{}\n", table("obsolete_by", &[row])));
        tiny
    };
    obsolete_by("Extra, Road, Local").gives(&[
        ("kings_beacon road shield", "2"),
        ("kings_beacon center_local_extra_road shield", "1"),
        ("kings_beacon city_center bees trade", "4"),
        ("kings_beacon city_center bees road trade", "4"),
    ]);
    obsolete_by("not Terrain, Thicket, Adjacent").gives(&[
        ("kings_beacon shield", "1"),
        ("kings_beacon adjacent_terrain_thicket shield", "2"),
        ("kings_beacon thicket shield", "3"),
        ("kings_beacon thicket outer_tile shield", "2"),
    ]);
    obsolete_by("not Building, King's Beacon, City").value("kings_beacon shield");
}

#[test]
fn an_effect_that_no_legal_tile_meets_is_found_beside_errors() {
    let rows = ["Extra, Mine, Local", "Extra, Irrigation, Local"];
    let findings = adding_five(&rows).findings();
    assert!(findings.len() == 1 && findings[0].starts_with("warning never_runs: [effect_"));
    let findings = adding_five(&rows).edit("terrain", "\"Land\"", "\"Lnad\"").findings();
    assert!(findings[0].starts_with("warning never_runs"), "{findings:?}");
    assert_eq!(findings[1..], ["lost game_name: class = \"Lnad\""]);
}

#[test]
fn lists_that_the_loader_refuses() {
    for (rows, outcome) in [
        (&["OutputType, Food, Local", "OutputType, Trade, Local"][..], "refused game_value"),
        (&["Terrain, Meadow, Local", "TerrainClass, Land, Local"], "refused game_value"),
        (&["Tech, Radio, Player", "not Tech, Radio, Player"], "refused game_value"),
        (&["DiplRel, War, Player", "not DiplRel, War, World"], "refused game_value"),
        (&["MinCalFrag, 1, World"], "refused game_value"),
        (&["Gov, Council, City"], "lost game_value"),
        (&["MinSize, 0, City"], "lost game_value"),
        (&["RoadFlag, Rivr, Local"], "lost game_name"),
        (&["CityStatus, Celebration, City"], "lost game_name"),
    ] {
        let mut findings = adding_five(rows).findings();
        findings.retain(|one| !one.starts_with("note"));
        assert!(findings.len() == 1 && findings[0].starts_with(outcome), "{rows:?}: {findings:?}");
    }
    // On an effect that is not about tiles, they stop nothing but `check`.
    for row in ["UnitClass, Wlaker, Local", "AI, Clever, Player", "UnitFlag, Mounted, City"] {
        let findings = Tiny::new().with_effect("Make_Content", 1, &[row]).findings();
        assert!(findings.len() == 1 && findings[0].starts_with("refused"), "{row}: {findings:?}");
    }
    let surviving = adding_five(&["not Tech, Radio, Player"]).edit(
        "more",
        "\"present\"\n\"T",
        "\"survives\"\n\"T",
    );
    let surviving = surviving.edit("more", "\"Player\", FALSE", "\"Player\", TRUE");
    assert_eq!(surviving.findings(), ["refused game_value: \"Tech\", \"Radio\", \"Player\", TRUE"]);
}

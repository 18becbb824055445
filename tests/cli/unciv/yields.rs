//! The engine's order of operations, its filters and its conditionals.

use super::{PROBE, assert_yields, hall, isles, object, probe};

#[test]
fn layers_resources_and_works_add_up_in_the_engines_order() {
    let cases = [
        ("plains food", "1"),
        ("grove food", "2"),
        ("grove hill food", "1"),
        ("grove hill production", "2"),
        ("crag giants_stair faith", "4"),
        ("river gold", "2"),
        ("hill tin mine production", "3"),
        ("hill tin mine smelting tinners production", "7"),
        ("barley farm maltings food", "5"),
        ("farm canals food", "2"),
        ("farm canals lakeside food", "3"),
        ("hill city city_center food", "2"),
        ("golden_age gold", "0"),
        ("coast golden_age gold", "2"),
        ("coast tides era=noon faith", "1"),
        ("shrine adjacent_water=3 faith", "5"),
        ("shrine coastal lakeside faith", "4"),
        ("shrine coastal devotion_complete faith", "9/2"),
        // A nullifier leaves the river, the resource and the civilization's bonuses.
        ("hill ash production", "0"),
        ("ash barley farm maltings food", "2"),
        ("ash river gold", "2"),
    ];
    assert_yields(&isles(), "isles", &cases);
}

#[test]
fn a_bonus_goes_to_the_first_line_that_matches_and_takes_its_percentage() {
    let folder = hall(&[
        "[+1 Science] from every [non-[Grove]]",
        "[+2 Culture] from every [{Farm} {Plains}]",
        "[+4 Culture] from every [Farm]",
        "[+100]% [Culture] from every [Farm]",
        "[+50]% Yield from every [River]",
        "[-200]% [Food] from every [Coast]",
    ]);
    let cases = [
        ("hall grove science", "0"),
        ("hall grove road=road science", "1"),
        ("hall grove ash farm river science", "0"),
        ("hall science", "1"),
        ("hall farm culture", "10"),
        ("hall farm river culture", "11"),
        ("hall ash farm river culture", "9"),
        ("hall river golden_age gold", "9/2"),
        ("hall river city city_center food", "3"),
        ("hall coast food", "-1"),
    ];
    assert_yields(&folder, PROBE, &cases);
}

#[test]
fn a_line_with_the_improvements_name_takes_its_percentage() {
    let grove = object("Grove", "food: 4, terrainsCanBeBuiltOn: [Grove],", &[]);
    let hall = object("Hall", "", &["[+100]% Yield from every [Grove]"]);
    let folder = probe(&[("TileImprovements", &grove), ("Buildings", &hall)]);
    assert_yields(&folder, PROBE, &[("hall features=grove improvement=grove food", "11")]);
}

#[test]
fn the_first_minimum_that_applies_replaces_the_citys() {
    let uniques = [
        "Ensures a minimum tile yield of [+3 Gold] <in [Hill] tiles>",
        "Ensures a minimum tile yield of [+5 Food] <in [River] tiles>",
    ];
    let folder = probe(&[("TileImprovements", &object("City center", "", &uniques))]);
    let cases = [
        ("food", "2"),
        ("river food", "5"),
        ("hill river food", "0"),
        ("hill gold", "3"),
        ("ash river food", "2"),
    ];
    assert_yields(&folder, &format!("{PROBE} city city_center"), &cases);
}

#[test]
fn a_features_uniques_count_only_while_it_does() {
    let terrains = r#"[
        {name: Moss, type: TerrainFeature, science: 1, occursOn: [Plains], uniques: ["[+2 Science]"]}
        {name: Dune, type: TerrainFeature, occursOn: [Plains, Moss], science: 10}
        {name: Salt, type: TerrainFeature, occursOn: [Plains, Moss], overrideStats: true}
        {name: Fog, type: TerrainFeature, occursOn: [Plains, Moss],
         uniques: ["Nullifies all other stats this tile provides <before discovering [Canals]>"]}
    ]"#;
    let cases = [
        ("moss", "3"),
        ("moss dune", "13"),
        ("moss salt", "0"),
        ("moss fog", "0"),
        ("moss fog canals", "3"),
    ];
    assert_yields(&probe(&[("Terrains", terrains)]), &format!("{PROBE} science"), &cases);
}

/// Each case is a filter, settings at which it matches, and settings at which it does not.
#[test]
fn each_word_of_a_tile_filter() {
    for (filter, matches, misses) in [
        ("Land", "hill", "coast"),
        ("Coastal", "coastal", "lakeside"),
        ("Fresh Water", "lakeside", "lakes"),
        ("Fresh water", "lakes", "river"),
        ("Open terrain", "grove", "hill grove"),
        ("Rough terrain", "hill grove", "grove"),
        ("Featureless", "crag giants_stair", "grove"),
        ("Terrain Feature", "grove", "crag giants_stair"),
        ("Impassable", "crag", "hill"),
        ("resource", "hill tin smelting", "hill tin"),
        ("Tin", "hill tin smelting", "hill tin"),
        ("Bonus resource", "barley", "hill tin smelting"),
        ("improved", "farm", "road=road"),
        ("unimproved", "road=road", "farm"),
        ("Improvement", "road=road", "hill"),
        ("All Road", "road=road", "farm"),
        ("Great", "shrine", "farm"),
        ("worked", "", "city city_center"),
        ("pillaged", "pillaged", ""),
        ("Seafaring", "tinners", ""),
        ("{your} {non-[Hill]}", "", "hill"),
    ] {
        let folder = hall(&[&format!("[+1 Science] from every [{filter}]")]);
        assert_yields(&folder, &format!("{PROBE} hall science"), &[(matches, "1"), (misses, "0")]);
    }
}

#[test]
fn without_a_civilization_a_hidden_resource_is_known_only_by_name() {
    let folder = hall(&[
        "[+1 Science] from [Hill] tiles without [Tin] [in all cities]",
        "[+1 Culture] from [Hill] tiles without [Strategic resource] [in all cities]",
    ]);
    let cases = [("science", "1"), ("tin science", "0"), ("tin smelting culture", "1")];
    assert_yields(&folder, &format!("{PROBE} hall hill"), &cases);
}

/// The same for conditionals. Whatever the standard inputs don't tell is an input of its own.
#[test]
fn each_kind_of_conditional() {
    for (conditional, holds, fails) in [
        ("before discovering [Canals]", "", "canals"),
        ("after discovering [Dawn]", "smelting", ""),
        ("after adopting [Tides]", "tides", "devotion"),
        ("starting from the [Noon]", "era=noon", ""),
        ("if [Maltings] is constructed", "maltings", ""),
        ("in cities without a [Maltings]", "", "maltings"),
        ("for [non-[Seafaring]] Civilizations", "", "tinners"),
        ("in tiles without [Hill]", "", "hill"),
        ("with [2] to [3] neighboring [Farm] tiles", "adjacent_farm=3", "adjacent_farm=4"),
        ("in tiles adjacent to [River] tiles", "river", ""),
        ("within [1] tiles of a [Lakes]", "lakeside", "coastal"),
        ("within [3] tiles of a [Hill]", "hill", ""),
        ("within [3] tiles of a [Hill]", "hill_within_3", ""),
        ("when not at war", "", "at_war"),
        ("while the empire is happy", "", "happiness_reserve=-1"),
        ("with [Tin]", "tin_stock=1", "hill tin mine smelting"),
        ("when above [5000] [Gold]", "gold_reserve=5001", "gold_reserve=5000"),
        (
            "when above [10] [Gold]> <(modified by game speed)",
            "gold_reserve=11",
            "gold_reserve=15 speed=epic",
        ),
        ("on [Standard] game speed", "", "speed=quick"),
        ("on [King] difficulty or higher", "difficulty=deity", ""),
        ("after turn number [600]", "turn=600", "turn=599"),
        ("after founding a Pantheon", "tides", ""),
        ("after founding a religion", "religion_stage=2", "tides"),
        ("in cities with at least [3] [Population]", "population=3", ""),
        ("in [Coastal] cities", "coastal_city", "coastal"),
        ("in [Coastal] cities", "city city_center coastal", "city city_center coastal_city"),
        ("when number of [[All] Buildings] is more than [1]", "maltings", ""),
        ("for [10] turns> <upon entering a Golden Age", "hall_timed", "golden_age"),
    ] {
        let folder =
            hall(&[&format!("[+1 Science] from every [Land] <{conditional}> <hidden from users>")]);
        assert_yields(&folder, &format!("{PROBE} hall science"), &[(holds, "1"), (fails, "0")]);
    }
}

#[test]
fn multipliers_count_things_and_formulas_round_to_nearest() {
    for (multiplier, settings, wanted) in [
        ("for every adjacent [Farm]", "adjacent_farm=3", "6"),
        ("for every [Cities]> <for every [3]", "cities=2", "12"),
        ("for every [2] [Tin]", "tin_stock=5", "4"),
        ("for every [[Era number]/2]", "era=noon", "2"),
        ("for every [([Cities] + 1) ^ 2 % 5]", "cities=2", "8"),
        ("for every [max(Cities - 3, -1)]", "", "0"),
        ("for every [Owned [Plains] Tiles]", "other_owned_plains_tiles=2", "6"),
        ("for every [Researched [All] Technologies]", "canals smelting", "4"),
        ("for every [sqrt([Cities])]", "sqrt_cities=3", "6"),
    ] {
        let folder = hall(&[&format!("[+2 Science] from every [Land] <{multiplier}>")]);
        assert_yields(&folder, &format!("{PROBE} hall science"), &[(settings, wanted)]);
    }
}

#[test]
fn uniques_come_from_stocks_city_states_speeds_and_timed_effects() {
    let bonus = |number: u32| format!("\"[+{number} Science] from every [Land]\"");
    let nations = "[{name: Ur, cityStateType: Wise}, {name: Uruk, cityStateType: Wise}]";
    let folder = probe(&[
        ("TileResources", &format!("[{{name: Ink, uniques: [{}]}}]", bonus(1))),
        ("CityStateTypes", &format!("[{{name: Wise, allyBonusUniques: [{}]}}]", bonus(2))),
        ("Nations", nations),
        ("Speeds", &format!("[{{name: Epic, uniques: [{}]}}]", bonus(8))),
        (
            "Units",
            &object(
                "Sage",
                "",
                &["[+16 Science] from every [Land] <for [5] turns> <by consuming this unit>"],
            ),
        ),
    ]);
    let cases = [
        ("", "0"),
        ("ink_stock=3", "1"),
        ("wise_allies=2", "4"),
        ("speed=epic", "8"),
        ("sage_timed", "16"),
    ];
    assert_yields(&folder, &format!("{PROBE} science"), &cases);
}

#[test]
fn an_object_may_share_its_name_with_an_input() {
    let unique = "[+1 Gold] from every [River] <during a Golden Age>";
    let folder = probe(&[
        ("Buildings", &object("Golden Age", "", &[unique])),
        ("Nations", "[{name: River}]"),
    ]);
    let cases =
        [("buildings=golden_age river=yes golden_age=yes gold", "4"), ("nation=river gold", "0")];
    assert_yields(&folder, PROBE, &cases);
}

#[test]
fn the_neighbours_that_share_a_river_or_a_lake_count() {
    for (filter, cases) in [
        (
            "Fresh Water",
            [("", "0"), ("river", "1"), ("lakeside", "2"), ("river adjacent_fresh_water=4", "4")],
        ),
        (
            "River",
            [
                ("", "0"),
                ("river adjacent_river=1", "1"),
                ("lakeside", "0"),
                ("adjacent_river=3", "3"),
            ],
        ),
        ("Fresh water", [("", "0"), ("river", "0"), ("lakeside", "1"), ("coastal", "0")]),
        (
            "{River} {Hill}",
            [("", "0"), ("river", "0"), ("hill river", "0"), ("adjacent_river_hill=2", "2")],
        ),
    ] {
        let folder =
            hall(&[&format!("[+1 Science] from every [Land] <for every adjacent [{filter}]>")]);
        assert_yields(&folder, &format!("{PROBE} hall science"), &cases);
    }
    let beside = |filter: &str| {
        hall(&[&format!(
            "[+1 Science] from every [Land] <with [1] to [6] neighboring [{filter}] tiles>"
        )])
    };
    for folder in ["Fresh Water", "River"].map(beside) {
        let cases = [("river", "1"), ("", "0"), ("river isolated", "0")];
        assert_yields(&folder, &format!("{PROBE} hall science"), &cases);
        folder.run(&format!("check {PROBE} --deny-warnings")).exits(0);
    }
    assert_yields(
        &beside("{River} {Hill}"),
        &format!("{PROBE} hall science"),
        &[("hill river", "0")],
    );
    beside("Fresh water")
        .run(&format!("check {PROBE}"))
        .says("only lakes and oases, and not a river");
}

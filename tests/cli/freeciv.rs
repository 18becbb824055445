//! The Freeciv reader, on small files of our own.

use crate::common::Folder;

fn games() -> Folder {
    Folder::new().with("tests/fixtures", ".")
}

#[test]
fn it_follows_the_engines_order() {
    let folder = games();
    let cases = [
        ("irrigation food", 3),
        ("irrigation tyranny food", 2),
        ("irrigation tyranny celebrating food", 3),
        ("bees road kings_beacon trade", 5),
        ("bees road kings_beacon radio trade", 4),
        ("city_center shield", 2),
    ];
    cases.into_iter().for_each(|(settings, value)| {
        assert_eq!(
            folder.run(&format!("eval tiny {settings}")).out,
            format!("{value}\n"),
            "{settings}"
        )
    });
    folder
        .run("eval tiny bees kings_beacon trade --explain")
        .says("effect_beacon")
        .says("tiny/more.ruleset:1")
        .says("tiny/terrain.ruleset:28");
    folder.run("eval tiny irrigation mine").exits(1).says("can't share a tile");
    folder.run("eval tiny open_sea road").exits(1);
    folder.run("check tiny --deny-warnings").exits(0).says("units, combat");
}

#[test]
fn format_3_2_has_the_tile_range_and_a_penalty_that_ignores_celebration() {
    let folder = games();
    assert_eq!(
        folder
            .edit("tiny/terrain.ruleset", "3.0", "3.2")
            .edit("tiny/terrain.ruleset", "road_time", "irrigation_time = 1\nroad_time")
            .run("check tiny --format json")
            .findings(),
        ["game_quirk:6"]
    );
    assert_eq!(
        folder
            .edit("tiny/effects.ruleset", "\"Local\"", "\"Tile\"")
            .run("eval tiny irrigation tyranny celebrating food")
            .out,
        "2\n"
    );
}

#[test]
fn mistakes_are_all_found_in_one_run_at_their_lines() {
    let folder = games();
    folder
        .edit("tiny/terrain.ruleset", "food = 2", "fod = 2")
        .edit("tiny/terrain.ruleset", "shield = 1", "shield = -1")
        .edit("tiny/terrain.ruleset", "trade = 3", "trade = \"3\"");
    folder
        .edit("tiny/terrain.ruleset", "food = 1\n", "food = 1\nfood = 2\n")
        .edit("tiny/effects.ruleset", "100", "1.5")
        .edit("tiny/effects.ruleset", "\"Player\"", "Player");
    folder
        .edit("tiny/effects.ruleset", "\"Irrigation\", ", "\"Irrigation, ")
        .edit("tiny/more.ruleset", "Inc_Tile", "Inc_Tiel")
        .edit("tiny/more.ruleset", "\"City\"", "\"Town\"");
    let expected = "game_value:3 game_syntax:6 game_syntax:14 game_name:2 game_name:4 game_name:7 game_value:8 game_syntax:21 game_value:29";
    assert_eq!(folder.run("check tiny --format json").exits(1).findings().join(" "), expected);
}

#[test]
fn requirements_are_proved_dead_or_become_inputs() {
    let effect = |rows: &str| {
        format!(
            "[effect_new]\ntype = \"Output_Add_Tile\"\nreqs = {{ \"type\", \"name\", \"range\"\n{rows}\n}}\n"
        )
    };
    let folder = games();
    folder.write(
        "tiny/more.ruleset",
        effect("\"Extra\", \"Mine\", \"Local\"\n\"Extra\", \"Irrigation\", \"Local\""),
    );
    assert_eq!(folder.run("check tiny --format json").findings(), ["never_runs:1"]);
    folder.write(
        "tiny/more.ruleset",
        effect("\"MinSize\", \"5\", \"City\"\n\"TerrainClass\", \"Oceanic\", \"Adjacent\""),
    );
    assert_eq!(
        folder.run("check tiny --deny-warnings --format json").exits(0).findings(),
        ["extra_input:4", "extra_input:5"]
    );
    assert_eq!(folder.run("eval tiny food city_size=5 adjacent_terrainclass_oceanic").out, "3\n");
    assert_eq!(folder.run("eval tiny food city_size=4 adjacent_terrainclass_oceanic").out, "2\n");
}

#[test]
fn dead_effects_are_found_in_the_same_run_as_errors() {
    let folder = games();
    folder.edit("tiny/terrain.ruleset", "food = 2", "fod = 2");
    folder.edit(
        "tiny/more.ruleset",
        "\"OutputType\", \"Food\", \"Local\", FALSE",
        "\"Terrain\", \"Meadow\", \"Local\"\n\"Terrain\", \"Open Sea\", \"Local\"",
    );
    assert_eq!(
        folder.run("check tiny --format json").exits(1).findings(),
        ["never_runs:1", "game_name:7"]
    );
}

#[test]
fn slips_get_one_finding_each() {
    let cases = [
        ("terrain", "[road_road]", "[raod_road]", "game_quirk:40"),
        (
            "effects",
            "\"Extra\", \"Irrigation\", \"Local\"",
            "\"MinYear\", \"abc\", \"World\"",
            "game_value:6",
        ),
        ("effects", "    }\n", "", "game_syntax:4"),
        ("terrain", "conflicts", "conflict", "game_name:33"),
        ("terrain", "[terrain_sea]", "[terrain_sea", "game_syntax:17"),
        ("buildings", "obsolete_by", "obsoleted_by", "game_name:4"),
        ("game", "[civstyle]", "[civstyl]", "game_quirk:1"),
        ("effects", "100", "99999999999", "game_value:3"),
    ];
    for (file, right, wrong, finding) in cases {
        let folder = games();
        folder.edit(&format!("tiny/{file}.ruleset"), right, wrong);
        assert_eq!(folder.run("check tiny --format json").findings(), [finding], "{wrong}");
    }
    games().edit("tiny/effects.ruleset", "    }\n", "").run("check tiny").says("never closed");
}

#[test]
fn includes_are_found_along_the_data_path() {
    let folder = games();
    folder
        .edit("tiny/effects.ruleset", "tiny/more", "far/more")
        .write("data/far/more.ruleset", folder.read("tiny/more.ruleset"));
    folder.run("check tiny").exits(1).says("--data-path");
    folder.run("check tiny --data-path data").exits(0);
    folder
        .write("data/far/more.ruleset", "*include \"far/more.ruleset\"\n")
        .run("check tiny --data-path data")
        .exits(1)
        .says("includes itself");
}

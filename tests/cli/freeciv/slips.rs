//! Slips in a ruleset's files, and what comes of each.

use super::{Tiny, table};

#[test]
fn each_gets_one_finding_at_its_line() {
    let cases = [
        ("terrain", "food = 2", "fod = 2", "error game_name: fod = 2"),
        ("terrain", "food = 2", "food = \"2\"", "error game_value: food = \"2\""),
        ("terrain", "food = 2", "food bonus = 2", "warning game_quirk: food bonus = 2"),
        ("terrain", "food = 2", "food = 2\nfood = 3", "lost game_syntax: food = 3"),
        ("terrain", "food = 2", "food = 2%", "lost game_syntax: food = 2%"),
        ("terrain", "shield = 1", "shield = -1", "error game_value: shield = -1"),
        ("terrain", "_(\"Meadow\")", "_(\"Meadow\"", "warning game_quirk: name = _(\"Meadow\""),
        ("terrain", "base_time = 1\n", "", "refused game_value: [terrain_meadow]"),
        ("terrain", "base_time = 1", "base_tmie = 1", "refused game_name: base_tmie = 1"),
        ("terrain", "base_time = 1", "base_time = one", "refused game_syntax: base_time = one"),
        ("terrain", "road_time = 2", "road_time = 7000", "refused game_value: road_time = 7000"),
        ("terrain", "\"t\"", "\"m\"", "refused game_value: identifier = \"m\""),
        ("terrain", "identifier = \"b\"\n", "", "refused game_value: [resource_bees]"),
        (
            "terrain",
            "= \"Thicket\"\nt",
            "= \"Thikcet\"\nt",
            "refused game_name: transform_result = \"Thikcet\"",
        ),
        ("terrain", "\"NoCities\"", "\"NoCity\"", "refused game_name: flags = \"NoCity\""),
        (
            "terrain",
            "causes = \"Road\"",
            "causes = \"Raod\"",
            "refused game_name: causes = \"Raod\"",
        ),
        (
            "terrain",
            "causes = \"Road\"",
            "causes = \"Hut\"",
            "refused game_value: causes = \"Hut\"",
        ),
        ("terrain", "\"Infra\"", "\"Works\"", "refused game_name: category = \"Works\""),
        ("terrain", "resources = \"Bees\"\n", "", "warning game_quirk: name = \"Bees\""),
        ("terrain", "conflicts", "conflict", "error game_name: conflict = \"Mine\""),
        ("terrain", "[terrain_sea]", "[terrain_sea", "lost game_syntax: [terrain_sea"),
        ("terrain", "igter_cost = 3", "igter_cost = 0", "refused game_value: igter_cost = 0"),
        ("effects", "    }\n", "", "refused game_syntax: reqs ="),
        (
            "effects",
            "\"Local\"\n    }",
            "\"Local\" }",
            "refused game_syntax: \"Extra\", \"Irrigation\", \"Local\" }",
        ),
        (
            "effects",
            "\"Irrigation\", ",
            "\"Irrigation, ",
            "lost game_syntax: \"Extra\", \"Irrigation, \"Local\"",
        ),
        ("effects", "\"Player\"", "Player", "lost game_syntax: reqs0.range = Player"),
        ("effects", "100", "4294967396", "error game_value: value = 4294967396"),
        ("effects", "[effect_tyranny]", "[effect tyranny]", "error game_syntax: [effect tyranny]"),
        (
            "effects",
            "Defend_Bonus",
            "Fortify_Defense_Bonus",
            "refused game_name: type = \"Fortify_Defense_Bonus\"",
        ),
        (
            "effects",
            "[datafile]\n",
            "\u{feff}[datafile]\n",
            "refused game_syntax: \u{feff}[datafile]",
        ),
        ("more", "Inc_Tile", "Inc_Tiel", "lost game_name: type = \"Output_Inc_Tiel\""),
        ("more", "       }\n", "       }", "refused game_syntax: }"),
        (
            "buildings",
            "obsolete_by",
            "obsoleted_by",
            "error game_name: obsoleted_by = { \"type\", \"name\", \"range\"",
        ),
        ("game", "[civstyle]", "[civstyl]", "error game_name: [civstyl]"),
        ("game", "= 2\n", "= 2", "warning game_quirk: min_city_center_shield = 2"),
        (
            "game",
            "= 2\n",
            "= 2\n[about]\ndescription = *tiny/README*\n",
            "refused game_file: description = *tiny/README*",
        ),
        ("units", "move_rate = 3", "move_rate 3", "refused game_syntax: move_rate 3"),
    ];
    for (file, right, wrong, finding) in cases {
        assert_eq!(Tiny::new().edit(file, right, wrong).findings(), [finding], "{wrong}");
    }
}

#[test]
fn they_are_all_found_in_one_run() {
    let tiny = Tiny::new()
        .edit("terrain", "food = 2", "fod = 2")
        .edit("terrain", "food = 1\n", "food = 1\nfood = 2\n")
        .edit("effects", "100", "1.5")
        .edit("effects", "\"Irrigation\", ", "\"Irrigation, ")
        .edit("more", "Inc_Tile", "Inc_Tiel");
    assert_eq!(tiny.findings().len(), 5);
}

#[test]
fn where_the_server_goes_on_so_do_we() {
    for (file, right, wrong, words, value) in [
        ("terrain", "food = 2", "fod = 2", "food", "0"),
        ("terrain", "shield = 1", "shield = -1", "shield", "-1"),
        ("effects", "value = 100", "value = \"100\"", "irrigation food", "2"),
        ("effects", "100", "4294967396", "irrigation food", "3"),
        (
            "effects",
            "\"Irrigation\", \"Local\"",
            "\"Irrigation\", \"Tile\"",
            "irrigation food",
            "3",
        ),
        ("effects", "\"Irrigation\", \"Local\"", "\"Irrigation\", \"Local\", FALSE", "food", "2"),
        ("effects", "reqs0.type", "reqs1.type", "irrigation food", "2"),
        ("governments", "\"Council\"", "\"Tyranny\"", "tyranny_2 irrigation food", "3"),
    ] {
        let tiny = Tiny::new().edit(file, right, wrong);
        let run =
            tiny.0.run(&format!("eval tiny {words}")).exits(0).says("`yieldc check tiny` shows");
        assert_eq!((run.out.trim(), run.err.lines().count()), (value, 1), "{wrong}");
    }
}

#[test]
fn one_cause_is_one_finding_that_lists_its_places() {
    let negated = table("nreqs", &["Gov, Council, Player"]);
    let effects = (0..9).map(|n| format!("[effect_{n}]\ntype = \"Output_Add_Tile\"\n{negated}\n"));
    let tiny = Tiny::new().append("more", &effects.collect::<String>());
    assert_eq!(tiny.findings().len(), 1);
    let checked =
        tiny.0.run("check tiny").exits(1).says("the first of 9 places").says("with FALSE");
    assert!(!checked.says("lines 24, 29, 34, 39, 44 and 49").err.contains("did you mean"));
    tiny.gives(&[("council food", "11")]);
}

#[test]
fn a_resource_that_no_terrain_lists_may_have_another_cause() {
    let tiny = Tiny::new()
        .edit("terrain", "causes = \"Resource\"", "causes = \"Resource\", \"Hut\"")
        .with_effect("Output_Add_Tile", 5, &["Extra, Bees, Local"]);
    tiny.gives(&[("bees trade", "8"), ("thicket bees trade", "5")]);
    assert_eq!(tiny.edit("terrain", "resources = \"Bees\"\n", "").findings(), [""; 0]);
}

#[test]
fn huge_tables_get_one_short_error() {
    let rows = ["Tech, Radio, Player"; 8000];
    let Tiny(folder) = Tiny::new().with_effect("Output_Add_Tile", 1, &rows);
    let run = folder.run("check tiny").exits(1).says("8000 rows, but the server allows 20");
    assert!(run.err.len() < 1000);
    let bonuses = "\"Mounted\", \"DefenseMultiplier\", 1\n".repeat(8000);
    let table = format!("bonuses = {{ \"flag\", \"type\", \"value\"\n{bonuses}}}");
    let long = Tiny::new().edit("units", "[veteran_system]", &format!("{table}\n[veteran_system]"));
    long.0.run("check tiny").exits(1).says("over_limit");
    let techs: String = (0..8000).map(|n| format!("[advance_{n}]\nname = \"T{n}\"\n")).collect();
    Tiny::new().append("techs", &techs).0.run("check tiny").exits(1).says("too many tech sections");
}

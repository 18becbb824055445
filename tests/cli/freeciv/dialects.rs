//! Each version and fork, by its own rules.

use super::{Tiny, table};

const FILES: [&str; 10] = [
    "terrain",
    "effects",
    "game",
    "buildings",
    "techs",
    "governments",
    "units",
    "cities",
    "styles",
    "nations",
];
const FORKS: &str = "+Freeciv-ruleset-Devel-2017.Jan.02";
const FREECIV21: &str = "+Freeciv-ruleset-Devel-2017.Jan.02 +HP_Regen_Min";
const WEB: &str = "+Freeciv-ruleset-Devel-2017.Jan.02 web-compatible";
const LATER: &str = "+Freeciv-ruleset-3.3-Devel-2023.Feb.24";

fn marked(options: &str) -> Tiny {
    FILES.iter().fold(Tiny::new(), |tiny, file| tiny.edit(file, "+Freeciv-3.0-ruleset", options))
}

/// The same ruleset as 3.1 has it, and with `Tile` for a tile's range as 3.2 does.
fn updated(options: &str) -> Tiny {
    let no_change = |job: &str| format!("{job}_result = \"no\"\n{job}_time = 0\n");
    let unchanging = no_change("cultivate") + &no_change("plant");
    let felling = "cultivate_result = \"Meadow\"\ncultivate_time = 3\nirrigation_time = 0\n";
    let tiny = marked(options)
        .edit("terrain", "irrigation_result = \"yes\"\n", &unchanging)
        .edit("terrain", "mining_result = \"yes\"\n", "")
        .edit("terrain", "irrigation_result = \"Meadow\"\nirrigation_time = 3\n", &(no_change("plant") + felling))
        .edit("terrain", "flags = \"NoCities\"\n", &format!("flags = \"NoCities\"\n{unchanging}"))
        .append("terrain", "gui_type = \"Road\"")
        .edit("units", "_(\"Mounted\")\n}", "\"Mounted\"\n\"Cant_Fortify\"\n}\nclass_flags0.name = \"CanFortify\"")
        .edit("units", "veteran_raise_chance", "veteran_base_raise_chance")
        .append("game", "[actionenabler_felling]\naction = \"Cultivate\"")
        .append("game", &table("actor_reqs", &["UnitFlag, Settlers, Local"]))
        .append("more", "[effect_sight]\ntype = \"City_Vision_Radius_Sq\"\n[effect_rates]\ntype = \"Max_Rates\"");
    let effects = tiny.0.read("tiny/effects.ruleset");
    let kept = effects.split("[effect_ditches]").next().unwrap();
    tiny.0.write("tiny/effects.ruleset", format!("{kept}*include \"tiny/more.ruleset\"\n"));
    if options.contains("3.1") {
        return tiny;
    }
    let units = tiny.0.read("tiny/units.ruleset").replace("tech_req = \"None\"\n", "");
    tiny.0.write("tiny/units.ruleset", units);
    tiny.0.write(
        "tiny/actions.ruleset",
        format!("[datafile]\noptions = \"{options}\"\nformat_version = 10\n"),
    );
    tiny.edit("effects", "\"Irrigation\", \"Local\"", "\"Irrigation\", \"Tile\"")
}

#[test]
fn in_2_6_a_resource_stands_alone_and_nreqs_negate() {
    let own = "[resource_bees]\nname = \"Bees\"\n";
    let as_extra = "[extra_bees]\nname = \"Bees\"\ncategory = \"Resource\"\ncauses = \"Resource\"\n[resource_bees]\nextra = \"Bees\"\n";
    let lists =
        [table("reqs", &["Resource, Bees, Local"]), table("nreqs", &["Gov, Tyranny, Player"])];
    let tiny = marked("+Freeciv-2.6-ruleset").edit("terrain", as_extra, own).append(
        "more",
        &format!("[effect_honey]\nname = \"Output_Add_Tile\"\n{}", lists.join("\n")),
    );
    assert_eq!(tiny.findings(), [""; 0]);
    tiny.gives(&[("bees trade", "4"), ("bees shield", "2"), ("bees tyranny shield", "1")]);
}

#[test]
fn resources_go_by_position_except_in_freeciv21() {
    let wasps = "[extra_wasps]\nname = \"Wasps\"\ncategory = \"Resource\"\ncauses = \"Resource\"\n[extra_bees]";
    let swapped = |options| {
        marked(options)
            .edit("terrain", "[extra_bees]", wasps)
            .edit("terrain", "resources = \"Bees\"", "resources = \"Bees\", \"Wasps\"")
            .append("terrain", "[resource_wasps]\nextra = \"Wasps\"\nidentifier = \"w\"\ntrade = 1")
    };
    for options in ["+Freeciv-3.0-ruleset", WEB] {
        let tiny = swapped(options);
        tiny.gives(&[("bees trade", "1"), ("wasps trade", "3")]);
        assert_eq!(tiny.findings(), ["warning game_quirk: extra = \"Bees\""]);
    }
    for options in [FREECIV21, FORKS] {
        assert_eq!(swapped(options).gives(&[("bees trade", "3")]).findings(), [""; 0]);
    }
}

#[test]
fn a_fork_may_have_words_that_we_lack() {
    for options in [FREECIV21, WEB] {
        let tiny = marked(options).with_effect("Moon_Phase_Pct", 1, &["Weather, Rainy, World"]);
        assert_eq!(tiny.findings(), [""; 0]);
        let tiny = tiny.with_effect("Output_Add_Tile", 5, &["Weather, Rainy, World"]);
        tiny.gives(&[("food", "2"), ("world_weather_rainy food", "7")]);
        let slip = tiny.edit("more", "Inc_Tile", "Inc_Tiel");
        assert!(slip.findings().contains(&"lost game_name: type = \"Output_Inc_Tiel\"".to_owned()));
    }
    let unended = marked(FREECIV21).edit("game", "= 2\n", "= 2");
    assert_eq!(unended.gives(&[("city_center shield", "2")]).findings(), [""; 0]);
}

#[test]
fn granularity_counts_from_3_1() {
    let granular = |tiny: Tiny| tiny.edit("game", "min_city", "output_granularity = 2\nmin_city");
    granular(marked(FREECIV21))
        .gives(&[("irrigation tyranny food", "2"), ("kings_beacon shield", "2")]);
    let tiny = granular(updated("+Freeciv-3.1-ruleset"));
    tiny.gives(&[("irrigation tyranny food", "1"), ("kings_beacon shield", "1")]);
    assert_eq!(tiny.findings(), [""; 0]);
}

#[test]
fn the_penalty_and_a_celebration() {
    let words = "irrigation tyranny celebrating food";
    updated("+Freeciv-3.1-ruleset").gives(&[(words, "3")]);
    assert_eq!(updated("+Freeciv-3.2-ruleset").gives(&[(words, "2")]).findings(), [""; 0]);
    // 3.3's engines differ, so the effects decide, and an input overrules them.
    let unlifted = format!("{words} celebration_lifts_penalty=no");
    updated(LATER).gives(&[(words, "3"), (&unlifted, "2")]);
    let spared = ["Gov, Council, Player", "not CityStatus, Celebration, City"];
    updated(LATER).with_effect("Output_Penalty_Tile", 2, &spared).gives(&[(words, "2")]);
}

#[test]
fn in_3_2_a_tile_has_its_own_range() {
    let tiny = updated("+Freeciv-3.2-ruleset").edit("effects", "\"Tile\"", "\"Local\"");
    assert_eq!(tiny.findings(), ["warning game_quirk: \"Extra\", \"Irrigation\", \"Local\""]);
    let tiny = tiny.with_effect("Output_Add_Tile", 1, &["Terrain, Meadow, Local"]);
    tiny.0.run("check tiny").exits(1).says("use `Tile`");
}

#[test]
fn later_defence_and_work_come_from_effects_and_enablers() {
    let tiny = updated("+Freeciv-3.2-ruleset");
    tiny.gives(&[
        ("--rule defence spearman fortified attacker=spearman", "1"),
        ("--rule move_cost thicket rider from_terrain=open_sea", "1/2"),
        ("--rule cultivate.turns thicket", "3"),
    ]);
    tiny.0.run("eval tiny --rule build_road.turns").exits(2).says("no rule or let is called");
    let tiny = tiny
        .with_effect("Fortify_Defense_Bonus", 20, &["Activity, Fortified, Local"])
        .with_effect("Activity_Time", 8, &["Activity, Road, Local", "Terrain, Thicket, Tile"])
        .edit("units", "DefenseMultiplier\", 1", "CityDefensePct\", 50")
        .append("game", "[actionenabler_road]\naction = \"Build Road\"")
        .append("game", &table("target_reqs", &["not Extra, Mine, Tile", "Tech, Radio, Player"]));
    tiny.gives(&[
        ("--rule defence spearman fortified", "6/5"),
        ("--rule defence spearman city_center kings_beacon attacker=rider", "3/2"),
        ("--rule build_road.turns", "2"),
        ("--rule build_road.turns thicket", "8"),
        ("--rule build_road.available mine", "no"),
    ]);
}

#[test]
fn a_format_that_we_cannot_read_gets_one_error() {
    for (options, advice) in [
        ("+Freeciv-2.5-ruleset", "update it to 2.6 by hand"),
        ("+Freeciv-4.0-ruleset", "update yieldc"),
        ("+Freeciv-ruleset-Devel-2015.January.14", "before Freeciv 3.0"),
        ("+Freeciv-3.0-rulest", "did you mean `+Freeciv-3.0-ruleset`?"),
    ] {
        let tiny = marked(options).edit("terrain", "food = 2", "fod = 2");
        assert_eq!(tiny.findings().len(), 1);
        tiny.0.run("eval tiny food").exits(1).says(advice);
    }
    let mixed = Tiny::new().edit("techs", "3.0", "3.1");
    assert_eq!(mixed.findings(), ["refused game_value: options = \"+Freeciv-3.1-ruleset\""]);
}

#[test]
fn shared_files_come_only_from_the_rulesets_own_version() {
    let tiny = updated("+Freeciv-3.2-ruleset").append("more", "*include \"default/gift.ruleset\"");
    for (version, value) in [("3.0", 5), ("3.2", 1)] {
        let heading = format!("[datafile]\noptions = \"+Freeciv-{version}-ruleset\"\n");
        let gift = format!("[effect_gift]\ntype = \"Output_Add_Tile\"\nvalue = {value}\n");
        tiny.0.write(&format!("{version}/classic/game.ruleset"), heading);
        tiny.0.write(&format!("{version}/default/gift.ruleset"), gift);
    }
    assert_eq!(tiny.value("food --data-path 3.0 --data-path 3.2"), "3");
    assert_eq!(tiny.value("food --data-path 3.0"), "2");
    let checked = tiny.0.shell("FREECIV_DATA_PATH=3.0 yieldc check tiny").exits(1);
    let checked = checked.says("the one in `3.0` is Freeciv 3.0's").says("the data of Freeciv 3.2");
    assert!(!checked.out.contains("refuses to load"));
    tiny.0.write("m.yield", "patch Terrain {\n name food\n thicket 4\n}");
    let build = "build tiny --mod m.yield --out out --data-path";
    tiny.0.run(&format!("{build} 3.0")).exits(1).says("--approximate would write");
    tiny.0.run(&format!("{build} 3.2")).exits(0).says("proved identical");
}

#[test]
fn a_figure_must_fit_its_versions_network() {
    let sent = |tiny: Tiny, file: &str, old: &str, new: &str| {
        let mut findings = tiny.edit(file, old, new).findings();
        findings.retain(|it| !it.starts_with("note"));
        assert!(findings.iter().all(|it| it.starts_with("error game_value")), "{findings:?}");
        findings.is_empty()
    };
    for (file, old, fits, too_much) in [
        ("terrain", "trade = 3", "trade = 255", "trade = -1"),
        ("terrain", "food = 2", "food = 255", "food = 256"),
        ("terrain", "trade_incr = 1", "trade_incr = 65535", "trade_incr = -1"),
        ("terrain", "defense_bonus = 50", "defense_bonus = 255", "defense_bonus = 300"),
        ("terrain", "defense_bonus = 25", "defense_bonus = -50", "defense_bonus = 40000"),
        ("terrain", "movement_cost = 2", "movement_cost = 255", "movement_cost = 256"),
        ("units", "move_rate = 3", "move_rate = 10922", "move_rate = 10923"),
        ("units", "Multiplier\", 1", "Multiplier\", 255", "Multiplier\", 256"),
        ("game", "shield = 2", "shield = 255", "shield = 256"),
    ] {
        assert!(sent(Tiny::new(), file, old, fits), "{fits}");
        assert!(!sent(Tiny::new(), file, old, too_much), "{too_much}");
    }
    assert!(sent(updated(LATER), "terrain", "movement_cost = 2", "movement_cost = 256"));
    assert!(sent(marked(WEB), "terrain", "food = 2", "food = 256"));
}

#[test]
fn check_says_which_fork_it_took_a_ruleset_for() {
    marked(FORKS).0.run("check tiny").says("read as Freeciv21");
    marked(WEB).0.run("check tiny").says("read as Freeciv-web");
}

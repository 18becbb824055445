//! The built-in rulesets against their sources.

use crate::common::{Folder, assert_cases, run};

#[test]
fn every_case_table_matches() {
    let tables = "col1-guide-yield col1-guide-center col1-yield col1-center col1-move col1-defence col1-clearing freeciv-yield freeciv-move freeciv-defence civ5-yield civ5_bnw-yield";
    tables
        .split(' ')
        .for_each(|table| assert_cases(&Folder::new(), table, table.split('-').next().unwrap()));
}

#[test]
fn builtins_samples_and_examples_check_clean() {
    let folder =
        Folder::new().with("examples", ".").with("tests/samples", ".").with("rulesets", "rulesets");
    let all = "col1 freeciv civ5 civ5_bnw orchard.yield master-planters.yield colonopedia major-rivers wrong-order canals.yield dust-bowl.yield rich-prairie.yield";
    assert_eq!(folder.run(&format!("check --deny-warnings {all}")).exits(0).err, "");
    folder.run("fmt --check rulesets colonopedia major-rivers wrong-order canals.yield dust-bowl.yield").exits(0);
    assert_eq!(
        folder.run("check fishing-as-written.yield --format json").findings(),
        ["never_runs:14", "never_runs:16", "never_runs:18"]
    );
}

#[test]
fn a_copy_of_col1_is_live_and_catches_every_misspelt_subject() {
    let folder = Folder::new().with("rulesets/col1", "copy");
    let (file, text) = ("copy/production.yield", folder.read("copy/production.yield"));
    assert_eq!(
        folder.edit(file, "expert x2", "expert x3").run("eval copy prairie expert cotton").out,
        "9\n"
    );
    let slips = [
        ("expert x2", "expert: x2"),
        ("expert x2", "exprt x2"),
        ("base +1 food", "bsae +1 food"),
        ("road step", "raod step"),
        ("tory last", "tori last"),
        ("  soil\n", "  siol\n"),
        ("hudson x2", "hudsn x2"),
        ("convert +1", "convrt +1"),
    ];
    for (right, wrong) in slips {
        let line = text[..text.find(right).unwrap()].matches('\n').count() + 1;
        let findings = folder
            .write(file, text.replacen(right, wrong, 1))
            .run("check copy --format json")
            .exits(1)
            .findings();
        assert!(
            findings.len() == 1 && findings[0].ends_with(&format!(":{line}")),
            "{wrong}: {findings:?}"
        );
    }
}

#[test]
fn nothing_is_guessed() {
    run("eval col1 mixed_forest plowed").exits(1).says("can't be plowed");
    run("eval plains prairie").exits(2).says("`terrain` is set twice");
    run("eval civ5 gold").exits(2).says("`good=gold` or `resource=gold`");
    run("eval colI plains").exits(2).says("did you mean the ruleset `col1`?");
    let folder = Folder::new().with("rulesets/civ5", "freeciv");
    folder.run("show freeciv").exits(2).says("`./freeciv` or `builtin:freeciv`");
    folder.run("show ./freeciv").exits(0).says("golden_age");
}

/// Terrain, its yields, each special's, move cost, defence, then the result and turns of irrigating,
/// mining, a road and transforming. From the Freeciv wiki's terrain chart.
const CHART: &str = "\
deep_ocean 1/0/2 - - 1 1 - - - -
desert 0/1/0 oasis:3/1/0 oil:0/4/0 1 1 +1:3 +1:3 +1:1 plains:12
forest 1/2/0 pheasant:3/2/0 silk:1/2/3 2 3/2 plains:3 swamp:8 +0:2 grassland:12
grassland 2/0/0 resources:2/1/0 - 1 1 +1:3 forest:5 +1:1 hills:12
hills 1/0/0 coal:1/2/0 wine:1/0/4 2 2 +1:5 +3:5 +0:2 plains:12
jungle 1/0/0 gems:1/0/4 fruit:4/0/1 2 3/2 grassland:8 forest:8 +0:2 plains:12
lake 1/0/2 fish:3/0/2 - 1 1 - - - swamp:18
mountains 0/1/0 gold:0/1/6 iron:0/4/0 3 3 - +1:5 +0:3 hills:12
ocean 1/0/2 fish:3/0/2 whales:2/1/2 1 1 - - - swamp:18
plains 1/1/0 buffalo:1/3/0 wheat:3/1/0 1 1 +1:3 forest:8 +1:1 grassland:12
swamp 1/0/0 peat:1/4/0 spice:3/0/4 2 3/2 grassland:8 forest:8 +0:2 ocean:18
tundra 1/0/0 game:3/1/0 furs:2/0/3 1 1 +1:3 - +0:1 desert:24";

#[test]
fn every_cell_of_the_freeciv_chart_holds() {
    let mut tests = String::from("# allow(empty_mod)\nextends freeciv\n");
    for row in CHART.lines() {
        let cells: Vec<&str> = row.split(' ').collect();
        let mut expect = |claim: String, settings: &str| {
            tests += &format!("expect {claim} at {} construction {settings}\n", cells[0])
        };
        let specials = cells[2..4].iter().filter_map(|cell| cell.split_once(':'));
        for (resource, yields) in specials.chain([("none", cells[1])]) {
            yields.split('/').zip(["food", "shield", "trade"]).for_each(|(amount, good)| {
                expect(format!("yield == {amount}"), &format!("resource={resource} {good}"))
            });
        }
        expect(
            format!("move_cost == {} and defence == {}", cells[4], cells[5]),
            if cells[8] == "-" { "sea" } else { "" },
        );
        let jobs = [
            ("irrigate", "cultivate", "food"),
            ("build_mine", "plant", "shield"),
            ("build_road", "build_road", "trade"),
        ];
        for ((improve, change, good), cell) in jobs.into_iter().zip(&cells[6..]) {
            let claim = match cell.split_once(':') {
                None => format!("not {improve}.available and not {change}.available"),
                Some((gain, turns)) if gain.starts_with('+') => format!(
                    "{improve}.turns == {turns} and (yield with extras = {improve}.extras) == yield {gain}"
                ),
                Some((terrain, turns)) => {
                    format!("{change}.terrain == {terrain} and {change}.turns == {turns}")
                }
            };
            expect(claim, good);
        }
        // Only engineers transform, and they take half the chart's turns.
        let claim = cells[9].split_once(':').map(|(terrain, turns)| {
            format!("transform.terrain == {terrain} and transform.turns == {turns} / 2")
        });
        expect(
            claim.unwrap_or("not transform.available".to_owned()),
            "engineers on_transport water_neighbours=3",
        );
    }
    Folder::new()
        .write("chart.yield", tests)
        .run("check chart.yield --deny-warnings")
        .exits(0)
        .says("156 tests passed");
}

#[test]
fn plan_finds_the_quickest_way_and_draws_the_changes() {
    let best = &run("plan col1 mixed_forest food --format json").exits(0).json()["states"][0];
    assert_eq!(
        (&best["actions"], &best["turns"], &best["gain"]),
        (&serde_json::json!(["clear", "plow"]), &11.into(), &3.into())
    );
    let untimed = run("plan civ5 jungle bananas --format json").json();
    assert_eq!(untimed["states"][0].get("turns"), Some(&serde_json::Value::Null));
    run("plan freeciv --format dot")
        .says("\"forest\" -> \"plains\" [label=\"cultivate, 3 turns\"]");
    assert_eq!(run("plan mixed_forest --format mermaid").out.lines().count(), 2);
}

#[test]
fn compare_says_what_a_game_lacks() {
    run("compare col1 civ5 --rule move_cost --format csv")
        .says("hills,col1,,2,")
        .says("hills,civ5,,n/a,");
    run("compare col1 freeciv --with river,farmed --format csv")
        .says("plains,col1,food,7,")
        .says("plains,freeciv,food,2,,river+irrigation food");
    run("compare col1 --with hills").exits(2).says("has a row of its own");
    run("compare col1 --with rivr").exits(2).says("did you mean `river`?");
}

#[test]
fn compare_refuses_a_manifests_slip_and_says_what_each_rule_is() {
    let folder = Folder::new().with("examples/colonopedia", "m");
    folder.write("m/ruleset.toml", "[compare.words]\nforest = \"mixd_forest\"");
    folder.run("compare col1 m").exits(1).says("did you mean `mixed_forest`?");
    folder.run("doc m").exits(1);
    run("compare col1 civ5 --rule defence").says("Terrain bonuses are left out");
    run("compare col1 freeciv --rule move_cost --with road --format csv")
        .says("mountains,col1,,1/3,")
        .says("mountains,freeciv,,1/3,");
}

#[test]
fn an_action_that_is_not_available_gives_its_reason() {
    run("eval freeciv river --rule build_road.turns").exits(1).says("needs Bridge Building");
    run("eval col1 hills --rule plow.turns").exits(1).says("can't be plowed");
}

#[test]
fn modded_fish_that_the_open_sea_takes_stay_gone() {
    let mod_text = "extends col1\npatch Terrain {\nname fish\nocean 1\nsea_lane 2\n}\n\
        expect yield == 0 at ocean water_neighbours=8 fishery expert rebels=100 river=major fish\n\
        expect yield == 0 at sea_lane water_neighbours=8 expert rebels=100 fish\n\
        expect yield == 1 at ocean water_neighbours=8 convert fish\n\
        expect yield == 14 at ocean fishery expert rebels=100 fish";
    Folder::new().write("m.yield", mod_text).run("check m.yield").exits(0).says("4 tests passed");
}

#[test]
fn work_times_that_are_not_the_engines_say_so() {
    for command in ["show freeciv", "plan freeciv", "plan freeciv --format json", "doc freeciv"] {
        run(command).exits(0).says("Work times are from the Freeciv wiki");
    }
}

#[test]
fn no_work_is_done_on_a_civ5_mountain_but_the_hex_stays_legal() {
    run("plan civ5 mountains").exits(0).says("No work can be done here");
    assert!(!run("plan civ5 --format dot").exits(0).out.contains("mountains"));
    assert_eq!(run("eval civ5 mountains trading_post good=gold").out, "2\n");
}

#[test]
fn compare_shows_no_figure_for_an_incomplete_rule_until_a_mod_completes_it() {
    run("compare col1 civ5 --rule defence --format csv").says("hills,civ5,,n/a,");
    Folder::new()
        .write("m.yield", "extends civ5\npatch defence { add { hill +25% } }")
        .run("compare col1 m.yield --rule defence --format csv")
        .says("hills,m,,5/4,");
}

#[test]
fn compare_gives_each_ruleset_its_own_heading() {
    let folder = Folder::new().with("rulesets/col1", "copy");
    let json = folder.run("compare col1 copy col1 --format json").exits(0).json();
    let names =
        json["rulesets"].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["col1", "copy", "col1 (2)"]);
}

#[test]
fn a_word_can_send_compare_to_another_rule() {
    run("compare col1 freeciv civ5 --with city --format csv")
        .says("plains,col1,food,3,,food --rule center_yield,")
        .says("mountains,col1,food,n/a,");
    run("compare col1 --rule defence --with city --format csv").says("hills,col1,,3/2,");
}

#[test]
fn a_plan_that_passes_its_limit_keeps_the_quickest_states() {
    let counter =
        |n| format!("input {n}: 0..1000 = 0\naction up_{n} {{\ntakes 1\nsets {n} = {n} + 1\n}}\n");
    let text = format!("{}let yield = a + b + c", ["a", "b", "c"].map(counter).concat());
    let run = Folder::new().write("m.yield", text).run("plan m.yield").exits(0);
    // 98,770 states lie within 82 steps, so the last ones found are 83 away.
    let best: Vec<&str> = run.out.lines().nth(2).unwrap().split_whitespace().rev().collect();
    assert_eq!(best[..4], ["a=83", "83", "+83", "83"]);
    run.says("99984 more states").says("stopped at its limit");
}

#[test]
fn brave_new_world_refuses_what_the_game_does_and_no_more() {
    let refused = [
        "forest jungle",
        "desert forest",
        "grassland hill marsh",
        "desert flood_plains",
        "lake fish",
        "mountains gems",
        "coast atoll fish",
        "desert oasis fort",
        "wheat trading_post",
        "hill wheat farm",
        "tundra farm",
        "forest farm",
        "pasture",
        "moai",
        "fort pillaged",
        "forest city",
        "capital",
        "new_deal five_year_plan",
        "poland stable",
        "longhouse",
    ];
    for settings in refused {
        run(&format!("eval civ5_bnw {settings}")).exits(1).says("can't occur");
    }
    let legal = [
        "snow wine",
        "iron bronze_working farm",
        "wheat academy",
        "forest fort",
        "fallout farm",
        "desert kasbah spain",
        "mountains river",
        "party_leadership five_year_plan",
    ];
    for settings in legal {
        run(&format!("eval civ5_bnw {settings}")).exits(0);
    }
}

#[test]
fn brave_new_world_is_planned_compared_and_modded() {
    let plan = run("plan civ5_bnw jungle bananas calendar bronze_working food --format json");
    let best = &plan.exits(0).json()["states"][0];
    assert_eq!(
        (&best["actions"], &best["turns"], &best["gain"]),
        (&serde_json::json!(["remove_jungle", "build_plantation"]), &11.into(), &1.into())
    );
    let chart = run("plan civ5_bnw --format dot").exits(0).out;
    assert_eq!(chart.matches("-> \"farm\"").count(), 1);
    assert!(chart.contains("\"lumber_mill\" -> \"none\" [label=\"remove_forest, 3 turns\"]"));
    run("compare civ5 civ5_bnw --with river --format csv")
        .says("plains,civ5,trade,1,")
        .says("plains,civ5_bnw,trade,0,");
    let text = "extends civ5_bnw\nadd Improvement {\nname like food\npaddy farm _+1\n}\n\
        expect yield == 3 at paddy food\nexpect build_paddy.turns == 6";
    Folder::new().write("m.yield", text).run("check m.yield --deny-warnings").exits(0);
    run("eval civ5_bnw --rule 'forest in build_farm.features'").exits(0);
    run("eval civ5_bnw --rule 'oasis in build_farm.features'").exits(2);
}

#[test]
fn civ5_points_to_its_successor_only_for_a_name_that_only_that_has() {
    let pointer = "the built-in `civ5_bnw` has";
    let folder = Folder::new();
    folder.write("m.yield", "extends civ5\npatch yield { add { petra +1 food } }");
    for command in [
        "eval civ5 faith",
        "eval civ5 resource=crab",
        "eval civ5 --rule move_cost",
        "table civ5 --rows beliefs",
        "check m.yield",
    ] {
        assert_ne!(folder.run(command).says(pointer).code, 0);
    }
    for command in ["eval civ5 plians", "eval civ5 farm=yes", "eval col1 faith"] {
        assert!(!folder.run(command).exits(2).err.contains("civ5_bnw"), "{command}");
    }
}

#[test]
fn plan_ranks_by_what_one_worker_gets() {
    let folder = Folder::new().with("tests/fixtures/rules", "rules");
    folder.write("m.yield", "extends col1\npatch Terrain {\nname cotton\nplains 3\n}");
    let gain = |question: &str, work: &[&str]| {
        let json = folder.run(&format!("plan {question} --format json")).exits(0).json();
        let mut states = json["states"].as_array().unwrap().iter();
        states.find(|state| state["actions"] == serde_json::json!(work)).unwrap()["gain"].clone()
    };
    // Plowing adds 1 food and 1 cotton. A road adds 1 ore, which is still less than the food.
    assert_eq!(gain("col1 plains", &["plow"]), 1);
    assert_eq!(gain("m.yield plains", &["plow"]), 1);
    assert_eq!(gain("col1 plains", &["build_road"]), 0);
    assert_eq!(gain("col1 plains ore", &["build_road"]), 1);
    folder.run("plan rules/small").exits(0).says("Only one column is made at a time");
    folder.run("plan freeciv plains").exits(0).says("The gain is summed");
    folder
        .write("g/g.yield", "extends col1")
        .write("g/ruleset.toml", "[goods_add_up]\nyeild = true");
    folder.run("check g").exits(1).says("did you mean `yield`?");
}

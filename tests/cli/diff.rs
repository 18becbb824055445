//! `diff`.

use crate::common::{Folder, run};

fn diff(patch: &str, more: &str) -> crate::common::Run {
    Folder::new()
        .write("m.yield", format!("extends col1\n{patch}"))
        .run(&format!("diff col1 m.yield {more}"))
}

#[test]
fn a_needle_of_seven_inputs_is_found_and_is_not_dead() {
    let needle = "extends col1\npatch yield { add { needle: +1 when swamp and road and river == major and convert and ore and rebels == 37 and viceroy } }";
    let folder = Folder::new();
    folder.write("m.yield", needle).run("check m.yield --deny-warnings").exits(0);
    folder
        .run("diff col1 m.yield --all")
        .says("swamp, river=major, road, convert, rebels 37, viceroy, ore: +1");
    let run = folder
        .run("diff col1 m.yield --exit-code")
        .exits(1)
        .says("Swamp makes 5 ore, not 4, with major river, road, convert, rebel percentage 37 and viceroy.");
    assert!(run.out.lines().count() < 10);
}

#[test]
fn a_rewording_is_proved_identical() {
    diff("patch yield { replace expert { expert +100% } }", "--exit-code")
        .exits(0)
        .says("identical in all");
}

#[test]
fn legality_is_listed_apart_from_values() {
    let json = diff(
        "never road and arctic \"ice\"\nremove never road_on_water",
        "--rule yield --format json",
    )
    .json();
    assert_eq!(json["rules"][0]["changed"]["count"], "0");
    assert_eq!(json["now_illegal"]["groups"][0]["summary"], "arctic, road");
    assert_eq!(json["now_legal"]["groups"][0]["summary"], "ocean/sea_lane, road");
}

#[test]
fn actions_lets_and_defaults_are_compared_too() {
    diff("replace let pace = 1\nreplace default docks = no", "--all")
        .says("Clear on boreal forest takes 6 turns, not 3, with Hardy Pioneer.")
        .says("Docks: default yes → no")
        .says("plow.turns changes")
        .says("docks: yes becomes no");
    diff("replace let can_settle = terrain.habitable", "--all")
        .says("can_settle is yes, not no, at plains");
    diff("replace let can_settle = terrain.habitable", "--format csv").says("polar_row: now yes");
}

#[test]
fn settings_narrow_it_and_can_switch_on_a_mods_own_input() {
    let patch = "input charter: flag\npatch yield { add { charter +1 furs } }";
    diff(patch, "--exit-code --all").exits(1).says("charter, furs: +1").says("the input charter");
    diff(patch, "charter=no --exit-code --all").exits(1).says("no value changes");
    diff(patch, "charter hills --all").says("furs: +1");
    diff(patch, "raod").exits(2);
}

#[test]
fn with_nothing_in_common_it_points_to_compare() {
    Folder::new()
        .write("a.yield", "input n: 0..3 = 0\nrule yield { n }")
        .run("diff col1 a.yield")
        .exits(2)
        .says("yieldc compare");
    run("diff col1").exits(2);
}

#[test]
fn names_stay_text_in_markdown() {
    let folder = Folder::new();
    let text = |amount: u8| {
        format!(
            "enum E {{ a \"<b>|[x](y)\" }}\ninput e: E = a\nrule yield {{ s: +{amount} when e != a }}"
        )
    };
    let out = folder
        .write("a.yield", text(1))
        .write("b.yield", text(2))
        .run("diff a.yield b.yield --format markdown")
        .out;
    assert!(out.contains("&lt;b&gt;\\|\\[x\\](y)") && !out.contains("<b>"), "{out}");
}

#[test]
fn a_division_by_zero_is_a_fault_and_not_a_change_in_legality() {
    let run =
        diff("patch yield { add { share: +round_down(6 / rebels) } }", "--format json").exits(1);
    let json = run.says("yield of m divides by zero").json();
    assert_eq!(json["rules"][0]["now_illegal"]["count"], "0");
    assert_eq!(json["rules"][0]["identical"], false);
}

#[test]
fn a_removed_action_is_a_difference() {
    diff("remove action plow", "--exit-code").exits(1).says("Work\n  Removed: Plow");
}

#[test]
fn csv_has_legality_too() {
    diff("never road and arctic \"ice\"", "--format csv").says("now_illegal,,\"arctic, road\",");
}

#[test]
fn a_changed_type_is_a_difference() {
    diff("replace let can_settle = 1", "--exit-code").exits(1).says("Can settle: flag → number");
}

#[test]
fn in_full_a_line_shows_every_exception() {
    // With other stages, the second has no text in common with the first.
    let ruleset = |stage: &str, cells: &str| {
        let rows: String = cells
            .split(' ')
            .enumerate()
            .map(|(n, cell)| format!("tile_number_{n} {cell}\n"))
            .collect();
        let stages = if stage == "a" {
            "a1: +t.food\na2: +1\na3: x1"
        } else {
            "b1: +2\nb2: +(t.food - 1)\nb3: +0"
        };
        format!(
            "table T {{\nname food\n{rows}}}\ninput t: T = tile_number_0\nrule yield {{\n{stages}\n}}"
        )
    };
    let diff = |cells: &str| {
        let folder = Folder::new();
        folder
            .write("a.yield", ruleset("a", "1 1 1 1 1 1 1 1"))
            .write("b.yield", ruleset("b", cells));
        folder.run("diff a.yield b.yield --all")
    };
    diff("2 3 5 2 2 2 2 2").says("+1 (tile_number_1 +2, tile_number_2 +4)");
    diff("2 3 4 5 6 7 8 10").says("tile_number_6 +7, tile_number_7 +9)");
}

fn between(old: &str, new: &str, flags: &str) -> crate::common::Run {
    Folder::new()
        .write("old.yield", old)
        .write("new.yield", new)
        .run(&format!("diff old.yield new.yield {flags}"))
}

#[test]
fn a_lost_result_or_a_changed_one_behind_a_let_is_a_difference() {
    let (input, rule) = ("input k: 0..3 = 0\n", "rule pace { a: +k }\n");
    between(
        &format!("{input}{rule}rule toll {{ a: +k }}"),
        &format!("{input}{rule}"),
        "--exit-code",
    )
    .exits(1)
    .says("Rules\n  Removed: Toll");
    let lets = |amount: u8| format!("{input}let crop = k + {amount}\nlet rich = crop > 50");
    between(&lets(0), &lets(7), "--exit-code").exits(1).says("Crop is 7, not 0");
    // A let that only feeds a rule is free to be reworded.
    let halved = |by: u8| format!("{input}let part = k * {by}\nrule yield {{ a: +(part / {by}) }}");
    between(&halved(1), &halved(2), "--exit-code").exits(0);
}

#[test]
fn what_only_one_side_has_is_varied() {
    let with = |members: &str, stage: &str| {
        format!(
            "enum B {{ {members} }}\ninput built: set of B\nrule yield {{\nmill +1\n{stage}\n}}"
        )
    };
    let (plain, more) = (with("mill", ""), with("mill kiln", "kiln +2"));
    between(&plain, &more, "--exit-code --all").exits(1).says("kiln: +2");
    between(&more, &plain, "--exit-code --all").exits(1).says("kiln: -2");
    between(&plain, &with("mill kiln", ""), "--exit-code --all").exits(1).says("no value changes");
    diff("replace input hudson: 0..1 = 0\npatch yield { replace hudson { h: x9 furs when hudson == 1 } }", "--exit-code")
        .exits(1)
        .says("Henry Hudson: flag → 0..1");
}

#[test]
fn every_difference_is_listed_and_counts() {
    for (patch, line) in [
        ("replace default docks = no", "Docks: default yes → no"),
        ("replace input rebels: 0..10 = 0", "Rebel percentage: 0..100 → 0..10"),
        ("add Terrain {\nname like ore\nvolcano mountains 60\n}", "Volcano makes 60 ore"),
        ("rule toll { base +1 }", "Toll (new)"),
        ("patch Terrain {\nname work\nocean 9\n}", "Ocean: work 0 → 9"),
    ] {
        assert!(!diff(patch, "--exit-code").exits(1).says(line).out.contains("identical"));
        assert_eq!(diff(patch, "--format json").exits(0).json()["identical"], false);
    }
}

#[test]
fn each_edit_is_one_entry_with_its_place() {
    let patch = "patch Terrain {\nname cotton\nprairie 4\n}\npatch yield { add { pelts: +1 furs when hudson } }";
    let json = diff(patch, "--rule yield --format json").json();
    let entry = |index: usize| {
        let (change, effect) = (&json["changes"][index], &json["changes"][index]["effects"][0]);
        format!(
            "{} {} {} {}",
            change["source"]["line"],
            effect["example"]["new"],
            effect["least_change"],
            effect["greatest_change"]
        )
    };
    assert_eq!(json["changes"].as_array().unwrap().len(), 2);
    assert_eq!([entry(0), entry(1)], ["4 4 1 4", "6 1 1 1"]);
    diff(patch, "--all").says("prairie makes 4 cotton, not 3; +1 to +4 with other bonuses");

    let moved =
        diff("patch yield {\nremove hudson\nafter soil { hudson x2 furs }\n}", "--format json")
            .json();
    assert_eq!(moved["changes"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&moved["changes"][0]["edit"], &moved["changes"][0]["source"]["line"]),
        (&"moved stage hudson".into(), &4.into())
    );
}

#[test]
fn a_groups_words_select_that_group() {
    let freeciv = "extends freeciv\npatch yield { add {\na: +1 food when road and railroad not in extras and not despotism and not anarchy\nb: -1 trade when terrain.water and not harbour\n} }";
    let col1 = "extends col1\npatch yield { add {\na: +1 ore when river and not road and rebels > 40 and terrain.forest\nb: -1 sugar when not convert and value > 0 and not plowed\n} }";
    for text in [freeciv, col1] {
        let folder = Folder::new();
        let json = folder
            .write("m.yield", text)
            .run("diff m.yield --rule yield --format json")
            .exits(0)
            .json();
        let groups = json["rules"][0]["changed"]["groups"].as_array().unwrap();
        assert!(groups.len() >= 2);
        for group in groups.iter().take(5) {
            let words = group["summary"].as_str().unwrap().split(':').next().unwrap();
            let narrowed = folder
                .run(&format!("diff m.yield {words} --rule yield --format json"))
                .exits(0)
                .json();
            let rule = &narrowed["rules"][0];
            assert_eq!(
                (&rule["situations"], &rule["changed"]["count"]),
                (&group["situations"], &group["count"]),
                "{words}"
            );
        }
    }
}

#[test]
fn a_new_member_is_no_edit_of_the_lines_that_go_over_its_type() {
    let game = |rows: &str, river: u8| {
        format!(
            "table Cover {{\nname level food\n{rows}\nwood 1 2\nrock 2 1\n}}\n\
             input covers: set of Cover\ninput river: flag\n\
             let top = best c in covers by c.level\n\
             rule yield {{\ncover: +top.food when top\nwater: +{river} when river\n}}"
        )
    };
    let run = between(&game("", 1), &game("reef 3 6", 2), "--all")
        .says("river: +1, so yield is 2, not 1 (changed stage water")
        .says("yield is 6, not 0, at reef; +4 to +6 with other bonuses (reef is new");
    assert!(!run.out.contains("changed top") && !run.out.contains("other changes apply"));
}

#[test]
fn a_new_member_is_listed_once_and_not_as_a_part_of_each_action() {
    let game = |members: &str| {
        format!(
            "enum Extra {{ {members} }}\ninput extras: set of Extra\ninput beside: set of Extra\n\
             rule yield {{ paved: +1 when road in extras and road in beside }}\n\
             action pave {{\ntakes 2\nsets extras = extras + road\n}}"
        )
    };
    let run = between(&game("road"), &game("road fort"), "--exit-code --all")
        .exits(1)
        .says("no value changes");
    assert_eq!(run.out.matches("fort").count(), 1, "{}", run.out);
    assert_eq!(run.out.matches("Fort").count(), 1, "{}", run.out);
    let run = between(&game("road fort"), &game("road"), "--exit-code --all")
        .exits(1)
        .says("no value changes");
    assert_eq!(run.out.matches("fort").count(), 1, "{}", run.out);
}

#[test]
fn the_notes_on_a_mod_are_in_players_words() {
    let patch = "patch Terrain {\nname food\nprairie 3\ntundra 3\ndesert 2\n}\ninput charter: flag\n\
                 patch yield { add { pelts: +1 furs when charter } }\nremove action plow\n\
                 never road and arctic \"ice\"";
    let run = diff(patch, "").exits(0);
    assert!(!run.out.contains("situation") && !run.out.contains('_'), "{}", run.out);
    insta::assert_snapshot!(run.out);
}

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
    let run = folder
        .run("diff col1 m.yield --exit-code")
        .exits(1)
        .says("swamp, river=major, road, convert, rebels 37, viceroy, ore: +1");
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
    diff("replace let pace = 1\nreplace default docks = no", "")
        .says("plow.turns changes")
        .says("docks: yes becomes no");
    diff("replace let can_settle = terrain.habitable", "").says("polar_row: now yes");
}

#[test]
fn settings_narrow_it_and_can_switch_on_a_mods_own_input() {
    let patch = "input charter: flag\npatch yield { add { charter +1 furs } }";
    diff(patch, "--exit-code").exits(0).says("charter (only in m");
    diff(patch, "charter hills").says("furs: +1");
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
    diff("remove action plow", "--exit-code").exits(1).says("Removed actions:\n  plow");
}

#[test]
fn csv_has_legality_too() {
    diff("never road and arctic \"ice\"", "--format csv").says("now_illegal,,\"arctic, road\",");
}

#[test]
fn a_changed_type_is_a_difference() {
    diff("replace let can_settle = 1", "--exit-code")
        .exits(1)
        .says("can_settle: flag becomes number");
}

#[test]
fn a_line_shows_every_exception_or_says_that_it_does_not() {
    let patch = |rows: &str| {
        format!("patch Terrain {{\nname food\nplains 5\ndesert 3\nprairie 6\ngrassland 5\n{rows}}}")
    };
    diff(&patch(""), "--rule yield").says("(desert +2, prairie +4, grassland +3)");
    let more = patch("savannah 9\nmarsh 9\nswamp 10\ntundra 11\n");
    diff(&more, "--rule yield").says(" more; +1 to +9 overall)").says("--all");
}

//! A mod's changes to the fields of any object, in each game.

use serde_json::{Value, json};

use super::games;
use crate::common::Folder;

const FIELDS_PROVED: &str = "Its other fields differ from the base's by just what the mod says.";

#[track_caller]
pub fn built(base: &str, text: &str) -> Folder {
    let folder = games(&format!("extends \"{base}\"\n{text}"));
    folder.run("build m.yield --out out").exits(0).says("proved identical").says(FIELDS_PROVED);
    folder
}

pub fn json(folder: &Folder, file: &str) -> Value {
    serde_json::from_str(&folder.read(&format!("out/jsons/{file}.json"))).unwrap()
}

/// The lines of a section of a Freeciv file, with single spaces.
pub fn section(folder: &Folder, file: &str, heading: &str) -> Vec<String> {
    let text = folder.read(&format!("out/{file}.ruleset"));
    let rest = text.split_once(&format!("[{heading}]\n")).expect(&text).1;
    let lines = rest.lines().take_while(|line| !line.starts_with('['));
    let spaced = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    lines.map(spaced).filter(|line| !line.is_empty()).collect()
}

#[track_caller]
pub fn assert_has(lines: &[String], wanted: &[&str]) {
    for line in wanted {
        assert!(lines.iter().any(|own| own == line), "no `{line}` in {lines:#?}");
    }
}

#[test]
fn a_new_building_has_its_fields_and_the_bonus_that_needs_it() {
    let folder = built(
        "unciv/isles",
        "add Building {\n name like cost required_tech\n smokehouse maltings 70 canals\n}
         patch yield {
           before from_improvement { smoked: +1 food when smokehouse in buildings and terrain == lakes }
         }",
    );
    let [building] = &json(&folder, "Buildings").as_array().unwrap().clone()[..] else { panic!() };
    assert_eq!(building["name"], "Smokehouse");
    assert_eq!((&building["cost"], &building["requiredTech"]), (&json!(70), &json!("Canals")));
    let uniques = building["uniques"].to_string();
    assert!(uniques.contains("[+1 Food] from [Lakes] tiles [in this city]"), "{uniques}");
    assert!(!uniques.contains("Barley"), "`like` copies no stage: {uniques}");
    let question = "eval unciv/isles --mod out lakes buildings=smokehouse food";
    assert_eq!(folder.run(question).out, "3\n");
}

#[test]
fn a_unique_that_a_mod_writes_counts_in_its_tile_rules() {
    let folder = built(
        "unciv/isles",
        "patch Building {\n name uniques cost\n maltings _+\"[+2 Faith] from [Coast] tiles [in this city]\" _+5\n}
         expect yield == 2 at coast buildings=maltings faith",
    );
    assert_eq!(json(&folder, "Buildings")[0]["cost"], 45);
    assert_eq!(json(&folder, "Buildings")[0]["uniques"].as_array().unwrap().len(), 3);
}

#[test]
fn an_improvements_tech_and_time_and_a_nested_field_are_built() {
    let folder = built(
        "unciv/isles",
        "patch Improvement {\n name tech turns\n farm canals 9\n}
         patch Building {\n name percent_stat_bonus_food\n maltings 10\n}",
    );
    let farm = &json(&folder, "TileImprovements")[0];
    assert_eq!((&farm["techRequired"], &farm["turnsToBuild"]), (&json!("Canals"), &json!(9)));
    assert_eq!(json(&folder, "Buildings")[0]["percentStatBonus"], json!({ "food": 10 }));
}

#[test]
fn a_freeciv_field_changes_one_line() {
    let folder = built("tiny", "patch Unit {\n name build_cost\n spearman 25\n}");
    let [old, new] = ["tiny", "out"].map(|it| folder.read(&format!("{it}/units.ruleset")));
    let changed = old.lines().zip(new.lines()).filter(|(old, new)| old != new);
    assert_eq!(Vec::from_iter(changed), [("build_cost = 10", "build_cost = 25")]);
    folder.run("diff m.yield").exits(0).says("Spearman: build cost 10 → 25");
}

#[test]
fn a_units_flags_may_be_the_engines_own_and_the_tile_rules_follow_them() {
    let folder = built(
        "tiny",
        "patch Unit {\n name flags\n spearman _+ig_ter+mounted\n rider _-ig_ter\n}
         expect move_cost == 1/2 at thicket unit=spearman
         expect move_cost == 2 at thicket unit=rider",
    );
    assert_has(&section(&folder, "units", "unit_spearman"), &["flags = \"IgTer\", \"Mounted\""]);
    assert_has(&section(&folder, "units", "unit_rider"), &["flags = \"Mounted\""]);
}

#[test]
fn a_list_of_records_is_a_grid() {
    let folder = built(
        "tiny",
        "add Building {\n name like build_cost\n mill kings_beacon 30\n}
         patch Building as reqs {\n name type name range\n mill Tech Radio Player\n}
         add Building as reqs {\n name type name range\n mill Terrain Meadow Adjacent\n}
         remove Building as obsolete_by {\n name name\n mill Radio\n}",
    );
    let mill = section(&folder, "buildings", "building_mill");
    let rows = ["\"Tech\", \"Radio\", \"Player\"", "\"Terrain\", \"Meadow\", \"Adjacent\""];
    assert_has(&mill, &[&["name = _(\"Mill\")", "build_cost = 30"], &rows[..]].concat());
    assert!(!mill.concat().contains("World"), "{mill:#?}");
}

#[test]
fn a_freecol_type_keeps_what_it_inherits_when_an_attribute_changes() {
    let folder = built(
        "rules/isles",
        "patch Unit {\n name movement\n sawyer 6\n}\nremove Father { almanacker }",
    );
    let text = folder.read("out/specification.xml");
    assert!(text.contains("movement=\"6\""), "{text}");
    assert!(text.contains("<delete id=\"model.foundingFather.almanacker\"/>"), "{text}");
    let question = "grove sawyer lumber";
    let [old, new] = ["rules/isles", "out"].map(|it| folder.run(&format!("eval {it} {question}")));
    assert_eq!((old.out.as_str(), new.out.as_str()), ("12\n", "12\n"));
}

#[test]
fn a_freecol_option_is_written_in_its_groups_and_a_general_modifier_can_be_added() {
    let folder = games(
        "extends \"rules/isles\"
         patch Option {\n name value\n conquistador_land_price_factor _+5\n}
         add General as modifier {\n name id type value\n general \"model.modifier.bombardBonus\" percentage 5\n}",
    );
    let limit = "<integerOption id=\"model.option.badGovernmentLimit\" value=\"7\"/>";
    let price = "<integerOption id=\"model.option.landPriceFactor\" value=\"60\"/>";
    folder.edit("rules/isles/specification.xml", limit, &format!("{limit}{price}"));
    folder.run("build m.yield --out out").exits(0).says(FIELDS_PROVED);
    let text = String::from_iter(folder.read("out/specification.xml").lines().map(str::trim));
    let groups = "<optionGroup id=\"difficultyLevels\" recursive=\"false\">\
                  <optionGroup id=\"model.difficulty.medium\"><optionGroup id=\"model.difficulty.government\">";
    assert!(text.contains(&format!("{groups}{}</", price.replace("60", "65"))), "{text}");
    assert!(text.contains("<modifiers><modifier id=\"model.modifier.bombardBonus\""), "{text}");
    folder.run("diff m.yield").exits(0).says("land price factor 60 → 65");

    let removal =
        "remove General as modifier {\n name id\n general \"model.modifier.fortified\"\n}";
    folder.write("m.yield", format!("extends \"rules/isles\"\n{removal}"));
    folder.run("build m.yield --out lacking").exits(1).says("m.yield:4");
}

#[test]
fn an_object_can_be_removed_unless_the_base_still_names_it() {
    let folder = built("unciv/isles", "remove Building { maltings }");
    assert_eq!(json(&folder, "ModOptions")["buildingsToRemove"], json!(["Maltings"]));
    let folder = built("tiny", "remove Unit { rider }");
    assert!(!folder.read("out/units.ruleset").contains("Rider"));

    let folder = games("extends \"tiny\"\nremove Tech { radio }");
    let refused = folder.run("build m.yield --out out --approximate").exits(1);
    refused.says("this removes `Radio`, which the base still names").says("m.yield:2");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_slip_in_a_mods_syntax_does_not_hide_its_base() {
    for base in ["tiny", "rules/isles", "unciv/isles"] {
        let text = "patch Terrain {\n name food\n}\npatch Unit {\n name help\n}\nlet a = )";
        let folder = games(&format!("extends \"{base}\"\n{text}"));
        let found = folder.run("check m.yield --format json").exits(1).findings();
        assert_eq!(found, ["syntax:8"], "{base}");
    }
}

#[test]
fn a_mods_text_stays_text() {
    let text = "a \\ b; <i>{x}</i> & [y] *include ü";
    let help = |table: &str, member: &str| {
        format!("patch {table} {{\n name help\n {member} \"{text}\"\n}}")
    };
    let folder = built("unciv/isles", &help("Building", "maltings"));
    assert_eq!(json(&folder, "Buildings")[0]["civilopediaText"][0]["text"], text);
    let folder = built("tiny", &help("Unit", "rider"));
    let escaped = format!("helptext = _(\"{}\")", text.replace('\\', "\\\\"));
    assert_has(&section(&folder, "units", "unit_rider"), &[&escaped]);
    let folder = built("rules/isles", &help("Terrain", "lea"));
    assert_eq!(
        folder.read("out/ModMessages.properties"),
        "model.tile.lea.description=a / b; (i)(x)(/i) & [y] *include ü\n"
    );
}

#[test]
fn show_lists_a_tables_fields_and_fmt_keeps_every_new_form() {
    let source = "extends \"tiny\"\n\nremove Unit { rider }\n\nremove Building as obsolete_by {\n  \
                  name          name\n  kings_beacon  Radio\n}\n\npatch Unit {\n  name      help\n  \
                  spearman  \"a  b\"+\"c\"\n}";
    let folder = games(source);
    folder.run("fmt --check m.yield").exits(0);
    folder.run("check m.yield").exits(0);
    let fields = folder.run("show tiny Building").exits(0).says("a grid, `as reqs`: type");
    assert!(fields.out.lines().any(|it| it.contains("build_cost") && it.ends_with("whole number")));
}

#[test]
fn a_number_that_the_game_supplies_is_not_taken_for_zero() {
    let folder = built("rules/isles", "patch Building {\n name workplaces\n stockade _+1\n}");
    assert!(folder.read("out/specification.xml").contains("workplaces=\"4\""));
    for (base, table, column, member) in
        [("unciv/isles", "Tech", "cost", "canals"), ("rules/isles", "Unit", "price", "sawyer")]
    {
        let patch = format!("patch {table} {{\n name {column}\n {member} _+10\n}}");
        let run = games(&format!("extends \"{base}\"\n{patch}")).run("check m.yield");
        run.exits(1).says(&format!("no `{column}` of its own to change"));
    }
}

#[test]
fn a_warning_that_a_mod_brings_on_its_base_is_shown_at_the_mods_row() {
    let folder = games("extends \"unciv/isles\"\npatch Building {\n name cost\n maltings =-1\n}");
    assert_eq!(folder.run("check m.yield --format json").findings(), ["game_quirk:4"]);
}

#[test]
fn freecol_removes_one_type_after_all_its_other_changes() {
    let patch = "patch Unit {\n name movement\n sawyer 6\n}\npatch Father {\n name weight1\n almanacker 3\n}";
    let folder = built("rules/isles", &format!("remove Building {{ keep }}\n{patch}"));
    let notes = folder.run("diff m.yield").says("Sawyer: movement 3 → 6\n");
    assert!(!notes.out.contains("gains"), "{}", notes.out);
    let folder =
        games("extends \"rules/isles\"\nremove Building { keep }\nremove Father { almanacker }");
    assert_eq!(super::obstacles(&folder, "m.yield"), ["cannot_build m.yield:3"]);
}

#[test]
fn a_freeciv_unit_can_change_its_class_or_be_written_out_in_full() {
    let folder = built(
        "tiny",
        "add Unit {
           name   class  moves  attack  tech_req  build_cost  pop_cost  hitpoints  firepower  vision_radius_sq  transport_cap  fuel  uk_happy
           canoe  boat   2      0       -         10          0         10         1          2                 0              0     0
         }
         patch Unit {\n name class\n rider boat\n}
         add Building {\n name like\n mill kings_beacon\n}
         add Building as reqs {\n name type name range\n mill Building kings_beacon City\n}",
    );
    let canoe = ["class = \"Boat\"", "move_rate = 2", "defense = 0", "tech_req = \"None\""];
    assert_has(&section(&folder, "units", "unit_canoe"), &canoe);
    assert_has(&section(&folder, "units", "unit_rider"), &["class = \"Boat\""]);
    let needs = ["\"Building\", \"King's Beacon\", \"City\""];
    assert_has(&section(&folder, "buildings", "building_mill"), &needs);
}

#[test]
fn a_mod_can_remove_what_the_mod_below_it_adds_or_changes() {
    let folder = games("extends \"below.yield\"\nremove Unit { ranger rider }");
    folder.write(
        "below.yield",
        "extends \"tiny\"
         add Unit {\n name like moves\n ranger spearman 4\n}
         patch Unit {\n name moves\n rider 3\n}
         expect (Unit.ranger).moves == 4",
    );
    folder.run("build m.yield --out out").exits(0).says(FIELDS_PROVED);
    let units = folder.read("out/units.ruleset");
    assert!(!units.contains("Ranger") && !units.contains("Rider"), "{units}");
}

#[test]
fn unrelated_mods_conflict_over_a_field_or_a_removed_object() {
    let folder = games("");
    let cost = |cell: &str| format!("patch Unit {{\n name build_cost\n rider {cell}\n}}");
    let needs =
        "patch Building as reqs {\n name type name range\n kings_beacon Terrain meadow Adjacent\n}";
    let copy = "add Unit {\n name like\n lancer rider\n}";
    for (first, second, found) in [
        (&*cost("20"), &*cost("30"), &["conflict:3"][..]),
        (&cost("_+1"), &cost("30"), &["conflict:3"]),
        (&cost("20"), &cost("_+1"), &[]),
        (needs, needs, &["conflict:3"]),
        ("remove Unit { rider }", &cost("30"), &["removed_target:3"]),
        ("remove Unit { rider }", copy, &["removed_target:3"]),
    ] {
        folder.write("a.yield", first).write("b.yield", second);
        let run = folder.run("check tiny --mod a.yield --mod b.yield --format json");
        let mut findings = run.findings();
        findings.retain(|one| !one.starts_with("empty_mod"));
        assert_eq!(findings, found, "{first}\n{second}");
    }
}

//! Mods of a small Unciv base of our own, built into extensions.

use serde_json::{Value, json};

use super::builds_or_is_refused_at_a_line;
use crate::common::Folder;

const BUILD: &str = "build m.yield --out out";

/// The base, and `m.yield` with these lines.
fn isles(lines: &str) -> Folder {
    let folder = Folder::new().with("tests/fixtures/unciv", ".");
    folder.write("m.yield", format!("extends \"isles\"\n{lines}\n"));
    folder
}

/// What is built, by file, `ModOptions` aside. It must be strict JSON.
#[track_caller]
fn built(folder: &Folder) -> Value {
    folder.run(BUILD).exits(0).says("proved identical");
    let paths = std::fs::read_dir(folder.path("out/jsons")).unwrap().map(|it| it.unwrap().path());
    let file = |path: std::path::PathBuf| {
        let json: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), json)
    };
    paths.filter(|path| path.is_file()).map(file).filter(|(name, _)| name != "ModOptions").collect()
}

fn early(stage: &str) -> String {
    format!("patch yield {{\nbefore from_improvement {{\n{stage}\n}}\n}}")
}

#[test]
fn only_the_objects_that_changed_are_written() {
    let folder = isles(
        "patch Terrain {\nname food gold\nplains 0 1.5\n}\n\
         patch Resource as improved {\nname gold\nbarley 2\n}",
    );
    let wanted = json!({
        "Terrains": [{ "name": "Plains", "type": "Land", "production": 1, "gold": 1.5 }],
        "TileResources": [{
            "name": "Barley", "food": 1, "terrainsCanBeFoundOn": ["Plains"], "improvement": "Farm",
            "improvementStats": { "food": 1, "gold": 2 },
        }],
    });
    assert_eq!(built(&folder), wanted);
    assert_eq!(folder.run("eval isles --mod out plains gold").exits(0).out, "3/2\n");
}

#[test]
fn a_new_member_takes_its_models_cells_but_not_its_stages() {
    let folder = isles(
        "add Improvement {\nname like gold\nstone_circle shrine 1\n}\n\
         add Resource {\nname like terrains features improved_by\nwild_rice barley - grove stone_circle\n}",
    );
    let files = built(&folder);
    let circle = json!([{
        "name": "Stone Circle", "faith": 2, "gold": 1, "terrainsCanBeBuiltOn": ["Land"],
        "uniques": ["Great Improvement"],
    }]);
    assert_eq!(files["TileImprovements"], circle);
    let rice = &files["TileResources"][0];
    assert_eq!(rice["improvedBy"], json!(["Stone Circle"]));
    assert_eq!(rice["uniques"], json!(["Generated on every [25] tiles <in [Grove] tiles>"]));
    folder.run("check isles --mod out --deny-warnings").exits(0);
}

#[test]
fn a_stage_becomes_the_plainest_unique() {
    let added = |rule: &str, stage: &str| format!("patch {rule} {{ add {{ {stage} }} }}");
    let cases = [
        (
            early("a: +1 food, gold when terrain.water and era == noon"),
            "[+1 Food, +1 Gold] from [Water] tiles [in all cities] <during the [Noon]>",
        ),
        (
            early("a: -1 faith when has_fresh_water and hill not in features"),
            "[-1 Faith] from [Fresh Water] tiles [in all cities] <in tiles without [Hill]>",
        ),
        (
            early(
                "a: +2 science when resource == tin and resource_is_visible and nation != tinners",
            ),
            "[+2 Science] from [Tin] tiles [in all cities] <for [non-[Tinners]] Civilizations>",
        ),
        (
            early("a: +1 gold when top_feature.wonder"),
            "[+1 Gold] from [Natural Wonder] tiles [in all cities]",
        ),
        (
            "let top = top_feature\n".to_owned() + &early("a: +1 gold when (top).wonder"),
            "[+1 Gold] from [Natural Wonder] tiles [in all cities]",
        ),
        (
            "input adjacent_grove: 0..6 = 0\n".to_owned() + &early("a: +(2 * adjacent_grove) food"),
            "[+2 Food] from [Terrain] tiles [in all cities] <for every adjacent [Grove]>",
        ),
        (
            added("improvement_yield", "a: +1 gold when improvement == farm and canals in techs"),
            "[+1 Gold] from [Farm] tiles [in all cities] <after discovering [Canals]>",
        ),
        (added("terrain_percent", "a: +25 when river == yes"), "[+25]% Yield from every [River]"),
        (
            added("improvement_percent", "a: -50 faith when improvement == shrine"),
            "[-50]% [Faith] from every [Shrine]",
        ),
    ];
    for (lines, unique) in cases {
        assert_eq!(built(&isles(&lines))["GlobalUniques"]["uniques"], json!([unique]));
    }
}

#[test]
fn an_improvements_minimums_are_one_unique() {
    let stage =
        |good| format!("{good}_floor: +2 {good} when improvement == mine and not is_nullified");
    let folder = isles(&format!(
        "patch minimum_yield {{ add {{\n{}\n{}\n}} }}",
        stage("food"),
        stage("gold")
    ));
    let uniques = &built(&folder)["TileImprovements"][0]["uniques"];
    assert_eq!(uniques[1], "Ensures a minimum tile yield of [+2 Food, +2 Gold]");
}

#[test]
fn a_replaced_stage_changes_its_owner() {
    let folder = isles(
        "patch yield {\nremove pilgrims_natural_wonder_gold\nreplace maltings_barley_gold {\n\
         a: +3 gold when maltings in buildings and terrain == coast\n}\n}",
    );
    let files = built(&folder);
    let uniques = json!([
        "[+1 Food] from [Barley] tiles [in this city]",
        "[+1 Happiness] from every [Maltings]",
        "[+3 Gold] from [Coast] tiles [in this city]",
    ]);
    assert_eq!(files["Buildings"], json!([{ "name": "Maltings", "cost": 40, "uniques": uniques }]));
    // A branch that is defined again loses its policies, so all of them are written.
    let policies = files["Policies"][0]["policies"].as_array().unwrap();
    assert_eq!((policies.len(), &policies[0]["uniques"]), (2, &json!([])));
}

#[test]
fn uniques_of_other_extensions_can_be_removed() {
    let folder = isles("");
    let unique = "[+1 Food, +2 Gold] from every [Coast]";
    folder.write("more/jsons/GlobalUniques.json", json!({ "uniques": [unique] }).to_string());
    let eras = json!([{ "name": "Dawn" }, { "name": "Noon", "uniques": [unique] }]);
    folder.write("more/jsons/Eras.json", eras.to_string());
    let techs =
        json!([{ "name": "Canals", "row": 1 }, { "name": "Nets", "row": 3, "uniques": [unique] }]);
    folder.write("more/jsons/Techs.json", json!([{ "era": "Dawn", "techs": techs }]).to_string());
    folder.write(
        "m.yield",
        "extends \"isles\" with \"more\"\n\
         patch yield {\nremove global_coast_gold\nremove noon_coast_food\nremove nets_coast_food\n}\n",
    );
    let (files, left) = (built(&folder), ["[+2 Gold] from every [Coast]"]);
    assert_eq!(files["GlobalUniques"]["uniques"], json!(["[-2 Gold] from every [Coast]"]));
    assert_eq!(files["Eras"], json!([{ "name": "Dawn" }, { "name": "Noon", "uniques": left }]));
    assert_eq!(files["Techs"][0]["techs"], json!([{ "name": "Nets", "row": 3, "uniques": left }]));
    folder.run(BUILD).says("tick `more`, then `out`");
}

#[test]
fn what_a_refusal_advises_can_be_built() {
    let stage = "a: +1 gold when terrain == plains";
    let cases = [
        (format!("patch yield {{ add {{ {stage} }} }}"), "before from_improvement", early(stage)),
        (
            early("a: +1 gold when resource == tin"),
            "together with `resource_is_visible`",
            early("a: +1 gold when resource == tin and resource_is_visible"),
        ),
        (
            early("a: +1 gold when lakeside == yes"),
            "test `has_fresh_water`",
            early("a: +1 gold when has_fresh_water"),
        ),
        (
            early("a: x1.5 food"),
            "`+50` to `terrain_percent`",
            "patch terrain_percent { add { a: +50 food } }".to_owned(),
        ),
    ];
    for (refused, advice, mended) in cases {
        isles(&refused).run(BUILD).exits(1).says(advice);
        built(&isles(&mended));
    }
}

#[test]
fn a_name_is_never_part_of_a_unique() {
    let folder = isles("add Resource {\nname like\n\"x] <y>\" barley\n}");
    folder.run(BUILD).exits(1).says("name it `x_y`");
    isles("add Improvement {\nname like\nremove_grove farm\n}").run(BUILD).exits(1).says("already");
    folder.run("build civ5 --onto isles --out out").exits(2).says("not a mod of an Unciv ruleset");
}

/// The base with buildings that share words with tiles.
fn with_namesakes(lines: &str, unique: &str) -> Folder {
    let folder = isles(lines);
    let more = json!({ "name": "Windmill", "production": 2, "uniques": ["Grove", unique] });
    folder.edit("isles/jsons/Buildings.json", "[", &format!("[{more}, {{ \"name\": \"Farm\" }},"));
    folder
}

#[test]
fn a_percentage_reaches_no_building() {
    let windmill = "add Improvement {\nname production terrains\nwindmill 2 plains\n}";
    for (rule, condition, filter) in [
        ("improvement_percent", "improvement == windmill", "{Windmill} {Improvement}"),
        ("improvement_percent", "improvement == farm", "{Farm} {Improvement}"),
        ("terrain_percent", "grove in features", "{Grove} {Terrain}"),
        ("improvement_percent", "improvement == mine", "Mine"),
    ] {
        let lines =
            format!("{windmill}\npatch {rule} {{ add {{ a: +50 production when {condition} }} }}");
        let uniques = &built(&with_namesakes(&lines, "Tall"))["GlobalUniques"]["uniques"];
        assert_eq!(*uniques, json!([format!("[+50]% [Production] from every [{filter}]")]));
    }
}

#[test]
fn a_unique_that_also_pays_a_building_is_not_taken_away() {
    let remove = "patch improvement_yield { remove windmill_farm_gold }";
    let folder = with_namesakes(remove, "[+1 Gold] from every [Farm]");
    folder.run(BUILD).exits(1).says("also applies to the building `Farm`");
    let undo = "patch improvement_yield { add { a: -1 gold when improvement == farm and windmill in buildings } }";
    built(&with_namesakes(undo, "[+1 Gold] from every [Farm]"));
}

#[test]
fn a_new_name_catches_nothing_of_the_games() {
    for (table, row, why) in [
        ("Improvement", "windmill farm", "`[+1 Gold] from every [Windmill]` would apply"),
        ("Improvement", "barley farm", "`[Barley]` already means something else"),
        ("Resource", "seafaring barley", "`[Seafaring]` already means something else"),
        ("Resource", "culture barley", "`[Culture]` is a stat"),
    ] {
        let lines = format!("add {table} {{\nname like\n{row}\n}}");
        with_namesakes(&lines, "[+1 Gold] from every [Windmill]").run(BUILD).exits(1).says(why);
    }
}

#[test]
fn a_count_that_the_tiles_own_river_adds_to_is_refused() {
    let lines = "input adjacent_river: 0..6 = 0\n".to_owned()
        + &early("a: +1 food when adjacent_river > 0");
    isles(&lines).run(BUILD).exits(1).says("test `river`");
}

fn random_change(random: &mut fastrand::Rng, label: usize) -> String {
    const TESTS: [&str; 20] = [
        "terrain == plains",
        "terrain != coast",
        "terrain.water",
        "hill in features",
        "grove not in features",
        "resource == barley",
        "resource == tin",
        "resource_is_visible",
        "improvement == farm",
        "improvement != none",
        "improvement != shrine",
        "road == road",
        "river == yes",
        "has_fresh_water",
        "city == no",
        "golden_age == yes",
        "canals in techs",
        "maltings in buildings",
        "tides not in beliefs",
        "adjacent_water > 2",
    ];
    let roll = random.u8(..12);
    let mut pick = |words: &[&'static str]| *random.choice(words).unwrap();
    let good = pick(&["food", "gold", "faith"]);
    let condition = [pick(&TESTS), pick(&["and", "and", "or"]), pick(&TESTS)].join(" ");
    let stage =
        format!("s{label}: {} {good} when {condition}", pick(&["+1", "+2", "-1", "+3", "x2"]));
    match roll {
        0..3 => early(&stage),
        3 => format!("patch yield {{ {} {{ {stage} }} }}", pick(&["add", "after terrain_output"])),
        4 => format!("patch improvement_yield {{ after improvement_output {{ {stage} }} }}"),
        5 | 6 => {
            let rule = pick(&["improvement_yield", "terrain_percent", "improvement_percent"]);
            format!("patch {rule} {{ add {{ {stage} }} }}")
        }
        7 => {
            let stages =
                ["maltings_barley_food", "tides_coast_faith_during_noon", "golden_age_gold"];
            format!("patch yield {{ remove {} }}", pick(&stages))
        }
        8 => {
            let (table, model) =
                pick(&["Resource tin", "Improvement farm"]).split_once(' ').unwrap();
            format!("add {table} {{\nname like {good}\nnew_{label} {model} 3\n}}")
        }
        _ => {
            let rows = ["Terrain coast", "Feature hill", "Resource tin", "Road road", "River bank"];
            let (table, row) = pick(&rows).split_once(' ').unwrap();
            format!(
                "patch {table} {{\nname {good}\n{row} {}\n}}",
                pick(&["2", "_+1", "0.5", "1/3"])
            )
        }
    }
}

#[test]
fn random_mods_build_or_are_refused_at_a_line() {
    let (folder, mut random) = (isles(""), fastrand::Rng::with_seed(16));
    folder.write("built.yield", "extends \"isles\" with \"out\"\n");
    let mut builds = |_: &u32| {
        let [first, second] = [0, 1].map(|label| random_change(&mut random, label));
        // A mod may not change one thing twice.
        let second = if first.lines().next() == second.lines().next() { "" } else { &second };
        folder.write("m.yield", format!("extends \"isles\"\n{first}\n{second}\n"));
        builds_or_is_refused_at_a_line(&folder, "m.yield", "built.yield")
    };
    let built = (0..40).filter(&mut builds).count();
    assert!((15..38).contains(&built), "{built}");
}

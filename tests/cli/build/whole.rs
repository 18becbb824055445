//! A build is one mod to publish: on hand-written mods, from a starter, and with honest refusals.

use serde_json::json;

use super::fields::{assert_has, built, json, section};
use super::{games, obstacles};

#[test]
fn a_mod_of_a_hand_written_extension_is_a_copy_of_it() {
    let folder = games(
        "extends \"unciv/spices\"
         patch Resource {\n name gold\n pepper _+1\n}
         patch Terrain {\n name food\n coast 2\n}",
    );
    let resources = "unciv/spices/jsons/TileResources.json";
    folder.edit(resources, "[\n", "[ // Mine.\n");
    let kept = ["Images/ResourceIcons/Pepper.png", "jsons/translations/French.properties"];
    kept.iter().for_each(|name| _ = folder.write(&format!("unciv/spices/{name}"), name));
    folder.run("build m.yield --out out --data-path unciv/isles").exits(0).says("proved identical");
    kept.iter().for_each(|name| assert_eq!(folder.read(&format!("out/{name}")), *name));
    assert_eq!(
        folder.read("out/jsons/TileResources.json"),
        folder.read(resources).replace("\"gold\": 2", "\"gold\": 3")
    );
    assert_eq!(json(&folder, "Terrains")[0]["food"], 2);
    assert_eq!(json(&folder, "ModOptions")["beliefsToRemove"], json!(["Tides"]));
    assert_eq!(json(&folder, "Buildings")[0]["name"], "Spice Hall");
}

#[test]
fn a_mod_that_is_built_with_another_requires_it() {
    let folder = games(
        "extends \"unciv/isles\" with \"unciv/spices\"\npatch Resource {\n name gold\n pepper 3\n}",
    );
    folder.run("build m.yield --out out").exits(0).says("tick `spices`, then `out`");
    assert_eq!(json(&folder, "ModOptions")["uniques"], json!(["Mod requires [spices]"]));
    assert!(!folder.path("out/jsons/Buildings.json").exists());

    std::fs::rename(folder.path("unciv/spices"), folder.path("unciv/more-spices")).unwrap();
    folder.edit("m.yield", "/spices", "/more-spices").run("build m.yield --out out").exits(0);
    assert_eq!(json(&folder, "ModOptions")["uniques"], json!(["Mod requires [more spices]"]));
}

#[test]
fn a_mod_of_a_hand_written_freecol_mod_is_a_copy_of_it() {
    let folder = games("extends \"own\"\npatch Terrain {\n name food\n lea 5\n}");
    let text = "<freecol-specification id=\"own\">\n  <!-- Mine. -->\n  <founding-fathers>\n    \
                <founding-father id=\"model.foundingFather.miller\" type=\"trade\"/>\n  \
                </founding-fathers>\n</freecol-specification>\n";
    folder.write("own/mod.xml", "<mod id=\"own\" parent=\"isles\"/>").write("own/art.png", "art");
    folder.write("own/specification.xml", text);
    folder.run("build m.yield --out out --data-path .").exits(0).says("in place of `own`");
    let start = text.strip_suffix("</freecol-specification>\n").unwrap();
    assert!(folder.read("out/specification.xml").starts_with(start));
    assert_eq!(folder.read("out/art.png"), "art");
    assert_eq!(folder.run("eval out lea food --data-path .").out, "5\n");

    let end = "</founding-fathers>";
    let deletion = format!("<delete id=\"model.foundingFather.almanacker\"/>{end}");
    folder.edit("own/specification.xml", end, &deletion);
    folder.run("build m.yield --out out --data-path .").exits(0);
    assert_eq!(folder.run("eval out lea food --data-path .").out, "5\n");
}

#[test]
fn the_starter_for_each_game_changes_a_figure_adds_a_rule_and_builds() {
    let folder = games("");
    for (number, base) in
        ["tiny", "rules/isles", "unciv/isles", "names/NAMES.TXT"].iter().enumerate()
    {
        folder.run(&format!("new m{number} --extends {base}")).exits(0);
        let text = folder.read(&format!("m{number}/mod.yield"));
        assert!(text.contains("patch Terrain") && text.contains("house_rule"), "{text}");
        let run = folder.run(&format!("build m{number} --out out{number}")).exits(0);
        assert_eq!(run.says("proved identical").err, "", "{text}");
    }
}

#[test]
fn a_plain_add_goes_where_the_game_can_do_it_if_that_means_the_same() {
    let plain = |stage: &str| format!("patch yield {{ add {{ {stage} }} }}");
    let folder = built("rules/isles", &plain("gift: +1 lumber when grove and value > 0"));
    assert_eq!(folder.run("eval out grove lumber").out, "7\n");
    let folder = games(&format!("extends \"tiny\"\n{}", plain("gift: +1 food when meadow")));
    assert_eq!(obstacles(&folder, "m.yield"), ["cannot_build m.yield:2"]);
}

#[test]
fn a_freeciv_terrains_times_decide_what_it_can_hold() {
    let folder = built(
        "tiny",
        "patch Terrain {
           name     road_turns  mine_shield  mine_turns
           meadow   -           _            _
           thicket  _           2            8
         }",
    );
    assert_has(&section(&folder, "terrain", "terrain_thicket"), &["mining_result = \"yes\""]);
    folder.run("eval tiny thicket mine food").exits(1);
    folder.run("eval out thicket mine food").exits(0);
    folder.run("eval out meadow road food").exits(1);
}

#[test]
fn a_wonders_terrains_and_a_fraction_of_a_figure_are_built() {
    let folder = built(
        "unciv/isles",
        "patch Feature {\n name terrains\n giants_stair coast\n}
         patch yield { before from_improvement { kelp: +0.5 food when lakes and terrain_counts } }",
    );
    let terrains = json(&folder, "Terrains");
    let named =
        |name: &str| terrains.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(named("Giant's Stair")["turnsInto"], "Coast");
    assert_eq!(named("Lakes")["food"], 2.5);
}

#[test]
fn a_rewording_is_offered_only_if_it_builds() {
    let early = |stage: &str| format!("patch yield {{ before from_improvement {{ {stage} }} }}");
    let folder = games(&format!("extends \"unciv/isles\"\n{}", early("a: +0.5 food when plains")));
    folder.run("build m.yield --out out").exits(1).says("add the condition `terrain_counts`");
    built("unciv/isles", &early("a: +0.5 food when plains and terrain_counts"));

    let folder =
        games("extends \"rules/isles\"\npatch yield { add { a: +1 food when rebels > 20 } }");
    let refused = folder.run("build m.yield --out out").exits(1);
    assert!(!refused.err.contains("before government"), "{}", refused.err);
}

#[test]
fn a_stage_that_becomes_a_figure_is_blamed_for_what_else_reads_it() {
    let folder = games(
        "extends \"names/NAMES.TXT\"
         patch Terrain {\n name food\n plains _+1\n}
         patch yield { after soil { logs: +1 lumber when terrain.forest } }",
    );
    assert_eq!(obstacles(&folder, "m.yield"), ["cannot_build m.yield:6"]);
}

#[test]
fn the_nearest_build_has_no_stage_without_its_condition() {
    let folder = games(
        "extends \"rules/isles\"
         let amount = 2
         patch yield {
           after government {
             sure: +1 food when lea
             zeal: +amount food when lea and rebels > 20
           }
         }",
    );
    folder.run("build m.yield --out out --approximate").exits(0).says("the stage is left out");
    assert_eq!(folder.run("eval out lea food").out, "5\n");
}

#[test]
fn a_build_repeats_the_warnings_of_check() {
    let folder = games("extends \"tiny\"\nadd Tech { steam }");
    folder.run("build m.yield --out out").exits(0).says("`Steam` leads to nothing");
    let json = folder.run("build m.yield --out out --format json").json();
    assert_eq!(json["warnings"][0]["code"], "no_effect");
}

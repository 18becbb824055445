//! `diff` of a game's own files, as release notes.

use fastrand::Rng;

use crate::common::{Folder, Run};

/// The folders have the name by which Freeciv's fixture includes its own files.
const DIFF: &str = "diff old/rules/tiny new/rules/tiny";

fn twice(fixture: &str) -> Folder {
    let fixture = format!("tests/fixtures/{fixture}");
    Folder::new().with(&fixture, "old/rules/tiny").with(&fixture, "new/rules/tiny")
}

fn edited(fixture: &str, edits: &[(&str, &str, &str)]) -> Folder {
    let folder = twice(fixture);
    for (file, old, new) in edits {
        folder.edit(&format!("new/rules/tiny/{file}"), old, new);
    }
    folder
}

fn notes(fixture: &str, edits: &[(&str, &str, &str)]) -> Run {
    edited(fixture, edits).run(&format!("{DIFF} --exit-code")).exits(1)
}

#[track_caller]
fn assert_identical(folder: &Folder) {
    folder.run(&format!("{DIFF} --exit-code")).exits(0).says("are identical");
}

#[test]
fn unciv() {
    let folder = edited(
        "unciv/isles",
        &[
            (
                "jsons/Units.json",
                "\"strength\": 6",
                "\"strength\": 7, \"civilopediaText\": [{\"text\": \"Brave.\"}]",
            ),
            (
                "jsons/Buildings.json",
                "[+1 Happiness] from every [Maltings]",
                "[+2 Happiness] from every [Maltings]",
            ),
            (
                "jsons/Buildings.json",
                "[in this city]",
                "[in this city] <after adopting [Pilgrims]>",
            ),
            (
                "jsons/Buildings.json",
                "] }\n",
                "] },\n{\"name\": \"Well\", \"cost\": 9, \"uniques\": [\"[+3 Gold] <when at war>\"]}\n",
            ),
            ("jsons/TileResources.json", "[\"Hill\"]", "[\"Hill\", \"Grove\"]"),
            ("jsons/Terrains.json", "\"Water\", \"food\": 2", "\"Water\", \"food\": 3"),
        ],
    );
    folder.write("new/rules/tiny/jsons/translations/French.properties", "Well = Puits\nFarm = \n");
    insta::assert_snapshot!(
        folder.run(DIFF).exits(0).out + &folder.run(&format!("{DIFF} --format markdown")).out
    );
}

#[test]
fn freeciv() {
    let folder = edited(
        "tiny",
        &[
            ("units.ruleset", "defense = 3", "defense = 4"),
            ("more.ruleset", "[effect_beacon]", "[effect_lighthouse]\nvalue = 2"),
            (
                "buildings.ruleset",
                "sabotage = 0",
                "sabotage = 0\nreqs = { \"type\", \"name\", \"range\"\n\"Gov\", \"Council\", \"Player\"\n}",
            ),
            ("nations.ruleset", "\"Harbour\"", "\"Harbour\", \"Haven\""),
        ],
    );
    let units =
        folder.read("new/rules/tiny/units.ruleset").replace("build_cost = 10", "build_cost = 20");
    folder
        .write("new/rules/tiny/units.ruleset", units)
        .write("new/rules/tiny/script.lua", "print(1)");
    insta::assert_snapshot!(folder.run(DIFF).exits(0).out);
}

#[test]
fn a_rename_is_one_edit() {
    let run = notes(
        "unciv/isles",
        &[
            ("jsons/Techs.json", "Smelting", "Casting"),
            ("jsons/TileResources.json", "Smelting", "Casting"),
        ],
    );
    assert!(!run.says("Casting: renamed from Smelting").out.contains("Tin"));
}

#[test]
fn an_example_has_the_techs_that_its_techs_need() {
    let folder = twice("unciv/isles");
    for side in ["old", "new"] {
        folder.edit(
            &format!("{side}/rules/tiny/jsons/Techs.json"),
            "\"row\": 2",
            "\"row\": 2, \"prerequisites\": [\"Canals\"]",
        );
    }
    folder.edit("new/rules/tiny/jsons/TileResources.json", "Smelting", "Canals");
    let run = folder
        .run(DIFF)
        .says("Tin: revealed by Smelting → Canals")
        .says("makes 3 production, not 2");
    assert!(!run.out.contains("not 3"), "{}", run.out);
}

#[test]
fn order_layout_and_defaults_are_no_change() {
    assert_identical(&edited(
        "unciv/isles",
        &[
            (
                "jsons/Units.json",
                "\"cost\": 30, \"movement\": 2",
                "\"movement\": \"2\", // slow\n\"range\": 2, \"rangedStrength\": 0, \"cost\": 30",
            ),
            ("jsons/Nations.json", "\"Seafaring\", ", ""),
            (
                "jsons/Nations.json",
                "resource]\"]",
                "resource]\", \"Seafaring\"], \"startBias\": []",
            ),
            ("jsons/Terrains.json", "[\"Plains\", \"Hill\"]", "[\"Hill\", \"Plains\"]"),
        ],
    ));
    assert_identical(&edited(
        "tiny",
        &[
            (
                "units.ruleset",
                "\"Mounted\", \"IgTer\"",
                "\"igter\", \"Mounted\" ; fast\nuk_gold = 0",
            ),
            ("more.ruleset", "[effect_beacon]", "[effect_lighthouse]"),
            ("more.ruleset", "\"City\"", "\"city\", TRUE"),
        ],
    ));
    assert_identical(&edited(
        "rules/isles",
        &[("specification.xml", "<unit-types>", "<unit-types>\n<!-- all -->")],
    ));
}

/// Each number that stands alone after a key, as its line's number and its place in the text.
fn figures(text: &str) -> Vec<(usize, std::ops::Range<usize>)> {
    let mut found = Vec::new();
    for lead in ["\": ", " = ", "=\""] {
        for (at, _) in text.match_indices(lead) {
            let start = at + lead.len();
            let length = text[start..].find(|c: char| !c.is_ascii_digit()).unwrap();
            let line = &text[text[..at].rfind('\n').map_or(0, |it| it + 1)..at];
            if length > 0 && !line.contains("version") {
                found.push((text[..at].matches('\n').count() + 1, start..start + length));
            }
        }
    }
    found
}

#[test]
fn any_one_figure_is_told_with_its_object_and_both_values() {
    let mut random = Rng::with_seed(25);
    for (fixture, files) in [
        ("tiny", "units.ruleset terrain.ruleset buildings.ruleset game.ruleset effects.ruleset"),
        (
            "unciv/isles",
            "jsons/Units.json jsons/Terrains.json jsons/Policies.json jsons/TileImprovements.json jsons/Techs.json",
        ),
        ("rules/isles", "specification.xml"),
    ] {
        let folder = twice(fixture);
        for _ in 0..15 {
            let file = format!(
                "new/rules/tiny/{}",
                random.choice(files.split(' ').collect::<Vec<_>>()).unwrap()
            );
            let original = folder.read(&file);
            let (line, place) = random.choice(figures(&original)).unwrap();
            let old = &original[place.clone()];
            let new = (old.parse::<u32>().unwrap() + 7).to_string();
            let text = format!("{}{new}{}", &original[..place.start], &original[place.end..]);
            let json = folder
                .write(&file, text)
                .run(&format!("{DIFF} --exit-code --format json"))
                .exits(1)
                .json();
            let edit = &json["edits"][0];
            let summary = edit["summary"].as_str().unwrap_or_default();
            let (before, after) =
                summary.split_once('→').unwrap_or_else(|| panic!("{file}:{line} {edit:#}"));
            assert!(before.contains(old) && after.contains(&new), "{file}:{line} {edit:#}");
            let shown = folder.run(DIFF).says(edit["name"].as_str().unwrap());
            assert!(shown.out.contains(after) && !shown.out.contains("situation"), "{}", shown.out);
            folder.write(&file, original);
        }
    }
}

/// Each text in quotes after a key.
fn words(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut found = Vec::new();
    for lead in ["\": \"", " = \"", "=\""] {
        for (at, _) in text.match_indices(lead) {
            let start = at + lead.len();
            found.push(start..start + text[start..].find('"').unwrap());
        }
    }
    found
}

#[test]
fn any_one_name_or_flag_is_told_with_both_values() {
    let mut random = Rng::with_seed(25);
    for (fixture, files) in [
        ("tiny", "units.ruleset terrain.ruleset buildings.ruleset effects.ruleset techs.ruleset"),
        (
            "unciv/isles",
            "jsons/Units.json jsons/Terrains.json jsons/TileResources.json jsons/Beliefs.json",
        ),
        ("rules/isles", "specification.xml"),
    ] {
        let (folder, mut told) = (twice(fixture), 0);
        for _ in 0..60 {
            let file = format!(
                "new/rules/tiny/{}",
                random.choice(files.split(' ').collect::<Vec<_>>()).unwrap()
            );
            let original = folder.read(&file);
            // Another value that the same key has somewhere is likely to be allowed.
            let key = |place: &std::ops::Range<usize>| {
                original[..place.start].rsplit([' ', '\n', '{']).find(|it| it.len() > 2)
            };
            let all = words(&original);
            // Renames have a test of their own.
            let Some(place) = random.choice(&all).filter(|it| key(it) != Some("id=\"")) else {
                continue;
            };
            let others = all.iter().filter(|it| {
                key(it) == key(place) && original[(*it).clone()] != original[place.clone()]
            });
            let Some(other) = random.choice(others.collect::<Vec<_>>()) else { continue };
            let (old, new) = (&original[place.clone()], &original[other.clone()]);
            let text = format!("{}{new}{}", &original[..place.start], &original[place.end..]);
            let run = folder.write(&file, text).run(&format!("{DIFF} --exit-code --format json"));
            let is_sound = folder.run("check new/rules/tiny").code == 0;
            folder.write(&file, &original);
            if is_sound {
                let edits =
                    run.exits(1).json()["edits"].to_string().to_lowercase().replace('_', " ");
                let is_named = |value: &str| {
                    edits.contains(
                        value.to_lowercase().replace('_', " ").rsplit(['.', ':']).next().unwrap(),
                    )
                };
                // A flag and a modifier's type are told in other words: "+1 → +1%".
                let is_reworded = (["true", "false"].contains(&old)
                    || key(place) == Some("type=\""))
                    && edits.contains("\"changed\"");
                assert!(
                    is_reworded || (is_named(old) && is_named(new)),
                    "{file}: {old} to {new}: {edits}"
                );
                told += 1;
            }
        }
        assert!(told >= 3, "{fixture}: {told}");
    }
}

#[test]
fn shuffled_objects_are_identical() {
    let mut random = Rng::with_seed(25);
    let folder = twice("unciv/isles");
    for name in ["Units", "Buildings", "Nations", "TileImprovements", "Beliefs"] {
        let file = format!("new/rules/tiny/jsons/{name}.json");
        let mut objects: Vec<serde_json::Value> =
            serde_json::from_str(&folder.read(&file)).unwrap();
        random.shuffle(&mut objects);
        objects.rotate_left(1);
        folder.write(&file, serde_json::to_string_pretty(&objects).unwrap());
    }
    assert_identical(&folder);

    let folder = twice("tiny");
    for name in ["buildings", "techs", "effects"] {
        let file = format!("new/rules/tiny/{name}.ruleset");
        let text = folder.read(&file);
        let mut sections: Vec<&str> = text.split("\n[").collect();
        random.shuffle(&mut sections[2..]);
        folder.write(&file, sections.join("\n\n; moved\n["));
    }
    assert_identical(&folder);
}

#[test]
fn a_new_improvement_is_told_with_where_it_stands() {
    let statue = "{\"name\": \"Statue\", \"culture\": 1, \"terrainsCanBeBuiltOn\": [\"Coast\"], \"uniques\": [\"Improves [Barley] resource in this tile\"]},\n{ \"name\": \"Road\"";
    notes("unciv/isles", &[("jsons/TileImprovements.json", "{ \"name\": \"Road\"", statue)])
        .says("It can stand on Coast; on Plains with Barley.");
}

#[test]
fn a_rule_or_a_setting_asks_only_about_tiles() {
    let folder = edited("tiny", &[("units.ruleset", "attack = 2", "attack = 3")]);
    folder.run(&format!("{DIFF} --rule yield --exit-code")).exits(0).says("only tile yields");
    folder.run(&format!("{DIFF} --format csv")).says("Rider: attack 2 → 3");
}

#[test]
fn a_mods_page_has_its_edits() {
    let folder = Folder::new().with("tests/fixtures/unciv", "unciv");
    folder.run("doc unciv/spices --data-path unciv/isles --out page.html").exits(0);
    assert!(folder.read("page.html").contains("Spice Hall (new)"));
}

#[test]
fn a_step_that_needs_a_new_member_is_told() {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write(
        "m.yield",
        "extends \"isles\"
         add Resource {\n name like gold\n saffron barley 3\n}
         patch yield { before from_improvement { extra: +2 gold when saffron and has_fresh_water } }",
    );
    for options in ["", "--all"] {
        let run = folder.run(&format!("diff m.yield {options}")).exits(0);
        assert!(run.out.contains("add 2 gold") && !run.out.contains("No effect"), "{}", run.out);
    }
}

#[test]
fn settings_leave_out_the_cells_of_other_tiles() {
    let folder = Folder::new();
    folder.write("m.yield", "extends col1\npatch Terrain {\n name food\n plains 7\n prairie 6\n}");
    let run = folder.run("diff m.yield plains").exits(0).says("Plains: food 4 → 7");
    assert!(!run.out.contains("Prairie") && !run.out.contains("Other changes"), "{}", run.out);
}

#[test]
fn an_example_stands_under_the_edit_that_it_shows() {
    let folder = Folder::new();
    folder.write(
        "m.yield",
        "extends col1\npatch Terrain {\n name food ore\n tundra 9 7\n swamp 9 _\n marsh 9 _\n}",
    );
    let out = folder.run("diff m.yield --rule yield").exits(0).out;
    let (own, shared) = out.split_once(": food 2 → 9").unwrap();
    assert!(own.contains("makes 7 ore") && !own.contains("food,"), "{out}");
    assert!(shared.contains("food,") && !shared.contains("ore,"), "{out}");
}

#[test]
fn freecols_pictures_are_no_translations() {
    let folder = twice("rules/isles");
    folder.write("new/rules/tiny/resources.properties", "image.unit.model.unit.caravel=a.png\n");
    let run = folder.run(DIFF).exits(0).says("1 picture or sound setting");
    assert!(!run.out.contains("translation"), "{}", run.out);
}

#[test]
fn two_copies_of_names_txt_are_alike_only_in_what_was_read() {
    twice("names").run(DIFF).exits(0).says("but only terrain figures are compared");
}

#[test]
fn a_mended_key_is_not_told_as_its_own_undoing() {
    let folder = twice("unciv/isles");
    folder.edit("old/rules/tiny/jsons/TileResources.json", "    food: 1", "    Food: 1");
    folder.run(DIFF).exits(0).says("food 0 → 1; “Food” 1 → none");
}

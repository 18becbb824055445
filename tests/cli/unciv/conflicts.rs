//! Extensions that undo one another.

use super::isles;
use crate::common::Folder;

const STACK: &str = "check isles --mod one --mod two";

fn two_mods(file: &str, texts: [String; 2]) -> Folder {
    let folder = isles();
    for (name, text) in ["one", "two"].into_iter().zip(texts) {
        folder.write(&format!("{name}/jsons/{file}.json"), text);
    }
    folder
}

fn findings(folder: &Folder) -> Vec<String> {
    folder.run(&format!("{STACK} --format json")).findings()
}

fn halls(costs: [i32; 2]) -> Folder {
    two_mods("Buildings", costs.map(|cost| format!(r#"[{{"name": "Hall", "cost": {cost}}}]"#)))
}

#[test]
fn two_that_define_one_object_conflict() {
    for (file, text) in [
        ("Buildings", r#"[{"name": "Maltings", "cost": #}]"#),
        ("Terrains", r#"[{"name": "Plains", "type": "Land", "food": #}]"#),
        ("Units", r#"[{"name": "Scout", "unitType": "Walker", "cost": #}]"#),
        ("Quests", r#"[{"name": "Route", "influence": #}]"#),
        ("Techs", r#"[{"era": "Dawn", "techs": [{"name": "Canals", "row": 1, "cost": #}]}]"#),
        (
            "Policies",
            r#"[{"name": "Trade", "era": "Dawn", "policies": [{"name": "A", "row": #}]}]"#,
        ),
    ] {
        let folder = two_mods(file, ["1", "2"].map(|number| text.replace('#', number)));
        assert_eq!(findings(&folder), ["conflict:1"], "{file}");
        folder.run(STACK).says("`two` wins").says(&format!("one/jsons/{file}.json"));
    }
}

#[test]
fn removing_what_another_defines_is_a_conflict() {
    let folder = halls([1, 2]);
    folder.write("two/jsons/Buildings.json", "[]");
    folder.write("two/jsons/ModOptions.json", r#"{"buildingsToRemove": ["Hall"]}"#);
    folder.run(STACK).says("`one` defines `Hall`, but `two` removes it");
}

#[test]
fn there_is_none_if_nothing_is_lost_or_it_is_meant() {
    assert_eq!(findings(&halls([1, 1])), [""; 0]);
    let folder = halls([1, 2]);
    folder.write("two/jsons/ModOptions.json", r#"{"uniques": ["Mod requires [one]"]}"#);
    assert_eq!(findings(&folder), [""; 0]);
    let folder = halls([1, 2]);
    folder.edit("two/jsons/Buildings.json", "[", "// allow(conflict)\n[");
    assert_eq!(findings(&folder), [""; 0]);
}

#[test]
fn a_required_mod_that_is_not_read_is_named() {
    let folder = isles();
    folder.write("two/jsons/ModOptions.json", r#"{"uniques": ["Mod requires [spices]"]}"#);
    folder.run("check two --data-path isles").says("`spices` is required, but only `isles + two`");
    folder.run("check two --data-path . --deny-warnings").exits(0);
}

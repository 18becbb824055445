use super::{assert_only, findings};
use crate::common::Folder;

const STACK: &str = "isles --mod m";

fn with_mod(file: &str, text: &str) -> Folder {
    let folder = Folder::new().with("tests/fixtures/unciv/isles", "isles");
    folder.write(&format!("m/jsons/{file}.json"), text);
    folder
}

fn building(fields: &str) -> Folder {
    with_mod("Buildings", &format!("[{{\"name\": \"Well\", \"cost\": 9, {fields}}}]"))
}

fn unique(text: &str) -> Folder {
    building(&format!("\"uniques\": [{text:?}]"))
}

#[test]
fn a_slip_in_a_field_is_one_finding() {
    for (fields, wanted) in [
        (r#""requiredTech": "Canels""#, "error Buildings.json:1|did you mean `Canals`"),
        (r#""requiredTeck": "Canals""#, "error Buildings.json:1|did you mean `requiredTech`"),
        (r#""requiredResource": "Canals""#, "error Buildings.json:1|unknown"),
        (r#""requiredBuilding": "Well""#, "|itself"),
        (r#""maintenance": NaN"#, "error Buildings.json:1|not a whole number"),
        (r#""uniqueTo": "Tiners""#, "|`Tinners`"),
    ] {
        assert_only(&building(fields), STACK, wanted);
    }
    let old = r#"[{name: Dyke, terrainsCanBeBuiltOn: [Plains], improvingTech: Canals}]"#;
    assert_only(&with_mod("TileImprovements", old), STACK, "error|write the bonus as a unique");
    let unit = r#"[{"name": "Scout", "unitType": "Walkr", "cost": 9, "movement": 2}]"#;
    assert_only(&with_mod("Units", unit), STACK, "error Units.json:1|did you mean `Walker`");
}

#[test]
fn a_slip_in_a_unique_is_one_finding() {
    for (text, wanted) in [
        ("Free [Warior] appears", "error|did you mean `Warrior`"),
        ("Free [Warrior] apears", "error|appears"),
        ("[lots]% Strength for cities", "error|a whole number"),
        ("Founds a new city", "warning|unit"),
        ("[+10]% Strength for cities <when at war> <when not at war>", "warning|never applies"),
    ] {
        assert_only(&unique(text), STACK, wanted);
    }
}

#[test]
fn an_old_wording_is_rewritten() {
    let folder = unique("Double Happiness from Natural Wonders");
    assert_only(&folder, STACK, "warning|[+1 Happiness] for every known Natural Wonder");
    folder.run("check isles --mod m --fix").exits(0);
    assert!(folder.read("m/jsons/Buildings.json").contains("every known Natural Wonder\""));
    assert_eq!(findings(&folder, STACK), [""; 0]);
}

#[test]
fn a_warning_can_be_suppressed_as_in_the_game() {
    let folder = unique("Founds a new city <Suppress warning [*not allowed on its target type*]>");
    assert_eq!(findings(&folder, STACK), [""; 0]);
}

#[test]
fn a_removal_is_blamed_for_what_it_breaks() {
    let folder = with_mod("ModOptions", r#"{"techsToRemove": ["Smelting"]}"#);
    let found = findings(&folder, STACK);
    assert!(found[0].starts_with("error ModOptions.json:1 this removes `Smelting`"), "{found:#?}");
}

#[test]
fn a_wrong_base_is_said_once() {
    let one =
        |tech: &str| format!(r#"{{"name": "{tech} Hall", "cost": 9, "requiredTech": "{tech}"}}"#);
    let buildings = ["Pottery", "Writing", "Banking", "Flight"].map(one).join(",\n");
    assert_only(
        &with_mod("Buildings", &format!("[{buildings}]")),
        STACK,
        "error|for another base|4 names",
    );
}

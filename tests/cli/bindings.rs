//! What an imported name stands for in the game's own files.

use serde_json::json;

use crate::common::Folder;

fn games() -> Folder {
    Folder::new().with("tests/fixtures", ".")
}

#[test]
fn a_setting_may_be_given_by_the_games_name() {
    let folder = games();
    for (ruleset, ours, theirs) in [
        ("tiny", "open_sea kings_beacon trade", r#""Open Sea" "King's Beacon" trade"#),
        ("tiny", "terrain=open_sea trade", r#""terrain=Open Sea" trade"#),
        ("rules/isles", "grove lumber", "model.tile.grove model.goods.lumber"),
        ("unciv/isles", "barley farm food", "Barley Farm food"),
        ("names/NAMES.TXT", "plains food", "Steppe food"),
    ] {
        let [ours, theirs] = [ours, theirs].map(|settings| {
            folder.shell(&format!("yieldc eval {ruleset} {settings}")).exits(0).out
        });
        assert_eq!(ours, theirs, "{ruleset}");
    }
}

#[test]
fn show_says_what_each_input_belongs_to() {
    let folder = games();
    for ruleset in ["tiny", "rules/isles", "unciv/isles"] {
        let json = folder.run(&format!("show {ruleset} --format json")).exits(0).json();
        for input in json["inputs"].as_array().unwrap() {
            assert_eq!(input["belongs_to"].is_string(), input["name"] != "good", "{input}");
        }
    }
    let json = folder.run("show tiny --format json").json();
    let terrain = &json["inputs"][0];
    assert_eq!((&terrain["name"], &terrain["belongs_to"]), (&json!("terrain"), &json!("tile")));
    assert_eq!(terrain["game_names"]["open_sea"], "Open Sea");
}

#[test]
fn a_page_has_the_games_own_names() {
    let folder = games();
    folder.run("doc tiny --out page.html").exits(0);
    assert!(folder.read("page.html").contains("Open Sea"));
}

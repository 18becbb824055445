//! `check` on the parts of a game's files that no tile depends on.

mod balance;
mod freeciv;
mod freecol;
mod unciv;

use fastrand::Rng;
use serde_json::Value;

use crate::common::Folder;

/// Each finding as `severity file:line message`, followed by its notes and help.
pub fn findings(folder: &Folder, ruleset: &str) -> Vec<String> {
    let json = folder.run(&format!("check {ruleset} --format json")).json();
    let shown = |one: &Value| {
        let text = |key: &str| one[key].as_str().unwrap_or_default();
        let file = text("file").rsplit('/').next().unwrap();
        let (severity, message) = (text("severity"), text("message"));
        format!("{severity} {file}:{} {message} {} {}", one["line"], one["notes"], text("help"))
    };
    let all = json["diagnostics"].as_array().unwrap().iter();
    all.filter(|one| one["code"] != "extra_input").map(shown).collect()
}

/// There is one finding. It starts with the first of the parts between `|`, and has the others.
#[track_caller]
pub fn assert_only(folder: &Folder, ruleset: &str, wanted: &str) {
    let found = findings(folder, ruleset);
    let (start, rest) = wanted.split_once('|').unwrap_or((wanted, ""));
    let fits = |one: &String| one.starts_with(start) && rest.split('|').all(|it| one.contains(it));
    assert!(found.len() == 1 && fits(&found[0]), "not just `{wanted}`: {found:#?}");
}

#[test]
fn no_slip_in_any_file_ends_in_a_panic() {
    let mut random = Rng::with_seed(24);
    for (fixture, files) in [
        (
            "tiny",
            "units.ruleset game.ruleset nations.ruleset styles.ruleset cities.ruleset techs.ruleset",
        ),
        ("unciv/isles", "jsons/Units.json jsons/Techs.json jsons/Policies.json jsons/Nations.json"),
        ("rules/isles", "specification.xml"),
    ] {
        let folder = Folder::new().with(&format!("tests/fixtures/{fixture}"), "rules/tiny");
        for _ in 0..25 {
            let name = format!(
                "rules/tiny/{}",
                random.choice(files.split(' ').collect::<Vec<_>>()).unwrap()
            );
            let original = folder.read(&name);
            let mut words: Vec<&str> = original.split('"').collect();
            let place = random.usize(..words.len());
            let other = words[random.usize(..words.len())];
            words[place] = random.choice([other, "", "é[", "-1", "<{"]).unwrap();
            let checked = folder.write(&name, words.join("\"")).run("check rules/tiny");
            assert!(
                checked.code < 2 && !checked.err.contains("bug"),
                "{}\n{}",
                words.join("\""),
                checked.err
            );
            folder.write(&name, original);
        }
    }
}

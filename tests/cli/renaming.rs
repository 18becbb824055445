//! Whatever a modder calls a thing, the numbers stay the same.

use std::collections::{BTreeMap, BTreeSet};

use yieldc::{Loader, Ruleset};

use crate::common::{Folder, root};

type Files = BTreeMap<String, String>;

fn files(fixture: &str, folder: &str) -> Files {
    let entries = std::fs::read_dir(root(&format!("tests/fixtures/{fixture}"))).unwrap();
    let file = |path: std::path::PathBuf| {
        let name = format!("{folder}/{}", path.file_name().unwrap().display());
        (name, std::fs::read_to_string(path).unwrap())
    };
    entries.map(|entry| file(entry.unwrap().path())).collect()
}

/// Every word outside the comments of what `import` writes, and those of the language itself.
fn identifiers(fixture: &str, folder: &str) -> BTreeSet<String> {
    let scratch = Folder::new().with(&format!("tests/fixtures/{fixture}"), folder);
    scratch.run(&format!("import {folder} --out out")).exits(0);
    let text = scratch.read("out/rules.yield") + "\nlike base last expect always sum best x x2 mod";
    let code = text.lines().map(|line| line.split(['#', '"']).next().unwrap());
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with(char::is_alphabetic)).map(str::to_lowercase).collect()
}

/// Every rule's values in situations that are chosen by position, not by name.
fn numbers(ruleset: &Ruleset, rules: &[&str]) -> Vec<Option<yieldc::Number>> {
    let settings = |input: yieldc::Input| {
        let setting = |value| ruleset.setting(&format!("{}={value}", input.name())).unwrap();
        input.values().take(6).map(setting).collect::<Vec<_>>()
    };
    let inputs: Vec<_> = ruleset.inputs().map(settings).collect();
    let (mut situation, mut random) = (ruleset.situation("").unwrap(), fastrand::Rng::with_seed(1));
    let mut numbers = Vec::new();
    for rule in rules.iter().map(|name| ruleset.rule(name).unwrap()) {
        let mut evaluator = rule.evaluator();
        for _ in 0..200 {
            for settings in &inputs {
                situation.set(random.choice(settings).unwrap()).unwrap();
            }
            numbers.push(evaluator.evaluate(&situation).ok().and_then(|value| value.as_number()));
        }
    }
    numbers
}

/// `rename` gives the files with one thing called by a word, or `None` if that would make it
/// another thing of the game's.
fn assert_any_name_will_do(
    folder: &str,
    rules: &[&str],
    words: &BTreeSet<String>,
    rename: impl Fn(&str) -> Option<Files>,
) {
    let numbers_with = |word: &str| {
        let loaded = Loader::new(folder).with_files(rename(word)?).load();
        Some(numbers(&loaded.unwrap_or_else(|error| panic!("as `{word}`: {error}")), rules))
    };
    let expected = numbers_with("zzz").unwrap();
    assert!(expected.iter().flatten().collect::<BTreeSet<_>>().len() > 2);
    for word in words {
        assert!(numbers_with(word).is_none_or(|found| found == expected), "as `{word}`");
    }
}

#[test]
fn a_freeciv_thing_may_have_any_name() {
    let (original, words) = (files("tiny", "tiny"), identifiers("tiny", "tiny"));
    assert!(words.contains("city_center") && words.len() > 60);
    let kinds: [&[&str]; 5] = [
        &["Meadow", "Open Sea"],
        &["Bees", "Irrigation", "Mine", "Road"],
        &["Tyranny", "Council"],
        &["King's Beacon"],
        &["Radio"],
    ];
    for (kind, thing) in kinds.iter().flat_map(|kind| kind.iter().map(move |thing| (kind, thing))) {
        assert_any_name_will_do("tiny", &["yield"], &words, |word| {
            let title = word.replace('_', " ");
            // `None` is the game's own word for nothing. As the result of work, so is `no`, and
            // `yes` is the terrain that is worked on.
            let reserved: &[&str] =
                if *kind == kinds[0] { &["None", "No", "Yes"] } else { &["None"] };
            if kind.iter().chain(reserved).any(|other| other.eq_ignore_ascii_case(&title)) {
                return None;
            }
            let line = |line: &str| {
                if line.starts_with("causes") {
                    return format!("{line}\n");
                }
                let line =
                    line.replace(&format!("${}$", thing.to_lowercase()), &format!("${title}$"));
                format!("{}\n", line.replace(&format!("{thing}\""), &format!("{title}\"")))
            };
            let file =
                |(name, text): (&String, &String)| (name.clone(), text.lines().map(line).collect());
            Some(original.iter().map(file).collect())
        });
    }
}

#[test]
fn a_freecol_thing_may_have_any_name() {
    let original = files("rules/small", "rules/small");
    let words = identifiers("rules/small", "rules/small");
    assert!(words.contains("worker") && words.len() > 60);
    // The engine gives these ids a meaning of their own.
    let special = ["improvement.river", "improvement.road", "improvement.plowed", "goods.food"];
    for id in [
        "goods.grain",
        "goods.lumber",
        "resource.lumber",
        "tile.pineWood",
        "improvement.road",
        "unit.freeColonist",
        "unit.sawyer",
    ] {
        assert_any_name_will_do("rules/small", &["yield", "center_yield"], &words, |word| {
            let new = format!("{}.{word}", id.split('.').next().unwrap());
            let is_taken = original.values().any(|text| text.contains(&format!("model.{new}\"")));
            if is_taken || special.contains(&new.as_str()) {
                return None;
            }
            let text = |text: &String| {
                let person = r#"<unit-type id="model.unit.freeColonist"><ability id="model.ability.person"/></unit-type>"#;
                text.replace(r#"<unit-type id="model.unit.freeColonist"/>"#, person)
                    .replace(id, &new)
            };
            Some(original.iter().map(|(name, old)| (name.clone(), text(old))).collect())
        });
    }
}

#[test]
fn an_unciv_thing_may_have_any_name() {
    let original = files("unciv/isles/jsons", "isles");
    let mut words = identifiers("unciv/isles", "isles");
    assert!(words.contains("golden_age") && words.len() > 60);
    // A word that the files have in quotes would make two things one.
    words.retain(|word| !original.values().any(|text| text.contains(&format!("\"{word}\""))));
    // The game gives these a meaning of their own.
    words
        .retain(|word| !["all", "resource", "improved", "worked", "name"].contains(&word.as_str()));
    let things = ["Lakes", "Ash", "Tin", "Shrine", "Maltings", "Canals", "Tinners", "Noon"];
    // Every thing gets each input's name, and the other words are dealt out among them.
    let inputs = Ruleset::load(root("rulesets/engines/unciv")).unwrap();
    let is_input = |word: &str| inputs.inputs().any(|input| input.name() == word);
    for (turn, thing) in things.iter().enumerate() {
        let dealt = words.iter().enumerate();
        let dealt = dealt.filter(|(place, word)| place % things.len() == turn || is_input(word));
        let dealt = dealt.map(|(_, word)| word.clone()).collect();
        assert_any_name_will_do("isles", &["yield"], &dealt, |word| {
            let rename = |text: &String| {
                text.replace(&format!("\"{thing}\""), &format!("\"{word}\""))
                    .replace(&format!("[{thing}]"), &format!("[{word}]"))
            };
            Some(original.iter().map(|(name, text)| (name.clone(), rename(text))).collect())
        });
    }
}

#[test]
fn a_resource_may_be_called_city_center() {
    let folder = Folder::new().with("tests/fixtures/tiny", "tiny");
    folder.write(
        "tiny/terrain.ruleset",
        folder.read("tiny/terrain.ruleset").replace("Bees", "City Center"),
    );
    folder.run("check tiny --deny-warnings").exits(0);
    assert_eq!(folder.run("eval tiny city_center_2 trade").exits(0).out, "3\n");
    assert_eq!(folder.run("eval tiny city_center trade").exits(0).out, "0\n");
}

#[test]
fn each_engines_source_is_a_whole_ruleset() {
    for entry in std::fs::read_dir(root("rulesets/engines")).unwrap() {
        Ruleset::load(entry.unwrap().path()).unwrap().rule("yield").unwrap();
    }
}

#[test]
fn a_freecol_thing_may_have_the_name_of_any_part_of_movement_defence_or_work() {
    let original = files("rules/isles", "rules/isles");
    let mut words = identifiers("rules/isles", "rules/isles");
    // The test above tries the words of the yields.
    let yields = std::fs::read_to_string(root("rulesets/engines/freecol/yield.yield")).unwrap();
    let tried: BTreeSet<&str> = yields.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    words.retain(|word| !tried.contains(word.as_str()));
    assert!(["settlement", "tools", "walls", "clear"].iter().all(|word| words.contains(*word)));
    let rules = ["yield", "move_cost", "step_chance", "defence", "attack", "clearing_lumber"];
    for id in ["goods.grain", "tile.grove", "building.keep"] {
        assert_any_name_will_do("rules/isles", &rules, &words, |word| {
            let new = format!("{}.{word}", id.split('.').next().unwrap());
            if original.values().any(|text| text.contains(&format!("model.{new}\""))) {
                return None;
            }
            Some(original.iter().map(|(name, old)| (name.clone(), old.replace(id, &new))).collect())
        });
    }
}

//! Damaged text never causes a panic.

use yieldc::Ruleset;

const PIECES: [&str; 40] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\n",
    "\"",
    "#",
    ":",
    ",",
    ".",
    "..",
    "=",
    "==",
    "-",
    "_",
    "%",
    "?",
    "é",
    "×",
    "\u{a0}",
    "0",
    "1/0",
    "999999999999999999",
    " when ",
    " else ",
    " with ",
    " in ",
    " none ",
    " value ",
    " last",
    " x2 ",
    " if ",
    " match ",
    " never ",
    " yield ",
    " name ",
    "patch ",
    "add ",
];

fn texts() -> Vec<String> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap();
    let joined = |name: &str| {
        let mut paths: Vec<_> = std::fs::read_dir(root.join("rulesets").join(name))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        paths.sort();
        paths.into_iter().filter(|path| path.extension().unwrap() == "yield").map(read).collect()
    };
    let small = [
        "tests/samples/orchard.yield",
        "tests/samples/master-planters.yield",
        "tests/frozen/everything/rules.yield",
    ]
    .map(|path| read(root.join(path)));
    ["col1", "freeciv", "civ5"].map(joined).into_iter().chain(small).collect()
}

/// MUTATIONS and MUTATION_SEED make it a longer search.
#[test]
fn mutated_rulesets_load_or_are_refused() {
    let setting = |name: &str, default: u64| {
        std::env::var(name).map_or(default, |text| text.parse().unwrap())
    };
    let (texts, mut random) = (texts(), fastrand::Rng::with_seed(setting("MUTATION_SEED", 1)));
    let (mut loaded, mut refused) = (0, 0);
    for round in 0..setting("MUTATIONS", 3000) {
        let mut text = random.choice(&texts).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let mut word = |text: &str| {
                let start = text[..text.floor_char_boundary(random.usize(..text.len()))]
                    .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
                    .len();
                start
                    ..text.len()
                        - text[start..]
                            .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
                            .len()
            };
            let (place, other) = (word(&text), text[word(&text)].to_owned());
            match random.u8(..5) {
                0 => text.insert_str(place.start, random.choice(PIECES).unwrap()),
                1 => text.replace_range(place, random.choice(PIECES).unwrap()),
                2 => text.replace_range(
                    place.start..text.ceil_char_boundary(place.start + random.usize(1..60)),
                    " ",
                ),
                _ => text.replace_range(place, &other),
            }
        }
        let attempt = || match Ruleset::from_source("mutant", &text) {
            Ok(ruleset) => {
                let findings =
                    if text.len() < 4000 || round % 20 == 0 { ruleset.check() } else { Vec::new() };
                (true, findings.iter().map(ToString::to_string).collect())
            }
            Err(error) => (false, error.to_string()),
        };
        let (is_sound, messages): (bool, String) =
            std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("on this text:\n{text}"));
        assert!(is_sound || !messages.is_empty());
        assert!(!messages.contains("kw_") && !messages.contains("strict_"), "{messages}");
        *(if is_sound { &mut loaded } else { &mut refused }) += 1;
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded, {refused} refused");
}

//! Damaged text never causes a panic.

use std::path::{Path, PathBuf};

use yieldc::{Loader, Ruleset};

const PIECES: [&str; 45] = [
    " per ",
    " possible ",
    " float32",
    "_+",
    "action ",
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

/// MUTATIONS and MUTATION_SEED make the tests a longer search.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn mutate(text: &mut String, pieces: &[&str], random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let mut word = |text: &str| {
            let start = text[..text.floor_char_boundary(random.usize(..=text.len()))]
                .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
                .len();
            start
                ..text.len()
                    - text[start..]
                        .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
                        .len()
        };
        let (place, other) = (word(text), text[word(text)].to_owned());
        match random.u8(..5) {
            0 => text.insert_str(place.start, random.choice(pieces).unwrap()),
            1 => text.replace_range(place, random.choice(pieces).unwrap()),
            2 => text.replace_range(
                place.start..text.ceil_char_boundary(place.start + random.usize(1..60)),
                " ",
            ),
            _ => text.replace_range(place, &other),
        }
    }
}
#[test]
fn mutated_rulesets_load_or_are_refused() {
    let (texts, mut random) = (texts(), fastrand::Rng::with_seed(setting("MUTATION_SEED", 1)));
    let (mut loaded, mut refused) = (0, 0);
    for round in 0..setting("MUTATIONS", 3000) {
        let mut text = random.choice(&texts).unwrap().clone();
        mutate(&mut text, &PIECES, &mut random);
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

const GAME_PIECES: [&str; 24] = [
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "/>",
    "\n",
    "\"",
    "=",
    ",",
    ";",
    "*",
    "$",
    "_(",
    "é",
    "-1",
    "0",
    "1.5",
    "99999999999",
    "TRUE",
    "none",
    "&amp;",
    "<!--",
];

/// Each fixture of a game's format, with the mods that go on it.
const GAME_STACKS: &[&[&str]] = &[
    &["tiny"], //
    &["rules/small", "mods/richer"],
    &["unciv/isles", "unciv/spices"],
    &["rules/isles"],
    &["names/NAMES.TXT"],
];

fn files_under(root: &Path, path: &Path) -> Vec<(PathBuf, String)> {
    match std::fs::read_dir(root.join(path)) {
        Ok(entries) => {
            let mut paths: Vec<_> =
                entries.map(|entry| path.join(entry.unwrap().file_name())).collect();
            paths.sort();
            paths.iter().flat_map(|inner| files_under(root, inner)).collect()
        }
        Err(_) => vec![(path.to_owned(), std::fs::read_to_string(root.join(path)).unwrap())],
    }
}

#[test]
fn mutated_game_files_load_or_are_refused_at_their_own_lines() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut random = fastrand::Rng::with_seed(setting("MUTATION_SEED", 1));
    for stack in GAME_STACKS {
        let original: Vec<_> =
            stack.iter().flat_map(|path| files_under(&root, Path::new(path))).collect();
        let (mut clean, mut faulty) = (0, 0);
        for _ in 0..setting("MUTATIONS", 3000) / 6 {
            let mut files = original.clone();
            let (_, text) = random.choice(&mut files).unwrap();
            mutate(text, &GAME_PIECES, &mut random);
            let text = text.clone();
            let loader = stack[1..].iter().fold(Loader::new(stack[0]), Loader::with_mod);
            let attempt = std::panic::AssertUnwindSafe(|| match loader.with_files(files).load() {
                Ok(ruleset) => ruleset.check(),
                Err(error) => {
                    assert!(!error.diagnostics().is_empty(), "{error}");
                    error.diagnostics().to_vec()
                }
            });
            let found = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("on:\n{text}"));
            // These would be mistakes in the text that a reader prints, not in the game's files.
            for code in [
                "syntax",
                "unknown_name",
                "ambiguous_name",
                "duplicate_name",
                "type_mismatch",
                "bad_input",
                "unclear_column",
            ] {
                assert!(found.iter().all(|one| one.code() != code), "{found:?} on:\n{text}");
            }
            let is_clean = found.iter().all(|one| one.severity() == yieldc::Severity::Note);
            *(if is_clean { &mut clean } else { &mut faulty }) += 1;
        }
        assert!(clean > 10 && faulty > 10, "{stack:?}: {clean} clean, {faulty} faulty");
    }
}

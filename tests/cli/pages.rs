//! The docs' examples, the bad examples' messages, and the frozen outputs.

use crate::common::{Folder, assert_page, root};

fn files(folder: &str, extension: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(root(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|other| other == extension)).collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn the_docs_examples_are_true() {
    files("docs", "md")
        .into_iter()
        .chain([root("README.md")])
        .for_each(|page| assert_page(&page, "console", ""));
}

/// A `.yield` example is checked. An `.args` example is a command line.
#[test]
fn bad_examples_have_their_messages() {
    let folder = Folder::new().with("tests/bad", ".").with("tests/fixtures", "fixtures");
    for path in files("tests/bad", "yield").into_iter().chain(files("tests/bad", "args")) {
        let (name, source) =
            (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let run = folder.run(&if path.extension().unwrap() == "args" {
            source.clone()
        } else {
            format!("check {name}.yield")
        });
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{source}---- exit {}\n{}{}", run.code, run.err, run.out));
        });
    }
}

/// Whether `now` has everything that `then` had. New fields are allowed; wording is not promised.
fn keeps(now: &serde_json::Value, then: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    const WORDING: [&str; 12] = [
        "message",
        "label",
        "help",
        "notes",
        "description",
        "reason",
        "source",
        "groups",
        "left_out",
        "mod",
        "note",
        "text",
    ];
    match (now, then) {
        (Object(now), Object(then)) => then.iter().all(|(key, value)| {
            now.get(key).is_some_and(|other| WORDING.contains(&key.as_str()) || keeps(other, value))
        }),
        (Array(now), Array(then)) => {
            let mut rest = now.iter();
            then.iter().all(|value| rest.any(|other| keeps(other, value)))
        }
        _ => now == then,
    }
}

#[test]
fn released_files_and_outputs_keep_working() {
    let folder = Folder::new().with("tests/frozen", ".");
    let records: Vec<serde_json::Value> =
        serde_json::from_str(&folder.read("outputs.json")).unwrap();
    assert!(records.len() > 15);
    for record in records {
        let run = folder
            .run(record["command"].as_str().unwrap())
            .exits(record["exit"].as_i64().unwrap() as i32);
        let now = if record["output"].is_string() { run.out.clone().into() } else { run.json() };
        assert!(keeps(&now, &record["output"]), "{} now gives\n{}", record["command"], run.out);
    }
}

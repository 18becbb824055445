//! What was released keeps working. See `tests/frozen/README.md`.

use crate::common::Folder;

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
        (Array(now), Array(then)) if then.is_empty() => now.is_empty(),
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

#[test]
fn a_frozen_empty_list_must_stay_empty() {
    use serde_json::json;
    assert!(keeps(&json!({ "faults": [] }), &json!({ "faults": [] })));
    assert!(!keeps(&json!({ "faults": ["overflow"] }), &json!({ "faults": [] })));
    assert!(!keeps(&json!({}), &json!({ "turns": null })));
}

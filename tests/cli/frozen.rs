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
        (Array(now), Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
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
fn a_frozen_list_must_keep_just_its_items() {
    use serde_json::json;
    assert!(keeps(&json!({ "faults": [] }), &json!({ "faults": [] })));
    assert!(!keeps(&json!({ "faults": ["overflow"] }), &json!({ "faults": [] })));
    assert!(!keeps(&json!([1, 2, 3]), &json!([1, 3])));
    assert!(!keeps(&json!([3, 1]), &json!([1, 3])));
    assert!(!keeps(&json!({}), &json!({ "turns": null })));
}

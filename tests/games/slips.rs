//! `check` against what Unciv and FreeCol themselves say of slips and of published mods.

use std::collections::HashMap;

use serde_json::Value;

use crate::common::{Folder, root};
use crate::games;

type Row = HashMap<String, String>;

fn rows(table: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(root(&format!("tests/cases/{table}.csv"))).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn unciv_data() -> String {
    format!("{}/unciv-data", std::env::var("YIELDC_EXTRA").unwrap())
}

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    let json = folder.run(&format!("check {arguments} --format json")).json();
    let all = json["diagnostics"].as_array().unwrap().iter();
    all.filter(|one| one["severity"] != "note").cloned().collect()
}

fn places(finding: &Value) -> impl Iterator<Item = &Value> {
    finding["places"].as_array().unwrap().iter().chain([finding])
}

/// Whether a slip is reported at its line. What is left out is reported where its object starts, or
/// at what follows it.
fn is_reported(folder: &Folder, ruleset: &str, file: &str, slip: &Row, as_error: bool) -> bool {
    let (original, line) = (folder.read(file), slip["line"].parse::<usize>().unwrap());
    let mut lines: Vec<String> = original.split('\n').map(str::to_owned).collect();
    assert!(lines[line - 1].contains(&slip["old"]), "{slip:?}");
    lines[line - 1] = lines[line - 1].replacen(&slip["old"], &slip["new"], 1);
    let found = findings(folder.write(file, lines.join("\n")), ruleset);
    folder.write(file, original);
    let near = if slip["new"].is_empty() { line.saturating_sub(3)..=line + 1 } else { line..=line };
    let is_there =
        |place: &Value| place["file"] == file && near.clone().any(|it| place["line"] == it);
    found.iter().any(|one| (!as_error || one["severity"] == "error") && places(one).any(is_there))
}

#[test]
fn every_slip_in_freecols_classic_is_reported() {
    let folder = Folder::new();
    folder
        .shell(&format!(
            "mkdir -p rules/classic && cp '{}'/freecol/rules/classic/*.xml rules/classic",
            games()
        ))
        .exits(0);
    let is_missed = |slip: &Row| {
        let does_harm = slip["rules_as_saved"] != "same";
        !is_reported(&folder, "rules/classic", "rules/classic/specification.xml", slip, does_harm)
    };
    assert_eq!(rows("freecol-slips").into_iter().filter(is_missed).collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn every_slip_that_unciv_speaks_of_is_reported() {
    let folder = Folder::new().with(&format!("{}/gnk", unciv_data()), "gnk");
    let is_missed = |slip: &Row| {
        let is_error = ["error", "refused"].contains(&slip["verdict"].as_str());
        slip["verdict"] != "silent"
            && !is_reported(&folder, "gnk", &format!("gnk/jsons/{}", slip["file"]), slip, is_error)
    };
    assert_eq!(rows("unciv-slips").into_iter().filter(is_missed).collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn every_error_and_warning_of_uncivs_validator_is_reported() {
    let (data, folder, mut checked) = (unciv_data(), Folder::new(), HashMap::new());
    for row in rows("unciv-verdicts").iter().filter(|row| row["severity"] != "minor") {
        let path = format!("{data}/{}", row["mod"]);
        let found = checked
            .entry(path.clone())
            .or_insert_with(|| findings(&folder, &format!("{path} --data-path {data}")));
        let text = std::fs::read_to_string(format!("{path}/jsons/{}", row["file"])).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let is_there = |place: &Value| {
            let line = place["line"].as_u64().unwrap() as usize;
            let named = || lines[..line].iter().rfind(|it| it.contains("\"name\""));
            place["file"].as_str().unwrap().ends_with(&row["file"])
                && lines[line - 1].contains(&row["subject"])
                && named().is_some_and(|it| it.contains(&row["object"]))
        };
        assert!(found.iter().flat_map(places).any(is_there), "{row:?}");
    }
}

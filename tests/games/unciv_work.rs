//! Unciv's movement, defence and work, against tables that its engine gave.

use std::collections::BTreeMap;

use crate::common::{Folder, root, run};

const RULESETS: [&str; 2] = ["gnk", "civ6"];

fn ruleset(name: &str) -> String {
    format!("{}/unciv-data/{name}", std::env::var("YIELDC_EXTRA").unwrap())
}

fn table(name: &str, kind: &str) -> String {
    root(&format!("tests/cases/unciv-{name}-{kind}.csv")).display().to_string()
}

/// The last cell of each row that `eval` fills in.
fn answers(folder: &Folder, name: &str, rule: &str, sheet: &str) -> Vec<String> {
    let filled = folder.run(&format!("eval {} --rule {rule} --batch '{sheet}'", ruleset(name))).out;
    filled.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().to_owned()).collect()
}

/// Each row ends with an action, and then the cell that `wanted` turns into its part's value.
fn assert_actions(name: &str, kind: &str, part: &str, wanted: fn(&str) -> &str) {
    let text = std::fs::read_to_string(table(name, kind)).unwrap();
    let mut rows = text.lines().map(|line| line.rsplitn(3, ',').collect::<Vec<_>>());
    let (header, folder) = (rows.next().unwrap()[2], Folder::new());
    let mut by_action: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
    rows.for_each(|row| by_action.entry(row[1]).or_default().push(row));
    assert!(by_action.len() > 10);
    for (action, rows) in by_action {
        let inputs: Vec<&str> = rows.iter().map(|row| row[2]).collect();
        folder.write("inputs.csv", format!("{header}\n{}\n", inputs.join("\n")));
        let wanted: Vec<&str> = rows.iter().map(|row| wanted(row[0])).collect();
        assert_eq!(
            answers(&folder, name, &format!("{action}.{part}"), "inputs.csv"),
            wanted,
            "{action} in {name}"
        );
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn movement_and_defence_match() {
    for name in RULESETS {
        for kind in ["move", "defence"] {
            run(&format!("verify {} '{}'", ruleset(name), table(name, kind))).exits(0);
        }
        let costs = answers(&Folder::new(), name, "move_cost", &table(name, "move-blocked"));
        assert!(costs.len() > 100 && costs.iter().all(String::is_empty), "{costs:?}");
    }
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn work_takes_the_engines_turns() {
    RULESETS.iter().for_each(|name| assert_actions(name, "work", "turns", |turns| turns));
}

#[test]
#[ignore = "needs YIELDC_EXTRA"]
fn refused_work_is_not_available() {
    RULESETS.iter().for_each(|name| assert_actions(name, "work-refused", "available", |_| "no"));
}

//! The result of `best`.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Datum, Document, Report, Table, json_input, json_value, to_json};
use crate::analysis::best::{Extreme, Search};
use crate::analysis::chart::Setting;
use crate::model::{InputId, InputType, InputValue};

#[derive(Serialize)]
struct BestJson<'a> {
    ruleset: &'a str,
    rule: &'a str,
    least: bool,
    rows: Option<&'a str>,
    results: Vec<ExtremeJson>,
}

#[derive(Serialize)]
struct ExtremeJson {
    row: Option<Datum>,
    value: Datum,
    settings: Vec<String>,
}

pub fn report(ruleset: &str, search: &Search, extremes: &[(Option<Setting>, Extreme)]) -> Report {
    let (program, rule) = (search.program, &search.program[search.measure.rule]);
    let weighed = search.measure.weights.as_ref().map(|weights| program[weights.slot].input);
    let shown: Vec<InputId> =
        rule.reads.iter().copied().filter(|it| Some(*it) != weighed).collect();
    let settings = |extreme: &Extreme| program.describe(&extreme.situation, &shown);
    let place = |extreme: &Extreme| {
        let words = settings(extreme);
        if words.is_empty() { "the defaults".to_owned() } else { words.join(" ") }
    };
    let rows = search
        .cases
        .iter()
        .flatten()
        .next()
        .map(|row| program[program[row.slot].input].name.text.as_str());
    let mut table = Table::new(rows.into_iter().chain([rule.name.text.as_str(), "at"]));
    for (row, extreme) in extremes {
        let row = row.iter().map(|row| row.name(program));
        table
            .rows
            .push(row.chain([program.show(rule.ty, extreme.value), place(extreme)]).collect());
    }
    let mut document = Document::default();
    match extremes {
        [(None, only)] => {
            document.text(format!("{}\nat {}", program.show(rule.ty, only.value), place(only)))
        }
        _ => document.table(table.clone()),
    }
    let row_json = |row: Setting| {
        let input = program[row.slot].input;
        let value = match program[input].ty {
            InputType::Set(_) => InputValue::Members(vec![row.slot.0 - program[input].slots.start]),
            _ => InputValue::One(row.value),
        };
        json_input(program, input, &value)
    };
    let result = |(row, extreme): &(Option<Setting>, Extreme)| ExtremeJson {
        row: row.map(row_json),
        value: json_value(program, rule.ty, extreme.value),
        settings: settings(extreme),
    };
    let (least, results) =
        (search.direction == Ordering::Less, extremes.iter().map(result).collect());
    Report {
        document,
        flat: Some(table),
        json: to_json(&BestJson { ruleset, rule: &rule.name.text, least, rows, results }),
    }
}

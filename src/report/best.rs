//! The result of `best`.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Datum, Document, Report, Table, json_input, json_value, to_json};
use crate::analysis::best::{Extreme, Search};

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

pub fn report(ruleset: &str, search: &Search, extremes: &[Extreme]) -> Report {
    let (program, rule) = (search.program, &search.program[search.rule]);
    let settings = |extreme: &Extreme| program.describe(&extreme.situation, &rule.reads);
    let place = |extreme: &Extreme| {
        let words = settings(extreme);
        if words.is_empty() { "the defaults".to_owned() } else { words.join(" ") }
    };
    let rows = search.rows.map(|input| program[input].name.text.as_str());
    let mut table = Table::new(rows.into_iter().chain([rule.name.text.as_str(), "at"]));
    for extreme in extremes {
        let row = search
            .rows
            .zip(extreme.row.as_ref())
            .map(|(input, row)| program.show_input(input, row));
        table.rows.push(
            row.into_iter().chain([program.show(rule.ty, extreme.value), place(extreme)]).collect(),
        );
    }
    let mut document = Document::default();
    match extremes {
        [only] if rows.is_none() => {
            document.text(format!("{}\nat {}", program.show(rule.ty, only.value), place(only)))
        }
        _ => document.table(table.clone()),
    }
    let result = |extreme: &Extreme| ExtremeJson {
        row: search
            .rows
            .zip(extreme.row.as_ref())
            .map(|(input, row)| json_input(program, input, row)),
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

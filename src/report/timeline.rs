//! The result of `best --by`.

use serde::Serialize;

use super::{Datum, Document, Report, Table, json_number, to_json};
use crate::analysis::best::{Cell, Measure, Timeline};
use crate::analysis::chart::Setting;
use crate::diagnostic::list;
use crate::load::Loaded;
use crate::model::{InputType, Program, Scalar};

type Side<'a> = (&'a Loaded, &'a Timeline);

#[derive(Serialize)]
struct TimelineJson<'a> {
    ruleset: String,
    base: Option<String>,
    rule: &'a str,
    rows: &'a str,
    by: &'a str,
    cells: Vec<CellJson>,
}

#[derive(Serialize)]
struct CellJson {
    row: String,
    column: String,
    value: Datum,
    settings: Vec<String>,
    base_value: Option<Datum>,
    base_settings: Option<Vec<String>>,
}

fn figure(program: &Program, cell: &Cell) -> String {
    let name = |choice: &Setting| {
        let input = program[choice.slot].input;
        match program[input].ty {
            InputType::Set(_) | InputType::Member { .. } => choice.name(program),
            _ => program.spell(input, &cell.situation.get(program, input)),
        }
    };
    Vec::from_iter([cell.value.to_string()].into_iter().chain(cell.choices.iter().map(name)))
        .join(" ")
}

/// What the figures are.
fn legend(program: &Program, measure: &Measure) -> String {
    let Some(weights) = &measure.weights else { return program[measure.rule].name.text.clone() };
    let term = |(value, weight): &(i32, Scalar)| {
        let good = Setting { slot: weights.slot, value: *value }.name(program);
        if *weight == Scalar::ONE { good } else { format!("{weight} × {good}") }
    };
    let terms: Vec<String> = weights.goods.iter().map(term).collect();
    if weights.add_up { terms.join(" + ") } else { format!("the most of {}", list(&terms, "or")) }
}

pub fn report((loaded, timeline): Side, base: Option<Side>, measure: &Measure) -> Report {
    let program = &loaded.program;
    let [rows, by] = [timeline.rows_by, timeline.by].map(|input| program[input].name.text.as_str());
    let mut table = Table::new([rows, by, "best"]);
    table.header.extend(base.map(|(base, _)| format!("in {}", base.name())));
    let (mut flat, mut cells) =
        (Table::new([rows, by, "value", "at", "base_value", "base_at"]), Vec::new());
    for (row, own) in &timeline.rows {
        // A run of columns with the same tile is one line.
        let (row, mut first, mut last) = (row.name(program), String::new(), Vec::new());
        for (column, cell) in timeline
            .columns
            .iter()
            .zip(own)
            .filter_map(|(it, cell)| Some((it.name(program), cell.as_ref()?)))
        {
            let twin = base.and_then(|(base, timeline)| {
                Some((&base.program, timeline.twin(&base.program, [&row, &column])?))
            });
            let former = twin.map_or("n/a".to_owned(), |(program, twin)| figure(program, twin));
            let figures: Vec<String> =
                [figure(program, cell)].into_iter().chain(base.map(|_| former)).collect();
            match table.rows.last_mut() {
                Some(line) if figures == last => line[1] = format!("{first} to {column}"),
                _ => table.rows.push(
                    [
                        vec![
                            if last.is_empty() { row.clone() } else { String::new() },
                            column.clone(),
                        ],
                        figures.clone(),
                    ]
                    .concat(),
                ),
            }
            if figures != last {
                (first, last) = (column.clone(), figures);
            }
            let settings = program.describe(&cell.situation, &[]);
            let base_settings = twin.map(|(program, twin)| program.describe(&twin.situation, &[]));
            let base_value = twin.map(|(_, twin)| twin.value);
            let former = [
                base_value.map(|it| it.to_string()),
                base_settings.as_ref().map(|it| it.join(" ")),
            ]
            .map(Option::unwrap_or_default);
            flat.rows.push(
                [row.clone(), column.clone(), cell.value.to_string(), settings.join(" ")]
                    .into_iter()
                    .chain(former)
                    .collect(),
            );
            cells.push(CellJson {
                row: row.clone(),
                column,
                value: json_number(cell.value),
                settings,
                base_value: base_value.map(json_number),
                base_settings,
            });
        }
    }
    let mut document = Document::default();
    document.text(format!("The best buildable tile, by {}:", legend(program, measure)));
    document.table(table);
    let open: Vec<&str> =
        timeline.open.iter().map(|input| program[*input].name.text.as_str()).collect();
    document.text(format!(
        "Left open: {}. --format csv has each tile's full settings.",
        list(&open, "and")
    ));
    let json = TimelineJson {
        ruleset: loaded.name(),
        base: base.map(|(base, _)| base.name()),
        rule: &program[measure.rule].name.text,
        rows,
        by,
        cells,
    };
    Report { document, flat: Some(flat), json: to_json(&json) }
}

//! The result of `table`, and the blank sheet made from it.

use serde::Serialize;

use super::{Data, Datum, Document, Report, Table, json_input, json_settings, json_value, to_json};
use crate::analysis::grid::Grid;
use crate::load::Loaded;
use crate::model::{InputId, Program};

#[derive(Serialize)]
struct GridJson<'a> {
    ruleset: String,
    rule: &'a str,
    column_input: Option<&'a str>,
    columns: Vec<Datum>,
    rows: Vec<RowJson>,
}

#[derive(Serialize)]
struct RowJson {
    settings: Data,
    values: Vec<Datum>,
}

pub fn report(loaded: &Loaded, grid: &Grid) -> Report {
    let program = &loaded.program;
    let rule = &program[grid.rule];
    let columns = || grid.columns.iter().map(|value| grid.column_input.zip(value.as_ref()));
    let headings = columns().map(|column| {
        column.map_or_else(
            || rule.name.text.clone(),
            |(input, value)| program.show_input(input, value),
        )
    });
    let mut table = Table::new(
        grid.row_inputs.iter().map(|input| program[*input].name.text.clone()).chain(headings),
    );
    let mut rows = Vec::new();
    for row in &grid.rows {
        let labels = grid.row_inputs.iter().map(|input| program.show_in(&row.situation, *input));
        table.rows.push(
            labels.chain(row.cells.iter().map(|cell| program.show(rule.ty, *cell))).collect(),
        );
        rows.push(RowJson {
            settings: json_settings(program, &row.situation, grid.row_inputs.iter().copied()),
            values: row.cells.iter().map(|cell| json_value(program, rule.ty, *cell)).collect(),
        });
    }
    let json = to_json(&GridJson {
        ruleset: loaded.name(),
        rule: &rule.name.text,
        column_input: grid.column_input.map(|input| program[input].name.text.as_str()),
        columns: columns()
            .flatten()
            .map(|(input, value)| json_input(program, input, value))
            .collect(),
        rows,
    });
    let mut document = Document::default();
    document.table(table);
    Report { document, flat: None, json }
}

/// A row for each possible cell, with the `fixed` inputs too, so that the sheet stands by itself.
pub fn blank(program: &Program, grid: &Grid, fixed: &[InputId]) -> Table {
    let inputs: Vec<InputId> =
        fixed.iter().chain(&grid.row_inputs).chain(&grid.column_input).copied().collect();
    let mut table = Table::new(
        inputs.iter().map(|input| &program[*input].name).chain([&program[grid.rule].name]),
    );
    for row in &grid.rows {
        for column in (0..row.cells.len()).filter(|column| !row.cells[*column].is_fault()) {
            let situation = grid.situation(program, &row.situation, column);
            table.rows.push(
                inputs
                    .iter()
                    .map(|input| program.show_in(&situation, *input))
                    .chain([String::new()])
                    .collect(),
            );
        }
    }
    table
}

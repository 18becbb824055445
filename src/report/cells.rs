//! `show RULESET TABLE`: a table's cells, as a mod would patch them.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Data, Datum, Document, Report, Table, json_value, to_json};
use crate::diagnostic::printable;
use crate::load::Loaded;
use crate::model::{CellValue, Column, KindId, Program, Scalar, Type};
use crate::syntax::spelled;

#[derive(Serialize)]
struct CellsJson<'a> {
    ruleset: String,
    table: &'a str,
    members: Vec<&'a str>,
    grids: Vec<GridJson<'a>>,
}

#[derive(Serialize)]
struct GridJson<'a> {
    grid: Option<&'a str>,
    rows: IndexMap<&'a str, Data>,
}

/// The table's own columns, then each second grid's.
fn grids(program: &Program, kind: KindId) -> IndexMap<Option<&str>, Vec<&Column>> {
    let mut grids: IndexMap<Option<&str>, Vec<&Column>> = IndexMap::new();
    for column in &program[kind].columns {
        grids.entry(column.grid.as_deref()).or_default().push(column);
    }
    grids.sort_by_cached_key(|grid, _| grid.is_some());
    grids
}

fn members<'a>(program: &'a Program, column: &Column, cell: &[u32]) -> Vec<&'a str> {
    let Some(Type::Set(kind)) = column.ty else { return Vec::new() };
    cell.iter().map(|member| program[kind].member_name(*member as usize)).collect()
}

fn written(program: &Program, column: &Column, member: usize) -> String {
    let text = match (&column.cells[member], column.ty) {
        (CellValue::One(Scalar::ZERO), Some(Type::Number)) | (CellValue::One(_), None) => {
            String::new()
        }
        (CellValue::One(value), Some(ty @ Type::Member { .. })) => {
            spelled(&program.show(ty, *value))
        }
        (CellValue::One(value), Some(ty)) => program.show(ty, *value),
        (CellValue::Set(cell), _) => {
            members(program, column, cell).into_iter().map(spelled).collect::<Vec<_>>().join("+")
        }
    };
    if text.is_empty() || text == "none" { "-".to_owned() } else { text }
}

fn table(program: &Program, kind: KindId, columns: &[&Column]) -> Table {
    let headings = columns.iter().map(|column| spelled(&column.name.text));
    let mut table = Table::new(std::iter::once("name".to_owned()).chain(headings));
    for (member, name) in program[kind].member_names().enumerate() {
        let cells = columns.iter().map(|column| written(program, column, member));
        table.rows.push(std::iter::once(spelled(name)).chain(cells).collect());
    }
    table
}

/// Text that can be pasted into a mod.
pub fn source(loaded: &Loaded, kind: KindId) -> String {
    let (program, name) = (&loaded.program, spelled(&loaded.program[kind].name.text));
    let description = loaded.sources().description(program[kind].name.span);
    let mut text =
        if description.is_empty() { String::new() } else { format!("# {description}\n") };
    if program[kind].columns.is_empty() {
        let members: Vec<String> = program[kind].member_names().map(spelled).collect();
        let lines: String = members.chunks(5).map(|line| line.join(" ") + "\n").collect();
        text += &format!(
            "# It has no cells. A mod adds members with `add {name} {{ … }}`.\nenum {name} {{\n{lines}}}\n"
        );
    }
    for (grid, columns) in grids(program, kind) {
        let table = table(program, kind, &columns);
        let lines: String = std::iter::once(&table.header)
            .chain(&table.rows)
            .map(|row| row.join(" ") + "\n")
            .collect();
        let grid = grid.map_or(String::new(), |grid| format!(" as {}", spelled(grid)));
        text += &format!("patch {name}{grid} {{\n{lines}}}\n\n");
    }
    printable(&crate::syntax::formatted(&text), usize::MAX)
}

pub fn report(loaded: &Loaded, kind: KindId) -> Report {
    let (program, name) = (&loaded.program, &loaded.program[kind].name.text);
    let (mut document, mut json_grids) = (Document::default(), Vec::new());
    let mut flat = Table::new(["grid", "name", "column", "value"]);
    for (grid, columns) in grids(program, kind) {
        let table = table(program, kind, &columns);
        for row in &table.rows {
            let cell = |(heading, value): (&String, &String)| {
                [grid.unwrap_or_default(), &row[0], heading, value].map(str::to_owned).to_vec()
            };
            flat.rows.extend(table.header.iter().zip(row).skip(1).map(cell));
        }
        document.heading(grid.map_or(name.clone(), |grid| format!("{name} as {grid}")));
        document.table(table);
        let cell = |column: &Column, member: usize| match &column.cells[member] {
            CellValue::One(value) => json_value(program, column.ty.unwrap_or(Type::Number), *value),
            CellValue::Set(cell) => Datum::Members(
                members(program, column, cell).into_iter().map(str::to_owned).collect(),
            ),
        };
        let row = |member: usize| {
            columns.iter().map(|column| (column.name.text.clone(), cell(column, member))).collect()
        };
        let rows =
            program[kind].member_names().enumerate().map(|(member, name)| (name, row(member)));
        json_grids.push(GridJson { grid, rows: rows.collect() });
    }
    let members: Vec<&str> = program[kind].member_names().collect();
    if json_grids.is_empty() {
        document.list(name, members.iter().map(|member| (*member).to_owned()));
        flat.rows =
            members.iter().map(|member| ["", member, "", ""].map(str::to_owned).to_vec()).collect();
    }
    let json =
        to_json(&CellsJson { ruleset: loaded.name(), table: name, members, grids: json_grids });
    Report { document, flat: Some(flat), json }
}

//! Finds a sheet's header and separator, and what each column holds.

use super::cells::{matching, text};
use super::{Complaint, Pointer, Row};
use crate::diagnostic::{Code, Diagnostic, closest, quoted_list};
use crate::model::{DefId, InputId, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Input(InputId),
    Rule(DefId),
    Note,
    /// It has no heading, so its cells must be empty.
    Unnamed,
}

const NOTES: [&str; 2] = ["note", "notes"];
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many rows may stand above the header.
const TITLE_ROWS: usize = 30;

pub fn reader(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .terminator(csv::Terminator::Any(b'\n'));
    builder
}

fn names(program: &Program) -> impl Iterator<Item = &str> {
    program.inputs.iter().map(|input| input.name.text.as_str()).chain(program.askable_names())
}

fn column(heading: &[u8], program: &Program) -> Option<Column> {
    let heading = text(heading);
    if heading.is_empty() {
        return Some(Column::Unnamed);
    }
    match matching(&heading, names(program))[..] {
        [(_, name)] => program
            .input_named(name)
            .map(Column::Input)
            .or_else(|| program.definition_named(name).map(Column::Rule)),
        _ => NOTES.contains(&heading.to_lowercase().as_str()).then_some(Column::Note),
    }
}

pub struct Found {
    pub delimiter: u8,
    pub rows_above: usize,
}

/// The header is the row in which most cells are names, whichever separator it takes.
pub fn find(head: &[u8], program: &Program) -> Found {
    let (mut found, mut best) = (Found { delimiter: b',', rows_above: 0 }, (0, 0));
    let is_name =
        |cell: &&[u8]| column(cell, program).is_some_and(|column| column != Column::Unnamed);
    let is_near_name = |cell: &&[u8]| closest(&text(cell), names(program)).is_some();
    for delimiter in DELIMITERS {
        let rows = reader(delimiter).from_reader(head).into_byte_records().map_while(Result::ok);
        let rows = rows
            .map(|cells| Row { cells, last_line: 0, least_line: 0 })
            .filter(|row| !row.is_empty());
        for (rows_above, row) in rows.take(TITLE_ROWS).enumerate() {
            let cells = || row.cells.iter().take(500);
            let score = match cells().filter(is_name).count() {
                // With no name to go by, the first row is the header, split by whatever it has most of.
                0 if rows_above == 0 => (0, row.cells.len()),
                0 => continue,
                names => (names, cells().filter(is_near_name).count()),
            };
            if score > best {
                (found, best) = (Found { delimiter, rows_above }, score);
            }
        }
    }
    found
}

pub fn columns(
    header: &Row,
    pointer: &Pointer,
    program: &Program,
) -> Result<Vec<Column>, Vec<Diagnostic>> {
    let (mut columns, mut mistakes) = (Vec::new(), Vec::new());
    for (index, cell) in header.cells.iter().enumerate() {
        let heading = text(cell);
        let found = column(cell, program);
        let complaint = match found {
            Some(known @ (Column::Input(_) | Column::Rule(_))) if columns.contains(&known) => {
                Some(Complaint {
                    message: format!("there are two columns for `{heading}`"),
                    help: "remove one of them".to_owned(),
                })
            }
            Some(_) => None,
            None => {
                let inputs: Vec<_> = program.inputs.iter().map(|input| &input.name).collect();
                let help = match closest(&heading, names(program)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!(
                        "remarks go in a column called `note`; the inputs are {}",
                        quoted_list(&inputs, "and")
                    ),
                };
                Some(Complaint {
                    message: format!("`{heading}` is neither an input nor a rule"),
                    help,
                })
            }
        };
        if let Some(complaint) = complaint
            && mistakes.len() < 10
        {
            mistakes.push(pointer.diagnostic(Code::BadSheet, header, index..index + 1, complaint));
        }
        columns.push(found.unwrap_or(Column::Note));
    }
    while columns.pop_if(|last| *last == Column::Unnamed).is_some() {}
    if mistakes.is_empty() { Ok(columns) } else { Err(mistakes) }
}

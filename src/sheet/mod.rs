//! The one reader of sheets, as people and their spreadsheets save them. It streams.

pub mod batch;
mod cells;
pub mod formulas;
mod header;
pub mod observations;
mod output;
mod spellings;
mod stream;

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use csv::ByteRecord;

pub use self::header::Column;
use self::stream::Stream;
use crate::diagnostic::{Code, Diagnostic, Location, Repetition, Severity, counted, printable};
use crate::error::Error;
use crate::files::unreadable;
use crate::limits;
use crate::model::{InputId, InputValue, Program};
use crate::source::File;

/// What is wrong with a cell, before it has a place.
pub struct Complaint {
    pub message: String,
    pub help: String,
}

/// A row as it was read, kept so that a diagnostic can show it.
#[derive(Clone, Default)]
pub struct Row {
    pub cells: ByteRecord,
    /// The line that it ends on.
    last_line: usize,
    /// The line that reading it began on. Empty lines may lie between that and its start.
    least_line: usize,
}

/// A sheet's name and separator: what it takes to point at a cell.
#[derive(Clone)]
pub struct Pointer {
    name: String,
    delimiter: u8,
}

pub struct Sheet {
    reader: csv::Reader<Stream>,
    pub pointer: Pointer,
    pub header: Row,
    pub columns: Vec<Column>,
    has_unnamed_column: bool,
}

impl Row {
    fn extra_lines(&self) -> usize {
        self.cells.as_slice().iter().filter(|byte| **byte == b'\n').count()
    }

    pub fn line(&self) -> usize {
        self.last_line.saturating_sub(self.extra_lines()).max(self.least_line).max(1)
    }

    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default()
    }

    fn is_empty(&self) -> bool {
        !self.cells.as_slice().iter().any(u8::is_ascii_alphanumeric)
            && self.cells.iter().all(|cell| cells::text(cell).is_empty())
    }
}

impl Pointer {
    /// The place of some of a row's cells.
    pub fn at(&self, row: &Row, columns: Range<usize>) -> Location {
        let cells: Vec<String> = row
            .cells
            .iter()
            .map(|cell| printable(&cells::decoded(cell), 80).replace('\n', " "))
            .collect();
        let start_of =
            |column: usize| cells.iter().take(column).map(|cell| cell.len() + 1).sum::<usize>();
        let text = cells.join(&char::from(self.delimiter).to_string());
        let (start, end) = (
            start_of(columns.start).min(text.len()),
            start_of(columns.end).saturating_sub(1).min(text.len()),
        );
        Location {
            source: Arc::new(File::new(&self.name, None, text)),
            range: start..end.max(start),
            lines_before: row.line() - 1,
        }
    }

    pub fn diagnostic(
        &self,
        code: Code,
        row: &Row,
        columns: Range<usize>,
        Complaint { message, help }: Complaint,
    ) -> Diagnostic {
        let place = match columns.len() {
            1 => format!("row {}, column {}", row.line(), columns.end),
            _ => format!("row {}", row.line()),
        };
        Diagnostic {
            code,
            severity: Severity::Error,
            message: printable(&format!("{place}: {message}"), 400),
            location: self.at(row, columns),
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: if help.is_empty() { None } else { Some(printable(&help, 1000)) },
            fix: None,
            is_fatal: true,
            stops_checking: false,
            repetition: Repetition::Alone,
            is_aside: false,
            instances: Vec::new(),
        }
    }
}

/// A sheet's bytes, and what messages call it.
pub struct Source {
    pub name: String,
    pub bytes: Box<dyn Read>,
}

impl Sheet {
    /// Reads up to the header.
    pub fn open(Source { name, bytes }: Source, program: &Program) -> Result<Self, Error> {
        let stream = Stream::new(bytes).map_err(|source| unreadable(Path::new(&name), source))?;
        let header::Found { delimiter, rows_above } = header::find(stream.head(), program);
        let is_text = !stream.head().contains(&0);
        let reader = header::reader(delimiter).buffer_capacity(1 << 16).from_reader(stream);
        let mut sheet = Sheet {
            reader,
            pointer: Pointer { name, delimiter },
            header: Row::default(),
            columns: Vec::new(),
            has_unnamed_column: false,
        };
        let mut header = Row::default();
        let refuse = |sheet: &Sheet, code: Code, message: &str, help: &str| {
            Error::Invalid(vec![sheet.pointer.diagnostic(
                code,
                &Row::default(),
                0..0,
                Complaint { message: message.to_owned(), help: help.to_owned() },
            )])
        };
        if !is_text {
            return Err(refuse(
                &sheet,
                Code::NotText,
                "this file is not text",
                "save the sheet as CSV",
            ));
        }
        for _ in 0..=rows_above {
            if !sheet.next(&mut header)? {
                return Err(refuse(
                    &sheet,
                    Code::BadSheet,
                    "the sheet is empty",
                    "start with a row of the inputs' names",
                ));
            }
        }
        sheet.columns =
            header::columns(&header, &sheet.pointer, program).map_err(Error::Invalid)?;
        sheet.has_unnamed_column = sheet.columns.contains(&Column::Unnamed);
        sheet.header = header;
        Ok(sheet)
    }

    /// Reads the next row that is not empty. False at the end.
    #[inline]
    pub fn next(&mut self, row: &mut Row) -> Result<bool, Error> {
        loop {
            let start = self.reader.position().line() as usize;
            self.reader.get_mut().start_row();
            match self.reader.read_byte_record(&mut row.cells) {
                Ok(false) => return Ok(false),
                Ok(true) => {
                    row.last_line = self.reader.position().line() as usize - 1;
                    row.least_line = start;
                }
                Err(error) => return Err(self.failure(error, start)),
            }
            if !row.is_empty() {
                return Ok(true);
            }
        }
    }

    fn failure(&self, error: csv::Error, line: usize) -> Error {
        if !self.reader.get_ref().is_overrun() {
            return unreadable(Path::new(&self.pointer.name), error.into());
        }
        let complaint = Complaint {
            message: format!("this row is longer than {} MiB", limits::ROW_BYTES >> 20),
            help: "look for a quote that is never closed".to_owned(),
        };
        Error::Invalid(vec![self.pointer.diagnostic(
            Code::OverLimit,
            &Row { last_line: line, ..Row::default() },
            0..0,
            complaint,
        )])
    }

    /// Checks that a row's cells line up with the header. Empty cells at the end may be left off.
    #[inline]
    pub fn check_shape(&self, program: &Program, row: &Row) -> Result<(), Box<Diagnostic>> {
        let is_regular = row.cells.len() == self.columns.len()
            && row.last_line == row.least_line
            && !self.has_unnamed_column;
        if is_regular { Ok(()) } else { self.check_odd_shape(program, row) }
    }

    /// Whether a later line of a cell reads as a row, which an open quote has taken in.
    fn has_swallowed_row(&self, program: &Program, cell: &[u8]) -> bool {
        let (delimiter, inputs) = (self.pointer.delimiter, self.input_columns());
        let is_row = |line: &[u8]| {
            let cells: Vec<&[u8]> = line.split(|byte| *byte == delimiter).collect();
            let is_value = |(column, input): &(usize, InputId)| {
                cells.get(*column).is_some_and(|cell| {
                    cells::input_value(program, *input, cell, delimiter).is_ok()
                })
            };
            !line.trim_ascii().is_empty()
                && 2 * inputs.iter().filter(|input| is_value(input)).count() > inputs.len()
        };
        cell.split(|byte| *byte == b'\n').skip(1).any(is_row)
    }

    fn check_odd_shape(&self, program: &Program, row: &Row) -> Result<(), Box<Diagnostic>> {
        let is_stray = |column: &usize| {
            self.columns.get(*column).is_none_or(|column| *column == Column::Unnamed)
                && !cells::text(row.cell(*column)).is_empty()
        };
        let needed = self
            .columns
            .iter()
            .rposition(|column| matches!(column, Column::Input(_)))
            .map_or(0, |last| last + 1);
        let is_open = row.extra_lines() > 0
            && (row.cells.len() < needed
                || row.cells.iter().any(|cell| self.has_swallowed_row(program, cell)));
        let (columns, message, help) = match (0..row.cells.len()).find(is_stray) {
            _ if is_open => {
                let column = row.cells.iter().position(|cell| cell.contains(&b'\n')).unwrap_or(0);
                (
                    column..column + 1,
                    "this cell's quote is not closed, so the rows after it were read as part of it"
                        .to_owned(),
                    "close the quote, or remove it",
                )
            }
            Some(stray) => (
                stray..stray + 1,
                "this cell is under no heading".to_owned(),
                "name its column, or put a cell that holds the separator in quotes",
            ),
            None if row.cells.len() >= needed => return Ok(()),
            None => (
                0..row.cells.len().max(2),
                format!(
                    "this row has {}, but the header has {}",
                    counted(row.cells.len(), "cell"),
                    self.columns.len()
                ),
                "give every input a cell",
            ),
        };
        Err(Box::new(self.pointer.diagnostic(
            Code::BadCell,
            row,
            columns,
            Complaint { message, help: help.to_owned() },
        )))
    }

    pub fn input_value(
        &self,
        program: &Program,
        row: &Row,
        column: usize,
        input: InputId,
    ) -> Result<InputValue, Box<Diagnostic>> {
        let value = cells::input_value(program, input, row.cell(column), self.pointer.delimiter);
        value.map_err(|complaint| {
            Box::new(self.pointer.diagnostic(Code::BadCell, row, column..column + 1, complaint))
        })
    }

    /// Each column that sets an input.
    pub fn input_columns(&self) -> Vec<(usize, InputId)> {
        self.columns
            .iter()
            .enumerate()
            .filter_map(|(index, column)| {
                if let Column::Input(input) = column { Some((index, *input)) } else { None }
            })
            .collect()
    }

    /// Checks that the columns and the settings, between them, set what a rule needs, and nothing twice.
    pub fn check_inputs(
        &self,
        program: &Program,
        settings: &crate::model::Settings,
        reads: &[InputId],
    ) -> Result<(), Error> {
        let columns = self.input_columns();
        let twice = columns.iter().find(|(_, input)| settings.is_given(*input));
        let missing = settings
            .missing(program, reads)
            .into_iter()
            .find(|input| columns.iter().all(|(_, other)| other != input));
        let (place, message, help) = match (twice, missing) {
            (Some((column, input)), _) => (
                *column..column + 1,
                format!("`{}` is set both here and on the command line", program[*input].name),
                "keep one of them",
            ),
            (_, Some(input)) => (
                0..self.columns.len().max(2),
                format!("there is no column for `{}`, which has no default", program[input].name),
                "add the column, or give a setting on the command line",
            ),
            _ => return Ok(()),
        };
        Err(Error::Invalid(vec![self.pointer.diagnostic(
            Code::BadSheet,
            &self.header,
            place,
            Complaint { message, help: help.to_owned() },
        )]))
    }

    /// A row that has no value, with the reason.
    pub fn refusal(&self, program: &Program, row: &Row, fault: crate::model::Fault) -> Diagnostic {
        use crate::model::Fault::{DivisionByZero, Overflow};
        let reason = crate::analysis::fault_reason(program, fault);
        let (code, message) = match fault {
            DivisionByZero(_) => {
                (Code::DivisionByZero, "the ruleset divides by zero here".to_owned())
            }
            Overflow(_) => {
                (Code::Overflow, "a number is too large to hold exactly here".to_owned())
            }
            _ => (Code::ImpossibleSituation, format!("this situation can't occur: {reason}")),
        };
        self.pointer.diagnostic(
            code,
            row,
            0..row.cells.len().max(2),
            Complaint { message, help: String::new() },
        )
    }
}

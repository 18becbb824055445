//! `eval --batch`: a sheet in, and the same rows out with a rule's value, in constant memory.

use std::io::Write;

use csv::ByteRecord;
use rustc_hash::FxHashMap;

use super::spellings::Spellings;
use super::{Column, Row, Sheet};
use crate::analysis::words::settle_unread;
use crate::diagnostic::Diagnostic;
use crate::diagram::{Compiled, Packing};
use crate::interpreter::{Machine, Plain};
use crate::model::{DefId, InputId, Program, Scalar, Settings, Situation};
use crate::report::escape::{csv_text, may_be_formula};

/// After this many rows, compiling the rule costs less than it saves.
const ROWS_BEFORE_COMPILING: usize = 20_000;
/// The values whose text is remembered.
const SHOWN_VALUES: usize = 4096;

/// What a cell's text does to a packed situation.
type Patch = Box<[(usize, u64, u64)]>;

/// The compiled rule, and what each spelling seen so far means for it.
struct FastPath {
    packing: Packing,
    tables: Compiled,
    packed: Box<[u64]>,
    spellings: Vec<Spellings<Patch>>,
}

pub struct Batch<'a> {
    program: &'a Program,
    rule: DefId,
    sheet: Sheet,
    settings: &'a Settings,
    inputs: Vec<(usize, InputId)>,
    machine: Machine<'a, Plain>,
    fast: Option<FastPath>,
}

pub enum Stop {
    Input(crate::Error),
    Output(std::io::Error),
}

impl From<csv::Error> for Stop {
    fn from(error: csv::Error) -> Self {
        Stop::Output(match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => std::io::Error::other(format!("{other:?}")),
        })
    }
}

/// Whether there are only ASCII letters, digits and `_`. It has no early exit, so that it is vectorised.
#[inline]
fn is_all_words(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, byte| all & (byte.is_ascii_alphanumeric() | (*byte == b'_')))
}

impl<'a> Batch<'a> {
    pub fn new(
        program: &'a Program,
        rule: DefId,
        sheet: Sheet,
        settings: &'a Settings,
    ) -> Result<Self, crate::Error> {
        sheet.check_inputs(program, settings, &program[rule].reads)?;
        Ok(Batch {
            program,
            rule,
            inputs: sheet.input_columns(),
            sheet,
            settings,
            machine: Machine::plain_for(program, rule),
            fast: None,
        })
    }

    /// Writes every row. One that has no value keeps its place with an empty cell, and is given to `report`.
    pub fn run(
        mut self,
        output: impl Write,
        report: &mut dyn FnMut(Diagnostic),
    ) -> Result<(), Stop> {
        let mut writer =
            csv::WriterBuilder::new().flexible(true).buffer_capacity(1 << 16).from_writer(output);
        let width = self.sheet.columns.len();
        let target = self
            .sheet
            .columns
            .iter()
            .position(|column| *column == Column::Rule(self.rule))
            .unwrap_or(width);
        let heading = |column: usize| match self
            .sheet
            .columns
            .get(column)
            .copied()
            .unwrap_or(Column::Rule(self.rule))
        {
            Column::Input(input) => self.program[input].name.text.clone(),
            Column::Rule(rule) => self.program[rule].name.text.clone(),
            Column::Note | Column::Unnamed => super::cells::text(self.sheet.header.cell(column)),
        };
        writer.write_record(
            (0..width.max(target + 1)).map(|column| csv_text(&heading(column)).into_owned()),
        )?;

        let (mut row, mut rewritten) = (Row::default(), ByteRecord::new());
        let mut shown: FxHashMap<Scalar, String> = FxHashMap::default();
        for count in 0.. {
            match self.sheet.next(&mut row) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => {
                    return writer.flush().map_err(Stop::Output).and(Err(Stop::Input(error)));
                }
            }
            if count == ROWS_BEFORE_COMPILING {
                self.compile();
            }
            if shown.len() == SHOWN_VALUES {
                shown.clear();
            }
            let text = match self.value(&row) {
                Ok(value) => shown
                    .entry(value)
                    .or_insert_with(|| {
                        csv_text(&self.program.show(self.program[self.rule].ty, value)).into_owned()
                    })
                    .as_bytes(),
                Err(diagnostic) => {
                    report(*diagnostic);
                    b""
                }
            };
            let is_plain = row.cells.len() == width
                && (is_all_words(row.cells.as_slice())
                    || (row.cells.as_slice().is_ascii() && !row.cells.iter().any(may_be_formula)));
            if is_plain && target + 1 >= width {
                row.cells.truncate(target);
                row.cells.push_field(text);
                writer.write_byte_record(&row.cells)?;
                continue;
            }
            rewritten.clear();
            for column in 0..width.max(target + 1) {
                match column == target {
                    true => rewritten.push_field(text),
                    false => rewritten
                        .push_field(csv_text(&super::cells::decoded(row.cell(column))).as_bytes()),
                }
            }
            let strays = row.cells.iter().skip(width).filter(|cell| !cell.trim_ascii().is_empty());
            strays.for_each(|cell| {
                rewritten.push_field(csv_text(&super::cells::decoded(cell)).as_bytes())
            });
            writer.write_byte_record(&rewritten)?;
        }
        writer.flush().map_err(Stop::Output)
    }

    fn compile(&mut self) {
        let packing = Packing::of(self.program);
        self.fast = Compiled::new(self.program, &packing, self.rule).map(|tables| FastPath {
            packed: packing.pack(&self.settings.situation),
            spellings: self.inputs.iter().map(|_| Spellings::new()).collect(),
            packing,
            tables,
        });
    }

    #[inline]
    fn value(&mut self, row: &Row) -> Result<Scalar, Box<Diagnostic>> {
        self.sheet.check_shape(self.program, row)?;
        match self.quick_value(row) {
            Some(value) if !value.is_fault() => Ok(value),
            _ => self.plain_value(row),
        }
    }

    /// `None` if the rule is not compiled or a cell can't be read.
    #[inline]
    fn quick_value(&mut self, row: &Row) -> Option<Scalar> {
        let FastPath { packing, tables, packed, spellings } = self.fast.as_mut()?;
        for (&(column, input), known) in self.inputs.iter().zip(spellings) {
            let mut apply = |patch: &Patch| {
                patch
                    .iter()
                    .for_each(|(word, kept, set)| packed[*word] = packed[*word] & kept | set)
            };
            if let Some(patch) = known.get(row.cell(column)) {
                apply(patch);
                continue;
            }
            let changed = self.settings.situation.with(
                self.program,
                input,
                &self.sheet.input_value(self.program, row, column, input).ok()?,
            );
            let patch = packing
                .patch(
                    &self.program[input]
                        .slot_ids()
                        .map(|slot| (slot, changed.0[slot.index()]))
                        .collect::<Vec<_>>(),
                )
                .into();
            apply(&patch);
            known.remember(row.cell(column), patch);
        }
        Some(tables.evaluate(packed))
    }

    fn plain_value(&mut self, row: &Row) -> Result<Scalar, Box<Diagnostic>> {
        let program = self.program;
        let mut situation: Situation = self.settings.situation.clone();
        for (column, input) in &self.inputs {
            situation.set(program, *input, &self.sheet.input_value(program, row, *column, *input)?);
        }
        let mut value = self.machine.evaluate(self.rule, &situation);
        if value.is_refusal() {
            settle_unread(program, &mut situation, |input| {
                self.settings.is_given(input)
                    || self.inputs.iter().any(|(_, other)| *other == input)
            });
            value = self.machine.evaluate(self.rule, &situation);
        }
        value
            .fault()
            .map_or(Ok(value), |fault| Err(Box::new(self.sheet.refusal(program, row, fault))))
    }
}

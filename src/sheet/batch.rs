//! `eval --batch`: a sheet in, and the same rows out with a rule's value, in constant memory.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::output::RowWriter;
use super::spellings::{Padded, Spellings};
use super::{Column, Row, Sheet};
use crate::analysis::words::settle_unread;
use crate::diagnostic::Diagnostic;
use crate::diagram::{Compiled, Packed, Packing, Patch};
use crate::interpreter::{Machine, Plain};
use crate::limits;
use crate::model::{DefId, InputId, Program, Scalar, Settings, Situation, SlotId};

/// Compiling is tried after this many rows, and again each time that their number has doubled.
const ROWS_BEFORE_COMPILING: usize = 16_384;
/// The work that a try may take for each row so far. It is a small part of what the row took.
const WORK_FOR_A_ROW: usize = 2;
/// The values whose text is remembered.
const SHOWN_VALUES: usize = 4096;

/// The compiled rule, and what each spelling seen so far means for it.
struct FastPath {
    packing: Packing,
    tables: Compiled,
    packed: Packed,
    columns: Vec<FastColumn>,
    padded: Padded,
}

struct FastColumn {
    column: usize,
    input: InputId,
    known: Spellings<Patch>,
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
    Input(crate::error::Error),
    Output(std::io::Error),
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Stop::Output(error)
    }
}

impl<'a> Batch<'a> {
    pub fn new(
        program: &'a Program,
        rule: DefId,
        sheet: Sheet,
        settings: &'a Settings,
    ) -> Result<Self, crate::error::Error> {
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
        let mut writer = RowWriter::new(output);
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
        let headings: Vec<String> = (0..width.max(target + 1)).map(heading).collect();
        writer.write_escaped(headings.iter().map(String::as_bytes))?;

        let mut row = Row::default();
        let mut shown: FxHashMap<Scalar, String> = FxHashMap::default();
        let mut next_try = ROWS_BEFORE_COMPILING;
        for count in 0.. {
            match self.sheet.next(&mut row) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => {
                    return writer.flush().map_err(Stop::Output).and(Err(Stop::Input(error)));
                }
            }
            if count == next_try
                && self.fast.is_none()
                && count * WORK_FOR_A_ROW <= 2 * limits::DIAGRAM_BUDGET
            {
                self.compile(limits::DIAGRAM_BUDGET.min(count * WORK_FOR_A_ROW));
                next_try *= 2;
            }
            if shown.len() == SHOWN_VALUES {
                shown.clear();
            }
            let text = match self.value(&row) {
                Ok(value) => shown
                    .entry(value)
                    .or_insert_with(|| self.program.show(self.program[self.rule].ty, value)),
                Err(diagnostic) => {
                    report(*diagnostic);
                    ""
                }
            };
            writer.write(&row.cells, width, target, text)?;
        }
        Ok(writer.flush()?)
    }

    fn compile(&mut self, budget: usize) {
        let free: Vec<SlotId> =
            self.inputs.iter().flat_map(|(_, input)| self.program[*input].slot_ids()).collect();
        let packing =
            Packing::of(self.program, Some(self.rule)).with_only(&free, &self.settings.situation);
        self.fast =
            Compiled::new(self.program, &packing, self.rule, budget).map(|tables| FastPath {
                packed: packing.pack(&self.settings.situation),
                columns: self
                    .inputs
                    .iter()
                    .map(|&(column, input)| FastColumn { column, input, known: Spellings::new() })
                    .collect(),
                padded: Padded::default(),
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
        let FastPath { packing, tables, packed, columns, padded } = self.fast.as_mut()?;
        padded.fill(row.cells.as_slice());
        for &mut FastColumn { column, input, ref mut known } in columns {
            let cell = row.cells.range(column)?;
            if let Some(patch) = known.get(padded, cell.clone()) {
                packed.apply(patch);
                continue;
            }
            let changed = self.settings.situation.with(
                self.program,
                input,
                &self.sheet.input_value(self.program, row, column, input).ok()?,
            );
            let slots = self.program[input].slot_ids().map(|slot| (slot, changed.0[slot.index()]));
            let patch = packing.patch(&slots.collect::<Vec<_>>());
            packed.apply(&patch);
            known.remember(padded, cell, patch);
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
        match value.fault() {
            Some(fault) => Err(Box::new(self.sheet.refusal(program, row, fault))),
            None => Ok(value),
        }
    }
}

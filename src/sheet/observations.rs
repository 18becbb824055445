//! A sheet of values seen in a game.

use super::{Column, Complaint, Pointer, Row, Sheet, Source, cells};
use crate::analysis::words::settle_unread;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Error;
use crate::interpreter::Machine;
use crate::limits;
use crate::model::{DefId, Program, Scalar, Settings, Situation};

pub struct Observation {
    pub rule: DefId,
    pub situation: Situation,
    pub observed: Scalar,
    /// What the ruleset says.
    pub computed: Scalar,
    pub row: Row,
    pub column: usize,
}

impl Observation {
    pub fn differs(&self) -> bool {
        self.observed != self.computed
    }
}

pub struct Observations {
    pub all: Vec<Observation>,
    /// The cells left empty.
    pub blanks: usize,
    /// The rows that could not be used, and the first of their diagnostics.
    pub bad_rows: usize,
    pub mistakes: Vec<Diagnostic>,
    pub pointer: Pointer,
}

/// Reads the observations of `only`, or of every rule that has a column. A sheet with none is an error.
pub fn read(
    source: Source,
    program: &Program,
    settings: &Settings,
    only: Option<DefId>,
) -> Result<Observations, Error> {
    let mut sheet = Sheet::open(source, program)?;
    let rule_column = |(index, column): (usize, &Column)| {
        if let Column::Rule(rule) = column { Some((index, *rule)) } else { None }
    };
    let rules: Vec<(usize, DefId)> = sheet
        .columns
        .iter()
        .enumerate()
        .filter_map(rule_column)
        .filter(|(_, rule)| only.is_none_or(|only| only == *rule))
        .collect();
    rules
        .iter()
        .try_for_each(|(_, rule)| sheet.check_inputs(program, settings, &program[*rule].reads))?;
    let inputs = sheet.input_columns();

    let mut read = Observations {
        all: Vec::new(),
        blanks: 0,
        bad_rows: 0,
        mistakes: Vec::new(),
        pointer: sheet.pointer.clone(),
    };
    let (mut row, mut machine) = (Row::default(), Machine::plain(program));
    while !rules.is_empty() && sheet.next(&mut row)? {
        let mut observe = |read: &mut Observations| -> Result<(), Box<Diagnostic>> {
            sheet.check_shape(program, &row)?;
            let mut situation = settings.situation.clone();
            for (column, input) in &inputs {
                situation.set(program, *input, &sheet.input_value(program, &row, *column, *input)?);
            }
            settle_unread(program, &mut situation, |input| {
                settings.is_given(input) || inputs.iter().any(|(_, other)| *other == input)
            });
            for &(column, rule) in &rules {
                let text = cells::text(row.cell(column));
                if text.is_empty() {
                    read.blanks += 1;
                    continue;
                }
                let observed = cells::value(
                    program,
                    program[rule].ty,
                    &text,
                    &program[rule].name.text,
                    sheet.pointer.delimiter,
                );
                let observed = observed.map_err(|complaint| {
                    sheet.pointer.diagnostic(Code::BadCell, &row, column..column + 1, complaint)
                })?;
                let computed = machine.evaluate(rule, &situation);
                if let Some(fault) = computed.fault() {
                    return Err(Box::new(sheet.refusal(program, &row, fault)));
                }
                read.all.push(Observation {
                    rule,
                    situation: situation.clone(),
                    observed,
                    computed,
                    row: row.clone(),
                    column,
                });
            }
            Ok(())
        };
        if let Err(mistake) = observe(&mut read) {
            read.bad_rows += 1;
            if read.bad_rows <= limits::DIAGNOSTICS {
                read.mistakes.push(*mistake);
            }
        }
    }
    if read.all.is_empty() && read.bad_rows == 0 {
        let name = only.map_or(crate::model::DEFAULT_RULE, |rule| &program[rule].name.text);
        let help = if rules.is_empty() {
            format!("add a column named after the rule, such as `{name}`")
        } else {
            "fill in the values that you saw in the game".to_owned()
        };
        let complaint = Complaint { message: "the sheet has no observations".to_owned(), help };
        return Err(Error::Invalid(vec![sheet.pointer.diagnostic(
            Code::BadSheet,
            &sheet.header,
            0..sheet.columns.len().max(2),
            complaint,
        )]));
    }
    Ok(read)
}

impl Observations {
    /// An error for each pair of rows that give one situation different values.
    pub fn contradictions(&self, program: &Program) -> Vec<Diagnostic> {
        let pairs = crate::analysis::verify::contradictions(
            self.all.iter().map(|seen| (seen.rule, &seen.situation, seen.observed)),
        );
        let diagnostic = |(first, second): (usize, usize)| {
            let [first, second] = [first, second].map(|index| &self.all[index]);
            let [before, after] =
                [first, second].map(|seen| program.show(program[seen.rule].ty, seen.observed));
            let message = format!(
                "this is {after}, but row {} gives {before} for the same situation",
                first.row.line()
            );
            let complaint = Complaint {
                message,
                help: "check both in the game; if both are right, a column is missing".to_owned(),
            };
            let mut diagnostic = self.pointer.diagnostic(
                Code::Contradiction,
                &second.row,
                second.column..second.column + 1,
                complaint,
            );
            diagnostic.related.push((
                self.pointer.at(&first.row, first.column..first.column + 1),
                "the other observation".to_owned(),
            ));
            diagnostic
        };
        pairs.into_iter().take(limits::DIAGNOSTICS).map(diagnostic).collect()
    }
}

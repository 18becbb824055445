//! The heat map in words, with the figures that differ in the base.

use serde::Serialize;

use super::form::{Control, Named};
use super::subject::Baseline;
use super::view::{View, column_name, row_name};
use crate::analysis::chart::{self, Column, Grid, Outline, Setting, job_parts, matching};
use crate::analysis::{Obstacle, fault_reason};
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{Action, DefId, Fault, Program, Role, Scalar, Situation, SlotId, Type};
use crate::report::words::{Wording, capitalised, prose};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// What each `was` is from.
    base: Option<String>,
    rule: Option<String>,
    rules: Vec<Named>,
    jobs: Vec<Named>,
    has_chart: bool,
    rows_by: Option<String>,
    row_inputs: Vec<Named>,
    /// The base lacks these, which are rows of the other inputs that they are named by.
    new_elsewhere: Vec<Named>,
    controls: Vec<Control>,
    columns: Vec<ColumnHeading>,
    rows: Vec<TableRow>,
    is_cut: bool,
    lacks_columns: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct ColumnHeading {
    #[serde(flatten)]
    named: Named,
    tip: String,
    is_shaded: bool,
    is_new: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct TableRow {
    #[serde(flatten)]
    named: Named,
    given: String,
    is_new: bool,
    cells: Vec<Figure>,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Figure {
    pub text: String,
    /// How far it is from the rule's neutral value, if it is a number or a no.
    pub size: Option<f64>,
    /// Why there is no figure.
    pub reason: Option<String>,
    /// The figure in the base, if that is another.
    pub was: Option<String>,
}

impl Figure {
    pub fn missing(reason: &str) -> Self {
        Figure { reason: Some(capitalised(&prose(reason))), ..Figure::default() }
    }

    pub fn hindered_by(self, obstacle: Option<&Obstacle>) -> Self {
        match obstacle {
            Some(Obstacle::Need(_, Some(reason))) => Figure::missing(reason),
            Some(Obstacle::Landing(reason)) => Figure::missing(reason),
            Some(Obstacle::Need(_, None)) | None => self,
        }
    }

    pub fn of(value: Scalar, rule: DefId, program: &Program, wording: &Wording) -> Self {
        if let Some(fault) = value.fault() {
            return Figure::missing(&fault_reason(program, fault));
        }
        let size = match program[rule].ty {
            Type::Number => Some(value.minus(wording.notation(rule).nothing()).to_f64()),
            Type::Flag if value == Scalar::ZERO => Some(0.0),
            _ => None,
        };
        Figure { text: wording.figure(rule, value), size, ..Figure::default() }
    }
}

/// Why a job can't be done, if that is why there is no value.
pub fn obstacle<'a>(
    program: &'a Program,
    value: Scalar,
    situation: &Situation,
) -> Option<Obstacle<'a>> {
    let fault = value.fault()?;
    let job = program.actions.iter().find(|job| fault == Fault::Refused(job.refusal))?;
    Obstacle::of(job, Machine::plain(program).at(situation))
}

/// Asks the base about the mod's situations.
struct BaseFigures<'a> {
    program: &'a Program,
    machine: Machine<'a, Plain>,
    wording: Wording<'a>,
    /// Each of the mod's slots that the base has too, and the base's.
    shared: Vec<(SlotId, SlotId)>,
}

impl<'a> BaseFigures<'a> {
    fn new(base: &'a Loaded, modded: &Program) -> Self {
        let program = &base.program;
        let slots = (0..modded.slots.len() as u32).map(SlotId);
        let shared = slots.filter_map(|slot| Some((slot, matching::slot(modded, slot, program)?)));
        let wording = Wording::new(base, &Outline::of(base));
        BaseFigures { program, machine: Machine::plain(program), wording, shared: shared.collect() }
    }

    fn has(&self, modded: &Program, setting: Setting) -> bool {
        let slot = matching::slot(modded, setting.slot, self.program);
        slot.and_then(|slot| matching::value(modded, setting, self.program, slot)).is_some()
    }

    fn has_column(&self, modded: &Program, column: &Column) -> bool {
        self.program.definition_named(&modded[column.rule].name.text).is_some()
            && column.settings(modded).into_iter().all(|setting| self.has(modded, setting))
    }

    /// `None` if the base lacks the rule, or a member that the situation names.
    fn figure(&mut self, modded: &Program, column: &Column, row: &Situation) -> Option<String> {
        let rule = self.program.definition_named(&modded[column.rule].name.text)?;
        let (new, mut old) = (column.situation(modded, row), self.program.defaults());
        for (slot, old_slot) in self.shared.iter().copied() {
            let setting = Setting { slot, value: new.0[slot.index()] };
            old.0[old_slot.index()] = matching::value(modded, setting, self.program, old_slot)?;
        }
        Some(self.wording.figure(rule, self.machine.evaluate(rule, &old)))
    }
}

pub fn column_title(grid: &Grid, column: &Column, program: &Program, wording: &Wording) -> String {
    let Some(job) = grid.job else { return wording.column(column) };
    match job_parts(program, job).into_iter().find(|(_, part)| *part == column.rule) {
        Some((_, part)) if part == job.available => "can be done".to_owned(),
        Some((name, part)) if Some(part) != job.turns => format!("{} after", wording.name(name)),
        _ => "turns".to_owned(),
    }
}

pub fn table(loaded: &Loaded, base: Option<&Baseline>, view: &View) -> Table {
    let program = &loaded.program;
    let grid = Grid::new(loaded, &view.selection(program));
    let wording = Wording::new(loaded, &grid.outline);
    let mut machine = Machine::plain(program);
    let mut before = base.map(|base| BaseFigures::new(&base.loaded, program));
    let mut rows = Vec::new();
    for row in grid.rows() {
        let situation = &row.scene.situation;
        let subject = row.subject.zip(before.as_ref());
        let is_new = subject.is_some_and(|(subject, before)| !before.has(program, subject));
        let mut cells = Vec::new();
        for column in &grid.columns {
            let value = column.value(&mut machine, situation);
            let was = before.as_mut().and_then(|base| base.figure(program, column, situation));
            let was = was.filter(|was| !is_new && *was != wording.figure(column.rule, value));
            let figure = Figure::of(value, column.rule, program, &wording)
                .hindered_by(obstacle(program, value, situation).as_ref());
            cells.push(Figure { was, ..figure });
        }
        let title = row.subject.map_or("anywhere".to_owned(), |subject| wording.option(subject));
        let named = Named { name: row_name(program, row.subject), title: capitalised(&title) };
        rows.push(TableRow { named, given: wording.settings(&row.scene.given), is_new, cells });
    }
    let named =
        |name: &str| Named { name: name.to_owned(), title: capitalised(&wording.name(name)) };
    let head = |column: &Column| ColumnHeading {
        named: Named {
            name: column_name(program, column),
            title: capitalised(&column_title(&grid, column, program, &wording)),
        },
        tip: wording.about(program[column.rule].name.span),
        is_shaded: column.rule == grid.columns[0].rule,
        is_new: before.as_ref().is_some_and(|before| !before.has_column(program, column)),
    };
    let mut new_elsewhere = Vec::new();
    for input in grid.row_inputs.iter().filter(|input| Some(**input) != grid.rows_by) {
        let Some(before) = before.as_ref().filter(|_| grid.outline.is_of_tile(*input)) else {
            continue;
        };
        let options = Setting::options(program, *input).take(chart::PAGE_ROWS);
        new_elsewhere.extend(options.filter(|one| !before.has(program, *one)).map(|one| Named {
            name: program[*input].name.text.clone(),
            title: capitalised(&wording.option(one)),
        }));
    }
    let rules = program.results().into_iter().filter(|id| program[*id].role != Role::ActionPart);
    let job = |job: &Action| Named {
        name: program[job.available].name.text.clone(),
        ..named(&job.name.text)
    };
    let control =
        |control: &chart::Control| Control::of(control, &grid.outline.start, program, &wording);
    Table {
        base: base.map(|base| base.title.clone()),
        rule: grid
            .job
            .map(|job| job.available)
            .or(grid.rule)
            .map(|rule| program[rule].name.text.clone()),
        rules: rules.map(|rule| named(&program[rule].name.text)).collect(),
        jobs: program.actions.iter().map(job).collect(),
        has_chart: !grid.outline.goods.is_empty(),
        rows_by: grid.rows_by.map(|input| program[input].name.text.clone()),
        row_inputs: grid.row_inputs.iter().map(|input| named(&program[*input].name.text)).collect(),
        new_elsewhere,
        controls: grid.controls().iter().map(control).collect(),
        columns: grid.columns.iter().map(head).collect(),
        rows,
        is_cut: grid.lacks_rows(),
        lacks_columns: grid.lacks_columns(),
    }
}

//! The situation behind each cell of the table. The page knows everything by name, so its choices
//! outlast edits, and one that no longer fits is passed over.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::analysis::chart::{Column, Outline, Setting};
use crate::analysis::words::add_phrase;
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{DefId, InputId, InputType, Program, Scalar, Settings, Situation, SlotId};

const MOST_ROWS: usize = 300;

/// Values by the [`key`] of their slot.
pub type Choices = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View {
    /// With none, the table has the columns of the ruleset's own chart.
    rule: Option<String>,
    rows: Option<String>,
    settings: Choices,
}

/// An input's name, with the member's if it is a set.
pub fn key(program: &Program, slot: SlotId) -> String {
    let input = &program[program[slot].input].name;
    match program.set_member(slot) {
        Some(member) => format!("{input}={member}"),
        None => input.text.clone(),
    }
}

/// A member's name, or else a number.
pub fn spelled(program: &Program, setting: Setting) -> String {
    match program[program[setting.slot].input].ty {
        InputType::Member { .. } => setting.name(program),
        _ => setting.value.to_string(),
    }
}

/// Finds a program's slots and values by name.
pub struct Names<'a> {
    program: &'a Program,
    slots: FxHashMap<String, SlotId>,
}

impl<'a> Names<'a> {
    pub fn of(program: &'a Program) -> Self {
        let slots = (0..program.slots.len() as u32).map(SlotId);
        Names { program, slots: slots.map(|slot| (key(program, slot), slot)).collect() }
    }

    pub fn slot(&self, key: &str) -> Option<SlotId> {
        self.slots.get(key).copied()
    }

    pub fn setting(&self, slot: SlotId, text: &str) -> Option<Setting> {
        let (program, range) = (self.program, self.program[slot]);
        let value = match program[range.input].ty {
            InputType::Member { kind, .. } if text == "none" => program[kind].none as i32,
            InputType::Member { kind, .. } => program.member_named(kind, text)? as i32,
            _ => text.parse().ok()?,
        };
        (range.low..=range.high).contains(&value).then_some(Setting { slot, value })
    }
}

pub struct Scene<'a> {
    loaded: &'a Loaded,
    pub outline: Outline,
    /// The rule that was asked for, if it is still there.
    pub rule: Option<DefId>,
    pub columns: Vec<Column>,
    /// The input whose values are the rows, and those that could be.
    pub rows_by: Option<InputId>,
    pub row_inputs: Vec<InputId>,
    /// As the controls set it.
    pub situation: Situation,
}

pub struct Row {
    pub subject: Option<Setting>,
    /// What had to be set besides.
    pub given: Vec<Setting>,
    pub situation: Situation,
}

impl<'a> Scene<'a> {
    pub fn new(loaded: &'a Loaded, view: &View) -> Self {
        let (program, outline) = (&loaded.program, Outline::of(loaded));
        let results = program.results();
        let rule = view.rule.as_ref().and_then(|name| program.definition_named(name));
        let mut rule = rule.filter(|rule| results.contains(rule));
        if outline.goods.is_empty() {
            rule = rule.or(results.first().copied());
        }
        let columns = match rule {
            Some(rule) => Column::all_of(program, rule),
            None => [&outline.goods[..], &outline.columns].concat(),
        };
        let mut row_inputs: Vec<InputId> = outline.tile.into_iter().collect();
        row_inputs.extend(&outline.features);
        for input in columns.iter().flat_map(|column| &program[column.rule].reads) {
            if program[*input].ty != InputType::Flag && !row_inputs.contains(input) {
                row_inputs.push(*input);
            }
        }
        row_inputs.retain(|input| !columns.iter().any(|column| is_by(column, *input)));
        let asked = view.rows.as_ref().and_then(|name| program.input_named(name));
        let rows_by = asked.filter(|input| row_inputs.contains(input));
        let rows_by = rows_by.or(row_inputs.first().copied());

        let (names, mut situation) = (Names::of(program), outline.start.clone());
        for (key, text) in &view.settings {
            let Some(slot) = names.slot(key) else { continue };
            if let Some(setting) = names.setting(slot, text) {
                setting.apply(&mut situation);
            }
        }
        Scene { loaded, outline, rule, columns, rows_by, row_inputs, situation }
    }

    /// Whether the columns or the rows set a slot, so that no control can.
    pub fn is_axis(&self, slot: SlotId) -> bool {
        let program = &self.loaded.program;
        let input = program[slot].input;
        (self.rows_by == Some(input) && !matches!(program[input].ty, InputType::Set(_)))
            || self.columns.iter().any(|column| is_by(column, input))
    }

    /// The rows, and whether there were too many to show.
    pub fn rows(&self) -> Rows {
        let program = &self.loaded.program;
        let Some(input) = self.rows_by else {
            let only = Row { subject: None, given: Vec::new(), situation: self.situation.clone() };
            return Rows { shown: vec![only], is_cut: false };
        };
        let mut machine = Machine::plain(program);
        let mut options = Setting::options(program, input);
        let first = options.by_ref().take(MOST_ROWS);
        let shown = first.map(|subject| self.row(subject, &mut machine)).collect();
        Rows { shown, is_cut: options.next().is_some() }
    }

    /// A feature that can't lie on the chosen tile is shown on the first tile that it can.
    fn row(&self, subject: Setting, machine: &mut Machine<Plain>) -> Row {
        let program = &self.loaded.program;
        let row = |given: Vec<Setting>| {
            let mut situation = self.situation.clone();
            given.iter().chain([&subject]).for_each(|setting| setting.apply(&mut situation));
            Row { subject: Some(subject), given, situation }
        };
        let mut occurs = |row: &Row| {
            let mut columns = self.columns.iter();
            columns.any(|column| !value(column, machine, &row.situation).is_refusal())
        };
        let plain = row(self.stated(subject));
        let is_feature = self.outline.features.contains(&program[subject.slot].input);
        match self.outline.tile {
            Some(tile) if is_feature && !occurs(&plain) => {
                let tiles = Setting::options(program, tile).take(MOST_ROWS);
                tiles.map(|tile| row(vec![tile])).find(occurs).unwrap_or(plain)
            }
            _ => plain,
        }
    }

    /// The settings that the manifest gives a row.
    fn stated(&self, row: Setting) -> Vec<Setting> {
        let program = &self.loaded.program;
        let mut settings = Settings::new(program);
        match self.loaded.manifest.page.given.get(&row.name(program)) {
            Some(phrase) if add_phrase(&mut settings, program, phrase).is_ok() => {
                Setting::between(&program.defaults(), &settings.situation)
            }
            _ => Vec::new(),
        }
    }
}

pub struct Rows {
    pub shown: Vec<Row>,
    pub is_cut: bool,
}

impl Row {
    pub fn name(&self, program: &Program) -> String {
        self.subject.map(|subject| subject.name(program)).unwrap_or_default()
    }
}

fn is_by(column: &Column, input: InputId) -> bool {
    column.good.as_ref().is_some_and(|(per, _)| *per == input)
}

pub fn column_name(program: &Program, column: &Column) -> String {
    let rule = &program[column.rule].name;
    match &column.good {
        Some((per, good)) => format!("{rule} {}", program.show_input(*per, good)),
        None => rule.text.clone(),
    }
}

pub fn in_column(program: &Program, column: &Column, row: &Situation) -> Situation {
    match &column.good {
        Some((per, good)) => row.with(program, *per, good),
        None => row.clone(),
    }
}

pub fn value(column: &Column, machine: &mut Machine<Plain>, row: &Situation) -> Scalar {
    machine.evaluate(column.rule, &in_column(machine.program, column, row))
}

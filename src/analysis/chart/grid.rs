//! One table for one position of its controls. It is worked out on plain numbers, so it needs no
//! proof and no ruleset is too large for it.

use indexmap::IndexMap;

use super::controls::{controls, slots_of};
use super::parts::job_parts;
use super::scene::{Scene, stated};
use super::{Column, Control, Group, Outline, PAGE_ROWS, Setting, Subject, Widget};
use crate::interpreter::{Machine, Plain};
use crate::load::Loaded;
use crate::model::{Action, DefId, InputId, InputType, Program, SlotId};
use crate::sorting::Sort;

/// What the user has chosen. A rule or an input that the table can't show is ignored.
pub struct Selection {
    /// With none, the table has the chart's columns.
    pub rule: Option<DefId>,
    pub rows_by: Option<InputId>,
    pub settings: Vec<Setting>,
}

pub struct Grid<'a> {
    pub(super) loaded: &'a Loaded,
    pub outline: Outline,
    /// The one rule that it shows, if it does not have the chart's columns.
    pub rule: Option<DefId>,
    /// If that rule is a part of a job, the columns are all the job's parts.
    pub job: Option<&'a Action>,
    pub columns: Vec<Column>,
    /// The input whose values are the rows, and those that could be.
    pub rows_by: Option<InputId>,
    pub row_inputs: Vec<InputId>,
    /// As the controls set it.
    pub(super) scene: Scene,
}

pub struct GridRow {
    /// `None` for the only row of a table that has no input to lay out by.
    pub subject: Option<Setting>,
    pub scene: Scene,
}

impl<'a> Grid<'a> {
    pub fn new(loaded: &'a Loaded, selection: &Selection) -> Self {
        let (program, outline) = (&loaded.program, Outline::of(loaded));
        let results = program.results();
        let mut rule = selection.rule.filter(|rule| results.contains(rule));
        if outline.goods.is_empty() {
            rule = rule.or(results.first().copied());
        }
        let parts = |job| job_parts(program, job).into_iter().map(|(_, part)| part);
        let job = program.actions.iter().find(|job| parts(job).any(|part| Some(part) == rule));
        let columns = match (job, rule) {
            (Some(job), _) => parts(job).map(|rule| Column { rule, good: None }).collect(),
            (None, Some(rule)) => Column::all_of(program, rule),
            (None, None) => outline.chart_columns(),
        };
        let mut row_inputs: Vec<InputId> = outline.tile.into_iter().collect();
        row_inputs.extend(&outline.features);
        for input in columns.iter().flat_map(|column| &program[column.rule].reads) {
            if program[*input].ty != InputType::Flag && !row_inputs.contains(input) {
                row_inputs.push(*input);
            }
        }
        row_inputs.retain(|input| !is_set_by(&columns, *input));
        let rows_by = selection.rows_by.filter(|input| row_inputs.contains(input));
        let rows_by = rows_by.or(row_inputs.first().copied());
        let scene = Scene::new(outline.start.clone()).with(&selection.settings);
        Grid { loaded, outline, rule, job, columns, rows_by, row_inputs, scene }
    }

    pub fn rows(&self) -> Vec<GridRow> {
        let program = &self.loaded.program;
        let Some(input) = self.rows_by else {
            return vec![GridRow { subject: None, scene: self.scene.clone() }];
        };
        let mut machine = Machine::plain(program);
        let row = |subject| GridRow {
            subject: Some(subject),
            scene: self.scene_of(subject, &mut machine),
        };
        Setting::options(program, input).take(PAGE_ROWS).map(row).collect()
    }

    /// Whether there are more rows than it shows.
    pub fn lacks_rows(&self) -> bool {
        let Some(input) = self.rows_by else { return false };
        Setting::options(&self.loaded.program, input).nth(PAGE_ROWS).is_some()
    }

    /// Whether its first rule has more goods than it shows.
    pub fn lacks_columns(&self) -> bool {
        let Some(Column { good: Some((per, _)), .. }) = self.columns.first() else { return false };
        self.loaded.program.choices(*per).nth(super::PAGE_COLUMNS).is_some()
    }

    /// A feature that can't lie on the chosen tile is shown on the first tile that it can.
    fn scene_of(&self, subject: Setting, machine: &mut Machine<Plain>) -> Scene {
        let program = &self.loaded.program;
        let scene = |given: &[Setting]| self.scene.given(given).with(&[subject]);
        let mut occurs = |scene: &Scene| {
            self.columns.iter().any(|column| !column.value(machine, &scene.situation).is_refusal())
        };
        let usual = scene(&stated(self.loaded, Some(subject)));
        let is_feature = self.outline.features.contains(&program[subject.slot].input);
        match self.outline.tile {
            Some(tile) if is_feature && !occurs(&usual) => {
                let tiles = Setting::options(program, tile).take(PAGE_ROWS);
                tiles.map(|tile| scene(&[tile])).find(occurs).unwrap_or(usual)
            }
            _ => usual,
        }
    }

    /// The chart's prominent controls, and one for every other slot that bears on the figures.
    pub fn controls(&self) -> Vec<Control> {
        let (program, outline) = (&self.loaded.program, &self.outline);
        let mut rest = self.slots_read();
        let (mut prominent, _) = controls(self.loaded, outline);
        prominent.retain(|control| {
            control.group == Group::Prominent
                && control.slots().any(|slot| rest.contains_key(&slot))
                && !control.slots().any(|slot| self.is_axis(slot))
        });
        // Those that the manifest does not name are a mod's own, and come first.
        prominent.order_by_key(|control| control.asked_at.is_some());

        let of_slot = |slot: SlotId| Control::of_slot(program, outline, slot);
        let mut chosen = Vec::new();
        for input in outline.tile.iter().chain(&outline.features).map(|input| &program[*input]) {
            let is_choice = matches!(input.ty, InputType::Member { .. });
            if is_choice && rest.shift_remove(&input.slot()).is_some() {
                chosen.push(of_slot(input.slot()));
            }
        }
        for control in &prominent {
            if let Widget::Switch { on, .. } = &control.widget
                && !is_one_flag(program, on)
            {
                // It stands for the setting that it is named after, which gets no second switch.
                if let Subject::Settings(_, named) = control.subject
                    && is_switch(program, named.slot)
                {
                    rest.shift_remove(&named.slot);
                }
                let widget =
                    Widget::Switch { off: undone(program, on, &prominent), on: on.clone() };
                chosen.push(Control { widget, ..control.clone() });
            } else {
                let unused = control.slots().filter(|slot| rest.shift_remove(slot).is_some());
                chosen.extend(unused.map(of_slot));
            }
        }
        chosen.extend(rest.into_iter().map(|(slot, group)| Control { group, ..of_slot(slot) }));
        chosen
    }

    /// The slots that the figures read or that can rule them out, without the table's axes.
    fn slots_read(&self) -> IndexMap<SlotId, Group> {
        let program = &self.loaded.program;
        let mut slots = IndexMap::new();
        let mut add = |read: Vec<SlotId>, group: Group| {
            for slot in read.into_iter().filter(|slot| !self.is_axis(*slot)) {
                slots.entry(slot).or_insert(group.for_slot(program, slot));
            }
        };
        for columns in self.columns.chunk_by(|one, other| one.rule == other.rule) {
            add(slots_of(program, columns[0].rule), Group::Rule(columns[0].rule));
        }
        let mut read_by_nevers = program.slots_read(&program.global_never_conditions());
        read_by_nevers.order();
        add(read_by_nevers, Group::Other);
        slots
    }

    /// Whether the columns or the rows set a slot, so that no control can.
    pub(super) fn is_axis(&self, slot: SlotId) -> bool {
        let program = &self.loaded.program;
        let input = program[slot].input;
        (self.rows_by == Some(input) && !matches!(program[input].ty, InputType::Set(_)))
            || is_set_by(&self.columns, input)
    }
}

fn is_set_by(columns: &[Column], input: InputId) -> bool {
    columns.iter().any(|column| column.good.as_ref().is_some_and(|(per, _)| *per == input))
}

fn is_one_flag(program: &Program, settings: &[Setting]) -> bool {
    let [Setting { slot, value: 1 }] = settings else { return false };
    is_switch(program, *slot)
}

pub(super) fn is_switch(program: &Program, slot: SlotId) -> bool {
    matches!(program[program[slot].input].ty, InputType::Flag | InputType::Set(_))
}

/// Turning a switch off leaves what a smaller switch sets, and turns a larger one off too. Without
/// the railroad the road stays, but without the road the railroad goes.
fn undone(program: &Program, on: &[Setting], controls: &[Control]) -> Vec<Setting> {
    let is_within = |part: &[Setting], whole: &[Setting]| {
        part.len() < whole.len() && part.iter().all(|setting| whole.contains(setting))
    };
    let (mut off, mut kept) = (on.to_vec(), Vec::new());
    for control in controls {
        match &control.widget {
            Widget::Switch { on: other, .. } if is_within(other, on) => kept.extend(other),
            Widget::Switch { on: other, .. } if is_within(on, other) => off.extend(other),
            _ => {}
        }
    }
    off.retain(|setting| !kept.contains(&setting));
    off.into_iter().map(|setting| setting.undone(program)).collect()
}

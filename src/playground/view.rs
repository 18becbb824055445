//! The page's choices for its table. They are kept by name, so they outlast edits and fit in links.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::analysis::chart::{Column, Grid, Selection, Setting};
use crate::load::Loaded;
use crate::model::{InputType, Program, SlotId};

/// Values by the [`key`] of their slot.
pub type Choices = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct View {
    /// With none, the table has the columns of the ruleset's own chart.
    rule: Option<String>,
    rows: Option<String>,
    settings: Choices,
}

impl View {
    /// A name that the ruleset no longer has is ignored.
    pub fn selection(&self, program: &Program) -> Selection {
        let slots = (0..program.slots.len() as u32).map(SlotId);
        let chosen = |slot: SlotId| parse(program, slot, self.settings.get(&key(program, slot))?);
        Selection {
            rule: self.rule.as_ref().and_then(|name| program.definition_named(name)),
            rows_by: self.rows.as_ref().and_then(|name| program.input_named(name)),
            settings: slots.filter_map(chosen).collect(),
        }
    }

    /// What else must change, now that the choices with these keys have.
    pub fn followers(&self, loaded: &Loaded, keys: &[String]) -> Choices {
        let program = &loaded.program;
        let selection = self.selection(program);
        let slots = selection.settings.iter().map(|setting| setting.slot);
        let moved: Vec<SlotId> = slots.filter(|slot| keys.contains(&key(program, *slot))).collect();
        let followers = Grid::new(loaded, &selection).followers(&moved);
        followers.into_iter().map(|setting| choice(program, setting)).collect()
    }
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

pub fn choice(program: &Program, setting: Setting) -> (String, String) {
    (key(program, setting.slot), spelled(program, setting))
}

/// Reads what [`spelled`] writes.
fn parse(program: &Program, slot: SlotId, text: &str) -> Option<Setting> {
    let range = program[slot];
    let value = match program[range.input].ty {
        InputType::Member { kind, .. } if text == "none" => program[kind].none as i32,
        InputType::Member { kind, .. } => program.member_named(kind, text)? as i32,
        _ => text.parse().ok()?,
    };
    (range.low..=range.high).contains(&value).then_some(Setting { slot, value })
}

pub fn row_name(program: &Program, subject: Option<Setting>) -> String {
    subject.map(|subject| subject.name(program)).unwrap_or_default()
}

pub fn column_name(program: &Program, column: &Column) -> String {
    let rule = &program[column.rule].name;
    match &column.good {
        Some((per, good)) => format!("{rule} {}", program.show_input(*per, good)),
        None => rule.text.clone(),
    }
}

//! The positions of a control, and what each of them sets.

use super::Setting;
use crate::model::{InputType, Program, SlotId};

#[derive(Clone)]
pub enum Widget {
    /// Its positions are off, then on.
    Switch {
        off: Vec<Setting>,
        on: Vec<Setting>,
    },
    Choice(Values),
    Slider(Values),
}

/// The values of one slot. They are not listed, since a range may have millions.
#[derive(Clone, Copy)]
pub struct Values {
    pub slot: SlotId,
    pub low: i32,
    pub high: i32,
}

impl Values {
    pub fn at(self, position: usize) -> Setting {
        Setting { slot: self.slot, value: self.low.saturating_add_unsigned(position as u32) }
    }

    pub fn all(self) -> impl Iterator<Item = Setting> {
        (self.low..=self.high).map(move |value| Setting { slot: self.slot, value })
    }
}

impl Widget {
    pub(super) fn of_slot(program: &Program, slot: SlotId) -> Self {
        let values = Values { slot, low: program[slot].low, high: program[slot].high };
        match program[program[slot].input].ty {
            InputType::Flag | InputType::Set(_) => {
                Widget::Switch { off: vec![values.at(0)], on: vec![values.at(1)] }
            }
            InputType::Member { .. } => Widget::Choice(values),
            InputType::Range(..) => Widget::Slider(values),
        }
    }

    pub(super) fn positions(&self) -> usize {
        match self {
            Widget::Switch { .. } => 2,
            Widget::Choice(values) | Widget::Slider(values) => {
                values.high.abs_diff(values.low) as usize + 1
            }
        }
    }

    pub(super) fn settings_at(&self, position: usize) -> Vec<Setting> {
        match self {
            Widget::Switch { off, .. } if position == 0 => off.clone(),
            Widget::Switch { on, .. } => on.clone(),
            Widget::Choice(values) | Widget::Slider(values) => vec![values.at(position)],
        }
    }

    /// The first position that makes a setting.
    pub(super) fn position_with(&self, setting: Setting) -> Option<usize> {
        match self {
            Widget::Switch { off, on } => [off, on].iter().position(|sets| sets.contains(&setting)),
            Widget::Choice(values) | Widget::Slider(values) if values.slot == setting.slot => {
                values.all().position(|value| value == setting)
            }
            Widget::Choice(_) | Widget::Slider(_) => None,
        }
    }

    pub(super) fn slots(&self) -> Vec<SlotId> {
        match self {
            Widget::Switch { on, .. } => on.iter().map(|setting| setting.slot).collect(),
            Widget::Choice(values) | Widget::Slider(values) => vec![values.slot],
        }
    }
}

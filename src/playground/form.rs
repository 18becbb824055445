//! The table's controls as the page draws them.

use serde::Serialize;

use super::view::{Choices, choice, key, spelled};
use crate::analysis::chart::{self, Group, Setting, Subject, Widget};
use crate::model::{Program, Situation, SlotId};
use crate::report::words::{Wording, capitalised};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Control {
    title: String,
    tip: String,
    /// Empty for one that is not folded away.
    heading: String,
    #[serde(flatten)]
    field: Field,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "widget", rename_all = "camelCase")]
enum Field {
    /// It is on while `key` has the value that `on` gives it.
    Switch {
        key: String,
        on: Choices,
        off: Choices,
        start: String,
    },
    Choice {
        key: String,
        options: Vec<Named>,
        start: String,
    },
    Number {
        key: String,
        low: i32,
        high: i32,
        start: i32,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Named {
    pub name: String,
    pub title: String,
}

impl Control {
    pub fn of(
        control: &chart::Control,
        start: &Situation,
        program: &Program,
        wording: &Wording,
    ) -> Self {
        let heading = match control.group {
            Group::Prominent => String::new(),
            Group::Set(input) => wording.input(input),
            Group::Rule(rule) => wording.rule(rule),
            Group::Other => "what can occur".to_owned(),
        };
        Control {
            title: capitalised(&wording.control(&control.subject)),
            tip: wording.about_control(&control.subject),
            heading: capitalised(&heading),
            field: Field::of(control, start, program, wording),
        }
    }
}

impl Field {
    fn of(
        control: &chart::Control,
        start: &Situation,
        program: &Program,
        wording: &Wording,
    ) -> Self {
        let at_start = |slot: SlotId| Setting { slot, value: start.0[slot.index()] };
        let choice = |setting: Setting| choice(program, setting);
        let named = |option: Setting| Named {
            name: spelled(program, option),
            title: capitalised(&wording.option(option)),
        };
        match &control.widget {
            Widget::Switch { off, on } => {
                let slot = match control.subject {
                    Subject::Settings(_, named) => named.slot,
                    Subject::Input(_) | Subject::Member(_) => on[0].slot,
                };
                Field::Switch {
                    key: key(program, slot),
                    on: on.iter().copied().map(choice).collect(),
                    off: off.iter().copied().map(choice).collect(),
                    start: spelled(program, at_start(slot)),
                }
            }
            Widget::Choice(values) => Field::Choice {
                key: key(program, values.slot),
                options: values.all().map(named).collect(),
                start: spelled(program, at_start(values.slot)),
            },
            Widget::Slider(values) => Field::Number {
                key: key(program, values.slot),
                low: values.low,
                high: values.high,
                start: at_start(values.slot).value,
            },
        }
    }
}

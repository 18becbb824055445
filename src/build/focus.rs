//! A port differs from its source wherever the engine has rules of its own. This compares the two
//! under settings that keep those rules out of it.

use super::Draft;
use crate::analysis::conditions::{Narrowing, narrow};
use crate::analysis::diff::{self, Comparison, NEW, OLD, Options, Side};
use crate::analysis::words::Words;
use crate::load::Loaded;

pub struct Focus {
    pub settings: Vec<String>,
    narrowings: [Narrowing; 2],
}

impl Focus {
    /// Of the format's settings, those that mean something on either side.
    pub(super) fn new(mut settings: Vec<String>, sides: [&Loaded; 2]) -> Option<Focus> {
        let narrowed = |settings: &[String]| {
            let words = Words::new(sides[OLD].sources(), "settings", settings);
            narrow(&words, sides.map(|side| &side.program)).ok()
        };
        settings.retain(|setting| narrowed(std::slice::from_ref(setting)).is_some());
        settings.first()?;
        Some(Focus { narrowings: narrowed(&settings)?, settings })
    }
}

impl Draft {
    pub fn compare_in<'a>(&'a self, focus: &'a Focus) -> Option<Comparison<'a>> {
        let sides = [
            Side::of(&self.wanted, &self.names[OLD], &focus.narrowings[OLD]),
            Side::of(&self.read_back, &self.names[NEW], &focus.narrowings[NEW]),
        ];
        diff::diff(sides, Options { rule: None, with_groups: true }).ok()
    }
}

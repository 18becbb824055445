//! A port differs from its source wherever the engine has rules of its own. This compares the two
//! under settings that keep those rules out of it.

use super::Draft;
use crate::analysis::conditions::{Narrowing, narrow};
use crate::analysis::diff::{self, Comparison, Detail, OLD, Request};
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
        diff::diff(&Request { narrowings: focus.narrowings.each_ref(), ..self.request() }).ok()
    }

    /// For the source beside what was built.
    pub(super) fn request(&self) -> Request<'_> {
        let names = self.names.each_ref().map(String::as_str);
        Request { detail: Detail::Groups, ..Request::new([&self.wanted, &self.read_back], names) }
    }
}

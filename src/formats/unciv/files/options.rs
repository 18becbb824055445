//! What `ModOptions.json` says.

use std::sync::Arc;

use super::SCHEMA;
use super::unique::Unique;
use crate::diagnostic::{Finding, Findings};
use crate::objects::{Checker, Log, Objects, Record, Text, Value, Version};
use crate::source::Span;

pub const KIND: &str = "mod_options";

/// `None` if there is no such file, or the game can't read it.
#[derive(Default)]
pub struct Options(pub Option<Arc<Record>>);

impl Options {
    /// The game goes on without a file that it can't read.
    pub fn read(value: Result<Value, Finding>, findings: &mut Findings) -> Options {
        let mut found = Findings::default();
        let value = found.accept(value);
        let (none_yet, mut log) = (Objects::new(&SCHEMA, Version::default()), Log::new(&SCHEMA));
        if let Some(value) = &value {
            Checker::new(&none_yet, &mut log).file(SCHEMA.kind(KIND), value, false);
        }
        log.finish(&mut found);
        if !found.has_errors() {
            let record = value.and_then(|value| value.record().cloned());
            findings.extend(found);
            return Options(record);
        }
        let note = "for a mistake in this file, the game ignores the file and loads the rest";
        let errors = found.into_iter().filter(Finding::is_fatal);
        findings.extend(errors.map(|error| {
            let plain = Finding::new(error.code, error.span, error.message.clone()).note(note);
            error.help.iter().fold(plain.survivable().stopping_checks(), Finding::help)
        }));
        Options::default()
    }

    /// Where it says that it is a base ruleset.
    pub fn base_mark(&self) -> Option<Span> {
        let mark = self.0.as_ref()?.value("isBaseRuleset")?;
        (mark.flag() == Some(true)).then_some(mark.span)
    }

    pub fn texts(&self, key: &str) -> Vec<&Text> {
        self.0.as_ref().map(|record| record.texts(key)).unwrap_or_default()
    }

    /// The mods that it says it needs.
    pub fn requires(&self) -> Vec<Text> {
        let required = |text: &Text| match Unique::parse(text.clone()).parts() {
            ("Mod requires []", [name]) => Some(name.clone()),
            _ => None,
        };
        self.texts("uniques").into_iter().filter_map(required).collect()
    }
}

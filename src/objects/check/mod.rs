//! Holds a game's records and objects to its schema.

mod cycles;
mod keys;
mod names;
mod values;

use super::schema::{Kind, Loader, Property};
use super::{Log, Objects, Outcome, Record, Version};
use crate::diagnostic::{Code, Finding};
use crate::source::Span;

pub struct Checker<'a> {
    /// They tell the schema and the version. Only [`Checker::names`] needs them to be whole.
    objects: &'a Objects,
    log: &'a mut Log,
    /// The elements that the game's reader fails on. What comes of that is for the format to say.
    pub unknown_elements: Vec<Finding>,
}

/// A field, and the record that it is in.
#[derive(Clone, Copy)]
struct Site<'r> {
    owner: &'r Record,
    property: &'static Property,
}

/// A finding under the code that an outcome calls for.
fn finding(code: Code, outcome: Outcome, span: Span, message: String) -> Finding {
    Finding::new(if outcome == Outcome::Warning { Code::GameQuirk } else { code }, span, message)
}

impl<'a> Checker<'a> {
    pub fn new(objects: &'a Objects, log: &'a mut Log) -> Self {
        Checker { objects, log, unknown_elements: Vec::new() }
    }

    /// Checks the keys of a record as it is written, and the types of their values.
    pub fn record(&mut self, kind: &'static Kind, record: &Record) {
        for field in record.fields.iter().filter(|field| !field.key.is_empty()) {
            match self.property(kind, field) {
                Some(property) => self.field(Site { owner: record, property }, field),
                None => self.unknown_key(kind, record, field),
            }
        }
        self.repeated_keys(kind, record);
        self.missing_keys(kind, record);
        self.lone_keys(kind, record);
    }

    fn loader(&self) -> &'static Loader {
        &self.objects.schema.loader
    }

    fn version(&self) -> Version {
        self.objects.version
    }

    fn is_open(&self) -> bool {
        self.objects.schema.release(self.version()).is_open
    }

    fn kind_of(&self, property: &Property) -> &'static Kind {
        self.objects.schema.kind(&property.of[0])
    }

    /// Adds a mistake that leaves a field without a usable value.
    fn spoils(&mut self, site: Site, finding: Finding, outcome: Outcome) {
        self.log.add_for_key(finding, outcome, site.owner.span, &site.property.key);
    }
}

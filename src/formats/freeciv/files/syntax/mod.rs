//! Freeciv's section files, as the server's own reader sees them. Every part keeps its place.

mod mistakes;
mod parse;

use std::sync::Arc;

pub use parse::{Parser, Strictness};

use crate::objects::Record;
use crate::source::Span;

/// A file, with all that it includes. Each section is a record whose tag is its name, and a table
/// is a list of records.
pub struct SectionFile {
    pub start: Span,
    pub sections: Vec<Arc<Record>>,
}

impl SectionFile {
    pub fn section(&self, name: &str) -> Option<&Arc<Record>> {
        self.sections.iter().find(|section| section.tag == name)
    }
}

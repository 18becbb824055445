//! Freeciv's section files, as the server's own reader sees them. Every part keeps its place.

mod keys;
mod mistakes;
mod parse;
mod values;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use keys::KnownKeys;
pub use parse::{Parser, Strictness};
pub use values::{Figure, Text, number};

use crate::source::Span;

type Map<V> = IndexMap<String, V, FxBuildHasher>;

/// A file, with all that it includes.
pub struct SectionFile {
    pub start: Span,
    sections: Map<Section>,
}

pub struct Section {
    pub name: String,
    keys: Keys,
    tables: Map<Table>,
}

/// The keys of a section, or the cells of a table's row.
pub struct Keys {
    /// The section's heading, or the row.
    pub span: Span,
    noun: &'static str,
    entries: Map<Entry>,
    /// A line could not be read, so any key may have been meant.
    pub is_damaged: bool,
}

/// A table in braces, or keys such as `reqs0.type`, which mean the same.
pub struct Table {
    pub key: Span,
    pub rows: BTreeMap<usize, Keys>,
}

pub struct Entry {
    /// Its key, or for a cell its column's heading.
    pub key: Span,
    /// At least one.
    pub values: Vec<Value>,
}

pub struct Value {
    pub datum: Datum,
    pub span: Span,
}

pub enum Datum {
    Integer(i64),
    Decimal,
    Boolean(bool),
    Text(String),
}

impl SectionFile {
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections.get(name)
    }

    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.values()
    }

    pub fn with_prefix<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Section> {
        self.sections().filter(move |section| section.name.starts_with(prefix))
    }
}

impl std::ops::Deref for Section {
    type Target = Keys;
    fn deref(&self) -> &Keys {
        &self.keys
    }
}

impl Section {
    pub fn table(&self, key: &str) -> Option<&Table> {
        self.tables.get(key)
    }

    pub fn tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().map(|(key, table)| (key.as_str(), table))
    }

    /// A table's rows, up to the first that has no text in this column. The server stops there.
    pub fn rows(&self, key: &str, column: &str) -> Vec<&Keys> {
        let rows = self.table(key).into_iter().flat_map(|table| &table.rows).enumerate();
        rows.take_while(|(wanted, (number, row))| wanted == *number && row.peek(column).is_some())
            .map(|(_, (_, row))| row)
            .collect()
    }
}

impl Keys {
    fn new(span: Span, noun: &'static str) -> Self {
        Keys { span, noun, entries: Map::default(), is_damaged: false }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(key)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry))
    }

    /// Where a key is written, or else where it would belong.
    pub fn place_of(&self, key: &str) -> Span {
        self.entry(key).map_or(self.span, |entry| entry.key)
    }
}

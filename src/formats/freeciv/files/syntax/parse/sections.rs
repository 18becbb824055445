//! A section while it is being read, since its keys and rows may come in any order.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::objects::{Field, Record, Shape, Text, Value};
use crate::source::Span;

pub type Map<V> = IndexMap<String, V, FxBuildHasher>;

pub struct Section {
    pub keys: Keys,
    pub tables: Map<Table>,
}

/// The keys of a section, or the cells of a table's row.
pub struct Keys {
    /// The section's heading, or the row.
    pub span: Span,
    pub entries: Map<Entry>,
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

fn list(start: Span, items: Vec<Value>) -> Value {
    let last = items.iter().rfind(|item| item.span.file == start.file);
    Value { span: last.map_or(start, |last| start.to(last.span)), shape: Shape::List(items) }
}

impl Keys {
    pub fn new(span: Span) -> Self {
        Keys { span, entries: Map::default(), is_damaged: false }
    }

    fn into_record(self, tag: String) -> Record {
        let field = |(name, Entry { key, mut values }): (String, Entry)| Field {
            key: Text::new(name, key),
            value: if values.len() == 1 { values.remove(0) } else { list(values[0].span, values) },
        };
        let fields = self.entries.into_iter().map(field).collect();
        Record { tag, span: self.span, fields, is_damaged: self.is_damaged }
    }
}

impl Table {
    /// A gap in the rows' numbers becomes a null.
    fn into_field(self, name: String) -> Field {
        let (mut items, mut next) = (Vec::new(), 0);
        for (number, row) in self.rows {
            if number != next {
                items.push(Value { span: row.span, shape: Shape::Null });
            }
            next = number.saturating_add(1);
            items.push(Value {
                span: row.span,
                shape: Shape::Record(row.into_record(String::new()).into()),
            });
        }
        Field { key: Text::new(name, self.key), value: list(self.key, items) }
    }
}

impl Section {
    pub fn into_record(self, name: String) -> Record {
        let mut record = self.keys.into_record(name);
        record.fields.extend(self.tables.into_iter().map(|(name, table)| table.into_field(name)));
        record
    }
}

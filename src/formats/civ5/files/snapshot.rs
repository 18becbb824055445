//! The database's rows as they stand after the game's files or after a mod, each cell with its place.

use std::sync::Arc;

use indexmap::IndexMap;
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::database::quoted;
use super::journal::{TableJournal, Written};
use super::tables::{self, Column, Holds, Table};
use crate::objects::edits::plain;
use crate::objects::{Field, Object, Objects, Record, Removal, Shape, Text, Value, Version};
use crate::source::Span;

/// It has a field for each cell that is not at its default, or that a line has set to that.
#[derive(Clone)]
pub struct Row {
    pub id: i64,
    pub name: Option<Text>,
    pub record: Arc<Record>,
    /// The last mod that changed it, from 1.
    pub layer: usize,
    /// The mod that added it.
    first_layer: usize,
}

#[derive(Default)]
pub struct Snapshot {
    tables: IndexMap<String, (Table, Vec<Row>)>,
    removed: FxHashMap<String, Removal>,
}

/// What a mod did that is worth a look, besides its rows.
#[derive(Default)]
pub struct Outcome {
    /// Each cell that it changed and that a line had written, as it was and as it is.
    pub overwritten: Vec<(String, [Field; 2])>,
    /// Each table that has more unused numbers, with how many it has and the line that is the cause.
    pub gaps: Vec<(String, i64, Span)>,
}

fn shape(value: ValueRef, column: &Column, span: Span) -> Shape {
    match (value, column.holds) {
        (ValueRef::Null, _) => Shape::Null,
        (ValueRef::Integer(number @ 0..=1), Holds::Flag) => Shape::Flag(number == 1),
        (ValueRef::Integer(number), _) => Shape::Integer(number),
        (ValueRef::Real(number), _) => Shape::Untyped(Text::meant(number.to_string(), span)),
        (ValueRef::Text(text), Holds::Flag) if text.eq_ignore_ascii_case(b"true") => {
            Shape::Flag(true)
        }
        (ValueRef::Text(text), Holds::Flag) if text.eq_ignore_ascii_case(b"false") => {
            Shape::Flag(false)
        }
        (ValueRef::Text(text) | ValueRef::Blob(text), _) => {
            Shape::Text(Text::meant(String::from_utf8_lossy(text), span))
        }
    }
}

fn is_default(value: ValueRef, column: &Column) -> bool {
    match (value, column.default.as_deref()) {
        (ValueRef::Null, default) => default.is_none(),
        (ValueRef::Integer(number), Some(default)) => default.parse() == Ok(number),
        (ValueRef::Real(number), Some(default)) => default.parse() == Ok(number),
        (ValueRef::Text(text), Some(default)) => text == default.as_bytes(),
        _ => false,
    }
}

fn unused_ids(rows: &[Row]) -> i64 {
    rows.last().map_or(0, |last| last.id.saturating_add(1) - rows.len() as i64)
}

/// Reads one table again.
struct Reading<'a> {
    table: &'a Table,
    journal: &'a TableJournal,
    /// The place for what no line is known to have written.
    fallback: Span,
    layer: usize,
    /// The earlier rows: by name, by number, and by all that they say if they have since gone.
    named: FxHashMap<&'a str, &'a Row>,
    numbered: FxHashMap<i64, &'a Row>,
    gone: FxHashMap<String, Vec<&'a Row>>,
}

fn content(fields: &[Field]) -> String {
    fields.iter().map(|it| format!("{}={}\0", it.key.text, plain(&it.value))).collect()
}

impl<'a> Reading<'a> {
    fn new(
        table: &'a Table,
        old: &'a [Row],
        journal: &'a TableJournal,
        fallback: Span,
        layer: usize,
    ) -> Self {
        let named = old.iter().filter_map(|row| Some((row.name.as_deref()?, row))).collect();
        let numbered = old.iter().map(|row| (row.id, row)).collect();
        Reading { table, journal, fallback, layer, named, numbered, gone: FxHashMap::default() }
    }

    fn note_gone(&mut self, old: &'a [Row], ids: &FxHashSet<i64>) {
        let is_new = |id| self.journal.rows.get(&id).is_some_and(|it| it.inserted.is_some());
        for row in old.iter().filter(|row| !ids.contains(&row.id) || is_new(row.id)) {
            self.gone.entry(content(&row.record.fields)).or_default().push(row);
        }
    }

    fn read_fields(
        &self,
        cells: &rusqlite::Row,
        id: i64,
        fields: &mut Vec<Field>,
    ) -> rusqlite::Result<()> {
        let (written, span) = (self.journal.rows.get(&id), self.fallback);
        let earlier =
            self.numbered.get(&id).filter(|_| written.is_none_or(|it| it.inserted.is_none()));
        let is_set = |column: &Column| {
            written.is_some_and(|it| it.updated.iter().any(|it| it.0 == column.name))
                || earlier.is_some_and(|row| row.record.has(&column.name))
        };
        for (place, column) in self.table.columns.iter().enumerate() {
            let value = cells.get_ref(place + 1)?;
            if Some(place) != self.table.id && (!is_default(value, column) || is_set(column)) {
                let value = Value { span, shape: shape(value, column, span) };
                fields.push(Field { key: Text::meant(&column.name, span), value });
            }
        }
        Ok(())
    }

    fn name(&self, fields: &[Field]) -> Option<Text> {
        let key = &self.table.columns[self.table.key?].name;
        fields.iter().find(|field| field.key.text == *key)?.value.text().cloned()
    }

    /// A row that is deleted and added again as it was, as mods do to renumber, is the same row.
    fn earlier(&mut self, id: i64, fields: &[Field], written: &Written) -> Option<&'a Row> {
        match self.name(fields) {
            Some(name) => self.named.get(name.as_str()).copied(),
            None if written.inserted.is_none() => self.numbered.get(&id).copied(),
            None if self.gone.is_empty() => None,
            None => self.gone.get_mut(&content(fields))?.pop(),
        }
    }

    fn row(&mut self, id: i64, mut fields: Vec<Field>, outcome: &mut Outcome) -> Row {
        let unwritten = Written::default();
        let written = self.journal.rows.get(&id).unwrap_or(&unwritten);
        let earlier = self.earlier(id, &fields, written);
        let texts =
            || Vec::from_iter(fields.iter().filter_map(|it| Some(it.value.text()?.as_str())));
        let inserted = written.inserted.as_ref().map(|stamp| (stamp, stamp.row(&texts())));
        let span =
            earlier.map(|it| it.record.span).or(inserted.map(|it| it.1)).unwrap_or(self.fallback);
        let mut is_changed = earlier.is_none_or(|row| row.record.fields.len() != fields.len());
        for field in &mut fields {
            let old = earlier.and_then(|row| row.record.field(&field.key));
            if let Some(old) = old.filter(|old| old.value.is_same_as(&field.value)) {
                *field = old.clone();
                continue;
            }
            let update = written.updated.iter().find(|(column, _)| *column == field.key.text);
            let (stamp, line) = update.map(|(_, it)| (it, it.row(&[]))).or(inserted).unzip();
            let line = line.unwrap_or(self.fallback);
            let spelt = stamp
                .and_then(|it| it.cell(&field.key, field.value.text().map(Text::as_str), line));
            let place = spelt.map_or(line, |text| text.span);
            if let Shape::Text(text) | Shape::Untyped(text) = &mut field.value.shape {
                match spelt.filter(|it| it.text == text.text) {
                    Some(same) => text.clone_from(same),
                    None => text.span = place,
                }
            }
            (field.key.span, field.value.span, is_changed) = (place, place, true);
            outcome
                .overwritten
                .extend(old.map(|old| (self.table.name.clone(), [old.clone(), field.clone()])));
        }
        let last = earlier.map_or(self.layer, |row| row.layer);
        let layer = if is_changed { last.max(self.layer) } else { last };
        Row {
            id,
            name: self.name(&fields),
            record: Record { fields, ..Record::new("", span) }.into(),
            layer,
            first_layer: earlier.map_or(self.layer, |row| row.first_layer),
        }
    }

    fn rows(
        mut self,
        connection: &Connection,
        old: &'a [Row],
        outcome: &mut Outcome,
    ) -> rusqlite::Result<Vec<Row>> {
        let sql = format!("SELECT _rowid_, * FROM main.{} ORDER BY 1", quoted(&self.table.name));
        let mut fields = Vec::new();
        let read = |cells: &rusqlite::Row| {
            let id = cells.get(0)?;
            self.read_fields(cells, id, &mut fields)?;
            // Rows are many and fields are large, so each row gets just the room that it needs.
            Ok((id, Vec::from_iter(fields.drain(..))))
        };
        let all: Vec<(i64, _)> =
            connection.prepare(&sql)?.query_map([], read)?.collect::<Result<_, _>>()?;
        if self.table.key.is_none() && !old.is_empty() {
            self.note_gone(old, &all.iter().map(|(id, _)| *id).collect());
        }
        Ok(all.into_iter().map(|(id, fields)| self.row(id, fields, outcome)).collect())
    }
}

impl Snapshot {
    pub fn tables(&self) -> impl Iterator<Item = (&Table, &[Row])> {
        self.tables.values().map(|(table, rows)| (table, &rows[..]))
    }

    /// Takes in what a journal's lines have done. `whole` stands for the files that have them.
    pub fn refresh(
        &mut self,
        connection: &Connection,
        journals: &FxHashMap<String, TableJournal>,
        layer: usize,
        whole: Span,
    ) -> rusqlite::Result<Outcome> {
        let (mut earlier, mut outcome) = (std::mem::take(&mut self.tables), Outcome::default());
        let untouched = TableJournal::default();
        for (name, definition) in Table::list(connection)? {
            let (known, old) = earlier.swap_remove(&name).unzip();
            let (known, old) =
                (known.filter(|it| it.definition == definition), old.unwrap_or_default());
            let journal = journals.get(&name).unwrap_or(&untouched);
            let table = match known {
                Some(table) if journal.last.is_none() => {
                    self.tables.insert(name, (table, old));
                    continue;
                }
                Some(table) => table,
                None => Table::read(connection, &name, definition)?,
            };
            let fallback = journal.last.unwrap_or(whole);
            let rows = Reading::new(&table, &old, journal, fallback, layer).rows(
                connection,
                &old,
                &mut outcome,
            )?;
            let line = |row: &Row| journal.deleted.get(&row.id).copied().unwrap_or(fallback);
            self.note_removals(&old, &rows, layer, line);
            if table.id.is_some()
                && table.key.is_some()
                && !old.is_empty()
                && unused_ids(&rows) > unused_ids(&old)
            {
                let first = journal.deleted.values().min().copied().unwrap_or(fallback);
                outcome.gaps.push((name.clone(), unused_ids(&rows), first));
            }
            self.tables.insert(name, (table, rows));
        }
        for (name, (_, old)) in earlier {
            let line = journals.get(&name).and_then(|it| it.last).unwrap_or(whole);
            self.note_removals(&old, &[], layer, |_| line);
        }
        Ok(outcome)
    }

    fn note_removals(
        &mut self,
        old: &[Row],
        new: &[Row],
        layer: usize,
        line: impl Fn(&Row) -> Span,
    ) {
        let kept: FxHashSet<&str> = new.iter().filter_map(|row| row.name.as_deref()).collect();
        for (row, name) in old.iter().filter_map(|row| Some((row, row.name.as_deref()?))) {
            if !kept.contains(name) {
                self.removed.insert(name.to_owned(), Removal { span: line(row), layer });
            }
        }
    }

    /// An object's position is its `ID`, or else its place in its table.
    pub fn into_objects(self) -> Objects {
        let (tables, rows): (Vec<Table>, Vec<Vec<Row>>) = self.tables.into_values().unzip();
        let mut objects = Objects::new(tables::schema(tables), Version::default());
        for (kind, rows) in objects.schema.kinds().zip(rows) {
            objects.extend(rows.into_iter().map(|Row { id, name, record, layer, first_layer }| {
                Object {
                    layer,
                    overrides: first_layer < layer,
                    position: id.max(0) as usize,
                    ..Object::new(&kind.name, name, record)
                }
            }));
        }
        objects.removed = self.removed;
        objects
    }
}

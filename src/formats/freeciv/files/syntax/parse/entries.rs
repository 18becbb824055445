//! Reads the values after a key or in a row, and puts them in their section.

use super::sections::{Entry, Keys, Table};
use super::{Current, Pair, Reading, Rule, inside, span_of};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::syntax::mistakes;
use crate::objects::{Log, Outcome, Shape, Text, Value};
use crate::source::{FileId, Span};

/// A value, or why the server drops it.
pub(super) type Written = Result<Value, Finding>;

fn unescaped(quoted: &str) -> String {
    let mut text = String::with_capacity(quoted.len());
    let mut rest = inside(quoted);
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let mut characters = after.chars();
        match characters.next() {
            Some('n') => text.push('\n'),
            Some('\n') | None => {}
            Some(other) => text.push(other),
        }
        rest = characters.as_str();
    }
    text + rest
}

/// Text without its `?context:`, which is only for translators.
fn unqualified(text: &str, span: Span) -> Shape {
    let qualified = text.strip_prefix('?').and_then(|rest| rest.split_once(':'));
    Shape::Text(Text::new(qualified.map_or(text, |(_, bare)| bare), span))
}

/// `reqs2.type` is the cell `type` of row 2 of the table `reqs`.
fn as_cell(key: &str) -> Option<(&str, usize, &str)> {
    let (row, column) = key.split_once('.')?;
    let table = row.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((table, row[table.len()..].parse().ok()?, column))
}

impl Reading<'_, '_> {
    pub(super) fn values(&mut self, file: FileId, values: &Pair) -> Vec<Written> {
        let values = values.clone().into_inner().filter(|value| value.as_rule() != Rule::blank);
        values.map(|value| self.value(file, value)).collect()
    }

    fn value(&mut self, file: FileId, value: Pair) -> Written {
        let (text, span) = (value.as_str(), span_of(file, &value));
        let starts =
            |word: &str| text.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        let is_plain = || text.chars().all(|c| c.is_ascii_alphanumeric());
        let shape = match value.as_rule() {
            Rule::string => unqualified(&unescaped(text), span),
            Rule::raw_string => unqualified(&inside(text).replace("\\\n", ""), span),
            Rule::translated => {
                let mut parts = value.into_inner();
                let inner = parts.next().map(|inner| self.value(file, inner));
                if parts.next().is_none() {
                    self.parser.log.loads(mistakes::open_bracket(span));
                }
                return inner.unwrap_or_else(|| Err(mistakes::unquoted(span, text)));
            }
            // Only descriptions are loaded from files, and no rule depends on them.
            Rule::file_string => {
                self.find(inside(text), span);
                Shape::Text(Text::new(text, span))
            }
            Rule::number if text.contains('.') => Shape::Decimal,
            Rule::number => Shape::Integer(self.integer(text, span)),
            Rule::word if is_plain() && starts("true") => Shape::Flag(true),
            Rule::word if is_plain() && starts("false") => Shape::Flag(false),
            rule => {
                let finding = mistakes::unquoted(span, text);
                let is_word = is_plain() && !text.starts_with(|c: char| c.is_ascii_digit());
                if rule == Rule::word && !is_word && text != "-" && text != "+" {
                    self.damaged(finding.clone());
                }
                return Err(finding);
            }
        };
        Ok(Value { shape, span })
    }

    /// The server keeps the low 32 bits of a number that is too large.
    fn integer(&mut self, text: &str, span: Span) -> i64 {
        let farthest = if text.starts_with('-') { i64::MIN } else { i64::MAX };
        let written = text.parse().unwrap_or(farthest);
        let kept = i64::from(written as i32);
        if kept != written {
            self.parser.log.loads(
                Finding::new(Code::GameValue, span, "this number is too large for the server")
                    .note(format!("it reads it as {kept}"))
                    .help(format!("write one within ±{}", i32::MAX)),
            );
        }
        kept
    }

    pub(super) fn set_key(&mut self, name: &str, key: Span, values: Vec<Written>) {
        if let Some((table, row, column)) = as_cell(name) {
            return self.set_cell(CellPlace { table, key, row }, key, column, key, values);
        }
        let Current::Section(index) = self.current else { return };
        let clash = self.sections[index].keys.set(name, key, values, self.parser.log);
        if let Some(first) = clash {
            self.parser.log.add(mistakes::set_twice(key, first, name), self.parser.damage);
        }
    }

    pub(super) fn set_cell(
        &mut self,
        cell: CellPlace,
        row: Span,
        column: &str,
        key: Span,
        values: Vec<Written>,
    ) {
        let Current::Section(index) = self.current else { return };
        let tables = &mut self.sections[index].tables;
        let table = match tables.get_index_of(cell.table) {
            Some(index) => &mut tables[index],
            None => {
                let table = Table { key: cell.key, rows: Default::default() };
                tables.entry(cell.table.to_owned()).or_insert(table)
            }
        };
        let keys = table.rows.entry(cell.row).or_insert_with(|| Keys::new(row));
        let Some(first) = keys.set(column, key, values, self.parser.log) else { return };
        // A repeated table is one mistake, not one for each cell.
        let finding = if table.key == cell.key {
            mistakes::set_twice(key, first, column)
        } else {
            mistakes::set_twice(cell.key, table.key, cell.table)
        };
        self.damaged(finding);
    }
}

/// Where a cell belongs.
#[derive(Clone, Copy)]
pub(super) struct CellPlace<'t> {
    pub table: &'t str,
    /// The key that it is written under.
    pub key: Span,
    pub row: usize,
}

impl Keys {
    /// A list ends at the first value that the server drops. If the key is set already, this gives
    /// the place of that.
    fn set(&mut self, name: &str, key: Span, written: Vec<Written>, log: &mut Log) -> Option<Span> {
        // `key,2` sets the third item of a list.
        let item = name.rsplit_once(',').and_then(|(list, at)| Some((list, at.parse().ok()?)));
        let (name, position) = item.unwrap_or((name, 0));
        let mut values = Vec::new();
        let mut is_cut = false;
        for value in written {
            match value {
                Ok(value) if !is_cut => values.push(value),
                Ok(_) => {}
                Err(finding) => {
                    log.add_for_key(finding, Outcome::Loads, self.span, name);
                    is_cut = true;
                }
            }
        }
        match self.entries.get_mut(name) {
            Some(list) if position >= list.values.len() => list.values.append(&mut values),
            Some(first) => return Some(first.key),
            None if values.is_empty() => {}
            None => _ = self.entries.insert(name.to_owned(), Entry { key, values }),
        }
        None
    }
}

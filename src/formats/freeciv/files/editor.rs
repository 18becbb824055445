//! Gathers edits to section files. Each touches as little of the text as it can.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::printing::{self, is_table};
use crate::objects::{Field, Record, Value};
use crate::sorting::Sort;
use crate::source::{FileId, Sources, Span};

pub type Edits = BTreeMap<FileId, Vec<(Range<usize>, String)>>;

pub struct Editor<'a> {
    sources: &'a Sources,
    edits: Vec<(Span, String)>,
}

/// The whole lines that hold one key or one table.
struct Piece<'a> {
    key: &'a str,
    lines: Span,
}

/// The names of one file's sections.
pub struct Headings(BTreeSet<String>);

impl Headings {
    pub fn of<'s>(sections: impl IntoIterator<Item = &'s Arc<Record>>) -> Self {
        Headings(sections.into_iter().map(|section| section.tag.to_lowercase()).collect())
    }

    /// The line that opens a new section.
    pub fn fresh(&mut self, preferred: &str) -> String {
        format!("[{}]\n", self.fresh_name(preferred))
    }

    /// The server takes only ASCII in a section's name.
    pub fn fresh_name(&mut self, preferred: &str) -> String {
        let preferred = preferred.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let mut name = preferred.clone();
        for number in 2.. {
            if self.0.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{preferred}_{number}");
        }
        name
    }
}

/// The keys that are not tables.
fn entries(section: &Record) -> impl DoubleEndedIterator<Item = &Field> {
    section.fields.iter().filter(|field| !is_table(&field.value))
}

fn end_of(span: Span) -> Span {
    Span::new(span.file, span.range().end..span.range().end)
}

impl<'a> Editor<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Editor { sources, edits: Vec::new() }
    }

    fn text(&self, span: Span) -> &'a str {
        self.sources.text(span)
    }

    /// The whole lines that a span touches.
    fn lines(&self, span: Span) -> Span {
        let (file, Range { start, end }) = (self.sources.file(span.file), span.range());
        let [first, last] = [start, end].map(|at| file.line_range(file.line_index(at)));
        Span::new(span.file, first.start..last.end)
    }

    fn entry_lines(&self, Field { key, value }: &Field) -> Span {
        let own = value.items().iter().rfind(|value| value.span.file == key.span.file);
        self.lines(own.map_or(key.span, |last| key.span.to(last.span)))
    }

    fn table_lines(&self, table: &Field) -> Vec<Span> {
        let (key, rows) = (table.key.span, table.value.items().iter().filter_map(Value::record));
        let is_in_braces = !self.text(key).contains('.');
        if !is_in_braces {
            return rows.flat_map(|row| &row.fields).map(|cell| self.entry_lines(cell)).collect();
        }
        let rows = rows.map(|row| row.span);
        let last = rows.filter(|row| row.file == key.file).max().unwrap_or(key);
        let file = self.sources.file(key.file);
        let mut below = file.line_index(last.range().end)..=file.line_index(file.text.len());
        let closing = below.find(|line| file.line(*line).trim_start().starts_with('}'));
        let end = closing.map_or(last, |line| {
            let start = file.line_range(line).start;
            Span::new(last.file, start..start)
        });
        vec![self.lines(key.to(end))]
    }

    /// In the order of the text.
    fn pieces<'s>(&self, section: &'s Record) -> Vec<Piece<'s>> {
        let mut pieces = Vec::new();
        for field in &section.fields {
            let lines = if is_table(&field.value) {
                self.table_lines(field)
            } else {
                vec![self.entry_lines(field)]
            };
            pieces.extend(lines.into_iter().map(|lines| Piece { key: &field.key, lines }));
        }
        pieces.order_by_key(|piece| piece.lines);
        pieces
    }

    /// The start of a line that sets a key, with its `=` under that of a line of the section.
    fn lead(&self, section: &Record, key: &str) -> String {
        let first = entries(section).next().map(|entry| self.text(self.lines(entry.key.span)));
        let column = first.and_then(|line| line.find('=')).unwrap_or(0);
        let is_aligned = first.is_some_and(|line| line[..column].ends_with("  "));
        let width = if is_aligned { column - 1 } else { 0 };
        format!("{key:width$} = ")
    }

    fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.edits.push((span, text.into()));
    }

    /// Adds whole lines after some others.
    fn insert_after(&mut self, lines: Span, text: &str) {
        let is_open = !self.text(lines).is_empty() && !self.text(lines).ends_with('\n');
        self.replace(end_of(lines), format!("{}{text}", if is_open { "\n" } else { "" }));
    }

    /// Adds a section after another, and after the comments that are joined to that one's end.
    pub fn insert_section(&mut self, after: &Record, text: &str) {
        let own = self.pieces(after).into_iter().map(|piece| piece.lines);
        let last = own.filter(|lines| lines.file == after.span.file).max();
        let last = last.unwrap_or(self.lines(after.span));
        let rest = &self.sources.file(last.file).text[last.range().end..];
        let comments = rest.split_inclusive('\n').take_while(|line| line.starts_with([';', '#']));
        let length: usize = comments.map(str::len).sum();
        let is_about_next = rest[length..].starts_with('[');
        let end = last.range().end + if is_about_next { 0 } else { length };
        self.insert_after(Span::new(last.file, last.range().start..end), &format!("\n{text}"));
    }

    /// `start` is any place in the file.
    pub fn append_section(&mut self, start: Span, text: &str) {
        let id = start.file;
        self.insert_after(Span::new(id, 0..self.sources.file(id).text.len()), &format!("\n{text}"));
    }

    /// Puts other text in a section's place. Comments on lines of their own stay.
    pub fn replace_section(&mut self, section: &Record, text: &str) {
        let heading = self.lines(section.span);
        self.replace(heading, text);
        let pieces = self.pieces(section);
        pieces.iter().for_each(|piece| self.replace(piece.lines, ""));
        let last = pieces.last().map_or(heading, |piece| piece.lines);
        let end = last.range().end;
        if text.is_empty() && self.sources.file(last.file).text[end..].starts_with('\n') {
            self.replace(Span::new(last.file, end..end + 1), "");
        }
    }

    /// All of a key's values, with any marks for translation around them.
    fn values(&self, entry: &Field) -> Span {
        let values = entry.value.items();
        let (first, last) = (values[0].span, values[values.len() - 1].span);
        let (text, Range { start, end }) =
            (&self.sources.file(first.file).text, first.to(last).range());
        let start = text[..start].trim_end().strip_suffix("_(").map_or(start, str::len);
        let closed = text.get(end..).and_then(|rest| rest.trim_start().strip_prefix(')'));
        Span::new(first.file, start..closed.map_or(end, |rest| text.len() - rest.len()))
    }

    /// Gives a key a value, which is written as the file has it. With an empty one, the key goes.
    pub fn set(&mut self, section: &Record, key: &str, value: &str) {
        match entries(section).find(|entry| entry.key.text == key) {
            Some(entry) if value.is_empty() => self.replace(self.entry_lines(entry), ""),
            Some(entry) => self.replace(self.values(entry), value),
            None if value.is_empty() => {}
            None => {
                let last = entries(section).rfind(|entry| entry.key.text != "helptext");
                let last = last.map(|entry| self.entry_lines(entry));
                let line = format!("{}{value}\n", self.lead(section, key));
                self.insert_after(last.unwrap_or(self.lines(section.span)), &line);
            }
        }
    }

    /// The lines that give a key a value, laid out as a section's others are.
    fn entry(&self, section: &Record, key: &str, value: &Value) -> String {
        let (lead, text) = (self.lead(section, key), printing::value(key, value));
        format!("{}{text}\n", if is_table(value) { lead.trim_end() } else { &lead })
    }

    /// Gives a key any value, or with `None` takes it out. A table that only grows keeps its lines.
    pub fn put(&mut self, section: &Record, key: &str, value: Option<&Value>) {
        let old = section.field(key).map(|field| &field.value);
        if !old.into_iter().chain(value).any(is_table) {
            return self.set(
                section,
                key,
                &value.map(|it| printing::value(key, it)).unwrap_or_default(),
            );
        }
        if let Some((last, rows)) =
            old.zip(value).and_then(|(old, new)| printing::added_rows(old, new))
            && section.field(key).is_some_and(|table| !self.text(table.key.span).contains('.'))
        {
            return self.insert_after(self.lines(last), &rows);
        }
        let mut text = value.map(|value| self.entry(section, key, value));
        let pieces = self.pieces(section);
        for piece in pieces.iter().filter(|piece| piece.key == key) {
            self.replace(piece.lines, text.take().unwrap_or_default());
        }
        let last = pieces.iter().rfind(|piece| piece.key != "helptext").map(|piece| piece.lines);
        text.into_iter()
            .for_each(|text| self.insert_after(last.unwrap_or(self.lines(section.span)), &text));
    }

    /// A new section. The keys that it shares with its model keep that one's lines.
    pub fn section(&self, new: &Record, model: Option<&Record>) -> String {
        let nothing = Record::new("", new.span);
        let model = model.unwrap_or(&nothing);
        let (pieces, mut text) = (self.pieces(model), format!("[{}]\n", new.tag));
        for Field { key, value } in &new.fields {
            if model.field(key).is_some_and(|own| own.value.is_same_as(value)) {
                let own = pieces.iter().filter(|piece| piece.key == key.text);
                text.extend(own.map(|piece| format!("{}\n", self.text(piece.lines).trim_end())));
            } else {
                text += &self.entry(model, key, value);
            }
        }
        text
    }

    /// Adds to the end of a list, which keeps its layout.
    pub fn extend(&mut self, entry: &Field, values: &str) {
        self.replace(end_of(self.values(entry)), format!(", {values}"));
    }

    pub fn finish(self) -> Edits {
        let mut by_file = Edits::new();
        for (span, text) in self.edits {
            by_file.entry(span.file).or_default().push((span.range(), text));
        }
        by_file
    }
}

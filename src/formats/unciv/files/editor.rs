//! The fewest edits that make a JSON file say something else. Its comments and layout stay.

use std::ops::Range;

use serde_json::Value as Json;

use super::strict::{Rewrites, strict};
use crate::objects::{Field, Shape, Value};

pub struct Editor<'a> {
    pub text: &'a str,
    pub edits: Vec<(Range<usize>, String)>,
}

/// Whether two items of a list are one thing, which may have changed.
fn is_same_item(old: &Json, new: &Json) -> bool {
    let id = |item: &Json| ["name", "columnNumber"].iter().find_map(|key| item.get(key).cloned());
    old == new || id(old).is_some_and(|own| Some(own) == id(new))
}

impl Editor<'_> {
    pub fn change(&mut self, old: &Value, new: &Json) {
        let written = |value: &Value| strict(value, &Rewrites::default()).unwrap_or_default();
        let whole = old.span.range();
        match (&old.shape, new) {
            _ if written(old) == *new => {}
            (Shape::Record(record), Json::Object(fields)) if !record.fields.is_empty() => {
                let (kept, gone): (Vec<&Field>, Vec<&Field>) =
                    record.fields.iter().partition(|field| fields.contains_key(field.key.as_str()));
                kept.iter()
                    .for_each(|field| self.change(&field.value, &fields[field.key.as_str()]));
                gone.iter().for_each(|field| self.remove(self.range_of(field)));
                let added = fields.iter().filter(|(key, _)| !record.has(key));
                let added =
                    added.map(|(key, value)| format!("{}: {value:#}", Json::from(key.as_str())));
                let first = self.range_of(&record.fields[0]).start;
                self.append(
                    whole,
                    first,
                    kept.last().map(|it| it.value.span.range().end),
                    added.collect(),
                );
            }
            (Shape::List(items), Json::Array(wanted)) if !items.is_empty() => {
                let (mut rest, mut last) = (&wanted[..], None);
                for item in items {
                    match rest.split_first().filter(|(next, _)| is_same_item(&written(item), next))
                    {
                        Some((next, others)) => {
                            self.change(item, next);
                            (rest, last) = (others, Some(item.span.range().end));
                        }
                        None => self.remove(item.span.range()),
                    }
                }
                let added = rest.iter().map(|item| format!("{item:#}")).collect();
                self.append(whole, items[0].span.range().start, last, added);
            }
            _ => {
                let text =
                    format!("{new:#}").replace('\n', &format!("\n{}", self.indent_at(whole.start)));
                self.edits.push((whole, text));
            }
        }
    }

    /// From its key's quote to the end of its value.
    fn range_of(&self, field: &Field) -> Range<usize> {
        let start = field.key.span.range().start;
        start - usize::from(self.text[..start].ends_with('"'))..field.value.span.range().end
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The end of the comma that follows a place, if one does.
    fn comma_after(&self, offset: usize) -> Option<usize> {
        Some(self.text.len() - self.text[offset..].trim_start().strip_prefix(',')?.len())
    }

    /// Takes out an item with its comma, and with its line if nothing else is on that.
    fn remove(&mut self, item: Range<usize>) {
        let (start, end) =
            (self.line_start(item.start), self.comma_after(item.end).unwrap_or(item.end));
        let is_alone =
            self.text[start..item.start].trim().is_empty() && self.text[end..].starts_with('\n');
        self.edits.push((if is_alone { start..end + 1 } else { item.start..end }, String::new()));
    }

    /// Adds items to a list or an object, whose first item starts and whose last one ends as given.
    fn append(
        &mut self,
        whole: Range<usize>,
        first: usize,
        last: Option<usize>,
        items: Vec<String>,
    ) {
        if items.is_empty() {
            return;
        }
        if let Some(last) = last.filter(|last| self.comma_after(*last).is_none()) {
            self.edits.push((last..last, ",".to_owned()));
        }
        let (close, line) = (whole.end - 1, self.line_start(whole.end - 1));
        if self.text[line..close].trim().is_empty() {
            let indent = self.indent_at(first);
            let lines = items.join(",\n");
            let lines: String = lines.lines().flat_map(|line| [indent, line, "\n"]).collect();
            self.edits.push((line..line, lines));
        } else {
            let lines = items.join(",\n");
            let words: Vec<&str> = lines.lines().map(str::trim_start).collect();
            self.edits.push((close..close, format!(" {}", words.join(" "))));
        }
    }
}

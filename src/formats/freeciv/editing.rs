//! Tells what can be written at a place in one of a ruleset's files, which may be half typed.

use std::ops::Range;

use super::files::SCHEMA;
use super::files::dialect::Dialect;
use super::files::objects::claims;
use super::import::model::{Kind as RequirementKind, Topic};
use crate::objects::{Choice, Choices, Objects, Type};
use crate::source::File;

const FLAGS: [&str; 2] = ["TRUE", "FALSE"];

/// What has been written before a place.
#[derive(Default)]
struct Cursor<'a> {
    section: &'a str,
    /// The key whose value the place is in.
    key: Option<&'a str>,
    /// A table's rows so far, its header first, and the place's own last.
    rows: Vec<Vec<&'a str>>,
    word: Range<usize>,
}

fn is_bare(c: char) -> bool {
    c.is_alphanumeric() || "_.-".contains(c)
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let ends = |c: char| {
        let ends = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    };
    text.find(ends).unwrap_or(text.len())
}

impl<'a> Cursor<'a> {
    /// `None` in a comment or a heading.
    fn at(text: &'a str, offset: usize) -> Option<Self> {
        let mut cursor = Cursor { word: offset..offset, ..Cursor::default() };
        let (mut at, mut last, mut goes_on) = (0, "", false);
        while let Some(c) =
            text[at..].chars().next().filter(|c| at < offset || (at == offset && is_bare(*c)))
        {
            let rest = &text[at..];
            let line = rest.lines().next()?;
            if ";#[".contains(c) {
                if c == '[' {
                    cursor.section = line[1..].split(']').next()?;
                }
                at = Some(at + line.len()).filter(|end| *end < offset)?;
            } else if c == '"' || is_bare(c) {
                let start = at + usize::from(c == '"');
                let length = if c == '"' {
                    string_length(&rest[1..])
                } else {
                    rest.find(|c| !is_bare(c)).unwrap_or(rest.len())
                };
                if offset <= start + length {
                    let own_line =
                        text[offset..].find(['\r', '\n']).map_or(text.len(), |end| offset + end);
                    cursor.word = start..own_line.min(start + length);
                    break;
                }
                (last, goes_on, at) =
                    (&text[start..start + length], false, start + length + usize::from(c == '"'));
                // `_("…")` marks a text for translation.
                cursor
                    .rows
                    .last_mut()
                    .filter(|_| last != "_")
                    .into_iter()
                    .for_each(|row| row.push(last));
            } else {
                at += c.len_utf8();
                match c {
                    '=' => (cursor.key, goes_on) = (Some(last), true),
                    ',' => goes_on = true,
                    '{' => (cursor.rows, goes_on) = (vec![Vec::new()], false),
                    '}' => cursor.rows.clear(),
                    '\n' if goes_on => {}
                    '\n' if cursor.rows.is_empty() => cursor.key = None,
                    '\n' if cursor.rows.last().is_some_and(|row| !row.is_empty()) => {
                        cursor.rows.push(Vec::new())
                    }
                    _ => {}
                }
            }
        }
        Some(cursor)
    }
}

fn requirement(objects: &Objects, column: &str, ty: Option<&str>) -> Option<Vec<Choice>> {
    let dialect = Dialect::of_version(objects.version);
    let mut kinds = RequirementKind::all().filter(|kind| kind.is_in(dialect));
    if column == "type" {
        return Some(kinds.map(|kind| Choice::word(&kind.name, "type of requirement")).collect());
    }
    let kind = kinds.find(|kind| ty.is_some_and(|ty| ty.eq_ignore_ascii_case(&kind.name)))?;
    if column == "range" {
        return Some(
            kind.ranges().iter().map(|range| Choice::word(range.word(dialect), "range")).collect(),
        );
    }
    Some(objects.name_choices(match kind.topic {
        Topic::Terrain => "terrain",
        Topic::Extra | Topic::Resource => "extra",
        Topic::Tech => "tech",
        Topic::Government => "government",
        Topic::Building | Topic::Site => "building",
        Topic::UnitType => "unit_type",
        Topic::UnitClass => "unit_class",
        Topic::Nothing | Topic::Unchecked | Topic::AtLeast | Topic::AtMost => return None,
        _ => &kind.of,
    }))
}

pub fn choices(objects: &Objects, file: &File, offset: usize) -> Option<Choices> {
    let Cursor { section, key, rows, word } = Cursor::at(&file.text, offset)?;
    let mut kinds = SCHEMA.kinds().filter(|kind| claims(kind, section));
    let is_in_file = |name: &String| file.name.ends_with(&format!("{name}.ruleset"));
    // A file that is included may have any name.
    let kind = SCHEMA
        .kinds()
        .find(|kind| claims(kind, section) && kind.files.iter().any(is_in_file))
        .or_else(|| kinds.next())?;
    let Some(key) = key else {
        return Some(Choices::new(word, objects.key_choices(kind, |_| true)));
    };
    let property = kind.property(key, objects.version)?;
    let table = (property.ty == Type::Record).then(|| SCHEMA.kind(&property.of[0]));
    let all = match (table, &rows[..]) {
        (Some(table), [_]) => objects.key_choices(table, |_| true),
        (Some(table), [header, .., row]) => match *header.get(row.len())? {
            column @ ("type" | "name" | "range") if table.name == "requirement" => {
                let ty =
                    header.iter().position(|it| *it == "type").and_then(|place| row.get(place));
                requirement(objects, column, ty.copied())?
            }
            column => objects.value_choices(table.property(column, objects.version)?, FLAGS),
        },
        _ => objects.value_choices(property, FLAGS),
    };
    Some(Choices::new(word, all))
}

//! The rows of a `NAMES.TXT`, as objects.
//!
//! The game knows a row by its position and checks nothing, so a stray or missing line shifts
//! every later terrain. Each such slip is an error here.

pub mod editor;
pub mod path;

use std::sync::LazyLock;

use crate::diagnostic::{Code, Finding, Findings, closest, counted};
use crate::formats::tree::engine;
use crate::objects::{
    Checker, Field, Kind, Log, Object, Objects, Record, Schema, Shape, Text, Value, Version,
};
use crate::source::{File, FileId, Span};

/// The characters of a line that the game reads.
pub const LINE_LENGTH: usize = 79;

pub static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::embedded(engine!("colonization", "schema.toml")));

/// The kinds of terrain, each of which is one section.
pub fn sections() -> impl Iterator<Item = &'static Kind> {
    SCHEMA.kinds().filter(|kind| !kind.tags.is_empty())
}

/// Each terrain's row, with `col1`'s name for it.
pub fn terrains(objects: &Objects) -> impl Iterator<Item = (&'static str, &Object)> {
    sections()
        .flat_map(|kind| kind.words[0].names.iter().map(String::as_str).zip(objects.of(&kind.name)))
}

/// Part of a line, without the spaces around it.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    span: Span,
}

impl<'a> Piece<'a> {
    fn new(file: FileId, start: usize, text: &'a str) -> Self {
        // DOS editors end a file with Ctrl-Z.
        let is_space = |c: char| c.is_whitespace() || c == '\u{1a}';
        let start = start + text.len() - text.trim_start_matches(is_space).len();
        let text = text.trim_matches(is_space);
        Piece { text, span: Span::new(file, start..start + text.len()) }
    }

    fn split(self, separator: char) -> Vec<Piece<'a>> {
        let mut start = self.span.range().start;
        let piece = |text: &'a str| {
            let piece = Piece::new(self.span.file, start, text);
            start += text.len() + 1;
            piece
        };
        self.text.split(separator).map(piece).collect()
    }

    /// The first cell of a row.
    fn name(self) -> Text {
        let first = self.split(',')[0];
        Text::new(first.text, first.span)
    }

    fn field(self, key: &str) -> Field {
        let text = || Shape::Text(Text::new(self.text, self.span));
        let value =
            Value { span: self.span, shape: number(self.text).map_or_else(text, Shape::Integer) };
        Field { key: Text::new(key, self.span), value }
    }

    fn is_row(&self) -> bool {
        !self.text.is_empty() && !self.text.starts_with(';')
    }

    fn is_heading(&self) -> bool {
        self.text.starts_with('@')
    }
}

pub fn parse(id: FileId, file: &File, findings: &mut Findings) -> Objects {
    let lines = Piece::new(id, 0, &file.text).split('\n');
    let (mut objects, mut log) = (Objects::new(&SCHEMA, Version::default()), Log::new(&SCHEMA));
    for section in sections() {
        let Some(start) = find(section, &lines, findings) else { continue };
        let rows = rows(section, lines[start], &lines[start + 1..], findings);
        for (position, (name, row)) in section.words[0].names.iter().zip(rows).enumerate() {
            let record = terrain(section, name, row, file, findings);
            Checker::new(&objects, &mut log).record(section, &record);
            objects.push(Object {
                position,
                ..Object::new(&section.name, Some(row.name()), record.into())
            });
        }
    }
    log.finish(findings);
    for section in lines.chunk_by(|_, next| !next.is_heading()) {
        let heading = section[0].text;
        if section[0].is_heading() && !sections().any(|it| it.tags[0].eq_ignore_ascii_case(heading))
        {
            objects.extend(section[1..].iter().filter(|line| line.is_row()).enumerate().map(
                |(position, row)| {
                    let cells = row.split(',').into_iter().enumerate().skip(1);
                    let fields =
                        cells.map(|(number, cell)| cell.field(&number.to_string())).collect();
                    let record = Record { fields, ..Record::new(heading, row.span) };
                    Object { position, ..Object::new("row", Some(row.name()), record.into()) }
                },
            ));
        }
    }
    objects
}

/// The line of a section's heading.
fn find(section: &Kind, lines: &[Piece], findings: &mut Findings) -> Option<usize> {
    let heading = section.tags[0].as_str();
    let mut found = (0..lines.len()).filter(|line| lines[*line].text.eq_ignore_ascii_case(heading));
    let Some(first) = found.next() else {
        let is_known = |line: &&Piece| sections().any(|known| known.tags[0] == line.text);
        let others = || lines.iter().filter(|line| line.is_heading() && !is_known(line));
        let near =
            closest(heading, others().map(|line| line.text).filter(|it| *it != "@OTHER_NAMES"));
        let message = format!("this file has no section `{heading}`");
        findings.push(match others().find(|line| Some(line.text) == near) {
            Some(slip) => {
                Finding::new(Code::GameName, slip.span, message).suggest(slip.text, [heading])
            }
            None => Finding::new(Code::GameValue, Span::new(lines[0].span.file, 0..0), message)
                .help(
                    "the game needs all of its terrain; start from a whole copy of its NAMES.TXT",
                ),
        });
        return None;
    };
    if let Some(second) = found.next() {
        let message = format!("`{heading}` is here twice, and only the first is read");
        let finding = Finding::new(Code::GameQuirk, lines[second].span, message);
        findings.push(finding.also(lines[first].span, "the first").help("keep one of them"));
    }
    Some(first)
}

/// A section's rows, or none if their number leaves in doubt which terrain each is.
fn rows<'a>(
    section: &Kind,
    heading: Piece,
    after: &[Piece<'a>],
    findings: &mut Findings,
) -> Vec<Piece<'a>> {
    let (mut rows, wanted) = (Vec::new(), section.words[0].names.len());
    let mut stray = None;
    for line in after.iter().take_while(|line| !line.is_heading()) {
        if line.is_row() {
            rows.push(*line);
        } else if let Some(terrain) = section.words[0].names.get(rows.len()) {
            stray = stray.or(Some((line, terrain)));
        }
    }
    let order = format!("its rows are {}", crate::diagnostic::list(&section.words[0].names, "and"));
    if rows.len() < wanted {
        let count = counted(rows.len(), "row");
        let message = format!("`{}` has {count}, but the game reads {wanted}", section.tags[0]);
        let finding = Finding::new(Code::GameValue, heading.span, message).note(order);
        findings.push(finding.help("put the missing ones back; a row is known by its position"));
        return Vec::new();
    }
    if let Some((line, terrain)) = stray {
        let what = if line.text.is_empty() { "blank line" } else { "comment" };
        let message = format!("the game takes this {what} for the row of `{terrain}`");
        let finding = Finding::new(Code::GameSyntax, line.span, message);
        findings.push(finding.help(format!("remove it, or move it above `{}`", section.tags[0])));
    }
    if let Some(extra) = rows.get(wanted) {
        let message = format!("the game reads {wanted} rows of `{}`, and no more", section.tags[0]);
        let finding = Finding::new(Code::GameQuirk, extra.span, message).note(order);
        findings.push(finding.help("a terrain can't be added; change one of those rows instead"));
    }
    rows
}

fn terrain(kind: &Kind, name: &str, row: Piece, file: &File, findings: &mut Findings) -> Record {
    let keys: Vec<&str> = kind.properties(Version::default()).map(|it| it.key.as_str()).collect();
    let mut terrain = Record::new(&kind.tags[0], row.span);
    if file.line(file.line_index(row.span.range().start)).trim_end().chars().count() > LINE_LENGTH {
        let message =
            format!("this line is longer than the {LINE_LENGTH} characters that the game reads");
        let finding = Finding::new(Code::GameSyntax, row.span, message);
        findings.push(finding.help("remove some spaces, or shorten the name"));
    }
    let mut fields = row.split(',').split_off(1);
    // A comment may end the row, and a comma too.
    if let Some(end) = fields.iter().position(|field| field.text.contains(';')) {
        fields.truncate(end + 1);
        fields[end] = fields[end].split(';')[0];
    }
    fields.pop_if(|last| last.text.is_empty());
    if fields.len() != keys.len() {
        let (count, wanted) = (counted(fields.len(), "figure"), keys.len());
        let message = format!("the row of `{name}` has {count} after its name, not {wanted}");
        let words = crate::diagnostic::list(&keys, "and");
        let finding = match fields.get(wanted) {
            Some(extra) if number(fields[0].text).is_some() => {
                Finding::new(Code::GameQuirk, extra.span, message).label("the game ignores this")
            }
            _ => Finding::new(Code::GameValue, row.span, message),
        };
        let is_fatal = finding.is_fatal();
        findings.push(finding.help(format!("write {words}, with a comma before each")));
        if is_fatal {
            return Record { is_damaged: true, ..terrain };
        }
    }
    let written = keys.iter().zip(fields).filter(|(_, cell)| !cell.text.is_empty());
    terrain.fields.extend(written.map(|(key, cell)| cell.field(key)));
    terrain
}

/// Decimal, unless it starts with `0x` or `0b`. `0d` is decimal too.
fn number(text: &str) -> Option<i64> {
    let (radix, digits) = match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => (16, &text[2..]),
        Some("0b") => (2, &text[2..]),
        Some("0d") => (10, &text[2..]),
        _ => (10, text),
    };
    i64::from_str_radix(digits, radix).ok()
}

//! Reads JSON as the game does, and refuses what it refuses.

use std::path::Path;

use pest::Parser;
use pest::iterators::Pair;

use super::escapes::unescape;
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{Reader, unreadable};
use crate::limits;
use crate::objects::{Field, Record, Shape, Text, Value};
use crate::source::{Encoding, FileId, ObjectPlace, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/unciv.pest"]
pub struct Grammar;

/// A file's value, or why the game can't read it.
pub fn read(path: &Path, reader: &mut Reader) -> Result<Result<Value, Finding>, Error> {
    let bytes = reader.files().read(path).map_err(|source| unreadable(path, source))?;
    let encoding = Encoding::of(&bytes);
    if encoding.is_marked() {
        let start = Span::new(reader.add_bytes(path, &bytes), 0..0);
        let message = if matches!(encoding, Encoding::Utf8 { .. }) {
            "the game can't read a file that starts with a byte order mark"
        } else {
            "the game can't read a file that is saved as UTF-16"
        };
        let help = "save it as plain UTF-8, not as \"UTF-8 with BOM\" or \"Unicode\"";
        return Ok(Err(Finding::new(Code::GameSyntax, start, message).help(help)));
    }
    let as_the_game_sees_it = String::from_utf8_lossy(&bytes);
    let file = reader.add_bytes(path, as_the_game_sees_it.as_bytes());
    let text = &reader.sources.file(file).text;
    if str::from_utf8(&bytes).is_err()
        && let Some((start, lost)) = text.match_indices(char::REPLACEMENT_CHARACTER).next()
    {
        let message = "this file is not UTF-8, so the game loses its accented letters";
        let finding =
            Finding::new(Code::GameQuirk, Span::new(file, start..start + lost.len()), message);
        reader.findings.push(finding.label("this is the first").help("save it as UTF-8"));
    }
    let value = parse(file, text);
    // The sources have `\n` for every line end, but only a real one ends a `//` comment.
    let has_only_returns = bytes.contains(&b'\r') && !bytes.contains(&b'\n');
    if has_only_returns && value.is_ok() && parse(file, &as_the_game_sees_it).is_err() {
        let start = text.find("//").unwrap_or(0);
        let message = "the game takes the rest of the file as a comment, since its lines end in CR";
        let finding = Finding::new(Code::GameSyntax, Span::new(file, start..start), message);
        return Ok(Err(finding.help("save it with LF or CRLF line ends")));
    }
    let mut objects = Vec::new();
    value.iter().for_each(|value| named_objects(value, &mut objects));
    reader.sources.file(file).set_objects(objects);
    Ok(value)
}

fn named_objects(value: &Value, found: &mut Vec<ObjectPlace>) {
    match &value.shape {
        Shape::List(items) => items.iter().for_each(|item| named_objects(item, found)),
        Shape::Record(record) => {
            let name = record.text("name").map(|name| name.span.range());
            found.extend(name.map(|name| ObjectPlace { whole: value.span.range(), name }));
            record.fields.iter().for_each(|field| named_objects(&field.value, found));
        }
        _ => {}
    }
}

pub(super) fn parse(file: FileId, text: &str) -> Result<Value, Finding> {
    let builder = Builder { file, text };
    let whole = Grammar::parse(Rule::file, text).ok().and_then(|mut pairs| pairs.next());
    let mut parts = whole.into_iter().flat_map(Pair::into_inner);
    let Some(first) = parts.next().filter(|first| first.as_span().start() < text.len()) else {
        return Err(builder
            .mistake(0..0, "the game can't read a file that holds nothing")
            .help("write `[]` in it, or delete it"));
    };
    let value = builder.value(first)?;
    match parts.find(|part| part.as_rule() == Rule::trailing) {
        Some(rest) => Err(builder
            .unexpected(rest.as_span().start(), "the file goes on after its end")
            .also(builder.span(value.span.range().end - 1..value.span.range().end), "it ends here")
            .or_help("look for a bracket too many above, or remove this")),
        None => Ok(value),
    }
}

struct Builder<'a> {
    file: FileId,
    text: &'a str,
}

impl Builder<'_> {
    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn mistake(&self, range: std::ops::Range<usize>, message: &str) -> Finding {
        Finding::new(Code::GameSyntax, self.span(range), message)
    }

    /// A mistake at one character.
    fn unexpected(&self, at: usize, message: &str) -> Finding {
        let next = self.text[at..].chars().next();
        let finding = self.mistake(at..at + next.map_or(0, char::len_utf8), message);
        match next {
            Some('#') => finding.help(COMMENTS),
            Some('/') => finding.help("a comment starts with `//` or `/*`"),
            _ => finding,
        }
    }

    fn text(&self, pair: &Pair<Rule>) -> Result<Text, Finding> {
        let start = pair.as_span().start();
        let range = match pair.as_rule() {
            Rule::string => start + 1..pair.as_span().end() - 1,
            Rule::open_string => {
                let finding = self.mistake(start..start + 1, "this string is never closed");
                return Err(finding.help("a `\"` is missing here or above"));
            }
            _ => start..start + pair.as_str().trim_end_matches([' ', '\t', '\u{c}']).len(),
        };
        unescape(&self.text[range.clone()], self.span(range))
    }

    fn value(&self, pair: Pair<Rule>) -> Result<Value, Finding> {
        let start = pair.as_span().start();
        let span = self.span(start..start + pair.as_str().trim_end_matches([' ', '\t']).len());
        let shape = match pair.as_rule() {
            Rule::object => Shape::Record(self.object(pair)?.into()),
            Rule::list => Shape::List(self.list(pair)?),
            Rule::no_value => return Err(self.unexpected(start, "a value is missing here")),
            Rule::too_deep => {
                let what = "too many brackets are open";
                return Err(Finding::over_limit(
                    self.span(start..start + 1),
                    what,
                    limits::NESTING,
                ));
            }
            Rule::bare_value if self.text[span.range()] == *"null" => Shape::Null,
            _ => Shape::Untyped(self.text(&pair)?),
        };
        Ok(Value { span, shape })
    }

    fn list(&self, pair: Pair<Rule>) -> Result<Vec<Value>, Finding> {
        let (open, mut items) = (pair.as_span().start(), Vec::new());
        for item in pair.into_inner() {
            match item.as_rule() {
                Rule::unclosed
                    if item.as_str().starts_with(':')
                        && let [.., last, key] = &items[..] =>
                {
                    return Err(self.key_in_list(open, last, key));
                }
                Rule::unclosed => return Err(self.unclosed(open, items.last(), &item)),
                Rule::EOI => {}
                _ => items.push(self.value(item)?),
            }
        }
        Ok(items)
    }

    fn object(&self, pair: Pair<Rule>) -> Result<Record, Finding> {
        let open = pair.as_span().start();
        let mut record = Record::new("", self.span(open..open + 1));
        let mut parts = pair.into_inner().filter(|part| part.as_rule() != Rule::EOI);
        while let Some(part) = parts.next() {
            let last = record.fields.last().map(|field| &field.value);
            if part.as_rule() == Rule::unclosed {
                return Err(self.unclosed(open, last, &part));
            }
            let key = self.text(&part)?;
            match parts.next() {
                Some(value) if value.as_rule() != Rule::no_colon => {
                    record.fields.push(Field { key, value: self.value(value)? });
                }
                _ => return Err(self.no_colon(open, &key)),
            }
        }
        Ok(record)
    }

    fn no_colon(&self, open: usize, key: &Text) -> Finding {
        if key.starts_with('#') {
            return Finding::new(Code::GameSyntax, key.span, "this is not a comment")
                .help(COMMENTS);
        }
        if key.starts_with(['{', ']']) {
            return self
                .unexpected(key.span.range().start, "a `}` is missing before this")
                .also(self.span(open..open + 1), "this is still open")
                .or_help("close the object");
        }
        Finding::new(Code::GameSyntax, key.span, "this key has no `:` after it")
            .help("write `\"key\": value`; if this is part of a list, a `]` comes too early")
    }

    /// What is wrong where a list's item is followed by `:`.
    fn key_in_list(&self, open: usize, last: &Value, key: &Value) -> Finding {
        let (opener, end) = (self.span(open..open + 1), last.span.range().end);
        let is_one_line = !self.text[open..end].contains('\n');
        if last.record().is_some()
            && self.text[end..key.span.range().start].contains('\n')
            && self.indent(key) > self.indent(last)
        {
            return Finding::new(Code::GameSyntax, key.span, "a `{` is missing before this")
                .help("start each object with one");
        }
        let finding = match is_one_line {
            true => self
                .mistake(end..end, "a `]` is missing here")
                .also(key.span, "this key is taken for an item"),
            false => Finding::new(Code::GameSyntax, key.span, "a `]` is missing before this"),
        };
        finding
            .also(opener, "this is still open")
            .help("close the list")
            .fix(self.span(end..end), "]")
    }

    fn indent(&self, value: &Value) -> usize {
        let before = &self.text[..value.span.range().start];
        before.len() - before.rfind('\n').map_or(0, |at| at + 1)
    }

    /// What is wrong where an object or a list neither goes on nor ends.
    fn unclosed(&self, open: usize, last: Option<&Value>, rest: &Pair<Rule>) -> Finding {
        let (at, opener) = (rest.as_span().start(), self.span(open..open + 1));
        let closer = if self.text[open..].starts_with('{') { '}' } else { ']' };
        let after_last = last.map_or(open + 1, |value| value.span.range().end);
        let runs_on = last
            .filter(|value| value.text().is_some() && self.text[value.span.range()].contains('\n'));
        if let Some(string) = runs_on {
            let start = string.span.range().start;
            return self
                .mistake(start..start + 1, "this string runs on into the next line")
                .help("end it with `\"`");
        }
        match rest.as_str().chars().next() {
            None => Finding::new(Code::GameSyntax, opener, "this is never closed")
                .help(format!("add its `{closer}`")),
            Some(',') => self.unexpected(at, "the game can't read this comma").help(
                "remove it: two commas can't follow each other, and the last can't start a line",
            ),
            Some('}' | ']' | ':') => self
                .unexpected(at, &format!("a `{closer}` is missing before this"))
                .also(opener, "this is still open"),
            Some('#' | '/') => self.unexpected(at, "this is not a comment"),
            Some(_) => self
                .unexpected(at, "a comma is missing before this")
                .help("only a line break can stand in for a comma")
                .fix(self.span(after_last..after_last), ","),
        }
    }
}

const COMMENTS: &str = "the game's comments start with `//`, not `#`";

//! A string of a JSON file, any part of which knows its place there.

use std::ops::Range;

use crate::diagnostic::{Code, Finding, printable};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Text {
    text: String,
    /// Inside the quotes.
    pub span: Span,
    escapes: Vec<Escape>,
}

/// A character that is written with more bytes than it has.
#[derive(Clone, Copy, Debug)]
struct Escape {
    /// Where it ends in the text.
    end: usize,
    extra_bytes: usize,
}

/// The character that follows a backslash stands for, and the bytes that say so.
fn escaped(rest: &str) -> Option<(char, usize)> {
    let plain = match rest.chars().next()? {
        'u' => {
            let code = u32::from_str_radix(rest.get(1..5)?, 16).ok()?;
            return Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 5));
        }
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        same @ ('"' | '\\' | '/') => same,
        _ => return None,
    };
    Some((plain, 1))
}

impl Text {
    /// Text that the game supplies when a file does not.
    pub fn supplied(text: &str, span: Span) -> Self {
        Text { text: text.to_owned(), span, escapes: Vec::new() }
    }

    /// `written` is what `span` holds.
    pub fn unescape(written: &str, span: Span) -> Result<Self, Finding> {
        let (mut text, mut escapes, mut rest) = (String::new(), Vec::new(), written);
        while let Some((before, after)) = rest.split_once('\\') {
            text.push_str(before);
            rest = after;
            if after.is_empty() {
                break;
            }
            let Some((character, length)) = escaped(after) else {
                let start = span.range().end - after.len() - 1;
                return Err(bad_escape(Span::new(span.file, start..start + 1), after));
            };
            text.push(character);
            escapes
                .push(Escape { end: text.len(), extra_bytes: 1 + length - character.len_utf8() });
            rest = &after[length..];
        }
        text.push_str(rest);
        Ok(Text { text, span, escapes })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn part(&self, range: Range<usize>) -> Text {
        let place = |offset: usize| {
            let earlier = self.escapes.iter().take_while(|escape| escape.end <= offset);
            self.span.range().start + offset + earlier.map(|it| it.extra_bytes).sum::<usize>()
        };
        let inside = self.escapes.iter().filter(|it| range.start < it.end && it.end <= range.end);
        Text {
            span: Span::new(self.span.file, place(range.start)..place(range.end)),
            escapes: inside.map(|it| Escape { end: it.end - range.start, ..*it }).collect(),
            text: self.text[range].to_owned(),
        }
    }

    /// What is between a prefix and a suffix, if it has both.
    pub fn between(&self, prefix: &str, suffix: &str) -> Option<Text> {
        let inside = self.text.strip_prefix(prefix)?.strip_suffix(suffix)?;
        Some(self.part(prefix.len()..prefix.len() + inside.len()))
    }

    pub fn pieces(&self, separator: &str) -> Vec<Text> {
        let mut start = 0;
        let piece = |piece: &str| {
            let range = start..start + piece.len();
            start = range.end + separator.len();
            self.part(range)
        };
        self.text.split(separator).map(piece).collect()
    }
}

fn bad_escape(backslash: Span, after: &str) -> Finding {
    let finding = Finding::new(Code::GameSyntax, backslash, "the game knows no such escape");
    if after.starts_with('\'') {
        return finding
            .help("an apostrophe needs no backslash; remove it")
            .certain_fix(backslash, "");
    }
    finding.help(r#"the escapes are \", \\, \/, \n, \t, \r, \b, \f, and \u with four hex digits"#)
}

impl std::ops::Deref for Text {
    type Target = str;
    fn deref(&self) -> &str {
        &self.text
    }
}

/// As a message shows it.
impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(&self.text.replace('\n', " "), 100))
    }
}

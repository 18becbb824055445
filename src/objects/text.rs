//! A string of a game's file, any part of which knows its place there.

use std::ops::Range;

use crate::diagnostic::printable;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub span: Span,
    /// `None` if other words are written at its place, so that a part has no place of its own.
    escapes: Option<Vec<Escape>>,
}

/// A character that is written with more bytes than it has.
#[derive(Clone, Copy, Debug)]
pub struct Escape {
    /// Where it ends in the text.
    pub end: usize,
    pub extra_bytes: usize,
}

impl Text {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Text { text: text.into(), span, escapes: Some(Vec::new()) }
    }

    /// A text that what is written at a place stands for.
    pub fn meant(text: impl Into<String>, span: Span) -> Self {
        Text { text: text.into(), span, escapes: None }
    }

    pub fn with_escapes(text: String, span: Span, escapes: Vec<Escape>) -> Self {
        Text { text, span, escapes: Some(escapes) }
    }

    /// Whether it is this word, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn part(&self, range: Range<usize>) -> Text {
        let Some(escapes) = &self.escapes else { return Text::meant(&self.text[range], self.span) };
        let place = |offset: usize| {
            let earlier = escapes.iter().take_while(|escape| escape.end <= offset);
            self.span.range().start + offset + earlier.map(|it| it.extra_bytes).sum::<usize>()
        };
        let inside = escapes.iter().filter(|it| range.start < it.end && it.end <= range.end);
        Text {
            span: Span::new(self.span.file, place(range.start)..place(range.end)),
            escapes: Some(inside.map(|it| Escape { end: it.end - range.start, ..*it }).collect()),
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

//! Draws a diagnostic with its source lines, through codespan-reporting.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::{Ansi, NoColor};
use codespan_reporting::term::{Config, DisplayStyle, emit_to_write_style};

use super::{Diagnostic, Location, Severity};

/// Longer source lines are left out, so that one bad line can't flood the screen.
const LONGEST_LINE: usize = 400;

/// The files of one diagnostic's places; a file's id is its first place's index.
struct Places<'a>(Vec<&'a Location>);

impl<'a> Files<'a> for Places<'a> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<String, Error> {
        Ok(super::printable(self.0[id].file(), LONGEST_LINE).replace('\n', " "))
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].source.text)
    }

    fn line_index(&'a self, id: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].source.line_index(offset))
    }

    fn line_number(&'a self, id: usize, line: usize) -> Result<usize, Error> {
        Ok(self.0[id].lines_before + line + 1)
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, Error> {
        Ok(self.0[id].source.line_range(line))
    }
}

fn has_long_line(place: &Location) -> bool {
    let file = &place.source;
    let first = file.line_index(place.range.start).saturating_sub(1);
    (first..=file.line_index(place.range.end) + 1)
        .any(|line| file.line_range(line).len() > LONGEST_LINE)
}

impl Diagnostic {
    pub(crate) fn render(&self, colour: bool) -> String {
        let primary = (&self.location, &self.label);
        let labelled: Vec<_> = std::iter::once(primary)
            .chain(self.related.iter().map(|(at, text)| (at, text)))
            .collect();
        let places = Places(labelled.iter().map(|(at, _)| *at).collect());
        let labels = labelled.iter().enumerate().map(|(n, (at, text))| {
            let same_file = |other: &&Location| {
                other.file() == at.file() && other.lines_before == at.lines_before
            };
            let id = places.0.iter().position(same_file).unwrap_or(n);
            let style = if n == 0 {
                codespan::LabelStyle::Primary
            } else {
                codespan::LabelStyle::Secondary
            };
            codespan::Label::new(style, id, at.range.clone()).with_message(text)
        });
        let severity = match self.severity {
            Severity::Note => codespan::Severity::Note,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Error => codespan::Severity::Error,
        };
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        let help = self.help.iter().map(|help| format!("help: {help}"));
        let diagnostic = codespan::Diagnostic::new(severity).with_code(self.code());
        // A folder, a database or a saved game has no line to show.
        let diagnostic = if self.location.source.text.is_empty() && self.related.is_empty() {
            let place = format!("in {}", places.name(0).unwrap_or_default());
            let label = Some(format!("note: {}", self.label)).filter(|_| !self.label.is_empty());
            diagnostic.with_notes(Vec::from_iter([place].into_iter().chain(label)))
        } else {
            diagnostic.with_labels(labels.collect())
        };
        let diagnostic =
            diagnostic.with_message(&self.message).with_notes(notes.chain(help).collect());
        let too_long = places.0.iter().any(|place| has_long_line(place));
        let display_style = if too_long { DisplayStyle::Medium } else { DisplayStyle::Rich };
        let config = Config { display_style, ..Config::default() };

        let mut bytes = Vec::new();
        let drawn = if colour {
            emit_to_write_style(&mut Ansi::new(&mut bytes), &config, &places, &diagnostic)
        } else {
            emit_to_write_style(&mut NoColor::new(&mut bytes), &config, &places, &diagnostic)
        };
        let text = String::from_utf8_lossy(&bytes);
        let has_controls =
            text.chars().any(|c| super::wording::visible(c) != c && !(colour && c == '\x1b'));
        match drawn {
            Err(_) => {
                format!("{}: {}[{}]: {}\n", self.location, self.severity, self.code(), self.message)
            }
            Ok(()) if colour && places.0.iter().any(|place| place.source.text.contains('\x1b')) => {
                self.render(false)
            }
            Ok(()) if has_controls => text.chars().map(super::wording::visible).collect(),
            Ok(()) => text.into_owned(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

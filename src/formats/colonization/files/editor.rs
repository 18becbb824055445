//! Puts other figures into a copy of a `NAMES.TXT`, and keeps the rest of it as it is.

use std::ops::Range;

use super::LINE_LENGTH;
use super::path::file_at;
use crate::error::Error;
use crate::files::unreadable;
use crate::formats::emit::GameFiles;
use crate::objects::Record;
use crate::source::{File, Span, decode, edited};

pub struct Editor {
    bytes: Vec<u8>,
    file: File,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor {
    pub fn open(game: &GameFiles) -> Result<Self, Error> {
        let files = &*game.environment.files;
        let path = file_at(game.rules, files).unwrap_or_else(|| game.rules.to_owned());
        let bytes = files.read(&path).map_err(|source| unreadable(&path, source))?;
        let file = File::new("", None, decode(&bytes).map(|it| it.text).unwrap_or_default());
        Ok(Editor { bytes, file, edits: Vec::new() })
    }

    fn spaces_before(&self, figure: Span) -> Range<usize> {
        let start = figure.range().start;
        self.file.text.get(..start).map_or(start, |it| it.trim_end_matches([' ', '\t']).len())
            ..start
    }

    /// Sets some of a row's figures, by key. False, and nothing is set, if the row would be longer
    /// than the game reads even without its spaces.
    pub fn set(&mut self, row: &Record, figures: &[(&str, i64)]) -> bool {
        let place =
            |(key, figure): &(&str, i64)| Some((row.value(key)?.span.range(), figure.to_string()));
        let mut edits: Vec<(Range<usize>, String)> = figures.iter().filter_map(place).collect();
        let line = self.file.line(self.file.line_index(row.span.range().start)).trim_end();
        let removed: usize = edits.iter().map(|(range, _)| range.len()).sum();
        let added: usize = edits.iter().map(|(_, text)| text.len()).sum();
        let mut excess = (line.chars().count() + added).saturating_sub(removed + LINE_LENGTH);
        for spaces in row.fields.iter().rev().map(|field| self.spaces_before(field.value.span)) {
            let taken = spaces.len().min(excess);
            edits.push((spaces.start..spaces.start + taken, String::new()));
            excess -= taken;
        }
        if excess == 0 {
            self.edits.extend(edits);
        }
        excess == 0
    }

    /// Digits fit in every encoding. Were that to fail, the proof would show it.
    pub fn finish(self) -> Vec<u8> {
        edited(&self.bytes, &self.edits).unwrap_or(self.bytes)
    }
}

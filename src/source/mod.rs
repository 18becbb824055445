//! Source files, and places in them.

mod comments;
mod decode;
mod elsewhere;

use crate::sorting::Sort;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use comments::{allowed_lints, comment_start};
pub use decode::Encoding;
pub use decode::{decode, edited};
pub use elsewhere::Elsewhere;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A run of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A name, or any short text, and where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Debug)]
pub struct File {
    /// The name that messages show.
    pub name: String,
    /// Where it is on disk, if anywhere.
    pub path: Option<PathBuf>,
    pub text: String,
    line_starts: Vec<usize>,
    provenance: Provenance,
    /// A game's reader sets these once it has parsed the text.
    objects: OnceLock<Vec<ObjectPlace>>,
}

/// Where one of a game's objects is written, such as a section or a building.
#[derive(Debug)]
pub struct ObjectPlace {
    pub whole: Range<usize>,
    pub name: Range<usize>,
}

/// What is known of the parts of text that was printed from a game's files.
#[derive(Debug, Default)]
pub struct Provenance {
    /// The place in the game's files behind each part.
    pub origins: Vec<(Range<usize>, Span)>,
    /// The engine's own steps, which the modder can't make less idle.
    pub unlinted: Vec<Range<usize>>,
}

impl File {
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let (provenance, objects) = Default::default();
        File { name: name.into(), path, text, line_starts, provenance, objects }
    }

    pub fn set_objects(&self, mut objects: Vec<ObjectPlace>) {
        objects.order_by_key(|object| object.whole.start);
        self.objects.get_or_init(|| objects);
    }

    /// The name of the innermost object that holds `offset`.
    pub fn object_at(&self, offset: usize) -> Option<&str> {
        let objects = self.objects.get()?;
        let begun = &objects[..objects.partition_point(|object| object.whole.start <= offset)];
        let object = begun.iter().rfind(|object| object.whole.contains(&offset))?;
        self.text.get(object.name.clone())
    }

    pub fn with_provenance(self, provenance: Provenance) -> Self {
        File { provenance, ..self }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, with its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start_of(line)..start_of(line + 1)
    }

    pub fn line(&self, line: usize) -> &str {
        self.text[self.line_range(line)].trim_end_matches('\n')
    }
}

/// Every file that one ruleset was read from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<File>>,
    /// It is kept here since every message about the ruleset is made with its sources.
    pub elsewhere: Option<Elsewhere>,
}

impl Sources {
    pub fn add(&mut self, file: File) -> FileId {
        self.files.push(Arc::new(file));
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &Arc<File> {
        &self.files[id.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<File>)> {
        (0..).map(FileId).zip(&self.files)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// The text on one line, without comments or runs of spaces.
    pub fn phrase(&self, span: Span) -> String {
        let code =
            self.text(span).lines().map(|line| &line[..comment_start(line).unwrap_or(line.len())]);
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// A span with the whole of its lines, if nothing else is on them.
    #[cfg(feature = "cli")]
    pub fn with_own_lines(&self, span: Span) -> Span {
        let (file, Range { start, end }) = (self.file(span.file), span.range());
        let lines = file.line_range(file.line_index(start)).start
            ..file.line_range(file.line_index(end)).end;
        let is_alone = file.text[lines.clone()].trim() == self.text(span);
        if is_alone { Span::new(span.file, lines) } else { span }
    }

    pub fn is_unlinted(&self, span: Span) -> bool {
        let mut unlinted = self.file(span.file).provenance.unlinted.iter();
        unlinted.any(|range| range.contains(&span.range().start))
    }

    /// The place that a user wrote: for imported text, the place in the game's own file.
    pub fn origin(&self, span: Span) -> Span {
        let Range { start, end } = span.range();
        let origins = self.file(span.file).provenance.origins.iter();
        origins
            .filter(|(range, _)| range.start <= start && end <= range.end)
            .min_by_key(|(range, _)| range.len())
            .map_or(span, |(_, origin)| *origin)
    }
}

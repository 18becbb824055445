//! Diagnostics as data. Nothing here prints.

mod advice;
mod code;
mod finding;
mod identity;
mod render;
mod repeats;
mod wording;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use advice::Advice;
pub use code::Code;
pub use finding::{Finding, Findings, Fix};
pub use identity::Identity;
pub use repeats::Repetition;
pub use wording::{
    capitalised, closest, counted, list, plural, printable, quoted_list, short_list, slip_for,
    with_article,
};

use self::identity::Instance;
use crate::limits;
use crate::sorting::Sort;
use crate::source::{File, Sources, Span};

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Something to know; it never fails a check.
    Note,
    /// Probably a mistake, but the ruleset works.
    Warning,
    /// A mistake.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// A place in a source file. It displays as `file:line`.
#[derive(Clone)]
pub struct Location {
    pub(crate) source: Arc<File>,
    pub(crate) range: Range<usize>,
    /// Lines before the source's first one, when it is an excerpt of a file that was streamed.
    pub(crate) lines_before: usize,
}

impl Location {
    pub(crate) fn of(span: Span, sources: &Sources) -> Self {
        let span = sources.origin(span);
        Location { source: sources.file(span.file).clone(), range: span.range(), lines_before: 0 }
    }

    /// The file's path, relative to the working folder when it is inside it.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.position(self.range.start).0
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.position(self.range.start).1
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The name of the game's object that it is in.
    pub(crate) fn object(&self) -> Option<&str> {
        self.source.object_at(self.range.start)
    }

    /// The line and column just past the place.
    pub(crate) fn end(&self) -> (usize, usize) {
        self.position(self.range.end)
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.source.line_index(offset);
        let before = &self.source.text[self.source.line_range(line).start..offset];
        (self.lines_before + line + 1, before.chars().count() + 1)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        (self.file(), &self.range, self.lines_before)
            == (other.file(), &other.range, other.lines_before)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}:{}", self.column())
    }
}

/// One mistake or remark, with its place. It displays with its source lines, without colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) location: Location,
    pub(crate) label: String,
    pub(crate) related: Vec<(Location, String)>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<Fix<Location>>,
    /// Whether it keeps the ruleset from being run.
    pub(crate) is_fatal: bool,
    /// Whether something went unchecked because of it.
    pub(crate) stops_checking: bool,
    pub(crate) repetition: Repetition,
    pub(crate) is_aside: bool,
    pub(crate) instances: Vec<Instance<Location>>,
}

/// The most characters in one message, label or note.
const TEXT_LENGTH: usize = 1000;

impl Diagnostic {
    pub(crate) fn new(finding: &Finding, sources: &Sources) -> Self {
        let pointed = finding.pointing_elsewhere(sources);
        let finding = pointed.as_ref().unwrap_or(finding);
        let text = |text: &String| printable(text, TEXT_LENGTH);
        let place = |(span, words): &(Span, String)| (Location::of(*span, sources), text(words));
        // What an importer adds of itself has no line in the game's files to show.
        let (related, placeless): (Vec<_>, Vec<_>) =
            finding.related.iter().map(place).partition(|(at, _)| !at.source.text.is_empty());
        let location = Location::of(finding.span, sources);
        // Several parts of printed text may stand for one place in a game's file.
        let mut labels = vec![(location.clone(), text(&finding.label))];
        for label in related {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        let related = labels.split_off(1);
        let placeless =
            placeless.into_iter().map(|(_, words)| words).filter(|words| !words.is_empty());
        // A fix to text that an importer wrote would not fit the game's file.
        let fix = finding.fix.as_ref().filter(|fix| sources.origin(fix.place) == fix.place);
        let instance = |Instance { subject, cause }| Instance {
            subject: Location::of(subject, sources),
            cause,
        };
        Diagnostic {
            code: finding.code,
            severity: finding.severity,
            message: text(&finding.message),
            location,
            label: text(&finding.label),
            related,
            notes: placeless.chain(finding.notes.iter().map(text)).collect(),
            help: finding.help.as_ref().map(text),
            is_fatal: finding.is_fatal() && finding.code.severity() == Severity::Error,
            fix: fix.map(|fix| Fix {
                place: Location::of(fix.place, sources),
                replacement: fix.replacement.clone(),
                is_certain: fix.is_certain,
            }),
            stops_checking: finding.stops_checking,
            repetition: finding.repetition,
            is_aside: finding.is_aside,
            instances: finding.instances().into_iter().map(instance).collect(),
        }
    }

    /// Resolves findings into the order in which they are shown.
    pub(crate) fn all<'a>(
        findings: impl IntoIterator<Item = &'a Finding>,
        sources: &Sources,
    ) -> Vec<Self> {
        let findings: Vec<&Finding> = findings.into_iter().collect();
        let errors = findings
            .iter()
            .filter(|one| one.is_fatal() && one.code.severity() == Severity::Error)
            .filter(|one| one.repetition != Repetition::Later)
            .count();
        let mut all: Vec<Self> = findings.into_iter().map(|f| Self::new(f, sources)).collect();
        Self::sort(&mut all);
        if let Some(last) = all.last_mut().filter(|_| errors >= limits::DIAGNOSTICS) {
            last.notes.push(format!(
                "checking stops after {} errors; there may be more",
                limits::DIAGNOSTICS
            ));
        }
        all
    }

    /// Gathers repeats, and keeps the first errors and the first warnings. Fatal errors were
    /// limited as they were found.
    pub(crate) fn up_to_limit(all: Vec<Self>) -> Vec<Self> {
        let mut all = repeats::gathered(all);
        Self::sort(&mut all);
        let (mut kept, rest): (Vec<Self>, Vec<Self>) =
            all.into_iter().partition(|one| one.is_fatal);
        let (errors, warnings): (Vec<Self>, Vec<Self>) =
            rest.into_iter().partition(|one| one.severity == Severity::Error);
        for (mut some, noun) in [(errors, "errors"), (warnings, "warnings")] {
            let (count, most) = (some.len(), limits::DIAGNOSTICS);
            if count > most {
                some.truncate(most);
                some[most - 1].notes.push(format!("only {most} of {count} {noun} are reported"));
            }
            kept.extend(some);
        }
        Self::sort(&mut kept);
        kept
    }

    pub(crate) fn sort(all: &mut Vec<Self>) {
        all.order_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        all.dedup();
    }

    fn sort_key(&self) -> (&str, usize, usize, Code, &str) {
        let at = &self.location;
        (at.file(), at.lines_before, at.range.start, self.code, &self.message)
    }

    /// The stable code, such as `unknown_name`.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// Its severity, after the ruleset's lint levels.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The headline.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the mistake is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

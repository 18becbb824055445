//! A diagnostic while the compiler still holds the sources that it points into.

use super::identity::Instance;
use super::repeats::Repetition;
use super::wording::differs_only_in_case;
use super::{Code, Severity, closest};
use crate::limits;
use crate::source::{Sources, Span};

/// A finding can't be made without a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding(Box<Parts>);

#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    pub label: String,
    pub related: Vec<(Span, String)>,
    /// Whether the game won't play the files that have it, even if yieldc can go on.
    pub is_refusal: bool,
    /// It can change no answer, so only `check` speaks of it.
    pub is_aside: bool,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix<Span>>,
    /// Whether it is a slip that the game goes on after, as yieldc then does too.
    pub is_survivable: bool,
    /// Where the members and inputs that bring it about are declared.
    pub witness: Vec<Span>,
    /// Whether something went unchecked because of it.
    pub stops_checking: bool,
    pub repetition: Repetition,
    pub unknown_name: Option<UnknownName>,
    /// The path of a file or folder whose absence is the mistake.
    pub wanted: Option<String>,
    /// Empty if its span and message say what it is about.
    instances: Vec<Instance<Span>>,
}

/// A name in a game's files that no object has. Its cause may lie with another line.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownName {
    pub written: String,
    pub nearest: Option<String>,
}

/// Text that mends a finding, and the place that it replaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix<Place> {
    pub place: Place,
    pub replacement: String,
    /// Whether the author can have meant nothing else. `check --fix` applies only these.
    pub is_certain: bool,
}

impl std::ops::Deref for Finding {
    type Target = Parts;
    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Finding {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Finding(Box::new(Parts {
            code,
            severity: code.severity(),
            message: message.into(),
            span,
            label: String::new(),
            related: Vec::new(),
            is_refusal: false,
            is_aside: false,
            notes: Vec::new(),
            help: None,
            fix: None,
            is_survivable: false,
            witness: Vec::new(),
            stops_checking: false,
            repetition: Repetition::Alone,
            unknown_name: None,
            wanted: None,
            instances: Vec::new(),
        }))
    }

    pub fn over_limit(span: Span, what: &str, limit: impl std::fmt::Display) -> Self {
        Finding::new(Code::OverLimit, span, what).note(format!("the limit is {limit}"))
    }

    /// What stays the same when another compilation finds it again.
    pub fn key(&self) -> (Code, Span) {
        (self.code, self.span)
    }

    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.0.label = text.into();
        self
    }

    /// Points at another place that matters.
    pub fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.related.push((span, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(text.into());
        self
    }

    /// Help for when nothing more exact was found.
    pub fn or_help(self, text: impl Into<String>) -> Self {
        if self.help.is_some() { self } else { self.help(text) }
    }

    /// Offers a guess at what was meant.
    pub fn fix(mut self, place: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix { place, replacement: replacement.into(), is_certain: false });
        self
    }

    pub fn certain_fix(self, place: Span, replacement: impl Into<String>) -> Self {
        self.fix(place, replacement).certain_if(true)
    }

    pub fn certain_if(mut self, is_certain: bool) -> Self {
        if let Some(fix) = &mut self.0.fix {
            fix.is_certain = is_certain;
        }
        self
    }

    /// Says that it is about a name that nothing has. Its fix, if any, is the nearest name.
    pub fn lacking(mut self, name: &str) -> Self {
        let nearest = self.fix.as_ref().map(|fix| fix.replacement.clone());
        self.0.unknown_name = Some(UnknownName { written: name.to_owned(), nearest });
        self
    }

    pub fn wanting(mut self, path: impl Into<String>) -> Self {
        self.0.wanted = Some(path.into());
        self
    }

    /// For a place that takes in the quotes around a name.
    pub fn with_quoted_fix(mut self) -> Self {
        if let Some(fix) = &mut self.0.fix {
            fix.replacement = format!("\"{}\"", fix.replacement);
        }
        self
    }

    pub fn without_notes(mut self) -> Self {
        self.0.notes.clear();
        self
    }

    pub fn without_fix(mut self) -> Self {
        self.0.fix = None;
        self
    }

    /// For an error that `check` reports, but that stops no other command.
    pub fn survivable(mut self) -> Self {
        self.0.is_survivable = true;
        self
    }

    /// For an error that the game stops at. Nothing is built on such files.
    pub fn refusal(mut self) -> Self {
        self.0.is_refusal = true;
        self
    }

    pub fn aside(mut self) -> Self {
        self.0.is_aside = true;
        self
    }

    /// Whether it keeps the ruleset from being run.
    pub fn is_fatal(&self) -> bool {
        self.severity == Severity::Error && !self.is_survivable
    }

    pub fn stopping_checks(mut self) -> Self {
        self.0.stops_checking = true;
        self
    }

    pub fn repeated(mut self, repetition: Repetition) -> Self {
        self.0.repetition = repetition;
        self
    }

    /// Says what it is about, where its span leaves some of that out, or its message holds an
    /// example, a count or a name that may change. A finding that stands for several has each.
    pub fn about(mut self, subject: Span, cause: impl Into<String>) -> Self {
        self.0.instances.push(Instance { subject, cause: cause.into() });
        self
    }

    /// Makes it stand for all of these, of which it is one.
    pub fn standing_for(mut self, all: &[Finding]) -> Self {
        self.0.instances = all.iter().flat_map(Finding::instances).collect();
        self
    }

    pub(super) fn instances(&self) -> Vec<Instance<Span>> {
        if self.instances.is_empty() {
            vec![Instance { subject: self.span, cause: self.message.clone() }]
        } else {
            self.instances.clone()
        }
    }

    pub fn witnessed_by(mut self, declarations: Vec<Span>) -> Self {
        self.0.witness = declarations;
        self
    }

    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    /// With that code's usual severity.
    pub fn with_code(mut self, code: Code) -> Self {
        self.0.code = code;
        self.with_severity(code.severity())
    }

    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Offers the candidate that `written` is most likely a slip for, in place of the span.
    pub fn suggest<'a>(self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let candidates: Vec<&str> = candidates.into_iter().collect();
        let Some(name) = closest(written, candidates.iter().copied()) else { return self };
        let span = self.span;
        let is_certain = differs_only_in_case(written, name, &candidates);
        self.help(format!("did you mean `{name}`?")).fix(span, name).certain_if(is_certain)
    }

    /// Suggests a candidate, or else lists them after `lead`.
    pub fn suggest_or_list<'a>(
        self,
        written: &str,
        lead: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let names: Vec<&str> = candidates.into_iter().collect();
        if names.is_empty() {
            return self;
        }
        let list = super::quoted_list(&names, "and");
        self.suggest(written, names).or_help(format!("{lead} {list}"))
    }

    /// The same finding with a pointer, if it is about a name that only another ruleset has.
    pub(super) fn pointing_elsewhere(&self, sources: &Sources) -> Option<Self> {
        let elsewhere = sources.elsewhere.as_ref()?;
        let name = sources.text(self.span).trim_matches('"');
        if self.code != Code::UnknownName || !elsewhere.alone_has(name) {
            return None;
        }
        let other = elsewhere.ruleset;
        let pointer =
            format!("the built-in `{other}` has `{name}`; name that as the ruleset or the base");
        // A guess at a misspelling gives way, but other help may still be what is needed.
        Some(if self.fix.is_some() {
            self.clone().without_fix().help(pointer)
        } else {
            self.clone().note(pointer)
        })
    }

    /// Moves the finding to the place that caused it, and keeps its old place as a second label.
    pub fn blame(mut self, span: Span, label: impl Into<String>) -> Self {
        let parts = &mut *self.0;
        parts.related.retain(|(other, _)| *other != span);
        let old_label = std::mem::replace(&mut parts.label, label.into());
        parts.related.insert(0, (std::mem::replace(&mut parts.span, span), old_label));
        parts.fix = None;
        self
    }
}

/// Findings so far, without repeats and up to the limit.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Finding>,
    errors: usize,
}

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        let is_error = finding.is_fatal();
        // One refusal is enough: input past a limit is usually past it many times over.
        let repeats = |other: &Finding| {
            other.code == finding.code
                && (other.span == finding.span || finding.code == Code::OverLimit)
                && other.message == finding.message
        };
        if (is_error && self.is_full()) || self.list.iter().rev().take(500).any(repeats) {
            return;
        }
        self.errors += usize::from(is_error && finding.repetition != Repetition::Later);
        self.list.push(finding);
    }

    pub fn is_full(&self) -> bool {
        self.errors >= limits::DIAGNOSTICS
    }

    /// Whether any is fatal.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.list.iter()
    }

    /// Keeps the value, or records why there is none.
    pub fn accept<T>(&mut self, result: Result<T, Finding>) -> Option<T> {
        result.map_err(|finding| self.push(finding)).ok()
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;
    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

//! Findings and places, counted in UTF-16 as the page's editor counts.

use indexmap::IndexSet;
use serde::Serialize;

use crate::assist::quick_fixes;
use crate::build::starter;
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::load::Loaded;
use crate::source::Span;
use crate::syntax::ast::Declaration;

/// `from` and `to` count UTF-16 units, as the editor does.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    path: String,
    line: usize,
    from: usize,
    to: usize,
    /// False for a folder, or for a file that is not there.
    #[serde(rename = "hasText")]
    has_text: bool,
}

pub fn units_before(text: &str, offset: usize) -> usize {
    text[..offset].encode_utf16().count()
}

pub fn bytes_before(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let is_past = |(_, letter): &(usize, char)| {
        seen += letter.len_utf16();
        seen > units
    };
    text.char_indices().find(is_past).map_or(text.len(), |(offset, _)| offset)
}

impl Place {
    pub fn at(location: &Location) -> Self {
        let text = &location.source.text;
        Place {
            path: location.file().to_owned(),
            line: location.line(),
            from: units_before(text, location.range.start),
            to: units_before(text, location.range.end),
            has_text: !text.is_empty(),
        }
    }

    pub fn of(span: Span, loaded: &Loaded) -> Self {
        Place::at(&Location::of(span, loaded.sources()))
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    severity: Severity,
    code: &'static str,
    message: String,
    label: String,
    place: Place,
    related: Vec<Related>,
    notes: Vec<String>,
    help: Option<String>,
    fix: Option<Fix>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Related {
    place: Place,
    label: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Fix {
    title: String,
    place: Place,
    /// What the place holds now, so that a fix is not applied to newer text.
    old: String,
    new: String,
}

impl Finding {
    pub fn all(diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().map(Finding::of).collect()
    }

    fn of(diagnostic: &Diagnostic) -> Self {
        let at = &diagnostic.location;
        let fix = quick_fixes(std::slice::from_ref(diagnostic), &at.source, at.range.clone()).pop();
        let related = diagnostic.related.iter();
        Finding {
            severity: match diagnostic.severity {
                diagnostic::Severity::Error => Severity::Error,
                diagnostic::Severity::Warning => Severity::Warning,
                diagnostic::Severity::Note => Severity::Note,
            },
            code: diagnostic.code(),
            message: diagnostic.message.clone(),
            label: diagnostic.label.clone(),
            place: Place::at(at),
            related: related
                .map(|(at, label)| Related { place: Place::at(at), label: label.clone() })
                .collect(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            fix: fix.map(|fix| Fix {
                title: fix.title,
                place: Place::at(fix.place),
                old: fix.place.source.text[fix.place.range.clone()].to_owned(),
                new: fix.replacement.to_owned(),
            }),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    name: String,
    is_sound: bool,
    findings: Vec<Finding>,
    /// Every file that was read.
    sources: IndexSet<String>,
    /// The game whose own files it is based on.
    game: Option<&'static str>,
    /// Whether a `.yield` mod lies on top, which is what `build` is for.
    is_source: bool,
    /// The changes that a new mod of it starts with, if it is a game's own files.
    starter: Option<String>,
    coverage: Option<String>,
    lacks: Vec<Lack>,
}

/// A base, or a file of a game's, that is not among the files.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Lack {
    message: String,
    /// Where it is looked for, if that is one place.
    path: Option<String>,
}

pub fn summary(loaded: &Loaded) -> Summary {
    let details = &loaded.stack.details;
    let sources = loaded.sources().iter().filter(|(_, file)| !file.text.is_empty());
    Summary {
        name: loaded.name(),
        is_sound: loaded.is_sound,
        findings: Finding::all(&loaded.diagnostics),
        sources: sources.map(|(_, file)| file.name.clone()).collect(),
        game: details.iter().find_map(|layer| Some(layer.imported.as_ref()?.format.title)),
        is_source: details.last().is_some_and(|top| top.imported.is_none()),
        starter: starter(loaded),
        coverage: loaded.coverage().map(|coverage| {
            format!("The table covers {}, not {}.", coverage.read, coverage.not_read)
        }),
        lacks: lacks(loaded),
    }
}

fn starter(loaded: &Loaded) -> Option<String> {
    loaded.stack.details.last()?.imported.as_ref().filter(|_| loaded.is_sound)?;
    let (figure, rule) = (starter::figure(&loaded.program)?, starter::rule(loaded, "house_rule")?);
    Some(crate::syntax::formatted(&format!("{figure}\n{rule}")))
}

/// A game's file that is not there is lacking even if the rest can be run.
fn lacks(loaded: &Loaded) -> Vec<Lack> {
    let errors = loaded.findings.iter().filter(|one| one.severity == diagnostic::Severity::Error);
    errors
        .filter(|one| one.wanted.is_some() || one.code == Code::GameFile)
        .map(|one| Lack { message: one.message.clone(), path: one.wanted.clone() })
        .chain(unsaid_base(loaded))
        .collect()
}

fn unsaid_base(loaded: &Loaded) -> Option<Lack> {
    let stack = &loaded.stack;
    let mut declarations = stack.layers.iter().flat_map(|layer| &layer.declarations);
    let is_patch = |declaration: &Declaration| {
        matches!(
            declaration,
            Declaration::PatchRows(_) | Declaration::PatchRule { .. } | Declaration::AddRows(_)
        )
    };
    let is_alone = !loaded.is_sound && stack.layers.len() == 1 && !stack.is_broken;
    let message = format!("`{}` is a mod, but has no `extends` to say of what", loaded.name());
    (is_alone && declarations.any(is_patch)).then_some(Lack { message, path: None })
}

//! Diagnostics for machines: JSON, and GitHub's workflow commands.

use serde::Serialize;

use super::escape::{workflow_data, workflow_property};
use super::{Place, json_location};
use crate::diagnostic::{Diagnostic, Severity};

pub fn count(diagnostics: &[Diagnostic], severity: Severity) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
}

/// Everything that a diagnostic says, for a place that shows only text.
pub fn full_message(diagnostic: &Diagnostic) -> String {
    let mut lines = vec![diagnostic.message.clone()];
    if !diagnostic.label.is_empty() {
        lines.push(diagnostic.label.clone());
    }
    lines.extend(diagnostic.related.iter().map(|(place, text)| format!("{place}: {text}")));
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines.join("\n")
}

#[derive(Serialize)]
pub struct DiagnosticJson<'a> {
    #[serde(flatten)]
    place: Place,
    severity: String,
    code: &'static str,
    /// The slips that it stands for.
    count: usize,
    /// Each one's place, in order.
    places: Vec<Place>,
    /// The game's object that it is in.
    object: Option<&'a str>,
    message: &'a str,
    label: &'a str,
    related: Vec<RelatedJson<'a>>,
    notes: &'a [String],
    help: Option<&'a str>,
    fix: Option<FixJson<'a>>,
}

#[derive(Serialize)]
struct RelatedJson<'a> {
    #[serde(flatten)]
    place: Place,
    label: &'a str,
}

#[derive(Serialize)]
struct FixJson<'a> {
    #[serde(flatten)]
    place: Place,
    replacement: &'a str,
    certain: bool,
}

pub fn json(diagnostic: &Diagnostic) -> DiagnosticJson<'_> {
    let related = diagnostic.related.iter();
    let fix = diagnostic.fix.as_ref();
    DiagnosticJson {
        place: json_location(&diagnostic.location),
        severity: diagnostic.severity.to_string(),
        code: diagnostic.code(),
        count: diagnostic.count(),
        places: diagnostic.places().map(json_location).collect(),
        object: diagnostic.location.object(),
        message: &diagnostic.message,
        label: &diagnostic.label,
        related: related
            .map(|(at, label)| RelatedJson { place: json_location(at), label })
            .collect(),
        notes: &diagnostic.notes,
        help: diagnostic.help(),
        fix: fix.map(|fix| FixJson {
            place: json_location(&fix.place),
            replacement: &fix.replacement,
            certain: fix.is_certain,
        }),
    }
}

pub fn github(diagnostic: &Diagnostic) -> String {
    let place = &diagnostic.location;
    let command = if diagnostic.severity == Severity::Note {
        "notice".to_owned()
    } else {
        diagnostic.severity.to_string()
    };
    let (end_line, end_column) = place.end();
    // GitHub takes columns only for a single line.
    let columns = if end_line == place.line() {
        format!(",col={},endColumn={end_column}", place.column())
    } else {
        String::new()
    };
    let (file, message) =
        (workflow_property(place.file()), workflow_data(&full_message(diagnostic)));
    format!(
        "::{command} file={file},line={},endLine={end_line}{columns},title={}::{message}\n",
        place.line(),
        diagnostic.code()
    )
}

//! Diagnostics for machines: JSON, GitHub's workflow commands, and SARIF.

use serde_json::{Value, json};

use super::escape::{workflow_data, workflow_property};
use super::json_location;
use crate::diagnostic::{Code, Diagnostic, Location, Severity};

pub fn count(diagnostics: &[Diagnostic], severity: Severity) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
}

/// Everything that a diagnostic says, for a place that shows only text.
pub fn full_message(diagnostic: &Diagnostic) -> String {
    let label = Some(diagnostic.label.clone()).filter(|label| !label.is_empty());
    let related = diagnostic.related.iter().map(|(place, text)| format!("{place}: {text}"));
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let lines = [diagnostic.message.clone()]
        .into_iter()
        .chain(label)
        .chain(related)
        .chain(notes)
        .chain(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn json(diagnostic: &Diagnostic) -> Value {
    let with = |place: &Location, fields: Value| {
        let mut object = json_location(place);
        object
            .as_object_mut()
            .into_iter()
            .for_each(|object| object.extend(fields.as_object().cloned().unwrap_or_default()));
        object
    };
    let fields = json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code(),
        "message": diagnostic.message,
        "label": diagnostic.label,
        "related": diagnostic.related.iter().map(|(place, text)| with(place, json!({
            "label": text,
        }))).collect::<Value>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "fix": diagnostic.fix.as_ref().map(|(place, text)| with(place, json!({
            "replacement": text,
        }))),
    });
    with(&diagnostic.location, fields)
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

fn uri(place: &Location) -> String {
    let file = place.file();
    if let Ok(absolute) = url::Url::from_file_path(file) {
        return absolute.into();
    }
    let encoded = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    file.bytes().map(encoded).collect()
}

fn region(place: &Location) -> Value {
    let (end_line, end_column) = place.end();
    json!({
        "startLine": place.line(),
        "startColumn": place.column(),
        "endLine": end_line,
        "endColumn": end_column,
    })
}

pub fn sarif(diagnostics: &[Diagnostic]) -> Value {
    let mut codes: Vec<Code> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    codes.sort_unstable();
    codes.dedup();
    let physical = |place: &Location| {
        json!({
            "artifactLocation": { "uri": uri(place) },
            "region": region(place),
        })
    };
    // In SARIF's messages, square brackets make links and braces make placeholders.
    let message = |text: &str| {
        json!({
            "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}"),
        })
    };
    let result = |diagnostic: &Diagnostic| {
        // A built-in's file is not in the user's repository, so only the message can name it.
        let related =
            diagnostic.related.iter().filter(|(place, _)| place.source.path.is_some()).enumerate();
        let fixes = diagnostic.fix.iter().map(|(place, text)| {
            let replacement = json!({
                "deletedRegion": region(place),
                "insertedContent": { "text": text },
            });
            json!({
                "artifactChanges": [{
                    "artifactLocation": { "uri": uri(place) },
                    "replacements": [replacement],
                }],
            })
        });
        json!({
            "ruleId": diagnostic.code(),
            "ruleIndex": codes.binary_search(&diagnostic.code).unwrap_or_default(),
            "level": diagnostic.severity.to_string(),
            "message": message(&full_message(diagnostic)),
            "locations": [{ "physicalLocation": physical(&diagnostic.location) }],
            "relatedLocations": related.map(|(id, (place, text))| json!({
                "id": id,
                "physicalLocation": physical(place),
                "message": message(text),
            })).collect::<Value>(),
            "fixes": fixes.collect::<Value>(),
        })
    };
    let rules: Value = codes
        .iter()
        .map(|code| json!({ "id": code.name(), "shortDescription": { "text": code.summary() } }))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": env!("CARGO_PKG_NAME"),
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules,
                },
            },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Value>(),
        }],
    })
}

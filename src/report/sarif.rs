//! Diagnostics as SARIF 2.1.0, which code scanning reads.

use serde::Serialize;

use super::findings::full_message;
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::sorting::Sort;

#[derive(Serialize)]
pub struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    results: Vec<Entry>,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    version: &'static str,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: &'static str,
    short_description: Text,
    full_description: Text,
    help: Text,
}

#[derive(Serialize)]
struct Text {
    text: String,
}

/// What SARIF calls a result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    rule_id: &'static str,
    rule_index: usize,
    level: String,
    message: Text,
    locations: [MainLocation; 1],
    related_locations: Vec<RelatedLocation>,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MainLocation {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RelatedLocation {
    id: usize,
    physical_location: PhysicalLocation,
    message: Text,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    region: Region,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix {
    artifact_changes: [Change; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    artifact_location: Artifact,
    replacements: [Replacement; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    deleted_region: Region,
    inserted_content: Text,
}

pub fn log(diagnostics: &[Diagnostic]) -> Log {
    let mut codes: Vec<Code> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    codes.order();
    codes.dedup();
    let driver = Driver {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        rules: codes.iter().copied().map(rule).collect(),
    };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: Tool { driver },
            column_kind: "unicodeCodePoints",
            results: diagnostics.iter().map(|diagnostic| entry(diagnostic, &codes)).collect(),
        }],
    }
}

/// GitHub's code scanning requires all three texts.
fn rule(code: Code) -> Rule {
    let (name, summary) = (code.name(), code.summary());
    let (weight, choice) = match code.severity() {
        Severity::Error => ("It is an error, which fails the check.", String::new()),
        Severity::Warning => ("It is a warning, unless it is denied.", how_to_allow(name)),
        Severity::Note => ("It is only a note, unless it is denied.", how_to_allow(name)),
    };
    Rule {
        id: name,
        short_description: Text { text: summary.to_owned() },
        full_description: Text { text: format!("{summary} {weight}") },
        help: Text {
            text: format!(
                "{summary} The alert's message gives the cause, and what to do where that is known. \
                 Run `yieldc check` on the mod to see it beside its lines.{choice}"
            ),
        },
    }
}

fn how_to_allow(lint: &str) -> String {
    format!(" If it is meant, write `{lint} = \"allow\"` under `[lints]` in `ruleset.toml`.")
}

fn entry(diagnostic: &Diagnostic, codes: &[Code]) -> Entry {
    // A built-in's file is not in the user's repository, so only the message can name it.
    let related = diagnostic.related.iter().filter(|(place, _)| place.source.path.is_some());
    let related = related.enumerate().map(|(id, (place, text))| RelatedLocation {
        id,
        physical_location: physical(place),
        message: message(text),
    });
    Entry {
        rule_id: diagnostic.code(),
        rule_index: codes.binary_search(&diagnostic.code).unwrap_or_default(),
        level: diagnostic.severity.to_string(),
        message: message(&full_message(diagnostic)),
        locations: [MainLocation { physical_location: physical(&diagnostic.location) }],
        related_locations: related.collect(),
        fixes: diagnostic.fix.iter().map(|one| fix(&one.place, &one.replacement)).collect(),
    }
}

fn fix(place: &Location, text: &str) -> Fix {
    let replacement = Replacement {
        deleted_region: region(place),
        inserted_content: Text { text: text.to_owned() },
    };
    let change = Change { artifact_location: artifact(place), replacements: [replacement] };
    Fix { artifact_changes: [change] }
}

/// In SARIF's messages, square brackets make links and braces make placeholders.
fn message(text: &str) -> Text {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    Text { text: text.replace('{', "{{").replace('}', "}}") }
}

fn physical(place: &Location) -> PhysicalLocation {
    PhysicalLocation { artifact_location: artifact(place), region: region(place) }
}

fn artifact(place: &Location) -> Artifact {
    let file = place.file();
    if let Ok(absolute) = url::Url::from_file_path(file) {
        return Artifact { uri: absolute.into() };
    }
    let encoded = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    Artifact { uri: file.bytes().map(encoded).collect() }
}

fn region(place: &Location) -> Region {
    let (end_line, end_column) = place.end();
    Region { start_line: place.line(), start_column: place.column(), end_line, end_column }
}

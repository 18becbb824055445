//! `import`: a game's own files, saved as a ruleset of ours.

use std::collections::{BTreeMap, BTreeSet};

use super::Outcome;
use super::arguments::Import;
use super::output::{self, Failure};
use super::writing;
use crate::analysis::check::{check_without_limit, manifest as words};
use crate::diagnostic::Code;
use crate::files::DISK;
use crate::load::{Loaded, Origin, manifest};
use crate::source::{FileId, Span};
use crate::syntax::formatted;

/// A rule with more idle steps than this gets one `allow` for them all.
const ALLOWS_IN_A_RULE: usize = 2;

pub fn import(arguments: &Import) -> Outcome {
    let loaded = arguments.stacking.load(&Origin::named(&arguments.ruleset, DISK)?)?;
    let (top, below) = (loaded.stack.details.len() - 1, loaded.stack.details.iter().rev().skip(1));
    let is_on_builtin = below.into_iter().all(|layer| matches!(layer.origin, Origin::Builtin(_)));
    let (Some(imported), true) = (&loaded.stack.details[top].imported, is_on_builtin) else {
        return Err(Failure::usage(
            "`import` takes a game's own folder, with mods in the same game's format; a .yield \
             mod can extend what it writes",
        ));
    };
    let files = [
        (manifest::FILE_NAME.to_owned(), manifest_text(&loaded, imported.manifest)),
        ("rules.yield".to_owned(), formatted(&with_allows(&loaded, imported.text))),
    ];
    writing::create_folder(&arguments.out, &files)?;
    let held = imported.format.coverage.read;
    output::print(&format!("Made {}. It holds the {held} only.\n", DISK.shown(&arguments.out)))
}

/// The printed text, with an `allow` wherever one of the engine's own steps is in fact idle.
fn with_allows(loaded: &Loaded, id: FileId) -> String {
    let file = loaded.sources().file(id);
    // Without its map, the text has every one of its lines linted.
    let plain = Origin::Text { name: String::new(), text: file.text.clone() };
    let Ok(plain) = Loaded::new(&plain, &[], &loaded.stack.environment) else {
        return file.text.clone();
    };

    let mut by_rule: BTreeMap<Option<usize>, Vec<(usize, Code)>> = BTreeMap::new();
    for found in check_without_limit(&plain).diagnostics {
        let span = Span::new(id, found.location.range.clone());
        if matches!(found.code, Code::NeverRuns | Code::NoEffect)
            && loaded.sources().is_unlinted(span)
        {
            let line = |span: Span| file.line_index(span.range().start);
            let head = loaded.stack.rule_around(span).map(line);
            by_rule.entry(head).or_default().push((line(span), found.code));
        }
    }
    let mut allows: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
    for (head, idle) in by_rule {
        let shared = if idle.len() > ALLOWS_IN_A_RULE { head } else { None };
        for (line, code) in idle {
            allows.entry(shared.unwrap_or(line)).or_default().insert(code.name());
        }
    }
    let mut text = String::new();
    for (index, line) in file.text.lines().enumerate() {
        if let Some(lints) = allows.remove(&index) {
            text += &format!("# allow({})\n", Vec::from_iter(lints).join(", "));
        }
        text += &format!("{line}\n");
    }
    text
}

/// An engine's manifest has every usual word for its game, but a ruleset may lack some.
fn manifest_text(loaded: &Loaded, engine: Option<FileId>) -> String {
    fn prune(value: &mut toml::Value, is_unusable: &impl Fn(&str) -> bool) -> bool {
        match value {
            toml::Value::String(text) => return !is_unusable(text),
            toml::Value::Array(items) => items.retain_mut(|item| prune(item, is_unusable)),
            toml::Value::Table(table) => table.retain(|_, item| prune(item, is_unusable)),
            _ => {}
        }
        true
    }
    let mistakes = words::check(&loaded.program, &loaded.stack.details);
    let phrases: Vec<&str> = mistakes
        .iter()
        .map(|mistake| loaded.sources().text(mistake.span).trim_matches('"'))
        .collect();
    let words = &loaded.manifest.vocabulary.words;
    let is_unusable = |text: &str| {
        phrases.contains(&text)
            || words.get(text).is_some_and(|phrase| phrases.contains(&phrase.text.as_str()))
    };
    let mut table = toml::Table::new();
    table.insert("name".to_owned(), loaded.name().into());
    table.insert("language".to_owned(), manifest::LANGUAGE.into());
    let engine = engine.and_then(|id| loaded.sources().file(id).text.parse::<toml::Table>().ok());
    // An engine that is also a built-in has that one's name, version and description.
    for (key, mut value) in engine.into_iter().flatten().filter(|(_, value)| value.is_table()) {
        prune(&mut value, &is_unusable);
        table.insert(key, value);
    }
    table.to_string()
}

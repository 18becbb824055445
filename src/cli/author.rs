//! The commands that write files: `new` and `fmt`.

use std::path::Path;

use super::Outcome;
use super::arguments::{Fmt, New, Stacking};
use super::base_clause::base_clause;
use super::output::{self, Failure, Verdict};
use super::starter::{self, starter};
use super::subject::default_ruleset;
use super::writing;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{DISK, Environment, Reader, is_yield_file, unreadable};
use crate::load::{Origin, manifest, on_data_path, with_data_path};
use crate::source::decode;
use crate::syntax;
use crate::syntax::formatted;

pub fn new(arguments: &New) -> Outcome {
    let path = &arguments.name;
    let start = if arguments.game { new_game() } else { new_mod(arguments)? };
    if is_yield_file(path) {
        writing::create_file(path, &start.text)?;
    } else {
        let name =
            DISK.canonical(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let [name, description] = [name, start.description].map(toml::Value::String);
        let manifest = format!(
            "name = {name}\nversion = \"0.1.0\"\ndescription = {description}\nlanguage = {}\n{}",
            manifest::LANGUAGE,
            start.manifest_sections
        );
        writing::create_folder(
            path,
            &[(manifest::FILE_NAME.to_owned(), manifest), (start.file_name.to_owned(), start.text)],
        )?;
    }
    let words = vec![Origin::Path(path.clone()).argument(DISK)];
    let argument = with_data_path(words, &Environment::on_disk(&arguments.data_path));
    output::print(&format!(
        "Made {}. Try `yieldc check {argument}` and `yieldc {} {argument}`.\n",
        DISK.shown(path),
        start.next_command
    ))
}

/// What `new` writes.
struct Start {
    text: String,
    /// In a folder, the file that the text goes in.
    file_name: &'static str,
    description: String,
    manifest_sections: &'static str,
    next_command: &'static str,
}

fn new_game() -> Start {
    Start {
        text: starter::GAME.to_owned(),
        file_name: "game.yield",
        description: "A new game".to_owned(),
        manifest_sections: starter::GAME_WORDS,
        next_command: "eval",
    }
}

fn new_mod(arguments: &New) -> Result<Start, Failure> {
    let stacking = Stacking { data_path: arguments.data_path.clone(), ..Stacking::default() };
    // As in an `extends` line, a bare name may be that of a ruleset on the data path.
    let named = |name: &Path| {
        Origin::named(name, DISK).or_else(|error| {
            on_data_path(name, &stacking.environment()).map(Origin::Path).ok_or(error)
        })
    };
    let base = arguments.extends.as_deref().map_or(Ok(default_ruleset()), named)?;
    let loaded = stacking.load(&base)?;
    let body = starter(&loaded, &base, &stacking.environment()).ok_or_else(|| {
        Failure::usage(format!("`{}` has no rule that a mod could change", loaded.name()))
    })?;
    let whole = DISK.canonical(&arguments.name);
    let folder =
        if is_yield_file(&arguments.name) { whole.parent().unwrap_or(&whole) } else { &whole };
    let text = formatted(&format!(
        "# A mod of {}. `yieldc show` lists what there is to change.\nextends {}\n\n{body}",
        loaded.name().replace('\n', " "),
        base_clause(&base, Some(folder), &stacking.environment())?
    ));
    Ok(Start {
        text,
        file_name: "mod.yield",
        description: format!("A mod of {}", loaded.name()),
        manifest_sections: "",
        next_command: "diff",
    })
}

pub fn fmt(arguments: &Fmt) -> Outcome {
    let mut verdict = Verdict::Fine;
    for path in &arguments.paths {
        let files = if path.is_dir() {
            DISK.yield_files(path, &mut |inner| !DISK.is_link(inner)).map_err(Failure::from)
        } else {
            Ok(vec![path.clone()])
        };
        let files = files.and_then(|files| {
            if files.is_empty() {
                Err(Failure::usage(format!("`{}` has no .yield files", DISK.shown(path))))
            } else {
                Ok(files)
            }
        });
        let outcomes = files.map_or_else(
            |failure| vec![Err(failure)],
            |files| files.iter().map(|file| format_file(file, arguments.check)).collect(),
        );
        verdict = outcomes
            .into_iter()
            .map(|outcome| outcome.unwrap_or_else(Failure::report))
            .fold(verdict, Verdict::max);
    }
    Ok(verdict)
}

fn format_file(path: &Path, only_check: bool) -> Outcome {
    let bytes = DISK.read(path).map_err(|source| unreadable(path, source))?;
    let mut reader = Reader::new(Environment::on_disk(&[]));
    let file = reader.add_bytes(path, &bytes);
    let text = &reader.sources.file(file).text;
    let result = if reader.findings.has_errors() {
        Err(reader.findings.clone())
    } else {
        syntax::format(file, text)
    };
    let tidy = result
        .map_err(|findings| Error::Invalid(Diagnostic::all(findings.iter(), &reader.sources)))?;
    let Some(decoded) = decode(&bytes).filter(|_| tidy != *text) else { return Ok(Verdict::Fine) };
    if !only_check {
        writing::replace_file(path, &decoded.encode_alike(&tidy))?;
    }
    output::print(&format!(
        "{} {}\n",
        if only_check { "would format" } else { "formatted" },
        DISK.shown(path)
    ))?;
    Ok(Verdict::from(!only_check))
}

//! Renaming. The new text is compiled before it is offered, and must mean what the old text did.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::home::Attempt;
use super::names::{Names, Scope, Usage};
use super::references::{Found, Project, Ruleset, Search, distinct};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::files::{Environment, Memory};
use crate::load::builtin;
use crate::syntax::spelled;

/// Words that mean something wherever they stand.
const RESERVED: [&str; 4] = ["value", "yes", "no", "none"];

pub struct Replacement {
    pub place: Location,
    pub text: String,
}

/// Why a name can't be changed.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("there is no name here to rename")]
    NoName,
    #[error("`{name}` belongs to the built-in ruleset `{ruleset}`, so it can't be renamed")]
    Builtin { name: String, ruleset: String },
    #[error("`{0}` comes from the game's own files, so it can't be renamed here")]
    Imported(String),
    #[error("`{name}` belongs to `{file}`, which is outside the workspace")]
    Outside { name: String, file: String },
    #[error("`{0}` is a word of the language; to name a stage, start it with a label")]
    Keyword(String),
    #[error("`{0}` already has a meaning in the language")]
    Reserved(String),
    #[error(
        "`{0}` is not a name: one starts with a letter and holds only letters, digits and `_`, and any other goes in double quotes"
    )]
    Invalid(String),
    #[error("the name `{name}` is taken, at {place}")]
    Taken { name: String, place: Location },
    #[error("mend the error at {0} first, since it may hide a use of this name")]
    Unreadable(Location),
    #[error("it is not clear what `{name}` stands for at {place}")]
    Unclear { name: String, place: Location },
    #[error("with that name, {place} would have an error: {message}")]
    Breaks { place: Location, message: String },
    #[error("with the name `{0}`, some of the text would mean something else")]
    ChangesMeaning(String),
}

/// The place of the name at the cursor and how it is written, if it can be renamed.
pub fn prepare_rename(project: &Project, offset: usize) -> Result<Replacement, Refusal> {
    let (view, search) = project.view().zip(project.search()).ok_or(Refusal::NoName)?;
    let start = renamable(project, &search, offset)?;
    let Found { mention, .. } = start;
    let is_whole = mention.part.len() == mention.word.text.len();
    let span = if is_whole { mention.word.span } else { mention.part_span() };
    let place = Location::of(span, view.loaded.sources());
    Ok(Replacement { place, text: spelled(&mention.thing.name) })
}

pub fn rename(
    project: &Project,
    offset: usize,
    written: &str,
) -> Result<Vec<Replacement>, Refusal> {
    let mut search = project.search().ok_or(Refusal::NoName)?;
    let old = renamable(project, &search, offset)?.mention.thing.name.clone();
    let new = parse_name(written)?;
    if new == old {
        return Ok(Vec::new());
    }
    project.widen(&mut search, &[&old, new]);
    let all = search.bound_to(renamable(project, &search, offset)?);
    let edits = replacements(all.clone(), new);
    let after = edited(project.environment, &edits);
    for ruleset in &search.0 {
        let mut paths = edits.iter().filter_map(|edit| edit.place.source.path.as_ref());
        if paths.any(|path| ruleset.attempt().reads(path)) {
            require_readable(ruleset)?;
            require_clear(ruleset, &old)?;
            require_free(ruleset, &all, new)?;
            require_same_meaning(ruleset, &Attempt::new(&ruleset.attempt().root, &after), new)?;
        }
    }
    Ok(edits)
}

/// The mention at the cursor, if everything that would change with it is the user's to change.
fn renamable<'a>(
    project: &Project,
    search: &'a Search,
    offset: usize,
) -> Result<Found<'a>, Refusal> {
    let start = project.view().and_then(|view| search.at(view, offset));
    let Some(start) = start else {
        return Err(require_readable(&search.0[0]).err().unwrap_or(Refusal::NoName));
    };
    let name = start.mention.thing.name.clone();
    if RESERVED.contains(&name.as_str()) {
        return Err(Refusal::Reserved(name));
    }
    let all = search.bound_to(start);
    for found in &all {
        let file = found.loaded.sources().file(found.mention.word.span.file);
        let inside = file.name.strip_prefix(builtin::PREFIX).and_then(|rest| rest.split_once('/'));
        match (&file.path, inside) {
            (Some(path), _) if is_in_workspace(project, path) => {}
            (Some(_), _) => return Err(Refusal::Outside { name, file: file.name.clone() }),
            (None, Some((ruleset, _))) => {
                return Err(Refusal::Builtin { name, ruleset: ruleset.to_owned() });
            }
            (None, None) => return Err(Refusal::Imported(name)),
        }
    }
    require_readable(&search.0[0])?;
    if all.iter().any(|found| found.mention.usage == Usage::Keyword) {
        return Err(Refusal::Keyword(name));
    }
    if all.iter().all(|found| found.mention.usage == Usage::Refers) {
        return Err(Refusal::Unclear { name, place: start.location() });
    }
    Ok(start)
}

fn is_in_workspace(project: &Project, path: &Path) -> bool {
    project.workspace.iter().chain([&project.home.root]).any(|place| path.starts_with(place))
}

fn parse_name(written: &str) -> Result<&str, Refusal> {
    let written = written.trim();
    let name = match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(name) if !name.is_empty() && !name.contains(|c: char| c == '"' || c.is_control()) => {
            name
        }
        None if spelled(written) == written => written,
        _ => return Err(Refusal::Invalid(written.to_owned())),
    };
    if RESERVED.contains(&name) { Err(Refusal::Reserved(name.to_owned())) } else { Ok(name) }
}

fn replacements(all: Vec<Found>, new: &str) -> Vec<Replacement> {
    let replacement = |found: Found| {
        let mut text = found.mention.word.text.clone();
        text.replace_range(found.mention.part.clone(), new);
        Replacement { place: found.location(), text: spelled(&text) }
    };
    distinct(all).into_iter().map(replacement).collect()
}

/// The files as they would be. The edits of each come in order.
fn edited(environment: &Environment, edits: &[Replacement]) -> Environment {
    let mut texts: BTreeMap<&Path, String> = BTreeMap::new();
    for Replacement { place, text } in edits.iter().rev() {
        if let Some(path) = &place.source.path {
            let whole = texts.entry(path).or_insert_with(|| place.source.text.clone());
            whole.replace_range(place.range.clone(), text);
        }
    }
    let mut files = Memory::over(environment.files.clone());
    texts.into_iter().for_each(|(path, text)| files.insert(path, text.into_bytes()));
    Environment { files: Arc::new(files), ..environment.clone() }
}

fn require_readable(ruleset: &Ruleset) -> Result<(), Refusal> {
    let stack = &ruleset.loaded().stack;
    match stack.findings.iter().find(|finding| finding.severity == Severity::Error) {
        Some(error) => Err(Refusal::Unreadable(Location::of(error.span, &stack.sources))),
        None => Ok(()),
    }
}

fn require_clear(ruleset: &Ruleset, name: &str) -> Result<(), Refusal> {
    let sources = ruleset.loaded().sources();
    // Text that has no file is a base's, and can't see the names that are the user's.
    let mut unclear = ruleset.names.unclear.iter();
    match unclear.find(|word| word.text == name && sources.file(word.span.file).path.is_some()) {
        Some(word) => {
            Err(Refusal::Unclear { name: name.to_owned(), place: Location::of(word.span, sources) })
        }
        None => Ok(()),
    }
}

fn require_free(ruleset: &Ruleset, all: &[Found], new: &str) -> Result<(), Refusal> {
    // A member and an input can have one name, but a bare use of it would then be in doubt.
    let clash = |one: &Scope, other: &Scope| {
        use Scope::{Members, Values};
        one == other || matches!((one, other), (Values, Members { .. }) | (Members { .. }, Values))
    };
    let own = || all.iter().filter(|found| std::ptr::eq(found.loaded, ruleset.loaded()));
    let holder = ruleset.names.mentions.iter().find(|other| {
        other.thing.name == new
            && other.usage != Usage::Refers
            && own().any(|found| clash(&found.mention.thing.scope, &other.thing.scope))
    });
    match holder {
        Some(mention) => {
            let place = Found { loaded: ruleset.loaded(), mention }.location();
            Err(Refusal::Taken { name: new.to_owned(), place })
        }
        None => Ok(()),
    }
}

fn require_same_meaning(before: &Ruleset, after: &Attempt, new: &str) -> Result<(), Refusal> {
    // No edit adds or takes away a line, so an old error stays on its own.
    let is_old = |error: &Diagnostic| {
        before.attempt().diagnostics.iter().any(|old| {
            let (was, is) = (&old.location, &error.location);
            (old.code, was.file(), was.line()) == (error.code, is.file(), is.line())
        })
    };
    let mut errors = after.diagnostics.iter().filter(|one| one.severity == Severity::Error);
    if let Some(error) = errors.find(|error| !is_old(error)) {
        return Err(Refusal::Breaks {
            place: error.location.clone(),
            message: error.message.clone(),
        });
    }
    match &after.loaded {
        Some(loaded) if Names::exact(loaded).pattern() == before.names.pattern() => Ok(()),
        _ => Err(Refusal::ChangesMeaning(new.to_owned())),
    }
}

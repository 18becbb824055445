//! Checks all of a ruleset, as the server's loader does and beyond.

mod enablers;
mod game;
mod idle;
mod lists;
mod nations;
mod reach;
mod settings;
mod tables;
mod techs;
mod units;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::dialect::{self, Dialect};
use super::files::folder::{Folder, REST, Skipped};
use super::files::objects::has_rest;
use super::files::{SCHEMA, objects};
use super::import::model::Requirement;
use crate::diagnostic::{Code, Finding, Findings, quoted_list};
use crate::error::Error;
use crate::files::Reader;
use crate::formats::{Read, Rest};
use crate::objects::{Checker, Log, Object, Objects, Record, Text, trace_names};
use crate::source::Span;

struct Check<'a> {
    objects: &'a Objects,
    dialect: Dialect,
    whole: Span,
    log: &'a mut Log,
    /// Each list of requirements that could be read whole, by its section's place and its key.
    lists: FxHashMap<(Span, &'static str), Vec<Requirement>>,
}

pub fn check(read: &Read, reader: &mut Reader) -> Result<Objects, Error> {
    let (dialect, mut log) = (Dialect::of_version(read.objects.version), Log::new(&SCHEMA));
    let loaded = std::mem::take(&mut reader.findings);
    let folder = Folder::new(read.rules, read.mods, &reader.environment);
    let is_needed = read.needs_every_object || has_rest(read.objects);
    let mut trusted_list = folder.installed_nation_list().filter(|_| !is_needed);
    let sources = reader.sources.clone();
    let skipped = trusted_list.as_deref().map_or(Skipped::Nothing, Skipped::NationsOf);
    let mut all = read_rest(read, &folder, skipped, reader, &mut log)?;
    if trusted_list.is_some() && depends_on_nations(&all, &log) {
        (reader.sources, reader.findings, log, trusted_list) =
            (sources, Findings::default(), Log::new(&SCHEMA), None);
        all = read_rest(read, &folder, Skipped::Nothing, reader, &mut log)?;
    }
    let has_listed_nations = trusted_list.is_some();
    all.unread_kinds.extend(has_listed_nations.then_some("nation"));
    let objects = &all;
    Checker::new(objects, &mut log).other_names(read.whole);
    let mut check =
        Check { objects, dialect, whole: read.whole, log: &mut log, lists: FxHashMap::default() };
    check.lists();
    check.units();
    check.techs();
    check.game();
    check.settings();
    check.nations(has_listed_nations);
    check.idle_lists();
    // These look at the ruleset as a whole, and would only repeat a slip in one of its parts.
    if !check.log.has_refusal() && !loaded.iter().any(|finding| finding.is_refusal) {
        check.roles();
        check.enablers();
        check.starts();
        check.reach();
    }
    let mut found = std::mem::take(&mut reader.findings);
    log.finish(&mut found);
    let said: FxHashSet<_> = loaded.iter().map(|one| (one.span, &one.message)).collect();
    let found: Vec<Finding> =
        found.into_iter().filter(|one| !said.contains(&(one.span, &one.message))).collect();
    reader.findings.extend(trace_names(loaded.into_iter().chain(found).collect(), objects));
    Ok(all)
}

pub fn unchecked(read: &Read, reader: &mut Reader) -> Result<Rest, Error> {
    let folder = Folder::new(read.rules, read.mods, &reader.environment);
    let list = folder
        .installed_nation_list()
        .filter(|_| !read.needs_every_object && !folder.has_own_nations());
    let was_named = std::cell::Cell::new(false);
    let skipped = if list.is_some() { Skipped::List(&was_named) } else { Skipped::Nothing };
    let objects = read_rest(read, &folder, skipped, reader, &mut Log::new(&SCHEMA))?;
    Ok(Rest { objects, skipped: list.filter(|_| was_named.get()) })
}

/// The game's own nations name only what their list allows, so they suit any ruleset. They take
/// most of the time to read, and matter only to one that names a nation, or has nations or sets of its own.
fn depends_on_nations(objects: &Objects, log: &Log) -> bool {
    let rows = objects.iter().flat_map(|it| &it.fields).flat_map(|it| it.value.items());
    let is_about_nation = |row: &&Arc<Record>| {
        row.text("type").is_some_and(|it| it.is("Nation") || it.is("Nationality"))
    };
    let mut names = rows.filter_map(|row| row.record().filter(is_about_nation)?.text("name"));
    names.any(|name| objects.named("nation", name).is_none())
        || objects.of("nation").iter().any(|it| it.flag("is_playable") != Some(false))
        || objects.of("nation_set").iter().any(|it| !log.is_borrowed(it.span.file))
        || objects.of("nation_set").is_empty()
}

/// All of a ruleset's objects, with those of the files that no tile depends on.
fn read_rest(
    read: &Read,
    folder: &Folder,
    skipped: Skipped,
    reader: &mut Reader,
    log: &mut Log,
) -> Result<Objects, Error> {
    let (mut all, dialect) = (read.objects.clone(), Dialect::of_version(read.objects.version));
    if has_rest(&all) {
        missing_files(&all, dialect, read.whole, &mut reader.findings);
        return Ok(all);
    }
    let earlier: FxHashSet<Span> = all.iter().map(|object| object.span).collect();
    let files = folder.read_rest(skipped, dialect, reader, log)?;
    let lacking = log.take_if(|finding| finding.code == Code::GameFile);
    let named: Vec<_> = files.iter().map(|(name, file)| (*name, file)).collect();
    named.iter().for_each(|(_, file)| dialect::check_heading(file, dialect, log));
    objects::add(&mut all, &named, dialect, log);
    if let Some(first) = lacking.first() {
        all.unread_kinds
            .extend(SCHEMA.kinds().filter(|it| it.files == ["nations"]).map(|it| it.name.as_str()));
        let note = Finding::new(Code::NotChecked, first.span, &first.message)
            .note("what it holds was not checked");
        reader.findings.push(first.help.iter().fold(note.stopping_checks(), Finding::help));
    }
    reader.findings.accept(objects::check(&all, |object| !earlier.contains(&object.span), log));
    missing_files(&all, dialect, read.whole, &mut reader.findings);
    Ok(all)
}

fn missing_files(objects: &Objects, dialect: Dialect, whole: Span, findings: &mut Findings) {
    let has_actions = dialect >= Dialect::V32;
    let needed = ["units"].into_iter().chain(has_actions.then_some("actions")).chain(REST);
    let missing: Vec<&str> = needed.filter(|name| !objects.starts.contains_key(name)).collect();
    let names: Vec<String> = missing.iter().map(|name| format!("{name}.ruleset")).collect();
    let message = format!("this folder has no {}", quoted_list(&names, "or"));
    // With none of the files that hold no tile rules, it was cut down on purpose.
    if REST.iter().all(|name| missing.contains(name)) {
        let finding = Finding::new(Code::NotChecked, whole, message)
            .note("the server needs them, so this is only a part of a ruleset");
        findings.push(finding.stopping_checks());
    } else if !missing.is_empty() {
        let finding = Finding::new(Code::GameFile, whole, message)
            .note("the server refuses to load the ruleset");
        let help = "copy it from the ruleset that this one is based on";
        findings.push(finding.help(help).survivable().refusal().stopping_checks());
    }
}

fn has_word(record: &Record, key: &str, word: &str) -> bool {
    record.texts(key).iter().any(|text| text.is(word))
}

fn word<'r>(record: &'r Record, key: &str, word: &str) -> Option<&'r Text> {
    record.texts(key).into_iter().find(|text| text.is(word))
}

impl<'a> Check<'a> {
    fn refuse(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.log.refused(Finding::new(Code::GameValue, span, message).help(help));
    }

    /// Whether the server of this very version was at hand.
    fn is_known(&self) -> bool {
        matches!(self.dialect, Dialect::V30 | Dialect::V31 | Dialect::V32)
    }

    fn named_by(&self, record: &Record, key: &str, kind: &str) -> Option<&'a Object> {
        self.objects.named(kind, record.text(key)?)
    }

    /// Empty if there is no such list, or a row of it has a mistake.
    fn list(&self, object: &Object, key: &'static str) -> &[Requirement] {
        self.lists.get(&(object.span, key)).map_or(&[], |rows| rows)
    }
}

//! Loads the game's database and then each mod, and gathers what that finds.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::applier::{Applier, Report};
use super::database::{self, quoted};
use super::manifest::{Guid, Manifest};
use super::snapshot::{Outcome, Snapshot};
use super::{LOADING, MODS, TRIGGERS, assets, cache, order, sql};
use crate::diagnostic::{Code, Finding, printable};
use crate::error::Error;
use crate::files::{Reader, has_ending};
use crate::formats::civ5::FORMAT;
use crate::formats::civ5::layout::{Layout, find};
use crate::formats::civ5::rows::Database;
use crate::objects::{Log, Object, Objects, Record, Removal, Text, Value};
use crate::source::{FileId, Span};

pub struct Game {
    pub objects: Objects,
    /// The last mod's name, or the game's.
    pub title: String,
    pub reservations: Vec<String>,
    /// Set if the tiles are worked out by a program other than the one that the engine describes.
    pub other_program: Option<Finding>,
}

/// What ends loading.
enum Halt {
    Error(Error),
    Finding(Finding),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Error(error)
    }
}

impl From<Finding> for Halt {
    fn from(finding: Finding) -> Self {
        Halt::Finding(finding)
    }
}

struct Loader<'a> {
    reader: &'a mut Reader,
    applier: Applier,
    snapshot: Snapshot,
    /// The place for the game's files as a whole.
    base: Span,
    /// What went wrong in those, and then in each mod.
    reports: Vec<Report>,
    /// Each mod's files.
    files: Vec<Vec<FileId>>,
}

impl Loader<'_> {
    fn execute(&self, sql: &str) -> Result<(), Finding> {
        self.applier
            .database
            .connection()
            .execute_batch(sql)
            .map_err(|it| cache::damaged(self.base, &it))
    }

    fn apply(&mut self, path: &Path) -> Result<FileId, Halt> {
        let id = self.reader.read(path)?;
        let file = self.reader.sources.file(id);
        let apply = if has_ending(path, "sql") { Applier::sql } else { Applier::xml };
        apply(&mut self.applier, id, &file.text)?;
        Ok(id)
    }

    fn refresh(&mut self, whole: Span) -> Result<Outcome, Finding> {
        let journals = std::mem::take(&mut self.applier.journal.tables);
        let connection = self.applier.database.connection();
        self.snapshot
            .refresh(connection, &journals, self.files.len(), whole)
            .map_err(|it| cache::damaged(whole, &it))
    }

    fn assets(&mut self, assets: &Path, blocked: &[&Guid]) -> Result<(), Halt> {
        for part in assets::parts(assets, blocked, self.reader)? {
            let ends = LOADING.packaged.iter().map(|table| {
                let sql = format!("SELECT max(_rowid_) FROM {}", quoted(table));
                Some((
                    table,
                    self.applier
                        .database
                        .connection()
                        .query_row(&sql, [], |it| it.get::<_, i64>(0))
                        .ok()?,
                ))
            });
            let ends: Vec<_> = ends.flatten().collect();
            part.files.iter().try_for_each(|path| self.apply(path).map(drop))?;
            let Some(id) = part.pack.map(|it| it.digits()) else { continue };
            self.execute(&format!(
                "INSERT INTO DownloadableContent (PackageID, IsActive) VALUES ('{id}', 1)"
            ))?;
            for (table, end) in ends {
                self.execute(&format!(
                    "UPDATE {} SET PackageID = '{id}' WHERE _rowid_ > {end}",
                    quoted(table)
                ))?;
            }
        }
        Ok(())
    }

    /// The game keeps its texts in another database, which is not read.
    fn add_text_tables(&self) -> Result<(), Finding> {
        let columns = "Text TEXT, Gender TEXT, Plurality TEXT";
        let mut sql = format!(
            "CREATE TABLE IF NOT EXISTS LocalizedText (Language TEXT, Tag TEXT, {columns}, UNIQUE (Language, Tag));"
        );
        for language in &LOADING.languages {
            sql += &format!(
                "CREATE TABLE IF NOT EXISTS Language_{language} (ID INTEGER, Tag TEXT UNIQUE, {columns});"
            );
        }
        self.execute(&sql)
    }

    fn packs(&self) -> Result<Vec<Guid>, Finding> {
        let sql = "SELECT PackageID FROM DownloadableContent WHERE IsActive";
        let all = || {
            self.applier
                .database
                .connection()
                .prepare(sql)?
                .query_map([], |it| it.get(0).map(Guid))?
                .collect::<rusqlite::Result<Vec<Guid>>>()
        };
        all().map_err(|error| {
            if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseCorrupt) {
                return cache::damaged(self.base, &error);
            }
            Finding::new(
                Code::GameFile,
                self.base,
                "this is not a database of Civilization V's rules",
            )
            .note(error.to_string())
            .help("name the game's folder, or the `Civ5DebugDatabase.db` in its cache")
        })
    }

    fn add_mod(&mut self, own: &Manifest, stack: &[Manifest]) -> Result<(), Halt> {
        let (files, mut loaded) = (self.reader.files(), Vec::<(PathBuf, Span)>::new());
        self.files.push(Vec::new());
        for name in own.updates() {
            let Some(path) = find(&own.folder, name, &*files).filter(|path| files.is_file(path))
            else {
                self.reader.findings.push(own.missing_file(name, &*files));
                continue;
            };
            if let Some((_, first)) = loaded.iter().find(|(other, _)| *other == path) {
                self.reader.findings.push(
                    Finding::new(Code::GameQuirk, name.span, format!("`{name}` is loaded twice"))
                        .also(*first, "the first time")
                        .note("the game runs it again, so its rows clash or are doubled, and what it adds to a figure is added twice")
                        .help("remove one of the two"),
                );
            }
            let file = self.apply(&path)?;
            self.files.last_mut().into_iter().for_each(|files| files.push(file));
            loaded.push((path, name.span));
        }
        let outcome = self.refresh(own.span)?;
        self.judge(outcome, own, stack);
        self.reports.push(std::mem::take(&mut self.applier.report));
        Ok(())
    }

    fn judge(&mut self, outcome: Outcome, own: &Manifest, stack: &[Manifest]) {
        for (table, count, line) in outcome.gaps {
            let numbers =
                if count == 1 { "1 unused ID".to_owned() } else { format!("{count} unused IDs") };
            self.reader.findings.push(
                Finding::new(Code::GameQuirk, line, format!("this leaves `{table}` with {numbers}"))
                    .about(line, table)
                    .note("the game keeps an empty entry for each, which scripts and its own code may stumble on")
                    .help("keep the row and make it unavailable, or number the rows again"),
            );
        }
        for (table, [old, new]) in outcome.overwritten {
            let writer = self.files.iter().position(|files| files.contains(&old.value.span.file));
            let Some(loser) =
                writer.map(|it| &stack[it]).filter(|it| it.span != own.span && !own.follows(it))
            else {
                continue;
            };
            let message = format!(
                "`{}` and `{}` both set `{}` in a row of `{table}`",
                loser.name, own.name, new.key
            );
            self.reader.findings.push(
                Finding::new(Code::Conflict, new.value.span, message)
                    .label("this comes later in the stack")
                    .also(old.value.span, "this is changed by it")
                    .note("the game's order is not known for mods that don't name each other")
                    .help(format!(
                        "if that is meant, list `{}` under this mod's `References`",
                        loser.name
                    )),
            );
        }
    }

    /// Each holds its statement as tokens, so that layout and comments leave no trace.
    fn triggers(&self, place: Span) -> rusqlite::Result<Vec<Object>> {
        let trigger = |row: &rusqlite::Row| {
            let (name, statement): (String, String) = (row.get(0)?, row.get(1)?);
            let tokens = sql::tokens(place.file, &statement);
            let tokens = String::from_iter(tokens.iter().map(|it| format!("[{}]", it.text)));
            let mut record = Record::new("", place);
            record.set("statement", Value::untyped(Text::meant(tokens, place)));
            Ok(Object::new(TRIGGERS, Some(Text::meant(name, place)), record.into()))
        };
        let query = "SELECT name, sql FROM main.sqlite_master WHERE type = 'trigger'";
        self.applier.database.connection().prepare(query)?.query_map([], trigger)?.collect()
    }

    fn finish(&mut self) -> Result<(), Finding> {
        for sql in &LOADING.last_steps {
            // A mod may have dropped what a step needs, and the game then goes on without it.
            if let Ok(done) = self.applier.database.run(sql, None) {
                for write in &done.plan.writes {
                    self.applier.journal.tables.entry(write.table.clone()).or_default().last =
                        Some(self.base);
                }
            }
        }
        self.files.clear();
        self.refresh(self.base).map(drop)
    }
}

fn as_object(manifest: &Manifest, layer: usize) -> Object {
    let mut record = Record::new("", manifest.span);
    for (key, text) in [
        ("id", &manifest.id.0),
        ("version", &manifest.version.to_string()),
        ("title", &manifest.name),
    ] {
        record.set(key, Value::untyped(Text::meant(text, manifest.span)));
    }
    Object { layer, ..Object::new(MODS, None, record.into()) }
}

/// Why the engine does not describe this game, in a finding and in a few words.
fn other_program(stack: &[Manifest], packs: &[Guid], whole: Span) -> Option<(Finding, String)> {
    let own = stack.iter().find_map(|it| {
        Some((it.own_program()?.span, format!("`{}` has a DLL of its own", it.name)))
    });
    let lacks_pack = !packs.contains(&Guid(LOADING.rules_pack.clone()));
    let (place, reason) =
        own.or(lacks_pack.then(|| (whole, "this game lacks Brave New World".to_owned())))?;
    let finding =
        Finding::new(Code::GameFile, place, format!("{reason}, so its yields are not known"))
            .note("yieldc knows how Brave New World's own DLL works out a hex, and no other")
            .help("`check` and `diff` work on its rows all the same");
    Some((finding, format!("{reason}, so its yields are not claimed")))
}

fn load(rules: &Path, mods: &[PathBuf], whole: Span, reader: &mut Reader) -> Result<Game, Halt> {
    let files = reader.files();
    let mut given = Vec::new();
    for path in mods {
        given.push(Manifest::read(path, reader)??);
    }
    let stack = order::in_order(given, &mut reader.findings);
    let (cache, assets) = match Layout::of(rules, &*files) {
        Some(Layout::Cache(path)) => (Some(path), None),
        Some(Layout::Assets(path)) => (None, Some(path)),
        _ => {
            return Err(Error::Usage(format!(
                "`{}` is not the game's own files",
                files.shown(rules)
            ))
            .into());
        }
    };
    let base = reader.place(cache.as_deref().unwrap_or(rules));
    let database = match &cache {
        Some(path) => cache::open(path, base, &*files)??,
        None => database::Database::of(&[]).map_err(|it| cache::damaged(base, &it))?,
    };
    let (applier, snapshot) = (Applier::new(database), Snapshot::default());
    let mut loader =
        Loader { reader, applier, snapshot, base, reports: Vec::new(), files: Vec::new() };
    if let Some(assets) = assets {
        loader.assets(&assets, &Vec::from_iter(stack.iter().flat_map(Manifest::blocked_packs)))?;
    }
    let packs = loader.packs()?;
    loader.refresh(base)?;
    let held = cache.as_ref().and_then(|_| cache::sign_of_mods(&loader.snapshot));
    let stock: FxHashSet<String> =
        loader.snapshot.tables().map(|(table, _)| table.name.clone()).collect();
    loader.add_text_tables()?;
    loader.reports.push(std::mem::take(&mut loader.applier.report));
    for own in &stack {
        loader.reader.findings.extend(order::obstacles(own, &stack, &packs));
        loader.add_mod(own, &stack)?;
    }
    loader.finish()?;

    let triggers = loader.triggers(base).map_err(|it| cache::damaged(base, &it))?;
    let Loader { reader, snapshot, reports, .. } = loader;
    let mut objects = snapshot.into_objects();
    objects.extend(triggers);
    objects.extend(stack.iter().zip(1..).map(|(manifest, layer)| as_object(manifest, layer)));
    let mut log = Log::new(objects.schema);
    for (layer, mut report) in reports.into_iter().enumerate() {
        // The game's packs delete what other packs may have added.
        report.misses.retain(|miss| layer > 0 || !miss.is_delete());
        let has_hooks = layer > 0 && stack[layer - 1].absent(&stack).next().is_some();
        for name in report.failures.iter().flat_map(|failure| &failure.lost_names) {
            objects.absent.insert(name.text.clone());
            objects.removed.entry(name.text.clone()).or_insert(Removal { span: name.span, layer });
        }
        let database = Database { objects: &objects };
        reader.findings.extend(report.findings);
        reader.findings.extend(
            report.failures.iter().map(|it| it.finding(database, has_hooks, cache.is_some())),
        );
        report
            .misses
            .iter()
            .flat_map(|it| it.findings(database, &stock, has_hooks))
            .chain(report.slips.iter().filter(|_| layer > 0).filter_map(|it| it.finding(database)))
            .for_each(|it| log.loads(it));
    }
    log.finish(&mut reader.findings);

    let (other_program, unclaimed) = other_program(&stack, &packs, whole).unzip();
    let mut reservations = Vec::from_iter(unclaimed);
    if let Some(sign) = held {
        let message = format!("the cache already holds mods, such as {}", printable(&sign, 100));
        reservations.push(format!("{message}; start the game without them, or name its folder"));
        reader.findings.push(Finding::new(Code::GameQuirk, base, message).stopping_checks());
    }
    reservations
        .extend(stack.iter().find_map(|it| it.listed("lua")).map(|_| "Lua is not read".to_owned()));
    let title = stack.last().map_or(FORMAT.title, |it| &it.name).to_owned();
    Ok(Game { objects, title, reservations, other_program })
}

/// `None` after a finding that leaves no rows to go on.
pub fn read(
    rules: &Path,
    mods: &[PathBuf],
    whole: Span,
    reader: &mut Reader,
) -> Result<Option<Game>, Error> {
    match load(rules, mods, whole, reader) {
        Ok(game) => Ok(Some(game).filter(|_| !reader.findings.has_errors())),
        Err(Halt::Error(error)) => Err(error),
        Err(Halt::Finding(finding)) => {
            reader.findings.push(finding);
            Ok(None)
        }
    }
}

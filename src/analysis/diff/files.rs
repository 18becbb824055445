//! What differs between two versions of a game's own files, whether or not it bears on a tile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{Comparison, NEW, OLD};
use crate::diagnostic::Location;
use crate::files::FileSystem;
use crate::load::{Imported, Loaded, Stack};
use crate::objects::edits::{Edit, Edited, Edits, State, edits};
use crate::objects::{Amended, Amendment, Object};
use crate::sorting::ordered;
use crate::source::{Sources, Span};

pub struct FileEdits<'a> {
    pub loaded: [&'a Loaded; 2],
    pub edits: Edits,
    /// How many translated texts differ.
    pub translations: usize,
    /// The names of the scripts that differ.
    pub scripts: Vec<String>,
    /// With the files that no tile depends on.
    sources: [Sources; 2],
}

fn imported(stack: &Stack) -> Option<&Imported> {
    stack.details.iter().rev().find_map(|layer| layer.imported.as_ref())
}

/// Whether it is a game's own files, with no `.yield` mod on them.
pub fn is_games_own(loaded: &Loaded) -> bool {
    loaded.stack.details.last().is_some_and(|top| top.imported.is_some())
}

/// The text of each file, by the file's name. A later one's follows.
fn texts(paths: impl Iterator<Item = PathBuf>, files: &dyn FileSystem) -> BTreeMap<String, String> {
    let mut all = BTreeMap::<String, String>::new();
    for path in paths {
        let text = files.peek(&path).unwrap_or_default();
        all.entry(files.name_of(&path))
            .or_default()
            .extend(text.lines().flat_map(|line| [line, "\n"]));
    }
    all
}

/// The keys whose values differ between two sets of `.properties` files.
fn changed_entries(sides: &[BTreeMap<String, String>; 2]) -> usize {
    let [old, new] = sides.each_ref().map(|side| {
        let lines = side.iter().flat_map(|(file, text)| text.lines().map(move |line| (file, line)));
        let entries = lines
            .filter(|(_, line)| !line.starts_with('#'))
            .filter_map(|(file, line)| Some((file, line.split_once('=')?)));
        entries
            .map(|(file, (key, value))| ((file, key.trim()), value.trim()))
            .filter(|(_, value)| !value.is_empty())
            .collect::<FxHashMap<_, _>>()
    });
    let changed = old.iter().filter(|(key, value)| new.get(*key) != Some(*value)).count();
    changed + new.keys().filter(|key| !old.contains_key(*key)).count()
}

/// A new member's cells are not in its object yet, which still has its model's. So of one that has
/// cells, only the fields that the mod writes are told here.
fn keep_written(edits: &mut Edits, amended: &Amended, loaded: &Loaded) {
    let program = &loaded.program;
    let tables = program.kinds.iter().filter(|table| !table.columns.is_empty());
    let rows: Vec<Span> =
        tables.flat_map(|table| &table.members).map(|member| member.span).collect();
    let is_member = |it: &&Amendment| it.old.is_none() && rows.contains(&it.line);
    let members: Vec<&Object> =
        amended.list.iter().filter(is_member).flat_map(|it| &it.new).collect();
    edits.objects.retain_mut(|object| {
        let is_it =
            |it: &&Object| it.kind == object.kind.name && object.places[NEW].contains(&it.place());
        if object.state != State::New || !object.kind.is_for_tiles || !members.iter().any(is_it) {
            return true;
        }
        object
            .edits
            .retain(|edit| amended.cells.iter().any(|cell| cell.contains(edit.fact().span)));
        !object.edits.is_empty()
    });
}

impl Comparison<'_> {
    /// Whether all that a game's files say was compared.
    pub fn has_all_files(&self) -> bool {
        let game = imported(&self.loaded[NEW].stack);
        self.files.is_some() && game.is_some_and(|it| it.format.reader.checked_part().is_none())
    }
}

impl<'a> FileEdits<'a> {
    /// `None` unless both stand on the files of one game.
    pub fn of(loaded: [&'a Loaded; 2]) -> Option<Self> {
        let [old, new] = [imported(&loaded[OLD].stack)?, imported(&loaded[NEW].stack)?];
        if old.format.title != new.format.title {
            return None;
        }
        if std::sync::Arc::ptr_eq(&old.bindings, &new.bindings) {
            let sources = loaded.map(|side| side.sources().clone());
            return Some(FileEdits {
                loaded,
                edits: Edits::default(),
                translations: 0,
                scripts: Vec::new(),
                sources,
            });
        }
        // What both sides take from the installed game can't differ.
        let [mut before, mut after] = loaded.map(|side| side.every_object(true));
        if before.as_ref()?.2 != after.as_ref()?.2 {
            [before, after] = loaded.map(|side| side.every_object(false));
        }
        let (objects, sources): (Vec<_>, Vec<_>) =
            [before?, after?].into_iter().map(|it| (it.0, it.1)).unzip();
        let (sides, reader) = ([old, new], new.format.reader);
        let mut edits = edits([&objects[OLD], &objects[NEW]], reader.describer());
        new.amended.iter().for_each(|amended| keep_written(&mut edits, amended, loaded[NEW]));
        let folders = |side: usize| [&sides[side].rules].into_iter().chain(&sides[side].mods);
        let files = |side: usize| &*loaded[side].stack.environment.files;
        let mut translations = [OLD, NEW].map(|side| {
            let folders = folders(side).filter_map(|it| reader.translations(it, files(side)));
            texts(folders.flat_map(|it| files(side).ending_in(&it, "properties")), files(side))
        });
        let [before, after] = [OLD, NEW].map(|side| {
            texts(folders(side).flat_map(|it| reader.scripts(it, files(side))), files(side))
        });
        let names: BTreeSet<String> = ordered(before.keys().chain(after.keys()).cloned());
        let scripts =
            names.into_iter().filter(|name| before.get(name) != after.get(name)).collect();
        let art = translations
            .each_mut()
            .map(|all| ordered(reader.art_list().and_then(|it| all.remove_entry(it))));
        edits.art_entries += changed_entries(&art);
        let translations = changed_entries(&translations);
        Some(FileEdits { loaded, edits, translations, scripts, sources: sources.try_into().ok()? })
    }

    pub fn is_empty(&self) -> bool {
        let Edits { objects, help_texts, art_entries, uncompared } = &self.edits;
        objects.is_empty()
            && uncompared.is_empty()
            && self.scripts.is_empty()
            && help_texts + art_entries + self.translations == 0
    }

    /// Whether neither side has a `.yield` mod on its game's files.
    pub fn tells_all(&self) -> bool {
        self.loaded.iter().all(|side| is_games_own(side))
    }

    pub fn location(&self, side: usize, span: Span) -> Location {
        Location::of(span, &self.sources[side])
    }

    /// The edit of an object that a line of the tile rules was read from.
    pub fn edit_behind(&self, owner: usize, side: usize, line: Span) -> Option<&Edit> {
        let origin = self.sources[side].origin(line);
        let holds = |edit: &&Edit| edit.0[side].as_ref().is_some_and(|it| it.span.contains(origin));
        self.edits.objects[owner].edits.iter().find(holds)
    }

    /// The place among the edited objects of the one that a line of the tile rules was read from.
    pub fn owner(&self, side: usize, line: Span) -> Option<usize> {
        // A line of the engine's own has no more of a place than the ruleset has.
        let origin = Some(self.sources[side].origin(line)).filter(|it| !it.range().is_empty())?;
        let holds = |it: &Edited| {
            it.places[side].iter().any(|place| place.contains(origin) || origin.contains(*place))
        };
        // One statement may write many objects, and then says nothing of which is meant.
        let mut sharers = self.edits.objects.iter().filter(|it| it.places[side].contains(&origin));
        self.edits.objects.iter().position(holds).filter(|_| sharers.nth(1).is_none())
    }
}

//! A copy of a ruleset's folder in memory, which needs nothing but the installed game's files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::LONGEST_NAME;
use super::data_path::{SHARED, is_games};
use super::editor::{Editor, Edits};
use super::folder::{Files, Folder, Skipped};
use crate::diagnostic::Advice;
use crate::error::Error;
use crate::files::{Environment, FileSystem, Memory, Reader};
use crate::formats::emit::GameFiles;
use crate::objects::{Log, Objects};
use crate::sorting::ordered;
use crate::source::{decode, edited};

/// The files that the server takes from `default` if a ruleset has none of its own.
const FALLBACKS: [&str; 14] = [
    "actions.ruleset",
    "buildings.ruleset",
    "cities.ruleset",
    "default.lua",
    "effects.ruleset",
    "game.ruleset",
    "governments.ruleset",
    "luadata.txt",
    "nations.ruleset",
    "script.lua",
    "styles.ruleset",
    "techs.ruleset",
    "terrain.ruleset",
    "units.ruleset",
];

pub struct RulesetCopy {
    /// By path inside the folder.
    files: BTreeMap<PathBuf, Vec<u8>>,
    name: String,
    environment: Environment,
    /// The files that will be edited, which must be copied even if the game has them.
    edited: Vec<PathBuf>,
    /// The commands in the base's own `.serv` file, but for the one that chooses it.
    pub settings: String,
}

/// The copy as it stands.
pub struct Opened<'a> {
    pub files: &'a Files,
    pub objects: &'a Objects,
    pub log: &'a mut Log,
    pub editor: Editor<'a>,
}

/// Where a file's text names another file: in an include, between stars, or for the ruleset editor.
fn references(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let (key, value) = line.split_once('=').unwrap_or_default();
        let is_key = key.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let mark = if line.starts_with("*include") || key.trim() == "description_file" {
            Some('"')
        } else {
            (is_key && value.trim_start().starts_with('*')).then_some('*')
        };
        if let Some(mark) = mark
            && let [before, name, _] = line.splitn(3, mark).collect::<Vec<_>>()[..]
        {
            let first = start + before.len() + 1;
            found.push(first..first + name.len());
        }
        start += line.len();
    }
    found
}

/// Whether the installed game has the same file, and the same of all that it names. Any other may
/// have been edited, and must go with the copy.
fn is_installed(name: &str, original: &Folder, edited: &[PathBuf], disk: &dyn FileSystem) -> bool {
    let (mut pending, mut seen) = (vec![name.to_owned()], BTreeSet::new());
    while let Some(name) = pending.pop() {
        let Ok(found) = original.find(&name) else { continue };
        let installed = original.data_path.in_installation(&name).filter(|_| is_games(&name));
        let Some(bytes) = installed.and_then(|path| disk.read(&path).ok()) else { return false };
        if edited.contains(&disk.canonical(&found))
            || disk.read(&found).ok().as_ref() != Some(&bytes)
        {
            return false;
        }
        let text = decode(&bytes).map(|it| it.text).unwrap_or_default();
        let named = references(&text).into_iter().map(|range| text[range].to_owned());
        pending.extend(named.filter(|name| seen.insert(name.clone())));
    }
    true
}

fn settings_in(script: &str) -> String {
    let is_setting = |line: &&str| {
        line.split_whitespace()
            .next()
            .is_some_and(|word| !word.starts_with('#') && word != "rulesetdir")
    };
    script.lines().filter(is_setting).flat_map(|line| [line, "\n"]).collect()
}

impl RulesetCopy {
    /// `name` is that of the copy's folder.
    pub fn of(game: &GameFiles, name: &str) -> Result<Self, Error> {
        let GameFiles { rules, mods, environment, .. } = *game;
        let named: String = Advice { command_line: "--out", playground: "the mod" }.into();
        if name.contains(|c: char| c.is_control() || "\"*\\".contains(c)) || SHARED.contains(&name)
        {
            return Err(Error::Usage(format!(
                "Freeciv can't load a ruleset from a folder called `{}`; give {named} a name such \
                 as `my-rules`",
                name.escape_debug()
            )));
        }
        if name.len() > LONGEST_NAME {
            return Err(Error::Usage(format!(
                "Freeciv keeps only {LONGEST_NAME} bytes of the name of a ruleset's folder, and \
                 `{name}` has {}; give {named} a shorter name",
                name.len()
            )));
        }
        let folders: Vec<&Path> =
            [rules].into_iter().chain(mods.iter().map(PathBuf::as_path)).collect();
        let original = Folder::new(rules, mods, environment);
        let environment = Environment { data_path: Vec::new(), ..environment.clone() };
        let mut copy = RulesetCopy {
            files: BTreeMap::new(),
            name: name.to_owned(),
            environment,
            edited: game.edited.clone(),
            settings: String::new(),
        };
        for folder in folders {
            let disk = &*copy.environment.files;
            // Another ruleset may be kept inside this one.
            let mut own =
                disk.games_files(folder, &|inner| !disk.exists(&inner.join("game.ruleset")))?;
            let name = disk.name_of(folder);
            let script = PathBuf::from(format!("{name}.serv"));
            let inside = own.remove(&script).and_then(|bytes| Some(decode(&bytes)?.text));
            own.remove(Path::new(&format!("{name}.modpack")));
            if let Some(script) = inside.or_else(|| disk.peek(&folder.join("..").join(script))) {
                copy.settings = settings_in(&script);
            }
            copy.files.extend(own);
        }
        copy.take_fallbacks(&original)?;
        copy.follow_references(&original)?;
        Ok(copy)
    }

    fn take_fallbacks(&mut self, original: &Folder) -> Result<(), Error> {
        let disk = &*self.environment.files;
        for file in FALLBACKS {
            let name = format!("default/{file}");
            if !self.files.contains_key(Path::new(file))
                && let Ok(found) = original.find(&name)
                && !is_installed(&name, original, &self.edited, disk)
            {
                self.files.insert(file.into(), disk.read_whole(&found)?);
            }
        }
        Ok(())
    }

    /// The game looks a named file up from its data path, so each name must start with the copy's.
    fn follow_references(&mut self, original: &Folder) -> Result<(), Error> {
        let originals = self.files.clone();
        let is_read = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it == "ruleset") && path.iter().count() == 1
        };
        let mut pending: Vec<PathBuf> = originals.keys().filter(is_read).cloned().collect();
        let mut seen: BTreeSet<PathBuf> = ordered(pending.clone());
        while let Some(path) = pending.pop() {
            let Some(text) = decode(&self.files[&path]).map(|it| it.text) else { continue };
            let mut edits = Vec::new();
            for range in references(&text) {
                let name = &text[range.clone()];
                let Ok(found) = original.find(name) else { continue };
                if is_installed(name, original, &self.edited, &*self.environment.files) {
                    continue;
                }
                let bytes = self.environment.files.read_whole(&found)?;
                let parts = Path::new(name).components();
                let whole: PathBuf =
                    parts.filter(|it| matches!(it, Component::Normal(_))).collect();
                let own: PathBuf = whole.iter().skip(1).collect();
                let kept = if originals.get(&own) == Some(&bytes) { own } else { whole };
                self.files.entry(kept.clone()).or_insert(bytes);
                let written = kept.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                edits.push((range, format!("{}/{written}", self.name)));
                if seen.insert(kept.clone()) {
                    pending.push(kept);
                }
            }
            self.apply(&path, &edits);
        }
        Ok(())
    }

    /// Edits that the file's encoding can't hold are left out, which the proof then finds.
    fn apply(&mut self, path: &Path, edits: &[(Range<usize>, String)]) {
        if let Some(bytes) = self.files.get_mut(path).filter(|_| !edits.is_empty())
            && let Some(changed) = edited(bytes, edits)
        {
            *bytes = changed;
        }
    }

    /// Reads the copy, and makes the edits that `work` asks for. One that can't be read stays as
    /// it is, which the proof then finds. `is_whole` asks for the files that no tile depends on too.
    pub fn edit(
        &mut self,
        is_whole: bool,
        work: impl FnOnce(Opened) -> Edits,
    ) -> Result<(), Error> {
        let place = Path::new("(copy)").join(&self.name);
        let mut memory = Memory::over(self.environment.files.clone());
        for (path, bytes) in &self.files {
            memory.insert(&place.join(path), bytes.as_slice());
        }
        let environment = Environment { files: Arc::new(memory), ..self.environment.clone() };
        let folder = Folder::new(&place, &[], &environment);
        let mut reader = Reader::new(environment.clone());
        let whole = reader.place(&place);
        let Some((files, mut log)) = folder.read(whole, &mut reader)? else { return Ok(()) };
        let mut objects = files.objects(&mut log);
        if is_whole {
            let rest = folder.read_rest(Skipped::Nothing, files.dialect, &mut reader, &mut log)?;
            let rest: Vec<_> = rest.iter().map(|(name, file)| (*name, file)).collect();
            super::objects::add(&mut objects, &rest, files.dialect, &mut log);
        }
        let (objects, editor) = (&objects, Editor::new(&reader.sources));
        let edits = work(Opened { files: &files, objects, log: &mut log, editor });
        let top = environment.files.canonical(&place);
        for (file, edits) in edits {
            let path = reader.sources.file(file).path.as_deref();
            if let Some(inside) = path.and_then(|path| path.strip_prefix(&top).ok()) {
                self.apply(inside, &edits);
            }
        }
        Ok(())
    }

    pub fn into_files(self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.files
    }
}

//! An extension's files in memory: none at first, or a copy of a hand-written one's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::editor::Editor;
use super::strict::{Rewrites, strict};
use super::{folders, json};
use crate::error::Error;
use crate::files::{Environment, Reader};
use crate::formats::emit::GameFiles;
use crate::source::edited;

pub struct ExtensionCopy<'a> {
    /// By path inside the folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    environment: &'a Environment,
}

impl<'a> ExtensionCopy<'a> {
    pub fn of(game: &GameFiles<'a>) -> Result<Self, Error> {
        let (environment, mut files) = (game.environment, BTreeMap::new());
        if let Some(path) = game.extended {
            let disk = &*environment.files;
            let is_jsons = |folder: &Path| disk.name_of(folder) == folders::JSONS;
            let top = if is_jsons(path) { path.join("..") } else { path.to_owned() };
            // An earlier build may be kept inside it.
            let own = disk
                .games_files(&top, &|inner| is_jsons(inner) || !folders::is_ruleset(inner, disk))?;
            let inside = if is_jsons(&folders::jsons(&top, disk)) { "" } else { folders::JSONS };
            files
                .extend(own.into_iter().map(|(name, bytes)| (Path::new(inside).join(name), bytes)));
        }
        Ok(ExtensionCopy { files, environment })
    }

    /// Makes a file of `jsons` say what `change` gives for what it says now, which is null for a
    /// new file. One that can't be edited stays as it is, which the proof then finds.
    pub fn edit(&mut self, name: &str, change: impl FnOnce(Json) -> Json) {
        let path = Path::new(folders::JSONS).join(name);
        let Some(bytes) = self.files.get_mut(&path) else {
            let new = Some(change(Json::Null)).filter(|new| !new.is_null());
            return self.files.extend(new.map(|new| (path, format!("{new:#}\n").into_bytes())));
        };
        let mut reader = Reader::new(self.environment.clone());
        let file = reader.add_bytes(&path, bytes);
        let text = &reader.sources.file(file).text;
        let Ok(old) = json::parse(file, text) else { return };
        let mut editor = Editor { text, edits: Vec::new() };
        editor.change(&old, &change(strict(&old, &Rewrites::default()).unwrap_or_default()));
        if let Some(changed) = edited(bytes, &editor.edits) {
            *bytes = changed;
        }
    }
}

/// The file of a picture, such as `BuildingIcons/Granary.png`, in a mod or in the game's source.
pub fn picture(game: &GameFiles, name: &Path) -> Option<Vec<u8>> {
    let disk = &*game.environment.files;
    let source = game.rules.join("../../..");
    let places = game.mods.iter().rev().map(PathBuf::as_path).chain([game.rules, &source]);
    let folders = places.flat_map(|place| disk.list(place).unwrap_or_default());
    let mut pictures = folders.filter(|folder| disk.name_of(folder).starts_with("Images"));
    pictures.find_map(|folder| disk.read(&folder.join(name)).ok())
}

//! The pictures that the game has for a type. A mod can name only its own files, so it needs copies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::packages::{Package, installed};
use crate::files::FileSystem;
use crate::formats::emit::GameFiles;

pub const RESOURCES: &str = "resources.properties";

pub enum Resource {
    /// A colour, which is written out.
    Value(String),
    /// A file's name, and the files to copy: that one, its other sizes and its variations.
    Files(String, Vec<(String, Vec<u8>)>),
}

struct Mapping {
    folder: PathBuf,
    files: Arc<dyn FileSystem>,
    values: IndexMap<String, String>,
}

/// In the game's order, where a later one wins.
pub struct Pictures(Vec<Mapping>);

impl Pictures {
    pub fn of(game: &GameFiles) -> Self {
        let disk = &game.environment.files;
        let roots = installed(&**disk).into_iter().chain(game.environment.data_path.clone());
        let roots =
            roots.flat_map(|root| [root.join("data"), root]).chain([game.rules.join("../..")]);
        let shared =
            roots.flat_map(|root| ["base", "default", "rules/classic"].map(|it| root.join(it)));
        let mapping = |path: PathBuf| {
            let (folder, files) = Package::whole(&path, disk)?;
            let text = files.peek(&folder.join(RESOURCES))?;
            let entries = text
                .lines()
                .filter(|line| !line.starts_with('#'))
                .filter_map(|it| it.split_once('='));
            let values = entries
                .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
                .collect();
            Some(Mapping { folder, files, values })
        };
        Pictures(
            shared
                .chain([game.rules.to_owned()])
                .chain(game.mods.iter().cloned())
                .filter_map(mapping)
                .collect(),
        )
    }

    /// What each key for a type's id stands for, by the parts of the key around the id.
    pub fn for_type(&self, id: &str) -> IndexMap<(String, String), Resource> {
        let mut found = IndexMap::new();
        for mapping in &self.0 {
            for (key, value) in &mapping.values {
                let Some((start, end)) = key.split_once(id) else { continue };
                let is_shown = ["image.", "color."].iter().any(|kind| start.starts_with(kind));
                if is_shown && (end.is_empty() || end.starts_with('.')) {
                    found.extend(
                        mapping.resource(value).map(|it| ((start.to_owned(), end.to_owned()), it)),
                    );
                }
            }
        }
        found
    }
}

impl Mapping {
    fn resource(&self, value: &str) -> Option<Resource> {
        let aliases = std::iter::successors(Some(value), |it| {
            Some(self.values.get(it.strip_prefix("resource:")?)?.as_str())
        });
        let value = aliases.take(self.values.len() + 1).last()?;
        if value.starts_with("urn:") {
            return Some(Resource::Value(value.to_owned()));
        }
        let path = self.folder.join(value);
        let family = |path: &Path| {
            let name = self.files.name_of(path);
            name.split('.')
                .next()
                .unwrap_or_default()
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .to_owned()
        };
        let beside = self.files.list(path.parent()?).ok()?.into_iter();
        let alike = beside.filter(|other| {
            family(other) == family(&path) && other.extension() == path.extension()
        });
        let files = alike
            .filter_map(|it| Some((self.files.name_of(&it), self.files.read_whole(&it).ok()?)));
        self.files
            .is_file(&path)
            .then(|| Resource::Files(self.files.name_of(&path), files.collect()))
    }
}

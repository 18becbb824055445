//! Which ruleset among the page's files is being worked on, and what it is measured against.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Playground;
use crate::error::Error;
use crate::files::{Environment, FileSystem, Memory, is_yield_file};
use crate::formats;
use crate::load::{Loaded, Origin, builtin, manifest};

/// A ruleset is named by its path, or as `builtin:NAME`.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    root: String,
    /// What it is stacked on, if it does not find a base by itself.
    onto: Option<String>,
    data_path: Vec<PathBuf>,
    #[serde(skip)]
    pub is_for_map: bool,
}

pub fn origin(name: &str) -> Origin {
    match name.strip_prefix(builtin::PREFIX).and_then(builtin::builtin) {
        Some(builtin) => Origin::Builtin(builtin.name),
        None => Origin::Path(name.into()),
    }
}

impl Subject {
    pub fn environment(&self, files: Memory) -> Environment {
        Environment {
            is_for_map: self.is_for_map,
            ..Environment::new(Arc::new(files), self.data_path.clone())
        }
    }

    /// The ruleset, and the mods on it.
    pub fn stack(&self) -> (Origin, Vec<Origin>) {
        match &self.onto {
            Some(base) => (origin(base), vec![origin(&self.root)]),
            None => (origin(&self.root), Vec::new()),
        }
    }

    pub fn load(&self, files: Memory) -> Result<Loaded, Error> {
        let (ruleset, mods) = self.stack();
        Loaded::stacked_without_proofs(&ruleset, &mods, &self.environment(files))
    }
}

/// What changes are counted from.
pub struct Baseline {
    pub loaded: Loaded,
    pub title: String,
}

impl Playground {
    /// A mod's base. A ruleset that has none is measured against itself as it was opened.
    pub(super) fn new_baseline(&self, loaded: &Loaded) -> Option<Baseline> {
        if let Some(loaded) = loaded.base() {
            return Some(Baseline { title: title(&loaded), loaded });
        }
        if self.edits.is_empty() {
            return None;
        }
        let loaded = self.subject.load(self.opened.clone()).ok()?.sound().ok()?;
        Some(Baseline { title: format!("{} as it was opened", loaded.name()), loaded })
    }

    pub(super) fn baseline(&mut self, loaded: &Loaded) -> Option<Arc<Baseline>> {
        if self.baseline.is_none() {
            self.baseline = Some(self.new_baseline(loaded).map(Arc::new));
        }
        self.baseline.clone().flatten()
    }
}

pub fn title(loaded: &Loaded) -> String {
    loaded.manifest.page.title.clone().unwrap_or_else(|| loaded.name())
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Found {
    pub path: String,
    /// The game whose own files these are.
    game: Option<&'static str>,
}

/// Every ruleset and mod at or under some paths, the least deep first.
pub fn rulesets(under: &[String], files: &dyn FileSystem) -> Vec<Found> {
    let mut found = Vec::new();
    let mut level: Vec<PathBuf> = under.iter().map(PathBuf::from).collect();
    while !level.is_empty() {
        for path in std::mem::take(&mut level) {
            let game = formats::detect(&path, files).map(|format| format.title);
            if game.is_some() || is_ours(&path, files) {
                found.push(Found { path: files.shown(&path), game });
            } else if files.is_folder(&path) {
                level.extend(files.list(&path).unwrap_or_default());
            }
        }
    }
    found
}

fn is_ours(path: &Path, files: &dyn FileSystem) -> bool {
    (is_yield_file(path) && files.is_file(path)) || files.is_file(&path.join(manifest::FILE_NAME))
}

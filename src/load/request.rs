//! A ruleset and its mods, as they are named before anything is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loaded, Origin};
use crate::error::Error;
use crate::files::{Environment, Memory};

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub ruleset: Origin,
    pub mods: Vec<Origin>,
    /// Files to take no notice of, so that a folder with two rulesets can be read as the other.
    pub hidden: Vec<PathBuf>,
}

impl Request {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.ruleset).chain(&self.mods).filter_map(|origin| match origin {
            Origin::Path(path) => Some(path.as_path()),
            Origin::Builtin(_) | Origin::Text { .. } => None,
        })
    }

    pub fn load(&self, environment: &Environment) -> Result<Loaded, Error> {
        if self.hidden.is_empty() {
            return Loaded::new(&self.ruleset, &self.mods, environment);
        }
        let mut files = Memory::over(environment.files.clone());
        self.hidden.iter().for_each(|path| files.hide(path));
        let environment = Environment { files: Arc::new(files), ..environment.clone() };
        Loaded::new(&self.ruleset, &self.mods, &environment)
    }
}

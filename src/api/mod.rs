//! The public library. Whatever is public here is kept in every later release.

mod build;
mod reports;
mod rule;
mod situation;
mod value;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::error::{Error, NoValue};
pub use build::{Build, BuildOptions};
pub use reports::{Diff, Explanation, Report, RuleDiff, Step};
pub use rule::{CompiledRule, Evaluator, Rule};
pub use situation::{Input, Setting, Situation};
pub use value::{Number, Value};

use crate::analysis::words::{Words, find_definition};
use crate::diagnostic::Diagnostic;
use crate::diagram::Packing;
use crate::files::{Environment, Memory};
use crate::load::{Loaded, Origin};

/// Loads a ruleset with mods on it.
///
/// ```
/// let richer = "extends col1\npatch Terrain {\n name food\n plains 6\n}";
/// let ruleset = yieldc::Loader::new("col1").with_mod_source("richer", richer).load()?;
/// assert!(ruleset.check().is_empty());
/// # Ok::<(), yieldc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loader {
    ruleset: PathBuf,
    mods: Vec<Origin>,
    environment: Environment,
}

impl Loader {
    /// Starts from a built-in's name, a `.yield` file, or a folder of ours or of a game's.
    ///
    /// Write `builtin:col1` to be sure of the built-in whatever the working folder holds.
    pub fn new(ruleset: impl AsRef<Path>) -> Self {
        Loader {
            ruleset: ruleset.as_ref().to_owned(),
            mods: Vec::new(),
            environment: Environment::on_disk(&[]),
        }
    }

    /// Stacks a mod's file or folder on top.
    #[must_use]
    pub fn with_mod(mut self, path: impl AsRef<Path>) -> Self {
        self.mods.push(Origin::Path(path.as_ref().to_owned()));
        self
    }

    /// Stacks a mod's text on top. `name` stands for it in diagnostics.
    #[must_use]
    pub fn with_mod_source(mut self, name: &str, text: &str) -> Self {
        self.mods.push(Origin::Text { name: name.to_owned(), text: text.to_owned() });
        self
    }

    /// Adds a folder in which to look for a game's shared files.
    #[must_use]
    pub fn with_data_path(mut self, folder: impl AsRef<Path>) -> Self {
        self.environment.data_path.push(folder.as_ref().to_owned());
        self
    }

    /// Reads every path from these files, and none from the disk. A folder exists where a file is
    /// inside it.
    ///
    /// ```
    /// let files = [
    ///     ("richer/ruleset.toml", "name = \"Richer plains\""),
    ///     ("richer/mod.yield", "extends col1\npatch Terrain {\n name food\n plains 6\n}"),
    /// ];
    /// let ruleset = yieldc::Loader::new("richer").with_files(files).load()?;
    /// assert_eq!(ruleset.name(), "Richer plains");
    /// # Ok::<(), yieldc::Error>(())
    /// ```
    #[must_use]
    pub fn with_files(
        mut self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Self {
        let mut memory = Memory::default();
        for (path, bytes) in files {
            memory.insert(path.as_ref(), bytes.as_ref());
        }
        self.environment.files = Arc::new(memory);
        self
    }

    /// Reads and type-checks the stack. Its tests and lints are left to [`Ruleset::check`].
    pub fn load(&self) -> Result<Ruleset, Error> {
        let origin = Origin::named(&self.ruleset, &*self.environment.files)?;
        Ruleset::new(Loaded::new(&origin, &self.mods, &self.environment)?)
    }
}

/// A compiled ruleset. It is `Send + Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Ruleset(Arc<Shared>);

struct Shared {
    loaded: Loaded,
    packing: OnceLock<Packing>,
}

impl Ruleset {
    fn new(loaded: Loaded) -> Result<Self, Error> {
        Ok(Ruleset(Arc::new(Shared { loaded: loaded.sound()?, packing: OnceLock::new() })))
    }

    /// Loads a ruleset without mods; see [`Loader::new`].
    pub fn load(ruleset: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new(ruleset).load()
    }

    /// Compiles `.yield` text. `name` stands for it in diagnostics.
    pub fn from_source(name: &str, text: &str) -> Result<Self, Error> {
        let origin = Origin::Text { name: name.to_owned(), text: text.to_owned() };
        Ruleset::new(Loaded::new(&origin, &[], &Environment::on_disk(&[]))?)
    }

    /// Its name, with those of the mods stacked on it.
    pub fn name(&self) -> String {
        self.0.loaded.name()
    }

    /// Resolves the name of a rule or a let.
    pub fn rule(&self, name: &str) -> Result<Rule, Error> {
        let words = self.words(&[name]);
        let id = find_definition(self.program(), &words.words[0])
            .map_err(|finding| words.error([&finding]))?;
        Ok(Rule::new(self.clone(), id))
    }

    /// Runs the tests, proofs and lints, as `yieldc check` does. An empty list is a pass.
    pub fn check(&self) -> Vec<Diagnostic> {
        crate::analysis::check::check(&self.0.loaded).diagnostics
    }

    fn program(&self) -> &crate::model::Program {
        &self.0.loaded.program
    }

    fn packing(&self) -> &Packing {
        let program = self.program();
        self.0.packing.get_or_init(|| Packing::of(program, program.results().first().copied()))
    }

    fn words(&self, words: &[&str]) -> Words {
        Words::new(self.0.loaded.sources(), "settings", words)
    }

    #[inline]
    fn is(&self, other: &Ruleset) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Ruleset").field(&self.name()).finish()
    }
}

//! The games' own file formats. Each is one folder here and one line in [`FORMATS`].
//!
//! A reader builds a [`Tree`], which is printed as `.yield` text with a map back to the game's
//! files. That text is parsed like any other, so every command works on it, `import` only has to
//! save it, and diagnostics and explanations point into the modder's own files.

mod colonization;
mod freeciv;
mod freecol;
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
pub mod job;
pub mod tree;
mod unciv;

use std::path::{Path, PathBuf};

use self::job::{Built, Job};
use self::tree::Tree;
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::layering::Layer;
use crate::source::{Sources, Span};

/// The first that claims a path reads it.
const FORMATS: &[&dyn Format] = &[
    &freeciv::Freeciv, //
    &freecol::FreeCol,
    &unciv::Unciv,
    &colonization::Colonization,
];

#[cfg_attr(not(feature = "tools"), allow(dead_code))]
pub trait Format: std::fmt::Debug + Sync {
    /// The game's name.
    fn title(&self) -> &'static str;

    /// Whether a file or folder is in this format. It is asked often, so it only looks at names.
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool;

    /// What the ruleset or mod at a path is called.
    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        files.name_of(path)
    }

    /// The folder in which the ruleset or mod at a path keeps its rules.
    fn rules_folder(&self, path: &Path, _files: &dyn FileSystem) -> PathBuf {
        path.to_owned()
    }

    /// Whether its files are mods of a built-in, each a layer of its own. If not, the game merges
    /// mods into its own rules, and [`Format::read`] gets them all at once.
    fn extends_builtin(&self) -> bool {
        false
    }

    /// Where the game is usually installed, and where its own environment variable points.
    fn installed(&self, _files: &dyn FileSystem) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The folders in which the game keeps its rulesets, inside one that holds its data.
    fn shelves(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a path that is named alone builds on.
    fn base(&self, _path: &Path, _environment: &Environment) -> Base {
        Base::None
    }

    /// Reads rules and the mods on them, in order. Mistakes go to the reader's findings, and
    /// `whole` is the place for those that have no line.
    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error>;

    fn coverage(&self) -> Coverage;

    /// The built-in that describes the same engine. A mod of it can be built onto this format's files.
    fn builtin(&self) -> Option<&'static str> {
        None
    }

    /// Fits mods of that built-in to the names of `game`, which is now the first of the layers.
    fn adapt(&self, _game: job::Rules, _layers: &mut [Layer], _sources: &mut Sources) {}

    /// The changes that [`Format::build`] can make, in words that can follow "what can be built is".
    fn buildable(&self) -> &'static str {
        "nothing"
    }

    /// The settings under which a ported ruleset can be near its source, such as `rebels=0`.
    fn port_focus(&self) -> Vec<String> {
        Vec::new()
    }

    /// Writes the nearest thing to the wanted rules that the game can load. `reader` is for reading
    /// the game's files again; its findings are not shown.
    fn build(&self, _job: &Job, _reader: &mut Reader) -> Result<Built, Error> {
        Err(Error::Usage(format!("{}'s files can't be built", self.title())))
    }
}

pub enum Base {
    /// It stands alone.
    None,
    /// It is a mod of these rules, with these mods before it.
    Found { rules: PathBuf, mods: Vec<PathBuf> },
    /// It is a mod of rules that are not at hand.
    Missing { message: String, help: String },
}

/// How much of a game's files is read, in words that can follow "only" and "not".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    pub read: &'static str,
    pub not_read: &'static str,
}

/// The folders in which a ruleset is looked up by name, in order.
pub fn data_folders(environment: &Environment) -> Vec<PathBuf> {
    let installed = FORMATS.iter().flat_map(|format| format.installed(&*environment.files));
    let shelves = || std::iter::once(&"").chain(FORMATS.iter().flat_map(|format| format.shelves()));
    let roots = environment.data_path.iter().cloned().chain(installed);
    roots.flat_map(|root| shelves().map(move |shelf| root.join(shelf))).collect()
}

/// The format of a file or folder.
pub fn detect(path: &Path, files: &dyn FileSystem) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.claims(path, files))
}

/// What `build` can build onto.
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
pub fn build_targets() -> String {
    let titles: Vec<&str> = FORMATS.iter().map(|format| format.title()).collect();
    format!("the rules of {}", crate::diagnostic::short_list(&titles, FORMATS.len(), "or"))
}

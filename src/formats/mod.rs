//! The games' own file formats. Each is one folder here and one line in [`FORMATS`].
//!
//! A reader builds a [`Tree`], which is printed as `.yield` text with a map back to the game's
//! files. That text is parsed like any other, so every command works on it, `import` only has to
//! save it, and diagnostics and explanations point into the modder's own files.

pub mod amend;
mod civ5;
mod colonization;
pub mod emit;
mod freeciv;
mod freecol;
pub mod maps;
pub mod tree;
mod unciv;

use std::path::{Path, PathBuf};

use self::amend::Amender;
use self::emit::BackEnd;
use self::maps::{Fault, SavedGame};
use self::tree::Tree;
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::model::Bindings;
use crate::objects::edits::{Describer, Generic};
use crate::objects::{Choices, Objects};
use crate::source::{File, Span};

/// The first that claims a path reads it.
const FORMATS: [&Format; 5] =
    [&freeciv::FORMAT, &freecol::FORMAT, &unciv::FORMAT, &colonization::FORMAT, &civ5::FORMAT];

#[derive(Debug)]
pub struct Format {
    /// The game's name.
    pub title: &'static str,
    pub coverage: Coverage,
    pub reader: &'static dyn GameReader,
    /// `None` if a mod can change nothing but cells.
    pub amender: Option<&'static dyn Amender>,
    pub back_end: &'static dyn BackEnd,
}

/// Finds a game's files, and reads them.
pub trait GameReader: std::fmt::Debug + Sync {
    /// Whether a file or folder is in this format. It is asked often, so it only looks at names.
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool;

    /// What the ruleset or mod at a path is called.
    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        files.name_of(path)
    }

    /// The whole of a ruleset or mod that may be named by one of its files.
    fn folder(&self, path: &Path, _files: &dyn FileSystem) -> PathBuf {
        path.to_owned()
    }

    /// The folder in which the ruleset or mod at a path keeps its rules.
    fn rules_folder(&self, path: &Path, _files: &dyn FileSystem) -> PathBuf {
        path.to_owned()
    }

    /// Whether its files are mods of a built-in, each a layer of its own. If not, the game merges
    /// mods into its own rules, and [`GameReader::read`] gets them all at once.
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

    /// The game's own rules on the data path or where it is installed, if it has just one set of them.
    fn own_rules(&self, _environment: &Environment) -> Option<PathBuf> {
        None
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

    /// The members, after their types, that the rules would have if a tile depended on them.
    fn unlisted_members(&self, _bindings: &Bindings) -> Vec<[String; 2]> {
        Vec::new()
    }

    /// Checks all that no tile depends on, and reads the files that hold nothing else. The reader
    /// comes with the sources and the findings of [`GameReader::read`]. Gives all the objects, if
    /// it has read more.
    fn check(&self, _read: &Read, _reader: &mut Reader) -> Result<Option<Objects>, Error> {
        Ok(None)
    }

    /// Reads the files that no tile depends on, without checking them. `None` if there are none.
    fn read_rest(&self, _read: &Read, _reader: &mut Reader) -> Result<Option<Rest>, Error> {
        Ok(None)
    }

    /// What can be written at a place in one of its files, which may be half typed. There are no
    /// objects if too little of the files could be read.
    fn choices(&self, _objects: Option<&Objects>, _file: &File, _offset: usize) -> Option<Choices> {
        None
    }

    fn describer(&self) -> &'static dyn Describer {
        &Generic
    }

    /// The folder of a ruleset or a mod that holds its translations.
    fn translations(&self, _path: &Path, _files: &dyn FileSystem) -> Option<PathBuf> {
        None
    }

    /// The file among the translations that lists pictures and sounds.
    fn art_list(&self) -> Option<&'static str> {
        None
    }

    /// The scripts of a ruleset or a mod, which are compared but not read.
    fn scripts(&self, path: &Path, files: &dyn FileSystem) -> Vec<PathBuf> {
        files.ending_in(path, "lua")
    }

    /// Reads a saved game or a map that has been unpacked. `None` if it is not this game's.
    fn read_map(&self, _bytes: &[u8]) -> Option<Result<Box<dyn SavedGame>, Fault>> {
        None
    }

    /// What is checked of its files, if that is not all of their rules.
    fn checked_part(&self) -> Option<&'static str> {
        None
    }
}

/// What [`GameReader::read`] was given, and the objects that it found.
pub struct Read<'a> {
    pub rules: &'a Path,
    pub mods: &'a [PathBuf],
    pub whole: Span,
    pub objects: &'a Objects,
    /// If not, it may pass over what the installed game supplies and the ruleset can't break.
    pub needs_every_object: bool,
}

pub struct Rest {
    /// With those that were read before.
    pub objects: Objects,
    /// A file of the installed game's that was passed over, with all that it includes.
    pub skipped: Option<PathBuf>,
}

pub enum Base {
    /// It stands alone.
    None,
    /// It is a mod of these rules, with these mods before it.
    Found { rules: PathBuf, mods: Vec<PathBuf> },
    /// It is a mod of rules that are not at hand.
    Missing { message: String, help: String },
}

/// How much of a game's files becomes rules, in words that can follow "only" and "not".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    pub read: &'static str,
    pub not_read: &'static str,
}

/// The folders in which a ruleset is looked up by name, in order.
pub fn data_folders(environment: &Environment) -> Vec<PathBuf> {
    let installed = FORMATS.iter().flat_map(|format| format.reader.installed(&*environment.files));
    let shelves =
        || std::iter::once(&"").chain(FORMATS.iter().flat_map(|format| format.reader.shelves()));
    let roots = environment.data_path.iter().cloned().chain(installed);
    roots.flat_map(|root| shelves().map(move |shelf| root.join(shelf))).collect()
}

/// The format of a file or folder.
pub fn detect(path: &Path, files: &dyn FileSystem) -> Option<&'static Format> {
    FORMATS.into_iter().find(|format| format.reader.claims(path, files))
}

/// The format that a mod of a built-in can be built for.
pub fn for_builtin(name: &str) -> Option<&'static Format> {
    FORMATS.into_iter().find(|format| format.back_end.builtin() == Some(name))
}

/// What `build` can build onto.
pub fn build_targets() -> String {
    let titles: Vec<&str> = FORMATS.iter().map(|format| format.title).collect();
    format!("the rules of {}", crate::diagnostic::short_list(&titles, FORMATS.len(), "or"))
}

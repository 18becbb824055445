//! What a back end is asked to build, what it gives back, and what the back ends share.
//!
//! A back end writes the nearest thing that its game can say. It sees compiled rules, their
//! bindings and the game's objects, and no source text. It proves nothing: its files are read back
//! and compared with the source, and its caveats are shown only if the two differ.

mod cases;
mod caveats;
mod changes;
mod clauses;
mod slot_tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::cases::{Case, Cases, Obstacle};
pub use self::caveats::{Caveats, Unit, cannot_express};
pub use self::changes::{CellChange, Changes, Content, NewMember, Placed, StageChange};
pub use self::clauses::{Clause, through_lets};
pub use self::slot_tests::{Bounds, Test, conjunction, test_of, without};
use crate::diagnostic::Finding;
use crate::error::Error;
use crate::files::Environment;
use crate::layering::Layer;
use crate::model::Program;
use crate::objects::Objects;
use crate::source::Span;

pub trait BackEnd: std::fmt::Debug + Sync {
    /// The changes that it can make, in words that can follow "what can be built is".
    fn buildable(&self) -> &'static str;

    fn build(&self, job: &Job) -> Result<Built, Refusal>;

    /// The built-in that describes the same engine. A mod of it can be built onto the game's files.
    fn builtin(&self) -> Option<&'static str> {
        None
    }

    /// Source that adds to the game's rules those of the built-in's names that the mods use.
    fn bridge(&self, _game: &Program, _mods: &[Layer]) -> Option<String> {
        None
    }

    /// Fits mods of the built-in to the names of `game`, which is now the first of the layers.
    fn adapt(&self, _game: &Program, _layers: &mut [Layer]) {}

    /// The settings under which a ported ruleset can be near its source, such as `rebels=0`.
    fn port_focus(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// What is wanted is the game's own rules with a mod on them.
    Mod,
    /// What is wanted is a whole ruleset that shares only some names with the game's.
    Port,
}

pub struct Job<'a> {
    pub task: Task,
    /// The mod's name and its description. Both are the user's own text.
    pub name: &'a str,
    pub description: Option<&'a str>,
    /// The name of the folder that the files will be in.
    pub folder: &'a str,
    pub game: GameFiles<'a>,
    /// What those files hold, and what they compute.
    pub objects: &'a Objects,
    pub onto: &'a Program,
    pub wanted: &'a Program,
    /// Whether the mod's author knows the built-in's names, and not the game's.
    pub is_of_builtin: bool,
    pub changes: Changes<'a>,
}

/// The files that are built onto. Only a format's `files` opens them, to make a copy.
pub struct GameFiles<'a> {
    pub rules: &'a Path,
    pub mods: &'a [PathBuf],
    /// What the game calls the rules, and then each mod.
    pub names: Vec<String>,
    /// The place for what is wrong with them as a whole.
    pub whole: Span,
    pub environment: &'a Environment,
}

/// How the game takes in what was built.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// The folder is a whole ruleset.
    Ruleset,
    /// The folder is a mod, which is loaded after the files that it was built onto.
    Mod,
    /// This file of the folder takes the place of the one that it was built onto.
    File(PathBuf),
}

pub struct Built {
    /// By path inside the folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub entry: Entry,
    /// The lines of the wanted ruleset that were left out, or may not have come out exactly.
    pub caveats: Vec<Finding>,
    /// The lines that also change something in the game which is not compared. Any one of them
    /// keeps the build from being proved.
    pub side_effects: Vec<Finding>,
    /// The steps that install it and start the game. `{DIR}` stands for the folder's path, quoted
    /// for a shell.
    pub instructions: Vec<String>,
}

/// Why not even the nearest thing was built.
pub enum Refusal {
    Error(Error),
    /// A mistake in the game's files.
    Finding(Finding),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Refusal::Error(error)
    }
}

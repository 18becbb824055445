//! What a format is asked to build, and what it gives back.
//!
//! A format writes the nearest thing that its game can say. It proves nothing: its files are read
//! back and compared with the source, and its doubts are shown only if the two differ.

mod cases;
mod changes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::cases::{Case, Cases, Obstacle, Test};
pub use self::changes::{Cell, CellChange, Changes, NewMember, Placed, Requirement, StageChange};
use crate::diagnostic::{Code, Finding};
use crate::model::Program;
use crate::source::{Sources, Span};

/// A compiled ruleset, with the text that its spans point into.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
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
    /// The game's files, as [`super::Format::read`] was given them.
    pub rules: &'a Path,
    pub mods: &'a [PathBuf],
    /// What those files compute.
    pub onto: Rules<'a>,
    pub wanted: Rules<'a>,
    pub changes: Changes<'a>,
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
    pub doubts: Vec<Finding>,
    /// The lines that also change something in the game which is not compared. Any one of them
    /// keeps the build from being proved.
    pub side_effects: Vec<Finding>,
    /// The steps that install it and start the game. `{DIR}` stands for the folder's path, quoted
    /// for a shell.
    pub instructions: Vec<String>,
}

/// A doubt: `what` the game can't express, `why` not, and what would work `instead`.
pub fn doubt(game: &str, place: Span, what: &str, why: &str, instead: &str) -> Finding {
    Finding::new(Code::CannotBuild, place, format!("{game} can't express {what}"))
        .note(why)
        .help(instead)
}

//! Finds a ruleset's files, reads their sections as objects, and edits a copy of them.

pub mod conflicts;
pub mod copy;
pub mod data_path;
pub mod dialect;
pub mod editor;
pub mod folder;
pub mod objects;
pub mod printing;
pub mod syntax;

use std::sync::LazyLock;

use crate::formats::tree::engine;
use crate::objects::Schema;

/// The bytes of the longest name that the server keeps whole.
pub const LONGEST_NAME: usize = 47;

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::embedded(
        &[engine!("freeciv", "schema.toml"), engine!("freeciv", "words.toml")].concat(),
    )
});

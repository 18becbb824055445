//! Finds a ruleset's files, and reads their sections as objects.

pub mod conflicts;
pub mod data_path;
pub mod dialect;
pub mod folder;
pub mod objects;
pub mod syntax;

use std::sync::LazyLock;

use crate::formats::tree::engine;
use crate::objects::Schema;

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::embedded(
        &[engine!("freeciv", "schema.toml"), engine!("freeciv", "words.toml")].concat(),
    )
});

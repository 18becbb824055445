//! Merges a rule set and its mods, as the rules' own version of the game does.

mod conflicts;
pub mod elements;
pub mod kinds;
pub mod limits;
pub mod loading;
mod merge;
pub mod options;
pub mod packages;
mod survey;
mod xml;

use std::sync::LazyLock;

use crate::formats::tree::engine;
use crate::objects::Schema;

pub static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::embedded(engine!("freecol", "schema.toml")));

//! A ruleset's files, read and merged as the game does it.

mod conflicts;
mod escapes;
pub mod filter;
pub mod folders;
pub mod json;
mod loading;
pub mod merge;
mod options;
pub mod stats;
pub mod unique;

use std::sync::LazyLock;

use crate::formats::tree::engine;
use crate::objects::Schema;

pub static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::embedded(engine!("unciv", "schema.toml")));

//! A ruleset's files, read and merged as the game does it.

mod conflicts;
pub mod copy;
mod editor;
mod escapes;
pub mod filter;
pub mod folders;
pub mod forms;
pub mod json;
mod loading;
pub mod merge;
pub mod options;
pub mod stats;
pub mod strict;
pub mod unique;
pub mod units;
pub mod wordings;

use std::sync::LazyLock;

pub use self::loading::{GLOBAL_UNIQUES, TECH_COLUMN};
use crate::formats::tree::engine;
use crate::objects::Schema;

pub static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::embedded(engine!("unciv", "schema.toml")));

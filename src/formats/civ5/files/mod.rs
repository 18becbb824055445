//! Builds the game's database as the game does, and gives its rows as objects.

mod applier;
mod assets;
mod cache;
mod database;
mod failure;
pub mod installed;
mod journal;
mod loading;
pub mod manifest;
mod misses;
mod order;
mod snapshot;
pub mod sql;
mod tables;
pub mod updates;
pub mod xml;

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

pub use self::database::quoted;
pub use self::loading::{Game, read};
pub use self::tables::{MODS, TAG, TRIGGERS, is_table};
use crate::objects::embedded;

/// `rulesets/engines/civ5/loading.toml` says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loading {
    core: Vec<String>,
    pub rules_pack: String,
    packaged: Vec<String>,
    languages: Vec<String>,
    partial: Vec<String>,
    last_steps: Vec<String>,
    pub yields: usize,
    functions: Vec<String>,
    nothing: Vec<String>,
    without_references: Vec<String>,
    references: IndexMap<String, String>,
    pub shown_only: IndexMap<String, String>,
    pub unread: IndexMap<String, String>,
}

pub static LOADING: LazyLock<Loading> =
    LazyLock::new(|| embedded(include_str!("../../../../rulesets/engines/civ5/loading.toml")));

impl Loading {
    /// Whether a table holds text, art or sound, so that a row which it lacks may well be in the game.
    pub fn is_partial(&self, table: &str) -> bool {
        let starts = |start: &String| {
            table.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        self.partial.iter().any(starts)
    }

    /// The table that a name such as `Techs` stands for, going by the column `TechType`.
    fn table_meant(&self, name: &str) -> Option<&str> {
        self.references.get(&format!("{}Type", name.strip_suffix('s')?)).map(String::as_str)
    }

    pub fn means_nothing(&self, name: &str) -> bool {
        name.starts_with("NO_") || self.nothing.iter().any(|word| word.eq_ignore_ascii_case(name))
    }
}

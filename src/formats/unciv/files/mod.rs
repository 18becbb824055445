//! A ruleset's files, read and merged as the game does it. Every object keeps its JSON.

mod conflicts;
mod fields;
pub mod filter;
pub mod folders;
pub mod json;
mod loading;
pub mod objects;
mod rules;
pub mod stats;
mod text;
pub mod unique;

pub use rules::Rules;
pub use text::Text;

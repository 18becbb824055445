//! Merges a rule set and its mods, as the rules' own version of the game does.

pub mod attributes;
pub mod checks;
pub mod conflicts;
pub mod features;
pub mod limits;
pub mod loading;
pub mod merge;
pub mod options;
pub mod packages;
pub mod shapes;
pub mod specification;
pub mod survey;
pub mod xml;

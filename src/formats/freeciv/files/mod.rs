//! Finds a ruleset's files, and reads their sections.

pub mod conflicts;
pub mod data_path;
pub mod dialect;
pub mod folder;
pub mod log;
pub mod syntax;
pub mod words;

//! Words and draws what the analyses found. Nothing here prints; the command line does.

pub mod best;
pub mod build;
pub mod cells;
pub mod compare;
pub mod diff;
mod document;
pub mod escape;
pub mod eval;
pub mod findings;
#[cfg(feature = "cli")]
pub mod fit;
pub mod grid;
pub mod html;
mod json;
pub mod plan;
#[cfg(feature = "cli")]
pub mod sarif;
pub mod show;
#[cfg(feature = "cli")]
pub mod verify;
pub mod words;

pub use document::{Document, Table};
pub use json::{
    Data, Datum, Place, json_input, json_location, json_number, json_settings, json_value, to_json,
};

/// A command's result, ready for any format.
pub struct Report {
    pub document: Document,
    /// For CSV, if the document's first table would not serve.
    pub flat: Option<Table>,
    pub json: serde_json::Value,
}

/// Digits in groups of three.
pub fn with_commas(count: &impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<&str> =
        digits.as_bytes().rchunks(3).rev().filter_map(|group| str::from_utf8(group).ok()).collect();
    groups.join(",")
}

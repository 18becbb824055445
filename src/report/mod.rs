//! Words and draws what the analyses found. Nothing here prints; the command line does.

#[cfg(feature = "cli")]
pub mod best;
pub mod build;
#[cfg(feature = "cli")]
pub mod cells;
#[cfg(feature = "cli")]
pub mod check;
#[cfg(feature = "cli")]
pub mod compare;
#[cfg(feature = "cli")]
pub mod departures;
pub mod diff;
mod document;
pub mod escape;
#[cfg(feature = "cli")]
pub mod eval;
#[cfg(feature = "cli")]
pub mod fields;
pub mod findings;
#[cfg(feature = "cli")]
pub mod fit;
#[cfg(feature = "cli")]
pub mod grid;
pub mod html;
mod json;
#[cfg(any(feature = "cli", feature = "playground"))]
pub mod map;
pub mod notes;
#[cfg(feature = "cli")]
pub mod plan;
#[cfg(feature = "cli")]
pub mod sarif;
#[cfg(feature = "cli")]
pub mod show;
#[cfg(feature = "cli")]
pub mod timeline;
#[cfg(feature = "cli")]
pub mod verify;
pub mod words;

pub use document::{Document, Table};
#[cfg(feature = "cli")]
pub use json::{Data, json_input, json_settings};
pub use json::{Datum, Place, json_location, json_number, json_value, to_json};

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

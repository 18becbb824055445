//! The result of `diff`.

mod causes;
mod data;
mod inputs;
mod text;
mod words;

pub use text::document;
pub use words::group_sentence;

use super::Report;
use crate::analysis::diff::Comparison;
use crate::formats::Coverage;

/// How much to say, and what to say of the files behind the two sides.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub is_full: bool,
    pub coverage: Option<Coverage>,
}

pub fn report(comparison: &Comparison, style: Style) -> Report {
    Report {
        document: document(comparison, style),
        flat: Some(data::flat(comparison)),
        json: super::to_json(&data::DiffJson::new(comparison, style.coverage)),
    }
}

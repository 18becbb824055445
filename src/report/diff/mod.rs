//! The result of `diff`.

mod causes;
mod data;
mod inputs;
mod text;
mod words;

pub use data::DiffJson;
pub use text::differences;
pub use text::document;
pub use words::group_sentence;
pub use words::share;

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

/// For a ruleset that has no earlier version to be compared with.
pub fn without_past(reason: &str) -> Report {
    #[derive(serde::Serialize)]
    struct Json<'a> {
        identical: bool,
        not_compared: &'a str,
    }
    let (mut document, mut flat) = (super::Document::default(), super::Table::new(data::HEADER));
    document.text(reason);
    flat.rows.push(["not_compared", "", reason, "", ""].map(str::to_owned).to_vec());
    let json = Json { identical: false, not_compared: reason };
    Report { document, flat: Some(flat), json: super::to_json(&json) }
}

//! Quick fixes.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Fix, Location};
use crate::source::File;

pub struct QuickFix<'a> {
    pub title: String,
    pub place: &'a Location,
    pub replacement: &'a str,
    pub mends: &'a Diagnostic,
}

/// The fixes of the diagnostics on the lines that a range of a file touches.
pub fn quick_fixes<'a>(
    diagnostics: &'a [Diagnostic],
    file: &File,
    range: Range<usize>,
) -> Vec<QuickFix<'a>> {
    let (first, last) = (file.line_index(range.start) + 1, file.line_index(range.end) + 1);
    let is_here = |diagnostic: &&Diagnostic| {
        let at = &diagnostic.location;
        at.source.name == file.name && at.line() <= last && first <= at.end().0
    };
    let fix = |mends: &'a Diagnostic| {
        let Fix { place, replacement, .. } = mends.fix.as_ref()?;
        let title = if replacement.is_empty() {
            format!("Remove `{}`", place.text())
        } else {
            format!("Change to `{replacement}`")
        };
        Some(QuickFix { title, place, replacement, mends })
    };
    diagnostics.iter().filter(is_here).filter_map(fix).collect()
}

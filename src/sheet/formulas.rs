//! Keeps users' text from becoming a spreadsheet's formula.

use std::borrow::Cow;

#[inline]
pub fn may_be_formula(cell: &[u8]) -> bool {
    matches!(cell.first(), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b' '))
}

/// Puts a `'` before text that a spreadsheet would run. Numbers stay numbers.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let body = text.trim_start();
    let is_number = || {
        body[1..].trim_end().bytes().all(|byte| byte.is_ascii_digit() || b".,/%".contains(&byte))
    };
    let runs = body.starts_with(['=', '@']) || (body.starts_with(['+', '-']) && !is_number());
    if runs { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}

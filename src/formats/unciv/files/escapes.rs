//! The backslashes in a JSON string.

use crate::diagnostic::{Code, Finding};
use crate::objects::{Escape, Text};
use crate::source::Span;

/// The character that follows a backslash stands for, and the bytes that say so.
fn escaped(rest: &str) -> Option<(char, usize)> {
    let plain = match rest.chars().next()? {
        'u' => {
            let code = u32::from_str_radix(rest.get(1..5)?, 16).ok()?;
            return Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 5));
        }
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        same @ ('"' | '\\' | '/') => same,
        _ => return None,
    };
    Some((plain, 1))
}

/// `written` is what `span` holds.
pub fn unescape(written: &str, span: Span) -> Result<Text, Finding> {
    let (mut text, mut escapes, mut rest) = (String::new(), Vec::new(), written);
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        rest = after;
        if after.is_empty() {
            break;
        }
        let Some((character, length)) = escaped(after) else {
            let start = span.range().end - after.len() - 1;
            return Err(bad_escape(Span::new(span.file, start..start + 1), after));
        };
        text.push(character);
        escapes.push(Escape { end: text.len(), extra_bytes: 1 + length - character.len_utf8() });
        rest = &after[length..];
    }
    text.push_str(rest);
    Ok(Text::with_escapes(text, span, escapes))
}

fn bad_escape(backslash: Span, after: &str) -> Finding {
    let finding = Finding::new(Code::GameSyntax, backslash, "the game knows no such escape");
    if after.starts_with('\'') {
        return finding
            .help("an apostrophe needs no backslash; remove it")
            .certain_fix(backslash, "");
    }
    finding.help(r#"the escapes are \", \\, \/, \n, \t, \r, \b, \f, and \u with four hex digits"#)
}

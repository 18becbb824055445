//! The pass before parsing: blanks comments, joins the lines of one statement, and limits nesting.
//!
//! Its output has the same length as its input, so every offset stays true.

use std::ops::Range;

use crate::diagnostic::Finding;
use crate::limits;
use crate::source::{FileId, Span, comment_start};

pub const DECLARATION_WORDS: [&str; 16] = [
    "extends", "enum", "table", "columns", "input", "let", "rule", "never", "action", "expect",
    "always", "patch", "add", "replace", "remove", "unusual",
];

/// Words after which the parser goes one level deeper without a bracket.
const NESTING_WORDS: [&str; 5] = ["if", "with", "sum", "best", "match"];

pub struct Prepared {
    pub text: String,
    /// Each comment, after its `#`.
    pub comments: Vec<Range<usize>>,
}

struct Open {
    bracket: u8,
    /// Line ends directly inside it. They are blanked only once it closes, so that an unclosed
    /// bracket spoils one line and not the rest of the file.
    line_ends: Vec<usize>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn prepare(file: FileId, text: &str) -> Result<Prepared, Finding> {
    let mut bytes = text.as_bytes().to_vec();
    let mut comments = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    // The indent of the top-level statement being read, and where its code ends so far.
    let mut statement: Option<(usize, usize)> = None;
    let mut next = 0;
    for line in text.split('\n') {
        let start = next;
        let end = start + line.len();
        next = end + 1;
        let code = &line[..comment_start(line).unwrap_or(line.len())];
        if code.len() < line.len() {
            comments.push(start + code.len() + 1..end);
            bytes[start + code.len()..end].fill(b' ');
        }
        let body = code.trim_start_matches([' ', '\t']);
        if !body.is_empty() {
            let indent = code.len() - body.len();
            let first = body.split([' ', '\t']).next().unwrap_or_default();
            let declares = DECLARATION_WORDS.contains(&first) || first.ends_with(':');
            if declares
                && indent == 0
                && !["never", "unusual", "add", "replace", "remove"].contains(&first)
                && !first.ends_with(':')
            {
                open.clear();
            }
            let continued = statement.filter(|&(outer, ended)| {
                let deeper = indent > outer && !declares && bytes[ended - 1] != b'}';
                !open.is_empty() || deeper || ["then", "else", "and", "or"].contains(&first)
            });
            if let Some((_, ended)) = continued
                && open.is_empty()
            {
                bytes[ended..start].fill(b' ');
            }
            let code_end = start + code.trim_end_matches([' ', '\t']).len();
            statement = Some((continued.map_or(indent, |(outer, _)| outer), code_end));
            match_brackets(&mut bytes, start..code_end, &mut open).map_err(|at| {
                Finding::over_limit(
                    Span::new(file, at..at + 1),
                    "brackets are nested too deeply",
                    limits::NESTING,
                )
            })?;
        }
        if let Some(inner) =
            open.last_mut().filter(|inner| inner.bracket != b'{' && end < text.len())
        {
            inner.line_ends.push(end);
        }
    }
    // Only whole characters were blanked, so nothing is lost here.
    let text = String::from_utf8_lossy(&bytes).into_owned();
    limit_keyword_nesting(file, &text)?;
    Ok(Prepared { text, comments })
}

/// Fails with the offset of the bracket that goes too deep.
fn match_brackets(bytes: &mut [u8], line: Range<usize>, open: &mut Vec<Open>) -> Result<(), usize> {
    let mut in_string = false;
    for at in line {
        match bytes[at] {
            b'"' => in_string = !in_string,
            _ if in_string => {}
            bracket @ (b'(' | b'[' | b'{') => {
                if open.len() == limits::NESTING {
                    return Err(at);
                }
                open.push(Open { bracket, line_ends: Vec::new() });
            }
            b'}' => {
                open.truncate(open.iter().rposition(|inner| inner.bracket == b'{').unwrap_or(0))
            }
            b')' | b']' => {
                if let Some(inner) = open.pop_if(|inner| inner.bracket != b'{') {
                    inner.line_ends.into_iter().for_each(|end| bytes[end] = b' ');
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn limit_keyword_nesting(file: FileId, text: &str) -> Result<(), Finding> {
    let mut start = 0;
    for line in text.split('\n') {
        let too_many = line.len() > limits::EXPRESSION_DEPTH
            && words(line).filter(|word| NESTING_WORDS.contains(word)).count()
                > limits::EXPRESSION_DEPTH;
        if too_many {
            return Err(super::too_deep(Span::new(file, start..start)));
        }
        start += line.len() + 1;
    }
    Ok(())
}

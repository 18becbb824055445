//! Characters that can't be part of the language, and the ones that they stand in for.

use crate::diagnostic::{Code, Finding};
use crate::source::{FileId, Span};

/// Characters that word processors and web pages put in place of the ones that belong.
const LOOKALIKES: [(&str, &str, &str); 12] = [
    ("“”„‟«»", "a curly quote", "\""),
    ("‘’‚", "a curly single quote", "\""),
    ("×✕✖", "a multiplication sign", "x"),
    ("−", "a Unicode minus sign", "-"),
    ("–—‐‑", "a dash", "-"),
    ("\u{a0}\u{202f}\u{2007}", "a no-break space", " "),
    ("\u{2002}\u{2003}\u{2009}\u{3000}", "a typographic space", " "),
    ("\u{200b}\u{200c}\u{200d}\u{feff}\u{2060}\u{ad}", "an invisible character", ""),
    ("≤", "a less-or-equal sign", "<="),
    ("≥", "a greater-or-equal sign", ">="),
    ("≠", "a not-equal sign", "!="),
    ("÷", "a division sign", "/"),
];

/// Names the first character outside quotes that can't be part of the language.
pub fn stray_character(file: FileId, start: usize, text: &str) -> Option<Finding> {
    let mut in_string = false;
    let (at, stray) = text.char_indices().find(|&(_, c)| {
        in_string ^= c == '"';
        !in_string
            && ((!c.is_ascii() && !c.is_alphanumeric())
                || (c.is_control() && c != '\n' && c != '\t'))
    })?;
    let span = Span::new(file, start + at..start + at + stray.len_utf8());
    let code_point = format!("U+{:04X}", u32::from(stray));
    let shown = if stray.is_whitespace() || stray.is_control() {
        code_point
    } else {
        format!("`{stray}`, {code_point}")
    };
    let Some((_, what, plain)) =
        LOOKALIKES.iter().find(|(characters, ..)| characters.contains(stray))
    else {
        let finding = Finding::new(
            Code::StrayCharacter,
            span,
            format!("this character ({shown}) has no meaning here"),
        );
        return Some(finding.help("remove it, or put it in a comment or in quotes"));
    };
    let finding = Finding::new(Code::StrayCharacter, span, format!("this is {what} ({shown})"))
        .certain_fix(span, *plain);
    Some(match *plain {
        "" => finding.help("delete it"),
        " " => finding.help("type an ordinary space in its place"),
        "x" => finding.help("type the letter `x` in a stage, or `*` in an expression"),
        _ => finding.help(format!("type `{plain}` in its place")),
    })
}

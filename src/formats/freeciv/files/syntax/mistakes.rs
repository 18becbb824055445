//! What to say of text that the server can't read, or reads in a way that few would expect.

use crate::diagnostic::{Advice, Code, Finding, printable};
use crate::formats::freeciv::files::data_path::Missing;
use crate::source::Span;
use crate::syntax::stray_character;

/// The characters of a value or a name that a message repeats.
const SHOWN: usize = 60;

fn stray(span: Span, text: &str) -> Option<Finding> {
    let code = text.split([';', '#']).next().unwrap_or_default();
    stray_character(span.file, span.range().start, code)
}

/// A whole line, or what is left of one.
pub fn unreadable(span: Span, text: &str) -> Finding {
    let error = |message: &str| Finding::new(Code::GameSyntax, span, message);
    let code = text.split([';', '#']).next().unwrap_or_default().trim_end();
    if let Some(finding) = stray(span, text) {
        finding
    } else if text.replace("\\\"", "").matches('"').count() % 2 == 1 {
        error("a quote is missing on this line").help("put a `\"` at both ends of each text")
    } else if text.starts_with(['[', '*']) {
        error("this section heading or include can't be read")
            .help("write `[name]` or `*include \"path\"` alone, at the very start of the line")
    } else if code.ends_with(['=', ',']) {
        error("a value is missing at the end of this line")
            .help("add the value, or remove the comma")
    } else if code == "}" {
        error("there is no table for this `}` to close").help("remove it, or add the table's `{`")
    } else {
        error("this line can't be read")
            .help("write `key = value`, with commas between values and text in double quotes")
    }
}

pub fn unquoted(span: Span, text: &str) -> Finding {
    if text.is_empty() {
        return Finding::new(Code::GameSyntax, span, "a value is missing before this comma")
            .help("add the value, or remove the comma");
    }
    stray(span, text).unwrap_or_else(|| {
        let message = format!("`{}` is not in double quotes", printable(text, SHOWN));
        let finding = Finding::new(Code::GameSyntax, span, message);
        if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            return finding.help("write a number in digits alone, or put text in double quotes");
        }
        let quoted = format!("\"{}\"", text.trim_matches('\''));
        finding.help(format!("write `{}`", printable(&quoted, SHOWN))).fix(span, quoted)
    })
}

/// Whether the server takes this as a section's or a key's name.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.,-[]".contains(c))
}

pub fn bad_name(span: Span, name: &str, noun: &str) -> Finding {
    let message = format!("the server drops this {noun}, since it can't take the name");
    let plain = Finding::new(Code::GameSyntax, span, message)
        .help("use only the letters A to Z, digits and `_`");
    if noun == "key" { stray(span, name).unwrap_or(plain) } else { plain }
}

pub fn words_after_key(span: Span, key: &str) -> Finding {
    let message = format!("the server reads only `{}` as the key", printable(key, SHOWN));
    Finding::new(Code::GameQuirk, span, message)
        .label("it passes over this")
        .help("write the key as one word")
}

pub fn open_bracket(span: Span) -> Finding {
    let end = span.range().end;
    Finding::new(Code::GameQuirk, span, "this `_(` has no `)`")
        .note("the server reads the text all the same")
        .help("add `)` directly after the closing quote")
        .certain_fix(Span::new(span.file, end..end), ")")
}

pub fn lost_line(span: Span) -> Finding {
    Finding::new(Code::GameQuirk, span, "the server loses a last line that has no line end")
        .help("press Enter after it")
}

pub fn lost_ending(span: Span) -> Finding {
    Finding::new(Code::GameSyntax, span, "the server loses this last line, which has no line end")
        .label("so what it closes is left open")
        .help("press Enter after it")
}

pub fn byte_order_mark(span: Span) -> Finding {
    Finding::new(Code::GameSyntax, span, "this file starts with a byte order mark")
        .help("save it as UTF-8 without one, which Notepad calls plain \"UTF-8\"")
}

pub fn set_twice(place: Span, first: Span, key: &str) -> Finding {
    Finding::new(Code::GameSyntax, place, format!("`{key}` is set twice in this section"))
        .also(first, "first set here")
        .help("keep one of them")
}

pub fn missing_file(span: Span, name: &str, missing: &Missing) -> Finding {
    let name_folder = |data: &str| -> String {
        let how = "with `--data-path` or FREECIV_DATA_PATH";
        let command_line = format!("name the folder that holds {data} {how}");
        Advice { command_line, playground: format!("supply that file, or {data}") }.into()
    };
    let finding =
        Finding::new(Code::GameFile, span, format!("`{name}` was not found")).wanting(name);
    match missing {
        Missing::Nowhere => finding
            .note("a path is looked up from the folder that holds the rulesets, not from this file")
            .help(format!("correct the path, or {}", name_folder("Freeciv's data"))),
        Missing::NoData => finding
            .note("it would be among the game's own files; whatever it holds is left out here")
            .help(name_folder("Freeciv's data")),
        Missing::OtherVersion { folder, theirs, ours } => finding
            .note(format!(
                "the one in `{folder}` is {}'s, so it is not read; whatever yours holds is left out",
                theirs.title()
            ))
            .help(name_folder(&format!("the data of {}", ours.title()))),
    }
}

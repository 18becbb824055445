//! Finds where a place is in JSON that may be half typed.

use std::ops::Range;

pub struct Cursor<'a> {
    /// The keys whose values it is in, the outermost first.
    pub keys: Vec<&'a str>,
    /// The key or value that it is in, without its quotes.
    pub word: Range<usize>,
    pub is_key: bool,
}

enum Open<'a> {
    List,
    /// With the key whose value comes next, or is being read.
    Object(Option<&'a str>),
}

/// The length of a string's inside. One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let ends = |c: char| {
        let ends = "\r\n".contains(c) || (c == '"' && !is_escaped);
        is_escaped = c == '\\' && !is_escaped;
        ends
    };
    text.find(ends).unwrap_or(text.len())
}

fn is_bare(c: char) -> bool {
    !c.is_whitespace() && !"{}[]:,\"/".contains(c)
}

impl<'a> Cursor<'a> {
    /// `None` in a comment.
    pub fn at(text: &'a str, offset: usize) -> Option<Self> {
        let (mut open, mut at, mut word, mut last) = (Vec::new(), 0, offset..offset, "");
        while let Some(c) =
            text[at..].chars().next().filter(|c| at < offset || (at == offset && is_bare(*c)))
        {
            let rest = &text[at..];
            let mut ends_value = false;
            if let Some(close) = [("//", "\n"), ("/*", "*/")]
                .into_iter()
                .find(|it| rest.starts_with(it.0))
                .map(|it| it.1)
            {
                at = Some(at + rest.find(close)? + close.len()).filter(|end| *end <= offset)?;
            } else if c == '"' || is_bare(c) {
                let start = at + usize::from(c == '"');
                let length = if c == '"' {
                    string_length(&text[start..])
                } else {
                    rest.find(|c| !is_bare(c)).unwrap_or(rest.len())
                };
                if offset <= start + length {
                    word = start..start + length;
                    break;
                }
                (last, ends_value) = (&text[start..start + length], true);
                at = start + length + usize::from(c == '"');
            } else {
                at += c.len_utf8();
                match (c, open.last_mut()) {
                    ('{', _) => open.push(Open::Object(None)),
                    ('[', _) => open.push(Open::List),
                    ('}' | ']', _) => ends_value = open.pop().is_some(),
                    (':', Some(Open::Object(key))) => *key = Some(last),
                    _ => ends_value = c == ',',
                }
            }
            if let (true, Some(Open::Object(key))) = (ends_value, open.last_mut()) {
                *key = None;
            }
        }
        let is_key = matches!(open.last()?, Open::Object(None));
        let keys =
            open.iter().filter_map(|it| if let Open::Object(key) = it { *key } else { None });
        Some(Cursor { keys: keys.collect(), word, is_key })
    }
}

//! The comments that belong to a line: its description and its `allow(…)` marks.

use std::ops::Range;

use super::{FileId, Sources, Span};

/// Where a line's `#` comment starts.
pub fn comment_start(line: &str) -> Option<usize> {
    let mut in_string = false;
    line.bytes().position(|byte| {
        in_string ^= byte == b'"';
        byte == b'#' && !in_string
    })
}

/// Where the names are in a comment of the form `allow(a, b) …`, given its text after the `#`.
pub fn allowed_lints(comment: &str) -> Vec<Range<usize>> {
    let Some(inside) = comment.trim_start().strip_prefix("allow(") else { return Vec::new() };
    let mut at = comment.len() - inside.len();
    let names = inside.split(')').next().unwrap_or_default().split(',');
    names
        .map(|name| {
            let start = at + name.len() - name.trim_start().len();
            at += name.len() + 1;
            start..start + name.trim().len()
        })
        .collect()
}

impl Sources {
    /// The comment lines directly above a span's line, then the one at its end.
    fn comments(&self, span: Span) -> Vec<&str> {
        let file = self.file(span.file);
        let line = file.line_index(span.range().start);
        let above =
            (0..line).rev().map_while(|n| file.line(n).trim_start().strip_prefix(['#', ';']));
        let mut comments: Vec<&str> = above.collect();
        comments.reverse();
        let own = file.line(line);
        comments.extend(comment_start(own).map(|at| &own[at + 1..]));
        comments
    }

    /// In a JSON file, the `//` comment lines directly above a span's line, and the one at its end.
    fn slash_comments(&self, span: Span) -> Vec<&str> {
        let file = self.file(span.file);
        let line = file.line_index(span.range().start);
        let above = (0..line).rev().map_while(|n| file.line(n).trim_start().strip_prefix("//"));
        above.chain(file.line(line).rsplit_once("//").map(|(_, comment)| comment)).collect()
    }

    /// In an XML file, the comments just before the tag that holds a span, and those after it on
    /// its last line.
    fn markup_comments(&self, span: Span) -> Vec<&str> {
        let (text, start) = (&self.file(span.file).text, span.range().start);
        let mut comments = Vec::new();
        if !text.trim_start().starts_with('<') {
            return comments;
        }
        let tag =
            if text[start..].starts_with('<') { Some(start) } else { text[..start].rfind('<') };
        let Some(tag) = tag else { return comments };
        let mut before = text[..tag].trim_end();
        while let Some((earlier, comment)) =
            before.strip_suffix("-->").and_then(|rest| rest.rsplit_once("<!--"))
        {
            // One at the end of an earlier tag's line is about that tag.
            let lead = earlier.rsplit('\n').next().unwrap_or_default();
            if !lead.trim().is_empty() && text[before.len()..tag].contains('\n') {
                break;
            }
            comments.push(comment);
            before = earlier.trim_end();
        }
        let after = text[tag..].split_once('>').and_then(|(_, rest)| rest.lines().next());
        let opened = after.unwrap_or_default().split("<!--").skip(1);
        comments.extend(opened.filter_map(|comment| comment.split("-->").next()));
        comments
    }

    /// What the comments say about the thing at `span`, as one paragraph.
    pub fn description(&self, span: Span) -> String {
        let prose = self.comments(span).into_iter().filter(|text| allowed_lints(text).is_empty());
        prose.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// The `allow` comment on or above the line that names this lint, from its `allow(` on.
    pub fn allow_for(&self, span: Span, lint: &str) -> Option<Span> {
        let origin = self.origin(span);
        let in_file = |at: Span, comments: Vec<&str>| {
            let names_lint =
                |text: &&str| allowed_lints(text).into_iter().any(|name| &text[name] == lint);
            Some(self.place_of(at.file, comments.into_iter().find(names_lint)?.trim()))
        };
        in_file(span, self.comments(span))
            .or_else(|| in_file(origin, self.comments(origin)))
            .or_else(|| in_file(origin, self.markup_comments(origin)))
            .or_else(|| in_file(origin, self.slash_comments(origin)))
    }

    fn place_of(&self, file: FileId, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.file(file).text.as_ptr().addr();
        Span::new(file, start..start + part.len())
    }

    /// Every `allow` comment of a file.
    pub fn allows_in(&self, file: FileId) -> Vec<Allow> {
        let mut allows = Vec::new();
        for line in self.file(file).text.split_inclusive('\n') {
            let Some(at) = line.find("allow(") else { continue };
            let before = line[..at].trim_end();
            let Some(mark) = COMMENT_MARKS.into_iter().find(|mark| before.ends_with(mark)) else {
                continue;
            };
            let code = &before[..before.len() - mark.len()];
            if comment_start(code).is_some() || code.matches('"').count() % 2 == 1 {
                continue;
            }
            let close = if mark == "<!--" { line[at..].find("-->") } else { None };
            let end = close.map_or(line.trim_end().len(), |close| at + close + "-->".len());
            let is_alone = code.trim().is_empty() && line[end..].trim().is_empty();
            let whole = if is_alone { line } else { &line[code.trim_end().len()..end] };
            let text = line[at..close.map_or(end, |close| at + close)].trim_end();
            let is_whole = mark != "<!--" || close.is_some();
            allows.push(Allow {
                text: self.place_of(file, text),
                whole: is_whole.then(|| self.place_of(file, whole)),
            });
        }
        allows
    }
}

/// What starts a comment in our files and in the games'.
const COMMENT_MARKS: [&str; 4] = ["#", ";", "//", "<!--"];

pub struct Allow {
    /// From its `allow(` on.
    pub text: Span,
    /// What to delete to be rid of it, if it is all on one line.
    pub whole: Option<Span>,
}

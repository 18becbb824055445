//! The comments that belong to a line: its description and its `allow(…)` marks.

use std::ops::Range;

use super::{Sources, Span};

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

    /// Whether a comment on or above the line allows this lint.
    pub fn allows(&self, span: Span, lint: &str) -> bool {
        let origin = self.origin(span);
        let comments = [span, origin].into_iter().flat_map(|at| self.comments(at));
        let mut comments = comments.chain(self.markup_comments(origin));
        comments.any(|text| allowed_lints(text).into_iter().any(|name| &text[name] == lint))
    }
}

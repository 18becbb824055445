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

    /// What the comments say about the thing at `span`, as one paragraph.
    pub fn description(&self, span: Span) -> String {
        let prose = self.comments(span).into_iter().filter(|text| allowed_lints(text).is_empty());
        prose.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// Whether a comment on or above the line allows this lint.
    pub fn allows(&self, span: Span, lint: &str) -> bool {
        let mut comments = [span, self.origin(span)].into_iter().flat_map(|at| self.comments(at));
        comments.any(|text| allowed_lints(text).into_iter().any(|name| &text[name] == lint))
    }
}

//! From `.yield` text to a tree. Parsing never fails: mistakes become findings and `Bad` nodes.

mod actions;
pub mod ast;
mod characters;
mod declarations;
mod expressions;
mod fingerprint;
mod format;
#[cfg(all(test, feature = "cli"))]
mod format_tests;
mod mistakes;
mod prepare;
mod repairs;
mod stages;

use pest::Parser;

pub use characters::stray_character;
pub use fingerprint::Fingerprint;
pub use format::format;
pub use prepare::DECLARATION_WORDS;

use self::grammar::{Grammar, Rule};
use crate::diagnostic::{Code, Finding, Findings};
use crate::limits;
use crate::source::{FileId, Span, allowed_lints};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/yield.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub fn parse(file: FileId, text: &str, findings: &mut Findings) -> Vec<ast::Declaration> {
    let Some(prepared) = findings.accept(prepare::prepare(file, text)) else { return Vec::new() };
    for comment in &prepared.comments {
        check_allow_comment(file, text, comment.clone(), findings);
    }
    let Some(root) = parse_file(&prepared.text) else {
        // The grammar accepts any text, so only pest's own guard on its stack gets here.
        findings.push(too_deep(Span::new(file, 0..0)));
        return Vec::new();
    };
    Builder { file, text: &prepared.text, findings, misaligned_block: None, brace_reported: false }
        .declarations(root)
}

/// The text of each declaration, in a file that has no mistakes.
pub fn declaration_spans(file: FileId, text: &str) -> Vec<Span> {
    let Ok(prepared) = prepare::prepare(file, text) else { return Vec::new() };
    let pairs = parse_file(&prepared.text).into_iter().flat_map(Pair::into_inner);
    let span = |pair: Pair| {
        let start = pair.as_span().start();
        Span::new(file, start..start + pair.as_str().trim_end().len())
    };
    pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(span).collect()
}

fn parse_file(prepared: &str) -> Option<Pair<'_>> {
    Grammar::parse(Rule::file, prepared).ok()?.next()
}

fn check_allow_comment(
    file: FileId,
    text: &str,
    comment: std::ops::Range<usize>,
    findings: &mut Findings,
) {
    for name in allowed_lints(&text[comment.clone()]) {
        let range = comment.start + name.start..comment.start + name.end;
        let name = &text[range.clone()];
        if Code::lint_named(name).is_none() {
            let finding = Finding::new(
                Code::UnknownName,
                Span::new(file, range),
                format!("no lint is called `{name}`"),
            );
            findings.push(finding.suggest_or_list(
                name,
                "the lints are",
                Code::lints().map(Code::name),
            ));
        }
    }
}

fn too_deep(span: Span) -> Finding {
    Finding::over_limit(
        span,
        "this expression is too long",
        format!("{} operators deep", limits::EXPRESSION_DEPTH),
    )
    .help("split it into several lets")
}

/// A name as it must be written in an expression: in quotes if it is not a plain word.
pub fn spelled(name: &str) -> String {
    let whole = |rule| Grammar::parse(rule, name).is_ok_and(|pairs| pairs.as_str() == name);
    if whole(Rule::bare_name) && !whole(Rule::stage_word) {
        name.to_owned()
    } else {
        format!("\"{name}\"")
    }
}

/// Turns pest's pairs into the tree.
struct Builder<'a> {
    file: FileId,
    text: &'a str,
    findings: &'a mut Findings,
    /// The first `{` in this declaration whose `}` is indented differently from its line.
    misaligned_block: Option<Span>,
    brace_reported: bool,
}

fn children<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |inner| inner.as_rule() == rule)
}

fn child<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    children(pair, rule).next()
}

impl Builder<'_> {
    fn span(&self, pair: &Pair) -> Span {
        let text = pair.as_str();
        let start =
            pair.as_span().start() + text.len() - text.trim_start_matches([' ', '\t', '\n']).len();
        Span::new(self.file, start..start + text.trim_matches([' ', '\t', '\n']).len())
    }

    fn name(&self, pair: &Pair) -> ast::Name {
        ast::Name { text: pair.as_str().trim_matches('"').to_owned(), span: self.span(pair) }
    }

    /// The first name directly inside `pair`.
    fn name_in(&self, pair: &Pair) -> ast::Name {
        let is_name = |inner: &Pair| {
            matches!(inner.as_rule(), Rule::name | Rule::any_name | Rule::bare_name | Rule::string)
        };
        self.name(&pair.clone().into_inner().find(is_name).unwrap_or_else(|| pair.clone()))
    }

    fn label(&self, pair: &Pair) -> Option<ast::Name> {
        child(pair, Rule::label).map(|label| self.name_in(&label))
    }

    /// Reports a block's missing brace, at the block that indentation says lost it.
    fn check_braces(&mut self, block: &Pair) {
        let text = self.text;
        let indent = |at: usize| {
            let line = text[..at].bytes().rev().take(400).take_while(|byte| *byte != b'\n').count();
            text.as_bytes()[at - line..at]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace())
                .count()
        };
        let finding = match (child(block, Rule::open), child(block, Rule::close)) {
            (Some(open), Some(close)) => {
                if indent(open.as_span().start()) != indent(close.as_span().start()) {
                    self.misaligned_block.get_or_insert(self.span(&open));
                }
                return;
            }
            (Some(open), None) => Finding::new(
                Code::Syntax,
                self.misaligned_block.unwrap_or(self.span(&open)),
                "this `{` is never closed",
            )
            .help("add a `}` after the block's last line"),
            (None, _) => {
                let at = text[..block.as_span().start()].trim_end_matches([' ', '\t']).len();
                Finding::new(
                    Code::Syntax,
                    Span::new(self.file, at..at),
                    "expected `{` at the end of this line",
                )
                .help("stages that belong together stand between `{` and `}`")
            }
        };
        if !std::mem::replace(&mut self.brace_reported, true) {
            self.findings.push(finding);
        }
    }
}

/// Text that this program wrote, in the one style.
pub fn formatted(text: &str) -> String {
    let file =
        crate::source::Sources::default().add(crate::source::File::new("", None, String::new()));
    format(file, text).unwrap_or_else(|_| text.to_owned())
}

//! The formatter. It changes only spaces and blank lines, so comments and line breaks stay put.

use unicode_width::UnicodeWidthStr;

use super::{Pair, Rule, parse_file, prepare};
use crate::diagnostic::{Code, Findings};
use crate::source::FileId;

const INDENT: &str = "  ";

struct Token<'a> {
    rule: Rule,
    parent: Rule,
    text: &'a str,
    start: usize,
}

/// Lines of one kind line up with their neighbours.
#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Plain,
    Row,
    Labelled,
    Input,
    Let,
    ActionLine,
}

#[derive(Default)]
struct Line {
    indent: usize,
    kind: Kind,
    cells: Vec<String>,
    comment: String,
}

/// The text in the one style, or its syntax errors.
pub fn format(file: FileId, text: &str) -> Result<String, Findings> {
    let mut found = Findings::default();
    super::parse(file, text, &mut found);
    let mut errors = Findings::default();
    errors.extend(found.into_iter().filter(|finding| {
        matches!(finding.code, Code::Syntax | Code::StrayCharacter | Code::OverLimit)
    }));
    let prepared = prepare::prepare(file, text).ok().filter(|_| !errors.has_errors());
    let Some(root) = prepared.as_ref().and_then(|prepared| parse_file(&prepared.text)) else {
        return Err(errors);
    };
    let masked = root.get_input();
    let mut tokens = Vec::new();
    collect(root, Rule::file, &mut tokens);
    let mut lines = lines(text, masked, &tokens);
    align(&mut lines);
    Ok(lines.iter().map(Line::finished).collect())
}

fn collect<'a>(pair: Pair<'a>, parent: Rule, tokens: &mut Vec<Token<'a>>) {
    let rule = pair.as_rule();
    if rule != Rule::cell && !pair.clone().into_inner().is_empty() {
        pair.into_inner().for_each(|inner| collect(inner, rule, tokens));
    } else if !pair.as_str().trim().is_empty() {
        tokens.push(Token { rule, parent, text: pair.as_str(), start: pair.as_span().start() });
    }
}

fn lines(text: &str, masked: &str, tokens: &[Token]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut depth, mut end) = (0_usize, 0);
    for (index, token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map(|previous| &tokens[previous]);
        let gap = &text[end..token.start];
        // A line end that `prepare` blanked is inside a statement.
        let continues =
            gap.contains('\n') && !masked[end..token.start].contains('\n') && previous.is_some();
        add_gap(
            &mut lines,
            gap,
            depth + usize::from(continues),
            previous.is_some(),
            previous.map(|previous| previous.rule),
            Some(token.rule),
        );
        depth -= usize::from(token.rule == Rule::close && depth > 0);
        match (lines.last_mut(), previous.filter(|_| !gap.contains('\n'))) {
            (Some(line), Some(previous)) => line.push(previous, token),
            _ => {
                let hangs = continues
                    && !matches!(token.rule, Rule::close_round | Rule::close_square | Rule::open);
                let kind = if continues { Kind::Plain } else { kind_of(token) };
                lines.push(Line {
                    indent: depth + usize::from(hangs),
                    kind,
                    cells: vec![token.spelling()],
                    comment: String::new(),
                });
            }
        }
        depth += usize::from(token.rule == Rule::open);
        end = token.start + token.text.len();
    }
    add_gap(&mut lines, &format!("{}\n", &text[end..]), 0, !tokens.is_empty(), None, None);
    lines
}

/// Keeps the comments between two tokens, and one of each run of blank lines.
fn add_gap(
    lines: &mut Vec<Line>,
    gap: &str,
    indent: usize,
    after_token: bool,
    before: Option<Rule>,
    after: Option<Rule>,
) {
    let mut pieces: Vec<&str> =
        gap.split('\n').map(|piece| piece.trim_matches([' ', '\t'])).collect();
    pieces.pop();
    if let Some(line) = lines.last_mut().filter(|_| after_token && !pieces.is_empty()) {
        pieces.remove(0).clone_into(&mut line.comment);
    }
    pieces.dedup_by(|one, other| one.is_empty() && other.is_empty());
    if after.is_none_or(|rule| rule == Rule::close) {
        pieces.pop_if(|piece| piece.is_empty());
    }
    let skipped = usize::from(
        (lines.is_empty() || before == Some(Rule::open)) && pieces.first() == Some(&""),
    );
    lines.extend(pieces[skipped..].iter().map(|comment| Line {
        indent,
        comment: (*comment).to_owned(),
        ..Line::default()
    }));
}

fn kind_of(first: &Token) -> Kind {
    match (first.parent, first.rule) {
        (Rule::header | Rule::row, _) => Kind::Row,
        (Rule::label, _) => Kind::Labelled,
        (_, Rule::kw_input) => Kind::Input,
        (_, Rule::kw_let) => Kind::Let,
        (_, Rule::kw_needs | Rule::kw_takes | Rule::kw_sets) => Kind::ActionLine,
        _ => Kind::Plain,
    }
}

impl Token<'_> {
    fn spelling(&self) -> String {
        match self.rule {
            Rule::at_least | Rule::at_most | Rule::not_in => {
                self.text.split_whitespace().collect::<Vec<_>>().join(" ")
            }
            _ => self.text.to_owned(),
        }
    }
}

fn is_spaced(previous: &Token, token: &Token) -> bool {
    use Rule::{
        arguments, close_round, close_square, colon, column, comma, dot, dots, equals, lower,
        negate, open_index, open_list, open_round, percent, question, raise, setting, times,
    };
    match (previous.rule, token.rule) {
        (
            _,
            colon | comma | close_round | close_square | dot | dots | open_index | percent
            | question,
        ) => false,
        (open_round | open_list | open_index | dot | dots | negate | raise | lower, _) => false,
        (times, next) => next != Rule::fraction && next != open_round,
        (colon, _) => previous.parent != column,
        (_, open_round) => token.parent != arguments,
        (equals, _) | (_, equals) => token.parent != setting,
        _ => true,
    }
}

impl Line {
    fn push(&mut self, previous: &Token, token: &Token) {
        let is_first_break = self.cells.len() == 1;
        // The label of a group, a `never` or a need is too far from its neighbours' to line up with them.
        if self.kind == Kind::Labelled
            && is_first_break
            && matches!(token.rule, Rule::kw_when | Rule::kw_never | Rule::kw_needs)
        {
            self.kind = Kind::Plain;
        }
        let starts_cell = match self.kind {
            Kind::Row => {
                token.rule == Rule::cell
                    || (token.parent == Rule::column && token.rule == Rule::any_name)
            }
            Kind::Labelled | Kind::Input => is_first_break && previous.rule == Rule::colon,
            Kind::Let => is_first_break && token.rule == Rule::equals,
            Kind::ActionLine => is_first_break,
            Kind::Plain => false,
        };
        match self.cells.last_mut().filter(|_| !starts_cell) {
            Some(cell) => {
                *cell += &format!(
                    "{}{}",
                    if is_spaced(previous, token) { " " } else { "" },
                    token.spelling()
                )
            }
            None => self.cells.push(token.spelling()),
        }
    }

    fn finished(&self) -> String {
        let code = self.cells.join(if self.kind == Kind::Row { "  " } else { " " });
        let text = [code.as_str(), &self.comment]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("  ");
        if text.is_empty() {
            "\n".to_owned()
        } else {
            format!("{}{text}\n", INDENT.repeat(self.indent))
        }
    }
}

fn align(lines: &mut [Line]) {
    let mut start = 0;
    while let Some(first) = lines.get(start) {
        let (kind, indent) = (first.kind, first.indent);
        // A grid lines up across its blank lines and comments; a run of stages across its comments.
        let belongs = |line: &&Line| match line.cells.is_empty() {
            true => kind == Kind::Row || (kind == Kind::Labelled && !line.comment.is_empty()),
            false => kind != Kind::Plain && (line.kind, line.indent) == (kind, indent),
        };
        let end = start + 1 + lines[start + 1..].iter().take_while(belongs).count();
        let run = &mut lines[start..end];
        for column in 0..run.iter().map(|line| line.cells.len()).max().unwrap_or(0) {
            let width = run
                .iter()
                .filter_map(|line| Some(line.cells.get(column)?.width()))
                .max()
                .unwrap_or(0);
            for line in run.iter_mut().filter(|line| column + 1 < line.cells.len()) {
                let padding = width - line.cells[column].width();
                line.cells[column] += &" ".repeat(padding);
            }
        }
        start = end;
    }
}

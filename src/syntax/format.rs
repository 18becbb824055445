//! The formatter. It changes spaces and blank lines, and leaves comments and line breaks in place.

use unicode_width::UnicodeWidthStr;

use super::ast::Declaration;
use super::{DECLARATION_WORDS, Pair, Rule, parse_file, prepare};
use crate::diagnostic::{Code, Finding, Findings};
use crate::source::{FileId, Span};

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

/// The text in the one style, or its syntax errors. The result always has the same tree.
pub fn format(file: FileId, text: &str) -> Result<String, Findings> {
    let mut found = Findings::default();
    for declaration in super::parse(file, text, &mut found) {
        if let Declaration::Assignment(assignment) = declaration {
            found.push(assignment.finding());
        }
    }
    let mut errors = Findings::default();
    errors.extend(found.into_iter().filter(|finding| {
        matches!(finding.code, Code::Syntax | Code::StrayCharacter | Code::OverLimit)
    }));
    if errors.has_errors() {
        return Err(errors);
    }
    let Some(prepared) = errors.accept(prepare::prepare(file, text)) else { return Err(errors) };
    let Some(root) = parse_file(&prepared.text) else { return Err(errors) };
    let mut tokens = Vec::new();
    collect(root.clone(), Rule::file, &mut tokens);
    let mut lines = lines(text, &prepared.text, &tokens);
    align(&mut lines);
    let tidy: String = lines.iter().map(Line::finished).collect();
    let Some(at) = first_change(file, root, &tidy) else { return Ok(tidy) };
    let message =
        "this can't be formatted without changing its meaning, so the file is left as it is";
    errors.push(
        Finding::new(Code::Syntax, Span::new(file, at..at), message)
            .help("put the statement on one line, or its value in brackets"),
    );
    Err(errors)
}

/// Where the tree of `tidy` first differs from `root`.
fn first_change(file: FileId, root: Pair, tidy: &str) -> Option<usize> {
    fn shape<'a>(pair: &Pair<'a>) -> (Rule, usize, Vec<&'a str>) {
        let children = pair.clone().into_inner().len();
        let words =
            if children == 0 { pair.as_str().split_whitespace().collect() } else { Vec::new() };
        (pair.as_rule(), children, words)
    }
    let Ok(prepared) = prepare::prepare(file, tidy) else { return Some(0) };
    let Some(new_root) = parse_file(&prepared.text) else { return Some(0) };
    // Each list ends with the end of its file, so neither can be just the start of the other.
    let mut pairs = root.into_inner().flatten().zip(new_root.into_inner().flatten());
    pairs.find(|(old, new)| shape(old) != shape(new)).map(|(old, _)| old.as_span().start())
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
        // Spaced out, such a line would be read as the start of a new statement.
        let would_declare = DECLARATION_WORDS.contains(&token.text)
            || tokens[index..].iter().take(2).any(|token| token.rule == Rule::colon);
        let is_joined = !gap.contains('\n') || (continues && would_declare && !gap.contains('#'));
        if !is_joined || previous.is_none() {
            let around = [previous, Some(token)].map(|token| Some(token?.rule));
            add_gap(&mut lines, gap, depth + usize::from(continues), around);
        }
        depth -= usize::from(token.rule == Rule::close && depth > 0);
        match (lines.last_mut(), previous) {
            (Some(line), Some(previous)) if is_joined => line.push(previous, token),
            _ => lines.push(Line {
                indent: depth + usize::from(continues && token.hangs()),
                kind: if continues { Kind::Plain } else { kind_of(token) },
                cells: vec![token.spelling()],
                comment: String::new(),
            }),
        }
        depth += usize::from(token.rule == Rule::open);
        end = token.start + token.text.len();
    }
    let around = [tokens.last().map(|token| token.rule), None];
    add_gap(&mut lines, &format!("{}\n", &text[end..]), 0, around);
    lines
}

/// Keeps the comments between two tokens, and one of each run of blank lines.
fn add_gap(lines: &mut Vec<Line>, gap: &str, indent: usize, [before, after]: [Option<Rule>; 2]) {
    let mut pieces: Vec<&str> =
        gap.split('\n').map(|piece| piece.trim_matches([' ', '\t'])).collect();
    pieces.pop();
    if before.is_some()
        && !pieces.is_empty()
        && let Some(line) = lines.last_mut()
    {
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
    /// Whether a line that continues a statement with this token is indented further.
    fn hangs(&self) -> bool {
        match self.rule {
            Rule::close_round | Rule::close_square => false,
            // A block may open at the start of a line, but a `match` must go on.
            Rule::open => self.parent == Rule::match_,
            _ => true,
        }
    }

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
            && matches!(
                token.rule,
                Rule::kw_when | Rule::kw_never | Rule::kw_unusual | Rule::kw_needs
            )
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
        match self.cells.last_mut() {
            Some(cell) if !starts_cell => {
                *cell += &format!(
                    "{}{}",
                    if is_spaced(previous, token) { " " } else { "" },
                    token.spelling()
                )
            }
            _ => self.cells.push(token.spelling()),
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
        let belongs = |line: &&Line| {
            if line.cells.is_empty() {
                kind == Kind::Row || (kind == Kind::Labelled && !line.comment.is_empty())
            } else {
                kind != Kind::Plain && (line.kind, line.indent) == (kind, indent)
            }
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

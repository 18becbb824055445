//! Builds the top-level declarations and their grids.

use super::ast::{
    Assignment, Cell, CellKind, Column, Declaration, Definition, Expect, Force, Grid, Input, Let,
    Name, Never, Relative, Row, Setting, TypeRef,
};
use super::prepare::{DECLARATION_WORDS, words};
use super::{Builder, Pair, Rule, child, children};
use crate::diagnostic::{Code, Finding, closest};
use crate::source::Span;

impl Builder<'_> {
    pub(super) fn declarations(&mut self, file: Pair) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        let mut after_bad = false;
        for pair in file.into_inner() {
            if self.findings.is_full() {
                break;
            }
            let is_bad = matches!(pair.as_rule(), Rule::bad_declaration | Rule::assignment);
            // After one stray line, more of the same are most likely the rest of its block.
            let first = words(pair.as_str()).next().unwrap_or_default();
            let is_debris = is_bad
                && (after_bad || self.brace_reported)
                && !DECLARATION_WORDS.contains(&first)
                && closest(first, DECLARATION_WORDS).is_none();
            after_bad = is_debris || pair.as_rule() == Rule::bad_declaration;
            if !is_debris {
                (self.misaligned_block, self.brace_reported) = (None, false);
                declarations.extend(self.declaration(&pair));
            }
        }
        declarations
    }

    fn declaration(&mut self, pair: &Pair) -> Option<Declaration> {
        let name = self.name_in(pair);
        let definition = match pair.as_rule() {
            Rule::input => Definition::Input(Input {
                name,
                ty: self.type_ref(&child(pair, Rule::type_)?),
                default: child(pair, Rule::cell).map(|cell| self.cell(&cell)),
                secondary: child(pair, Rule::kw_secondary).is_some(),
            }),
            Rule::let_ => Definition::Let(Let { name, value: self.expr_in(pair) }),
            Rule::never | Rule::unusual => Definition::Never(self.never(pair)),
            Rule::action => Definition::Action(self.action(name, pair)),
            Rule::rule_ => Definition::Rule(self.rule(pair)?),
            _ => return self.other_declaration(name, pair),
        };
        let head = child(pair, Rule::rule_head).unwrap_or_else(|| pair.clone());
        Some(match child(&head, Rule::kw_replace) {
            Some(_) => Declaration::Replace(definition),
            None => Declaration::Define(definition),
        })
    }

    fn other_declaration(&mut self, name: Name, pair: &Pair) -> Option<Declaration> {
        let has = |rule: Rule| child(pair, rule).is_some();
        Some(match pair.as_rule() {
            Rule::extends => Declaration::Extends {
                base: name,
                is_path: has(Rule::string),
                mods: children(pair, Rule::stacked).map(|path| self.name(&path)).collect(),
            },
            Rule::enum_ => Declaration::Enum { name, members: self.members(pair)? },
            Rule::table => Declaration::Table(self.grid(name, pair)?),
            Rule::columns => Declaration::Columns(self.grid(name, pair)?),
            Rule::add if has(Rule::grid) => Declaration::AddRows(self.grid(name, pair)?),
            Rule::add => Declaration::AddMembers { name, members: self.members(pair)? },
            Rule::remove if has(Rule::grid) => Declaration::RemoveRows(self.grid(name, pair)?),
            Rule::remove => Declaration::RemoveMembers { name, members: self.members(pair)? },
            Rule::patch if has(Rule::grid) => Declaration::PatchRows(self.grid(name, pair)?),
            Rule::patch => {
                Declaration::PatchRule { name, edits: self.edits(&child(pair, Rule::edits)?) }
            }
            Rule::action_patch => self.action_patch(name, pair),
            Rule::default => {
                Declaration::Default { name, value: self.cell(&child(pair, Rule::cell)?) }
            }
            Rule::removal if has(Rule::kw_action) => Declaration::RemoveAction(name),
            Rule::removal => Declaration::RemoveNever(name),
            Rule::always => Declaration::Always(self.expr_in(pair)),
            Rule::expect => Declaration::Expect(Expect {
                condition: self.expr_in(pair),
                settings: children(pair, Rule::setting)
                    .map(|setting| self.setting(&setting))
                    .collect(),
                span: self.span(pair),
            }),
            Rule::assignment => Declaration::Assignment(Assignment {
                path: children(pair, Rule::any_name).map(|name| self.name(&name)).collect(),
                step: [(Rule::plus, '+'), (Rule::minus, '-')]
                    .into_iter()
                    .find_map(|(rule, sign)| has(rule).then_some(sign)),
                value: child(pair, Rule::bad_text)?
                    .as_str()
                    .trim()
                    .trim_end_matches(';')
                    .to_owned(),
                span: self.span(pair),
            }),
            Rule::bad_rule => {
                self.report(&child(pair, Rule::bad_text)?, Rule::strict_rule_head);
                self.brace_reported = true;
                self.block(&child(pair, Rule::block)?);
                Declaration::Bad(words(pair.as_str()).take(3).map(str::to_owned).collect())
            }
            Rule::bad_declaration => {
                self.report(pair, Rule::strict_declaration);
                let (head, body) = pair.as_str().split_once('{').unwrap_or((pair.as_str(), ""));
                let body = if head.contains('=') { "" } else { body };
                let head = head.split(['=', ':']).next().unwrap_or_default();
                Declaration::Bad(
                    words(head).take(3).chain(words(body)).map(str::to_owned).collect(),
                )
            }
            _ => return None,
        })
    }

    fn setting(&mut self, pair: &Pair) -> Setting {
        Setting {
            name: self.name_in(pair),
            value: child(pair, Rule::cell).map(|cell| self.cell(&cell)),
        }
    }

    pub(super) fn never(&mut self, pair: &Pair) -> Never {
        let reason = self.reason(pair).unwrap_or_default();
        let force = if pair.as_rule() == Rule::unusual {
            Force::Unusual(children(pair, Rule::any_name).map(|name| self.name(&name)).collect())
        } else {
            Force::Impossible
        };
        Never {
            force,
            label: self.label(pair),
            condition: self.expr_in(pair),
            reason,
            span: self.span(pair),
        }
    }

    pub(super) fn reason(&self, pair: &Pair) -> Option<String> {
        child(pair, Rule::reason).map(|reason| self.name_in(&reason).text)
    }

    fn type_ref(&mut self, pair: &Pair) -> TypeRef {
        if let Some(range) = child(pair, Rule::range_type) {
            let ends: Vec<Cell> =
                children(&range, Rule::signed).map(|end| self.number_cell(&end)).collect();
            if let Ok([low, high]) = <[Cell; 2]>::try_from(ends) {
                return TypeRef::Range { low, high };
            }
        }
        let name = self.name_in(pair);
        match child(pair, Rule::kw_set) {
            Some(_) => TypeRef::Set(name),
            None => TypeRef::Named { name, optional: child(pair, Rule::question).is_some() },
        }
    }

    fn members(&mut self, declaration: &Pair) -> Option<Vec<Name>> {
        let members = child(declaration, Rule::members)?;
        self.check_braces(&members);
        for bad in children(&members, Rule::bad_member) {
            self.report(&bad, Rule::strict_member);
        }
        Some(children(&members, Rule::any_name).map(|member| self.name(&member)).collect())
    }

    fn grid(&mut self, table: Name, declaration: &Pair) -> Option<Grid> {
        let pair = child(declaration, Rule::grid)?;
        self.check_braces(&pair);
        let name = child(declaration, Rule::grid_name).map(|name| self.name_in(&name));
        let mut lines =
            pair.into_inner().filter(|line| !matches!(line.as_rule(), Rule::open | Rule::close));
        let header = match lines.next() {
            Some(header) if header.as_rule() == Rule::header => {
                Some(children(&header, Rule::column).map(|column| self.column(&column)).collect())
            }
            Some(bad) => {
                self.report(&bad, Rule::strict_header);
                None
            }
            None => {
                let finding = Finding::new(Code::BadRow, table.span, "this grid is empty");
                self.findings.push(finding.help(
                    "start with a header such as `name size`, then write a row for each member",
                ));
                None
            }
        };
        let mut rows: Vec<Row> = lines.filter_map(|line| self.row(&line)).collect();
        if matches!(declaration.as_rule(), Rule::add | Rule::patch) {
            let cells = rows.iter_mut().flat_map(|row| row.cells.iter_mut().flatten());
            cells.for_each(|cell| self.mark_sign(cell));
        }
        Some(Grid { table, name, header, rows })
    }

    fn mark_sign(&self, cell: &mut Cell) {
        let text = &self.text[cell.span.range()];
        if let CellKind::Number(number) = cell.kind
            && text.starts_with(['+', '-'])
        {
            cell.kind = CellKind::Signed(number, text.to_owned());
        }
    }

    fn column(&mut self, pair: &Pair) -> Column {
        Column {
            name: self.name_in(pair),
            ty: child(pair, Rule::type_).map(|ty| self.type_ref(&ty)),
        }
    }

    fn row(&mut self, line: &Pair) -> Option<Row> {
        let span = self.span(line);
        if line.as_rule() == Rule::bad_line {
            self.report(line, Rule::strict_row);
            return Some(Row { member: self.first_word(line)?, cells: None, span });
        }
        let cells = children(line, Rule::cell).map(|cell| self.cell(&cell)).collect();
        Some(Row { member: self.name_in(line), cells: Some(cells), span })
    }

    /// The word that an unreadable line starts with.
    pub(super) fn first_word(&self, line: &Pair) -> Option<Name> {
        let word = words(line.as_str()).next().filter(|word| line.as_str().starts_with(word))?;
        let start = line.as_span().start();
        Some(Name { text: word.to_owned(), span: Span::new(self.file, start..start + word.len()) })
    }

    fn cell(&mut self, pair: &Pair) -> Cell {
        let kind = match pair.clone().into_inner().next() {
            Some(number) if number.as_rule() == Rule::cell_number => {
                return self.number_cell(&number);
            }
            Some(outright) if outright.as_rule() == Rule::outright => {
                let number = child(&outright, Rule::cell_number).and_then(|it| self.number(&it));
                number.map_or(CellKind::Bad, CellKind::Number)
            }
            Some(blank) if blank.as_rule() == Rule::blank => CellKind::Blank,
            Some(relative) if relative.as_rule() == Rule::relative => self.relative(&relative),
            Some(keep) if keep.as_rule() == Rule::keep => CellKind::Keep,
            _ => CellKind::Names(
                children(pair, Rule::any_name).map(|name| self.name(&name)).collect(),
            ),
        };
        Cell { kind, span: self.span(pair) }
    }

    fn relative(&mut self, pair: &Pair) -> CellKind {
        if let Some(step) = child(pair, Rule::cell_number) {
            let step = self.number(&step);
            return step.map_or(CellKind::Bad, |step| CellKind::Relative(Relative::Number(step)));
        }
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        let signs = pair
            .clone()
            .into_inner()
            .filter(|one| matches!(one.as_rule(), Rule::join | Rule::drop));
        for (sign, name) in signs.zip(children(pair, Rule::any_name)) {
            let list = if sign.as_rule() == Rule::join { &mut added } else { &mut removed };
            list.push(self.name(&name));
        }
        CellKind::Relative(Relative::Members { added, removed })
    }

    fn number_cell(&mut self, pair: &Pair) -> Cell {
        Cell {
            kind: self.number(pair).map_or(CellKind::Bad, CellKind::Number),
            span: self.span(pair),
        }
    }
}

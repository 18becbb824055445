//! Builds rules, their stages, and the edits that mods make to them.

use super::ast::{self, Branch, Edit, Expr, ExprKind, Name, Operation, RuleLine, Stage};
use super::prepare::words;
use super::{Builder, Pair, Rule, child, children};
use crate::diagnostic::{Code, Finding};
use crate::number::{Operator, Rounding};
use crate::source::Span;

impl Builder<'_> {
    pub(super) fn rule(&mut self, pair: &Pair) -> Option<ast::Rule> {
        let head = child(pair, Rule::rule_head)?;
        Some(ast::Rule {
            name: self.name_in(&head),
            head: self.span(&child(&head, Rule::kw_rule)?).to(self.span(&head)),
            per: child(&head, Rule::per).map(|per| self.name_in(&per)),
            whole: child(&head, Rule::kw_whole).map(|whole| self.span(&whole)),
            helper: child(&head, Rule::kw_helper).is_some(),
            float32: child(&head, Rule::kw_float32).is_some(),
            bounds: children(&head, Rule::bound)
                .filter_map(|bound| self.operation(&bound))
                .collect(),
            steps: self.block(&child(pair, Rule::block)?),
        })
    }

    pub(super) fn block(&mut self, pair: &Pair) -> Vec<RuleLine> {
        // A missing `{` is reported before the steps, since it explains a missing `}` among them.
        let opened = child(pair, Rule::open).is_some();
        if !opened {
            self.check_braces(pair);
        }
        let steps = pair.clone().into_inner().filter_map(|step| self.step(&step)).collect();
        if opened {
            self.check_braces(pair);
        }
        steps
    }

    fn step(&mut self, pair: &Pair) -> Option<RuleLine> {
        Some(match pair.as_rule() {
            Rule::stage => RuleLine::Stage(Box::new(self.stage(pair))),
            Rule::never => {
                if let Some(word) = child(pair, Rule::kw_replace) {
                    let finding = Finding::new(
                        Code::Syntax,
                        self.span(&word),
                        "`replace` can't stand among stages",
                    );
                    self.findings.push(
                        finding.help("in `patch RULE { … }`, write `replace LABEL { never … }`"),
                    );
                }
                RuleLine::Never(self.never(pair))
            }
            Rule::group | Rule::bad_group => {
                RuleLine::Group { label: self.label(pair), branches: self.branches(pair) }
            }
            Rule::bad_line => {
                let is_branch = words(pair.as_str()).next() == Some("when");
                self.report(pair, if is_branch { Rule::strict_branch } else { Rule::strict_step });
                RuleLine::Bad(self.first_word(pair))
            }
            _ => return None,
        })
    }

    fn branches(&mut self, group: &Pair) -> Vec<Branch> {
        let mut branches: Vec<Branch> = Vec::new();
        let mut else_word = None;
        for pair in group.clone().into_inner() {
            let condition = match (pair.as_rule(), child(&pair, Rule::bad_head)) {
                (Rule::branch, _) => Some(self.expr_in(&pair)),
                (Rule::otherwise, _) => None,
                (Rule::bad_branch, Some(head)) => {
                    self.report(&head, Rule::strict_branch);
                    Some(Expr { kind: ExprKind::Bad, span: self.span(&head) })
                }
                (Rule::kw_else, _) => {
                    else_word = Some(self.span(&pair));
                    continue;
                }
                _ => continue,
            };
            let start = else_word
                .unwrap_or(Span::new(self.file, pair.as_span().start()..pair.as_span().start()));
            let head = condition.as_ref().map_or(start, |condition| start.to(condition.span));
            if let Some(earlier) = branches.last()
                && earlier.condition.is_none()
            {
                let finding =
                    Finding::new(Code::Syntax, head, "no branch can follow a plain `else`");
                self.findings.push(
                    finding
                        .also(earlier.head, "this takes every other case")
                        .help("move it above that `else`"),
                );
            }
            let steps =
                child(&pair, Rule::block).map(|block| self.block(&block)).unwrap_or_default();
            branches.push(Branch { condition, head, steps });
        }
        branches
    }

    fn stage(&mut self, pair: &Pair) -> Stage {
        let label = self.label(pair);
        let subject = child(pair, Rule::subject).map(|subject| self.expr_in(&subject));
        let operation =
            child(pair, Rule::operation).and_then(|operation| self.operation(&operation));
        let rounding = child(pair, Rule::rounding)
            .map(|rounding| (rounding_of(&rounding), self.span(&rounding)));
        let lone_rounding = if subject.is_none() && operation.is_none() { rounding } else { None };
        let name = label
            .clone()
            .or_else(|| subject.as_ref()?.as_name().cloned())
            .or_else(|| lone_rounding.map(|(_, span)| Name { text: "round".to_owned(), span }));
        let whole = self.span(pair);
        let last = child(pair, Rule::kw_last).map(|last| self.span(&last));
        let end =
            last.map_or(whole.range().end, |last| self.text[..last.range().start].trim_end().len());
        let list = child(pair, Rule::list).into_iter().flat_map(|list| children(&list, Rule::term));
        Stage {
            list: list.map(|term| self.expr(&term)).collect(),
            addend: child(pair, Rule::addend).map(|addend| self.expr_in(&addend)),
            condition: child(pair, Rule::condition).map(|condition| self.expr_in(&condition)),
            span: Span::new(self.file, whole.range().start..end),
            name,
            label,
            subject,
            operation,
            rounding,
            last,
        }
    }

    fn operation(&mut self, pair: &Pair) -> Option<Operation> {
        let operator = match pair.clone().into_inner().next()?.as_rule() {
            Rule::raise => Operator::Add,
            Rule::lower => Operator::Subtract,
            Rule::times => Operator::Multiply,
            Rule::at_least => Operator::Max,
            Rule::at_most => Operator::Min,
            _ => Operator::Replace,
        };
        let operand = self.expr_in(&child(pair, Rule::operand)?);
        Some(Operation {
            operator,
            operand,
            percent: child(pair, Rule::percent).is_some(),
            span: self.span(pair),
        })
    }

    pub(super) fn edits(&mut self, pair: &Pair) -> Vec<Edit> {
        let edits = pair.clone().into_inner().filter_map(|edit| self.edit(&edit)).collect();
        self.check_braces(pair);
        edits
    }

    fn edit(&mut self, pair: &Pair) -> Option<Edit> {
        if pair.as_rule() == Rule::bad_line {
            self.report(pair, Rule::strict_edit);
            return None;
        }
        let word = pair.clone().into_inner().next()?;
        let target = self.name_in(pair);
        let steps = child(pair, Rule::block).map(|block| self.block(&block)).unwrap_or_default();
        Some(match word.as_rule() {
            Rule::kw_replace => Edit::Replace(target, steps),
            Rule::kw_before => Edit::Before(target, steps),
            Rule::kw_after => Edit::After(target, steps),
            Rule::kw_remove => Edit::Remove(target),
            _ => Edit::Add(steps),
        })
    }
}

fn rounding_of(pair: &Pair) -> Rounding {
    match pair.clone().into_inner().nth(1).map(|word| word.as_rule()) {
        Some(Rule::kw_down) => Rounding::Down,
        Some(Rule::kw_up) => Rounding::Up,
        _ => Rounding::TowardZero,
    }
}

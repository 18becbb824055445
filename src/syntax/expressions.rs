//! Builds expressions, with their precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{Arm, Expr, ExprKind, Over};
use super::{Builder, Pair, Rule, child, children, too_deep};
use crate::diagnostic::{Code, Finding};
use crate::limits;
use crate::number::{Operator, Scalar};

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule: Rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(infix(Rule::kw_or))
        .op(infix(Rule::kw_and))
        .op(Op::prefix(Rule::kw_not))
        .op(infix(Rule::comparison) | infix(Rule::kw_in) | infix(Rule::not_in))
        .op(infix(Rule::dots))
        .op(infix(Rule::plus) | infix(Rule::minus))
        .op(infix(Rule::star) | infix(Rule::slash) | infix(Rule::kw_mod))
        .op(Op::prefix(Rule::negate))
        .op(Op::postfix(Rule::field) | Op::postfix(Rule::index) | Op::postfix(Rule::with))
});

fn is_expression(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::expr | Rule::arithmetic | Rule::term | Rule::fraction)
}

/// The most operators on any path down from `pair`, counting a chain as its whole length.
fn depth(pair: Pair) -> usize {
    let own = if is_expression(&pair) { pair.clone().into_inner().len().div_ceil(2) } else { 0 };
    own + pair.into_inner().map(depth).max().unwrap_or(0)
}

impl Builder<'_> {
    /// The first expression directly inside `pair`.
    pub(super) fn expr_in(&mut self, pair: &Pair) -> Expr {
        match pair.clone().into_inner().find(is_expression) {
            Some(inner) => self.expr(&inner),
            None => Expr { kind: ExprKind::Bad, span: self.span(pair) },
        }
    }

    pub(super) fn expr(&mut self, pair: &Pair) -> Expr {
        let span = self.span(pair);
        if span.range().len() > limits::EXPRESSION_DEPTH
            && depth(pair.clone()) > limits::EXPRESSION_DEPTH
        {
            self.findings.push(too_deep(span));
            return Expr { kind: ExprKind::Bad, span };
        }
        self.chain(pair)
    }

    fn chain(&mut self, pair: &Pair) -> Expr {
        if pair.as_rule() == Rule::fraction {
            return self.primary(pair);
        }
        let this = std::cell::RefCell::new(self);
        PRECEDENCE
            .map_primary(|primary| this.borrow_mut().primary(&primary))
            .map_prefix(|operator, operand| {
                let span = this.borrow().span(&operator).to(operand.span);
                let build = if operator.as_rule() == Rule::kw_not {
                    ExprKind::Not
                } else {
                    ExprKind::Negate
                };
                Expr { kind: build(Box::new(operand)), span }
            })
            .map_postfix(|operand, operator| this.borrow_mut().postfix(operand, &operator))
            .map_infix(|left, operator, right| infix(left, &operator, right))
            .parse(pair.clone().into_inner())
    }

    fn exprs(&mut self, pair: &Pair) -> Vec<Expr> {
        children(pair, Rule::expr).map(|inner| self.chain(&inner)).collect()
    }

    fn postfix(&mut self, operand: Expr, operator: &Pair) -> Expr {
        let span = operand.span.to(self.span(operator));
        let operand = Box::new(operand);
        let kind = match operator.as_rule() {
            Rule::field => ExprKind::Field(operand, self.name_in(operator)),
            Rule::index => ExprKind::Index(operand, Box::new(self.expr_in(operator))),
            _ => ExprKind::With(operand, self.changes(operator, Rule::with_change)),
        };
        Expr { kind, span }
    }

    fn primary(&mut self, pair: &Pair) -> Expr {
        let kind = self.primary_kind(pair).unwrap_or(ExprKind::Bad);
        Expr { kind, span: self.span(pair) }
    }

    fn primary_kind(&mut self, pair: &Pair) -> Option<ExprKind> {
        let mut parts = self.exprs(pair).into_iter();
        Some(match pair.as_rule() {
            Rule::number | Rule::fraction => ExprKind::Number(self.number(pair)?),
            Rule::bracketed => parts.next()?.kind,
            Rule::set => ExprKind::Set(parts.collect()),
            Rule::call => {
                ExprKind::Call(self.name_in(pair), self.exprs(&child(pair, Rule::arguments)?))
            }
            Rule::if_ => ExprKind::If {
                condition: Box::new(parts.next()?),
                then: Box::new(parts.next()?),
                otherwise: Box::new(parts.next()?),
            },
            Rule::match_ => {
                let arms = children(pair, Rule::arm).filter_map(|arm| self.arm(&arm)).collect();
                ExprKind::Match(Box::new(parts.next()?), arms)
            }
            Rule::over => ExprKind::Over(Box::new(Over {
                best: child(pair, Rule::kw_best).is_some(),
                only_possible: child(pair, Rule::kw_possible).is_some(),
                binder: self.name_in(pair),
                domain: parts.next()?,
                filter: child(pair, Rule::filter).map(|filter| self.expr_in(&filter)),
                body: parts.next()?,
            })),
            _ => ExprKind::Name(self.name(pair)),
        })
    }

    fn arm(&mut self, pair: &Pair) -> Option<Arm> {
        let mut patterns = self.exprs(pair);
        Some(Arm { value: patterns.pop()?, patterns, span: self.span(pair) })
    }

    pub(super) fn number(&mut self, pair: &Pair) -> Option<Scalar> {
        let (text, span) = (pair.as_str(), self.span(pair));
        self.findings.accept(Scalar::parse(text).ok_or_else(|| {
            let below = text.split_once('/').and_then(|(_, below)| Scalar::parse(below));
            if below == Some(Scalar::ZERO) {
                Finding::new(Code::DivisionByZero, span, "this fraction divides by zero")
                    .help("change the number after the `/`")
            } else {
                Finding::over_limit(
                    span,
                    "this number has too many digits",
                    format!("{} digits", limits::DIGITS),
                )
            }
        }))
    }
}

fn infix(left: Expr, operator: &Pair, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let (left, right) = (Box::new(left), Box::new(right));
    let kind = match operator.as_rule() {
        Rule::kw_and => ExprKind::And(left, right),
        Rule::kw_or => ExprKind::Or(left, right),
        Rule::kw_in => ExprKind::In(left, right),
        Rule::not_in => ExprKind::Not(Box::new(Expr { kind: ExprKind::In(left, right), span })),
        Rule::dots => ExprKind::Range(left, right),
        _ => ExprKind::Binary(operator_of(operator.as_str()), left, right),
    };
    Expr { kind, span }
}

fn operator_of(symbol: &str) -> Operator {
    match symbol {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::AtMost,
        ">" => Operator::Greater,
        ">=" => Operator::AtLeast,
        _ => Operator::Modulo,
    }
}

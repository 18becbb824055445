//! Stages, rules and lets as sentences.

use super::amounts::{constant, names_percentage, rounding_named};
use super::clauses::{Clause, say};
use super::numbers::{Notation, number};
use super::phrase::{Phrase, phrase};
use super::{Wording, prose};
use crate::interpreter::Machine;
use crate::model::{
    Branch, Condition, DefId, InputId, NeverId, Node, Operator, Program, Rounding, Scalar, Stage,
    Step, Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, Expr, ExprKind};

/// One line of a rule: a stage, a case that can't occur, or the head of a group.
pub struct Line {
    pub sentence: Phrase,
    /// A stage's name, by which mods know it.
    pub name: Option<String>,
    /// Its comment.
    pub note: String,
    pub span: Span,
    /// The lines of a group.
    pub inner: Vec<Line>,
}

impl Line {
    fn plain(sentence: Phrase, span: Span) -> Self {
        Line { sentence, name: None, note: String::new(), span, inner: Vec::new() }
    }
}

/// What a stage does, apart from when.
#[derive(Clone, Copy)]
struct Deed<'a> {
    operator: Operator,
    operand: &'a Expr,
    is_percent: bool,
}

impl<'a> Deed<'a> {
    fn of(operation: &'a ast::Operation) -> Self {
        Deed {
            operator: operation.operator,
            operand: &operation.operand,
            is_percent: operation.percent,
        }
    }

    /// Whether a condition only spares the stage from adding nothing, as `when bonus != 0` does.
    fn makes_needless(self, condition: &Expr) -> bool {
        let ExprKind::Binary(Operator::NotEqual, factor, zero) = &condition.kind else {
            return false;
        };
        matches!(self.operator, Operator::Add | Operator::Subtract)
            && constant(zero) == Some(Scalar::ZERO)
            && factor.as_name().is_some_and(|factor| has_factor(self.operand, &factor.text))
    }
}

fn has_factor(expr: &Expr, factor: &str) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => name.text == factor,
        ExprKind::Binary(Operator::Multiply, left, right) => {
            has_factor(left, factor) || has_factor(right, factor)
        }
        ExprKind::Binary(Operator::Divide, above, _) => has_factor(above, factor),
        ExprKind::Call(function, inner) if rounding_named(&function.text).is_some() => {
            inner.iter().any(|inner| has_factor(inner, factor))
        }
        _ => false,
    }
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::And(left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![expr],
    }
}

/// Whether a condition is about the good alone.
fn tests_only(program: &Program, condition: &Condition, per: InputId) -> bool {
    let mut reads_value = false;
    program.visit(&[condition.expr], |node| {
        reads_value |= matches!(node, Node::Running);
        !matches!(node, Node::Read(_))
    });
    !reads_value && program.inputs_read(&[condition.expr]) == [per]
}

/// The goods that a stage or a group is for.
enum Goods {
    All,
    One(String),
    Several(String),
}

impl Wording<'_> {
    /// A rule's lines in order, with its bounds last.
    pub fn lines(&self, id: DefId) -> Vec<Line> {
        let Some(rule) = self.program[id].rule() else { return Vec::new() };
        let mut lines: Vec<Line> = rule.nevers.iter().map(|never| self.never(*never)).collect();
        lines.extend(self.steps(id, &rule.steps));
        for bound in &rule.bounds {
            let Some(operation) = self.written.bounds.get(&bound.span) else { continue };
            let sentence =
                phrase!["Finally, ", self.deed(id, Deed::of(operation), &Goods::All), "."];
            lines.push(Line::plain(sentence, bound.span));
        }
        lines
    }

    /// What a let is: `the rebels divided by 50, rounded down`.
    pub fn meaning(&self, id: DefId) -> Option<Phrase> {
        let value = self.written.expressions.get(&self.program[id].name.span)?;
        let is_condition = self.program[id].ty == Type::Flag
            && !value.as_name().is_some_and(|word| word.text == "yes" || word.text == "no");
        Some(if is_condition {
            phrase!["true ", self.condition(value)]
        } else {
            self.amount(value)
        })
    }

    /// A stage of a rule, in lower case and with no full stop: `add 1 food with road`.
    pub fn stage(&self, rule: DefId, stage: &Stage) -> Phrase {
        let Some(written) = self.written.stages.get(&stage.span) else {
            return self.loaded.sources().phrase(stage.span).into();
        };
        let is_tested = |expr: &&Expr| stage.conditions.iter().any(|one| one.span == expr.span);
        let added = |operand| Deed { operator: Operator::Add, operand, is_percent: false };
        let operands = written.subject.iter().chain(&written.addend);
        let operand = match &written.subject {
            Some(subject) if is_tested(&subject) => written.addend.as_ref(),
            _ => operands.into_iter().find(|expr| self.is_amount(expr)),
        };
        let deed = written.operation.as_ref().map(Deed::of).or(operand.map(added));

        let (goods, told) = self.goods(rule, &stage.conditions);
        let tests = written.subject.iter().chain(written.condition.iter().flat_map(conjuncts));
        let tests = tests.filter(is_tested).filter(|test| !told.contains(&test.span));
        let tests = tests.filter(|test| !deed.is_some_and(|deed| deed.makes_needless(test)));
        let clauses: Vec<Clause> = tests.flat_map(|test| self.clauses(test, true)).collect();

        let rounding = stage.rounding.map(|rounding| match rounding {
            Rounding::Down => "round down",
            Rounding::Up => "round up",
            Rounding::TowardZero => "drop any fraction",
        });
        let steps = self.program[rule].rule().map_or(&[][..], |rule| &rule.steps);
        let is_start = stage.guard.is_none()
            && matches!(steps.first(), Some(Step::Stage(first)) if first.span == stage.span);
        let action = match (deed, rounding) {
            (Some(Deed { operator: Operator::Add, operand, is_percent: false }), None)
                if is_start =>
            {
                phrase!["start with ", self.amount(operand)]
            }
            (Some(deed), Some(rounding)) => {
                phrase![self.deed(rule, deed, &goods), " and ", rounding]
            }
            (Some(deed), None) => self.deed(rule, deed, &goods),
            (None, rounding) => phrase![rounding.unwrap_or("change nothing"), goods.suffix()],
        };
        if clauses.is_empty() {
            return action;
        }
        let is_brief =
            action.0.iter().all(|piece| piece.term.is_none() && !piece.text.contains(','));
        phrase![action, if is_brief { " " } else { ", " }, say(clauses)]
    }

    /// Whether a subject that is no condition is a number to add, and not the word `base`.
    fn is_amount(&self, expr: &Expr) -> bool {
        expr.as_name().is_none_or(|name| self.term(name).is_some())
    }

    fn steps(&self, rule: DefId, steps: &[Step]) -> Vec<Line> {
        let mut lines = Vec::new();
        for step in steps {
            match step {
                Step::Stage(stage) => lines.push(Line {
                    sentence: phrase![self.stage(rule, stage).capitalised(), "."],
                    name: Some(stage.name.text.clone()),
                    note: self.about(stage.span),
                    span: stage.span,
                    inner: Vec::new(),
                }),
                Step::Never(never) => lines.push(self.never(*never)),
                Step::Group(branches) => {
                    let heads = branches.iter().enumerate();
                    lines.extend(heads.map(|(index, branch)| self.branch(rule, index, branch)));
                }
            }
        }
        lines
    }

    /// Where a `never` holds.
    pub fn ruled_out(&self, never: NeverId) -> Phrase {
        let condition = self.written.expressions.get(&self.program[never].span);
        condition.map(|condition| self.condition(condition)).unwrap_or_default()
    }

    fn never(&self, id: NeverId) -> Line {
        let never = &self.program[id];
        let (place, reason) = (self.ruled_out(id), prose(&never.reason));
        Line::plain(phrase!["There is no figure ", place, ": ", reason, "."], never.span)
    }

    fn branch(&self, rule: DefId, index: usize, branch: &Branch) -> Line {
        let written = self.written.expressions.get(&branch.head);
        let condition = match (self.goods(rule, branch.condition.as_slice()).0, written) {
            (Goods::One(goods) | Goods::Several(goods), _) => phrase!["for ", goods],
            (Goods::All, Some(condition)) => self.condition(condition),
            (Goods::All, None) => Phrase::default(),
        };
        let head = match index {
            0 => condition.capitalised(),
            _ if condition.is_empty() => "Otherwise".into(),
            _ => phrase!["Otherwise, ", condition],
        };
        let mut inner = self.steps(rule, &branch.steps);
        if inner.is_empty() {
            inner.push(Line::plain("Change nothing.".into(), branch.head));
        }
        let note = if index == 0 { self.about(branch.head) } else { String::new() };
        Line { sentence: phrase![head, ":"], name: None, note, span: branch.head, inner }
    }

    /// The goods that meet those conditions which are about the good alone, and where those are.
    fn goods(&self, rule: DefId, conditions: &[Condition]) -> (Goods, Vec<Span>) {
        let program = self.program;
        let Some(per) = program[rule].per() else { return (Goods::All, Vec::new()) };
        let tests: Vec<&Condition> =
            conditions.iter().filter(|one| tests_only(program, one, per)).collect();
        if tests.is_empty() {
            return (Goods::All, Vec::new());
        }
        let (mut machine, defaults) = (Machine::plain(program), program.defaults());
        let (mut chosen, mut rest) = (Vec::new(), Vec::new());
        for good in program.choices(per).take(crate::limits::MEMBERS) {
            machine.at(&defaults.with(program, per, &good));
            let holds = tests.iter().all(|test| machine.expression(test.expr) == Scalar::ONE);
            let name = self.name(&program.show_input(per, &good));
            if holds { chosen.push(name) } else { rest.push(name) }
        }
        let list = |names: &[String]| crate::diagnostic::list(names, "and");
        let goods = match chosen.len() {
            _ if rest.is_empty() => Goods::All,
            0 => Goods::Several("nothing".to_owned()),
            1 => Goods::One(list(&chosen)),
            count if count > rest.len() + 2 => Goods::Several(format!("all but {}", list(&rest))),
            _ => Goods::Several(list(&chosen)),
        };
        (goods, tests.iter().map(|test| test.span).collect())
    }

    fn deed(&self, rule: DefId, deed: Deed, goods: &Goods) -> Phrase {
        let counts_goods = self.program[rule].is_result() || self.written.addends.contains(&rule);
        let (fixed, amount) = (constant(deed.operand), self.object(deed.operand));
        let object = match goods {
            Goods::One(goods) | Goods::Several(goods) if counts_goods => Some(goods.as_str()),
            _ => None,
        };
        let suffix = if object.is_some() { String::new() } else { goods.suffix() };
        let it = object.unwrap_or("it");
        let words = match (deed.operator, &deed.operand.kind) {
            (Operator::Add | Operator::Subtract, _) => {
                let is_negative = fixed.is_some_and(|value| value.signum() < 0);
                let is_added = (deed.operator == Operator::Add) != is_negative;
                let (verb, toward) = if is_added { ("add ", "to") } else { ("subtract ", "from") };
                let amount = match fixed {
                    Some(value) if deed.is_percent && names_percentage(&self.rule(rule)) => {
                        phrase![self.fixed_amount(rule, value, true), " of the total so far"]
                    }
                    Some(value) => self.fixed_amount(rule, value, deed.is_percent).into(),
                    None if deed.is_percent => {
                        phrase![self.percentage(deed.operand), " of the total so far"]
                    }
                    None => amount,
                };
                match (goods, object) {
                    (Goods::One(_), Some(good)) if fixed.is_some() => {
                        phrase![verb, amount, " ", good]
                    }
                    (_, Some(goods)) if amount.to_string().contains([',', ';']) => {
                        phrase![verb, toward, " ", goods, " ", amount]
                    }
                    (_, Some(goods)) => phrase![verb, amount, " ", toward, " ", goods],
                    (_, None) => phrase![verb, amount],
                }
            }
            (Operator::Multiply, _) if fixed == Some(Scalar::whole(2)) => phrase!["double ", it],
            (Operator::Multiply, ExprKind::Binary(Operator::Divide, one, divisor))
                if constant(one) == Some(Scalar::ONE) =>
            {
                phrase!["divide ", it, " by ", self.operand(divisor)]
            }
            (Operator::Multiply, _) => phrase!["multiply ", it, " by ", self.operand(deed.operand)],
            (Operator::Max, _) => phrase!["raise ", it, " to at least ", amount],
            (Operator::Min, _) => phrase!["limit ", it, " to ", amount],
            _ => phrase!["set ", it, " to ", amount],
        };
        phrase![words, suffix]
    }

    /// Without its sign. In a rule whose figures are percentages, what is added is one too.
    fn fixed_amount(&self, rule: DefId, value: Scalar, is_percent: bool) -> String {
        let size = if value.signum() < 0 { Scalar::ZERO.minus(value) } else { value };
        match self.notation(rule) {
            _ if is_percent || names_percentage(&self.rule(rule)) => format!("{}%", number(size)),
            Notation::Plain => number(size),
            _ => format!("{} ({})", number(size), Notation::Percentage.figure(size)),
        }
    }
}

impl Goods {
    fn suffix(&self) -> String {
        match self {
            Goods::All => String::new(),
            Goods::One(goods) | Goods::Several(goods) => format!(" for {goods}"),
        }
    }
}

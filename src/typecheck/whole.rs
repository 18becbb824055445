//! Finds the `whole` rules whose text does not by itself rule out a fraction.

use crate::model::{Body, DefId, ExprId, FloatOperator, Node, Operator, Program, Stage, Step};
use crate::source::Span;

/// Each such rule, with the first stage since the last rounding that may bring a fraction in.
pub fn possible_fractions(program: &Program) -> Vec<(DefId, Span)> {
    let mut inference = Inference { program, whole: Vec::new() };
    let mut unsettled = Vec::new();
    for id in program.definition_ids() {
        let is_whole = match &program[id].body {
            Body::Expr(expr) => inference.is_whole(*expr, true),
            Body::Set(_) => true,
            Body::Rule(rule) => {
                let culprit = inference.steps(&rule.steps, None);
                let culprit = rule
                    .bounds
                    .iter()
                    .fold(culprit, |culprit, bound| inference.stage(bound, culprit));
                if let Some(stage) = culprit
                    && rule.whole.is_some()
                {
                    unsettled.push((id, stage));
                }
                culprit.is_none() || rule.whole.is_some()
            }
        };
        inference.whole.push(is_whole);
    }
    unsettled
}

struct Inference<'p> {
    program: &'p Program,
    /// For each definition so far, whether it is always whole.
    whole: Vec<bool>,
}

impl Inference<'_> {
    fn steps(&self, steps: &[Step], culprit: Option<Span>) -> Option<Span> {
        steps.iter().fold(culprit, |culprit, step| match step {
            Step::Stage(stage) => self.stage(stage, culprit),
            Step::Never(_) => culprit,
            Step::Group(branches) => {
                let may_skip = branches.iter().all(|branch| branch.condition.is_some());
                if may_skip && culprit.is_some() {
                    culprit
                } else {
                    branches.iter().find_map(|branch| self.steps(&branch.steps, culprit))
                }
            }
        })
    }

    fn stage(&self, stage: &Stage, culprit: Option<Span>) -> Option<Span> {
        if !self.is_whole(stage.result, culprit.is_none()) {
            culprit.or(Some(stage.span))
        } else if stage.guard.is_some() {
            culprit
        } else {
            None
        }
    }

    fn is_whole(&self, expr: ExprId, running_is_whole: bool) -> bool {
        let whole = |expr: &ExprId| self.is_whole(*expr, running_is_whole);
        let is_whole_value =
            |value: &crate::model::Scalar| value.as_whole().is_some() || value.is_fault();
        match &self.program[expr] {
            Node::Constant(value) => is_whole_value(value),
            Node::Running => running_is_whole,
            Node::Read(definition) => self.whole[definition.index()],
            Node::Lookup { cells, .. } => cells.iter().all(is_whole_value),
            Node::Binary(
                Operator::Divide
                | Operator::Float32(FloatOperator::Divide | FloatOperator::AddPercent),
                ..,
            ) => false,
            Node::Binary(Operator::Quotient(_), ..) => true,
            Node::Binary(Operator::Replace, _, right) => whole(right),
            Node::Binary(operator, left, right) => {
                operator.is_comparison() || (whole(left) && whole(right))
            }
            Node::If { then, otherwise, .. } => whole(then) && whole(otherwise),
            Node::Select { options, .. } => options.iter().all(whole),
            Node::With { body, .. } => whole(body),
            // A value that does not fit its slot is refused, and the rest are flags and members.
            Node::Round(..)
            | Node::Fits(..)
            | Node::Slot(_)
            | Node::Test { .. }
            | Node::Not(_)
            | Node::All(_)
            | Node::Any(_)
            | Node::Best { .. }
            | Node::Possible(_) => true,
        }
    }
}

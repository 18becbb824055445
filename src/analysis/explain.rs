//! Why a rule has its value in one situation.

use crate::diagnostic::printable;
use crate::interpreter::{Event, Machine, Plain};
use crate::model::{
    Body, Branch, Condition, DefId, ExprId, Node, Operation, Operator, Program, Rounding, Scalar,
    Situation, Stage, Step,
};
use crate::source::{Sources, Span};

pub struct RuleTrace {
    pub rule: DefId,
    pub value: Scalar,
    pub lines: Vec<Line>,
    /// The lets and rules that it read on the way, with their values.
    pub reads: Vec<(DefId, Scalar)>,
}

pub struct Line {
    pub name: String,
    pub span: Span,
    /// Whether it is one of the header's bounds rather than a stage.
    pub is_bound: bool,
    /// The table cell that its operand came from, if that is all it is, or 1 plus that.
    pub cell: Option<Span>,
    pub outcome: Outcome,
}

impl Line {
    fn changes_value(&self) -> bool {
        matches!(self.outcome, Outcome::Applied { before, after, .. } if before != after)
    }
}

pub enum Outcome {
    /// The operation with its operand worked out, and the running value around it.
    Applied {
        operation: String,
        before: Scalar,
        after: Scalar,
    },
    Skipped {
        reason: String,
    },
}

/// The trace of a definition, followed by those of the rules that it read.
pub fn explain(
    program: &Program,
    sources: &Sources,
    rule: DefId,
    situation: &Situation,
) -> Vec<RuleTrace> {
    let mut machine = Machine::plain(program);
    machine.at(situation);
    let mut traces: Vec<RuleTrace> = Vec::new();
    let mut pending = vec![rule];
    while let Some(&next) = pending.get(traces.len()) {
        let trace =
            Explainer { machine: &mut machine, sources, events: Vec::new(), roots: Vec::new() }
                .trace(next);
        for (read, _) in &trace.reads {
            if program[*read].rule().is_some() && !pending.contains(read) {
                pending.push(*read);
            }
        }
        traces.push(trace);
    }
    traces
}

struct Explainer<'a, 'p> {
    machine: &'a mut Machine<'p, Plain>,
    sources: &'a Sources,
    events: Vec<Event<Scalar>>,
    /// The expressions of the stages that applied.
    roots: Vec<ExprId>,
}

impl Explainer<'_, '_> {
    fn trace(mut self, id: DefId) -> RuleTrace {
        let program = self.machine.program;
        let (value, events) = self.machine.trace(id, Scalar::ONE);
        self.events = events;
        let mut lines = Vec::new();
        match &program[id].body {
            Body::Rule(rule) => {
                Step::walk(&rule.steps, &mut |stage, path| lines.push(self.line(stage, path)));
                let bounds = rule
                    .bounds
                    .iter()
                    .map(|bound| Line { is_bound: true, ..self.line(bound, &[]) });
                lines.extend(bounds.filter(Line::changes_value));
            }
            body => self.roots = program.roots(body),
        }
        // What is read under a `with` belongs to another situation.
        let mut reads = Vec::new();
        program.visit(&self.roots, |node| match node {
            Node::Read(read) => {
                if !reads.contains(read) && program[*read].is_askable() {
                    reads.push(*read);
                }
                program[*read].rule().is_none()
            }
            other => !matches!(other, Node::With { .. }),
        });
        let reads = reads
            .into_iter()
            .map(|read| (read, self.machine.definition(read)))
            .filter(|(_, value)| !value.is_fault())
            .collect();
        RuleTrace { rule: id, value, lines, reads }
    }

    fn line(&mut self, stage: &Stage, path: &[(&[Branch], usize)]) -> Line {
        let is_own = |event: &&Event<Scalar>| matches!(event, Event::Stage { span, .. } if *span == stage.span);
        let mut cell = None;
        let outcome = match self.events.iter().find(is_own) {
            Some(&Event::Stage { applied: Scalar::ONE, before, after, .. }) => {
                self.roots.extend([stage.result].into_iter().chain(stage.guard));
                cell = stage.operation.and_then(|operation| self.cell(operation.operand, before));
                Outcome::Applied { operation: self.operation(stage, before), before, after }
            }
            Some(&Event::Stage { before, .. }) => {
                let unmet = stage.conditions.iter().find(|condition| {
                    self.machine.expression_at(condition.expr, before) != Scalar::ONE
                });
                Outcome::Skipped {
                    reason: unmet.map_or_else(String::new, |condition| {
                        format!("needs {}", self.quote(condition))
                    }),
                }
            }
            _ => Outcome::Skipped { reason: self.untaken_branch(path) },
        };
        Line { name: stage.name.text.clone(), span: stage.span, is_bound: false, cell, outcome }
    }

    fn cell(&mut self, expr: ExprId, running: Scalar) -> Option<Span> {
        let program = self.machine.program;
        let mut index = |expr: ExprId| {
            let value = self.machine.expression_at(expr, running);
            if value.is_fault() { None } else { Some(value.index()) }
        };
        let inner = match &program[expr] {
            Node::Lookup { cells, row } => {
                let mut columns = program.kinds.iter().flat_map(|kind| &kind.columns);
                let column = columns.find(|column| {
                    column
                        .shared
                        .as_ref()
                        .is_some_and(|shared| std::sync::Arc::ptr_eq(shared, cells))
                })?;
                return *column.spans.get(index(*row)?)?;
            }
            Node::Binary(Operator::Add, one, bonus)
                if matches!(program[*one], Node::Constant(Scalar::ONE)) =>
            {
                *bonus
            }
            Node::Select { member, options } => options[index(*member)?],
            Node::If { condition, then, otherwise, .. } => {
                if index(*condition)? == 0 {
                    *otherwise
                } else {
                    *then
                }
            }
            Node::Read(id) => {
                if let Body::Expr(body) = program[*id].body {
                    body
                } else {
                    return None;
                }
            }
            _ => return None,
        };
        self.cell(inner, running)
    }

    fn quote(&self, condition: &Condition) -> String {
        format!("`{}`", printable(&self.sources.phrase(condition.span), 80))
    }

    /// Why the outermost group on the path went another way.
    fn untaken_branch(&self, path: &[(&[Branch], usize)]) -> String {
        let was_taken = |branch: &&Branch| {
            self.events.iter().any(|event| matches!(event, Event::Branch { span, taken: Scalar::ONE, .. } if *span == branch.head))
        };
        let reasons = path
            .iter()
            .filter(|(branches, index)| !was_taken(&&branches[*index]))
            .filter_map(|(branches, index)| {
                Some(match branches[..*index].iter().find(was_taken) {
                    Some(earlier) => {
                        format!("its group took the branch {}", self.quote(&earlier.condition?))
                    }
                    None => format!("its group needs {}", self.quote(&branches[*index].condition?)),
                })
            });
        reasons.into_iter().next().unwrap_or_default()
    }

    fn operation(&mut self, stage: &Stage, before: Scalar) -> String {
        let operation = stage.operation.map(|Operation { operator, operand, is_percent }| {
            let operand = self.machine.expression_at(operand, before);
            let unit = if is_percent { "%" } else { "" };
            let is_negative = operand.signum() < 0;
            let size = if is_negative { Scalar::ZERO.minus(operand) } else { operand };
            match operator {
                Operator::Add if !is_negative => format!("+{size}{unit}"),
                Operator::Subtract if is_negative => format!("+{size}{unit}"),
                Operator::Add | Operator::Subtract => format!("-{size}{unit}"),
                Operator::Multiply => format!("x{operand}"),
                Operator::Max => format!("at least {operand}"),
                Operator::Min => format!("at most {operand}"),
                _ => format!("= {operand}"),
            }
        });
        let rounding = stage.rounding.map(|rounding| match rounding {
            Rounding::Down => "round down".to_owned(),
            Rounding::Up => "round up".to_owned(),
            Rounding::TowardZero => "round toward zero".to_owned(),
        });
        operation.into_iter().chain(rounding).collect::<Vec<_>>().join(" ")
    }
}

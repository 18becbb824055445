//! Where a condition may hold, found cheaply.
//!
//! Most of a stage's conditions are plain tests of inputs, whose diagrams are tiny. Taking the
//! others as true gives a set that holds every situation in which the stage applies.

use rustc_hash::FxHashSet;

use crate::diagram::{Diagram, Prover};
use crate::model::{Body, Branch, ExprId, Node, Operator, Program, Rule};

/// An expression with more sums and products than this may have a large diagram.
const MOST_ARITHMETIC: u32 = 24;
/// So may one that takes, or combines, more values than this.
const MOST_VALUES: u64 = 100_000;

#[derive(Clone, Copy, Default)]
struct Size {
    arithmetic: u32,
    /// About how many values it takes.
    values: u64,
}

pub struct Guards {
    /// `None` for a node that is not plain.
    sizes: Vec<Option<Size>>,
}

fn size(program: &Program, node: &Node, known: &[Option<Size>]) -> Option<Size> {
    let parts: Vec<Size> =
        node.children().iter().map(|child| known[child.index()]).collect::<Option<_>>()?;
    let arithmetic = parts.iter().map(|part| part.arithmetic).max().unwrap_or(0);
    let values = match node {
        Node::Running | Node::With { .. } => return None,
        // With fixed scores, its diagram has only the leader so far to remember.
        Node::Best { candidates, .. } => {
            if !candidates.iter().all(|(_, score)| matches!(program[*score], Node::Constant(_))) {
                return None;
            }
            candidates.len() as u64 + 1
        }
        Node::Read(id) => {
            let Body::Expr(body) = program[*id].body else { return None };
            return known[body.index()];
        }
        Node::Binary(operator, ..) => {
            let (left, right) = (parts[0], parts[1]);
            let arithmetic =
                left.arithmetic + right.arithmetic + u32::from(!operator.is_comparison());
            let values = match operator {
                _ if operator.is_comparison() => 2,
                Operator::Add | Operator::Subtract => left.values + right.values,
                _ => left.values * right.values,
            };
            let is_small =
                arithmetic <= MOST_ARITHMETIC && left.values * right.values <= MOST_VALUES;
            return is_small.then_some(Size { arithmetic, values });
        }
        Node::Constant(_) => 1,
        Node::Slot(slot) => program[*slot].size().into(),
        Node::Lookup { cells, .. } => cells.iter().collect::<FxHashSet<_>>().len() as u64,
        Node::Test { .. } | Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Possible(_) => 2,
        Node::Round(..) | Node::Fits(..) => parts[0].values,
        Node::If { .. } | Node::Select { .. } => {
            parts[1..].iter().map(|part| part.values).max()? + 1
        }
    };
    (values <= MOST_VALUES).then_some(Size { arithmetic, values })
}

impl Guards {
    pub fn new(program: &Program) -> Self {
        let mut sizes = Vec::with_capacity(program.nodes.len());
        for node in &program.nodes {
            sizes.push(size(program, node, &sizes));
        }
        Guards { sizes }
    }

    /// Whether it depends on the inputs alone, and in a simple way: it reads no `value`, rule or
    /// other situation.
    pub fn is_plain(&self, expr: ExprId) -> bool {
        self.sizes[expr.index()].is_some()
    }

    /// A set that holds every situation in which the condition does.
    pub fn may_hold(&self, prover: &mut Prover, condition: Option<ExprId>) -> Diagram {
        let Some(condition) = condition else { return Diagram::YES };
        let program = prover.program;
        let mut join = |parts: &[ExprId], start: Diagram| {
            parts.iter().fold(start, |so_far, part| {
                let part = self.may_hold(prover, Some(*part));
                if start == Diagram::YES {
                    prover.store().and(so_far, part)
                } else {
                    prover.store().or(so_far, part)
                }
            })
        };
        match &program[condition] {
            Node::All(parts) => join(parts, Diagram::YES),
            Node::Any(parts) => join(parts, Diagram::NO),
            _ if self.is_plain(condition) => prover.holds(condition),
            _ => Diagram::YES,
        }
    }

    /// The part of `set` in which none of the conditions is sure to hold.
    fn outside(
        &self,
        prover: &mut Prover,
        set: Diagram,
        conditions: impl Iterator<Item = ExprId>,
    ) -> Diagram {
        conditions.filter(|condition| self.is_plain(*condition)).fold(set, |set, condition| {
            let holds = prover.holds(condition);
            prover.store().without(set, holds)
        })
    }

    /// Where a rule's own `never`s may allow it.
    pub fn may_allow(&self, prover: &mut Prover, rule: &Rule) -> Diagram {
        let program = prover.program;
        self.outside(
            prover,
            Diagram::YES,
            rule.nevers.iter().map(|never| program[*never].condition),
        )
    }

    /// Where a group may take one of its branches.
    pub fn may_take(&self, prover: &mut Prover, branches: &[Branch], index: usize) -> Diagram {
        let condition = |branch: &Branch| branch.condition.map(|condition| condition.expr);
        let own = self.may_hold(prover, condition(&branches[index]));
        self.outside(prover, own, branches[..index].iter().filter_map(condition))
    }
}

/// The terms of a sum, or the expression itself.
pub fn terms(program: &Program, expr: ExprId) -> Vec<ExprId> {
    match program[expr] {
        Node::Binary(Operator::Add, left, right) => {
            [terms(program, left), terms(program, right)].concat()
        }
        _ => vec![expr],
    }
}

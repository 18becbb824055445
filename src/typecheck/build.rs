//! Adds nodes to the program, simplifying where that is free, and keeps its size within limits.

use std::sync::Arc;

use super::Checker;
use crate::diagnostic::Finding;
use crate::limits;
use crate::model::{Body, DefId, ExprId, FloatOperator, Node, Operator, Rounding, Scalar, SlotId};
use crate::source::Span;

/// What evaluating a node can cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    depth: u32,
    /// Nodes evaluated, counting a definition as one.
    size: u32,
    /// Definitions in the longest chain under it.
    chain: u32,
    /// Situations visited through `with`.
    visits: u32,
}

pub fn chain_too_long(span: Span) -> Finding {
    Finding::over_limit(
        span,
        "too many lets and rules read one another in a chain",
        limits::LET_CHAIN,
    )
}

impl Checker<'_> {
    pub(super) fn cost_of(&self, exprs: &[ExprId]) -> Cost {
        exprs.iter().map(|expr| self.node_costs[expr.index()]).fold(Cost::default(), |all, one| {
            Cost {
                depth: all.depth.max(one.depth),
                size: all.size.saturating_add(one.size),
                chain: all.chain.max(one.chain),
                visits: all.visits.saturating_add(one.visits),
            }
        })
    }

    /// Whether the program has passed the limit on its size. Loops that add to it stop then.
    pub(super) fn is_too_large(&self) -> bool {
        self.program.nodes.len() + self.cells_copied > limits::OPERATIONS as usize
    }

    pub(super) fn push(&mut self, mut node: Node, span: Span) -> ExprId {
        let mut cost = self.cost_of(&node.children());
        match node {
            Node::Read(id) => {
                let read = self.definition_costs[id.index()];
                // A rule's groups nest too, so it may be deeper than its expressions.
                let frames = if self.program[id].rule().is_some() { 4 } else { 1 };
                cost = Cost { depth: read.depth + frames, size: 0, chain: read.chain + 1, ..read };
            }
            Node::With { .. } => cost.visits = cost.visits.saturating_add(1),
            _ => {}
        }
        (cost.depth, cost.size) = (cost.depth + 1, cost.size.saturating_add(1));
        let refusal = if cost.chain as usize > limits::LET_CHAIN {
            Some(chain_too_long(span))
        } else if cost.depth > limits::EVALUATION_DEPTH {
            Some(Finding::over_limit(
                span,
                "this value is nested too deeply, counting the lets that it reads",
                limits::EVALUATION_DEPTH,
            ))
        } else if cost.size > limits::OPERATIONS || self.is_too_large() {
            Some(Finding::over_limit(
                span,
                "the ruleset has too many operations",
                limits::OPERATIONS,
            ))
        } else if cost.visits > limits::WITH_VISITS {
            Some(Finding::over_limit(
                span,
                "this value looks at too many other situations through `with`",
                limits::WITH_VISITS,
            ))
        } else {
            None
        };
        if let Some(finding) = refusal {
            self.findings.push(finding);
            (node, cost) = (Node::Running, Cost::default());
        }
        self.program.nodes.push(node);
        self.program.node_spans.push(span);
        self.node_costs.push(cost);
        ExprId(self.program.nodes.len() as u32 - 1)
    }

    pub(super) fn constant(&mut self, value: Scalar, span: Span) -> ExprId {
        self.push(Node::Constant(value), span)
    }

    pub(super) fn flag(&mut self, on: bool, span: Span) -> ExprId {
        self.constant(Scalar::flag(on), span)
    }

    /// Stands in for an expression that has a mistake. Nothing simplifies it away.
    pub(super) fn placeholder(&mut self, span: Span) -> ExprId {
        self.push(Node::Running, span)
    }

    pub(super) fn read(&mut self, id: DefId, span: Span) -> ExprId {
        match self.program[id].body {
            Body::Expr(expr)
                if matches!(self.program[expr], Node::Constant(_) | Node::Test { .. }) =>
            {
                self.push(self.program[expr].clone(), span)
            }
            _ => self.push(Node::Read(id), span),
        }
    }

    /// A test of a slot, if `expr` is one that is small enough, or a member in one of its cells.
    fn slot_test(
        &mut self,
        expr: ExprId,
        holds: impl Fn(usize) -> bool,
        span: Span,
    ) -> Option<ExprId> {
        let (row, cells) = match &self.program[expr] {
            Node::Lookup { cells, row } if !cells.iter().any(|cell| cell.is_fault()) => {
                (*row, Some(cells))
            }
            _ => (expr, None),
        };
        let Node::Slot(slot) = self.program[row] else { return None };
        let holds = |value: usize| holds(cells.map_or(value, |cells| cells[value].index()));
        let (low, high) = (self.program[slot].low, self.program[slot].high);
        if low < 0 || high >= 64 {
            return None;
        }
        let mask = (low..=high)
            .filter(|value| holds(*value as usize))
            .fold(0, |mask, value| mask | 1 << value);
        Some(self.push(Node::Test { slot, mask }, span))
    }

    pub(super) fn flag_slot(&mut self, slot: SlotId, span: Span) -> ExprId {
        self.push(Node::Test { slot, mask: 0b10 }, span)
    }

    pub(super) fn not(&mut self, inner: ExprId, span: Span) -> ExprId {
        let node = match self.program[inner] {
            Node::Test { slot, mask } => Node::Test { slot, mask: !mask },
            Node::Constant(value) if !value.is_fault() => {
                Node::Constant(Scalar::flag(value == Scalar::ZERO))
            }
            _ => Node::Not(inner),
        };
        self.push(node, span)
    }

    pub(super) fn all(&mut self, parts: Vec<ExprId>, span: Span) -> ExprId {
        let parts: Vec<ExprId> = parts
            .into_iter()
            .flat_map(|part| self.program.conjuncts(part))
            .filter(|part| self.constant_of(*part) != Some(Scalar::ONE))
            .collect();
        match parts[..] {
            [] => self.flag(true, span),
            [only] => only,
            _ => self.push(Node::All(parts.into()), span),
        }
    }

    pub(super) fn any(&mut self, parts: Vec<ExprId>, span: Span) -> ExprId {
        let mut kept: Vec<ExprId> = Vec::new();
        for part in parts {
            match (kept.last().map(|last| &self.program[*last]), &self.program[part]) {
                (_, Node::Constant(Scalar::ZERO)) => {}
                (Some(&Node::Test { slot, mask }), &Node::Test { slot: same, mask: more })
                    if slot == same =>
                {
                    kept.pop();
                    kept.push(self.push(Node::Test { slot, mask: mask | more }, span));
                }
                _ => kept.push(part),
            }
        }
        match kept[..] {
            [] => self.flag(false, span),
            [only] => only,
            _ => self.push(Node::Any(kept.into()), span),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        if let (Some(left), Some(right)) = (self.constant_of(left), self.constant_of(right)) {
            // A fault stays unfolded, to be reported only if a legal situation reaches it.
            let value = operator.of(left, right);
            if !value.is_fault() && !operator.is_comparison() {
                return self.constant(value, span);
            }
        }
        self.push(Node::Binary(operator, left, right), span)
    }

    /// Whether a member-valued expression is this member.
    pub(super) fn is_member(&mut self, expr: ExprId, member: u32, span: Span) -> ExprId {
        if let Some(known) = self.constant_of(expr)
            && !known.is_fault()
        {
            return self.flag(known.index() == member as usize, span);
        }
        self.slot_test(expr, |value| value == member as usize, span).unwrap_or_else(|| {
            let member = self.constant(Scalar::whole(member.into()), span);
            self.binary(Operator::Equal, expr, member, span)
        })
    }

    pub(super) fn round(&mut self, rounding: Rounding, inner: ExprId, span: Span) -> ExprId {
        match self.program[inner] {
            Node::Binary(Operator::Divide, above, below) => self.push(
                Node::Binary(Operator::Quotient(rounding), above, below),
                self.program.node_spans[inner.index()],
            ),
            _ => self.push(Node::Round(rounding, inner), span),
        }
    }

    /// The nearest 32-bit float. An operation is joined to its rounding, since its exact result
    /// may be too fine to hold.
    pub(super) fn float32(&mut self, inner: ExprId, span: Span) -> ExprId {
        if let Node::Binary(exact, left, right) = self.program[inner]
            && let Some(rounded) = FloatOperator::rounding(exact)
        {
            let span = self.program.node_spans[inner.index()];
            return self.binary(Operator::Float32(rounded), left, right, span);
        }
        let zero = self.constant(Scalar::ZERO, span);
        self.binary(Operator::Float32(FloatOperator::Add), inner, zero, span)
    }

    pub(super) fn negated(&mut self, inner: ExprId, span: Span) -> ExprId {
        let zero = self.constant(Scalar::ZERO, span);
        self.binary(Operator::Subtract, zero, inner, span)
    }

    pub(super) fn lookup(
        &mut self,
        cells: Arc<[Scalar]>,
        row: ExprId,
        is_flag: bool,
        span: Span,
    ) -> ExprId {
        if let Some(row) = self.constant_of(row)
            && !row.is_fault()
        {
            return self.constant(cells[row.index()], span);
        }
        let test = if is_flag {
            self.slot_test(row, |row| cells[row] != Scalar::ZERO, span)
        } else {
            None
        };
        test.unwrap_or_else(|| self.push(Node::Lookup { cells, row }, span))
    }

    /// `options` has one for each member, and a last one for `none`.
    pub(super) fn select(
        &mut self,
        member: ExprId,
        options: Vec<ExprId>,
        is_flag: bool,
        span: Span,
    ) -> ExprId {
        if let Some(member) = self.constant_of(member)
            && !member.is_fault()
        {
            return options[member.index()];
        }
        match options.iter().map(|option| self.constant_of(*option)).collect() {
            Some(cells) => self.lookup(cells, member, is_flag, span),
            None => self.push(Node::Select { member, options: options.into() }, span),
        }
    }

    /// `arms` are the places of the two sides, if a side that is never taken deserves a warning.
    pub(super) fn choose(
        &mut self,
        condition: ExprId,
        [then, otherwise]: [ExprId; 2],
        arms: [Option<Span>; 2],
        span: Span,
    ) -> ExprId {
        let is_watched = !self.scope.is_repeated && arms.iter().any(Option::is_some);
        let arms = is_watched.then(|| {
            self.program.arms.push(arms);
            self.program.arms.len() as u32 - 1
        });
        self.push(Node::If { condition, then, otherwise, arms }, span)
    }

    /// Adds in pairs, so that a long sum is not deep.
    pub(super) fn sum(&mut self, terms: &[ExprId], span: Span) -> ExprId {
        match terms {
            [] => self.constant(Scalar::ZERO, span),
            [only] => *only,
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (self.sum(left, span), self.sum(right, span));
                self.binary(Operator::Add, left, right, span)
            }
        }
    }
}

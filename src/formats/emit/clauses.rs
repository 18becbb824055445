//! A stage's whole condition as a list of clauses, however it is bracketed or named.

use super::Placed;
use crate::model::{Body, ExprId, Node, Program, Role};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clause {
    pub expr: ExprId,
    /// False for what must not hold, such as the condition of an earlier branch.
    pub holds: bool,
}

/// What an expression stands for, if it only names a let. The lets in `kept` are not opened.
pub fn through_lets(program: &Program, mut expr: ExprId, kept: &[&str]) -> ExprId {
    while let Node::Read(id) = program[expr]
        && let (Role::Let, Body::Expr(value)) = (program[id].role, &program[id].body)
        && !kept.contains(&program[id].name.text.as_str())
    {
        expr = *value;
    }
    expr
}

impl Placed<'_> {
    /// All that its groups and its own conditions ask. The lets in `kept` are not opened.
    pub fn clauses(&self, program: &Program, kept: &[&str]) -> Vec<Clause> {
        let own = self.stage.conditions.iter().map(|it| Clause { expr: it.expr, holds: true });
        let mut pending: Vec<Clause> = self.within.iter().copied().chain(own).rev().collect();
        let (mut clauses, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        while let Some(Clause { expr, holds }) = pending.pop() {
            let expr = through_lets(program, expr, kept);
            match (&program[expr], holds) {
                _ if !seen.insert((expr, holds)) => {}
                (Node::Not(inner), _) => pending.push(Clause { expr: *inner, holds: !holds }),
                (Node::All(parts), true) | (Node::Any(parts), false) => {
                    pending.extend(parts.iter().rev().map(|part| Clause { expr: *part, holds }));
                }
                _ => clauses.push(Clause { expr, holds }),
            }
        }
        clauses
    }
}

//! Tells whether two pieces of source say the same, whatever their layout, comments and brackets.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::ast::{Expr, ExprKind, Operation, Stage};

/// A hash of a tree. It finds what was edited, and no proof rests on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    fn of(feed: impl FnOnce(&mut FxHasher)) -> Self {
        let mut hasher = FxHasher::default();
        feed(&mut hasher);
        Fingerprint(hasher.finish())
    }

    pub fn of_expr(expr: &Expr) -> Self {
        Fingerprint::of(|hasher| feed(expr, hasher))
    }

    pub fn of_operation(operation: &Operation) -> Self {
        let operand = Fingerprint::of_expr(&operation.operand);
        Fingerprint::of(|hasher| (operation.operator, operation.percent, operand).hash(hasher))
    }

    /// Its label does not count.
    pub fn of_stage(stage: &Stage) -> Self {
        Fingerprint::of(|hasher| {
            for part in [&stage.subject, &stage.addend, &stage.condition] {
                part.as_ref().map(Fingerprint::of_expr).hash(hasher);
            }
            stage.operation.as_ref().map(Fingerprint::of_operation).hash(hasher);
            stage.rounding.map(|(rounding, _)| rounding).hash(hasher);
            stage.list.iter().for_each(|item| feed(item, hasher));
        })
    }
}

/// Its children, with a chain of `and` or of `or` as one list.
fn operands(expr: &Expr) -> Vec<&Expr> {
    let (mut pending, mut all) = (expr.children(), Vec::new());
    while let Some(child) = pending.pop() {
        match (&expr.kind, &child.kind) {
            (ExprKind::And(..), ExprKind::And(..)) | (ExprKind::Or(..), ExprKind::Or(..)) => {
                pending.extend(child.children());
            }
            _ => all.push(child),
        }
    }
    all
}

fn feed(expr: &Expr, hasher: &mut FxHasher) {
    std::mem::discriminant(&expr.kind).hash(hasher);
    match &expr.kind {
        ExprKind::Number(number) => number.hash(hasher),
        ExprKind::Name(name) | ExprKind::Field(_, name) | ExprKind::Call(name, _) => {
            name.text.hash(hasher);
        }
        ExprKind::Binary(operator, ..) => operator.hash(hasher),
        ExprKind::Match(_, arms) => arms.iter().for_each(|arm| arm.patterns.len().hash(hasher)),
        ExprKind::Over(over) => (over.best, over.only_possible, &over.binder.text).hash(hasher),
        ExprKind::With(_, changes) => changes.iter().for_each(|it| it.input.text.hash(hasher)),
        _ => {}
    }
    let operands = operands(expr);
    operands.len().hash(hasher);
    operands.into_iter().for_each(|operand| feed(operand, hasher));
}

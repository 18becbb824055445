//! A stage as games write theirs: fixed amounts, each under a plain list of tests.
//!
//! The lists come from the stage's meaning and not from its text, so lets, tables, `or` and `if`
//! all work. No situation passes two of them.

use std::collections::BTreeMap;

use super::{Clause, Test};
use crate::diagram::{Diagram, Layout, Point, Proofs, Provers, Region, Store};
use crate::limits;
use crate::model::{ExprId, Node, Operation, Operator, Program, Scalar};
use crate::sorting::{Sort, ordered};

#[derive(Clone, Debug, PartialEq)]
pub struct Case<'a> {
    /// In order of declaration.
    pub tests: Vec<Test<'a>>,
    pub amount: Scalar,
}

pub struct Cases<'a> {
    pub operation: Operation,
    /// None has an amount that does nothing, or tests that no legal situation passes.
    pub cases: Vec<Case<'a>>,
    /// The conditions on `value`, which the cases leave out.
    pub on_value: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The stage has no amount, or its amount depends on `value`.
    NoFixedAmount,
    TooManyCases,
}

fn reads_value(program: &Program, expr: ExprId) -> bool {
    let mut reads = false;
    program.visit(&[expr], |node| {
        reads |= matches!(node, Node::Running);
        !matches!(node, Node::Read(_))
    });
    reads
}

/// The amount with which an operation leaves every value as it is.
fn idle_amount(operation: Operation) -> Option<Scalar> {
    match operation.operator {
        _ if operation.is_percent => Some(Scalar::ZERO),
        Operator::Add | Operator::Subtract => Some(Scalar::ZERO),
        Operator::Multiply | Operator::Divide => Some(Scalar::ONE),
        _ => None,
    }
}

impl<'a> Cases<'a> {
    pub fn of(
        program: &'a Program,
        operation: Option<Operation>,
        clauses: Vec<Clause>,
    ) -> Result<Self, Obstacle> {
        let is_fixed = |operation: &Operation| !reads_value(program, operation.operand);
        let operation = operation.filter(is_fixed).ok_or(Obstacle::NoFixedAmount)?;
        let (on_value, plain): (Vec<_>, Vec<_>) =
            clauses.into_iter().partition(|clause| reads_value(program, clause.expr));
        let mut cases = Case::all(program, &plain, operation.operand)?;
        cases.retain(|case| Some(case.amount) != idle_amount(operation));
        Ok(Cases { operation, cases, on_value })
    }
}

impl<'a> Case<'a> {
    /// The values of an expression where all the clauses are met. None of them reads `value`.
    fn all(
        program: &'a Program,
        clauses: &[Clause],
        amount: ExprId,
    ) -> Result<Vec<Self>, Obstacle> {
        let layout = Layout::of(program);
        let split = |provers: &mut Provers| {
            let prover = provers.prover();
            let mut met = Diagram::YES;
            for clause in clauses {
                let (holds, store) = (prover.holds(clause.expr), prover.store());
                met = if clause.holds { store.and(met, holds) } else { store.without(met, holds) };
            }
            let (amounts, legal) = (prover.expression(amount), prover.legal());
            let store = prover.store();
            let mut values = store.values(amounts);
            values.retain(|value| !value.is_fault());
            let mut cases = Vec::new();
            for value in values {
                let giving = store.filter(amounts, |other| other == value);
                let set = store.and(met, giving);
                for region in regions(store, set, legal, layout.levels.len())? {
                    cases.push(Case { tests: tests(program, &layout, &region), amount: value });
                }
                if cases.len() > limits::CASES {
                    return None;
                }
            }
            Some(cases)
        };
        Proofs::new(program, &layout).prove(split).ok().flatten().ok_or(Obstacle::TooManyCases)
    }
}

/// Regions that don't overlap, lie inside a set, and hold all of it that is legal.
fn regions(store: &mut Store, set: Diagram, legal: Diagram, levels: usize) -> Option<Vec<Region>> {
    let (mut left, mut regions) = (set, Vec::new());
    let origin = vec![0; levels];
    while let Some(point) = store.find([left, legal], &origin) {
        if regions.len() == limits::CASES {
            return None;
        }
        let region = widest_around(store, left, &point);
        let taken = store.region(&region);
        left = store.without(left, taken);
        regions.push(region);
    }
    Some(regions)
}

/// A region inside a set that holds a point, and that can't be widened at any level.
fn widest_around(store: &mut Store, set: Diagram, point: &Point) -> Region {
    let levels = store.support(set);
    let mut region: Region =
        ordered(levels.iter().map(|level| (*level, store.only(*level, point[*level]))));
    // Tests that can go altogether go first, so that no widening makes one of them needed.
    for may_widen in [false, true] {
        for level in &levels {
            let Some(admitted) = region.remove(level) else { continue };
            let wider = store.region(&region);
            let spill = store.without(wider, set);
            if spill == Diagram::NO {
                continue;
            }
            let widened = match store.bounds(spill).get(level) {
                Some(spilling) if may_widen => spilling.iter().map(|spills| !spills).collect(),
                _ => admitted,
            };
            region.insert(*level, widened);
        }
    }
    region
}

fn tests<'a>(program: &'a Program, layout: &Layout, region: &Region) -> Vec<Test<'a>> {
    let test = |(level, admits): (&usize, &Vec<bool>)| {
        let level = &layout.levels[*level];
        let values = (0..).zip(admits).map(|(place, admits)| (level.values.get(place), *admits));
        let values: BTreeMap<i32, bool> = ordered(values);
        Some(Test::among(program, level.slot?, values.keys().copied(), |value| values[&value]))
    };
    let mut tests: Vec<Test> = region.iter().filter_map(test).collect();
    tests.order_by_key(|test| test.slot);
    tests
}

//! What a stage does, in the few terms that the engine has.

use crate::formats::emit::{Case, Cases, Clause, Obstacle, Placed, through_lets};
use crate::model::{ExprId, Node, Operation, Operator, Program, Scalar};

/// The let for the least output that counts as making something.
const GRANULARITY: &str = "granularity";

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Add,
    /// It adds a percentage of the value, or with an amount below 0 takes one away.
    Percent,
    AtLeast,
    AtMost,
}

/// What a stage asks of `value`.
#[derive(Clone, Copy, PartialEq)]
pub enum Gate {
    Open,
    Above(i64),
    Other,
}

pub struct Shape<'a> {
    pub verb: Verb,
    pub gate: Gate,
    pub cases: Vec<Case<'a>>,
}

fn times(number: Scalar, factor: i64) -> Scalar {
    number.times(Scalar::whole(factor))
}

/// An expression that is `value` times `factor` times `scale`, rounded or not.
struct Share {
    factor: Option<ExprId>,
    scale: Scalar,
}

fn constant(program: &Program, expr: ExprId) -> Option<Scalar> {
    match program[expr] {
        Node::Constant(number) => Some(number),
        _ => None,
    }
}

fn share(program: &Program, expr: ExprId) -> Option<Share> {
    match program[expr] {
        Node::Running => Some(Share { factor: None, scale: Scalar::ONE }),
        Node::Round(_, inner) => share(program, inner),
        Node::Binary(Operator::Multiply, left, right) => {
            let with = |one, other| Some((share(program, one)?, other));
            let (Share { factor, scale }, other) =
                with(left, right).or_else(|| with(right, left))?;
            Some(match factor {
                None => Share { factor: Some(other), scale },
                Some(_) => {
                    let scale = scale.times(constant(program, other)?);
                    Share { factor, scale }
                }
            })
        }
        Node::Binary(Operator::Divide | Operator::Quotient(_), left, right) => {
            let (Share { factor, scale }, divisor) =
                (share(program, left)?, constant(program, right)?);
            let scale = scale.divided_by(divisor);
            Some(match factor {
                // The cases need an expression for their amount, and the divisor is the only one.
                None => Share { factor: Some(right), scale: scale.divided_by(divisor) },
                Some(_) => Share { factor, scale },
            })
        }
        _ => None,
    }
}

fn gate(program: &Program, clauses: &[Clause]) -> Gate {
    let floor = |clause: &Clause| {
        let (Node::Binary(operator, left, right), true) = (&program[clause.expr], clause.holds)
        else {
            return None;
        };
        let (operator, left, right) =
            (*operator, *left, through_lets(program, *right, &[GRANULARITY]));
        let limit = constant(program, right).and_then(Scalar::as_whole);
        match (&program[left], operator, &program[right]) {
            (Node::Running, Operator::Greater, _) => limit,
            (Node::Running, Operator::AtLeast, Node::Read(read))
                if program[*read].name.text == GRANULARITY =>
            {
                Some(0)
            }
            (Node::Running, Operator::AtLeast, _) => Some(limit? - 1),
            _ => None,
        }
    };
    match clauses.iter().map(floor).collect::<Option<Vec<i64>>>() {
        Some(floors) => floors.into_iter().max().map_or(Gate::Open, Gate::Above),
        None => Gate::Other,
    }
}

impl<'a> Shape<'a> {
    pub fn of(program: &'a Program, placed: &Placed) -> Result<Self, Obstacle> {
        let clauses = placed.clauses(program, &[]);
        let operation = placed.stage.operation.ok_or(Obstacle::NoFixedAmount)?;
        let sign = if operation.operator == Operator::Subtract { -1 } else { 1 };
        let is_sum = matches!(operation.operator, Operator::Add | Operator::Subtract);
        if let Some(Share { factor: Some(operand), scale }) = share(program, operation.operand)
            && is_sum
            && !operation.is_percent
        {
            let cases = Cases::of(program, Some(Operation { operand, ..operation }), clauses)?;
            return Ok(Shape::new(program, Verb::Percent, cases, |it| {
                times(it.times(scale), 100 * sign)
            }));
        }
        let cases = Cases::of(program, Some(operation), clauses)?;
        let is_zero = cases.cases.iter().all(|case| case.amount == Scalar::ZERO);
        Ok(match operation.operator {
            _ if operation.is_percent => {
                Shape::new(program, Verb::Percent, cases, |it| times(it, sign))
            }
            _ if is_sum => Shape::new(program, Verb::Add, cases, |it| times(it, sign)),
            Operator::Multiply => {
                Shape::new(program, Verb::Percent, cases, |it| times(it.minus(Scalar::ONE), 100))
            }
            Operator::Replace if is_zero => {
                Shape::new(program, Verb::Percent, cases, |_| Scalar::whole(-100))
            }
            Operator::Max => Shape::new(program, Verb::AtLeast, cases, |it| it),
            Operator::Min => Shape::new(program, Verb::AtMost, cases, |it| it),
            _ => return Err(Obstacle::NoFixedAmount),
        })
    }

    fn new(
        program: &Program,
        verb: Verb,
        cases: Cases<'a>,
        amount: impl Fn(Scalar) -> Scalar,
    ) -> Self {
        let gate = gate(program, &cases.on_value);
        let converted = |case: Case<'a>| Case { amount: amount(case.amount), ..case };
        Shape { verb, gate, cases: cases.cases.into_iter().map(converted).collect() }
    }
}

//! Bounds on every value, from the text alone. They show that most rules can't divide by zero or
//! overflow, with no look at any situation.

use crate::model::InputType;
use crate::model::{Body, DefId, ExprId, Node, Operator, Program, Rule, Scalar, SlotId, Step};

/// A little under what either side of a fraction can hold.
const ROOM: f64 = 4e18;

#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
    /// A multiple of every denominator that the value can have.
    denominator: u64,
    /// Whether it may be a refusal, or looks at another situation.
    may_refuse: bool,
}

/// The most cases that the situations are split into, where the whole has no bounds.
const MOST_CASES: usize = 200;

const FLAG: Extent = Extent::between(0.0, 1.0);

impl Extent {
    const fn between(low: f64, high: f64) -> Self {
        Extent { low, high, denominator: 1, may_refuse: false }
    }

    fn of(value: Scalar) -> Option<Self> {
        if value.is_fault() {
            return value.is_refusal().then_some(Extent::between(0.0, 0.0).refusing(true));
        }
        let (number, denominator) = (value.to_f64(), value.parts().1.unsigned_abs());
        Some(Extent { denominator, ..Extent::between(number, number) })
    }

    fn refusing(self, may_refuse: bool) -> Self {
        Extent { may_refuse: self.may_refuse || may_refuse, ..self }
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn or(self, other: Extent) -> Option<Self> {
        let either = Extent {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            denominator: least_multiple(self.denominator, other.denominator)?,
            may_refuse: self.may_refuse,
        };
        Some(either.refusing(other.may_refuse))
    }

    fn rounded(self) -> Self {
        Extent { low: self.low.floor(), high: self.high.ceil(), denominator: 1, ..self }
    }

    /// The bounds of a function that rises or falls steadily with each side.
    fn corners(self, other: Extent, function: fn(f64, f64) -> f64) -> Self {
        let ends = [self.low, self.high].map(|a| [other.low, other.high].map(|b| function(a, b)));
        let ends = ends.into_iter().flatten();
        // Widening covers what the floats themselves round away.
        let widened = |end: f64| end.abs() * 1e-9;
        let (low, high) = (ends.clone().fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max));
        let slack = widened(self.size().max(other.size()).max(low.abs()).max(high.abs()));
        Extent::between(low - slack, high + slack)
    }

    /// `None` if it may divide by zero or overflow.
    fn apply(self, operator: Operator, other: Extent) -> Option<Self> {
        let over = |extent: Extent, denominator| Extent { denominator, ..extent };
        let common = || least_multiple(self.denominator, other.denominator);
        let is_divisor = other.low > 0.0 || other.high < 0.0;
        let product = self.denominator.checked_mul(other.denominator);
        let result = match operator {
            Operator::Add => over(self.corners(other, |a, b| a + b), common()?),
            Operator::Subtract => over(self.corners(other, |a, b| a - b), common()?),
            Operator::Multiply => over(self.corners(other, |a, b| a * b), product?),
            Operator::Divide if is_divisor && other.low == other.high => {
                let numerator = (other.size() * other.denominator as f64).round();
                let denominator = self.denominator.checked_mul(numerator as u64)?;
                (numerator < 1e15).then(|| over(self.corners(other, |a, b| a / b), denominator))?
            }
            Operator::Quotient(_) | Operator::Modulo if is_divisor => {
                if self.size().max(other.size()).max(1.0) * product? as f64 > ROOM {
                    return None;
                }
                match operator {
                    Operator::Modulo => {
                        other.or(over(Extent::between(0.0, 0.0), self.denominator))?
                    }
                    _ => self.corners(other, |a, b| a / b).rounded(),
                }
            }
            Operator::Divide | Operator::Quotient(_) | Operator::Modulo | Operator::Float32(_) => {
                return None;
            }
            Operator::Min => {
                over(Extent::between(self.low.min(other.low), self.high.min(other.high)), common()?)
            }
            Operator::Max => {
                over(Extent::between(self.low.max(other.low), self.high.max(other.high)), common()?)
            }
            Operator::Replace => other,
            Operator::Equal
            | Operator::NotEqual
            | Operator::Less
            | Operator::AtMost
            | Operator::Greater
            | Operator::AtLeast => FLAG,
        };
        let fits = result.size().max(1.0) * (result.denominator as f64) < ROOM;
        fits.then_some(result.refusing(self.may_refuse || other.may_refuse))
    }
}

fn least_multiple(one: u64, other: u64) -> Option<u64> {
    (one / num_integer::gcd(one, other)).checked_mul(other)
}

pub struct Extents<'p> {
    program: &'p Program,
    /// `None` for a definition that may divide by zero or overflow. A rule's own `never`s are left out.
    definitions: Vec<Option<Extent>>,
    /// The values of some slots, if the bounds are for one case alone.
    fixed: Vec<(SlotId, i32)>,
}

/// The slots to split on: those that rules are `per`, and then the other members.
fn splitting_slots(program: &Program) -> indexmap::IndexSet<SlotId> {
    let pers = program.definitions.iter().filter_map(|definition| definition.per());
    let is_member =
        |input: &crate::model::InputId| matches!(program[*input].ty, InputType::Member { .. });
    pers.chain(program.input_ids()).filter(is_member).map(|input| program[input].slot()).collect()
}

impl<'p> Extents<'p> {
    /// Percentages that compound soon pass any bound, but few of them apply to any one good or tile.
    pub fn new(program: &'p Program) -> Self {
        let mut whole = Extents::in_case(program, Vec::new());
        let mut cases = vec![Vec::new()];
        for slot in splitting_slots(program) {
            let is_crowded = cases.len() * program[slot].size() as usize > MOST_CASES;
            if is_crowded || !whole.has_overflowed() {
                break;
            }
            let with = |case: &Vec<_>, value| [&case[..], &[(slot, value)]].concat();
            let values = program[slot].low..=program[slot].high;
            cases = cases
                .iter()
                .flat_map(|case| values.clone().map(|value| with(case, value)))
                .collect();
            let each: Vec<Extents> =
                cases.iter().map(|case| Extents::in_case(program, case.clone())).collect();
            for (index, extent) in
                whole.definitions.iter_mut().enumerate().filter(|(_, it)| it.is_none())
            {
                let parts = each.iter().map(|case| case.definitions[index]);
                *extent = parts.reduce(|all, part| all?.or(part?)).flatten();
            }
        }
        whole
    }

    /// Whether some rule with many stages has no bounds. A small one is quick to prove.
    fn has_overflowed(&self) -> bool {
        let is_long = |rule: &Rule| Step::stages(&rule.steps).len() > 30;
        let mut all = self.program.definitions.iter().zip(&self.definitions);
        all.any(|(definition, extent)| extent.is_none() && definition.rule().is_some_and(is_long))
    }

    /// Whether a condition is sure to fail in this case.
    fn fails(&self, condition: ExprId) -> bool {
        match &self.program[condition] {
            Node::Test { slot, mask } => self
                .fixed
                .iter()
                .any(|(fixed, value)| fixed == slot && mask.wrapping_shr(*value as u32) & 1 == 0),
            Node::All(parts) => parts.iter().any(|part| self.fails(*part)),
            Node::Any(parts) => parts.iter().all(|part| self.fails(*part)),
            _ => false,
        }
    }

    fn in_case(program: &'p Program, fixed: Vec<(SlotId, i32)>) -> Self {
        let mut extents = Extents { program, definitions: Vec::new(), fixed };
        for definition in &program.definitions {
            let extent = match &definition.body {
                Body::Expr(expr) => extents.expr(*expr, FLAG),
                Body::Rule(rule) => extents.rule(rule),
                Body::Set(_) => Some(FLAG),
            };
            extents.definitions.push(extent);
        }
        extents
    }

    /// Whether it is sure never to divide by zero or overflow.
    pub fn is_safe(&self, id: DefId) -> bool {
        self.definitions[id.index()].is_some()
    }

    pub fn are_safe(&self, conditions: impl IntoIterator<Item = ExprId>) -> bool {
        self.may_refuse(conditions, FLAG).is_some()
    }

    /// Whether it also has a value wherever its own `never`s allow, and uses no `with`.
    pub fn is_total(&self, id: DefId) -> bool {
        self.definitions[id.index()].is_some_and(|extent| !extent.may_refuse)
    }

    pub fn may_be_negative(&self, id: DefId) -> bool {
        self.definitions[id.index()].is_none_or(|extent| extent.low < 0.0)
    }

    fn rule(&self, rule: &Rule) -> Option<Extent> {
        let conditions = rule.nevers.iter().map(|never| self.program[*never].condition);
        let start = Extent::between(0.0, 0.0).refusing(self.may_refuse(conditions, FLAG)?);
        let value = self.steps(&rule.steps, start)?;
        rule.bounds.iter().try_fold(value, |value, bound| self.expr(bound.result, value))
    }

    fn steps(&self, steps: &[Step], running: Extent) -> Option<Extent> {
        steps.iter().try_fold(running, |running, step| match step {
            Step::Stage(stage) if stage.guard.is_some_and(|guard| self.fails(guard)) => {
                Some(running.refusing(self.may_refuse(stage.guard, running)?))
            }
            Step::Stage(stage) => {
                let after = self.expr(stage.result, running)?.refusing(running.may_refuse);
                let Some(guard) = stage.guard else { return Some(after) };
                Some(running.or(after)?.refusing(self.may_refuse([guard], running)?))
            }
            Step::Group(branches) => branches.iter().try_fold(running, |either, branch| {
                let condition = branch.condition.map(|condition| condition.expr);
                let after = self.steps(&branch.steps, running)?;
                Some(either.or(after)?.refusing(self.may_refuse(condition, running)?))
            }),
            Step::Never(never) => {
                self.expr(self.program[*never].condition, running).map(|_| running.refusing(true))
            }
        })
    }

    fn may_refuse(&self, exprs: impl IntoIterator<Item = ExprId>, running: Extent) -> Option<bool> {
        let mut extents = exprs.into_iter().map(|expr| self.expr(expr, running));
        extents.try_fold(false, |any, extent| Some(extent?.may_refuse || any))
    }

    fn any_of(&self, exprs: &[ExprId], running: Extent) -> Option<Extent> {
        let mut extents = exprs.iter().map(|expr| self.expr(*expr, running));
        let first = extents.next()??;
        extents.try_fold(first, |either, extent| either.or(extent?))
    }

    fn expr(&self, id: ExprId, running: Extent) -> Option<Extent> {
        let program = self.program;
        let with_parts = |extent: Extent, parts: &[ExprId]| {
            Some(extent.refusing(self.may_refuse(parts.iter().copied(), running)?))
        };
        match &program[id] {
            Node::Constant(value) => Extent::of(*value),
            Node::Slot(slot) => {
                Some(Extent::between(program[*slot].low.into(), program[*slot].high.into()))
            }
            Node::Running => Some(running),
            Node::Read(read) => {
                let has_nevers = program[*read].rule().is_some_and(|rule| !rule.nevers.is_empty());
                Some((*self.definitions.get(read.index())?)?.refusing(has_nevers))
            }
            Node::Round(_, inner) => Some(self.expr(*inner, running)?.rounded()),
            Node::Binary(operator, left, right) => {
                self.expr(*left, running)?.apply(*operator, self.expr(*right, running)?)
            }
            Node::If { condition, then, otherwise, .. } => {
                with_parts(self.any_of(&[*then, *otherwise], running)?, &[*condition])
            }
            Node::Lookup { cells, row } => {
                let first = Extent::of(*cells.first()?)?;
                with_parts(
                    cells.iter().try_fold(first, |all, cell| all.or(Extent::of(*cell)?))?,
                    &[*row],
                )
            }
            Node::Select { member, options } => {
                with_parts(self.any_of(options, running)?, &[*member])
            }
            Node::Best { candidates, .. } => {
                with_parts(Extent::between(0.0, candidates.len() as f64), &program[id].children())
            }
            Node::Fits(_, inner) => Some(self.expr(*inner, running)?.refusing(true)),
            // What is fixed here need not be so there.
            Node::With { .. } if !self.fixed.is_empty() => None,
            Node::With { changes, body } => {
                // It also tests the `never`s, whose own faults are reported at their lines.
                let parts: Vec<ExprId> = changes.iter().map(|(_, value)| *value).collect();
                with_parts(self.expr(*body, running)?.refusing(true), &parts)
            }
            node @ (Node::Test { .. }
            | Node::Not(_)
            | Node::All(_)
            | Node::Any(_)
            | Node::Possible(_)) => with_parts(FLAG, &node.children()),
        }
    }
}

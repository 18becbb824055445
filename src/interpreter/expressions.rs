//! What each expression means.

use super::{Domain, Machine};
use crate::model::{ExprId, Fault, Node, Operator, Scalar, SlotId};

/// Lifts a function on values to one that passes faults through.
#[inline(always)]
fn strict(function: impl Fn(Scalar) -> Scalar) -> impl Fn(Scalar) -> Scalar {
    move |value| if value.is_fault() { value } else { function(value) }
}

impl<D: Domain> Machine<'_, D> {
    /// Like `eval`, without a call for the simplest expressions. Most operands are those.
    #[inline(always)]
    fn operand<const TRACE: bool>(&mut self, id: ExprId, running: D::Value) -> D::Value {
        match &self.program[id] {
            Node::Constant(value) => self.domain.constant(*value),
            Node::Running => running,
            _ => self.eval::<TRACE>(id, running),
        }
    }

    /// The work is in the methods that this calls, so that it needs no stack frame of its own.
    pub(super) fn eval<const TRACE: bool>(&mut self, id: ExprId, running: D::Value) -> D::Value {
        match &self.program[id] {
            Node::Constant(value) => self.domain.constant(*value),
            Node::Running => running,
            Node::Slot(slot) => self.domain.read(*slot),
            Node::Test { slot, mask } => self.test(id, *slot, *mask),
            Node::Read(definition) => self.definition(*definition),
            Node::All(parts) => self.junction::<TRACE, true>(parts, running),
            Node::Any(parts) => self.junction::<TRACE, false>(parts, running),
            Node::Binary(operator, left, right) => {
                self.binary::<TRACE>(id, *operator, (*left, *right), running)
            }
            Node::Not(inner) => self.map::<TRACE>(
                id,
                *inner,
                running,
                strict(|flag| Scalar::flag(flag.index() == 0)),
            ),
            Node::Round(rounding, inner) => {
                self.map::<TRACE>(id, *inner, running, |value| value.rounded(*rounding))
            }
            Node::Lookup { cells, row } => {
                self.map::<TRACE>(id, *row, running, strict(|row| cells[row.index()]))
            }
            Node::Fits(slot, inner) => self.fits::<TRACE>(id, *slot, *inner, running),
            Node::Possible(inner) => self.map::<TRACE>(id, *inner, running, |value| {
                if value.is_refusal() { Scalar::ZERO } else { strict(|_| Scalar::ONE)(value) }
            }),
            Node::If { condition, then, otherwise, arms } => {
                self.either::<TRACE>(*condition, (*then, *otherwise), *arms, running)
            }
            Node::Select { member, options } => self.select::<TRACE>(id, *member, options, running),
            Node::Best { candidates, none } => self.best::<TRACE>(id, candidates, *none, running),
            Node::With { changes, body } => self.with(changes, *body, running),
        }
    }

    #[inline(never)]
    fn binary<const TRACE: bool>(
        &mut self,
        id: ExprId,
        operator: Operator,
        (left, right): (ExprId, ExprId),
        running: D::Value,
    ) -> D::Value {
        let left = self.operand::<TRACE>(left, running);
        let right = self.operand::<TRACE>(right, running);
        self.domain.combine(id, operator, left, right)
    }

    #[inline(never)]
    fn fits<const TRACE: bool>(
        &mut self,
        id: ExprId,
        slot: SlotId,
        inner: ExprId,
        running: D::Value,
    ) -> D::Value {
        let range = i64::from(self.program[slot].low)..=i64::from(self.program[slot].high);
        let fits = |value: Scalar| value.as_whole().is_some_and(|whole| range.contains(&whole));
        self.map::<TRACE>(
            id,
            inner,
            running,
            strict(|value| if fits(value) { value } else { Fault::OutOfRange(id).into() }),
        )
    }

    #[inline(never)]
    fn either<const TRACE: bool>(
        &mut self,
        condition: ExprId,
        (then, otherwise): (ExprId, ExprId),
        arms: Option<u32>,
        running: D::Value,
    ) -> D::Value {
        let condition = self.eval::<TRACE>(condition, running);
        let arms = match arms {
            Some(arms) if TRACE => self.program.arms[arms as usize],
            _ => [None; 2],
        };
        self.fork::<TRACE>(
            condition,
            (arms, running),
            |machine| machine.eval::<TRACE>(then, running),
            |machine| machine.eval::<TRACE>(otherwise, running),
        )
    }

    #[inline(always)]
    fn test(&mut self, id: ExprId, slot: SlotId, mask: u64) -> D::Value {
        let value = self.domain.read(slot);
        self.domain
            .map(id, value, |value| Scalar::flag(mask.wrapping_shr(value.index() as u32) & 1 != 0))
    }

    #[inline(never)]
    fn map<const TRACE: bool>(
        &mut self,
        id: ExprId,
        inner: ExprId,
        running: D::Value,
        function: impl Fn(Scalar) -> Scalar,
    ) -> D::Value {
        let value = match self.program[inner] {
            Node::Slot(slot) => self.domain.read(slot),
            _ => self.eval::<TRACE>(inner, running),
        };
        self.domain.map(id, value, function)
    }

    /// `and` if `ALL`, else `or`. A part is not evaluated once the answer is settled.
    #[inline(never)]
    fn junction<const TRACE: bool, const ALL: bool>(
        &mut self,
        parts: &[ExprId],
        running: D::Value,
    ) -> D::Value {
        let neutral = Scalar::flag(ALL);
        let mut result = self.domain.constant(neutral);
        for part in parts {
            let value = match self.program[*part] {
                Node::Test { slot, mask } => self.test(*part, slot, mask),
                _ => self.eval::<TRACE>(*part, running),
            };
            if self.domain.known(value) == Some(neutral) {
                continue;
            }
            let settled = self.domain.constant(Scalar::flag(!ALL));
            result = if ALL {
                self.domain.choose(result, value, settled)
            } else {
                self.domain.choose(result, settled, value)
            };
            if self.domain.known(result).is_some() {
                break;
            }
        }
        result
    }

    #[inline(never)]
    fn select<const TRACE: bool>(
        &mut self,
        id: ExprId,
        member: ExprId,
        options: &[ExprId],
        running: D::Value,
    ) -> D::Value {
        let member = self.eval::<TRACE>(member, running);
        match self.domain.known(member) {
            Some(known) if known.is_fault() => member,
            Some(known) => self.eval::<TRACE>(options[known.index()], running),
            None => options.iter().enumerate().rev().fold(member, |rest, (index, option)| {
                let index = self.domain.constant(Scalar::whole(index as i64));
                let picked = self.domain.combine(id, Operator::Equal, member, index);
                let option = self.eval::<TRACE>(*option, running);
                self.domain.choose(picked, option, rest)
            }),
        }
    }

    #[inline(never)]
    fn best<const TRACE: bool>(
        &mut self,
        id: ExprId,
        candidates: &[(ExprId, ExprId)],
        none: u32,
        running: D::Value,
    ) -> D::Value {
        let [no, yes] = [Scalar::ZERO, Scalar::ONE].map(|flag| self.domain.constant(flag));
        let mut leader = self.domain.constant(Scalar::whole(none.into()));
        let (mut found, mut top_score) = (no, no);
        for (member, (admitted, score)) in candidates.iter().enumerate() {
            let admitted = self.eval::<TRACE>(*admitted, running);
            if self.domain.known(admitted) == Some(Scalar::ZERO) {
                continue;
            }
            let score = self.eval::<TRACE>(*score, running);
            let higher = self.domain.combine(id, Operator::Greater, score, top_score);
            let first = self.domain.combine(id, Operator::Replace, score, yes);
            let ahead = self.domain.choose(found, higher, first);
            let leads = self.domain.choose(admitted, ahead, no);
            let member = self.domain.constant(Scalar::whole(member as i64));
            leader = self.domain.choose(leads, member, leader);
            top_score = self.domain.choose(leads, score, top_score);
            found = self.domain.choose(leads, yes, found);
        }
        leader
    }

    #[inline(never)]
    fn with(&mut self, changes: &[(SlotId, ExprId)], body: ExprId, running: D::Value) -> D::Value {
        let base = self.saved.len();
        let mut faults = self.domain.constant(Scalar::ONE);
        // All the new values come from the old situation, so none is written until all are known.
        for (slot, expr) in changes {
            let value = self.eval::<false>(*expr, running);
            faults = self.domain.combine(*expr, Operator::Replace, faults, value);
            let stand_in = Scalar::whole(self.program[*slot].default.into());
            let site = ExprId(ExprId::NOWHERE.0 - 2 - slot.0);
            self.saved.push(
                self.domain.map(
                    site,
                    value,
                    |value| if value.is_fault() { stand_in } else { value },
                ),
            );
        }
        self.swap_slots(changes, base);
        let result = self.in_new_frame(|machine| {
            machine.unless_fault(faults, |machine| {
                let legality = machine.legality();
                machine.unless_fault(legality, |machine| machine.eval::<false>(body, running))
            })
        });
        self.swap_slots(changes, base);
        self.saved.truncate(base);
        result
    }

    fn swap_slots(&mut self, changes: &[(SlotId, ExprId)], base: usize) {
        for ((slot, _), saved) in changes.iter().zip(&mut self.saved[base..]) {
            let old = self.domain.read(*slot);
            self.domain.write(*slot, std::mem::replace(saved, old));
        }
    }
}

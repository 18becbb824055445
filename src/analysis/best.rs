//! `best`: a rule's exact extreme over all that some settings leave open.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::conditions::Narrowing;
use crate::diagram::{Diagram, Layout, Level, Proofs, Provers, TooLarge, Values, slot_order};
use crate::model::{DefId, InputId, InputType, InputValue, Program, Scalar, Situation, SlotId};

pub struct Search<'a> {
    pub program: &'a Program,
    pub rule: DefId,
    pub narrowing: &'a Narrowing,
    /// `Greater` for the most, and `Less` for the least.
    pub direction: Ordering,
    /// An input whose values are ranked.
    pub rows: Option<InputId>,
    /// If given, the other inputs keep their settings or their defaults.
    pub varied: Option<&'a [InputId]>,
}

pub struct Extreme {
    /// The value of the input that is ranked.
    pub row: Option<InputValue>,
    /// A division by zero or an overflow, if there is one, since then no number can be trusted.
    pub value: Scalar,
    /// The simplest that has it.
    pub situation: Situation,
}

impl Search<'_> {
    fn layout(&self) -> Layout {
        let program = self.program;
        let level = |slot: SlotId| {
            let input = program[slot].input;
            let is_free = self.varied.is_none_or(|varied| varied.contains(&input))
                || self.rows == Some(input);
            let values =
                if is_free || !program[input].has_default || self.narrowing.0.contains_key(&slot) {
                    self.narrowing.values(program, slot)
                } else {
                    Values::List(vec![program[slot].default])
                };
            Level { slot: Some(slot), values }
        };
        Layout::new(slot_order(program).into_iter().map(level).collect(), program.defaults())
    }

    /// The extreme of the values in a set.
    fn extreme(
        &self,
        provers: &mut Provers,
        values: Diagram,
        set: Diagram,
    ) -> Option<(Scalar, Situation)> {
        let store = provers.store();
        let point = store.nearest(set, &vec![None; self.program.slots.len()])?;
        // One of the set's own values stands in for those outside it.
        let stand_in = store.leaf(store.at(values, &point));
        let inside = store.choose(set, values, stand_in);
        let found = store.values(inside).into_iter().filter(|value| !value.is_refusal());
        let best =
            found.reduce(|best, other| if self.beats(other, best) { other } else { best })?;
        let there = store.filter(inside, |value| value == best);
        let there = store.and(set, there);
        Some((best, provers.prover().simplest(there)?))
    }

    fn beats(&self, one: Scalar, other: Scalar) -> bool {
        !other.is_fault() && (one.is_fault() || one.compare(&other) == self.direction)
    }

    fn row_set(&self, provers: &mut Provers, row: &InputValue) -> Diagram {
        let Some(input) = self.rows else { return Diagram::YES };
        let (slots, prover) = (self.program[input].slots.clone(), provers.prover());
        match row {
            InputValue::One(value) => prover.where_slot_is(SlotId(slots.start), *value),
            InputValue::Members(members) => members.iter().fold(Diagram::YES, |set, member| {
                let has = prover.where_slot_is(SlotId(slots.start + member), 1);
                prover.store().and(set, has)
            }),
        }
    }

    /// One extreme, or one for each row that can occur, best first.
    pub fn run(&self) -> Result<Vec<Extreme>, TooLarge> {
        let (program, layout) = (self.program, self.layout());
        let rows: Vec<Option<InputValue>> = match self.rows {
            Some(input)
                if program[program[input].slot()].size() as usize > crate::limits::MEMBERS =>
            {
                return Err(TooLarge);
            }
            // A set is ranked by its members, and its first choice has none.
            Some(input) => program
                .choices(input)
                .skip(usize::from(matches!(program[input].ty, InputType::Set(_))))
                .map(Some)
                .collect(),
            None => vec![None],
        };
        let mut proofs = Proofs::new(program, &layout);
        let legal = proofs.keep(|provers| provers.prover().legal())?;
        let examine = |provers: &mut Provers, part| {
            let values = provers.prover().definition(self.rule);
            let extreme = |row: &Option<InputValue>| {
                let set = row.as_ref().map_or(Diagram::YES, |row| self.row_set(provers, row));
                let set = provers.store().and(part, set);
                self.extreme(provers, values, set)
            };
            rows.iter().map(extreme).collect::<Vec<_>>()
        };
        let settings = |situation: &Situation| {
            situation
                .0
                .iter()
                .zip(&program.slots)
                .filter(|(value, slot)| **value != slot.default)
                .count()
        };
        let mut best: Vec<Option<(Scalar, Situation)>> = vec![None; rows.len()];
        proofs.in_parts(&[legal], examine, |found| {
            for (best, (value, situation)) in
                best.iter_mut().zip(found).filter_map(|(best, one)| Some((best, one?)))
            {
                let is_better = |(known, other): &(Scalar, Situation)| {
                    self.beats(value, *known)
                        || (value == *known && settings(&situation) < settings(other))
                };
                if best.as_ref().is_none_or(is_better) {
                    *best = Some((value, situation));
                }
            }
            ControlFlow::Continue(())
        })?;
        let extreme = |(row, best): (Option<InputValue>, Option<_>)| {
            best.map(|(value, situation)| Extreme { row, value, situation })
        };
        let mut ranked: Vec<Extreme> = rows.into_iter().zip(best).filter_map(extreme).collect();
        ranked.sort_by(|one, other| {
            self.beats(other.value, one.value).cmp(&self.beats(one.value, other.value))
        });
        Ok(ranked)
    }
}

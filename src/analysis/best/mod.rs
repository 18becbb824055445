//! `best`: a rule's exact extreme over all that some settings leave open.

#[cfg(feature = "cli")]
mod bounded;
mod measure;
mod timeline;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::ControlFlow;

pub use self::measure::{Measure, Weights};
pub use self::timeline::{Cell, Timeline};
use super::chart::Setting;
use super::conditions::Narrowing;
use crate::diagram::{
    Diagram, Layout, Level, Lines, Proofs, Provers, Scope, TooLarge, Values, slot_order,
};
use crate::limits;
use crate::model::{DefId, InputId, Program, Scalar, Situation, SlotId};

pub struct Search<'a> {
    pub program: &'a Program,
    pub measure: &'a Measure,
    pub narrowing: &'a Narrowing,
    /// `Greater` for the most, and `Less` for the least.
    pub direction: Ordering,
    /// Each has an extreme of its own, among the situations with its settings.
    pub cases: &'a [Vec<Setting>],
    /// If given, the other inputs keep their settings or their defaults.
    pub varied: Option<&'a [InputId]>,
    /// The situations of which one of these holds are left out, and so are those of `without`.
    pub lines: Lines<'a>,
    pub without: Option<DefId>,
    pub budget: usize,
}

#[derive(Clone)]
pub struct Extreme {
    /// A division by zero or an overflow, if there is one, since then no number can be trusted.
    pub value: Scalar,
    /// The simplest that has it.
    pub situation: Situation,
}

/// A case for each value of an input, or for each member of a set.
pub fn cases_of(program: &Program, input: InputId) -> Result<Vec<Vec<Setting>>, TooLarge> {
    if program[program[input].slot()].size() as usize > limits::MEMBERS {
        return Err(TooLarge);
    }
    Ok(Setting::options(program, input).map(|setting| vec![setting]).collect())
}

impl Search<'_> {
    fn layout(&self) -> Layout {
        let program = self.program;
        let level = |slot: SlotId| {
            let input = program[slot].input;
            let is_free = self.varied.is_none_or(|varied| varied.contains(&input))
                || self
                    .cases
                    .first()
                    .is_some_and(|case| case.iter().any(|it| program[it.slot].input == input));
            let values = match &self.measure.weights {
                Some(weights) if weights.slot == slot => Values::List(vec![program[slot].default]),
                _ if is_free
                    || !program[input].has_default
                    || self.narrowing.0.contains_key(&slot) =>
                {
                    self.narrowing.values(program, slot)
                }
                _ => Values::List(vec![program[slot].default]),
            };
            Level { slot: Some(slot), values }
        };
        Layout::new(slot_order(program).into_iter().map(level).collect(), program.defaults())
    }

    pub fn beats(&self, one: Scalar, other: Scalar) -> bool {
        !other.is_fault() && (one.is_fault() || one.compare(&other) == self.direction)
    }

    /// For each case, its extreme if it can occur.
    pub fn run(&self) -> Result<Vec<Option<Extreme>>, TooLarge> {
        let layout = self.layout();
        #[cfg(feature = "cli")]
        if let Some(extremes) = self.by_bounds(&layout) {
            return Ok(extremes);
        }
        self.extremes(&layout, &mut |provers| self.measure.value(provers.prover()))
    }

    fn extremes(
        &self,
        layout: &Layout,
        values: &mut dyn FnMut(&mut Provers) -> Diagram,
    ) -> Result<Vec<Option<Extreme>>, TooLarge> {
        let (program, mut proofs) = (self.program, Proofs::new(self.program, layout));
        let allowed = proofs.keep(|provers| {
            let prover = provers.prover();
            let (legal, unwanted) =
                (prover.legal(), self.without.map_or(Diagram::NO, |id| prover.definition(id)));
            let unwanted = prover.store().filter(unwanted, |holds| holds == Scalar::ONE);
            let wanted = prover.store().without(legal, unwanted);
            self.lines.within(prover, wanted)
        })?;
        let defaults = layout.defaults(program);
        let best: RefCell<Vec<Option<Extreme>>> = RefCell::new(vec![None; self.cases.len()]);
        let examine = |provers: &mut Provers, part| {
            let values = values(provers);
            let extreme = |(case, known): (&Vec<Setting>, &Option<Extreme>)| {
                let (mut target, mut kept) = (defaults.clone(), vec![false; defaults.len()]);
                for Setting { slot, value } in case {
                    let level = layout.level_of(*slot)?;
                    (target[level], kept[level]) =
                        (Some(layout.levels[level].values.index_of(*value)?), true);
                }
                let scope = Scope {
                    sets: [part, Diagram::YES, Diagram::YES],
                    target: &target,
                    kept: &kept,
                };
                let store = provers.store();
                let found = if !store.is_exhausted() {
                    store.extreme(
                        values,
                        &scope,
                        &|one, other| self.beats(one, other),
                        known.as_ref().map(|it| it.value),
                    )
                } else {
                    Err(TooLarge)
                };
                let (value, point) = found.inspect_err(|_| store.exhaust()).ok()??;
                Some(Extreme { value, situation: layout.situation(&point) })
            };
            self.cases.iter().zip(best.borrow().iter()).map(extreme).collect::<Vec<_>>()
        };
        let settings = |it: &Extreme| Setting::between(&program.defaults(), &it.situation).len();

        proofs.in_parts_with_budget(self.budget, &[allowed], examine, |found| {
            for (best, found) in
                best.borrow_mut().iter_mut().zip(found).filter_map(|(best, one)| Some((best, one?)))
            {
                let is_better = |known: &Extreme| {
                    self.beats(found.value, known.value)
                        || (found.value == known.value && settings(&found) < settings(known))
                };
                if best.as_ref().is_none_or(is_better) {
                    *best = Some(found);
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(best.into_inner())
    }
}

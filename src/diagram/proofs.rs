//! The one way to put a question to decision diagrams: under a budget, and with a `Result`.

use std::rc::Rc;

use super::store::Mark;
use super::{Diagram, Layout, Prover, Region, Store};
use crate::limits;
use crate::model::Program;

/// The diagrams passed their budget, so nothing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

/// One ruleset's prover, or those of two that are being compared, with one store between them.
pub struct Provers<'p> {
    sides: Vec<Prover<'p>>,
    /// The prover that has the store just now.
    holder: usize,
}

impl<'p> Provers<'p> {
    pub fn side(&mut self, side: usize) -> &mut Prover<'p> {
        if let Ok([old, new]) = self.sides.get_disjoint_mut([self.holder, side]) {
            std::mem::swap(old.store(), new.store());
            self.holder = side;
        }
        &mut self.sides[side]
    }

    /// The only prover, or the first.
    pub fn prover(&mut self) -> &mut Prover<'p> {
        self.side(0)
    }

    pub fn store(&mut self) -> &mut Store {
        self.sides[self.holder].store()
    }

    fn start_over(&mut self, focus: Region) {
        let focus = Rc::new(focus);
        self.sides.iter_mut().for_each(|prover| prover.start_over(focus.clone()));
    }
}

/// A diagram that a question returns lasts until the next question, unless it was [kept](Self::keep).
pub struct Proofs<'p> {
    provers: Provers<'p>,
    /// What was made before this is kept.
    floor: Mark,
    is_focused: bool,
    /// Each failure shrinks the budgets, so that many large rules still end in seconds.
    failures: u32,
}

/// What questions leave behind is cleared once it is this large. Until then later ones share it.
pub(super) const LEFTOVERS: usize = 600_000;

impl<'p> Proofs<'p> {
    pub fn new(program: &'p Program, layout: &'p Layout) -> Self {
        Proofs::over(&[(program, layout)])
    }

    /// The layouts have levels of the same sizes.
    pub fn over(sides: &[(&'p Program, &'p Layout)]) -> Self {
        let mut store = Store::new(sides[0].1.sizes(), 0);
        let floor = store.mark();
        let mut provers = Vec::new();
        for (program, layout) in sides {
            let scope = store.new_scope();
            provers.push(Prover::in_store(program, layout, Store::new(Vec::new(), 0), scope));
        }
        *provers[0].store() = store;
        Proofs {
            provers: Provers { sides: provers, holder: 0 },
            floor,
            is_focused: false,
            failures: 0,
        }
    }

    /// For looking at finished diagrams.
    pub fn store(&self) -> &Store {
        &self.provers.sides[self.provers.holder].domain.store
    }

    /// The diagrams that were kept, for good.
    pub(super) fn into_store(mut self) -> Store {
        std::mem::replace(self.provers.store(), Store::new(Vec::new(), 0))
    }

    /// Answers a question about every situation.
    pub fn prove<T>(
        &mut self,
        question: impl FnOnce(&mut Provers<'p>) -> T,
    ) -> Result<T, TooLarge> {
        self.clear_down_to(self.floor, LEFTOVERS);
        let answer = self.attempt(self.shrunk(limits::DIAGRAM_BUDGET), Region::new(), question);
        self.note_outcome(answer)
    }

    /// Tries a question on what some kept sets share, in one piece. The question is given that,
    /// and the prover's answers are right only inside it. A failure costs later questions nothing.
    pub fn try_within<T>(
        &mut self,
        budget: usize,
        sets: &[Diagram],
        question: impl FnOnce(&mut Provers<'p>, Diagram) -> T,
    ) -> Result<T, TooLarge> {
        let scope = self.shared_by(sets)?;
        let focus = self.store().bounds(scope);
        self.attempt(budget, focus, |provers| question(provers, scope))
    }

    pub(super) fn shared_by(&mut self, sets: &[Diagram]) -> Result<Diagram, TooLarge> {
        self.clear_down_to(self.floor, LEFTOVERS);
        self.prove_with_budget(limits::DIAGRAM_BUDGET, |provers| {
            sets.iter().fold(Diagram::YES, |all, one| provers.store().and(all, *one))
        })
    }

    /// Like [`Self::prove`], but its diagrams last.
    pub fn keep<T>(&mut self, question: impl FnOnce(&mut Provers<'p>) -> T) -> Result<T, TooLarge> {
        self.clear_down_to(self.floor, LEFTOVERS / 8);
        let answer = self.attempt(self.shrunk(limits::DIAGRAM_BUDGET), Region::new(), question);
        self.floor = self.store().mark();
        self.note_outcome(answer)
    }

    /// Answers a question under a budget of the caller's, and clears nothing that it need not.
    pub fn prove_with_budget<T>(
        &mut self,
        budget: usize,
        question: impl FnOnce(&mut Provers<'p>) -> T,
    ) -> Result<T, TooLarge> {
        self.attempt(budget, Region::new(), question)
    }

    /// The work that the last question took.
    pub fn spent(&self) -> usize {
        self.store().spent()
    }

    pub(super) fn shrunk(&self, budget: usize) -> usize {
        budget >> (2 * self.failures).min(7)
    }

    /// What one proof in parts may take.
    pub fn budget(&self) -> usize {
        self.shrunk(limits::PROOF_BUDGET)
    }

    /// Notes a failure, which shrinks later budgets.
    pub fn note_outcome<T>(&mut self, answer: Result<T, TooLarge>) -> Result<T, TooLarge> {
        self.failures += u32::from(answer.is_err());
        answer
    }

    fn attempt<T>(
        &mut self,
        budget: usize,
        focus: Region,
        question: impl FnOnce(&mut Provers<'p>) -> T,
    ) -> Result<T, TooLarge> {
        self.attempt_or_levels(budget, focus, question).map_err(|_| TooLarge)
    }

    /// Fails with the levels that the diagrams had come to depend on.
    pub(super) fn attempt_or_levels<T>(
        &mut self,
        budget: usize,
        focus: Region,
        question: impl FnOnce(&mut Provers<'p>) -> T,
    ) -> Result<T, Vec<usize>> {
        let was_focused = std::mem::replace(&mut self.is_focused, !focus.is_empty());
        if was_focused || self.is_focused {
            self.provers.start_over(focus);
        }
        let start = self.store().mark();
        self.provers.store().allow(budget);
        let answer = question(&mut self.provers);
        if !self.store().is_exhausted() {
            return Ok(answer);
        }
        let levels = self.store().levels_since(start);
        self.roll_back(start);
        Err(levels)
    }

    pub(super) fn clear_down_to(&mut self, mark: Mark, tolerated: usize) {
        if self.store().growth_since(mark) > tolerated {
            self.roll_back(mark);
        }
    }

    fn roll_back(&mut self, mark: Mark) {
        self.provers.store().roll_back(mark);
        self.provers.start_over(Region::new());
        self.is_focused = false;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn an_abandoned_proof_gives_up_and_has_no_result() {
        let program = Program::default();
        let layout = Layout::of(&program);
        let count_up = |provers: &mut Provers| (0..100_000).for_each(|_| provers.store().spend(1));
        for is_abandoned in [true, false] {
            let mut outcome = Ok(());
            let prove = || outcome = Proofs::new(&program, &layout).prove(count_up);
            let result = limits::unless_abandoned(Arc::new(AtomicBool::new(is_abandoned)), prove);
            assert_eq!((result.is_none(), outcome.is_err()), (is_abandoned, is_abandoned));
        }
    }
}

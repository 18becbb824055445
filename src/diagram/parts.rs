//! Proofs in parts. Once a few inputs are fixed, few stages apply, and the diagrams stay small.
//!
//! A set of situations that is too large for one diagram is split by the values of the topmost
//! input that matters, and each part is tried in turn. This is exact, and bounds the memory.

use std::ops::ControlFlow;

use super::proofs::LEFTOVERS;
use super::{Diagram, Proofs, Provers, Region, TooLarge};
use crate::{limits, progress};

/// An input with more values than this is never split on.
const MOST_PARTS: usize = 2000;
const MOST_SPLITS: usize = 40;

/// Parts at one depth are much alike, so after a failure the next few are split without a try.
#[derive(Default)]
struct Depth {
    /// The levels that the last failed try depended on.
    levels: Vec<usize>,
    tries_to_skip: u32,
    failures_in_a_row: u32,
}

struct Splitter<'a, 'p, Q, F> {
    proofs: &'a mut Proofs<'p>,
    question: Q,
    take: F,
    depths: Vec<Depth>,
    budget: usize,
    spent: usize,
    /// The share of the parts that is finished.
    done: f64,
}

impl<'p> Proofs<'p> {
    /// Puts a question to each of some parts that make up what some kept sets share. The question is
    /// given its part, and the prover's answers are right only inside that. `take` gets each
    /// answer, and may end the search.
    pub fn in_parts<T>(
        &mut self,
        sets: &[Diagram],
        question: impl FnMut(&mut Provers<'p>, Diagram) -> T,
        take: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<(), TooLarge> {
        let answer = self.in_parts_with_budget(self.budget(), sets, question, take);
        self.note_outcome(answer)
    }

    /// The same, for a question that is only worth so much. Its failure costs later ones nothing.
    pub fn in_parts_with_budget<T>(
        &mut self,
        budget: usize,
        sets: &[Diagram],
        question: impl FnMut(&mut Provers<'p>, Diagram) -> T,
        take: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<(), TooLarge> {
        let scope = self.shared_by(sets)?;
        let depths = Vec::new();
        let mut splitter =
            Splitter { proofs: self, question, take, depths, budget, spent: 0, done: 0.0 };
        splitter.visit(scope, 0, 1.0).map(drop)
    }

    /// Whether a question is true of some part.
    pub fn in_any_part(
        &mut self,
        sets: &[Diagram],
        question: impl FnMut(&mut Provers<'p>, Diagram) -> bool,
    ) -> Result<bool, TooLarge> {
        let mut is_true = false;
        self.in_parts(sets, question, |answer| {
            is_true = answer;
            if answer { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(is_true)
    }
}

impl<'p, T, Q, F> Splitter<'_, 'p, Q, F>
where
    Q: FnMut(&mut Provers<'p>, Diagram) -> T,
    F: FnMut(T) -> ControlFlow<()>,
{
    fn visit(
        &mut self,
        part: Diagram,
        depth: usize,
        share: f64,
    ) -> Result<ControlFlow<()>, TooLarge> {
        if part == Diagram::NO {
            self.done += share;
            return Ok(ControlFlow::Continue(()));
        }
        // A proof that is far behind its budget is given up early.
        let allowed = self.budget as f64 * (self.done + 0.1).min(1.0);
        if self.spent as f64 > allowed {
            return Err(TooLarge);
        }
        if self.depths.len() == depth {
            self.depths.push(Depth::default());
        }
        let focus = self.proofs.store().bounds(part);
        if self.depths[depth].tries_to_skip > 0
            && let Some(level) = self.level_to_split(depth, &focus)
        {
            self.depths[depth].tries_to_skip -= 1;
            return self.split(part, level, depth, share);
        }
        let levels = match self.attempt(part, limits::PART_BUDGET, focus.clone(), share) {
            Ok(flow) => {
                self.depths[depth].failures_in_a_row = 0;
                return Ok(flow);
            }
            Err(levels) => levels,
        };
        let failures = self.depths[depth].failures_in_a_row + 1;
        self.depths[depth] =
            Depth { levels, tries_to_skip: 1 << failures.min(8), failures_in_a_row: failures };
        match self.level_to_split(depth, &focus) {
            Some(level) => self.split(part, level, depth, share),
            None => {
                let budget = limits::DIAGRAM_BUDGET.min(self.budget / 8);
                self.attempt(part, budget, focus, share).map_err(|_| TooLarge)
            }
        }
    }

    fn attempt(
        &mut self,
        part: Diagram,
        budget: usize,
        focus: Region,
        share: f64,
    ) -> Result<ControlFlow<()>, Vec<usize>> {
        let answer =
            self.proofs.attempt_or_levels(budget, focus, |provers| (self.question)(provers, part));
        // Even a part with tiny diagrams costs a walk through the whole rule.
        self.spent += self.proofs.spent().max(limits::PART_BUDGET / 200);
        let answer = answer?;
        self.done += share;
        if share < 1.0 {
            progress::note(self.done);
        }
        Ok((self.take)(answer))
    }

    fn level_to_split(&self, depth: usize, focus: &Region) -> Option<usize> {
        let is_open = |level: &usize| {
            let size = self.proofs.store().sizes[*level] as usize;
            let open = focus.get(level).map_or(size, |on| on.iter().filter(|on| **on).count());
            (2..=MOST_PARTS).contains(&open)
        };
        if depth == MOST_SPLITS {
            None
        } else {
            self.depths[depth].levels.iter().copied().find(is_open)
        }
    }

    fn split(
        &mut self,
        whole: Diagram,
        level: usize,
        depth: usize,
        share: f64,
    ) -> Result<ControlFlow<()>, TooLarge> {
        let mut parts = self.proofs.prove_with_budget(limits::DIAGRAM_BUDGET, |provers| {
            let (size, store) = (provers.store().sizes[level], provers.store());
            let part = |value| {
                let having = store.having(level, value);
                store.and(whole, having)
            };
            (0..size).map(part).collect::<Vec<_>>()
        })?;
        self.spent += self.proofs.spent();
        parts.retain(|part| *part != Diagram::NO);
        let mark = self.proofs.store().mark();
        for part in &parts {
            // What is left lying here is out of reach of the splits below.
            let will_split = self.depths.get(depth + 1).is_some_and(|next| next.tries_to_skip > 0);
            self.proofs.clear_down_to(mark, if will_split { LEFTOVERS / 16 } else { LEFTOVERS });
            if self.visit(*part, depth + 1, share / parts.len() as f64)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

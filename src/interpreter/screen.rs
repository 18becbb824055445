//! An index from the inputs' values to the guards that they make false.
//!
//! Most guards of a real ruleset start with plain tests, and most of those fail. Knowing all the
//! failures after one look at each input lets the interpreter pass those stages by.

use indexmap::IndexMap;

use crate::model::{DefId, ExprId, Node, Program, SlotId, Step};

/// A bit for each guard in the index. Any further guards are simply evaluated.
pub type Guards = u128;

/// The values that a slot under a [`Node::Test`] can have.
const VALUES: usize = 64;

#[derive(Default)]
pub struct Screen {
    /// Each node's bit, or none.
    bits: Vec<Guards>,
    failures: Vec<(SlotId, [Guards; VALUES])>,
}

impl Screen {
    /// For the `never`s, and the stages of a definition and of those that it reads.
    pub fn new(program: &Program, id: DefId) -> Self {
        let read = program.definitions_read(&program.roots(&program[id].body), |_| true);
        let rules = std::iter::once(id).chain(read).filter_map(|id| program[id].rule());
        let stages = rules.flat_map(|rule| Step::stages(&rule.steps));
        let guards =
            program.law_conditions().into_iter().chain(stages.filter_map(|stage| stage.guard));
        let screened = guards
            .map(|guard| (guard, leading_tests(program, guard)))
            .filter(|(_, tests)| !tests.is_empty());

        let mut bits = vec![0; program.nodes.len()];
        let mut failures: IndexMap<SlotId, [Guards; VALUES]> = IndexMap::new();
        for (place, (guard, tests)) in (0..Guards::BITS).zip(screened) {
            bits[guard.index()] = 1 << place;
            for (slot, mask) in tests {
                let by_value = failures.entry(slot).or_insert([0; VALUES]).iter_mut().enumerate();
                by_value
                    .filter(|(value, _)| mask >> value & 1 == 0)
                    .for_each(|(_, failed)| *failed |= 1 << place);
            }
        }
        Screen { bits, failures: failures.into_iter().collect() }
    }

    #[inline]
    pub fn failed(&self, slots: &[i32]) -> Guards {
        self.failures.iter().fold(0, |failed, (slot, by_value)| {
            failed | by_value[slots[slot.index()] as usize % VALUES]
        })
    }

    #[inline(always)]
    pub fn bit(&self, guard: ExprId) -> Guards {
        self.bits.get(guard.index()).copied().unwrap_or(0)
    }
}

/// Only the tests before any other part count, since that part might have been a fault.
fn leading_tests(program: &Program, guard: ExprId) -> Vec<(SlotId, u64)> {
    let test = |part: ExprId| match program[part] {
        Node::Test { slot, mask } => Some((slot, mask)),
        _ => None,
    };
    program.conjuncts(guard).into_iter().map_while(test).collect()
}

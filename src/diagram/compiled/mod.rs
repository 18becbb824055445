//! A diagram flattened into lookup tables: the fastest way to evaluate.
//!
//! Each lookup takes a run of a packed situation's bits, several levels at once, and gives the next
//! node. A rule that reads few bits takes the same few [`steps`] every time, with no branch that
//! depends on the situation. One that reads many takes a [`walk`] that passes over most of them.

mod packing;
mod steps;
mod walk;

#[cfg(feature = "cli")]
pub use self::packing::Patch;
pub use self::packing::{Packed, Packing};
use self::steps::Steps;
use self::walk::Walk;
use super::{Diagram, Proofs, Store};
use crate::limits;
use crate::model::{DefId, Program, Scalar};

#[derive(Debug)]
pub enum Compiled {
    Steps(Steps),
    Walk(Walk),
}

/// A finished diagram, and where its levels lie in a packed situation.
#[derive(Clone, Copy)]
struct Source<'a> {
    store: &'a Store,
    root: Diagram,
    packing: &'a Packing,
}

impl Source<'_> {
    /// Where a node leads, given the bits from `start` on that hold some levels.
    fn follow(&self, node: Diagram, levels: &[usize], start: u32, run: u64) -> Diagram {
        levels.iter().fold(node, |node, level| {
            // Bit patterns past a slot's last value never occur; any child will do for them.
            let value =
                self.packing.field(*level).value_in(run, start).min(self.store.sizes[*level] - 1);
            self.store.follow(node, *level as u32, value)
        })
    }
}

impl Compiled {
    /// `None` if the diagram's work, or the entries of its tables, would pass the budget.
    pub fn new(
        program: &Program,
        packing: &Packing,
        definition: DefId,
        budget: usize,
    ) -> Option<Self> {
        let mut proofs = Proofs::new(program, &packing.layout);
        let root = limits::with_deep_stack(|| {
            proofs.prove_with_budget(budget, |provers| provers.prover().answer(definition))
        });
        let source = Source { root: root.ok()?, store: proofs.store(), packing };
        Steps::new(source, budget)
            .map(Compiled::Steps)
            .or_else(|| Walk::new(source, budget).map(Compiled::Walk))
    }

    #[inline]
    pub fn evaluate(&self, packed: &Packed) -> Scalar {
        match self {
            Compiled::Steps(steps) => steps.evaluate(packed),
            Compiled::Walk(walk) => walk.evaluate(packed),
        }
    }
}

//! Ordinary situations: the legal ones of which no `unusual` line holds.

use std::fmt;

use super::{Diagram, Layout, Proofs, Prover, Scope, Store, TooLarge};
use crate::interpreter::{Machine, Plain};
use crate::model::{DefId, InputId, Program, Scalar, Situation, SlotId, Unusual};

/// The `unusual` lines that count for some question.
#[derive(Clone)]
pub struct Lines<'p>(pub Vec<&'p Unusual>);

impl<'p> Lines<'p> {
    /// Those for every result, and those for this one.
    pub fn of(program: &'p Program, result: Option<DefId>) -> Self {
        let counts = |line: &&Unusual| {
            line.results.as_ref().is_none_or(|own| result.is_some_and(|id| own.contains(&id)))
        };
        Lines(program.unusual.iter().filter(counts).collect())
    }

    /// Takes out those that read an input, and gives them.
    pub fn take_reading(&mut self, program: &Program, input: Option<InputId>) -> Self {
        let reads = |line: &mut &Unusual| {
            input.is_some_and(|input| program.inputs_read(&[line.condition]).contains(&input))
        };
        Lines(self.0.extract_if(.., reads).collect())
    }

    /// For an example. It need not say that its techs have brought an era, so the lines about a
    /// game's `progress` count only if the result depends on that.
    pub fn for_examples(
        program: &'p Program,
        result: Option<DefId>,
        progress: Option<InputId>,
    ) -> Self {
        let is_unread =
            |input: &InputId| result.is_none_or(|id| !program[id].reads.contains(input));
        let mut lines = Lines::of(program, result);
        lines.take_reading(program, progress.filter(is_unread));
        lines
    }

    /// Those that hold where the machine is.
    pub fn holding<'a>(
        &'a self,
        machine: &'a mut Machine<Plain>,
    ) -> impl Iterator<Item = &'p Unusual> {
        self.0.iter().copied().filter(|line| machine.expression(line.condition) == Scalar::ONE)
    }

    pub fn allow(&self, machine: &mut Machine<Plain>, situation: &Situation) -> bool {
        !machine.at(situation).legality().is_fault() && self.holding(machine).next().is_none()
    }

    /// The part of a set in which none holds.
    pub fn within(&self, prover: &mut Prover, set: Diagram) -> Diagram {
        // Inside the set alone, most lines have far smaller diagrams.
        let mut unusual = Vec::new();
        for line in &self.0 {
            let holds = prover.holds(line.condition);
            unusual.push(prover.store().and(set, holds));
        }
        let unusual = prover.store().any(unusual);
        prover.store().without(set, unusual)
    }
}

/// A ruleset's legal and ordinary situations, to be searched many times.
pub struct Tiles {
    layout: Layout,
    store: Store,
    legal: Diagram,
    ordinary: Diagram,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Standard {
    Legal,
    Ordinary,
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tiles")
    }
}

impl Tiles {
    pub fn new(program: &Program, lines: &Lines) -> Result<Self, TooLarge> {
        let layout = Layout::of(program);
        let mut proofs = Proofs::new(program, &layout);
        let (legal, ordinary) = proofs.keep(|provers| {
            let legal = provers.prover().legal();
            (legal, lines.within(provers.prover(), legal))
        })?;
        let store = proofs.into_store();
        Ok(Tiles { layout, store, legal, ordinary })
    }

    /// The situation of this standard that differs least from one, and not at all in the `kept` slots.
    pub fn nearest(
        &self,
        standard: Standard,
        situation: &Situation,
        kept: &[SlotId],
    ) -> Option<Situation> {
        let set = if standard == Standard::Legal { self.legal } else { self.ordinary };
        self.layout.nearest(&self.store, [set, Diagram::YES, Diagram::YES], situation, kept)
    }
}

impl Layout {
    /// The situation in some sets that differs least from one, and not at all in the `kept` slots.
    pub fn nearest(
        &self,
        store: &Store,
        sets: [Diagram; 3],
        situation: &Situation,
        kept: &[SlotId],
    ) -> Option<Situation> {
        let target: Vec<Option<u32>> = self.point(situation).into_iter().map(Some).collect();
        let mut is_kept = vec![false; target.len()];
        kept.iter().filter_map(|slot| self.level_of(*slot)).for_each(|level| is_kept[level] = true);
        Some(self.situation(&store.nearest_in(&Scope { sets, target: &target, kept: &is_kept })?))
    }
}

//! The domain of a lower and an upper bound, for when some switches may be either on or off.

use itertools::Itertools;

use super::{Diagram, Prover};
use crate::interpreter::Domain;
use crate::model::{ExprId, Node, Operator, Scalar, SlotId};

type Bounds = [Diagram; 2];

pub struct Envelope<'a, 'p> {
    prover: &'a mut Prover<'p>,
    /// The slots that are unknown, or that have been given a value.
    slots: Vec<Option<Bounds>>,
    is_sound: bool,
}

impl<'a, 'p> Envelope<'a, 'p> {
    pub fn new(prover: &'a mut Prover<'p>, unknown: &[SlotId]) -> Self {
        let mut slots = vec![None; prover.program.slots.len()];
        unknown.iter().for_each(|slot| slots[slot.index()] = Some([Diagram::NO, Diagram::YES]));
        Envelope { prover, slots, is_sound: true }
    }

    /// Whether every operation was one whose bounds follow from those of its operands.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    fn apply(&mut self, operator: Operator, left: Diagram, right: Diagram) -> Diagram {
        self.prover.store().combine(ExprId::NOWHERE, operator, left, right)
    }

    /// A fault that only may occur has no place between two bounds.
    fn require_same_faults(&mut self, ends: &[Diagram]) {
        let store = self.prover.store();
        if ends.iter().any(|end| store.has_fault(*end)) {
            self.is_sound &=
                ends.iter().map(|end| store.filter(*end, Scalar::is_fault)).all_equal();
        }
    }

    /// The least and the greatest.
    fn span(&mut self, corners: &[Diagram]) -> Bounds {
        self.require_same_faults(corners);
        [Operator::Min, Operator::Max].map(|pick| {
            corners[1..].iter().fold(corners[0], |all, one| self.apply(pick, all, *one))
        })
    }
}

impl Domain for Envelope<'_, '_> {
    type Value = Bounds;

    fn constant(&mut self, value: Scalar) -> Bounds {
        [self.prover.domain.constant(value); 2]
    }

    fn known(&self, [low, high]: Bounds) -> Option<Scalar> {
        self.prover.domain.known(low).filter(|_| low == high)
    }

    fn read(&mut self, slot: SlotId) -> Bounds {
        self.slots[slot.index()].unwrap_or_else(|| [self.prover.domain.read(slot); 2])
    }

    fn write(&mut self, slot: SlotId, value: Bounds) {
        self.slots[slot.index()] = Some(value);
    }

    fn only_where(&mut self, [_, may_hold]: Bounds, value: Bounds) -> Bounds {
        value.map(|end| self.prover.domain.only_where(may_hold, end))
    }

    fn map(
        &mut self,
        site: ExprId,
        [low, high]: Bounds,
        function: impl Fn(Scalar) -> Scalar,
    ) -> Bounds {
        let ends = [low, high].map(|end| self.prover.domain.map(site, end, &function));
        if low == high {
            return ends;
        }
        // Rounding keeps the order, and between neighbouring members there is none.
        if !matches!(self.prover.program.nodes.get(site.index()), Some(Node::Round(..))) {
            let gaps = self.apply(Operator::Subtract, high, low);
            self.is_sound &= self
                .prover
                .store()
                .values(gaps)
                .iter()
                .all(|gap| gap.is_fault() || [Scalar::ZERO, Scalar::ONE].contains(gap));
        }
        self.span(&ends)
    }

    fn combine(&mut self, site: ExprId, operator: Operator, left: Bounds, right: Bounds) -> Bounds {
        let is_exact = right[0] == right[1];
        let mut at = |one: usize, other: usize| {
            self.prover.store().combine(site, operator, left[one], right[other])
        };
        match operator {
            _ if is_exact && left[0] == left[1] => [at(0, 0); 2],
            Operator::Add | Operator::Min | Operator::Max | Operator::Replace => {
                [at(0, 0), at(1, 1)]
            }
            Operator::Subtract | Operator::Greater | Operator::AtLeast => [at(0, 1), at(1, 0)],
            Operator::Less | Operator::AtMost => [at(1, 0), at(0, 1)],
            Operator::Equal | Operator::NotEqual => {
                let [below, above] = [Operator::AtMost, Operator::AtLeast]
                    .map(|order| self.combine(site, order, left, right));
                let equal = [0, 1].map(|end| self.prover.store().and(below[end], above[end]));
                match operator {
                    Operator::Equal => equal,
                    _ => [equal[1], equal[0]]
                        .map(|end| self.prover.store().without(Diagram::YES, end)),
                }
            }
            _ => {
                let corners = [at(0, 0), at(1, 1), at(0, 1), at(1, 0)];
                self.is_sound &=
                    operator == Operator::Multiply || (is_exact && operator != Operator::Modulo);
                self.span(&corners[..if is_exact { 2 } else { 4 }])
            }
        }
    }

    fn choose(&mut self, [must, may]: Bounds, then: Bounds, otherwise: Bounds) -> Bounds {
        let mut ends =
            [0, 1].map(|end| self.prover.store().choose(must, then[end], otherwise[end]));
        if must != may {
            self.require_same_faults(&[must, may]);
            let unsure = self.prover.store().differences(must, may);
            for (end, pick) in [Operator::Min, Operator::Max].into_iter().enumerate() {
                let options =
                    [then[end], otherwise[end]].map(|it| self.prover.store().and(unsure, it));
                self.require_same_faults(&options);
                let either = self.apply(pick, options[0], options[1]);
                ends[end] = self.prover.store().choose(unsure, either, ends[end]);
            }
        }
        ends
    }
}

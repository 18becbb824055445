//! The domain in which the interpreter answers for all situations at once.

use std::rc::Rc;

use super::store::Edge;
use super::{Diagram, Layout, Region, Store};
use crate::interpreter::{Domain, Machine};
use crate::model::{ExprId, Operator, Program, Scalar, Situation, SlotId};

pub struct Symbolic<'p> {
    pub store: Store,
    pub layout: &'p Layout,
    /// Made on first use, since an input that nothing reads may be too wide to make at all.
    slots: Vec<Option<Diagram>>,
    /// Values outside it are of no interest, and are read as a neighbour inside it.
    focus: Rc<Region>,
    scope: u32,
}

impl Symbolic<'_> {
    fn variable(&mut self, level: usize) -> Diagram {
        let values = &self.layout.levels[level].values;
        let value = |index: u32| Scalar::whole(values.get(index).into());
        let Some(admitted) = self.focus.get(&level) else {
            return self.store.variable(level, value);
        };
        let mut latest = admitted.iter().position(|on| *on).unwrap_or(0) as u32;
        let stand_in = |(index, on): (u32, &bool)| {
            latest = if *on { index } else { latest };
            latest
        };
        let stand_ins: Vec<u32> = (0..).zip(admitted).map(stand_in).collect();
        self.store.variable(level, |index| value(stand_ins[index as usize]))
    }
}

impl Domain for Symbolic<'_> {
    type Value = Diagram;

    fn constant(&mut self, value: Scalar) -> Diagram {
        self.store.leaf(value)
    }

    fn known(&self, value: Diagram) -> Option<Scalar> {
        self.store.value(value)
    }

    fn read(&mut self, slot: SlotId) -> Diagram {
        if let Some(made) = self.slots[slot.index()] {
            return made;
        }
        let made = match self.layout.level_of(slot) {
            Some(level) => self.variable(level),
            None => self.store.leaf(Scalar::whole(self.layout.fixed.0[slot.index()].into())),
        };
        *self.slots[slot.index()].insert(made)
    }

    fn write(&mut self, slot: SlotId, value: Diagram) {
        self.slots[slot.index()] = Some(value);
    }

    fn only_where(&mut self, condition: Diagram, value: Diagram) -> Diagram {
        self.store.and(condition, value)
    }

    fn map(
        &mut self,
        site: ExprId,
        value: Diagram,
        function: impl Fn(Scalar) -> Scalar,
    ) -> Diagram {
        self.store.map_at(self.scope, site, value, function)
    }

    fn combine(
        &mut self,
        site: ExprId,
        operator: Operator,
        left: Diagram,
        right: Diagram,
    ) -> Diagram {
        self.store.combine(site, operator, left, right)
    }

    fn choose(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Diagram {
        self.store.choose(condition, then, otherwise)
    }
}

/// The interpreter over every situation. [`super::Proofs`] hands it out, under a budget.
pub type Prover<'p> = Machine<'p, Symbolic<'p>>;

impl<'p> Prover<'p> {
    /// `scope` tells its functions from those of other provers in the same store.
    pub(super) fn in_store(
        program: &'p Program,
        layout: &'p Layout,
        store: Store,
        scope: u32,
    ) -> Self {
        let slots = vec![None; program.slots.len()];
        Machine::new(program, Symbolic { store, layout, slots, focus: Rc::default(), scope })
    }

    /// Forgets every diagram that it holds, and reads the inputs within a region from now on.
    pub(super) fn start_over(&mut self, focus: Rc<Region>) {
        self.domain.focus = focus;
        self.domain.slots.fill(None);
        self.forget();
    }

    /// Over these situations alone, and without a budget. A point is a group's place and a
    /// situation's place in it. `layout` has no levels.
    pub fn over_listed(
        program: &'p Program,
        layout: &'p Layout,
        groups: &[Vec<&Situation>],
    ) -> Self {
        let width = groups.iter().map(Vec::len).max().unwrap_or(1);
        let mut store = Store::new(vec![groups.len() as u32, width as u32], usize::MAX);
        let scope = store.new_scope();
        let mut prover = Prover::in_store(program, layout, store, scope);
        for slot in 0..program.slots.len() {
            let edge = |(end, group): (u32, &Vec<&Situation>)| {
                let value = |index: u32| group[(index as usize).min(group.len() - 1)].0[slot];
                Edge {
                    end,
                    child: prover.store().variable(1, |index| Scalar::whole(value(index).into())),
                }
            };
            let edges: Vec<Edge> = (1..).zip(groups).map(edge).collect();
            prover.domain.slots[slot] = Some(prover.store().branch(0, &edges));
        }
        prover
    }

    pub fn store(&mut self) -> &mut Store {
        &mut self.domain.store
    }

    /// The work done so far, which is about the memory that it holds.
    pub fn work_done(&self) -> usize {
        self.domain.store.spent()
    }

    /// The situations in which a condition outside any rule holds.
    pub fn holds(&mut self, condition: ExprId) -> Diagram {
        let verdicts = self.expression(condition);
        self.store().filter(verdicts, |verdict| verdict == Scalar::ONE)
    }

    /// The set of legal situations.
    pub fn legal(&mut self) -> Diagram {
        let legality = self.legality();
        self.store().filter(legality, |verdict| !verdict.is_fault())
    }

    /// The situation in a set that is nearest the defaults.
    pub fn simplest(&self, set: Diagram) -> Option<Situation> {
        let Symbolic { store, layout, .. } = &self.domain;
        Some(layout.situation(&store.nearest(set, &layout.defaults(self.program))?))
    }

    /// The situation in a set that is nearest `target`.
    pub fn nearest(&self, set: Diagram, target: &Situation) -> Option<Situation> {
        let Symbolic { store, layout, .. } = &self.domain;
        let target: Vec<Option<u32>> = layout.point(target).into_iter().map(Some).collect();
        Some(layout.situation(&store.nearest(set, &target)?))
    }

    /// The situations in which a slot has this value.
    pub fn where_slot_is(&mut self, slot: SlotId, value: i32) -> Diagram {
        let values = self.domain.read(slot);
        self.store().filter(values, |other| other == Scalar::whole(value.into()))
    }
}

//! Decision diagrams: the domain in which the interpreter answers for all situations at once.

mod compiled;
mod layout;
mod query;
mod store;

pub use compiled::{Compiled, Packing};
pub use layout::{Layout, Values, slot_order};
pub use query::{Point, Region};
pub use store::{Diagram, Store};

use self::store::Edge;
use crate::interpreter::{Domain, Machine};
use crate::limits;
use crate::model::{ExprId, Operator, Program, Scalar, Situation, SlotId};

pub struct Symbolic<'p> {
    pub store: Store,
    pub layout: &'p Layout,
    /// Made on first use, since an input that nothing reads may be too wide to make at all.
    slots: Vec<Option<Diagram>>,
    scope: u32,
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
        let Symbolic { store, layout, slots, .. } = self;
        *slots[slot.index()].get_or_insert_with(|| match layout.level_of(slot) {
            Some(level) => store
                .variable(level, |index| Scalar::whole(layout.levels[level].1.get(index).into())),
            None => store.leaf(Scalar::whole(layout.fixed.0[slot.index()].into())),
        })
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

/// The interpreter over every situation.
pub type Prover<'p> = Machine<'p, Symbolic<'p>>;

impl<'p> Prover<'p> {
    pub fn over(program: &'p Program, layout: &'p Layout) -> Self {
        Prover::in_store(program, layout, Store::new(layout.sizes(), limits::DIAGRAM_BUDGET))
    }

    pub fn in_store(program: &'p Program, layout: &'p Layout, mut store: Store) -> Self {
        let scope = store.new_scope();
        Machine::new(
            program,
            Symbolic { store, layout, slots: vec![None; program.slots.len()], scope },
        )
    }

    /// Over these situations alone, and without a budget. A point is a group's place and a
    /// situation's place in it. `layout` has no levels.
    pub fn over_listed(
        program: &'p Program,
        layout: &'p Layout,
        groups: &[Vec<&Situation>],
    ) -> Self {
        let width = groups.iter().map(Vec::len).max().unwrap_or(1);
        let store = Store::new(vec![groups.len() as u32, width as u32], usize::MAX);
        let mut prover = Prover::in_store(program, layout, store);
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

    pub fn into_store(self) -> Store {
        self.domain.store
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

/// The budget for a fresh store. Each failure shrinks it, so that many large rules still end in seconds.
pub fn budget_after(failures: u32) -> usize {
    limits::DIAGRAM_BUDGET >> (2 * failures).min(7)
}

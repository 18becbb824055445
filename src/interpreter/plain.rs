//! The domain of one situation.

use super::skip_index::{Lines, SkipIndex};
use super::{Domain, Machine};
use crate::model::{BlockId, DefId, ExprId, Node, Operator, Program, Scalar, Situation, SlotId};

pub struct Plain {
    slots: Box<[i32]>,
    skip_index: SkipIndex,
    failed: Lines,
}

impl Domain for Plain {
    type Value = Scalar;

    #[inline(always)]
    fn constant(&mut self, value: Scalar) -> Scalar {
        value
    }

    #[inline(always)]
    fn known(&self, value: Scalar) -> Option<Scalar> {
        Some(value)
    }

    #[inline(always)]
    fn read(&mut self, slot: SlotId) -> Scalar {
        Scalar::whole(self.slots[slot.index()].into())
    }

    fn write(&mut self, slot: SlotId, value: Scalar) {
        self.slots[slot.index()] = value.parts().0 as i32;
        self.failed = 0;
    }

    #[inline(always)]
    fn failed_lines(&self, block: BlockId) -> u64 {
        self.skip_index.within(block, self.failed)
    }

    #[inline(always)]
    fn map(&mut self, _: ExprId, value: Scalar, function: impl Fn(Scalar) -> Scalar) -> Scalar {
        function(value)
    }

    #[inline(always)]
    fn combine(&mut self, site: ExprId, operator: Operator, left: Scalar, right: Scalar) -> Scalar {
        operator.apply(left, right, site)
    }

    #[inline(always)]
    fn choose(&mut self, condition: Scalar, then: Scalar, otherwise: Scalar) -> Scalar {
        match condition {
            _ if condition.is_fault() => condition,
            _ if condition.index() == 0 => otherwise,
            _ => then,
        }
    }
}

impl<'p> Machine<'p, Plain> {
    /// A machine at the defaults.
    pub fn plain(program: &'p Program) -> Self {
        Machine::new(
            program,
            Plain {
                slots: program.defaults().0.into(),
                skip_index: SkipIndex::default(),
                failed: 0,
            },
        )
    }

    /// A machine that is a little slower to make, and quicker at evaluating this definition.
    /// Evaluating with it never allocates.
    pub fn plain_for(program: &'p Program, definition: DefId) -> Self {
        let mut machine = Machine::plain(program);
        machine.domain.skip_index = SkipIndex::new(program, definition);
        let changes =
            |node: &Node| if let Node::With { changes, .. } = node { changes.len() } else { 0 };
        machine.saved.reserve(program.nodes.iter().map(changes).sum());
        machine
    }

    #[inline]
    pub fn at(&mut self, situation: &Situation) -> &mut Self {
        self.domain.slots.copy_from_slice(&situation.0);
        self.domain.failed = self.domain.skip_index.failed(&situation.0);
        self.forget();
        self
    }

    /// The answer in one situation.
    #[inline]
    pub fn evaluate(&mut self, definition: DefId, situation: &Situation) -> Scalar {
        self.at(situation).answer(definition)
    }
}

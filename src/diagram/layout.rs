//! How a ruleset's slots become the levels of a diagram.

use super::Point;
use crate::model::{InputType, Program, Role, Situation, SlotId};

/// The values that a level's variable stands for in one ruleset.
#[derive(Clone, Debug)]
pub enum Values {
    Range { low: i32, size: u32 },
    List(Vec<i32>),
}

impl Values {
    pub fn size(&self) -> u32 {
        match self {
            Values::Range { size, .. } => *size,
            Values::List(values) => values.len() as u32,
        }
    }

    pub fn get(&self, index: u32) -> i32 {
        match self {
            Values::Range { low, .. } => low.wrapping_add_unsigned(index),
            Values::List(values) => values[index as usize],
        }
    }

    pub fn index_of(&self, value: i32) -> Option<u32> {
        match self {
            Values::Range { low, size } => {
                Some(value.abs_diff(*low)).filter(|index| value >= *low && index < size)
            }
            Values::List(values) => {
                values.iter().position(|other| *other == value).map(|index| index as u32)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub levels: Vec<(SlotId, Values)>,
    /// The level of each slot. A slot with none keeps its value in `fixed`.
    level_of: Vec<Option<usize>>,
    pub fixed: Situation,
}

impl Layout {
    pub fn new(levels: Vec<(SlotId, Values)>, fixed: Situation) -> Self {
        let mut level_of = vec![None; fixed.0.len()];
        levels
            .iter()
            .enumerate()
            .for_each(|(level, (slot, _))| level_of[slot.index()] = Some(level));
        Layout { levels, level_of, fixed }
    }

    /// Every slot free, in the given order.
    pub fn free(program: &Program, order: &[SlotId]) -> Self {
        let level = |slot: &SlotId| {
            (*slot, Values::Range { low: program[*slot].low, size: program[*slot].size() })
        };
        Layout::new(order.iter().map(level).collect(), program.defaults())
    }

    pub fn of(program: &Program) -> Self {
        Layout::free(program, &slot_order(program))
    }

    pub fn level_of(&self, slot: SlotId) -> Option<usize> {
        self.level_of[slot.index()]
    }

    pub fn sizes(&self) -> Vec<u32> {
        self.levels.iter().map(|(_, values)| values.size()).collect()
    }

    pub fn situation(&self, point: &[u32]) -> Situation {
        let mut situation = self.fixed.clone();
        for ((slot, values), index) in self.levels.iter().zip(point) {
            situation.0[slot.index()] = values.get(*index);
        }
        situation
    }

    pub fn point(&self, situation: &Situation) -> Point {
        self.levels
            .iter()
            .map(|(slot, values)| values.index_of(situation.0[slot.index()]).unwrap_or(0))
            .collect()
    }

    /// The defaults, as a target for `Store::nearest`.
    pub fn defaults(&self, program: &Program) -> Vec<Option<u32>> {
        let default = |(slot, values): &(SlotId, Values)| {
            values
                .index_of(program[*slot].default)
                .filter(|_| program[program[*slot].input].has_default)
        };
        self.levels.iter().map(default).collect()
    }
}

/// A range with more values than this is costly to have at the bottom of a diagram.
const WIDE: u32 = 12;
/// The most inputs that a let may read and still count as boiling them down.
const FEW: usize = 5;

/// Chooses the order of the levels, which can change a diagram's size many times over.
///
/// Wide ranges go first, with the few inputs that a let boils them down with: at the top they are
/// held once, and at the bottom once for every case above them. Then come the inputs that rules are
/// `per`, then the rest in order of first use, which keeps inputs that act together adjacent.
pub fn slot_order(program: &Program) -> Vec<SlotId> {
    let is_wide = |input: &crate::model::InputId| {
        matches!(program[*input].ty, InputType::Range(..))
            && program[program[*input].slot()].size() > WIDE
    };
    let mut roots = Vec::new();
    for result in program.results() {
        roots.extend(program.roots(&program[result].body));
    }
    roots.extend(program.global_never_conditions());
    roots.extend(program.claims.iter().map(|claim| claim.expr));

    let mut funnels = Vec::new();
    for id in program.definitions_read(&roots, |_| true) {
        let definition = &program[id];
        let has_set =
            definition.reads.iter().any(|input| matches!(program[*input].ty, InputType::Set(_)));
        if definition.role == Role::Let
            && definition.reads.len() <= FEW
            && definition.reads.iter().any(is_wide)
            && !has_set
        {
            funnels.extend(program.roots(&definition.body));
        }
    }
    let per_inputs =
        program.definitions.iter().filter_map(|definition| Some(program[definition.per()?].slot()));
    let unread = (0..program.slots.len() as u32).map(SlotId);

    let mut placed = vec![false; program.slots.len()];
    let candidates = program
        .slots_read(&funnels)
        .into_iter()
        .chain(per_inputs)
        .chain(program.slots_read(&roots))
        .chain(unread);
    candidates.filter(|slot| !std::mem::replace(&mut placed[slot.index()], true)).collect()
}

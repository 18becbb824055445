//! How a ruleset's slots become the levels of a diagram.

use super::{Point, slot_order};
use crate::model::{Program, Situation, Slot, SlotId};

/// The values that a level's variable stands for in one ruleset.
#[derive(Clone, Debug)]
pub enum Values {
    Range { low: i32, size: u32 },
    List(Vec<i32>),
}

impl Values {
    pub fn of(slot: &Slot) -> Self {
        Values::Range { low: slot.low, size: slot.size() }
    }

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
                let index = value.abs_diff(*low);
                (value >= *low && index < *size).then_some(index)
            }
            Values::List(values) => {
                values.iter().position(|other| *other == value).map(|index| index as u32)
            }
        }
    }
}

/// One variable of a diagram, as one ruleset sees it.
#[derive(Clone, Debug)]
pub struct Level {
    /// `None` if it is an input of another ruleset, with which this one is being compared.
    pub slot: Option<SlotId>,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub levels: Vec<Level>,
    /// The level of each slot. A slot with none keeps its value in `fixed`.
    level_of: Vec<Option<usize>>,
    pub fixed: Situation,
}

impl Layout {
    pub fn new(levels: Vec<Level>, fixed: Situation) -> Self {
        let mut level_of = vec![None; fixed.0.len()];
        for (index, level) in levels.iter().enumerate() {
            if let Some(slot) = level.slot {
                level_of[slot.index()] = Some(index);
            }
        }
        Layout { levels, level_of, fixed }
    }

    /// Every slot free, in the given order.
    pub fn free(program: &Program, order: &[SlotId]) -> Self {
        let level =
            |slot: &SlotId| Level { slot: Some(*slot), values: Values::of(&program[*slot]) };
        Layout::new(order.iter().map(level).collect(), program.defaults())
    }

    pub fn of(program: &Program) -> Self {
        Layout::free(program, &slot_order(program))
    }

    pub fn level_of(&self, slot: SlotId) -> Option<usize> {
        self.level_of[slot.index()]
    }

    pub fn sizes(&self) -> Vec<u32> {
        self.levels.iter().map(|level| level.values.size()).collect()
    }

    pub fn situation(&self, point: &[u32]) -> Situation {
        let mut situation = self.fixed.clone();
        for (level, index) in self.levels.iter().zip(point) {
            if let Some(slot) = level.slot {
                situation.0[slot.index()] = level.values.get(*index);
            }
        }
        situation
    }

    pub fn point(&self, situation: &Situation) -> Point {
        let index = |level: &Level| level.values.index_of(situation.0[level.slot?.index()]);
        self.levels.iter().map(|level| index(level).unwrap_or(0)).collect()
    }

    /// The defaults, as a target for `Store::nearest`.
    pub fn defaults(&self, program: &Program) -> Vec<Option<u32>> {
        let default = |level: &Level| {
            let slot = &program[level.slot?];
            if program[slot.input].has_default { level.values.index_of(slot.default) } else { None }
        };
        self.levels.iter().map(default).collect()
    }
}

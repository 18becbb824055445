//! An input's value, found by name in a program that may lack it.

use crate::model::{InputType, Program, Situation, SlotId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub slot: SlotId,
    pub value: i32,
}

impl Setting {
    pub fn member(program: &Program, input: &str, member: &str) -> Option<Setting> {
        let input = &program[program.input_named(input)?];
        let InputType::Member { kind, optional } = input.ty else { return None };
        let value = match member {
            "none" if optional => program[kind].none,
            _ => program.member_named(kind, member)?,
        };
        Some(Setting { slot: input.slot(), value: value as i32 })
    }

    /// Every value of a flag or a range, from the lowest.
    pub fn all(program: &Program, input: &str) -> Vec<Setting> {
        let input = program.input_named(input).map(|input| &program[input]);
        let Some(input) = input else { return Vec::new() };
        if input.ty.kind().is_some() {
            return Vec::new();
        }
        let slot = input.slot();
        (program[slot].low..=program[slot].high).map(|value| Setting { slot, value }).collect()
    }

    pub fn put(self, situation: &mut Situation) {
        situation.0[self.slot.index()] = self.value;
    }
}

pub fn with(situation: &Situation, settings: impl IntoIterator<Item = Setting>) -> Situation {
    let mut changed = situation.clone();
    settings.into_iter().for_each(|setting| setting.put(&mut changed));
    changed
}

//! Finds one ruleset's slots and values in another by their names, as for a mod and its base.

use super::Setting;
use crate::model::{InputType, Program, Situation, SlotId};

/// The slot of `to` that has the same name as one of `from`.
pub fn slot(from: &Program, slot: SlotId, to: &Program) -> Option<SlotId> {
    let input = &to[to.input_named(&from[from[slot].input].name.text)?];
    match (from.set_member(slot), input.ty) {
        (Some(member), InputType::Set(kind)) => {
            Some(SlotId(input.slots.start + to.member_named(kind, member)?))
        }
        (Some(_), _) | (None, InputType::Set(_)) => None,
        (None, _) => Some(input.slot()),
    }
}

/// What a setting of `from` is as a value of the matching `slot` of `to`. `None` if it lacks it.
pub fn value(from: &Program, setting: Setting, to: &Program, slot: SlotId) -> Option<i32> {
    let value = match (from[from[setting.slot].input].ty, to[to[slot].input].ty) {
        (InputType::Member { kind: from_kind, .. }, InputType::Member { kind, .. }) => {
            match from[from_kind].member_name(setting.value as usize) {
                "none" => to[kind].none as i32,
                name => to.member_named(kind, name)? as i32,
            }
        }
        (InputType::Member { .. }, _) | (_, InputType::Member { .. }) => return None,
        _ => setting.value,
    };
    (to[slot].low..=to[slot].high).contains(&value).then_some(value)
}

/// A situation of `from` as one of `to`, with the default wherever it lacks a value.
pub fn situation(from: &Program, situation: &Situation, to: &Program) -> Situation {
    let matched = |(own, default): (SlotId, i32)| {
        let theirs =
            slot(to, own, from).map(|slot| Setting { slot, value: situation.0[slot.index()] });
        theirs.and_then(|setting| value(from, setting, to, own)).unwrap_or(default)
    };
    Situation((0..).map(SlotId).zip(to.defaults().0).map(matched).collect())
}

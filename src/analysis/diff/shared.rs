//! What two rulesets have in common, as one set of diagram levels.

use crate::diagnostic::short_list;
use crate::diagram::{Layout, Values, slot_order};
use crate::model::{InputId, InputType, Program, Settings, SlotId};

/// One of the rulesets being compared.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub program: &'a Program,
    pub name: &'a str,
    /// The settings that narrow the comparison.
    pub settings: &'a Settings,
}

pub struct Shared {
    pub layouts: [Layout; 2],
    /// Whether any input is on both sides.
    pub has_inputs: bool,
    /// What could not be compared.
    pub left_out: Vec<String>,
    pub changed_defaults: Vec<String>,
}

fn member_names(program: &Program, input: InputId) -> Vec<&str> {
    let Some(kind) = program[input].ty.kind() else { return Vec::new() };
    let is_optional = matches!(program[input].ty, InputType::Member { optional: true, .. });
    program[kind].member_names().chain(is_optional.then_some("none")).collect()
}

/// The old side's input of the same name and sort.
fn counterpart(old: &Program, new: &Program, input: InputId) -> Option<InputId> {
    let other = old.input_named(&new[input].name.text)?;
    let overlaps = match (old[other].ty, new[input].ty) {
        (InputType::Flag, InputType::Flag) => true,
        (InputType::Range(low, high), InputType::Range(other_low, other_high)) => {
            low.max(other_low) <= high.min(other_high)
        }
        (InputType::Member { .. }, InputType::Member { .. })
        | (InputType::Set(_), InputType::Set(_)) => {
            let names = member_names(old, other);
            member_names(new, input).iter().any(|name| names.contains(name))
        }
        _ => false,
    };
    overlaps.then_some(other)
}

/// The old side's slot for a new one, and the values that they share on each side.
fn shared_slot(
    old: &Program,
    new: &Program,
    slot: SlotId,
    other: InputId,
) -> Option<(SlotId, [Values; 2])> {
    let input = new[slot].input;
    let both = |values: Values| [values.clone(), values];
    match old[other].ty {
        InputType::Set(kind) => {
            let member = old.member_named(kind, new.set_member(slot)?)?;
            Some((SlotId(old[other].slots.start + member), both(Values::Range { low: 0, size: 2 })))
        }
        InputType::Member { .. } => {
            let old_names: rustc_hash::FxHashMap<&str, i32> =
                member_names(old, other).into_iter().zip(0..).collect();
            let pairs = member_names(new, input)
                .into_iter()
                .zip(0..)
                .filter_map(|(name, value)| Some((*old_names.get(name)?, value)));
            let (old_values, new_values) = pairs.unzip();
            Some((old[other].slot(), [Values::List(old_values), Values::List(new_values)]))
        }
        InputType::Flag | InputType::Range(..) => {
            let (one, another) = (old[old[other].slot()], new[slot]);
            let (low, high) = (one.low.max(another.low), one.high.min(another.high));
            Some((old[other].slot(), both(Values::Range { low, size: high.abs_diff(low) + 1 })))
        }
    }
}

pub fn shared(sides: [Side; 2]) -> Shared {
    let [old, new] = sides.map(|side| side.program);
    let pairs: Vec<Option<InputId>> =
        new.input_ids().map(|input| counterpart(old, new, input)).collect();
    let mut levels = [Vec::new(), Vec::new()];
    for slot in slot_order(new) {
        let input = new[slot].input;
        let other = pairs[input.index()].filter(|_| !sides[1].settings.is_given(input));
        if let Some((old_slot, [old_values, new_values])) =
            other.and_then(|other| shared_slot(old, new, slot, other))
        {
            levels[0].push((old_slot, old_values));
            levels[1].push((slot, new_values));
        }
    }
    let [old_levels, new_levels] = levels;
    let layouts = [
        Layout::new(old_levels, sides[0].settings.situation.clone()),
        Layout::new(new_levels, sides[1].settings.situation.clone()),
    ];

    let mut left_out = only_in(sides[0], new);
    left_out.extend(only_in(sides[1], old));
    let changed_default = |(input, other): (InputId, &Option<InputId>)| {
        let (before, after) =
            (old.show_in(&old.defaults(), (*other)?), new.show_in(&new.defaults(), input));
        (before != after && new[input].has_default)
            .then(|| format!("{}: {before} becomes {after}", new[input].name))
    };
    let changed_defaults = new.input_ids().zip(&pairs).filter_map(changed_default).collect();
    Shared { layouts, has_inputs: pairs.iter().any(Option::is_some), left_out, changed_defaults }
}

/// The inputs, members and numbers of one side that the other lacks.
fn only_in(side: Side, other: &Program) -> Vec<String> {
    let program = side.program;
    let (mut inputs, mut notes) = (Vec::new(), Vec::new());
    for input in program.input_ids().filter(|input| !side.settings.is_given(*input)) {
        let name = &program[input].name;
        let Some(twin) = counterpart(other, program, input) else {
            inputs.push(name);
            continue;
        };
        let theirs = member_names(other, twin);
        let mut extra: Vec<String> = member_names(program, input)
            .into_iter()
            .filter(|name| !theirs.contains(name))
            .map(str::to_owned)
            .collect();
        if let (InputType::Range(low, high), InputType::Range(other_low, other_high)) =
            (program[input].ty, other[twin].ty)
        {
            extra.extend((low < other_low).then(|| format!("below {other_low}")));
            extra.extend((high > other_high).then(|| format!("above {other_high}")));
        }
        notes.extend(
            (!extra.is_empty()).then(|| {
                format!("{name} {} (only in {})", short_list(&extra, 3, "and"), side.name)
            }),
        );
    }
    let noun = if inputs.len() == 1 { "input" } else { "inputs" };
    notes.extend((!inputs.is_empty()).then(|| {
        format!(
            "the {noun} {} (only in {}; kept at the default)",
            short_list(&inputs, 3, "and"),
            side.name
        )
    }));
    notes
}

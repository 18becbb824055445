//! The situations over which two rulesets are compared, as one set of diagram levels.
//!
//! An input that both have takes the values that both allow. One that only one side has, or a
//! set's member that only one has, is varied too, and the other side ignores it.

use rustc_hash::FxHashMap;

use super::{Example, NEW, OLD, Restriction, Side};
use crate::diagram::{Layout, Level, Region, Values, slot_order};
use crate::interpreter::Machine;
use crate::model::{DefId, InputId, InputType, Program, SlotId, Type};

pub struct Space<'a> {
    pub sides: [Side<'a>; 2],
    pub layouts: [Layout; 2],
    /// For each of the new side's inputs, the old side's of the same name and sort.
    pub counterparts: Vec<Option<InputId>>,
    /// As a target for `Store::nearest`.
    pub defaults: Vec<Option<u32>>,
    /// For each level, how far from ordinary play it is to leave its default.
    distances: Vec<u32>,
}

pub fn member_names(program: &Program, input: InputId) -> Vec<&str> {
    let Some(kind) = program[input].ty.kind() else { return Vec::new() };
    let is_optional = matches!(program[input].ty, InputType::Member { optional: true, .. });
    program[kind].member_names().chain(is_optional.then_some("none")).collect()
}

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

fn shared_numbers(one: Values, other: Values) -> Values {
    match (one, other) {
        (Values::Range { low, size }, Values::Range { low: other_low, size: other_size }) => {
            let end = (i64::from(low) + i64::from(size))
                .min(i64::from(other_low) + i64::from(other_size));
            let low = low.max(other_low);
            Values::Range { low, size: (end - i64::from(low)).max(0) as u32 }
        }
        (Values::List(mut list), other) | (other, Values::List(mut list)) => {
            list.retain(|value| other.index_of(*value).is_some());
            Values::List(list)
        }
    }
}

/// The level of a new slot on each side, if the old side has it too.
fn shared_level(sides: [Side; 2], slot: SlotId, other: InputId) -> Option<[Level; 2]> {
    let [old, new] = sides.map(|side| side.program);
    let old_slot = match old[other].ty {
        InputType::Set(kind) => {
            SlotId(old[other].slots.start + old.member_named(kind, new.set_member(slot)?)?)
        }
        _ => old[other].slot(),
    };
    let values = sides[NEW].narrowing.values(new, slot);
    // Words such as `forest terrain` mean what they do on the new side.
    let is_narrowed = sides[NEW].narrowing.0.contains_key(&slot);
    let old_values = if is_narrowed {
        Values::of(&old[old_slot])
    } else {
        sides[OLD].narrowing.values(old, old_slot)
    };
    let [old_values, values] = if let InputType::Member { .. } = old[other].ty {
        let numbers: FxHashMap<&str, i32> = member_names(old, other).into_iter().zip(0..).collect();
        let pairs =
            member_names(new, new[slot].input).into_iter().zip(0..).filter_map(|(name, value)| {
                let old_value = *numbers.get(name)?;
                old_values
                    .index_of(old_value)
                    .and(values.index_of(value))
                    .and(Some((old_value, value)))
            });
        <[Vec<i32>; 2]>::from(pairs.unzip()).map(Values::List)
    } else {
        let both = shared_numbers(old_values, values);
        [both.clone(), both]
    };
    Some([Level { slot: Some(old_slot), values: old_values }, Level { slot: Some(slot), values }])
}

/// A slot of one side alone.
fn lone_level(sides: [Side; 2], side: usize, slot: SlotId) -> [Level; 2] {
    let values = sides[side].narrowing.values(sides[side].program, slot);
    [OLD, NEW].map(|other| Level { slot: (other == side).then_some(slot), values: values.clone() })
}

fn levels(sides: [Side; 2], counterparts: &[Option<InputId>]) -> Vec<[Level; 2]> {
    let new = sides[NEW].program;
    let level = |slot: SlotId| {
        let shared = counterparts[new[slot].input.index()]
            .and_then(|other| shared_level(sides, slot, other));
        shared.unwrap_or_else(|| lone_level(sides, NEW, slot))
    };
    let mut levels: Vec<[Level; 2]> = slot_order(new).into_iter().map(level).collect();
    // The old side's own slots go where its order has them: after the slot before them there.
    let mut next = 0;
    for slot in slot_order(sides[OLD].program) {
        match levels.iter().position(|level| level[OLD].slot == Some(slot)) {
            Some(place) => next = place + 1,
            None => {
                levels.insert(next, lone_level(sides, OLD, slot));
                next += 1;
            }
        }
    }
    levels
}

impl<'a> Space<'a> {
    /// `None` if the settings leave an input no value that both sides have.
    pub fn new(sides: [Side<'a>; 2]) -> Option<Self> {
        let [old, new] = sides.map(|side| side.program);
        let counterparts: Vec<_> =
            new.input_ids().map(|input| counterpart(old, new, input)).collect();
        let levels = levels(sides, &counterparts);
        if levels.iter().any(|level| level[NEW].values.size() == 0) {
            return None;
        }
        let layouts = [OLD, NEW].map(|side| {
            Layout::new(
                levels.iter().map(|level| level[side].clone()).collect(),
                sides[side].program.defaults(),
            )
        });
        let mut space =
            Space { sides, layouts, counterparts, defaults: Vec::new(), distances: Vec::new() };
        let defaults = [OLD, NEW].map(|side| space.layouts[side].defaults(sides[side].program));
        let in_nevers =
            [old, new].map(|program| program.slots_read(&program.global_never_conditions()));
        for (level, both) in defaults[OLD].iter().zip(&defaults[NEW]).enumerate() {
            let (side, slot) = space.slot(level);
            let input = &sides[side].program[sides[side].program[slot].input];
            // What the `never`s read describes the tile; the rest is the state of the game.
            let distance = match (in_nevers[side].contains(&slot), input.ty) {
                (true, InputType::Member { .. }) => 2,
                _ if input.secondary => 6,
                (true, _) => 3,
                (false, _) => 4,
            };
            space.defaults.push(*if side == OLD { both.0 } else { both.1 });
            space.distances.push(distance);
        }
        Some(space)
    }

    pub fn programs(&self) -> [&'a Program; 2] {
        self.sides.map(|side| side.program)
    }

    /// The side that names a level, which is the new one if it can, and its slot there.
    pub fn slot(&self, level: usize) -> (usize, SlotId) {
        let named = [NEW, OLD]
            .into_iter()
            .find_map(|side| Some((side, self.layouts[side].levels[level].slot?)));
        named.unwrap_or_else(|| unreachable!("a level is made for a slot"))
    }

    pub fn input_type(&self, level: usize) -> InputType {
        let (side, slot) = self.slot(level);
        let program = self.sides[side].program;
        program[program[slot].input].ty
    }

    pub fn is_lone(&self, level: usize) -> bool {
        self.layouts.iter().any(|layout| layout.levels[level].slot.is_none())
    }

    /// The situations in which what only one side has is left at its default.
    pub fn without_lone_inputs(&self) -> Region {
        let is_pinned = |level: &usize| {
            let (side, slot) = self.slot(*level);
            self.is_lone(*level) && !self.sides[side].narrowing.0.contains_key(&slot)
        };
        let at_default = |level: usize| {
            let default = self.defaults[level]? as usize;
            let size = self.layouts[NEW].levels[level].values.size() as usize;
            (size <= crate::limits::DIAGRAM_BUDGET)
                .then(|| (level, (0..size).map(|value| value == default).collect()))
        };
        (0..self.defaults.len()).filter(is_pinned).filter_map(at_default).collect()
    }

    /// Which levels belong to these inputs of each side.
    pub fn levels_of(&self, inputs: &[Vec<InputId>; 2]) -> Vec<bool> {
        let is_read = |side: usize, level: usize| {
            let slot = self.layouts[side].levels[level].slot;
            slot.is_some_and(|slot| inputs[side].contains(&self.sides[side].program[slot].input))
        };
        (0..self.defaults.len()).map(|level| is_read(OLD, level) || is_read(NEW, level)).collect()
    }

    pub fn levels_read(&self, pairs: &[[DefId; 2]]) -> Vec<bool> {
        self.levels_of(&[OLD, NEW].map(|side| {
            let definitions = pairs.iter().map(|pair| &self.sides[side].program[pair[side]]);
            definitions.flat_map(|one| one.reads.iter().copied().chain(one.per())).collect()
        }))
    }

    /// How far a point is from ordinary play.
    pub fn distance(&self, point: &[u32]) -> u32 {
        let levels = (0..point.len())
            .filter(|level| self.defaults[*level].is_some_and(|one| one != point[*level]));
        levels.map(|level| self.distances[level]).sum()
    }

    /// Values that are not `possible` may be counted in or out, whichever reads better.
    pub fn restriction(
        &self,
        level: usize,
        admitted: &[bool],
        possible: Option<&[bool]>,
    ) -> Restriction {
        let (side, slot) = self.slot(level);
        let values = &self.layouts[side].levels[level].values;
        let pick = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<i32> {
            (0..admitted.len())
                .filter(|index| is_wanted(*index))
                .map(|index| values.get(index as u32))
                .collect()
        };
        let mut others =
            pick(&|index| !admitted[index] && possible.is_none_or(|possible| possible[index]));
        if others.is_empty() {
            others = pick(&|index| !admitted[index]);
        }
        Restriction { side, slot, values: pick(&|index| admitted[index]), others }
    }

    /// Whether the same numbers mean the same members in an old type and a new one.
    pub fn has_same_members(&self, old: Type, new: Type) -> bool {
        let programs = self.programs();
        match (old, new) {
            (Type::Member { kind: old, optional }, Type::Member { kind: new, optional: same }) => {
                optional == same
                    && programs[OLD][old].member_names().eq(programs[NEW][new].member_names())
            }
            _ => std::mem::discriminant(&old) == std::mem::discriminant(&new),
        }
    }

    pub fn is_same_value(&self, pair: [DefId; 2], example: &Example) -> bool {
        let ([old, new], values) = (self.programs(), [example.old, example.new]);
        match (old[pair[OLD]].ty, new[pair[NEW]].ty) {
            (before @ Type::Member { .. }, after) => {
                old.show(before, values[OLD]) == new.show(after, values[NEW])
            }
            _ => values[OLD] == values[NEW],
        }
    }

    pub fn example(&self, pair: [DefId; 2], point: &[u32]) -> Example {
        let situations = [OLD, NEW].map(|side| self.layouts[side].situation(point));
        let [old, new] = [OLD, NEW].map(|side| {
            Machine::plain(self.sides[side].program).at(&situations[side]).definition(pair[side])
        });
        let is_old_setting = |level: &usize| {
            self.layouts[NEW].levels[*level].slot.is_none()
                && self.defaults[*level].is_some_and(|one| one != point[*level])
        };
        let old_setting = |level: usize| {
            let (side, slot) = self.slot(level);
            Restriction {
                side,
                slot,
                values: vec![situations[OLD].0[slot.index()]],
                others: Vec::new(),
            }
        };
        let old_settings = (0..point.len()).filter(is_old_setting).map(old_setting).collect();
        let [_, situation] = situations;
        Example { situation, old_settings, old, new, distance: self.distance(point) }
    }
}

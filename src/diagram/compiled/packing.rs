//! A situation as bits in words, mostly in the order of a diagram's levels.

use crate::diagram::{Layout, slot_order};
use crate::model::{DefId, Program, Situation, SlotId};
use crate::sorting::Sort;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub word: u32,
    pub shift: u32,
    pub bits: u32,
    low: i32,
}

impl Field {
    /// The bit after its last.
    pub fn end(self) -> u32 {
        self.shift + self.bits
    }

    /// Its value in a run of bits that begins at `start`.
    pub fn value_in(self, run: u64, start: u32) -> u32 {
        ((run >> (self.shift - start)) & ((1 << self.bits) - 1)) as u32
    }
}

/// A packed situation. The first word is often the only one read, so it is not behind a pointer.
#[derive(Clone, Debug)]
pub struct Packed {
    pub(super) first: u64,
    others: Box<[u64]>,
}

impl Packed {
    #[inline]
    pub(super) fn word(&self, place: usize) -> u64 {
        if place == 0 { self.first } else { self.others[place - 1] }
    }

    #[inline]
    fn word_mut(&mut self, place: usize) -> &mut u64 {
        if place == 0 { &mut self.first } else { &mut self.others[place - 1] }
    }

    #[inline]
    pub fn apply(&mut self, patch: &Patch) {
        for change in &patch.0 {
            let word = self.word_mut(change.word);
            *word = *word & change.kept | change.set;
        }
    }
}

/// The change to a packed situation that gives some slots their values.
pub struct Patch(Box<[WordChange]>);

struct WordChange {
    word: usize,
    kept: u64,
    set: u64,
}

/// Where each slot lies in a packed situation.
#[derive(Debug)]
pub struct Packing {
    pub(super) layout: Layout,
    fields: Vec<Field>,
    words: usize,
}

impl Packing {
    /// The slots that `favoured` and the `never`s read lie together, which gives it the fewest steps.
    pub fn of(program: &Program, favoured: Option<DefId>) -> Self {
        let mut order = slot_order(program);
        let layout = Layout::free(program, &order);
        let mut fields = vec![Field::default(); program.slots.len()];
        let (mut word, mut shift) = (0, 0);
        let mut reads = program.inputs_read(&program.global_never_conditions());
        reads.extend(favoured.into_iter().flat_map(|id| &program[id].reads));
        order.order_by_key(|slot| !reads.contains(&program[*slot].input));
        for slot in &order {
            let bits = u32::BITS - (program[*slot].size() - 1).leading_zeros();
            if shift + bits >= u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields[slot.index()] = Field { word, shift, bits, low: program[*slot].low };
            shift += bits;
        }
        Packing { layout, fields, words: word as usize + 1 }
    }

    /// Holds every slot but the `free` ones at its value in a situation, which makes diagrams smaller.
    pub fn with_only(self, free: &[SlotId], situation: &Situation) -> Self {
        let mut levels = self.layout.levels;
        levels.retain(|level| level.slot.is_some_and(|slot| free.contains(&slot)));
        Packing { layout: Layout::new(levels, situation.clone()), ..self }
    }

    pub(super) fn field(&self, level: usize) -> Field {
        self.layout.levels[level].slot.map_or(Field::default(), |slot| self.fields[slot.index()])
    }

    pub fn pack(&self, situation: &Situation) -> Packed {
        let mut packed = Packed { first: 0, others: vec![0; self.words - 1].into() };
        (0..)
            .zip(&situation.0)
            .for_each(|(slot, value)| self.write(&mut packed, SlotId(slot), *value));
        packed
    }

    pub fn patch(&self, values: &[(SlotId, i32)]) -> Patch {
        let mut changes: Vec<WordChange> = Vec::new();
        for (slot, value) in values {
            let change = self.change(*slot, *value);
            match changes.iter_mut().find(|other| other.word == change.word) {
                Some(other) => {
                    other.kept &= change.kept;
                    other.set = other.set & change.kept | change.set;
                }
                None => changes.push(change),
            }
        }
        Patch(changes.into())
    }

    #[inline]
    fn change(&self, slot: SlotId, value: i32) -> WordChange {
        let Field { word, shift, bits, low } = self.fields[slot.index()];
        let kept = !(((1 << bits) - 1) << shift);
        WordChange { word: word as usize, kept, set: u64::from(value.abs_diff(low)) << shift }
    }

    #[inline]
    pub fn write(&self, packed: &mut Packed, slot: SlotId, value: i32) {
        let change = self.change(slot, value);
        let word = packed.word_mut(change.word);
        *word = *word & change.kept | change.set;
    }
}

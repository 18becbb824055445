//! Situations, and the handles that change them without looking names up again.

use super::{Error, NoValue, Ruleset};
use crate::analysis::words::settle_unread;
use crate::diagram::Packed;
use crate::model::{self, InputId, InputType, InputValue, Program, SlotId};

/// A value for every input of one ruleset.
#[derive(Clone, Debug)]
pub struct Situation {
    pub(super) ruleset: Ruleset,
    pub(super) slots: model::Situation,
    pub(super) packed: Packed,
    /// A bit for each input that has no default and has not been set.
    pub(super) unset: u64,
}

/// One input's value, resolved once and applied with [`Situation::set`].
#[derive(Clone, Debug)]
pub struct Setting {
    ruleset: Ruleset,
    slots: Vec<(SlotId, i32)>,
    bits: u64,
}

/// One of a ruleset's inputs.
#[derive(Clone, Debug)]
pub struct Input {
    ruleset: Ruleset,
    id: InputId,
}

/// The bit in `Situation::unset` for each input that has no default. Past 64, they share the last.
pub(super) fn unset_bits(program: &Program) -> impl Iterator<Item = (InputId, u64)> {
    program
        .input_ids()
        .filter(|input| !program[*input].has_default)
        .zip(0_u32..)
        .map(|(input, index)| (input, 1 << index.min(63)))
}

impl Ruleset {
    /// The situation that settings describe, such as `"plains plowed river=minor food"`. Other inputs
    /// keep their defaults.
    pub fn situation(&self, settings: &str) -> Result<Situation, Error> {
        let program = self.program();
        let settings =
            self.words(&settings.split_whitespace().collect::<Vec<_>>()).settings(program)?;
        let unset = unset_bits(program)
            .filter(|(input, _)| !settings.is_given(*input))
            .fold(0, |bits, (_, bit)| bits | bit);
        let mut slots = settings.situation.clone();
        settle_unread(program, &mut slots, |input| settings.is_given(input));
        Ok(Situation { ruleset: self.clone(), packed: self.packing().pack(&slots), slots, unset })
    }

    /// Resolves one setting, such as `"hills"` or `"road=no"`. A set input is replaced whole.
    pub fn setting(&self, setting: &str) -> Result<Setting, Error> {
        let program = self.program();
        let settings = self.words(&[setting]).settings(program)?;
        let inputs = program.input_ids().filter(|input| settings.is_given(*input));
        let slots = inputs
            .flat_map(|input| program[input].slot_ids())
            .map(|slot| (slot, settings.situation.0[slot.index()]))
            .collect();
        let bits = unset_bits(program)
            .filter(|(input, _)| settings.is_given(*input))
            .fold(0, |bits, (_, bit)| bits | bit);
        Ok(Setting { ruleset: self.clone(), slots, bits })
    }

    /// Resolves an input's name.
    pub fn input(&self, name: &str) -> Result<Input, Error> {
        let words = self.words(&[name]);
        let id = self
            .program()
            .input_named(name)
            .ok_or_else(|| words.error([&self.program().unknown_input(&words.words[0])]))?;
        Ok(Input { ruleset: self.clone(), id })
    }

    /// Every input, in order of declaration.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.program().input_ids().map(|id| Input { ruleset: self.clone(), id })
    }
}

impl Input {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.ruleset.program()[self.id].name.text
    }

    /// Its values as settings spell them. For a set: `none`, then each member.
    pub fn values(&self) -> impl Iterator<Item = String> {
        let program = self.ruleset.program();
        program.choices(self.id).map(|value: InputValue| program.show_input(self.id, &value))
    }
}

impl Situation {
    /// Applies a setting. It fails only for a setting of another ruleset, and allocates nothing.
    pub fn set(&mut self, setting: &Setting) -> Result<(), Error> {
        if !self.ruleset.is(&setting.ruleset) {
            return Err(NoValue::OtherRuleset.into());
        }
        setting.slots.iter().for_each(|(slot, value)| self.write(*slot, *value));
        self.unset &= !setting.bits;
        Ok(())
    }

    /// Sets a range input. It allocates nothing unless it fails.
    pub fn set_number(&mut self, input: &Input, number: i32) -> Result<(), Error> {
        if !self.ruleset.is(&input.ruleset) {
            return Err(NoValue::OtherRuleset.into());
        }
        let program = input.ruleset.program();
        if !matches!(program[input.id].ty, InputType::Range(low, high) if (low..=high).contains(&number))
        {
            return Err(Error::Usage(format!(
                "`{}` can't be {number}; it takes {}",
                input.name(),
                program.choices_phrase(input.id)
            )));
        }
        self.write(program[input.id].slot(), number);
        Ok(())
    }

    fn write(&mut self, slot: SlotId, value: i32) {
        self.slots.0[slot.index()] = value;
        self.ruleset.packing().write(&mut self.packed, slot, value);
    }
}

impl std::fmt::Display for Situation {
    /// The settings that lead to it from the defaults.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let program = self.ruleset.program();
        let set: Vec<InputId> = unset_bits(program)
            .filter(|(_, bit)| self.unset & bit == 0)
            .map(|(input, _)| input)
            .collect();
        f.write_str(&program.describe(&self.slots, &set).join(" "))
    }
}

//! Situations written out as the settings that a person would type.

use super::{InputId, InputType, InputValue, Program, Scalar, Situation, SlotId};
use crate::diagnostic::list;
use crate::sorting::Sort;

/// A name as a setting must have it: in quotes if it would be taken for more than a name.
fn quoted_if_needed(name: &str) -> String {
    if name.starts_with('-') || name.contains(['+', '=']) {
        format!("\"{name}\"")
    } else {
        name.to_owned()
    }
}

impl Program {
    pub fn show_input(&self, input: InputId, value: &InputValue) -> String {
        match (value, self[input].ty) {
            (InputValue::Members(members), InputType::Set(kind)) => self.show_set(kind, members),
            (InputValue::One(value), ty) => {
                self.show(ty.value_type(), Scalar::whole((*value).into()))
            }
            _ => String::new(),
        }
    }

    pub fn show_in(&self, situation: &Situation, input: InputId) -> String {
        self.show_input(input, &situation.get(self, input))
    }

    pub(super) fn spell_out(&self, input: InputId, value: &InputValue) -> String {
        let members = match (value, self[input].ty) {
            (InputValue::One(member), InputType::Member { .. }) => vec![*member as u32],
            (InputValue::Members(members), _) => members.clone(),
            (InputValue::One(_), _) => Vec::new(),
        };
        let shown = match self[input].ty.kind() {
            Some(kind) if !members.is_empty() => {
                let name =
                    |member: &u32| quoted_if_needed(self[kind].member_name(*member as usize));
                members.iter().map(name).collect::<Vec<_>>().join("+")
            }
            _ => self.show_input(input, value),
        };
        format!("{}={shown}", quoted_if_needed(&self[input].name.text))
    }

    /// A setting as a person would type it: `plains`, `road`, `river=minor`.
    pub fn spell(&self, input: InputId, value: &InputValue) -> String {
        let shown = self.show_input(input, value);
        let name = &self[input].name.text;
        let alone = |word: &str| {
            let meanings = self.inputs_with_member(word);
            word != "none"
                && quoted_if_needed(word) == word
                && meanings.len() == 1
                && meanings[0].0 == input
                && self.input_named(word).is_none()
        };
        match self[input].ty {
            InputType::Flag if shown == "yes" && !self.members.contains_key(name) => {
                quoted_if_needed(name)
            }
            // The members of a small type that lists `none` are adjectives, which need their noun.
            InputType::Member { kind, .. }
                if alone(&shown) && !(self[kind].lists_none() && self[kind].members.len() <= 3) =>
            {
                shown
            }
            InputType::Set(kind)
                if let InputValue::Members(members) = value
                    && !members.is_empty()
                    && members
                        .iter()
                        .all(|member| alone(self[kind].member_name(*member as usize))) =>
            {
                shown
            }
            _ => self.spell_out(input, value),
        }
    }

    /// The settings that lead from the defaults to `situation`, with those of `shown` that have no default.
    pub fn describe(&self, situation: &Situation, shown: &[InputId]) -> Vec<String> {
        let differs = |input: &InputId| {
            let is_default = |slot: SlotId| situation.0[slot.index()] == self[slot].default;
            !self[*input].slot_ids().all(is_default)
                || (!self[*input].has_default && shown.contains(input))
        };
        let mut inputs: Vec<InputId> = self.input_ids().filter(differs).collect();
        inputs.order_by_key(|input| !self[*input].has_default);
        inputs.into_iter().map(|input| self.spell(input, &situation.get(self, input))).collect()
    }

    /// Those settings as a phrase: ``at `plains road` `` or `at the defaults`.
    pub fn phrase(&self, situation: &Situation, shown: &[InputId]) -> String {
        let words = self.describe(situation, shown);
        if words.is_empty() {
            "at the defaults".to_owned()
        } else {
            format!("at `{}`", words.join(" "))
        }
    }

    pub fn input_names(&self, inputs: &[InputId]) -> String {
        list(&inputs.iter().map(|input| &self[*input].name).collect::<Vec<_>>(), "and")
    }
}

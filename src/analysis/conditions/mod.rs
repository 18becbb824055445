//! Words for some of an input's values, such as `no road` or `forest terrain`. What one command
//! says in them, another can be given as settings.

mod parse;
mod spell;

use indexmap::IndexMap;
pub use parse::narrow;
pub use spell::describe_values;

use crate::diagram::Values;
use crate::model::{InputId, Program, SlotId};

/// The values that settings leave to some slots. The other slots are free.
#[derive(Clone, Debug, Default)]
pub struct Narrowing(pub IndexMap<SlotId, Values>);

impl Narrowing {
    pub fn values(&self, program: &Program, slot: SlotId) -> Values {
        self.0.get(&slot).cloned().unwrap_or_else(|| Values::of(&program[slot]))
    }

    pub fn inputs(&self, program: &Program) -> Vec<InputId> {
        self.0.keys().map(|slot| program[*slot].input).collect()
    }
}

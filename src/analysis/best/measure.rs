//! What a search or a plan goes by: a rule's value, or its goods by their weights.

use crate::interpreter::{Domain, Machine};
use crate::load::Loaded;
use crate::model::{DefId, ExprId, InputType, Operator, Scalar, SlotId};

#[derive(Clone)]
pub struct Measure {
    pub rule: DefId,
    pub weights: Option<Weights>,
}

#[derive(Clone)]
pub struct Weights {
    /// The slot of the input that the rule is laid out by.
    pub slot: SlotId,
    /// Its values that count, each with its weight.
    pub goods: Vec<(i32, Scalar)>,
    /// If not, a worker makes one of them, and so only the largest counts.
    pub add_up: bool,
}

impl Weights {
    /// 1 for every good. `None` unless the rule is laid out by the members of a type.
    pub fn equal(loaded: &Loaded, rule: DefId) -> Option<Self> {
        let program = &loaded.program;
        let per = program
            .layout_input(rule)
            .filter(|per| matches!(program[*per].ty, InputType::Member { .. }))?;
        let slot = program[per].slot();
        let goods =
            (program[slot].low..=program[slot].high).map(|good| (good, Scalar::ONE)).collect();
        Some(Weights { slot, goods, add_up: loaded.manifest.adds_up(&program[rule].name.text) })
    }
}

impl Measure {
    pub fn value<D: Domain>(&self, machine: &mut Machine<D>) -> D::Value {
        let Some(Weights { slot, goods, add_up }) = &self.weights else {
            return machine.definition(self.rule);
        };
        let (saved, join) =
            (machine.domain.read(*slot), if *add_up { Operator::Add } else { Operator::Max });
        let mut total = None;
        for (good, weight) in goods {
            let good = machine.domain.constant(Scalar::whole((*good).into()));
            machine.domain.write(*slot, good);
            machine.forget();
            let (value, weight) = (machine.definition(self.rule), machine.domain.constant(*weight));
            let part = machine.domain.combine(ExprId::NOWHERE, Operator::Multiply, value, weight);
            total =
                Some(total.map_or(part, |total| {
                    machine.domain.combine(ExprId::NOWHERE, join, total, part)
                }));
        }
        machine.domain.write(*slot, saved);
        machine.forget();
        total.unwrap_or_else(|| machine.domain.constant(Scalar::ZERO))
    }
}

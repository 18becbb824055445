//! What doing one action does to a situation.

use crate::interpreter::{Machine, Plain};
use crate::model::{Action, Scalar, Situation};

/// What an action leaves, and the turns that it takes.
pub struct Done {
    pub after: Situation,
    pub turns: Option<Scalar>,
}

/// `None` if the action is not available. Fails with a fault of the ruleset's.
pub fn perform(
    machine: &mut Machine<Plain>,
    action: &Action,
    situation: &Situation,
) -> Result<Option<Done>, Scalar> {
    let available = machine.at(situation).definition(action.available);
    let turns = match action.turns {
        Some(turns) if available == Scalar::ONE => Some(machine.definition(turns)),
        _ => None,
    };
    let is_mistake = |value: &Scalar| value.is_fault() && !value.is_refusal();
    if let Some(fault) = [available].into_iter().chain(turns).find(is_mistake) {
        return Err(fault);
    }
    if available != Scalar::ONE || turns.is_some_and(Scalar::is_fault) {
        return Ok(None);
    }
    let mut after = situation.clone();
    for (slot, value) in &action.changes {
        after.0[slot.index()] = machine.expression(*value).parts().0 as i32;
    }
    Ok(Some(Done { after, turns }))
}

//! Settles the `whole` rules that the type checker leaves in doubt.

use std::ops::ControlFlow;

use crate::diagnostic::{Code, Finding};
use crate::diagram::{Layout, Proofs, Provers, TooLarge};
use crate::interpreter::{Event, Machine};
use crate::model::{DefId, Program, Scalar, Situation};
use crate::source::Span;
use crate::typecheck::possible_fractions;

/// The `whole` rules that end on a fraction in some legal situation, or that can't be shown not to.
pub fn fractions_in_whole_rules(program: &Program) -> Vec<Finding> {
    let unsettled = possible_fractions(program);
    if unsettled.is_empty() {
        return Vec::new();
    }
    let layout = Layout::of(program);
    let mut proofs = Proofs::new(program, &layout);
    let finding = |(id, stage): (DefId, Span)| {
        let definition = &program[id];
        let mut witness = Vec::new();
        let (culprit, evidence) = match fraction(&mut proofs, id) {
            Err(TooLarge) => {
                (stage, "the rule is too large to prove that it never does".to_owned())
            }
            Ok(situation) => {
                let situation = situation?;
                let (value, events) = Machine::plain(program).at(&situation).trace(id, Scalar::ONE);
                let entry = events.iter().rev().find_map(|event| match *event {
                    Event::Stage { span, before, after, .. } => {
                        (!is_fraction(before) && is_fraction(after)).then_some(span)
                    }
                    Event::Branch { .. } => None,
                });
                witness = program.declarations_in(&situation);
                let place = program.phrase(&situation, &definition.reads);
                (entry.unwrap_or(stage), format!("it is {value} {place}"))
            }
        };
        let message = format!("`{}` is `whole`, but it can end on a fraction", definition.name);
        let finding = Finding::new(Code::NeedsRounding, culprit, message)
            .label("this can leave a fraction")
            .also(definition.rule()?.whole?, "declared whole here")
            .note(evidence)
            .witnessed_by(witness);
        Some(finding.help(ROUNDING_HELP))
    };
    unsettled.into_iter().filter_map(finding).collect()
}

/// A legal situation in which a rule ends on a fraction.
fn fraction(proofs: &mut Proofs, rule: DefId) -> Result<Option<Situation>, TooLarge> {
    let legal = proofs.keep(|provers| provers.prover().legal())?;
    let simplest = |provers: &mut Provers, part| {
        let values = provers.prover().definition(rule);
        let fractions = provers.store().filter(values, is_fraction);
        let fractions = provers.store().and(part, fractions);
        provers.prover().simplest(fractions)
    };
    let mut found = None;
    proofs.in_parts(&[legal], simplest, |answer| {
        found = answer;
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(found)
}

const ROUNDING_HELP: &str =
    "add `round down`, `round up` or `round toward zero` after the operation, or in a later stage";

fn is_fraction(value: Scalar) -> bool {
    !value.is_fault() && value.as_whole().is_none()
}

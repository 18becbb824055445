//! Settles the `whole` rules that the type checker leaves in doubt.

use crate::diagnostic::{Code, Finding};
use crate::diagram::{Layout, Prover};
use crate::interpreter::{Event, Machine};
use crate::model::{DefId, Program, Scalar};
use crate::source::Span;
use crate::typecheck::possible_fractions;

/// The `whole` rules that end on a fraction in some legal situation, or that can't be shown not to.
pub fn fractions_in_whole_rules(program: &Program) -> Vec<Finding> {
    let doubtful = possible_fractions(program);
    if doubtful.is_empty() {
        return Vec::new();
    }
    let layout = Layout::of(program);
    let mut prover = Prover::over(program, &layout);
    let finding = |(id, stage): (DefId, Span)| {
        let values = prover.answer(id);
        let fractions = prover.store().filter(values, is_fraction);
        let definition = &program[id];
        let (culprit, evidence) = if prover.store().is_exhausted() {
            (stage, "the rule is too large to prove that it never does".to_owned())
        } else {
            let situation = prover.simplest(fractions)?;
            let (value, events) = Machine::plain(program).at(&situation).trace(id, Scalar::ONE);
            let entry = events.iter().rev().find_map(|event| match *event {
                Event::Stage { span, before, after, .. } => {
                    (!is_fraction(before) && is_fraction(after)).then_some(span)
                }
                Event::Branch { .. } => None,
            });
            let place = program.phrase(&situation, &definition.reads);
            (entry.unwrap_or(stage), format!("it is {value} {place}"))
        };
        let message = format!("`{}` is `whole`, but it can end on a fraction", definition.name);
        let finding = Finding::new(Code::NeedsRounding, culprit, message)
            .label("this can leave a fraction")
            .also(definition.rule()?.whole?, "declared whole here")
            .note(evidence);
        Some(finding.help(ROUNDING_HELP))
    };
    doubtful.into_iter().filter_map(finding).collect()
}

const ROUNDING_HELP: &str =
    "add `round down`, `round up` or `round toward zero` after the operation, or in a later stage";

fn is_fraction(value: Scalar) -> bool {
    !value.is_fault() && value.as_whole().is_none()
}

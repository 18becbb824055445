//! Situations that have no value, or the wrong kind of value.

use crate::diagnostic::{Code, Finding};
use crate::diagram::{Layout, Prover};
use crate::interpreter::{Event, Machine, Plain};
use crate::model::{Action, DefId, ExprId, Fault, InputId, Node, Program, Scalar, Situation};
use crate::source::Span;
use crate::typecheck::possible_fractions;

/// Why there is no value, in a few words.
pub fn fault_reason(program: &Program, fault: Fault) -> String {
    match fault {
        Fault::Refused(never) => program[never].reason.clone(),
        Fault::OutOfRange(site) => match program[site] {
            Node::Fits(slot, _) => format!(
                "`{}` would get a value that it can't take",
                program[program[slot].input].name
            ),
            _ => "an input would get a value that it can't take".to_owned(),
        },
        Fault::DivisionByZero(_) => "this divides by zero".to_owned(),
        Fault::Overflow(_) => "this number is too large to hold exactly".to_owned(),
    }
}

/// Points at the cause of a fault. `shown` are the inputs to name even though they have no default.
pub fn fault_finding(
    program: &Program,
    fault: Fault,
    situation: &Situation,
    shown: &[InputId],
) -> Finding {
    let (reason, place) = (fault_reason(program, fault), program.phrase(situation, shown));
    let at = |site: ExprId| program.node_spans[site.index()];
    let impossible = |span| {
        Finding::new(
            Code::ImpossibleSituation,
            span,
            format!("this situation can't occur: {reason}"),
        )
    };
    match fault {
        Fault::Refused(never) => {
            let refusal = impossible(program[never].span);
            let Some(action) =
                program.actions.iter().find(|action| action.name.span == refusal.span)
            else {
                return refusal.label(format!("this holds {place}"));
            };
            let refusal = refusal.label(place);
            match Obstacle::of(action, Machine::plain(program).at(situation)) {
                Some(Obstacle::Need(span, reason)) => {
                    refusal.also(span, reason.unwrap_or("this is not met"))
                }
                Some(Obstacle::Landing(reason)) => refusal.note(reason),
                None => refusal,
            }
        }
        Fault::OutOfRange(site) => impossible(at(site)).label(place),
        Fault::DivisionByZero(site) => Finding::new(Code::DivisionByZero, at(site), &reason)
            .label(place)
            .help("guard it with `if` or `when`, or rule the situation out with `never`"),
        Fault::Overflow(site) => Finding::new(Code::Overflow, at(site), &reason).label(place).help(
            "round sooner, or use smaller numbers: each side of a fraction holds about 19 digits",
        ),
    }
}

/// What keeps an action from being available.
pub enum Obstacle<'a> {
    /// The first need that is not met, and the ruleset's reason for it.
    Need(Span, Option<&'a str>),
    /// Why the result would have no place.
    Landing(String),
}

impl<'a> Obstacle<'a> {
    /// In the machine's situation.
    pub fn of(action: &'a Action, machine: &mut Machine<Plain>) -> Option<Self> {
        match action.needs.iter().find(|(need, _)| machine.expression(need.expr) != Scalar::ONE) {
            Some((need, reason)) => Some(Obstacle::Need(need.span, reason.as_deref())),
            None => {
                let fault = machine.expression(action.landing).fault()?;
                Some(Obstacle::Landing(fault_reason(machine.program, fault)))
            }
        }
    }
}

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

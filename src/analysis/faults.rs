//! Situations that have no value, or the wrong kind of value.

use crate::diagnostic::{Code, Finding};
use crate::interpreter::{Machine, Plain};
use crate::model::{Action, ExprId, Fault, InputId, Node, Program, Scalar, Situation};
use crate::source::Span;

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
    let witness = program.declarations_in(situation);
    match fault {
Fault::Refused(never) => {
let refusal = impossible(program[never].span);
            let Some(action) = program.actions.iter().find(|action| action.refusal == never) else {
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
        Fault::DivisionByZero(site) => Finding::new(Code::DivisionByZero, at(site), &reason).witnessed_by(witness)
            .label(place)
            .help("guard it with `if` or `when`, or rule the situation out with `never`"),
        Fault::Overflow(site) => Finding::new(Code::Overflow, at(site), &reason).witnessed_by(witness).label(place).help(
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

//! Why some conditions never hold together.

use super::examiner::Examiner;
use crate::diagnostic::{Finding, quoted_list};
use crate::diagram::{Diagram, Provers};
use crate::interpreter::Event;
use crate::limits;
use crate::model::{Branch, Condition, DefId, InputType, NeverId, Node, Program, Scalar};
use crate::source::Span;

/// Where in a rule some conditions are tested.
pub struct Place {
    pub rule: DefId,
    /// The stage, or the first branch of the group.
    pub line: Span,
    /// The head of the branch around it, and where that may be taken.
    pub group: Option<Span>,
    pub around: Diagram,
}

/// What stands in the way, as few things as will do.
#[derive(Default)]
struct Conflict {
    conditions: Vec<Condition>,
    needs_group: bool,
    nevers: Vec<NeverId>,
    /// The least and greatest `value` there, if the conditions read it.
    running: Option<(Scalar, Scalar)>,
}

/// The situations that get to a place, and the running value in them.
fn arrival(provers: &mut Provers, place: &Place) -> (Diagram, Diagram, Vec<Event<Diagram>>) {
    let (_, events) = provers.prover().trace(place.rule, Diagram::YES);
    let found = events.iter().find_map(|event| match *event {
        Event::Stage { span, reached, before: running, .. }
        | Event::Branch { span, reached, running, .. } => {
            (span == place.line).then_some((reached, running))
        }
    });
    let (reached, running) = found.unwrap_or((Diagram::NO, Diagram::NO));
    (reached, running, events)
}

fn holds(provers: &mut Provers, condition: &Condition, running: Diagram) -> Diagram {
    let verdicts = provers.prover().expression_at(condition.expr, running);
    provers.store().filter(verdicts, |verdict| verdict == Scalar::ONE)
}

#[derive(Clone, Copy)]
enum Obstacle {
    Condition(Condition),
    Group,
    Never(NeverId),
}

/// `None` if the conditions do hold together somewhere.
fn conflict(
    provers: &mut Provers,
    conditions: &[Condition],
    reached: Diagram,
    running: Diagram,
    nevers: &[NeverId],
) -> Option<Conflict> {
    let program = provers.prover().program;
    let mut core: Vec<(Obstacle, Diagram)> = conditions
        .iter()
        .map(|one| (Obstacle::Condition(*one), holds(provers, one, running)))
        .collect();
    core.push((Obstacle::Group, reached));
    let mut left = core.iter().fold(Diagram::YES, |all, (_, one)| provers.store().and(all, *one));
    for never in nevers {
        let forbidden = provers.prover().holds(program[*never].condition);
        let rest = provers.store().without(left, forbidden);
        if std::mem::replace(&mut left, rest) != rest {
            core.push((Obstacle::Never(*never), provers.store().without(Diagram::YES, forbidden)));
        }
    }
    if left != Diagram::NO {
        return None;
    }
    for index in (0..core.len()).rev() {
        let others = core.iter().enumerate().filter(|(other, _)| *other != index);
        if others.fold(Diagram::YES, |all, (_, (_, one))| provers.store().and(all, *one))
            == Diagram::NO
        {
            core.remove(index);
        }
    }
    let mut found = Conflict::default();
    for (obstacle, _) in core {
        match obstacle {
            Obstacle::Condition(condition) => found.conditions.push(condition),
            Obstacle::Group => found.needs_group = true,
            Obstacle::Never(never) => found.nevers.push(never),
        }
    }
    let mut reads_value = false;
    program.visit(&Vec::from_iter(found.conditions.iter().map(|one| one.expr)), |node| {
        reads_value |= matches!(node, Node::Running);
        !matches!(node, Node::Read(_))
    });
    if reads_value {
        let values = provers.store().values(running).into_iter().filter(|value| !value.is_fault());
        found.running = values.clone().min_by(Scalar::compare).zip(values.max_by(Scalar::compare));
    }
    Some(found)
}

/// Why conditions contradict each other with no help from a `never`.
fn contradiction(program: &Program, conditions: &[Condition]) -> Option<String> {
    let mut each = conditions.iter().map(|condition| program.inputs_read(&[condition.expr]));
    let mut shared = each.next()?;
    each.for_each(|reads| shared.retain(|input| reads.contains(input)));
    let names: Vec<_> = shared.iter().map(|input| &program[*input].name).collect();
    let all = if conditions.len() == 1 { "it" } else { "all of them" };
    Some(match shared[..] {
        [] if conditions.len() == 1 => "it is false whatever the inputs are".to_owned(),
        [] => return None,
        [input] => match program[input].ty {
            InputType::Range(low, high) => {
                format!("`{}` runs from {low} to {high}, and no number there meets {all}", names[0])
            }
            InputType::Member { .. } if conditions.len() > 1 => {
                format!("`{}` is one thing at a time, and none meets all of them", names[0])
            }
            _ => format!("no value of `{}` meets {all}", names[0]),
        },
        _ => format!("no values of {} meet {all}", quoted_list(&names, "and")),
    })
}

impl Examiner<'_> {
    /// Points at the fewest conditions that can't hold together, and says why they can't.
    pub(super) fn with_conflict(
        &mut self,
        finding: Finding,
        conditions: &[Condition],
        place: Option<&Place>,
    ) -> Finding {
        let program = self.program;
        let own_nevers =
            place.and_then(|place| program[place.rule].rule()).map(|rule| &rule.nevers[..]);
        let nevers = [&program.global_nevers, own_nevers.unwrap_or_default()].concat();
        let plain: Vec<Condition> =
            conditions.iter().copied().filter(|one| self.guards.is_plain(one.expr)).collect();
        let found = self.proofs.try_within(2 * limits::PART_BUDGET, &[], |provers, _| {
            let around = place.map_or(Diagram::YES, |place| place.around);
            conflict(provers, &plain, around, Diagram::NO, &nevers).or_else(|| {
                let (reached, running, _) = match place {
                    Some(place) => arrival(provers, place),
                    None => (Diagram::YES, Diagram::NO, Vec::new()),
                };
                conflict(provers, conditions, reached, running, &nevers)
            })
        });
        let mut finding = finding.help("correct the condition, or remove it all");
        let Ok(Some(found)) = found else { return finding };
        for (index, condition) in found.conditions.iter().enumerate() {
            let label = match (index, found.conditions.len() - index) {
                (0, 1) => "this never holds here",
                (0, _) => "this…",
                (_, 1) => "…and this never hold together",
                _ => "…and this…",
            };
            finding = finding.also(condition.span, label);
        }
        if let Some(head) = place.and_then(|place| place.group).filter(|_| found.needs_group) {
            finding = finding.also(head, "given that this branch is taken");
        }
        for never in &found.nevers {
            finding = finding.also(program[*never].span, program[*never].reason.clone());
        }
        let why = match found.running {
            Some((least, greatest)) if least == greatest => {
                Some(format!("here `value` is always {least}"))
            }
            Some((least, greatest)) => Some(format!("here `value` is from {least} to {greatest}")),
            None if found.nevers.is_empty() && !found.needs_group => {
                contradiction(program, &found.conditions)
            }
            None => None,
        };
        why.into_iter().fold(finding, Finding::note)
    }

    pub(super) fn with_cause_of_dead_branch(
        &mut self,
        finding: Finding,
        branch: &Branch,
        earlier: &[Branch],
        place: &Place,
    ) -> Finding {
        let legal = self.legal.unwrap_or(Diagram::YES);
        let taker = self.proofs.try_within(2 * limits::PART_BUDGET, &[legal], |provers, legal| {
            let (reached, running, events) = arrival(provers, place);
            let wanted = branch.condition.map_or(Diagram::YES, |one| holds(provers, &one, running));
            let wanted = [reached, legal].into_iter().fold(wanted, |all, one| provers.store().and(all, one));
            let mut takes_some = |head: Span| {
                events.iter().any(|event| {
                    matches!(*event, Event::Branch { span, taken, .. } if span == head && provers.store().and(taken, wanted) != Diagram::NO)
                })
            };
            earlier.iter().rev().map(|other| other.head).find(|head| takes_some(*head))
        });
        match taker {
            Ok(Some(head)) => finding
                .also(head, "its cases are taken here first")
                .help("move it above that branch, or remove it"),
            _ => self.with_conflict(finding, &Vec::from_iter(branch.condition), Some(place)),
        }
    }
}

//! Stages and branches that never run, and stages that never matter.
//!
//! One situation in which a stage matters shows it alive, and the plain interpreter soon finds one
//! for nearly all. Only the rest need a proof, and only where their guards may hold.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::conflict::Place;
use super::examiner::Examiner;
use crate::analysis::guards::Guards;
use crate::analysis::samples::samples;
use crate::diagnostic::{Code, Finding};
use crate::diagram::{Diagram, Prover, Provers, TooLarge};
use crate::interpreter::{Event, Machine, Plain};
use crate::model::{Branch, DefId, Rule, Scalar, Stage, Step};
use crate::source::Span;

/// Situations that are tried for a stage before a proof, for each hundred slots of the ruleset.
const TRIES: usize = 150;

/// The most that a stage is seen to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Life {
    NeverApplies,
    LeavesValue,
    IsUndone,
    Matters,
}

/// One rule under examination.
struct Subject {
    rule: DefId,
    /// The results that its stages must change.
    results: Vec<DefId>,
    /// Where each stage may apply, and each branch may be taken.
    ways: FxHashMap<Span, Diagram>,
}

fn gather_ways(
    prover: &mut Prover,
    guards: &Guards,
    steps: &[Step],
    around: Diagram,
    ways: &mut FxHashMap<Span, Diagram>,
) {
    for step in steps {
        match step {
            Step::Stage(stage) => {
                let own = guards.may_hold(prover, stage.guard);
                ways.insert(stage.span, prover.store().and(around, own));
            }
            Step::Group(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    let own = guards.may_take(prover, branches, index);
                    let inside = prover.store().and(around, own);
                    ways.insert(branch.head, inside);
                    gather_ways(prover, guards, &branch.steps, inside, ways);
                }
            }
            Step::Never(_) => {}
        }
    }
}

/// What a stage does in a part of the situations.
fn life(provers: &mut Provers, part: Diagram, subject: &Subject, stage: Span) -> Life {
    let (_, events) = provers.prover().trace(subject.rule, part);
    let seen = events.into_iter().find_map(|event| match event {
        Event::Stage { span, applied, before, after, .. } if span == stage => {
            Some((applied, before, after))
        }
        _ => None,
    });
    let Some((applied, before, after)) = seen.filter(|(applied, ..)| *applied != Diagram::NO)
    else {
        return Life::NeverApplies;
    };
    let changed = provers.store().differences(before, after);
    if provers.store().and(applied, changed) == Diagram::NO {
        return Life::LeavesValue;
    }
    let is_changed = |result: &DefId| {
        let (with, without) =
            (provers.prover().definition(*result), provers.prover().without_stage(stage, *result));
        let differences = provers.store().differences(with, without);
        provers.store().and(part, differences) != Diagram::NO
    };
    if subject.results.iter().any(is_changed) { Life::Matters } else { Life::IsUndone }
}

impl Examiner<'_> {
    /// Whether a finding here could be shown. In a game's files, a base's lines are among a mod's.
    pub(super) fn is_linted(&self, span: Span) -> bool {
        let origin = self.stack.sources.origin(span);
        let is_games = origin != span && self.stack.layer_of(span) == self.layer;
        let is_hidden = is_games
            && self.stack.details[self.layer].is_own
            && !self.stack.own_files.contains(&origin.file);
        !is_hidden && !self.stack.sources.is_unlinted(span)
    }

    /// Reports what it finds at once, so that a later failure does not lose it.
    pub(super) fn dead_steps(&mut self, id: DefId, rule: &Rule) -> Result<(), TooLarge> {
        let mut ways = FxHashMap::default();
        self.proofs.keep(|provers| {
            let allowed = self.guards.may_allow(provers.prover(), rule);
            gather_ways(provers.prover(), &self.guards, &rule.steps, allowed, &mut ways);
        })?;
        let subject = Subject { rule: id, results: self.affected_results(id), ways };
        self.steps(&subject, &rule.steps, None)
    }

    fn steps(
        &mut self,
        subject: &Subject,
        steps: &[Step],
        group: Option<Span>,
    ) -> Result<(), TooLarge> {
        let mut outcome = Ok(());
        for (index, step) in steps.iter().enumerate() {
            if group.is_none() {
                crate::progress::note(index as f64 / steps.len() as f64);
            }
            outcome = outcome.and(match step {
                Step::Stage(stage) if self.is_linted(stage.span) => {
                    self.stage(subject, stage, group)
                }
                Step::Group(branches) => self.branches(subject, branches, group),
                Step::Stage(_) | Step::Never(_) => Ok(()),
            });
        }
        outcome
    }

    pub(super) fn has_witness(
        &self,
        way: Diagram,
        mut is_witness: impl FnMut(&mut Machine<Plain>) -> bool,
    ) -> Result<bool, TooLarge> {
        let mut machine = Machine::plain(self.program);
        let tries = TRIES * self.program.slots.len().div_ceil(100).clamp(1, 10);
        let mut points =
            samples(self.proofs.store(), self.program, self.layout, [self.legal?, way]).take(tries);
        Ok(points.any(|point| is_witness(machine.at(&self.layout.situation(&point)))))
    }

    fn branches(
        &mut self,
        subject: &Subject,
        branches: &[Branch],
        group: Option<Span>,
    ) -> Result<(), TooLarge> {
        for (index, branch) in branches.iter().enumerate() {
            if self.is_ever_taken(subject, branch.head)? {
                self.steps(subject, &branch.steps, Some(branch.head))?;
                continue;
            }
            let mut finding =
                Finding::new(Code::NeverRuns, branch.head, "this branch can never run");
            if let Some(stage) = Step::stages(&branch.steps).first() {
                finding = finding.also(stage.span, "so this never applies");
            }
            let around = group.map_or(Diagram::YES, |head| subject.ways[&head]);
            let place = Place { rule: subject.rule, line: branches[0].head, group, around };
            let finding =
                self.with_cause_of_dead_branch(finding, branch, &branches[..index], &place);
            self.report(finding);
        }
        Ok(())
    }

    fn is_ever_taken(&mut self, subject: &Subject, head: Span) -> Result<bool, TooLarge> {
        let way = subject.ways[&head];
        let is_witness = |machine: &mut Machine<Plain>| {
            let mut events = machine.trace(subject.rule, Scalar::ONE).1.into_iter();
            events.any(|event| matches!(event, Event::Branch { span, taken: Scalar::ONE, .. } if span == head))
        };
        if self.has_witness(way, is_witness)? {
            return Ok(true);
        }
        self.proofs.in_any_part(&[self.legal?, way], |provers, part| {
            let mut events = provers.prover().trace(subject.rule, part).1.into_iter();
            events.any(|event| matches!(event, Event::Branch { span, taken, .. } if span == head && taken != Diagram::NO))
        })
    }

    fn stage(
        &mut self,
        subject: &Subject,
        stage: &Stage,
        group: Option<Span>,
    ) -> Result<(), TooLarge> {
        let way = subject.ways[&stage.span];
        let is_witness = |machine: &mut Machine<Plain>| {
            let mut results = subject.results.iter();
            results.any(|result| {
                machine.definition(*result) != machine.without_stage(stage.span, *result)
            })
        };
        if self.has_witness(way, is_witness)? {
            return Ok(());
        }
        let mut most = Life::NeverApplies;
        let examine = |provers: &mut Provers, part| life(provers, part, subject, stage.span);
        self.proofs.in_parts(&[self.legal?, way], examine, |seen| {
            most = most.max(seen);
            if most == Life::Matters { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let (name, result) = (&stage.name, &self.program[subject.results[0]].name);
        let idle = |why: &str| {
            Finding::new(
                Code::NoEffect,
                stage.span,
                format!("`{name}` runs, but never changes `{result}`"),
            )
            .label(why)
            .help("change its number or its place, or remove it")
        };
        let finding = match most {
            Life::Matters => return Ok(()),
            Life::IsUndone => idle("later stages, bounds or rounding always undo it"),
            Life::LeavesValue => idle("it leaves the value as it is"),
            Life::NeverApplies => {
                let finding =
                    Finding::new(Code::NeverRuns, stage.span, format!("`{name}` can never run"));
                let around = group.map_or(Diagram::YES, |head| subject.ways[&head]);
                let place = Place { rule: subject.rule, line: stage.span, group, around };
                self.with_conflict(finding, &stage.conditions, Some(&place))
            }
        };
        self.report(finding);
        Ok(())
    }

    /// The results that a rule's stages must change: its own, or for a helper those that read it.
    fn affected_results(&self, rule: DefId) -> Vec<DefId> {
        let program = self.program;
        if program[rule].is_result() {
            return vec![rule];
        }
        // A definition comes before those that read it.
        let mut depends = vec![false; program.definitions.len()];
        depends[rule.index()] = true;
        for (index, read) in self.direct_reads.iter().enumerate().skip(rule.index() + 1) {
            depends[index] = read.iter().any(|id| depends[id.index()]);
        }
        let mut readers = program.results();
        readers.retain(|id| depends[id.index()]);
        if readers.is_empty() { vec![rule] } else { readers }
    }
}

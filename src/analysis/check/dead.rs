//! Stages and branches that never run, and stages that never matter.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Examiner;
use crate::diagnostic::{Code, Finding};
use crate::diagram::Diagram;
use crate::interpreter::{Event, Machine};
use crate::model::{Branch, Condition, DefId, Node, Role, Scalar, Situation, Stage, Step};
use crate::source::Span;

type Events = FxHashMap<Span, Event<Diagram>>;

impl Examiner<'_> {
    pub(super) fn definition(&mut self, id: DefId) -> Vec<Finding> {
        let definition = &self.program[id];
        let legal = self.prover.legal();
        let (values, events) = self.prover.trace(id, legal);
        let mut findings = Vec::new();
        // A let that others read may well be guarded where they read it.
        if definition.is_result() {
            let values = self.prover.store().choose(legal, values, Diagram::NO);
            findings.extend(self.faults(values, Some(id), &definition.reads));
        }
        if let Some(rule) = definition.rule() {
            findings.extend(self.rule_nevers(id, rule));
            let by_span = events
                .iter()
                .map(|event @ (Event::Stage { span, .. } | Event::Branch { span, .. })| {
                    (*span, *event)
                })
                .collect();
            // Where the rule has no value, no stage seems to matter.
            if findings.is_empty() {
                self.steps(id, &rule.steps, &by_span, &mut findings);
            }
        }
        // A set's `if` is written out once for each member, and an action's parts repeat one another.
        if matches!(definition.role, Role::Let | Role::Rule)
            || self.program.actions.iter().any(|action| action.turns == Some(id))
        {
            findings.extend(self.dead_arms(&events));
        }
        findings
    }

    fn steps(&mut self, rule: DefId, steps: &[Step], events: &Events, findings: &mut Vec<Finding>) {
        for step in steps {
            match step {
                Step::Stage(stage) => findings.extend(self.stage(rule, stage, events)),
                Step::Group(branches) => {
                    for (index, branch) in branches.iter().enumerate() {
                        match events.get(&branch.head) {
                            Some(Event::Branch { taken, .. }) if *taken != Diagram::NO => {
                                self.steps(rule, &branch.steps, events, findings)
                            }
                            _ => {
                                findings.push(self.dead_branch(branch, &branches[..index], events))
                            }
                        }
                    }
                }
                Step::Never(_) => {}
            }
        }
    }

    fn dead_branch(&mut self, branch: &Branch, earlier: &[Branch], events: &Events) -> Finding {
        let mut finding = Finding::new(Code::NeverRuns, branch.head, "this branch can never run");
        if let Some(stage) = Step::stages(&branch.steps).first() {
            finding = finding.also(stage.span, "so this never applies");
        }
        let Some(&Event::Branch { reached, running, .. }) =
            events.get(&earlier.first().unwrap_or(branch).head)
        else {
            return finding;
        };
        let wanted =
            branch.condition.map_or(Diagram::YES, |condition| self.holds(condition, running));
        let wanted = self.prover.store().and(wanted, reached);
        let earlier_taker = earlier.iter().rev().find(|other| match events.get(&other.head) {
            Some(Event::Branch { taken, .. }) => {
                self.prover.store().and(*taken, wanted) != Diagram::NO
            }
            _ => false,
        });
        match earlier_taker {
            Some(earlier_taker) => finding
                .also(earlier_taker.head, "its cases are taken here first")
                .help("move it above that branch, or remove it"),
            None => {
                self.with_conflict(finding, &Vec::from_iter(branch.condition), reached, running)
            }
        }
    }

    fn holds(&mut self, condition: Condition, running: Diagram) -> Diagram {
        let verdicts = self.prover.expression_at(condition.expr, running);
        self.prover.store().filter(verdicts, |verdict| verdict == Scalar::ONE)
    }

    /// Points at the fewest conditions that can't hold together, and at a `never` that is the reason.
    pub(super) fn with_conflict(
        &mut self,
        mut finding: Finding,
        conditions: &[Condition],
        reached: Diagram,
        running: Diagram,
    ) -> Finding {
        let mut core: Vec<(Span, Diagram)> = conditions
            .iter()
            .map(|condition| (condition.span, self.holds(*condition, running)))
            .collect();
        for index in (0..core.len()).rev() {
            let others = core.iter().enumerate().filter(|(other, _)| *other != index);
            if others.fold(reached, |all, (_, (_, one))| self.prover.store().and(all, *one))
                == Diagram::NO
            {
                core.remove(index);
            }
        }
        let label =
            if core.len() == 1 { "this never holds here" } else { "these never hold together" };
        let together =
            core.iter().fold(Diagram::YES, |all, (_, one)| self.prover.store().and(all, *one));
        finding = core.iter().fold(finding, |finding, (span, _)| finding.also(*span, label));
        let program = self.program;
        let is_reason = |never: &&crate::model::NeverId| {
            let forbidden = self.holds(
                Condition { expr: program[**never].condition, span: program[**never].span },
                running,
            );
            together != Diagram::NO
                && self.prover.store().without(together, forbidden) == Diagram::NO
        };
        if let Some(never) = program.global_nevers.iter().find(is_reason) {
            finding = finding.also(program[*never].span, program[*never].reason.clone());
        }
        finding.help("correct the condition, or remove it all")
    }

    fn stage(&mut self, rule: DefId, stage: &Stage, events: &Events) -> Option<Finding> {
        let &Event::Stage { reached, applied, before, after, .. } = events.get(&stage.span)? else {
            return None;
        };
        let name = &stage.name;
        if applied == Diagram::NO {
            let finding =
                Finding::new(Code::NeverRuns, stage.span, format!("`{name}` can never run"));
            return Some(self.with_conflict(finding, &stage.conditions, reached, before));
        }
        let affected_results = self.affected_results(rule);
        if affected_results.iter().any(|result| self.has_witness(stage.span, applied, *result)) {
            return None;
        }
        let changed = self.prover.store().differences(before, after);
        let changed = self.prover.store().and(applied, changed);
        if changed != Diagram::NO
            && affected_results.iter().any(|result| self.matters(stage.span, changed, *result))
        {
            return None;
        }
        let result = &self.program[*affected_results.first()?].name;
        let why = match changed {
            Diagram::NO => "it leaves the value as it is",
            _ => "later stages, bounds or rounding always undo it",
        };
        let finding = Finding::new(
            Code::NoEffect,
            stage.span,
            format!("`{name}` runs, but never changes `{result}`"),
        );
        Some(finding.label(why).help("change its number or its place, or remove it"))
    }

    /// The results that a rule's stages must change: its own, or for a helper those that read it.
    fn affected_results(&self, rule: DefId) -> Vec<DefId> {
        let program = self.program;
        let reads_rule = |id: &DefId| {
            program.definitions_read(&program.roots(&program[*id].body), |_| true).contains(&rule)
        };
        let readers: Vec<DefId> = if program[rule].is_result() {
            Vec::new()
        } else {
            program.results().into_iter().filter(reads_rule).collect()
        };
        if readers.is_empty() { vec![rule] } else { readers }
    }

    /// Whether leaving the stage out changes `judge` in the simplest or the highest situation of a
    /// set. One such witness settles it, and most stages have one.
    fn has_witness(&self, stage: Span, among: Diagram, result: DefId) -> bool {
        let mut machine = Machine::plain(self.program);
        let highest = Situation(self.program.slots.iter().map(|slot| slot.high).collect());
        let mut is_witness = |situation| {
            machine.at(&situation).definition(result) != machine.without_stage(stage, result)
        };
        self.prover.simplest(among).is_some_and(&mut is_witness)
            || self.prover.nearest(among, &highest).is_some_and(is_witness)
    }

    /// Whether leaving the stage out changes `judge` in some legal situation.
    fn matters(&mut self, stage: Span, changed: Diagram, result: DefId) -> bool {
        if self.has_witness(stage, changed, result) {
            return true;
        }
        let (legal, with, without) = (
            self.prover.legal(),
            self.prover.definition(result),
            self.prover.without_stage(stage, result),
        );
        let differences = self.prover.store().differences(with, without);
        self.prover.store().and(legal, differences) != Diagram::NO
    }

    /// The arms of `if`s and `match`es that are reached but never taken.
    fn dead_arms(&self, events: &[Event<Diagram>]) -> Vec<Finding> {
        let mut arms: IndexMap<Span, bool> = IndexMap::new();
        for event in events {
            if let Event::Branch { span, reached, taken, .. } = *event
                && reached != Diagram::NO
            {
                *arms.entry(span).or_default() |= taken != Diagram::NO;
            }
        }
        // In a base, an arm that a mod's figures leave idle does no harm.
        arms.retain(|span, is_taken| {
            !*is_taken
                && self.stack.layer_of(*span) == self.layer
                && self.program.arms.iter().flatten().any(|arm| *arm == Some(*span))
        });
        let dead = arms.into_keys().flat_map(|span| {
            Some(self.chained_arms(span))
                .filter(|chain| !chain.is_empty())
                .unwrap_or_else(|| vec![span])
        });
        let finding = |span| {
            Finding::new(Code::NeverRuns, span, "this branch can never run")
                .label("no legal situation gets here")
                .help("check the order of the conditions, or remove it")
        };
        dead.map(finding).collect()
    }

    /// If an `else` is itself an `if`, the arms of that chain.
    fn chained_arms(&self, span: Span) -> Vec<Span> {
        let mut nodes = self.program.nodes.iter().zip(&self.program.node_spans);
        let arms = nodes.find_map(|(node, at)| match node {
            Node::If { arms: Some(arms), .. } if *at == span => {
                Some(self.program.arms[*arms as usize])
            }
            _ => None,
        });
        match arms {
            Some([Some(then), Some(otherwise)]) => {
                std::iter::once(then).chain(self.chained_arms(otherwise)).collect()
            }
            _ => Vec::new(),
        }
    }
}

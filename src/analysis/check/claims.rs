//! `expect` lines, tried in their situation, and `always` lines, proved in all.

use std::ops::ControlFlow;

use indexmap::IndexMap;

use super::examiner::{Examiner, Found, TOO_LARGE_HELP};
use crate::analysis::fault_finding;
use crate::analysis::words::settle_unread;
use crate::diagnostic::{Code, Finding};
use crate::diagram::{Diagram, Provers, TooLarge};
use crate::interpreter::{Machine, Plain};
use crate::model::{
    Condition, DefId, ExprId, Fault, InputId, Node, Scalar, Situation, Symbol, Type,
};

/// Each division by zero or overflow, with the simplest situation that has it.
pub type Faults = IndexMap<Fault, Situation>;

pub fn faults_in(provers: &mut Provers, values: Diagram, part: Diagram) -> Faults {
    if !provers.store().has_fault(values) {
        return Faults::new();
    }
    let faults = provers.store().values(values).into_iter().filter(|value| !value.is_refusal());
    let witness = |value: Scalar| {
        let fault = value.fault()?;
        let witnesses = provers.store().filter(values, |other| other == value);
        let witnesses = provers.store().and(part, witnesses);
        Some((fault, provers.prover().simplest(witnesses)?))
    };
    faults.filter_map(witness).collect()
}

/// What a claim comes to in some situations.
#[derive(Default)]
struct Verdicts {
    is_tested: bool,
    faults: Faults,
    counterexample: Option<Situation>,
}

fn keep_first(all: &mut Faults, more: Faults) {
    for (fault, situation) in more {
        all.entry(fault).or_insert(situation);
    }
}

impl Examiner<'_> {
    pub(super) fn expects(&mut self) {
        let program = self.program;
        let mut machine = Machine::plain(program);
        for expect in &program.expects {
            let reads = program.inputs_read(&[expect.condition.expr]);
            let mut situation = expect.situation.clone();
            settle_unread(program, &mut situation, |input| reads.contains(&input));
            let legality = machine.at(&situation).legality();
            let verdict = if legality.is_fault() {
                legality
            } else {
                machine.expression(expect.condition.expr)
            };
            let finding = match verdict.fault() {
                Some(fault) => fault_finding(program, fault, &situation, &reads)
                    .blame(expect.span, "in this test")
                    .or_help("change the test's settings"),
                None if verdict == Scalar::ZERO => {
                    let finding = Finding::new(
                        Code::FailedExpect,
                        expect.condition.span,
                        "this `expect` does not hold",
                    )
                    .about(expect.span, "");
                    let rule = self.subject_of(expect.condition);
                    let way = self.way_to_see(&situation, rule, &reads, " --explain");
                    self.with_values(finding, expect.condition, &mut machine)
                        .help(format!("to see why, {way}"))
                }
                None => continue,
            };
            self.report(finding);
        }
    }

    pub(super) fn claims(&mut self) {
        for claim in &self.program.claims {
            match self.claim(*claim) {
                Ok(findings) => findings.into_iter().for_each(|finding| self.report(finding)),
                Err(TooLarge) => {
                    let large = self
                        .subject_of(*claim)
                        .map_or("it".to_owned(), |id| format!("`{}`", self.program[id].name));
                    let finding = Finding::new(
                        Code::NotProved,
                        claim.span,
                        format!("not proved: {large} is too large to check in every situation"),
                    );
                    let finding = finding.stopping_checks().note("the claim may still be true");
                    self.report(finding.help(TOO_LARGE_HELP));
                }
            }
        }
    }

    fn claim(&mut self, claim: Condition) -> Found {
        let examine = |provers: &mut Provers, part| {
            let verdicts = provers.prover().expression(claim.expr);
            let [tested, failures] =
                [|one: Scalar| !one.is_refusal(), |one: Scalar| one == Scalar::ZERO].map(|test| {
                    let passing = provers.store().filter(verdicts, test);
                    provers.store().and(part, passing)
                });
            Verdicts {
                is_tested: tested != Diagram::NO,
                faults: faults_in(provers, verdicts, part),
                counterexample: provers.prover().simplest(failures),
            }
        };
        let (legal, mut all) = (self.legal?, Verdicts::default());
        self.proofs.in_parts(&[legal], examine, |part| {
            all.is_tested |= part.is_tested;
            keep_first(&mut all.faults, part.faults);
            all.counterexample = part.counterexample;
            if all.counterexample.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if legal != Diagram::NO && !all.is_tested {
            let finding =
                Finding::new(Code::NeverRuns, claim.span, "this claim is tested in no situation");
            return Ok(vec![finding.label("every situation that this asks about is impossible").help(
                "after `with`, keep values in range, and set the inputs that must change together",)]);
        }

        let reads = self.program.inputs_read(&[claim.expr]);
        let mut findings = self.fault_findings(all.faults, self.subject_of(claim), &reads);
        if let Some(situation) = all.counterexample {
            let place = self.program.phrase(&situation, &reads);
            let finding = Finding::new(
                Code::RefutedClaim,
                claim.span,
                format!("this claim is false {place}"),
            )
            .about(claim.span, "");
            let finding =
                self.with_values(finding, claim, Machine::plain(self.program).at(&situation));
            findings.push(finding.help(format!(
                "to see the counterexample, {}",
                self.way_to_see(&situation, self.subject_of(claim), &reads, "")
            )));
        }
        Ok(findings)
    }

    pub(super) fn faults_of(&mut self, id: DefId) -> Found {
        let examine = |provers: &mut Provers, part| {
            let values = provers.prover().definition(id);
            faults_in(provers, values, part)
        };
        let mut faults = Faults::new();
        self.proofs.in_parts(&[self.legal?], examine, |more| {
            keep_first(&mut faults, more);
            ControlFlow::Continue(())
        })?;
        Ok(self.fault_findings(faults, Some(id), &self.program[id].reads))
    }

    pub(super) fn fault_findings(
        &self,
        faults: Faults,
        rule: Option<DefId>,
        shown: &[InputId],
    ) -> Vec<Finding> {
        let finding = |(fault, situation): (Fault, Situation)| {
            let finding = fault_finding(self.program, fault, &situation, shown);
            // A fault in a claim's own text is in no rule that `eval` could show.
            let is_in = |rule: DefId| {
                Machine::plain(self.program).evaluate(rule, &situation) == fault.into()
            };
            if rule.is_some_and(is_in) {
                finding.note(format!("to see it, {}", self.way_to_see(&situation, rule, shown, "")))
            } else {
                finding
            }
        };
        faults.into_iter().map(finding).collect()
    }

    /// The first rule that a condition names, or else the first let.
    fn subject_of(&self, condition: Condition) -> Option<DefId> {
        let named =
            self.program.references.iter().filter(|(span, _)| condition.span.contains(*span));
        let definitions =
            named.filter_map(
                |(_, symbol)| if let Symbol::Definition(id) = symbol { Some(*id) } else { None },
            );
        definitions
            .filter(|id| self.program[*id].is_askable())
            .min_by_key(|id| self.program[*id].rule().is_none())
    }

    /// Labels the sides of a failed comparison with their values.
    fn with_values(
        &self,
        finding: Finding,
        condition: Condition,
        machine: &mut Machine<Plain>,
    ) -> Finding {
        let program = self.program;
        let failed = program
            .conjuncts(condition.expr)
            .into_iter()
            .find(|part| machine.expression(*part) == Scalar::ZERO);
        let sides: Vec<ExprId> = match failed.map(|part| &program[part]) {
            Some(Node::Binary(_, left, right)) => vec![*left, *right],
            _ => Vec::new(),
        };
        let mut values = Vec::new();
        for side in sides {
            let span = program.node_spans[side.index()];
            let named = program.references.iter().find_map(|(at, symbol)| match symbol {
                Symbol::Definition(id) if *at == span => Some(program[*id].ty),
                _ => None,
            });
            let value = program.show(named.unwrap_or(Type::Number), machine.expression(side));
            if named.is_some() || !matches!(program[side], Node::Constant(_)) {
                values.push(format!("`{}` is {value}", self.stack.sources.phrase(span)));
            }
        }
        if values.is_empty() {
            values.extend(self.subject_of(condition).map(|id| {
                format!(
                    "`{}` is {}",
                    program[id].name,
                    program.show(program[id].ty, machine.definition(id))
                )
            }));
        }
        finding.label(values.join(", and "))
    }
}

//! `never` lines that rule out too much, and actions that nothing allows.

use super::Examiner;
use crate::analysis::words::settle_unread;
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::diagram::{Diagram, Region};
use crate::interpreter::Machine;
use crate::model::{Action, Condition, DefId, Fault, InputType, InputValue, NeverId, Rule, Scalar};

pub const NOTHING_IS_LEGAL: &str = "this `never` leaves no situation possible";

impl Examiner<'_> {
    pub(super) fn global_nevers(&mut self) -> Vec<Finding> {
        let program = self.program;
        let legality = self.prover.legality();
        let mut findings = self.faults(legality, None, &[]);
        let legal = self.prover.legal();
        if legal != Diagram::NO
            && self.lost_values(&self.prover.domain.store.bounds(legal), &Region::new()).is_empty()
        {
            findings.extend(self.illegal_defaults());
            return findings;
        }
        // Something is lost, so go through the lines in order to find the one that loses it.
        let (mut allowed, mut before) = (Diagram::YES, Region::new());
        for never in &program.global_nevers {
            allowed = self.allowed_by(*never, allowed);
            let warning = |message: String| {
                Finding::new(Code::RulesOut, program[*never].span, message)
                    .help("narrow its condition")
            };
            if allowed == Diagram::NO {
                return vec![warning(NOTHING_IS_LEGAL.to_owned())];
            }
            let after = self.prover.store().bounds(allowed);
            let lost = self.lost_values(&after, &before);
            findings.extend((!lost.is_empty()).then(|| {
                warning(format!(
                    "this `never` leaves {} impossible everywhere",
                    quoted_list(&lost, "and")
                ))
            }));
            before = after;
        }
        findings
    }

    fn illegal_defaults(&self) -> Option<Finding> {
        let mut defaults = self.program.defaults();
        settle_unread(self.program, &mut defaults, |_| false);
        let Fault::Refused(never) =
            Machine::plain(self.program).at(&defaults).legality().fault()?
        else {
            return None;
        };
        let finding = Finding::new(
            Code::RulesOut,
            self.program[never].span,
            "the defaults are an impossible situation",
        );
        Some(
            finding
                .label("this holds when nothing is set")
                .help("change a default, or narrow the condition"),
        )
    }

    fn allowed_by(&mut self, never: NeverId, allowed: Diagram) -> Diagram {
        let verdicts = self.prover.expression(self.program[never].condition);
        let passes = self.prover.store().filter(verdicts, |verdict| verdict != Scalar::ONE);
        self.prover.store().and(allowed, passes)
    }

    /// The members and flag values that `before` admits and `after` does not.
    fn lost_values(&self, after: &Region, before: &Region) -> Vec<String> {
        let program = self.program;
        let mut lost = Vec::new();
        for (level, admitted) in after {
            let slot = self.layout.levels[*level].0;
            let input = program[slot].input;
            for value in (0..admitted.len()).filter(|value| {
                !admitted[*value] && before.get(level).is_none_or(|before| before[*value])
            }) {
                lost.extend(match (program[input].ty, program.set_member(slot)) {
                    (InputType::Range(..), _) => None,
                    (_, Some(member)) => Some(format!(
                        "{member} {} {}",
                        if value == 1 { "in" } else { "not in" },
                        program[input].name
                    )),
                    _ => Some(format!(
                        "{}={}",
                        program[input].name,
                        program.show_input(input, &InputValue::One(value as i32))
                    )),
                });
            }
        }
        lost
    }

    pub(super) fn rule_nevers(&mut self, id: DefId, rule: &Rule) -> Option<Finding> {
        let mut allowed = self.prover.legal();
        let last = rule.nevers.iter().find(|never| {
            allowed = self.allowed_by(**never, allowed);
            allowed == Diagram::NO
        })?;
        let message =
            format!("this `never` leaves no situation possible for `{}`", self.program[id].name);
        Some(
            Finding::new(Code::RulesOut, self.program[*last].span, message)
                .help("narrow its condition"),
        )
    }

    pub(super) fn action(&mut self, action: &Action) -> Vec<Finding> {
        let program = self.program;
        let available = self.prover.answer(action.available);
        if self.prover.store().filter(available, |verdict| verdict == Scalar::ONE) != Diagram::NO {
            return self.negative_turns(action).into_iter().collect();
        }
        let finding = Finding::new(
            Code::NeverAvailable,
            action.name.span,
            format!("the action `{}` is never available", action.name),
        );
        let (legal, needs): (Diagram, Vec<Condition>) =
            (self.prover.legal(), action.needs.iter().map(|(need, _)| *need).collect());
        let met = needs.iter().fold(legal, |met, need| {
            let verdicts = self.prover.expression(need.expr);
            let holds = self.prover.store().filter(verdicts, |verdict| verdict == Scalar::ONE);
            self.prover.store().and(met, holds)
        });
        let Some(situation) = self.prover.simplest(met) else {
            return vec![self.with_conflict(finding, &needs, legal, Diagram::NO)];
        };
        let finding = finding
            .label("wherever its needs are met, it leads to an impossible situation")
            .help("set the other inputs that must change with it");
        vec![match Machine::plain(program).at(&situation).expression(action.landing).fault() {
            Some(Fault::Refused(never)) => finding.also(program[never].span, "such as this one"),
            _ => finding,
        }]
    }

    fn negative_turns(&mut self, action: &Action) -> Option<Finding> {
        let turns = self.prover.answer(action.turns?);
        let negative =
            self.prover.store().filter(turns, |turns| !turns.is_fault() && turns.signum() < 0);
        let place = self.program.phrase(&self.prover.simplest(negative)?, &[]);
        let finding = Finding::new(
            Code::BadAction,
            action.name.span,
            format!("`{}` takes less than no time {place}", action.name),
        );
        Some(finding.help("bound it, as in `takes max(…, 0)`"))
    }
}

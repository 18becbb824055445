//! `never` lines that rule out too much, and actions that nothing allows.

use super::claims::faults_in;
use super::examiner::{Examiner, Found};
use crate::analysis::words::settle_unread;
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::diagram::{Diagram, Layout, Provers, Region, TooLarge};
use crate::interpreter::Machine;
use crate::model::{
    Action, Condition, DefId, Fault, InputType, InputValue, NeverId, Program, Rule, Scalar, SlotId,
};

fn allowed_by(provers: &mut Provers, never: NeverId, allowed: Diagram) -> Diagram {
    let condition = provers.prover().program[never].condition;
    let forbidden = provers.prover().holds(condition);
    provers.store().without(allowed, forbidden)
}

/// The members and flag values that `before` admits and `after` does not.
fn lost_values(
    program: &Program,
    layout: &Layout,
    after: &Region,
    before: &Region,
) -> Vec<(SlotId, i32)> {
    let mut lost = Vec::new();
    for (level, admitted) in after {
        let Some(slot) = layout.levels[*level].slot else { continue };
        if !matches!(program[program[slot].input].ty, InputType::Range(..)) {
            let was_admitted = |value: usize| before.get(level).is_none_or(|before| before[value]);
            let values =
                (0..admitted.len()).filter(|value| !admitted[*value] && was_admitted(*value));
            lost.extend(values.map(|value| (slot, value as i32)));
        }
    }
    lost
}

fn rules_out(program: &Program, never: NeverId, what: &str) -> Finding {
    Finding::new(Code::RulesOut, program[never].span, format!("this `never` leaves {what}"))
        .help("narrow its condition")
}

fn rules_out_values(program: &Program, never: NeverId, lost: &[(SlotId, i32)]) -> Finding {
    let shown = |&(slot, value): &(SlotId, i32)| {
        let input = program[slot].input;
        let name = &program[input].name;
        match program.set_member(slot) {
            Some(member) if value == 1 => format!("{member} in {name}"),
            Some(member) => format!("{member} not in {name}"),
            None => format!("{name}={}", program.show_input(input, &InputValue::One(value))),
        }
    };
    let names = quoted_list(&lost.iter().map(shown).collect::<Vec<_>>(), "and");
    let witness = lost.iter().map(|(slot, value)| program.declaration_of_value(*slot, *value));
    rules_out(program, never, &format!("{names} impossible everywhere"))
        .witnessed_by(witness.collect())
}

impl Examiner<'_> {
    pub(super) fn global_nevers(&mut self) -> Found {
        let (program, layout, legal) = (self.program, self.layout, self.legal?);
        let faults = self.proofs.prove(|provers| {
            let legality = provers.prover().legality();
            faults_in(provers, legality, Diagram::YES)
        })?;
        let mut findings = self.fault_findings(faults, None, &[]);
        let is_allowed =
            self.stack.details[self.layer].manifest.lints.get(&Code::RulesOut) == Some(&None);
        // A mod's check compares its findings with its base's, so the base needs them all the same.
        if is_allowed && self.stack.layers.len() == 1 {
            return Ok(findings);
        }
        let admitted = self.proofs.store().bounds(legal);
        if legal != Diagram::NO
            && lost_values(program, layout, &admitted, &Region::new()).is_empty()
        {
            findings.extend(self.illegal_defaults());
            return Ok(findings);
        }
        // Something is lost, so go through the lines in order to find the one that loses it.
        self.proofs.prove(|provers| {
            let (mut allowed, mut before) = (Diagram::YES, Region::new());
            for never in program.global_nevers.iter().copied() {
                allowed = allowed_by(provers, never, allowed);
                if allowed == Diagram::NO {
                    return vec![rules_out(program, never, "no situation possible")];
                }
                let after = provers.store().bounds(allowed);
                let lost = lost_values(program, layout, &after, &before);
                if !lost.is_empty() {
                    findings.push(rules_out_values(program, never, &lost));
                }
                before = after;
            }
            findings
        })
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

    pub(super) fn rule_nevers(
        &mut self,
        id: DefId,
        rule: &Rule,
    ) -> Result<Option<Finding>, TooLarge> {
        let mut allowed = self.legal?;
        let last = self.proofs.prove(|provers| {
            rule.nevers.iter().find(|never| {
                allowed = allowed_by(provers, **never, allowed);
                allowed == Diagram::NO
            })
        })?;
        let what = format!("no situation possible for `{}`", self.program[id].name);
        Ok(last.map(|never| rules_out(self.program, *never, &what)))
    }

    pub(super) fn availability(&mut self, action: &Action) -> Found {
        let (program, legal) = (self.program, self.legal?);
        let is_available =
            |machine: &mut Machine<_>| machine.definition(action.available) == Scalar::ONE;
        let is_ever_available = self.has_witness(Diagram::YES, is_available)?
            || self.proofs.in_any_part(&[legal], |provers, part| {
                let available = provers.prover().definition(action.available);
                let available = provers.store().filter(available, |verdict| verdict == Scalar::ONE);
                provers.store().and(part, available) != Diagram::NO
            })?;
        if is_ever_available {
            return Ok(Vec::new());
        }
        let message = format!("the action `{}` is never available", action.name);
        let finding = Finding::new(Code::NeverAvailable, action.name.span, message);
        let needs: Vec<Condition> = action.needs.iter().map(|(need, _)| *need).collect();
        let met = self.proofs.prove(|provers| {
            let met = needs.iter().fold(legal, |met, need| {
                let holds = provers.prover().holds(need.expr);
                provers.store().and(met, holds)
            });
            provers.prover().simplest(met)
        })?;
        let Some(situation) = met else {
            return Ok(vec![self.with_conflict(finding, &needs, None)]);
        };
        let is_games = self.stack.is_imported(action.name.span);
        let finding = finding
            .label("wherever it may start, its result is an impossible tile")
            .help(if is_games {
                "check that the tiles where it may start can hold what it leaves"
            } else {
                "set the other inputs that must change with it"
            });
        Ok(vec![match Machine::plain(program).at(&situation).expression(action.landing).fault() {
            Some(Fault::Refused(never)) => {
                let never = &program[never];
                finding.also(never.span, format!("such as this: {}", never.reason))
            }
            _ => finding,
        }])
    }

    pub(super) fn negative_turns(&mut self, action: &Action) -> Found {
        let Some(turns) = action.turns.filter(|turns| self.extents.may_be_negative(*turns)) else {
            return Ok(Vec::new());
        };
        let situation = self.proofs.prove(|provers| {
            let turns = provers.prover().answer(turns);
            let negative =
                provers.store().filter(turns, |turns| !turns.is_fault() && turns.signum() < 0);
            provers.prover().simplest(negative)
        })?;
        let finding = |situation| {
            let place = self.program.phrase(&situation, &[]);
            let message = format!("`{}` takes less than no time {place}", action.name);
            Finding::new(Code::BadAction, action.name.span, message)
                .about(action.name.span, "negative turns")
                .help("bound it, as in `takes max(…, 0)`")
        };
        Ok(situation.into_iter().map(finding).collect())
    }
}

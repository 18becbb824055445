//! What the lints and proofs of one layer share.

use crate::analysis::extent::Extents;
use crate::analysis::guards::Guards;
use crate::diagnostic::{Advice, Code, Finding};
use crate::diagram::{Diagram, Layout, Proofs, TooLarge};
use crate::load::{Stack, shell_words};
use crate::model::{DefId, Definition, InputId, Program, Role, Situation};
use crate::source::Span;

/// What a question found, unless it was too large.
pub type Found = Result<Vec<Finding>, TooLarge>;

pub struct Examiner<'a> {
    pub stack: &'a Stack,
    pub layer: usize,
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub proofs: Proofs<'a>,
    pub legal: Result<Diagram, TooLarge>,
    pub guards: Guards,
    pub extents: Extents<'a>,
    /// For each definition, those that its own text reads.
    pub direct_reads: Vec<Vec<DefId>>,
    pub found: Vec<Finding>,
}

impl<'a> Examiner<'a> {
    pub fn new(stack: &'a Stack, layer: usize, program: &'a Program, layout: &'a Layout) -> Self {
        let mut proofs = Proofs::new(program, layout);
        let legal = proofs.keep(|provers| provers.prover().legal());
        let (guards, extents) = (Guards::new(program), Extents::new(program));
        let direct_reads = |definition: &Definition| {
            program.definitions_read(&program.roots(&definition.body), |_| false)
        };
        Examiner {
            stack,
            layer,
            program,
            layout,
            proofs,
            legal,
            guards,
            extents,
            direct_reads: program.definitions.iter().map(direct_reads).collect(),
            found: Vec::new(),
        }
    }

    pub fn report(&mut self, finding: Finding) {
        let repeats = |old: &Finding| old.key() == finding.key();
        if !self.found.iter().rev().take(200).any(repeats) {
            self.found.push(finding);
        }
    }

    /// Reports what was found, or else the finding that says what is left unproved.
    fn settle(&mut self, found: Found, unproved: impl FnOnce() -> Finding) {
        match found {
            Ok(findings) => findings.into_iter().for_each(|finding| self.report(finding)),
            Err(TooLarge) => self.report(unproved().stopping_checks().help(TOO_LARGE_HELP)),
        }
    }

    /// The lints and errors that come from looking at every situation.
    pub fn situations(&mut self) {
        let program = self.program;
        if let Some(first) = program.global_nevers.first() {
            let (span, what) = (program[*first].span, "the `never` lines are");
            let conditions = program.global_nevers.iter().map(|never| program[*never].condition);
            let is_safe = self.extents.are_safe(conditions);
            let found = self.global_nevers();
            self.settle(
                found,
                || if is_safe { skipped(span, what) } else { may_fault(span, what) },
            );
        }
        if self.legal == Ok(Diagram::NO) {
            return;
        }
        for id in program.definition_ids() {
            let definition = &program[id];
            if definition.is_askable() || definition.role == Role::Element {
                self.definition(id);
            }
        }
        for action in &program.actions {
            let (span, what) = (action.name.span, format!("`{}` is", action.name));
            let found = self.negative_turns(action);
            self.settle(found, || not_proved(span, &what).note("it may take less than no time"));
            if self.legal.is_ok() && !self.stack.sources.is_unlinted(span) {
                let found = self.availability(action);
                self.settle(found, || skipped(span, &what));
            }
        }
    }

    fn definition(&mut self, id: DefId) {
        let definition = &self.program[id];
        let (span, what) = (definition.name.span, || format!("`{}` is", definition.name));
        let mut has_values = true;
        // A let that others read may well be guarded where they read it.
        if definition.is_result() && !self.extents.is_safe(id) {
            let found = self.faults_of(id);
            let is_proved = found.is_ok();
            has_values = found.as_ref().is_ok_and(Vec::is_empty);
            self.settle(found, || may_fault(span, &what()));
            if !is_proved {
                return;
            }
        }
        // Without the legal situations no lint can run, and the `never` lines have said so.
        if self.legal.is_ok() {
            let found = self.lints(id, has_values);
            self.settle(found, || skipped(span, &what()));
        }
    }

    fn lints(&mut self, id: DefId, has_values: bool) -> Found {
        let definition = &self.program[id];
        let mut findings = Vec::new();
        if let Some(rule) = definition.rule() {
            findings.extend(self.rule_nevers(id, rule)?);
            // Where the rule has no value, no stage seems to matter.
            if has_values && findings.is_empty() {
                self.dead_steps(id, rule)?;
            }
        }
        // A set's `if` is written out once for each member, and an action's parts repeat one another.
        if matches!(definition.role, Role::Let | Role::Rule)
            || self.program.actions.iter().any(|action| action.turns == Some(id))
        {
            findings.extend(self.dead_arms(id)?);
        }
        Ok(findings)
    }

    /// How to have a situation worked out. `options` follow the command.
    pub fn way_to_see(
        &self,
        situation: &Situation,
        rule: Option<DefId>,
        shown: &[InputId],
        options: &str,
    ) -> String {
        let mut words = self.program.describe(situation, shown);
        let rule = rule
            .map(|rule| &self.program[rule].name.text)
            .filter(|name| *name != crate::model::DEFAULT_RULE);
        let of_rule = rule.map(|name| format!(" of `{name}`")).unwrap_or_default();
        let place = self.program.phrase(situation, shown);
        words.extend(rule.into_iter().flat_map(|name| ["--rule".to_owned(), name.clone()]));
        let command =
            format!("yieldc eval {} {}", self.stack.arguments(self.layer), shell_words(&words));
        String::from(Advice {
            command_line: format!("run: {}{options}", command.trim_end()),
            playground: format!("set the table's controls, and click the cell{of_rule} {place}"),
        })
    }
}

fn too_large(code: Code, span: Span, what: &str) -> Finding {
    Finding::new(code, span, format!("not proved: {what} too large to check in every situation"))
}

fn not_proved(span: Span, what: &str) -> Finding {
    too_large(Code::NotProved, span, what)
}

fn may_fault(span: Span, what: &str) -> Finding {
    not_proved(span, what).note("a division by zero or an overflow can't be ruled out here")
}

fn skipped(span: Span, what: &str) -> Finding {
    too_large(Code::LintSkipped, span, what)
        .note("stages that never matter may go unreported here; evaluation still works")
}

pub const TOO_LARGE_HELP: &str =
    "narrow the ranges of its inputs, or round or bound its values earlier";

//! What the lints and proofs of one layer share.

use crate::analysis::extent::Extents;
use crate::analysis::guards::Guards;
use crate::diagnostic::{Code, Finding};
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
        let legal = proofs.keep(|work| work.prover().legal());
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

    /// Reports what was found, or that the thing at `span` was skipped.
    fn settle(&mut self, found: Found, span: Span, what: &str) {
        match found {
            Ok(findings) => findings.into_iter().for_each(|finding| self.report(finding)),
            Err(TooLarge) => self.skipped(span, what),
        }
    }

    /// The lints and errors that come from looking at every situation.
    pub fn situations(&mut self) {
        let program = self.program;
        if let Some(first) = program.global_nevers.first() {
            let found = self.global_nevers();
            self.settle(found, program[*first].span, "the `never` lines are");
        }
        if matches!(self.legal, Ok(Diagram::NO) | Err(TooLarge)) {
            return;
        }
        for id in program.definition_ids() {
            let definition = &program[id];
            if definition.is_askable() || definition.role == Role::Element {
                let found = self.definition(id);
                self.settle(found, definition.name.span, &format!("`{}` is", definition.name));
            }
        }
        for action in &program.actions {
            let found = self.action(action);
            self.settle(found, action.name.span, &format!("`{}` is", action.name));
        }
    }

    fn definition(&mut self, id: DefId) -> Found {
        let definition = &self.program[id];
        let mut findings = Vec::new();
        // A let that others read may well be guarded where they read it.
        if definition.is_result() && !self.extents.is_safe(id) {
            findings = self.faults_of(id)?;
        }
        if let Some(rule) = definition.rule() {
            findings.extend(self.rule_nevers(id, rule)?);
            // Where the rule has no value, no stage seems to matter.
            if findings.is_empty() {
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

    fn skipped(&mut self, span: Span, what: &str) {
        let finding = Finding::new(
            Code::LintSkipped,
            span,
            format!("not proved: {what} too large to check in every situation"),
        );
        self.report(
            finding
                .stopping_checks()
                .note(
                    "dead stages and divisions by zero here may go unreported; evaluation still \
                     works",
                )
                .help(TOO_LARGE_HELP),
        );
    }

    /// The command that evaluates a situation.
    pub fn command(&self, situation: &Situation, rule: Option<DefId>, shown: &[InputId]) -> String {
        let mut words = self.program.describe(situation, shown);
        let rule = rule
            .map(|rule| &self.program[rule].name.text)
            .filter(|name| *name != crate::model::DEFAULT_RULE);
        words.extend(rule.into_iter().flat_map(|name| ["--rule".to_owned(), name.clone()]));
        format!("yieldc eval {} {}", self.stack.arguments(self.layer), shell_words(&words))
            .trim_end()
            .to_owned()
    }
}

pub const TOO_LARGE_HELP: &str =
    "narrow the ranges of its inputs, or round or bound its values earlier";

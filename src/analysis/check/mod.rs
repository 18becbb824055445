//! `check`: tests, proofs and lints, over every legal situation.

mod claims;
mod dead;
mod impossible;
pub mod manifest;
mod unused;

use crate::analysis::diff;
use crate::diagnostic::{Code, Diagnostic, Finding, Findings, Severity};
use crate::diagram::{Layout, Prover, Store};
use crate::layering::Change;
use crate::limits;
use crate::load::{Loaded, Stack, shell_words};
use crate::model::{DefId, InputId, Program, Situation};
use crate::source::Span;

pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// The `expect` and `always` lines that were tried.
    pub expects: usize,
    pub claims: usize,
}

pub fn check(loaded: &Loaded) -> Checked {
    let mut checked = Checked { diagnostics: loaded.diagnostics.clone(), expects: 0, claims: 0 };
    let stack = &loaded.stack;
    let mut findings = Findings::default();
    limits::with_deep_stack(|| {
        if !loaded.is_sound {
            let found = stack.salvage().map(|program| in_every_situation(stack, 0, &program));
            let doubt = "this takes no account of the lines that have errors";
            return findings.extend(found.into_iter().flatten().map(|finding| finding.note(doubt)));
        }
        for layer in (0..stack.layers.len()).filter(|layer| stack.details[*layer].is_own) {
            // Each mod is held to its own lines as it stands, before later mods change it.
            let lower = (layer + 1 < stack.layers.len()).then(|| stack.compile(layer + 1));
            if let Some(broken) = lower.as_ref().filter(|lower| lower.findings.has_errors()) {
                findings.extend(broken.findings.clone());
                continue;
            }
            let program = lower.as_ref().map_or(&loaded.program, |lower| &lower.program);
            checked.expects += program.expects.len();
            let found = check_layer(stack, layer, program, &loaded.changes);
            let is_idle = |span: Span| found.iter().any(|one| one.key() == (Code::NeverRuns, span));
            checked.claims += program.claims.iter().filter(|claim| !is_idle(claim.span)).count();
            findings.extend(found);
        }
    });
    checked.diagnostics.extend(stack.diagnostics(findings.iter()));
    Diagnostic::sort(&mut checked.diagnostics);
    checked
}

fn check_layer(stack: &Stack, layer: usize, program: &Program, changes: &[Change]) -> Vec<Finding> {
    let layout = Layout::of(program);
    let mut examiner = Examiner::new(stack, layer, program, &layout);
    examiner.expects();
    examiner.claims();
    examiner.situations();
    let (mut findings, inherited): (Vec<Finding>, Vec<Finding>) =
        examiner.found.into_iter().partition(|finding| stack.layer_of(finding.span) == layer);

    findings.extend(unused::declarations(program, |span| stack.layer_of(span) == layer));
    // An imported manifest is not the user's, and its words may not apply.
    if stack.details[layer].imported.is_none() {
        findings.extend(manifest::check(program, &stack.details[..=layer]));
    }
    if layer > 0 {
        let base = stack.compile(layer).program;
        if !inherited.is_empty() {
            let before = in_every_situation(stack, layer - 1, &base);
            let (old, new): (Vec<Finding>, Vec<Finding>) = inherited
                .into_iter()
                .partition(|finding| before.iter().any(|old| old.key() == finding.key()));
            // A base's warnings are its own affair, but its errors are in the mod's results too.
            findings.extend(old.into_iter().filter(|finding| finding.severity == Severity::Error));
            findings.extend(stack.blame(new, layer, changes, |trial| {
                match trial.findings.has_errors() {
                    true => Vec::new(),
                    false => in_every_situation(stack, layer, &trial.program),
                }
            }));
        }
        if diff::changes_nothing(&base, program) {
            let finding = Finding::new(
                Code::EmptyMod,
                stack.details[layer].anchor,
                format!("`{}` changes nothing", stack.layers[layer].name),
            );
            findings.push(finding.label("every result is the same as in this base").help(
                "change a cell or a stage; if the mod only holds tests, write `# \
                 allow(empty_mod)` above this line",
            ));
        }
    }
    findings
}

fn in_every_situation(stack: &Stack, layer: usize, program: &Program) -> Vec<Finding> {
    let layout = Layout::of(program);
    let mut examiner = Examiner::new(stack, layer, program, &layout);
    examiner.situations();
    examiner.found
}

struct Examiner<'a> {
    stack: &'a Stack,
    layer: usize,
    program: &'a Program,
    layout: &'a Layout,
    prover: Prover<'a>,
    /// Whether the prover holds diagrams from earlier questions.
    is_used: bool,
    failures: u32,
    found: Vec<Finding>,
}

impl<'a> Examiner<'a> {
    fn new(stack: &'a Stack, layer: usize, program: &'a Program, layout: &'a Layout) -> Self {
        Examiner {
            stack,
            layer,
            program,
            layout,
            prover: Prover::over(program, layout),
            is_used: false,
            failures: 0,
            found: Vec::new(),
        }
    }

    fn report(&mut self, finding: Finding) {
        let repeats = |old: &Finding| old.key() == finding.key();
        if !self.found.iter().rev().take(200).any(repeats) {
            self.found.push(finding);
        }
    }

    /// Reports what `question` finds, or returns false if its diagrams pass the budget.
    fn attempt(&mut self, question: impl Fn(&mut Self) -> Vec<Finding>) -> bool {
        loop {
            let findings = question(self);
            let was_used = std::mem::replace(&mut self.is_used, true);
            if !self.prover.store().is_exhausted() {
                findings.into_iter().for_each(|finding| self.report(finding));
                return true;
            }
            self.failures += u32::from(!was_used);
            let budget = crate::diagram::budget_after(self.failures);
            self.prover = Prover::in_store(
                self.program,
                self.layout,
                Store::new(self.layout.sizes(), budget),
            );
            self.is_used = false;
            if !was_used {
                return false;
            }
        }
    }

    /// The lints and errors that come from looking at every situation.
    fn situations(&mut self) {
        let program = self.program;
        if !self.attempt(Examiner::global_nevers) {
            self.skipped(program[program.global_nevers[0]].span, "the `never` lines are");
        }
        if self.found.iter().any(|found| found.message == impossible::NOTHING_IS_LEGAL) {
            return;
        }
        for id in program.definition_ids().filter(|id| {
            program[*id].is_askable() || program[*id].role == crate::model::Role::Element
        }) {
            if !self.attempt(|examiner| examiner.definition(id)) {
                self.skipped(program[id].name.span, &format!("`{}` is", program[id].name));
            }
        }
        for action in &program.actions {
            self.attempt(|examiner| examiner.action(action));
        }
    }

    fn skipped(&mut self, span: Span, what: &str) {
        let finding = Finding::new(
            Code::LintSkipped,
            span,
            format!("not proved: {what} too large to check in every situation"),
        );
        self.report(
            finding
                .note(
                    "dead stages and divisions by zero here may go unreported; evaluation still \
                     works",
                )
                .help(TOO_LARGE_HELP),
        );
    }

    /// The command that evaluates a situation.
    fn command(&self, situation: &Situation, rule: Option<DefId>, shown: &[InputId]) -> String {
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

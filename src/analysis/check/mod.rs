//! `check`: tests, proofs and lints, over every legal situation.

mod claims;
mod dead;
mod impossible;
mod manifest;
mod unused;

use crate::analysis::diff;
use crate::diagnostic::{Code, Diagnostic, Finding, Findings};
use crate::diagram::{Layout, Prover, Store};
use crate::layering::Change;
use crate::limits;
use crate::load::{Loaded, Stack, shell_words};
use crate::model::{DefId, InputId, Program, Situation, Symbol};

pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// The `expect` and `always` lines that were tried.
    pub expects: usize,
    pub claims: usize,
}

pub fn check(loaded: &Loaded) -> Checked {
    let mut checked = Checked { diagnostics: loaded.diagnostics.clone(), expects: 0, claims: 0 };
    if !loaded.is_sound {
        return checked;
    }
    let stack = &loaded.stack;
    let mut findings = Findings::default();
    limits::with_deep_stack(|| {
        for layer in (0..stack.layers.len()).filter(|layer| stack.details[*layer].is_own) {
            // Each mod is held to its own lines as it stands, before later mods change it.
            let lower = (layer + 1 < stack.layers.len()).then(|| stack.compile(layer + 1));
            if let Some(broken) = lower.as_ref().filter(|lower| lower.findings.has_errors()) {
                findings.extend(broken.findings.clone());
                continue;
            }
            let program = lower.as_ref().map_or(&loaded.program, |lower| &lower.program);
            checked.expects += program.expects.len();
            checked.claims += program.claims.len();
            findings.extend(check_layer(stack, layer, program, &loaded.changes));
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
    let (mut own, inherited): (Vec<Found>, Vec<Found>) =
        examiner.found.into_iter().partition(|found| stack.layer_of(found.finding.span) == layer);

    let mut findings = unused::declarations(program, |span| stack.layer_of(span) == layer);
    findings.extend(manifest::check(program, &stack.details[..=layer]));
    if layer > 0 {
        let base = stack.compile(layer).program;
        if !inherited.is_empty() {
            let layout = Layout::of(&base);
            let mut before = Examiner::new(stack, layer - 1, &base, &layout);
            before.situations();
            let is_new = |found: &Found| {
                before.found.iter().all(|old| {
                    (old.finding.code, old.finding.span) != (found.finding.code, found.finding.span)
                })
            };
            let blamed =
                inherited.into_iter().filter(is_new).map(|Found { finding, within }| Found {
                    finding: stack.blame(finding, layer, changes, &suspects(program, within)),
                    within,
                });
            own.extend(blamed);
        }
        if diff::changes_nothing(&base, program) {
            let finding = Finding::new(
                Code::EmptyMod,
                stack.details[layer].anchor,
                format!("`{}` changes nothing", stack.layers[layer].name),
            );
            findings.push(finding.label("every result is the same as in this base").help("change a cell or a stage; if the mod only holds tests, write `# allow(empty_mod)` above this line"));
        }
    }
    findings.extend(own.into_iter().map(|found| found.finding));
    findings
}

/// The names of a definition and of what it reads, then of the types whose cells it may read.
fn suspects(program: &Program, within: Option<DefId>) -> Vec<&str> {
    let read = within
        .map(|id| program.definitions_read(&program.roots(&program[id].body), |_| true))
        .unwrap_or_default();
    let definitions = within.into_iter().chain(read).map(|id| program[id].name.text.as_str());
    let tables = program.references.iter().filter_map(|(_, symbol)| {
        if let Symbol::Column(kind, _) = symbol {
            Some(program[*kind].name.text.as_str())
        } else {
            None
        }
    });
    definitions.chain(["never"]).chain(tables).collect()
}

/// A finding, and the definition that it is in.
struct Found {
    finding: Finding,
    within: Option<DefId>,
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
    found: Vec<Found>,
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

    fn report(&mut self, finding: Finding, within: Option<DefId>) {
        if self
            .found
            .iter()
            .rev()
            .take(200)
            .all(|old| (old.finding.code, old.finding.span) != (finding.code, finding.span))
        {
            self.found.push(Found { finding, within });
        }
    }

    /// Reports what `question` finds, or returns false if its diagrams pass the budget.
    fn attempt(
        &mut self,
        within: Option<DefId>,
        question: impl Fn(&mut Self) -> Vec<Finding>,
    ) -> bool {
        loop {
            let findings = question(self);
            let was_used = std::mem::replace(&mut self.is_used, true);
            if !self.prover.store().is_exhausted() {
                findings.into_iter().for_each(|finding| self.report(finding, within));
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
        if !self.attempt(None, Examiner::laws) {
            self.skipped(program[program.laws[0]].span, "the `never` lines are", None);
        }
        if self.found.iter().any(|found| found.finding.message == impossible::NOTHING_IS_LEGAL) {
            return;
        }
        for id in program.definition_ids().filter(|id| {
            program[*id].is_askable() || program[*id].role == crate::model::Role::Element
        }) {
            if !self.attempt(Some(id), |examiner| examiner.definition(id)) {
                self.skipped(
                    program[id].name.span,
                    &format!("`{}` is", program[id].name),
                    Some(id),
                );
            }
        }
        for action in &program.actions {
            self.attempt(Some(action.available), |examiner| examiner.action(action));
        }
    }

    fn skipped(&mut self, span: crate::source::Span, what: &str, within: Option<DefId>) {
        let finding = Finding::new(
            Code::LintSkipped,
            span,
            format!("not proved: {what} too large to check in every situation"),
        );
        self.report(finding.note("dead stages and divisions by zero here may go unreported; evaluation still works").help(TOO_LARGE_HELP), within);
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

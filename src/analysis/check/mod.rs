//! `check`: tests, proofs and lints, over every legal situation.

mod additions;
mod arms;
mod balance;
mod claims;
mod conflict;
mod dead;
mod examiner;
#[cfg(feature = "cli")]
pub mod fixing;
mod impossible;
pub mod manifest;
mod new_members;
pub mod novelty;
mod page;
mod unused;

use self::examiner::Examiner;
use crate::analysis::diff;
use crate::diagnostic::{Code, Diagnostic, Finding, Findings, Severity};
use crate::diagram::Layout;
use crate::layering::Change;
use crate::limits;
use crate::load::{Loaded, Stack, Whole};
use crate::model::Program;
use crate::source::Span;

pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// The `expect` and `always` lines that were tried.
    pub expects: usize,
    pub claims: usize,
    /// Whether every check and proof ran to its end, even one whose finding is allowed.
    pub is_complete: bool,
}

pub fn check(loaded: &Loaded) -> Checked {
    let checked = check_without_limit(loaded);
    Checked { diagnostics: Diagnostic::up_to_limit(checked.diagnostics), ..checked }
}

/// For a caller that picks among the warnings before it shows any.
pub fn check_without_limit(loaded: &Loaded) -> Checked {
    let mut checked = Checked { diagnostics: Vec::new(), expects: 0, claims: 0, is_complete: true };
    let stack = &loaded.stack;
    let mut findings = Findings::default();
    let prove = || {
        if !loaded.is_sound {
            let found = stack.salvage().map(|program| in_every_situation(stack, 0, &program));
            let caveat = "this takes no account of the lines that have errors";
            return findings
                .extend(found.into_iter().flatten().map(|finding| finding.note(caveat)));
        }
        for layer in (0..stack.layers.len()).filter(|layer| stack.details[*layer].is_own) {
            // Each mod is held to its own lines as it stands, before later mods change it.
            let lower = (layer + 1 < stack.layers.len()).then(|| stack.compile(layer + 1));
            if let Some(broken) = lower.as_ref().filter(|lower| lower.findings.has_errors()) {
                findings.extend(broken.findings.iter().map(stopping_if_fatal));
                continue;
            }
            let program = lower.as_ref().map_or(&loaded.program, |lower| &lower.program);
            checked.expects += program.expects.len();
            let found = check_layer(stack, layer, program, &loaded.changes);
            let is_idle = |span: Span| found.iter().any(|one| one.key() == (Code::NeverRuns, span));
            checked.claims += program.claims.iter().filter(|claim| !is_idle(claim.span)).count();
            findings.extend(found);
        }
        if stack.details.last().is_some_and(|top| top.is_own) && !findings.has_errors() {
            findings.extend(balance::notes(loaded));
        }
    };
    let Whole { stack, findings: in_files } =
        loaded.whole_beside(|| limits::with_deep_stack(prove));
    let mut all: Vec<Finding> = in_files.iter().map(stopping_if_fatal).chain(findings).collect();
    checked.is_complete = all.iter().all(|finding| !finding.stops_checking);
    // After an error or a skipped lint, what an `allow` is for may not have been looked for.
    if checked.is_complete && !all.iter().any(|finding| finding.is_fatal() || finding.is_refusal) {
        all.extend(stack.idle_allows(&all));
    }
    checked.diagnostics = stack.diagnostics(all.iter());
    checked
}

/// An error from compiling keeps every test, proof and lint from running.
fn stopping_if_fatal(finding: &Finding) -> Finding {
    if finding.is_fatal() { finding.clone().stopping_checks() } else { finding.clone() }
}

fn check_layer(stack: &Stack, layer: usize, program: &Program, changes: &[Change]) -> Vec<Finding> {
    let layout = Layout::of(program);
    let mut examiner = Examiner::new(stack, layer, program, &layout);
    examiner.expects();
    examiner.claims();
    examiner.situations();
    let (mut findings, inherited): (Vec<Finding>, Vec<Finding>) =
        examiner.found.into_iter().partition(|finding| stack.author_of(finding.span) == layer);

    findings.extend(unused::declarations(program, |span| stack.layer_of(span) == layer));
    findings.extend(manifest::own_mistakes(stack, layer, program));
    if layer > 0 {
        let base = stack.compile_below(layer).program;
        if !inherited.is_empty() {
            let before = in_every_situation(stack, layer - 1, &base);
            let (old, new): (Vec<Finding>, Vec<Finding>) = inherited
                .into_iter()
                .partition(|finding| before.iter().any(|old| old.key() == finding.key()));
            // A base's warnings are its own affair, but its errors are in the mod's results too.
            findings.extend(old.into_iter().filter(|finding| finding.severity == Severity::Error));
            let (explained, new) =
                new_members::explain(new, program, |span| stack.layer_of(span) == layer);
            findings.extend(explained);
            findings.extend(stack.blame(new, layer, changes, |trial| {
                if trial.findings.has_errors() {
                    Vec::new()
                } else {
                    in_every_situation(stack, layer, &trial.program)
                }
            }));
        }
        if !stack.amends(layer) && diff::changes_nothing(&base, program, &stack.sources) {
            let finding = Finding::new(
                Code::EmptyMod,
                stack.details[layer].anchor,
                format!("`{}` changes nothing", stack.layers[layer].name),
            )
            .about(stack.details[layer].anchor, "");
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

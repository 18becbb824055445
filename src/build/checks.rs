//! Holds the mod, the game's files and what was built to `check`.

use super::Draft;
use crate::analysis::check::check_without_limit;
use crate::analysis::check::novelty::new_since;
use crate::diagnostic::{Code, Diagnostic, Finding, Severity};
use crate::load::Loaded;

/// An error that keeps a build from being proved, however well the comparison went.
pub struct Failure {
    pub error: Diagnostic,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The mod has it on the base that it extends.
    Source,
    /// The mod has it only on the files that it is built onto.
    Moved,
    /// The game's files have it, and the game goes on.
    Base,
    /// The game's files have it, and the game refuses them.
    RefusedBase,
}

impl Cause {
    /// Whether not even the nearest thing is written.
    pub fn stops_writing(self) -> bool {
        matches!(self, Cause::Source | Cause::RefusedBase)
    }
}

fn errors_of(loaded: &Loaded) -> Vec<Diagnostic> {
    let mut found = check_without_limit(loaded).diagnostics;
    found.retain(|one| one.severity == Severity::Error);
    found
}

/// Errors in a game's files, with those in a base, which `check` does not show to a mod's author.
fn file_errors(loaded: &Loaded, is_chosen: fn(&Finding) -> bool) -> Vec<Diagnostic> {
    let whole = loaded.whole();
    let errors = whole.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let chosen = errors.filter(|finding| is_chosen(finding));
    chosen.map(|finding| Diagnostic::new(finding, &whole.stack.sources)).collect()
}

fn union(mut all: Vec<Diagnostic>, more: Vec<Diagnostic>) -> Vec<Diagnostic> {
    all.extend(more);
    Diagnostic::sort(&mut all);
    all
}

impl Draft {
    /// The errors in the `.yield` files, and their warnings. Those in a game's files are found in
    /// what was built.
    pub(super) fn check_source(&self) -> (Vec<Failure>, Vec<Diagnostic>) {
        let checked = |loaded: &Loaded, cause: Cause| {
            let mut own = check_without_limit(loaded).diagnostics;
            own.retain(|one| !loaded.stack.is_games_file(&one.location.source));
            let errors = own.extract_if(.., |one| one.severity == Severity::Error);
            (errors.map(|error| Failure { error, cause }).collect::<Vec<_>>(), own)
        };
        let Some(written) = &self.written else { return checked(&self.wanted, Cause::Source) };
        let (own, warnings) = checked(written, Cause::Source);
        (if own.is_empty() { checked(&self.wanted, Cause::Moved).0 } else { own }, warnings)
    }

    /// The errors that only the built files have, and those that they keep from the game's.
    pub(super) fn check_files(&self) -> (Vec<Diagnostic>, Vec<Failure>) {
        // Past a limit, the rest of a base was not read, and so was not compared.
        let counts_in_base = |one: &Finding| one.is_refusal || one.code == Code::OverLimit;
        let after = union(errors_of(&self.read_back), file_errors(&self.read_back, counts_in_base));
        if after.is_empty() {
            return (Vec::new(), Vec::new());
        }
        let mut kept = union(errors_of(&self.onto), file_errors(&self.onto, |_| true));
        let new = new_since(kept.clone(), after.clone());
        let gone = new_since(after, kept.clone());
        kept.retain(|error| !gone.contains(error));
        let refusals = file_errors(&self.onto, |finding| finding.is_refusal);
        let failure = |error: Diagnostic| {
            let cause = if refusals.contains(&error) { Cause::RefusedBase } else { Cause::Base };
            Failure { error, cause }
        };
        (new, kept.into_iter().map(failure).collect())
    }
}

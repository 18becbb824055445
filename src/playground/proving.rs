//! The questions that may take long. The page asks them of a worker that it can stop.

use serde::Serialize;

use super::findings::Finding;
use super::subject::Baseline;
use crate::analysis;
use crate::analysis::diff::{self, Request};
use crate::diagnostic::Diagnostic;
use crate::load::Loaded;
use crate::report::notes::{self, Notes};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Checked {
    findings: Vec<Finding>,
    /// The `expect` and `always` lines that were tried.
    tests: usize,
    claims: usize,
}

/// `more` was found elsewhere, and is listed with the rest.
pub fn check(loaded: &Loaded, more: &[Diagnostic]) -> Checked {
    let checked = analysis::check::check(&loaded.with_proofs());
    let mut findings = Finding::all(&checked.diagnostics);
    findings.extend(Finding::all(more));
    Checked { findings, tests: checked.expects, claims: checked.claims }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Changes {
    from: String,
    changes: Vec<Change>,
    remark: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Change {
    headline: String,
    detail: String,
}

pub fn changes(base: &Baseline, loaded: &Loaded) -> Changes {
    let both = [&base.loaded, loaded];
    let [old, new] = both.map(Loaded::name);
    let comparison = diff::diff_with_files(&Request::new(both, [&old, &new]));
    let (changes, remark) = match &comparison {
        Ok(same) if same.is_identical() => (Vec::new(), "No figure changes, in any situation."),
        Ok(comparison) => (Notes::new(comparison, false).changes(), ""),
        Err(_) => (Vec::new(), "The two have too little in common to compare."),
    };
    let change = |notes::Change { headline, detail }| Change { headline, detail };
    Changes { from: base.title.clone(), changes: changes.into_iter().map(change).collect(), remark }
}

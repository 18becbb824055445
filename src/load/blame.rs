//! Finds the line of a mod that causes a finding in its base.
//!
//! The mod is compiled again with only its first changes made, until one change is left that
//! brings the finding about.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::{Compiled, Stack};
use crate::diagnostic::{Code, Finding, Findings, Severity, counted};
use crate::layering::Change;
use crate::source::Span;

/// The compilations that one mod's findings may cost. After that the blame is less exact.
const TRIALS: usize = 24;
/// The findings of one change that are named.
const NAMED: usize = 3;

impl Stack {
    /// Moves each error in a base that was sound by itself to the mod that broke it.
    pub(super) fn blame_errors(&self, findings: Findings, changes: &[Change]) -> Vec<Finding> {
        let top = self.layers.len() - 1;
        let mut by_depth: Vec<Option<Findings>> = vec![None; top + 1];
        let mut blamed: Vec<Finding> = Vec::new();
        let mut caused: IndexMap<usize, Vec<Finding>> = IndexMap::new();
        for finding in findings {
            let layer = self.layer_of(finding.span);
            let arises_in = |layer: &usize| {
                let found =
                    by_depth[*layer].get_or_insert_with(|| self.compile(layer + 1).findings);
                found.iter().any(|other| other.key() == finding.key())
            };
            let culprit = match finding.severity {
                Severity::Error => (layer..top).find(arises_in).unwrap_or(top),
                _ => layer,
            };
            if culprit == layer { &mut blamed } else { caused.entry(culprit).or_default() }
                .push(finding);
        }
        for (layer, findings) in caused {
            let errors = |compiled: Compiled| compiled.findings.into_iter().collect();
            blamed.extend(self.blame(findings, layer, changes, errors));
        }
        blamed
    }

    /// Moves findings to the changes in `layer` that cause them. A change gets at most one error,
    /// and one warning of each lint. `examine` looks for the same sort of findings in a trial.
    pub fn blame(
        &self,
        findings: Vec<Finding>,
        layer: usize,
        changes: &[Change],
        examine: impl Fn(Compiled) -> Vec<Finding>,
    ) -> Vec<Finding> {
        let (optional, new_names): (Vec<&Change>, Vec<&Change>) = changes
            .iter()
            .filter(|change| self.layer_of(change.span) == layer)
            .partition(|change| change.is_optional);
        let optional: Vec<Span> = optional.iter().map(|change| change.span).collect();
        let mut trials: FxHashMap<usize, Vec<Finding>> = FxHashMap::default();
        // The fewest changes with which the finding arises. None at all leaves only the new names.
        let mut changes_needed = |finding: &Finding| {
            let (mut least, mut most) = (usize::from(new_names.is_empty()), optional.len());
            while least < most {
                let made = least.midpoint(most);
                if trials.len() == TRIALS && !trials.contains_key(&made) {
                    break;
                }
                let found = trials
                    .entry(made)
                    .or_insert_with(|| examine(self.compile_without(layer + 1, &optional[made..])));
                if found.iter().any(|other| other.key() == finding.key()) {
                    most = made;
                } else {
                    least = made + 1;
                }
            }
            most
        };
        let new_name = |finding: &Finding| {
            let is_witness = |change: &&&Change| finding.witness.contains(&change.span);
            let change = new_names.iter().find(is_witness).or(new_names.first());
            change.map_or(self.details[layer].anchor, |change| change.span)
        };
        let mut by_cause: IndexMap<(Option<Code>, Span), Vec<Finding>> = IndexMap::new();
        for finding in findings {
            let own_label = finding.related.iter().find(|(span, _)| self.layer_of(*span) == layer);
            let (span, label) = own_label.cloned().unwrap_or_else(|| {
                let last_needed = changes_needed(&finding).checked_sub(1);
                let span = last_needed.map_or_else(|| new_name(&finding), |last| optional[last]);
                (span, "this change is the cause".to_owned())
            });
            let lint = if finding.severity == Severity::Error { None } else { Some(finding.code) };
            by_cause.entry((lint, span)).or_default().push(finding.blame(span, label));
        }
        by_cause.into_values().filter_map(as_one).collect()
    }
}

fn as_one(findings: Vec<Finding>) -> Option<Finding> {
    let messages: IndexSet<&String> = findings.iter().map(|finding| &finding.message).collect();
    let named =
        messages.iter().skip(1).take(NAMED).map(|other| format!("it also causes this: {other}"));
    let rest = messages.len().saturating_sub(1 + NAMED);
    let rest = (rest > 0).then(|| format!("and {}", counted(rest, "more finding")));
    let first = findings.first()?.clone().standing_for(&findings);
    Some(named.chain(rest).fold(first, Finding::note))
}

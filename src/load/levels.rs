//! Which findings a user sees, and how serious each is.

use super::Stack;
use crate::diagnostic::{Code, Diagnostic, Finding, Severity};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Declaration, Definition, Rule, RuleLine};

impl Stack {
    /// Applies lint levels and `allow` comments, and hides what a base's author should mend.
    pub fn diagnostics<'a>(&self, findings: impl Iterator<Item = &'a Finding>) -> Vec<Diagnostic> {
        let (errors, warnings): (Vec<Finding>, Vec<Finding>) = findings
            .filter_map(|finding| self.leveled(finding))
            .partition(|finding| finding.severity == Severity::Error);
        let mut all = self.up_to_limit(&errors, "errors");
        all.extend(self.up_to_limit(&warnings, "warnings"));
        Diagnostic::sort(&mut all);
        all
    }

    fn leveled(&self, finding: &Finding) -> Option<Finding> {
        let is_own = self.own_files.contains(&self.sources.origin(finding.span).file);
        if finding.code.severity() == Severity::Error {
            return (is_own || !finding.is_survivable).then(|| finding.clone());
        }
        let is_idle_step = matches!(finding.code, Code::NeverRuns | Code::NoEffect)
            && self.sources.is_unlinted(finding.span);
        if !is_own || is_idle_step || self.is_allowed(finding) {
            return None;
        }
        let lints = &self.details[self.layer_of(finding.span)].manifest.lints;
        let severity = lints.get(&finding.code).copied().unwrap_or(Some(finding.severity))?;
        Some(finding.clone().with_severity(severity))
    }

    /// An `allow` covers its own line, the line below, and all of a rule that starts there.
    fn is_allowed(&self, finding: &Finding) -> bool {
        let mut places = std::iter::once(finding.span).chain(self.rule_around(finding.span));
        places.any(|place| self.sources.allows(place, finding.code.name()))
    }

    /// The head of the rule that holds a place.
    pub fn rule_around(&self, place: Span) -> Option<Span> {
        let holds = |rule: &Rule| {
            let mut is_inside = false;
            RuleLine::walk(&rule.steps, &mut |line| {
                is_inside |= match line {
                    RuleLine::Stage(stage) => stage.span.contains(place),
                    RuleLine::Group { branches, .. } => {
                        branches.iter().any(|one| one.head.contains(place))
                    }
                    RuleLine::Never(never) => never.span.contains(place),
                    RuleLine::Bad(_) => false,
                };
            });
            is_inside
        };
        let declarations = &self.layers.get(self.layer_of(place))?.declarations;
        declarations.iter().find_map(|declaration| match declaration {
            Declaration::Define(Definition::Rule(rule))
            | Declaration::Replace(Definition::Rule(rule))
                if holds(rule) =>
            {
                Some(rule.head)
            }
            _ => None,
        })
    }

    /// Fatal errors are limited as they are found, and must all be shown.
    fn up_to_limit(&self, findings: &[Finding], noun: &str) -> Vec<Diagnostic> {
        let (fatal, others): (Vec<&Finding>, Vec<&Finding>) = findings
            .iter()
            .partition(|finding| finding.is_fatal() && finding.code.severity() == Severity::Error);
        let mut shown = Diagnostic::all(others, &self.sources);
        let count = shown.len();
        if count > limits::DIAGNOSTICS && !self.shows_every_warning {
            shown.truncate(limits::DIAGNOSTICS);
            let note = format!("only {} of {count} {noun} are reported", limits::DIAGNOSTICS);
            shown[limits::DIAGNOSTICS - 1].notes.push(note);
        }
        shown.extend(Diagnostic::all(fatal, &self.sources));
        shown
    }
}

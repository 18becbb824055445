//! Which findings a user sees, and how serious each is.

use rustc_hash::FxHashSet;

use super::Stack;
use crate::diagnostic::{Advice, Code, Diagnostic, Finding, Severity};
use crate::layering::outright;
use crate::source::{Span, allowed_lints};
use crate::syntax::ast::{Declaration, Definition, Rule, RuleLine};

impl Stack {
    /// Applies lint levels and `allow` comments, and hides what a base's author should mend.
    pub fn diagnostics<'a>(&self, findings: impl Iterator<Item = &'a Finding>) -> Vec<Diagnostic> {
        let leveled: Vec<Finding> = findings.filter_map(|finding| self.leveled(finding)).collect();
        Diagnostic::all(&leveled, &self.sources)
    }

    fn leveled(&self, finding: &Finding) -> Option<Finding> {
        let is_own = self.own_files.contains(&self.sources.origin(finding.span).file);
        if finding.code == Code::SignedCell {
            return Some(self.with_migration(finding));
        }
        if finding.code.severity() == Severity::Error {
            if is_own || !finding.is_survivable {
                return Some(finding.clone());
            }
            let note =
                "it is in the base, but no mod on that base can be played until it is mended";
            return finding.is_refusal.then(|| finding.clone().note(note));
        }
        let is_idle_step = matches!(finding.code, Code::NeverRuns | Code::NoEffect)
            && self.sources.is_unlinted(finding.span);
        // A verdict of "not fully checked" must have its reason, wherever that lies.
        let is_wanted = is_own || finding.code == Code::NotChecked;
        if !is_wanted || is_idle_step || self.allow_for(finding).is_some() {
            return None;
        }
        let lints = &self.details[self.layer_of(finding.span)].manifest.lints;
        let severity = lints.get(&finding.code).copied().unwrap_or(Some(finding.severity))?;
        Some(finding.clone().with_severity(severity))
    }

    /// An author who allowed a cell such as `-1` meant it to set the number, as it used to.
    fn with_migration(&self, finding: &Finding) -> Finding {
        let lints = &self.details[self.layer_of(finding.span)].manifest.lints;
        if self.allow_for(finding).is_none() && lints.get(&finding.code) != Some(&None) {
            return finding.clone();
        }
        let cell = outright(self.sources.text(finding.span));
        let note = Advice {
            command_line: format!(
                "this can't be allowed; `yieldc check --fix` writes `{cell}` for you"
            ),
            playground: format!("this can't be allowed; write `{cell}`"),
        };
        finding.clone().note(note).certain_fix(finding.span, cell)
    }

    /// An `allow` covers its own line, the line below, and all of a rule that starts there.
    fn allow_for(&self, finding: &Finding) -> Option<Span> {
        let mut places = std::iter::once(finding.span).chain(self.rule_around(finding.span));
        places.find_map(|place| self.sources.allow_for(place, finding.code.name()))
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

    /// The user's `allow` comments that silence none of the findings, which must be all that there are.
    pub fn idle_allows(&self, findings: &[Finding]) -> Vec<Finding> {
        let start = |span: Span| (span.file, span.range().start);
        let used: FxHashSet<_> =
            findings.iter().filter_map(|finding| self.allow_for(finding)).map(start).collect();
        let mut idle = Vec::new();
        for allow in self.own_files.iter().flat_map(|file| self.sources.allows_in(*file)) {
            let text = self.sources.text(allow.text);
            // Whether these arise depends on what else is in the stack.
            let is_judged = |name| {
                Code::lint_named(&text[name])
                    .is_some_and(|code| !matches!(code, Code::Conflict | Code::UnusedAllow))
            };
            if !used.contains(&start(allow.text)) && allowed_lints(text).into_iter().all(is_judged)
            {
                let finding = Finding::new(
                    Code::UnusedAllow,
                    allow.text,
                    "this `allow` silences nothing",
                )
                .help("remove it, or move it to the line directly above the one that it is for");
                // Words after the bracket are the author's own, and would be lost.
                let is_bare = text.split_once(')').is_some_and(|(_, rest)| rest.is_empty());
                idle.push(match allow.whole {
                    Some(whole) => finding.fix(whole, "").certain_if(is_bare),
                    None => finding,
                });
            }
        }
        idle
    }
}

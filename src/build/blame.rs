//! Finds the lines to blame where a build differs from its source.

use super::proof::{Gap, Proof};
use super::{Draft, head_of, is_mods};
use crate::analysis::diff::{self, Effect, Example, OLD};
use crate::diagnostic::Finding;
use crate::model::DefId;
use crate::source::Span;

/// A line of the source that did not come out as it is written.
pub struct Blame<'a> {
    pub span: Span,
    /// What the back end said of it, if it foresaw this.
    pub caveat: Option<&'a Finding>,
    pub example: Option<([DefId; 2], &'a Example)>,
}

impl Draft {
    /// The lines behind a difference in values or in what is legal.
    pub fn blame<'a>(&'a self, proof: &'a Proof) -> Vec<Blame<'a>> {
        let needs_no_blame =
            |gap: &Gap| matches!(gap, Gap::Input { .. } | Gap::SideEffect(_) | Gap::Object(_));
        if proof.has_same_results()
            && proof.errors.is_empty()
            && proof.gaps.iter().all(needs_no_blame)
        {
            return Vec::new();
        }
        let measured = self.measured(proof);
        let overlaps = |one: Span, other: Span| one.contains(other) || other.contains(one);
        let example = |effect: &'a Effect| Some((effect.pair, &effect.example));
        let mut blames = Vec::new();
        let simplest = || {
            let mut rules = proof.comparison.iter().flat_map(|comparison| &comparison.rules);
            rules.find_map(|rule| Some((rule.pair, rule.simplest.as_ref()?)))
        };
        if measured.is_empty() && !self.culprits.is_empty() {
            let caveat = |span: Span| self.built.caveats.at(span);
            let example = simplest().filter(|_| self.culprits.len() == 1);
            return self
                .culprits
                .iter()
                .map(|span| Blame { span: *span, caveat: caveat(*span), example })
                .collect();
        }
        for caveat in &self.built.caveats.findings {
            let effect = measured.iter().find(|(span, _)| overlaps(*span, caveat.span));
            // A line that came out right needs no caveat.
            if effect.is_some() || measured.is_empty() || proof.changes_legality() {
                let example = effect.and_then(|(_, effect)| example(effect));
                blames.push(Blame { span: caveat.span, caveat: Some(caveat), example });
            }
        }
        // A line that only ever applies together with a wrong one is the last to be suspected.
        for is_shared in [false, true] {
            if is_shared && !blames.is_empty() {
                break;
            }
            for (span, effect) in
                measured.iter().filter(|(_, effect)| effect.is_shared == is_shared)
            {
                if blames.iter().all(|blame| !overlaps(blame.span, *span)) {
                    blames.push(Blame { span: *span, caveat: None, example: example(effect) });
                }
            }
        }
        if blames.is_empty() && proof.gaps.is_empty() {
            let (example, suspects) = (simplest(), self.suspects(proof.changes_legality()));
            blames.extend(suspects.into_iter().map(|span| Blame { span, caveat: None, example }));
        }
        blames
    }

    /// The lines that the comparison traces a difference to.
    pub(super) fn measured<'a>(&self, proof: &'a Proof) -> Vec<(Span, &'a Effect)> {
        let causes =
            proof.comparison.iter().flat_map(|comparison| comparison.causes.iter().flatten());
        causes
            .filter_map(|cause| Some((self.line_of(&cause.edit)?, cause.effects.first()?)))
            .collect()
    }

    /// The mod's line for an edit between the source and the build.
    fn line_of(&self, edit: &diff::Edit) -> Option<Span> {
        let wanted = &self.wanted;
        let place = match &edit.what {
            diff::What::Cell([cell, _]) => cell.column(&wanted.program).spans[cell.member as usize],
            _ if edit.side == OLD => Some(edit.span),
            diff::What::Definition(name) => self.line_changing(name),
            diff::What::Stage(name, _) => {
                let stages = wanted.program.stages();
                let written =
                    stages.filter(|stage| stage.name.text == *name).map(|stage| stage.span);
                let edits = wanted.changes.iter().filter(|it| it.stage.as_ref() == Some(name));
                let named = edits.map(|change| change.span);
                written.chain(named).find(|span| is_mods(wanted, *span))
            }
            diff::What::Member(_) | diff::What::Condition => None,
        };
        place.filter(|span| is_mods(wanted, *span))
    }

    /// Where no edit could be measured: the mod's `never`s if what is legal differs, or else its first change.
    fn suspects(&self, legality_differs: bool) -> Vec<Span> {
        let wanted = &self.wanted;
        let nevers = wanted.program.nevers.iter().map(|never| never.span);
        let own: Vec<Span> = nevers.filter(|span| is_mods(wanted, *span)).collect();
        if legality_differs && !own.is_empty() {
            return own;
        }
        let first =
            wanted.changes.iter().map(|change| change.span).find(|span| is_mods(wanted, *span));
        vec![first.unwrap_or(head_of(wanted))]
    }
}

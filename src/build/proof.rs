//! Compares what was built with its source, and finds the lines to blame where they differ.

use super::checks::Failure;
use super::inputs::InputGap;
use super::{Draft, head_of, is_mods};
use crate::analysis::diff::{self, Comparison, Effect, Example, InputChange, Lone, NEW, OLD};
use crate::diagnostic::{Diagnostic, Finding};
use crate::formats::emit::Task;
use crate::load::Loaded;
use crate::model::{DefId, Step};
use crate::source::Span;

/// The source is the comparison's old side, and the build its new one.
pub struct Proof<'a> {
    /// `None` if the built files can't be loaded, or have nothing in common with the source.
    pub comparison: Option<Comparison<'a>>,
    /// The errors that the built files have and the game's own did not.
    pub errors: Vec<Diagnostic>,
    /// The errors in the mod, and in the game's own files.
    pub failures: Vec<Failure>,
    /// What the mod has and the build lacks, or the reverse.
    pub gaps: Vec<Gap>,
    /// The source's rules and lets that the game has no such thing as.
    pub not_covered: Vec<String>,
}

pub enum Gap {
    Member {
        name: String,
        span: Span,
    },
    /// A rule or action that the mod adds.
    Missing(Lone, Span),
    /// One that it removes.
    Remaining(Lone, Span),
    Input {
        name: String,
        span: Span,
        gap: InputGap,
    },
    /// A line that also changes something which is not compared.
    SideEffect(Finding),
}

/// A line of the source that did not come out as it is written.
pub struct Blame<'a> {
    pub span: Span,
    /// What the back end said of it, if it foresaw this.
    pub caveat: Option<&'a Finding>,
    pub example: Option<([DefId; 2], &'a Example)>,
}

impl Proof<'_> {
    /// Whether the files are fit to be played, exact or not.
    pub fn is_playable(&self) -> bool {
        self.errors.is_empty()
            && self.comparison.is_some()
            && !self.failures.iter().any(|failure| failure.cause.stops_writing())
    }

    /// Whether the source itself divides by zero or overflows somewhere.
    pub fn has_faulty_source(&self) -> bool {
        let rules = self.comparison.iter().flat_map(|comparison| &comparison.rules);
        rules.flat_map(|rule| &rule.faults).any(|faulty| faulty.side == OLD)
    }

    pub fn changes_legality(&self) -> bool {
        self.comparison.iter().any(|comparison| {
            !comparison.legality.is_same()
                || comparison.rules.iter().any(|rule| !rule.legality.is_same())
        })
    }

    /// Whether the comparison found no difference, in the situations that both sides have.
    pub fn has_same_results(&self) -> bool {
        self.comparison.as_ref().is_some_and(has_same_results)
    }

    /// Whether the files are handed over.
    pub fn is_kept(&self, is_approximate: bool) -> bool {
        self.is_identical() || (is_approximate && self.is_playable())
    }

    /// Whether the build is proved.
    pub fn is_identical(&self) -> bool {
        self.errors.is_empty()
            && self.failures.is_empty()
            && self.gaps.is_empty()
            && self.has_same_results()
    }
}

fn has_same_results(comparison: &Comparison) -> bool {
    comparison.is_complete()
        && comparison.retyped.is_empty()
        && comparison.legality.is_same()
        && comparison.rules.iter().all(|rule| rule.is_same())
}

impl Draft {
    pub fn prove(&self) -> Proof<'_> {
        let (errors, mut failures) = self.check_files();
        failures.extend(self.check_source());
        let mut comparison =
            if self.read_back.is_sound { diff::diff(&self.request()).ok() } else { None };
        if let Some(comparison) = &mut comparison {
            let name = |id: DefId| &self.wanted.program[id].name.text;
            comparison.rules.retain(|rule| !self.is_left_over(name(rule.pair[OLD])));
            comparison.lone[OLD].retain(|lone| !self.is_left_over(&lone.name));
        }
        let (mut gaps, mut not_covered) = (Vec::new(), Vec::new());
        if let Some(comparison) = &comparison {
            for lone in &comparison.lone[OLD] {
                let is_games = self.onto.program.definition_named(&lone.name).is_some();
                if self.task == Task::Mod && (lone.is_action || is_games) {
                    gaps.push(Gap::Missing(lone.clone(), self.line_about(&lone.name)));
                } else {
                    not_covered.push(lone.name.clone());
                }
            }
            gaps.extend(self.remaining(comparison));
            gaps.extend(self.missing_members(comparison));
            gaps.extend(self.input_gaps(comparison, has_same_results(comparison)));
        }
        gaps.extend(self.built.side_effects.iter().cloned().map(Gap::SideEffect));
        Proof { comparison, errors, failures, gaps, not_covered }
    }

    /// Whether the game has this only as a step towards something else, which no longer reads it.
    fn is_left_over(&self, name: &str) -> bool {
        let is_result = |loaded: &Loaded| {
            loaded.program.definition_named(name).map(|id| loaded.program[id].is_result())
        };
        is_result(&self.onto) == Some(false) && is_result(&self.wanted) == Some(true)
    }

    /// The mod's last line that changes something of this name.
    pub(super) fn line_changing(&self, name: &str) -> Option<Span> {
        let about = self.wanted.changes.iter().rev().filter(|change| change.target == name);
        about.map(|change| change.span).find(|span| is_mods(&self.wanted, *span))
    }

    fn line_about(&self, name: &str) -> Span {
        self.line_changing(name).unwrap_or(head_of(&self.wanted))
    }

    fn remaining(&self, comparison: &Comparison) -> Vec<Gap> {
        let is_removed = |lone: &&Lone| {
            lone.is_action && self.wanted.program.removed_actions.contains(&lone.name)
        };
        let removed = comparison.lone[NEW].iter().filter(is_removed);
        removed.map(|lone| Gap::Remaining(lone.clone(), self.line_about(&lone.name))).collect()
    }

    /// `diff` can't try a member that only one side has, so each that a mod adds must be there.
    fn missing_members(&self, comparison: &Comparison) -> Vec<Gap> {
        let (program, mut gaps) = (&self.wanted.program, Vec::new());
        for change in &comparison.inputs {
            let InputChange::Members { side: OLD, input, members } = change else { continue };
            let Some(kind) = program[*input].ty.kind() else { continue };
            for name in program[kind].members.iter().filter(|name| is_mods(&self.wanted, name.span))
            {
                let is_known =
                    |gap: &Gap| matches!(gap, Gap::Member { span, .. } if *span == name.span);
                if members.iter().any(|member| member.name == name.text)
                    && !gaps.iter().any(is_known)
                {
                    gaps.push(Gap::Member { name: name.text.clone(), span: name.span });
                }
            }
        }
        gaps
    }

    /// The lines behind a difference in values or in what is legal.
    pub fn blame<'a>(&'a self, proof: &'a Proof) -> Vec<Blame<'a>> {
        let needs_no_blame = |gap: &Gap| matches!(gap, Gap::Input { .. } | Gap::SideEffect(_));
        if proof.has_same_results()
            && proof.errors.is_empty()
            && proof.gaps.iter().all(needs_no_blame)
        {
            return Vec::new();
        }
        let causes =
            proof.comparison.iter().flat_map(|comparison| comparison.causes.iter().flatten());
        let measured =
            causes.filter_map(|cause| Some((self.line_of(&cause.edit)?, cause.effects.first()?)));
        let measured: Vec<(Span, &Effect)> = measured.collect();
        let overlaps = |one: Span, other: Span| one.contains(other) || other.contains(one);
        let example = |effect: &'a Effect| Some((effect.pair, &effect.example));
        let mut blames = Vec::new();
        for caveat in &self.built.caveats {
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
            let mut rules = proof.comparison.iter().flat_map(|comparison| &comparison.rules);
            let example = rules.find_map(|rule| Some((rule.pair, rule.simplest.as_ref()?)));
            let suspects = self.suspects(proof.changes_legality());
            blames.extend(suspects.into_iter().map(|span| Blame { span, caveat: None, example }));
        }
        blames
    }

    /// The mod's line for an edit between the source and the build.
    fn line_of(&self, edit: &diff::Edit) -> Option<Span> {
        let wanted = &self.wanted;
        let place = match &edit.what {
            diff::What::Cell([cell, _]) => cell.column(&wanted.program).spans[cell.member as usize],
            _ if edit.side == OLD => Some(edit.span),
            diff::What::Definition(name) => self.line_changing(name),
            diff::What::Stage(name, _) => {
                let rules =
                    wanted.program.definitions.iter().filter_map(|definition| definition.rule());
                let stages = rules.flat_map(|rule| Step::stages(&rule.steps));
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

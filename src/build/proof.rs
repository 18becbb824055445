//! Compares what was built with its source.

use super::checks::Failure;
use super::inputs::InputGap;
use super::{Draft, head_of, is_mods};
use crate::analysis::diff::{self, Comparison, InputChange, Lone, NEW, OLD};
use crate::diagnostic::{Diagnostic, Finding};
use crate::formats::emit::Task;
use crate::load::Loaded;
use crate::model::DefId;
use crate::objects::{Amended, Difference, Objects, differences};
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
    /// What `check` says of the mod, besides its errors.
    pub warnings: Vec<Diagnostic>,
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
    Object(Difference),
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
        let mut proof = self.compare();
        (proof.errors, proof.failures) = self.check_files();
        let (failures, warnings) = self.check_source();
        proof.failures.extend(failures);
        proof.gaps.extend(self.object_gaps());
        Proof { warnings, ..proof }
    }

    /// The objects that were read back must be the game's, but for what the mod says.
    fn object_gaps(&self) -> Vec<Gap> {
        let Some(game) = self.base().stack.details[0].imported.as_ref() else { return Vec::new() };
        let Some(objects) = game
            .bindings
            .objects
            .as_ref()
            .filter(|_| self.task == Task::Mod && self.read_back.is_sound)
        else {
            return Vec::new();
        };
        let wanted =
            game.amended.clone().unwrap_or_else(|| Amended::new(Objects::clone(objects)).into());
        let own = self.read_back.program.bindings.objects.clone();
        let has_more = own.as_ref().is_some_and(|own| own.starts.len() < objects.starts.len());
        let built =
            if has_more { self.read_back.every_object(false).map(|all| all.0) } else { own };
        built.iter().flat_map(|built| differences(&wanted, built)).map(Gap::Object).collect()
    }

    /// The comparison of the tile rules alone.
    pub(super) fn compare(&self) -> Proof<'_> {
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
                let is_games = self.base().program.definition_named(&lone.name).is_some();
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
        let (errors, failures, warnings) = Default::default();
        Proof { comparison, errors, failures, gaps, not_covered, warnings }
    }

    /// Whether the game has this only as a step towards something else, which no longer reads it.
    fn is_left_over(&self, name: &str) -> bool {
        let is_result = |loaded: &Loaded| {
            loaded.program.definition_named(name).map(|id| loaded.program[id].is_result())
        };
        is_result(self.base()) == Some(false) && is_result(&self.wanted) == Some(true)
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
                    && self.built.side_effects.iter().all(|why| why.span != name.span)
                {
                    gaps.push(Gap::Member { name: name.text.clone(), span: name.span });
                }
            }
        }
        gaps
    }
}

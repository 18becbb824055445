//! What is tried when a build differs from its source: other places for its stages, each stage by
//! itself, and the rewordings that a refusal would offer.

use super::{Draft, is_mods};
use crate::error::Error;
use crate::formats::emit::{Built, Place, Rewording};
use crate::load::Loaded;
use crate::source::{Name, Span};
use crate::syntax::ast::{Declaration, Edit, Expr, ExprKind, RuleLine, Stage};

/// With more stages than this, none is built by itself.
const MOST_ALONE: usize = 16;

const NO_REWORDING: &str =
    "take this change out: the nearest wording that the game has gives other results too";

fn lines_of(edit: &mut Edit) -> Option<&mut Vec<RuleLine>> {
    match edit {
        Edit::Before(_, lines) | Edit::After(_, lines) | Edit::Add(lines) => Some(lines),
        Edit::Replace(..) | Edit::Remove(_) => None,
    }
}

fn edits_in(declarations: &mut [Declaration]) -> impl Iterator<Item = (&Name, &mut Vec<Edit>)> {
    declarations.iter_mut().filter_map(|declaration| match declaration {
        Declaration::PatchRule { name, edits } => Some((&*name, edits)),
        _ => None,
    })
}

fn beside(place: &Place, lines: Vec<RuleLine>, span: Span) -> Edit {
    match place {
        Place::Before(stage) => Edit::Before(Name { text: stage.clone(), span }, lines),
        Place::After(stage) => Edit::After(Name { text: stage.clone(), span }, lines),
    }
}

/// Visits the stages in groups too, and takes out those that `keep` refuses.
fn retain_stages(lines: &mut Vec<RuleLine>, keep: &mut dyn FnMut(&mut Stage) -> bool) {
    lines.retain_mut(|line| match line {
        RuleLine::Stage(stage) => keep(stage),
        RuleLine::Group { branches, .. } => {
            branches.iter_mut().for_each(|branch| retain_stages(&mut branch.steps, keep));
            true
        }
        RuleLine::Never(_) | RuleLine::Bad(_) => true,
    });
}

/// A replacement of a stage goes whole, so that the game's own stays.
fn leave_out(declarations: &mut [Declaration], stages: &[Span]) {
    for (_, edits) in edits_in(declarations) {
        edits.retain_mut(|edit| {
            let (mut is_touched, is_replacement) = (false, matches!(edit, Edit::Replace(..)));
            if let Edit::Replace(_, lines)
            | Edit::Before(_, lines)
            | Edit::After(_, lines)
            | Edit::Add(lines) = edit
            {
                retain_stages(lines, &mut |stage| {
                    is_touched |= stages.contains(&stage.span);
                    !stages.contains(&stage.span)
                });
            }
            !(is_touched && is_replacement)
        });
    }
}

fn reword(declarations: &mut [Declaration], span: Span, rewording: &Rewording) {
    for (_, edits) in edits_in(declarations) {
        let mut moved = Vec::new();
        for lines in edits.iter_mut().filter_map(lines_of) {
            match rewording {
                Rewording::Move(_) => {
                    moved.extend(lines.extract_if(
                        ..,
                        |it| matches!(it, RuleLine::Stage(own) if own.span == span),
                    ))
                }
                Rewording::Require(name) => retain_stages(lines, &mut |stage| {
                    if stage.span == span {
                        let more = Expr {
                            kind: ExprKind::Name(Name { text: (*name).to_owned(), span }),
                            span,
                        };
                        let both = |own| Expr {
                            kind: ExprKind::And(Box::new(own), Box::new(more.clone())),
                            span,
                        };
                        stage.condition = Some(stage.condition.take().map_or(more.clone(), both));
                    }
                    true
                }),
            }
        }
        if let (Rewording::Move(place), false) = (rewording, moved.is_empty()) {
            edits.push(beside(place, moved, span));
        }
    }
}

impl Draft {
    pub(super) fn retry(&mut self, is_approximate: bool) -> Result<(), Error> {
        if self.place_added_stages()? {
            return Ok(());
        }
        let stages = self.new_stages();
        self.find_culprits(&stages)?;
        self.try_rewordings()?;
        let loosened = if is_approximate { self.loosened(&stages)? } else { Vec::new() };
        if !loosened.is_empty() {
            let reduced = self.wanted.reworded(|declarations| leave_out(declarations, &loosened));
            let (built, read_back) =
                self.setting.write(&self.game, self.base(), &reduced.sound()?)?;
            let mut caveats = std::mem::replace(&mut self.built, built).caveats;
            for finding in caveats.findings.iter_mut().filter(|it| loosened.contains(&it.span)) {
                *finding = finding
                    .clone()
                    .note("the stage is left out, since it would apply where the mod says not");
            }
            (self.built.caveats, self.read_back) = (caveats, read_back);
        }
        Ok(())
    }

    /// Builds the stages of each plain `add` at the back end's own place. Says whether that gave
    /// what the mod says, and keeps those files if so.
    fn place_added_stages(&mut self) -> Result<bool, Error> {
        let (back_end, game) = (self.game.format.back_end, &self.base().program);
        let is_add = |edit: &Edit| matches!(edit, Edit::Add(_));
        let has_add = |it: &Declaration| matches!(it, Declaration::PatchRule { name, edits } if edits.iter().any(is_add) && back_end.place(game, &name.text).is_some());
        if !self.wanted.stack.layers[1..].iter().flat_map(|layer| &layer.declarations).any(has_add)
        {
            return Ok(false);
        }
        let moved = self.wanted.reworded(|declarations| {
            for (rule, edits) in edits_in(declarations) {
                let Some(place) = back_end.place(game, &rule.text) else { continue };
                for edit in edits {
                    if let Edit::Add(lines) = edit {
                        *edit = beside(&place, std::mem::take(lines), rule.span);
                    }
                }
            }
        });
        if !moved.is_sound {
            return Ok(false);
        }
        let mut other = self.setting.write(&self.game, self.base(), &moved)?;
        self.swap_files(&mut other);
        let is_same = self.compare().has_same_results();
        if !is_same {
            self.swap_files(&mut other);
        }
        Ok(is_same)
    }

    fn swap_files(&mut self, (built, read_back): &mut (Built, Loaded)) {
        std::mem::swap(&mut self.built, built);
        std::mem::swap(&mut self.read_back, read_back);
    }

    /// Asks something of the draft that another wording of the mod would give. `None` if that has errors.
    fn as_worded<T>(
        &mut self,
        mut other: Loaded,
        ask: impl FnOnce(&Draft) -> T,
    ) -> Result<Option<T>, Error> {
        if !other.is_sound {
            return Ok(None);
        }
        let mut files = self.setting.write(&self.game, self.base(), &other)?;
        let mut swap = |draft: &mut Draft| {
            draft.swap_files(&mut files);
            std::mem::swap(&mut draft.wanted, &mut other);
        };
        swap(self);
        let answer = ask(self);
        swap(self);
        Ok(Some(answer))
    }

    fn blamed_lines(&self) -> Vec<Span> {
        self.blame(&self.compare()).iter().map(|blame| blame.span).collect()
    }

    fn new_stages(&self) -> Vec<Span> {
        let changes = super::changes::changes(self.base(), &self.wanted).stages;
        let new = changes.iter().filter_map(|change| Some(change.new.as_ref()?.stage.span));
        new.filter(|span| is_mods(&self.wanted, *span)).collect()
    }

    /// Whether the mod builds without its other stages. `None` if it has errors then.
    fn is_same_alone(&mut self, stage: Span, all: &[Span]) -> Result<Option<bool>, Error> {
        let mut others = all.to_vec();
        others.retain(|other| *other != stage);
        let alone = self.wanted.reworded(|declarations| leave_out(declarations, &others));
        self.as_worded(alone, |draft| draft.compare().has_same_results())
    }

    /// The stages that were written without a part of their condition, unless that is proved harmless.
    fn loosened(&mut self, all: &[Span]) -> Result<Vec<Span>, Error> {
        let mut stages = all.to_vec();
        stages.retain(|stage| self.built.caveats.loosened.contains(stage));
        let mut loosened = Vec::new();
        for stage in &stages {
            if stages.len() > MOST_ALONE || self.is_same_alone(*stage, all)? != Some(true) {
                loosened.push(*stage);
            }
        }
        Ok(loosened)
    }

    /// Where the comparison points to no line, each new stage is built without the others.
    fn find_culprits(&mut self, stages: &[Span]) -> Result<(), Error> {
        if !(2..=MOST_ALONE).contains(&stages.len()) || !self.measured(&self.compare()).is_empty() {
            return Ok(());
        }
        let mut culprits = Vec::new();
        for stage in stages {
            if self.is_same_alone(*stage, stages)? == Some(false) {
                culprits.push(*stage);
            }
        }
        if culprits.len() < stages.len() {
            self.culprits = culprits;
        }
        Ok(())
    }

    /// A line that would be refused even as its caveat rewords it gets that refusal's reason instead.
    fn try_rewordings(&mut self) -> Result<(), Error> {
        let mut offered = self.built.caveats.rewordings.clone();
        let blamed = if offered.is_empty() { Vec::new() } else { self.blamed_lines() };
        offered.retain(|(stage, _)| blamed.iter().any(|line| line.contains(*stage)));
        if offered.is_empty() {
            return Ok(());
        }
        let reworded = self.wanted.reworded(|declarations| {
            offered.iter().for_each(|(stage, rewording)| reword(declarations, *stage, rewording));
        });
        let outcome = self.as_worded(reworded, |draft| {
            let again = |it: &super::Blame| {
                draft.built.caveats.rewordings.iter().any(|(line, _)| *line == it.span)
            };
            let proof = draft.compare();
            let blames = draft.blame(&proof);
            blames
                .iter()
                .map(|it| (it.span, it.caveat.filter(|_| !again(it)).cloned()))
                .collect::<Vec<_>>()
        })?;
        for finding in self
            .built
            .caveats
            .findings
            .iter_mut()
            .filter(|it| offered.iter().any(|(line, _)| *line == it.span))
        {
            let refusal = outcome.as_ref().map_or(Some(None), |all| {
                all.iter().find(|(line, _)| *line == finding.span).map(|(_, why)| why.clone())
            });
            if let Some(why) = refusal {
                *finding = why.unwrap_or(finding.clone().help(NO_REWORDING));
            }
        }
        Ok(())
    }
}

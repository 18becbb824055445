//! Works out a mod's changes, by setting the wanted rules beside the game's own.

use crate::analysis::align::{Aligned, align};
use crate::formats::emit::{CellChange, Changes, Clause, Content, NewMember, Placed, StageChange};
use crate::load::Loaded;
use crate::model::{Body, Branch, Column, KindId, Stage, Step};
use crate::source::Span;

pub fn changes<'a>(onto: &'a Loaded, wanted: &'a Loaded) -> Changes<'a> {
    let mut changes = Changes::default();
    for (kind, table) in (0..).map(KindId).zip(&wanted.program.kinds) {
        if let Some(old_kind) = onto.program.kind_named(&table.name.text) {
            table_changes([onto, wanted], [old_kind, kind], &mut changes);
        }
    }
    for new in &wanted.program.definitions {
        let Some(old) = onto.program.definition_named(&new.name.text) else { continue };
        let (old, name) = (&onto.program[old], new.name.text.as_str());
        if let (Body::Rule(before), Body::Rule(after)) = (&old.body, &new.body) {
            let mut walk = Walk {
                sides: [onto, wanted],
                rule: name,
                own: Step::stages(&before.steps),
                passed: 0,
                found: Vec::new(),
            };
            walk.steps([&before.steps, &after.steps], &[Vec::new(), Vec::new()]);
            changes.stages.extend(walk.found);
        } else if old.fingerprint != new.fingerprint {
            changes.values.push((name, new.name.span));
        }
    }
    changes
}

fn table_changes<'a>(
    [onto, wanted]: [&'a Loaded; 2],
    kinds: [KindId; 2],
    changes: &mut Changes<'a>,
) {
    let (old, new) = (&onto.program, &wanted.program);
    let (old_table, table) = (&old[kinds[0]], &new[kinds[1]]);
    let own = |member: &u32| old.member_named(kinds[0], table.member_name(*member as usize));
    for (member, name) in (0..).zip(&table.members) {
        let mut models = std::iter::successors(Some(member), |one| table.models.get(one).copied());
        let model = models.find_map(|one| own(&one));
        if own(&member).is_none() {
            let like = model.map(|model| old_table.member_name(model as usize));
            changes.members.push(NewMember {
                table: &table.name.text,
                name: &name.text,
                like,
                span: name.span,
            });
        }
        for column in &table.columns {
            let is_twin = |other: &&Column| {
                (&other.grid, &other.name.text) == (&column.grid, &column.name.text)
            };
            let Some(twin) = old_table.columns.iter().find(is_twin) else { continue };
            let after = Content::of(new, column, member as usize);
            let before = model
                .map_or_else(|| after.emptied(), |model| Content::of(old, twin, model as usize));
            if before != after {
                let written = column.spans.get(member as usize).copied().flatten();
                changes.cells.push(CellChange {
                    table: &table.name.text,
                    grid: column.grid.as_deref(),
                    column: &column.name.text,
                    member: &name.text,
                    old: before,
                    new: after,
                    span: written.unwrap_or(name.span),
                });
            }
        }
    }
}

/// A walk through the two versions of one rule.
struct Walk<'a> {
    sides: [&'a Loaded; 2],
    rule: &'a str,
    /// The game's own stages in order, and how many of them are behind.
    own: Vec<&'a Stage>,
    passed: usize,
    found: Vec<StageChange<'a>>,
}

/// What taking a branch asks for, after what was asked already.
fn entering(within: &[Clause], branches: &[Branch], index: usize) -> Vec<Clause> {
    let clause = |(place, branch): (usize, &Branch)| {
        Some(Clause { expr: branch.condition?.expr, holds: place == index })
    };
    let own = branches[..=index].iter().enumerate().filter_map(clause);
    within.iter().copied().chain(own).collect()
}

impl<'a> Walk<'a> {
    fn placed(&self, stage: &'a Stage, within: Vec<Clause>, games_clauses: usize) -> Placed<'a> {
        let name = |place: usize| Some(self.own.get(place)?.name.text.as_str());
        Placed { stage, within, games_clauses, follows: self.passed.checked_sub(1).and_then(name) }
    }

    fn steps(&mut self, steps: [&'a [Step]; 2], within: &[Vec<Clause>; 2]) {
        let sources = self.sides.map(Loaded::sources);
        for aligned in align(steps, sources) {
            match aligned {
                Aligned::Stages([old, new]) => {
                    if old.fingerprint != new.fingerprint {
                        let old = Some(self.placed(old, within[0].clone(), within[0].len()));
                        let (span, new) =
                            (new.span, Some(self.placed(new, within[1].clone(), within[1].len())));
                        self.found.push(StageChange { rule: self.rule, old, new, span });
                    }
                    self.passed += 1;
                }
                Aligned::Groups(groups) => self.groups(groups, within),
                Aligned::Gap([old, new]) => {
                    old.into_iter()
                        .for_each(|step| self.removed(std::slice::from_ref(step), &within[0]));
                    new.into_iter().for_each(|step| {
                        self.added(std::slice::from_ref(step), &within[1], within[1].len())
                    });
                }
            }
        }
    }

    fn groups(&mut self, groups: [&'a [Branch]; 2], within: &[Vec<Clause>; 2]) {
        let mut is_same = true;
        for index in 0..groups[0].len() {
            let [old, new] = groups.map(|group| group[index].fingerprint);
            is_same &= old == new;
            let inside = [0, 1].map(|side| entering(&within[side], groups[side], index));
            let steps = groups.map(|group| &group[index].steps[..]);
            if is_same {
                self.steps(steps, &inside);
            } else {
                self.removed(steps[0], &inside[0]);
                self.added(steps[1], &inside[1], within[1].len());
            }
        }
    }

    fn removed(&mut self, steps: &'a [Step], within: &[Clause]) {
        for (stage, within) in stages_within(steps, within) {
            let games_clauses = within.len();
            let old = Some(self.placed(stage, within, games_clauses));
            self.found.push(StageChange {
                rule: self.rule,
                old,
                new: None,
                span: self.remover_of(stage),
            });
            self.passed += 1;
        }
    }

    fn added(&mut self, steps: &'a [Step], within: &[Clause], games_clauses: usize) {
        for (stage, within) in stages_within(steps, within) {
            let new = Some(self.placed(stage, within, games_clauses));
            self.found.push(StageChange { rule: self.rule, old: None, new, span: stage.span });
        }
    }

    /// The line that names the stage, or else the first that changes its rule.
    fn remover_of(&self, stage: &Stage) -> Span {
        let wanted = self.sides[1];
        let of_rule = wanted.changes.iter().filter(|change| change.target == self.rule);
        let own = || of_rule.clone().filter(|change| super::is_mods(wanted, change.span));
        let named = own().find(|change| change.stage.as_ref() == Some(&stage.name.text));
        named.or(own().next()).map_or(super::head_of(wanted), |change| change.span)
    }
}

fn stages_within<'a>(steps: &'a [Step], within: &[Clause]) -> Vec<(&'a Stage, Vec<Clause>)> {
    let mut stages = Vec::new();
    Step::walk(steps, &mut |stage, path| {
        let enter = |so_far: Vec<Clause>, (branches, index): &(&[Branch], usize)| {
            entering(&so_far, branches, *index)
        };
        stages.push((stage, path.iter().fold(within.to_vec(), enter)));
    });
    stages
}

//! What was edited between two rulesets, and where each edit can matter.
//!
//! Two rules can differ only where a cell or a stage differs. Walking them side by side gives, for
//! each edit, a set of situations outside which it changes nothing. For rules that always have a
//! value, that is exact enough to prove the rest the same; for others it only assigns blame.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::identity::Identity;
use super::space::Space;
use super::{NEW, OLD};
use crate::analysis::align::{Aligned, align};
use crate::analysis::cells::{CellId, changed_cells};
use crate::analysis::guards::Guards;
use crate::diagram::{Diagram, Provers};
use crate::model::{Body, Branch, DefId, ExprId, Role, Rule, SlotId, Stage, Step};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub what: What,
    /// The side that has the line.
    pub side: usize,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum What {
    Cell([CellId; 2]),
    /// A set's member that only one side has.
    Member(SlotId),
    /// A let or an action.
    Definition(String),
    Stage(String, StageEdit),
    /// The condition of a group.
    Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageEdit {
    Added,
    Removed,
    Changed,
    Moved,
}

/// For edits, by their place in [`Walker::edits`], where each can matter.
pub type Regions = IndexMap<usize, Diagram>;

pub struct Walker<'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) guards: &'a [Guards; 2],
    pub(super) cells: Vec<[CellId; 2]>,
    pub edits: IndexSet<Edit>,
    done: FxHashMap<[DefId; 2], Regions>,
    pub identity: Identity<'a>,
    /// The stages that both sides have, and those that only one has.
    pub shared_stages: usize,
    pub lone_stages: [usize; 2],
}

/// A stage with no partner in order.
struct Unpaired<'a> {
    side: usize,
    stage: &'a Stage,
    region: Diagram,
    /// Which gap it lies in.
    gap: usize,
}

/// What a walk through one rule has found so far.
#[derive(Default)]
struct Found<'a> {
    regions: Regions,
    unpaired: Vec<Unpaired<'a>>,
    gaps: usize,
}

pub(super) fn add_regions(
    provers: &mut Provers,
    all: &mut Regions,
    more: Regions,
    within: Diagram,
) {
    for (edit, region) in more {
        let region = provers.store().and(within, region);
        if region != Diagram::NO {
            let known = all.entry(edit).or_insert(Diagram::NO);
            *known = provers.store().or(*known, region);
        }
    }
}

impl<'a> Walker<'a> {
    pub fn new(space: &'a Space<'a>, guards: &'a [Guards; 2]) -> Self {
        let (cells, edits, done) =
            (changed_cells(space.programs()), IndexSet::new(), FxHashMap::default());
        let identity = Identity::new(space);
        Walker {
            space,
            guards,
            cells,
            edits,
            done,
            identity,
            shared_stages: 0,
            lone_stages: [0; 2],
        }
    }

    pub(super) fn region(
        &mut self,
        what: What,
        side: usize,
        span: Span,
        region: Diagram,
    ) -> Regions {
        Regions::from([(self.edits.insert_full(Edit { what, side, span }).0, region)])
    }

    pub fn definition(&mut self, provers: &mut Provers, pair: [DefId; 2]) -> Regions {
        if let Some(regions) = self.done.get(&pair) {
            return regions.clone();
        }
        let [old, new] = [OLD, NEW].map(|side| &self.space.programs()[side][pair[side]]);
        if self.identity.holds(pair) {
            self.shared_stages += new.rule().map_or(0, |rule| Step::stages(&rule.steps).len());
            self.done.insert(pair, Regions::new());
            return Regions::new();
        }
        let name = match new.role {
            Role::ActionPart => new.name.text.rsplit_once('.').map_or("", |(action, _)| action),
            Role::Let | Role::Rule | Role::Element => &new.name.text,
        };
        let (what, span) = (What::Definition(name.to_owned()), new.name.span);
        let regions = match (&old.body, &new.body) {
            (Body::Rule(old), Body::Rule(new)) => self.rule(provers, [old, new]),
            (Body::Expr(before), Body::Expr(after)) => {
                let is_reworded = old.fingerprint != new.fingerprint;
                self.line(
                    provers,
                    &[(Some(*before), Some(*after))],
                    Edit { what, side: NEW, span },
                    is_reworded,
                )
            }
            _ => self.region(what, NEW, span, Diagram::YES),
        };
        self.done.insert(pair, regions.clone());
        regions
    }

    fn rule(&mut self, provers: &mut Provers, rules: [&'a Rule; 2]) -> Regions {
        let mut found = Found::default();
        self.steps(provers, rules.map(|rule| &rule.steps[..]), Diagram::YES, &mut found);
        let [old, new] = rules.map(|rule| &rule.bounds);
        if old.len() == new.len() {
            old.iter()
                .zip(new)
                .for_each(|(old, new)| self.stages(provers, [old, new], Diagram::YES, &mut found));
        } else {
            let what = What::Stage("bounds".to_owned(), StageEdit::Changed);
            found.regions.extend(self.region(what, NEW, rules[NEW].head, Diagram::YES));
        }
        let Found { mut regions, unpaired, .. } = found;
        for (index, lone) in unpaired.iter().enumerate() {
            let (reported, edit) = Self::edit_of(&unpaired, index);
            let what = What::Stage(reported.stage.name.text.clone(), edit);
            let region = self.region(what, reported.side, reported.stage.span, lone.region);
            add_regions(provers, &mut regions, region, Diagram::YES);
            match edit {
                StageEdit::Added | StageEdit::Removed => self.lone_stages[lone.side] += 1,
                StageEdit::Moved | StageEdit::Changed => {
                    self.shared_stages += usize::from(lone.side == NEW)
                }
            }
        }
        regions
    }

    /// An unpaired stage and its twin on the other side are one edit, reported at the new one.
    fn edit_of<'s>(unpaired: &'s [Unpaired<'a>], index: usize) -> (&'s Unpaired<'a>, StageEdit) {
        let lone = &unpaired[index];
        let twin_of = |one: &Unpaired| {
            let mut others = unpaired.iter().filter(|other| other.side != one.side);
            let named = others.clone().find(|other| other.stage.name.text == one.stage.name.text);
            named.or_else(|| {
                others.find(|other| {
                    other.region == one.region && other.stage.fingerprint == one.stage.fingerprint
                })
            })
        };
        let in_gap: Vec<&Unpaired> =
            unpaired.iter().filter(|other| other.gap == lone.gap).collect();
        let newer = |other: &'s Unpaired<'a>| if other.side == NEW { other } else { lone };
        match (twin_of(lone), &in_gap[..]) {
            (Some(twin), _) if twin.gap == lone.gap && in_gap.len() == 2 => {
                (newer(twin), StageEdit::Changed)
            }
            (Some(twin), _) => (newer(twin), StageEdit::Moved),
            (None, [old, new])
                if old.side != new.side
                    && old.region == new.region
                    && twin_of(old).or(twin_of(new)).is_none() =>
            {
                (new, StageEdit::Changed)
            }
            (None, _) if lone.side == NEW => (lone, StageEdit::Added),
            (None, _) => (lone, StageEdit::Removed),
        }
    }

    fn steps(
        &mut self,
        provers: &mut Provers,
        steps: [&'a [Step]; 2],
        around: Diagram,
        found: &mut Found<'a>,
    ) {
        for aligned in align(steps, self.space.sides.map(|side| side.sources)) {
            match aligned {
                Aligned::Stages(stages) => {
                    self.shared_stages += 1;
                    self.stages(provers, stages, around, found);
                }
                Aligned::Groups(groups) => self.groups(provers, groups, around, found),
                Aligned::Gap(lines) => {
                    found.gaps += 1;
                    for side in [OLD, NEW] {
                        lines[side]
                            .iter()
                            .for_each(|step| self.add_unpaired(provers, side, step, around, found));
                    }
                }
            }
        }
    }

    fn add_unpaired(
        &self,
        provers: &mut Provers,
        side: usize,
        step: &'a Step,
        around: Diagram,
        found: &mut Found<'a>,
    ) {
        match step {
            Step::Stage(stage) => {
                let own = self.guards[side].may_hold(provers.side(side), stage.guard);
                found.unpaired.push(Unpaired {
                    side,
                    stage,
                    region: provers.store().and(around, own),
                    gap: found.gaps,
                });
            }
            Step::Group(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    let own = self.guards[side].may_take(provers.side(side), branches, index);
                    let inside = provers.store().and(around, own);
                    branch
                        .steps
                        .iter()
                        .for_each(|step| self.add_unpaired(provers, side, step, inside, found));
                }
            }
            Step::Never(_) => {}
        }
    }

    fn stages(
        &mut self,
        provers: &mut Provers,
        [old, new]: [&Stage; 2],
        around: Diagram,
        found: &mut Found,
    ) {
        let what = What::Stage(new.name.text.clone(), StageEdit::Changed);
        let parts = [(old.guard, new.guard), (Some(old.result), Some(new.result))];
        let is_reworded = old.fingerprint != new.fingerprint;
        let regions =
            self.line(provers, &parts, Edit { what, side: NEW, span: new.span }, is_reworded);
        if !regions.is_empty() {
            let within = self.either_may_hold(provers, [old.guard, new.guard]);
            let within = provers.store().and(around, within);
            add_regions(provers, &mut found.regions, regions, within);
        }
    }

    pub(super) fn either_may_hold(
        &self,
        provers: &mut Provers,
        conditions: [Option<ExprId>; 2],
    ) -> Diagram {
        let [old, new] =
            [OLD, NEW].map(|side| self.guards[side].may_hold(provers.side(side), conditions[side]));
        provers.store().or(old, new)
    }

    fn groups(
        &mut self,
        provers: &mut Provers,
        groups: [&'a [Branch]; 2],
        around: Diagram,
        found: &mut Found<'a>,
    ) {
        for index in 0..groups[NEW].len() {
            let branches = groups.map(|group| &group[index]);
            let [old, new] =
                branches.map(|branch| branch.condition.map(|condition| condition.expr));
            let edit = Edit { what: What::Condition, side: NEW, span: branches[NEW].head };
            let is_reworded = branches[OLD].fingerprint != branches[NEW].fingerprint;
            let regions = self.line(provers, &[(old, new)], edit, is_reworded);
            add_regions(provers, &mut found.regions, regions, around);
            let [old, new] = [OLD, NEW]
                .map(|side| self.guards[side].may_take(provers.side(side), groups[side], index));
            let either = provers.store().or(old, new);
            let inside = provers.store().and(around, either);
            self.steps(provers, branches.map(|branch| &branch.steps[..]), inside, found);
        }
    }
}

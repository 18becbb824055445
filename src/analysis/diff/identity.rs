//! Which definitions are the same on both sides, node for node. They need no proof.

use rustc_hash::FxHashMap;

use super::space::Space;
use super::{NEW, OLD};
use crate::model::{Body, DefId, ExprId, NeverId, Node, Rule, SlotId, Stage, Step, Type};

pub struct Identity<'a> {
    space: &'a Space<'a>,
    /// For each of the new side's inputs, whether the old side's has the same values by the same numbers.
    has_same_values: Vec<bool>,
    definitions: FxHashMap<[DefId; 2], bool>,
    global_nevers: Option<bool>,
}

fn all_pairs<T>([old, new]: [&[T]; 2], mut is_same: impl FnMut([&T; 2]) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same([old, new]))
}

impl<'a> Identity<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        let [old, new] = space.programs();
        let is_same = |(input, twin): (&crate::model::Input, &Option<_>)| {
            twin.is_some_and(|twin: crate::model::InputId| {
                match (old[twin].ty.value_type(), input.ty.value_type()) {
                    (Type::Set(_), Type::Set(_)) => true,
                    (before @ Type::Member { .. }, after) => space.has_same_members(before, after),
                    _ => old[twin].ty == input.ty,
                }
            })
        };
        let has_same_values = new.inputs.iter().zip(&space.counterparts).map(is_same).collect();
        Identity { space, has_same_values, definitions: FxHashMap::default(), global_nevers: None }
    }

    pub fn holds(&mut self, pair: [DefId; 2]) -> bool {
        if let Some(known) = self.definitions.get(&pair) {
            return *known;
        }
        let [old, new] = [OLD, NEW].map(|side| &self.space.programs()[side][pair[side]]);
        let is_same = self.space.has_same_members(old.ty, new.ty)
            && match (&old.body, &new.body) {
                (Body::Expr(old), Body::Expr(new)) => self.exprs([*old, *new]),
                (Body::Rule(old), Body::Rule(new)) => self.rules([old, new]),
                _ => false,
            };
        self.definitions.insert(pair, is_same);
        is_same
    }

    pub fn has_same_nevers(&mut self) -> bool {
        let nevers = self.space.programs().map(|program| &program.global_nevers[..]);
        let is_same = self.global_nevers.unwrap_or_else(|| self.nevers(nevers));
        *self.global_nevers.insert(is_same)
    }

    fn nevers(&mut self, nevers: [&[NeverId]; 2]) -> bool {
        let programs = self.space.programs();
        all_pairs(nevers, |pair| {
            self.exprs([OLD, NEW].map(|side| programs[side][*pair[side]].condition))
        })
    }

    fn rules(&mut self, [old, new]: [&Rule; 2]) -> bool {
        self.nevers([&old.nevers, &new.nevers])
            && self.steps([&old.steps, &new.steps])
            && all_pairs([&old.bounds, &new.bounds], |pair| self.stages(pair))
    }

    fn stages(&mut self, [old, new]: [&Stage; 2]) -> bool {
        self.lists([old.guard.as_slice(), new.guard.as_slice()])
            && self.exprs([old.result, new.result])
    }

    fn steps(&mut self, steps: [&[Step]; 2]) -> bool {
        all_pairs(steps, |pair| match pair {
            [Step::Stage(old), Step::Stage(new)] => self.stages([old, new]),
            [Step::Never(old), Step::Never(new)] => self.nevers([&[*old], &[*new]]),
            [Step::Group(old), Step::Group(new)] => all_pairs([old, new], |branches| {
                let [old, new] =
                    branches.map(|branch| branch.condition.map(|condition| condition.expr));
                self.lists([old.as_slice(), new.as_slice()])
                    && self.steps(branches.map(|it| &it.steps[..]))
            }),
            _ => false,
        })
    }

    fn lists(&mut self, lists: [&[ExprId]; 2]) -> bool {
        all_pairs(lists, |[old, new]| self.exprs([*old, *new]))
    }

    fn slots(&self, slots: [SlotId; 2]) -> bool {
        let [old, new] = [OLD, NEW].map(|side| self.space.layouts[side].level_of(slots[side]));
        old == new && self.has_same_values[self.space.sides[NEW].program[slots[NEW]].input.index()]
    }

    fn exprs(&mut self, pair: [ExprId; 2]) -> bool {
        let nodes = [OLD, NEW].map(|side| &self.space.programs()[side][pair[side]]);
        let is_alike = match nodes {
            // Refusals are numbered in the order of their lines.
            [Node::Constant(old), Node::Constant(new)] => {
                old == new || (old.is_refusal() && new.is_refusal())
            }
            [Node::Slot(old), Node::Slot(new)] | [Node::Fits(old, _), Node::Fits(new, _)] => {
                self.slots([*old, *new])
            }
            [Node::Test { slot: old, mask }, Node::Test { slot: new, mask: same }] => {
                mask == same && self.slots([*old, *new])
            }
            [Node::Read(old), Node::Read(new)] => self.holds([*old, *new]),
            [Node::With { changes: old, .. }, Node::With { changes: new, .. }] => {
                all_pairs([old, new], |[old, new]| self.slots([old.0, new.0]))
                    && self.has_same_nevers()
            }
            [old, new] => super::expressions::is_same_shape(old, new),
        };
        is_alike && self.lists([&nodes[OLD].children(), &nodes[NEW].children()])
    }
}

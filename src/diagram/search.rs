//! Finds the best point of some sets without making a diagram, following only the edges that it may.

use rustc_hash::FxHashMap;

use super::store::LEAF;
use super::{Diagram, Point, Store, TooLarge};
use crate::limits;
use crate::model::Scalar;

/// The points that are looked at.
pub struct Scope<'a> {
    /// They lie in all of these.
    pub sets: [Diagram; 3],
    /// The nearer to this, the better. A level with no value may have any.
    pub target: &'a [Option<u32>],
    /// The levels that must have the target's value. It may be shorter than the target.
    pub kept: &'a [bool],
}

/// A node of the values, and one of each set.
type State = [Diagram; 4];

#[derive(Clone, Copy)]
struct Best {
    value: Scalar,
    /// The levels that differ from the target, and by how much in all.
    cost: (u32, u64),
    /// The value to give the topmost level.
    choice: u32,
}

struct Search<'a> {
    store: &'a Store,
    scope: &'a Scope<'a>,
    beats: &'a dyn Fn(Scalar, Scalar) -> bool,
    known: FxHashMap<State, Option<Best>>,
    ceilings: FxHashMap<Diagram, Option<Scalar>>,
    /// The best value that some point is known to have. Nothing worse is looked for.
    floor: Option<Scalar>,
}

impl Search<'_> {
    fn level(&self, state: State) -> u32 {
        state.iter().map(|node| self.store.level(*node)).min().unwrap_or(LEAF)
    }

    fn is_better(&self, new: Best, old: Best) -> bool {
        (self.beats)(new.value, old.value)
            || (new.value == old.value && (new.cost, new.choice) < (old.cost, old.choice))
    }

    /// The best value under a node, whatever the sets allow. `None` if it has only refusals.
    fn ceiling(&mut self, node: Diagram) -> Option<Scalar> {
        let (store, beats) = (self.store, self.beats);
        if let Some(value) = store.value(node) {
            return Some(value).filter(|value| !value.is_refusal());
        }
        if let Some(known) = self.ceilings.get(&node) {
            return *known;
        }
        let under = store.edges(node).iter().filter_map(|edge| self.ceiling(edge.child));
        let most = under.reduce(|most, other| if beats(other, most) { other } else { most });
        self.ceilings.insert(node, most);
        most
    }

    fn best(&mut self, state: State) -> Result<Option<Best>, TooLarge> {
        let (store, level) = (self.store, self.level(state));
        let settled = store.value(state[0]);
        if state[1..].contains(&Diagram::NO) {
            return Ok(None);
        }
        let ceiling = self.ceiling(state[0]);
        if ceiling.is_none_or(|most| self.floor.is_some_and(|floor| (self.beats)(floor, most))) {
            return Ok(None);
        }
        if level == LEAF {
            self.floor = settled;
            return Ok(settled.map(|value| Best { value, cost: (0, 0), choice: 0 }));
        }
        if let Some(known) = self.known.get(&state) {
            return Ok(*known);
        }
        if self.known.len() > limits::DIAGRAM_BUDGET / 4 {
            return Err(TooLarge);
        }
        let wanted = self.scope.target[level as usize];
        let is_kept = self.scope.kept.get(level as usize) == Some(&true);
        let mut ways = Vec::new();
        let mut start = if is_kept { u32::MAX } else { 0 };
        ways.extend(wanted);
        while start < store.sizes[level as usize] {
            let ends = state.iter().filter(|node| store.level(**node) == level).map(|node| {
                let edges = store.edges(*node);
                edges[edges.partition_point(|edge| edge.end <= start)].end
            });
            let end = ends.min().unwrap_or(u32::MAX);
            ways.extend(
                Some(wanted.unwrap_or(0).clamp(start, end - 1)).filter(|it| Some(*it) != wanted),
            );
            start = end;
        }
        let mut best: Option<Best> = None;
        // The ways that may reach the ceiling go first, since what they find rules out most others.
        for is_promising in [true, false] {
            for &choice in &ways {
                let next = state.map(|node| store.follow(node, level, choice));
                let Some(most) =
                    self.ceiling(next[0]).filter(|most| (Some(*most) == ceiling) == is_promising)
                else {
                    continue;
                };
                let gap = wanted.map_or(0, |wanted| wanted.abs_diff(choice));
                let step = (u32::from(gap > 0), u64::from(gap));
                if best.is_some_and(|old| {
                    !self.is_better(Best { value: most, cost: step, choice }, old)
                }) {
                    continue;
                }
                if let Some(Best { value, cost, .. }) = self.best(next)? {
                    let new = Best { value, cost: (cost.0 + step.0, cost.1 + step.1), choice };
                    best = best.filter(|old| !self.is_better(new, *old)).or(Some(new));
                }
            }
        }
        self.known.insert(state, best);
        Ok(best)
    }
}

impl Store {
    /// The value that beats all others in a scope, with the nearest point that has it. A refusal is no
    /// value, and nor is one that the `floor` beats.
    pub fn extreme(
        &self,
        values: Diagram,
        scope: &Scope,
        beats: &dyn Fn(Scalar, Scalar) -> bool,
        floor: Option<Scalar>,
    ) -> Result<Option<(Scalar, Point)>, TooLarge> {
        let mut search = Search {
            store: self,
            scope,
            beats,
            known: FxHashMap::default(),
            ceilings: FxHashMap::default(),
            floor,
        };
        let mut state = [values, scope.sets[0], scope.sets[1], scope.sets[2]];
        let mut point: Point = scope.target.iter().map(|value| value.unwrap_or(0)).collect();
        while let Some(best) = search.best(state)? {
            let level = search.level(state);
            if level == LEAF {
                return Ok(Some((best.value, point)));
            }
            point[level as usize] = best.choice;
            state = state.map(|node| self.follow(node, level, best.choice));
        }
        Ok(None)
    }

    /// The nearest point of a scope, unless there is none or it is too hard to find.
    pub fn nearest_in(&self, scope: &Scope) -> Option<Point> {
        Some(self.extreme(Diagram::YES, scope, &|_, _| false, None).ok()??.1)
    }
}

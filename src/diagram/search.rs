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
}

impl Search<'_> {
    fn level(&self, state: State) -> u32 {
        state.iter().map(|node| self.store.level(*node)).min().unwrap_or(LEAF)
    }

    fn best(&mut self, state: State) -> Result<Option<Best>, TooLarge> {
        let (store, level) = (self.store, self.level(state));
        let settled = store.value(state[0]);
        if state[1..].contains(&Diagram::NO) || settled.is_some_and(Scalar::is_refusal) {
            return Ok(None);
        }
        if level == LEAF {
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
        let next = |value| state.map(|node| store.follow(node, level, value));
        let mut best = None;
        if let Some(value) = wanted {
            best = self.best(next(value))?.map(|found| Best { choice: value, ..found });
        }
        let is_unbeatable = settled.is_some() && best.is_some_and(|it| it.cost == (0, 0));
        let mut start = if is_kept || is_unbeatable { u32::MAX } else { 0 };
        while start < store.sizes[level as usize] {
            let ends = state.iter().filter(|node| store.level(**node) == level).map(|node| {
                let edges = store.edges(*node);
                edges[edges.partition_point(|edge| edge.end <= start)].end
            });
            let end = ends.min().unwrap_or(u32::MAX);
            let choice = wanted.unwrap_or(0).clamp(start, end - 1);
            let gap = wanted.map_or(0, |wanted| wanted.abs_diff(choice));
            if let Some(Best { value, cost, .. }) = self.best(next(choice))? {
                let cost = (cost.0 + u32::from(gap > 0), cost.1 + u64::from(gap));
                let is_better = |old: Best| {
                    (self.beats)(value, old.value)
                        || (value == old.value && (cost, choice) < (old.cost, old.choice))
                };
                if best.is_none_or(is_better) {
                    best = Some(Best { value, cost, choice });
                }
            }
            start = end;
        }
        self.known.insert(state, best);
        Ok(best)
    }
}

impl Store {
    /// The value that beats all others in a scope, with the nearest point that has it. A refusal is no value.
    pub fn extreme(
        &self,
        values: Diagram,
        scope: &Scope,
        beats: &dyn Fn(Scalar, Scalar) -> bool,
    ) -> Result<Option<(Scalar, Point)>, TooLarge> {
        let mut search = Search { store: self, scope, beats, known: FxHashMap::default() };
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
        Some(self.extreme(Diagram::YES, scope, &|_, _| false).ok()??.1)
    }
}

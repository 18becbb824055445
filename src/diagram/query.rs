//! Questions about a finished diagram.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::store::{Diagram, Edge, LEAF, Store};
use crate::model::Scalar;
use crate::sorting::Sort;

/// A value for the variable at each level.
pub type Point = Vec<u32>;

/// For some levels, which values are admitted. The other levels are free.
pub type Region = BTreeMap<usize, Vec<bool>>;

impl Store {
    /// The nodes under `root`, each after its children.
    pub fn nodes_under(&self, root: Diagram) -> Vec<Diagram> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut nodes = vec![root];
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            next += 1;
            let children = self.edges(*node).iter().map(|edge| edge.child);
            nodes.extend(children.filter(|child| seen.insert(*child)));
        }
        nodes.sort_unstable();
        nodes
    }

    fn runs(&self, node: Diagram) -> impl Iterator<Item = (Range<u32>, Diagram)> {
        self.edges(node)
            .iter()
            .scan(0, |start, edge| Some((std::mem::replace(start, edge.end)..edge.end, edge.child)))
    }

    /// The level of a node that is not a leaf, and where each run of values leads.
    pub fn fork(&self, node: Diagram) -> (usize, impl Iterator<Item = (Range<u32>, Diagram)>) {
        (self.level(node) as usize, self.runs(node))
    }

    /// Where `node` leads when the variable at `level` has this value.
    pub(super) fn follow(&self, node: Diagram, level: u32, value: u32) -> Diagram {
        if self.level(node) != level {
            return node;
        }
        let edges = self.edges(node);
        edges
            .get(edges.partition_point(|edge| edge.end <= value))
            .map_or(Diagram::NO, |edge| edge.child)
    }

    pub fn at(&self, mut node: Diagram, point: &[u32]) -> Scalar {
        loop {
            if let Some(value) = self.value(node) {
                return value;
            }
            node = self.follow(node, self.level(node), point[self.level(node) as usize]);
        }
    }

    /// Every value that the diagram takes.
    pub fn values(&self, root: Diagram) -> Vec<Scalar> {
        self.nodes_under(root).into_iter().filter_map(|node| self.value(node)).collect()
    }

    /// The levels that the diagram depends on, in order.
    pub fn support(&self, root: Diagram) -> Vec<usize> {
        let levels = self.nodes_under(root).into_iter().map(|node| self.level(node));
        let mut levels: Vec<usize> =
            levels.filter(|level| *level != LEAF).map(|level| level as usize).collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    /// The size of a set, over the `counted` levels. It must not depend on the others.
    pub fn count(&self, set: Diagram, counted: &[bool]) -> BigUint {
        // A node's count is kept over all levels, so a skipped level needs no correction.
        let sizes = self.sizes.iter().zip(counted).filter(|(_, counted)| **counted);
        let all: BigUint = sizes.map(|(size, _)| BigUint::from(*size)).product();
        let mut counts: FxHashMap<Diagram, BigUint> = FxHashMap::default();
        for node in self.nodes_under(set) {
            let count = match self.value(node) {
                Some(Scalar::ONE) => all.clone(),
                Some(_) => BigUint::ZERO,
                None => {
                    let parts =
                        self.runs(node).map(|(run, child)| &counts[&child] * (run.end - run.start));
                    parts.sum::<BigUint>() / self.sizes[self.level(node) as usize]
                }
            };
            counts.insert(node, count);
        }
        counts.remove(&set).unwrap_or_default()
    }

    /// The set as seen on the `kept` levels alone: a situation is in it if some values of the others put it there.
    pub fn project(&mut self, set: Diagram, kept: &[bool]) -> Diagram {
        let mut done: FxHashMap<Diagram, Diagram> = FxHashMap::default();
        for node in self.nodes_under(set) {
            let edges: Vec<Edge> = self
                .edges(node)
                .iter()
                .map(|edge| Edge { child: done[&edge.child], ..*edge })
                .collect();
            let projected = match self.level(node) {
                LEAF => node,
                level if kept[level as usize] => self.branch(level, &edges),
                _ => edges.iter().fold(Diagram::NO, |any, edge| self.or(any, edge.child)),
            };
            done.insert(node, projected);
        }
        if self.is_exhausted() { Diagram::NO } else { done[&set] }
    }

    /// The member of a set that differs from `target` at the fewest levels, and by the least.
    pub fn nearest(&self, set: Diagram, target: &[Option<u32>]) -> Option<Point> {
        type Cost = (u32, u64);
        let mut best: FxHashMap<Diagram, (Cost, u32, Diagram)> = FxHashMap::default();
        for node in self.nodes_under(set) {
            if node == Diagram::YES {
                best.insert(node, ((0, 0), 0, node));
            }
            let options = self.runs(node).filter_map(|(run, child)| {
                let ((changes, distance), ..) = best.get(&child)?;
                let wanted = target[self.level(node) as usize];
                let value = wanted.unwrap_or(0).clamp(run.start, run.end - 1);
                let gap = wanted.map_or(0, |wanted| wanted.abs_diff(value));
                Some(((changes + u32::from(gap > 0), distance + u64::from(gap)), value, child))
            });
            if let Some(option) = options.min_by_key(|(cost, ..)| *cost) {
                best.insert(node, option);
            }
        }
        let mut point: Point = target.iter().map(|value| value.unwrap_or(0)).collect();
        let mut node = set;
        while node != Diagram::YES {
            let (_, value, child) = best.get(&node)?;
            point[self.level(node) as usize] = *value;
            node = *child;
        }
        Some(point)
    }

    /// A point that lies in every one of the sets. It takes `target`'s value at each level where
    /// the levels above allow that. No diagram is made, so this is far quicker than `nearest`.
    pub fn find<const N: usize>(&self, sets: [Diagram; N], target: &[u32]) -> Option<Point> {
        let mut point = target.to_vec();
        self.descend_to(sets, &mut point, &mut FxHashSet::default()).then_some(point)
    }

    fn descend_to<const N: usize>(
        &self,
        sets: [Diagram; N],
        point: &mut Point,
        dead_ends: &mut FxHashSet<[Diagram; N]>,
    ) -> bool {
        let level = sets.iter().map(|set| self.level(*set)).min().unwrap_or(LEAF);
        if level == LEAF || sets.contains(&Diagram::NO) {
            return sets.iter().all(|set| *set == Diagram::YES);
        }
        if dead_ends.contains(&sets) {
            return false;
        }
        let wanted = point[level as usize];
        let tested = sets.into_iter().filter(|set| self.level(*set) == level);
        let mut others: Vec<u32> =
            tested.flat_map(|set| self.runs(set)).map(|(run, _)| run.start).collect();
        // Starting after the wanted value keeps random targets from all ending at the first.
        others.order_by_key(|value| (*value < wanted, *value));
        others.dedup();
        for value in std::iter::once(wanted).chain(others) {
            point[level as usize] = value;
            if self.descend_to(sets.map(|set| self.follow(set, level, value)), point, dead_ends) {
                return true;
            }
        }
        point[level as usize] = wanted;
        dead_ends.insert(sets);
        false
    }

    /// The set in which the variable at a level has this value.
    pub fn having(&mut self, level: usize, value: u32) -> Diagram {
        let runs =
            [(value, Diagram::NO), (value + 1, Diagram::YES), (self.sizes[level], Diagram::NO)];
        let mut edges = runs.map(|(end, child)| Edge { end, child }).to_vec();
        edges.dedup_by_key(|edge| edge.end);
        edges.retain(|edge| edge.end > 0);
        self.branch(level as u32, &edges)
    }

    /// The smallest region that holds a set which is not empty.
    pub fn bounds(&self, set: Diagram) -> Region {
        let mut region = Region::new();
        // How many live edges pass over each level, as differences from the level before.
        let mut skips = vec![0_i64; self.sizes.len() + 1];
        for node in self.nodes_under(set) {
            let level = self.level(node) as usize;
            for (run, child) in self.runs(node).filter(|(_, child)| *child != Diagram::NO) {
                let values =
                    region.entry(level).or_insert_with(|| vec![false; self.sizes[level] as usize]);
                values[run.start as usize..run.end as usize].fill(true);
                skips[level + 1] += 1;
                skips[(self.level(child) as usize).min(self.sizes.len())] -= 1;
            }
        }
        for level in 1..skips.len() {
            skips[level] += skips[level - 1];
        }
        region.retain(|level, values| skips[*level] == 0 && values.contains(&false));
        region
    }

    /// The set of all situations in a region.
    pub fn region(&mut self, region: &Region) -> Diagram {
        region.iter().rev().fold(Diagram::YES, |inside, (level, values)| {
            let edge = |(end, admitted): (u32, &bool)| Edge {
                end,
                child: if *admitted { inside } else { Diagram::NO },
            };
            self.spend(values.len());
            self.branch(*level as u32, &(1..).zip(values).map(edge).collect::<Vec<_>>())
        })
    }

    /// A region's entry that admits one value.
    pub fn only(&self, level: usize, value: u32) -> Vec<bool> {
        (0..self.sizes[level]).map(|other| other == value).collect()
    }
}

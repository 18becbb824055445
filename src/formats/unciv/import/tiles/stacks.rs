//! Which features lie on which terrains and on one another, and in what order.

use rustc_hash::FxHashSet;

use super::{Ground, lists, places};
use crate::diagnostic::{Finding, Findings};
use crate::formats::unciv::import::model::{Object, Terrain, TerrainType};
use crate::sorting::Sort;

/// Sets of features that are taken as legal, lowest first. One expression lists them all.
const MOST_STACKS: usize = 900;

pub struct Stacking {
    /// For each feature, the terrains that it lies on.
    pub terrains: Vec<Vec<usize>>,
    /// The legal sets of two or more features, each from the bottom up.
    pub stacks: Vec<Vec<usize>>,
    /// For each feature, a number that is higher than those of the features beneath it.
    pub levels: Vec<usize>,
}

fn terrains_under(feature: &Object<Terrain>, terrains: &[&Object<Terrain>]) -> Vec<usize> {
    let made = places(terrains, |it| feature.turns_into.as_deref() == Some(&it.name));
    match feature.kind {
        TerrainType::Wonder if !made.is_empty() => made,
        TerrainType::Wonder if feature.occurs_on.is_empty() => places(terrains, |_| true),
        _ if feature.occurs_on.is_empty() => places(terrains, |it| it.kind == TerrainType::Land),
        _ => places(terrains, |it| lists(&feature.occurs_on, &it.name)),
    }
}

fn sorted(stack: &[usize]) -> Vec<usize> {
    let mut set = stack.to_vec();
    set.order();
    set
}

impl Stacking {
    pub fn new(
        terrains: &[&Object<Terrain>],
        features: &[&Object<Terrain>],
        findings: &mut Findings,
    ) -> Self {
        let mut stacking = Stacking {
            terrains: features.iter().map(|feature| terrains_under(feature, terrains)).collect(),
            stacks: Vec::new(),
            levels: vec![1; features.len()],
        };
        for stack in stacking.first_orders(features, findings) {
            if stacking.raise_levels(&stack) {
                stacking.stacks.push(stack);
            }
        }
        stacking
    }

    fn shared_terrains(&self, stack: &[usize]) -> impl Iterator<Item = usize> {
        let holds_all =
            move |terrain: &usize| stack.iter().all(|it| self.terrains[*it].contains(terrain));
        self.terrains[stack[0]].iter().copied().filter(holds_all)
    }

    /// Each set of features that can be stacked, in the first such order going by file order.
    fn first_orders(
        &self,
        features: &[&Object<Terrain>],
        findings: &mut Findings,
    ) -> Vec<Vec<usize>> {
        let stackable = places(features, |it| it.kind == TerrainType::Feature);
        let mut orders: Vec<Vec<usize>> = stackable.iter().map(|only| vec![*only]).collect();
        let mut stacks = Vec::new();
        while !orders.is_empty() {
            let (mut taller, mut sets, mut ends) =
                (Vec::new(), FxHashSet::default(), FxHashSet::default());
            for (below, &top) in
                orders.iter().flat_map(|it| stackable.iter().map(move |top| (it, top)))
            {
                let beneath = &features[below[below.len() - 1]].name;
                if below.contains(&top) || !lists(&features[top].occurs_on, beneath) {
                    continue;
                }
                let order = [below, &[top][..]].concat();
                if self.shared_terrains(&order).next().is_none()
                    || !ends.insert((sorted(&order), top))
                {
                    continue;
                }
                if sets.insert(sorted(&order)) {
                    if stacks.len() == MOST_STACKS {
                        let what = "features stack in too many ways; the rest count as illegal";
                        let place = features[top].name.span;
                        findings.push(Finding::over_limit(place, what, MOST_STACKS).survivable());
                        return stacks;
                    }
                    stacks.push(order.clone());
                }
                taller.push(order);
            }
            orders = taller;
        }
        stacks
    }

    /// Makes the levels rise through a stack as through those before it, if that can be done.
    fn raise_levels(&mut self, stack: &[usize]) -> bool {
        let mut levels = self.levels.clone();
        let steps =
            || self.stacks.iter().map(Vec::as_slice).chain([stack]).flat_map(|it| it.windows(2));
        // Without a circle, no chain is longer than the list of features.
        for _ in 0..=levels.len() {
            let mut is_settled = true;
            for step in steps() {
                if levels[step[1]] <= levels[step[0]] {
                    levels[step[1]] = levels[step[0]] + 1;
                    is_settled = false;
                }
            }
            if is_settled {
                self.levels = levels;
                return true;
            }
        }
        false
    }

    pub(super) fn grounds(&self, terrain_count: usize) -> Vec<Ground> {
        let mut grounds: Vec<Ground> =
            (0..terrain_count).map(|terrain| Ground { terrain, features: Vec::new() }).collect();
        let singles = (0..self.terrains.len()).map(|only| vec![only]);
        for stack in singles.chain(self.stacks.iter().cloned()) {
            let on = |terrain| Ground { terrain, features: stack.clone() };
            grounds.extend(self.shared_terrains(&stack).map(on));
        }
        grounds
    }
}

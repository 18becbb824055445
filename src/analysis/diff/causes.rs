//! What each edit does: on an ordinary tile, and once other bonuses compound it.

use indexmap::{IndexMap, IndexSet};

use super::differ::{Differ, Ground};
use super::edits::{Edit, Regions};
use super::needs::{premature, with_prerequisites};
use super::{Example, NEW, Restriction};
use crate::diagram::{Diagram, Provers, TooLarge};
use crate::limits;
use crate::model::{DefId, Scalar};

/// The work that one edit's range is worth. After a few failures, the rest get one quick try each.
const BUDGET: usize = limits::PROOF_BUDGET / 20;
const FAILURES: usize = 4;
/// How often an example is sought again, after one with a tech that lacks its prerequisites.
const ROUNDS: usize = 4;

pub struct Cause {
    pub edit: Edit,
    /// Empty if it changes nothing where no other edit applies.
    pub effects: Vec<Effect>,
}

pub struct Effect {
    pub pair: [DefId; 2],
    /// Where the edit applies, if a few words can say that.
    pub conditions: Vec<Restriction>,
    /// The simplest situation in which it changes the value.
    pub example: Example,
    /// The least and greatest change, unless that was too large to work out.
    pub range: Option<(Scalar, Scalar)>,
    /// Whether other edits apply wherever this one does, and so have a part in its figures.
    pub is_shared: bool,
}

#[derive(Default)]
pub struct Causes {
    effects: IndexMap<usize, Vec<Effect>>,
    failures: usize,
}

/// For each region, the part that no other covers.
fn own_parts(provers: &mut Provers, regions: &Regions) -> Regions {
    let (store, mut once, mut twice) = (provers.store(), Diagram::NO, Diagram::NO);
    for region in regions.values() {
        let overlap = store.and(once, *region);
        (once, twice) = (store.or(once, *region), store.or(twice, overlap));
    }
    regions.iter().map(|(edit, region)| (*edit, store.without(*region, twice))).collect()
}

impl Causes {
    /// Each edit is measured where no other applies, if there is such a place.
    pub fn add(&mut self, differ: &mut Differ, ground: &Ground, regions: &Regions) {
        let origin = vec![0; differ.space.defaults.len()];
        let occurs = |differ: &Differ, set: Diagram| {
            differ.proofs.store().find([ground.allowed, set], &origin).is_some()
        };
        let mut live = regions.clone();
        live.retain(|_, region| occurs(differ, *region));
        let mut waiting: IndexSet<usize> = live.keys().copied().collect();
        // An edit that proves harmless is out of the others' way in the second round.
        for is_last in [false, true] {
            let own = differ.proofs.keep(|provers| own_parts(provers, &live)).unwrap_or_default();
            for edit in waiting.clone() {
                let alone = own.get(&edit).copied().filter(|part| occurs(differ, *part));
                if alone.is_none() && !is_last {
                    continue;
                }
                waiting.shift_remove(&edit);
                let effect = self.effect(differ, ground, regions[&edit], alone);
                if effect.is_none() {
                    live.shift_remove(&edit);
                }
                self.effects.entry(edit).or_default().extend(effect);
            }
            if waiting.is_empty() {
                return;
            }
        }
    }

    /// The simplest example in a set, and the range of the change there.
    fn measure(
        &mut self,
        differ: &mut Differ,
        ground: &Ground,
        within: Diagram,
    ) -> Option<(Example, Option<(Scalar, Scalar)>)> {
        let budget = if self.failures < FAILURES { BUDGET } else { limits::PART_BUDGET };
        Some(match differ.tally(ground, within, budget) {
            Ok(tally) => (
                tally.simplest?,
                tally.extremes.map(|[least, greatest]| (least.change(), greatest.change())),
            ),
            Err(TooLarge) => {
                self.failures += 1;
                (differ.witness(ground, within, None)?, None)
            }
        })
    }

    fn effect(
        &mut self,
        differ: &mut Differ,
        ground: &Ground,
        region: Diagram,
        alone: Option<Diagram>,
    ) -> Option<Effect> {
        let (space, mut within) = (differ.space, alone.unwrap_or(region));
        let (mut example, mut range) = self.measure(differ, ground, within)?;
        for _ in 0..ROUNDS {
            let early = premature(space.sides[NEW].program, &example.situation);
            if early.is_empty() {
                break;
            }
            let Ok(real) =
                differ.proofs.keep(|provers| with_prerequisites(provers, space, within, &early))
            else {
                break;
            };
            within = real;
            (example, range) = self.measure(differ, ground, within)?;
        }
        let mut bounds = differ.proofs.store().bounds(region);
        if differ.proofs.try_within(limits::PART_BUDGET, &[], |provers, _| {
            provers.store().region(&bounds) == region
        }) != Ok(true)
        {
            bounds.clear();
        }
        let mut conditions: Vec<Restriction> = bounds
            .iter()
            .map(|(level, admitted)| space.restriction(*level, admitted, None))
            .collect();
        let (new, per) =
            (space.sides[NEW].program, space.sides[NEW].program[ground.pair[NEW]].per());
        conditions
            .sort_by_key(|one| (one.side == NEW && Some(new[one.slot].input) == per, one.slot));
        Some(Effect { pair: ground.pair, conditions, example, range, is_shared: alone.is_none() })
    }

    /// In the order of the results that they change first, and then nearest to ordinary play first.
    pub fn finish(self, edits: &IndexSet<Edit>, pairs: &[[DefId; 2]]) -> Vec<Cause> {
        let cause =
            |(edit, effects): (usize, Vec<Effect>)| Cause { edit: edits[edit].clone(), effects };
        let mut causes: Vec<Cause> = self.effects.into_iter().map(cause).collect();
        causes.sort_by_key(|cause| {
            let first = cause.effects.first();
            first.map(|effect| {
                (pairs.iter().position(|pair| *pair == effect.pair), effect.example.distance)
            })
        });
        causes
    }
}

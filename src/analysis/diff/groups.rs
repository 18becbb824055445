//! Describes a set of situations as a few groups, each named by the inputs that matter.
//!
//! The situation nearest the defaults is taken as a seed: whatever it sets is a cause. Each input is
//! then widened as far as the change keeps its direction, and the group is measured exactly. This
//! repeats on what is left. Groups may overlap, and may hold unchanged situations; they say how many.

use indexmap::IndexMap;
use num_bigint::BigUint;

use super::space::Space;
use super::{Example, Legality, NEW, OLD, Restriction, Summary};
use crate::diagram::{Diagram, Point, Region, Store};
use crate::limits;
use crate::model::{DefId, InputId, InputType, Scalar, Type};
use crate::sorting::{Sort, ordered};

pub struct Group {
    /// What its situations have in common, one for each input.
    pub conditions: Vec<Restriction>,
    /// How many of the situations that meet the conditions are in the set, and how many there are.
    pub count: BigUint,
    pub size: BigUint,
    pub change: Option<Change>,
}

/// Each amount is a difference, or for a value that is not a number, the new value.
#[derive(Clone)]
pub struct Change {
    /// The change in the group's simplest situation.
    pub usual: Scalar,
    pub example: Example,
    /// The single settings that make it another, with the change that they make.
    pub exceptions: Vec<(Restriction, Scalar)>,
    /// For numbers, the least and the greatest change.
    pub range: Option<(Scalar, Scalar)>,
}

/// How a value changed. `change` is the difference, or for other types one more than the new value.
/// It is 0 wherever nothing changed.
pub struct Measure {
    pub pair: [DefId; 2],
    pub ty: Type,
    pub change: Diagram,
}

pub struct Summariser<'a> {
    pub store: &'a mut Store,
    pub space: &'a Space<'a>,
    /// The situations that count at all.
    pub universe: Diagram,
    pub counted: &'a [bool],
    pub per: Option<InputId>,
}

/// A group before it is measured.
struct Found {
    region: Region,
    change: Option<Change>,
    distance: u32,
}

impl Summariser<'_> {
    fn is_per(&self, level: usize) -> bool {
        let slot = self.space.layouts[NEW].levels[level].slot;
        slot.is_some_and(|slot| Some(self.space.sides[NEW].program[slot].input) == self.per)
    }

    fn is_range(&self, level: usize) -> bool {
        matches!(self.space.input_type(level), InputType::Range(..))
    }

    /// Where a level's input is declared: the new side's first.
    fn rank(&self, level: usize) -> impl Ord + use<> {
        let (side, slot) = self.space.slot(level);
        (side == OLD, slot)
    }

    fn simplest(&self, set: Diagram) -> Option<Point> {
        self.store.nearest(set, &self.space.defaults)
    }

    /// The least and greatest change of a number within a set.
    fn range(&mut self, set: Diagram, measure: &Measure) -> Option<(Scalar, Scalar)> {
        if measure.ty != Type::Number {
            return None;
        }
        let changes = self.store.choose(set, measure.change, Diagram::NO);
        let changes = self
            .store
            .values(changes)
            .into_iter()
            .filter(|change| *change != Scalar::ZERO && !change.is_fault());
        Some((changes.clone().min_by(Scalar::compare)?, changes.max_by(Scalar::compare)?))
    }

    pub fn extremes(&mut self, measure: &Measure) -> Option<[Example; 2]> {
        let [least, greatest] =
            <[Scalar; 2]>::from(self.range(Diagram::YES, measure)?).map(|extreme| {
                let there = self.store.filter(measure.change, |change| change == extreme);
                Some(self.space.example(measure.pair, &self.simplest(there)?))
            });
        Some([least?, greatest?])
    }

    pub fn count(&self, set: Diagram) -> Summary {
        let count = self.store.count(set, self.counted);
        Summary { count: Some(count.clone()), groups: Vec::new(), ungrouped: count }
    }

    /// The parts of the universe that only the new side admits, and only the old.
    pub fn moved(&mut self, [old, new]: [Diagram; 2], with_groups: bool) -> Legality {
        let whole = self.universe;
        let [now_legal, now_illegal] = [(new, old), (old, new)].map(|(admits, refuses)| {
            self.universe = self.store.and(whole, admits);
            let only = self.store.without(self.universe, refuses);
            if with_groups && only != Diagram::NO {
                self.summarise(only, None)
            } else {
                self.count(only)
            }
        });
        Legality { now_legal, now_illegal }
    }

    pub fn summarise(&mut self, set: Diagram, measure: Option<&Measure>) -> Summary {
        let mut levels: Vec<usize> = [set, self.universe]
            .into_iter()
            .chain(measure.map(|measure| measure.change))
            .flat_map(|diagram| self.store.support(diagram))
            .collect();
        levels.order_by_key(|level| (self.is_range(*level), self.rank(*level)));
        levels.dedup();
        let mut alike: IndexMap<Scalar, Diagram> = IndexMap::new();
        let mut found: Vec<Found> = Vec::new();
        let mut left = set;
        // The counts are exact by now, so running out of room only shortens the description.
        for _ in 0..limits::CHANGE_GROUPS {
            let Some(seed) = self.simplest(left).filter(|_| self.store.has_room()) else { break };
            let direction = |change: Scalar| match measure {
                Some(Measure { ty: Type::Number, .. }) => Scalar::whole(change.signum()),
                _ => change,
            };
            let like_seed = measure.map_or(set, |measure| {
                let wanted = direction(self.store.at(measure.change, &seed));
                *alike.entry(wanted).or_insert_with(|| {
                    let same =
                        self.store.filter(measure.change, |change| direction(change) == wanted);
                    self.store.and(set, same)
                })
            });
            let mut inside = self.widen(&seed, like_seed, &levels);
            let mut members = self.store.and(inside, set);
            // A group that mostly repeats earlier ones is cut down to what it adds.
            let added = self.store.and(inside, left);
            if measure.is_some()
                && self.store.count(added, self.counted) * 2_u8
                    < self.store.count(members, self.counted)
            {
                let fresh = self.store.and(like_seed, left);
                inside = self.widen(&seed, fresh, &levels);
                members = self.store.and(inside, set);
            }
            left = self.store.without(left, inside);
            let region = self.tightened(members);
            let change =
                measure.map(|measure| self.change(&seed, &region, members, measure, &levels));
            self.merge(&mut found, Found { region, change, distance: self.space.distance(&seed) });
        }
        let mut groups: Vec<(u32, Group)> =
            found.into_iter().map(|found| (found.distance, self.group(found, set))).collect();
        groups.order_by(|(near, one), (far, other)| {
            near.cmp(far).then_with(|| other.count.cmp(&one.count))
        });
        Summary {
            count: Some(self.store.count(set, self.counted)),
            groups: groups.into_iter().map(|(_, group)| group).collect(),
            ungrouped: self.store.count(left, self.counted),
        }
    }

    /// The region around a seed in which, one input at a time, the situations stay in `target`.
    fn widen(&mut self, seed: &[u32], target: Diagram, levels: &[usize]) -> Diagram {
        let defaults = &self.space.defaults;
        let mut core: Region =
            ordered(levels.iter().map(|level| (*level, self.store.only(*level, seed[*level]))));
        let mut region = Region::new();
        for &level in levels {
            // A wide range nearly always has some far value that hides a change, which is no cause of it.
            if self.is_range(level) && defaults[level] == Some(seed[level]) {
                continue;
            }
            let Some(mut values) = core.remove(&level) else { continue };
            let others = self.store.region(&core);
            let nearby = self.store.and(others, self.universe);
            let misses = self.store.without(nearby, target);
            let is_per = self.is_per(level);
            if !is_per && misses != Diagram::NO {
                let [occurs, missed] =
                    [nearby, misses].map(|set| self.store.bounds(set).remove(&level));
                for (index, admitted) in values.iter_mut().enumerate() {
                    *admitted |= occurs.as_ref().is_none_or(|occurs| occurs[index])
                        && missed.as_ref().is_some_and(|missed| !missed[index]);
                }
            }
            if is_per || misses != Diagram::NO {
                region.insert(level, values.clone());
            }
            core.insert(level, values);
        }
        self.store.region(&region)
    }

    /// The smallest region around a set, without the limits that follow from the others.
    fn tightened(&mut self, members: Diagram) -> Region {
        let mut region = self.store.bounds(members);
        let within = |this: &mut Self, region: &Region| {
            let inside = this.store.region(region);
            this.store.and(inside, this.universe)
        };
        let whole = within(self, &region);
        let mut levels: Vec<usize> = region.keys().copied().collect();
        // The longest lists are the first to go.
        levels.order_by_key(|level| {
            (std::cmp::Reverse(region[level].iter().filter(|on| **on).count()), self.rank(*level))
        });
        for level in levels {
            let values = region.remove(&level);
            if within(self, &region) != whole {
                region.extend(values.map(|values| (level, values)));
            }
        }
        region
    }

    fn change(
        &mut self,
        seed: &[u32],
        region: &Region,
        members: Diagram,
        measure: &Measure,
        levels: &[usize],
    ) -> Change {
        let usual = self.store.at(measure.change, seed);
        let amount = |change: Scalar| {
            if measure.ty == Type::Number { change } else { change.minus(Scalar::ONE) }
        };
        let mut exceptions: Vec<(Restriction, Scalar)> = Vec::new();
        let mut point = seed.to_vec();
        for &level in levels {
            let mut by_change: IndexMap<Scalar, Vec<bool>> = IndexMap::new();
            let size = self.space.layouts[NEW].levels[level].values.size();
            for value in (0..size)
                .filter(|value| region.get(&level).is_none_or(|admitted| admitted[*value as usize]))
            {
                point[level] = value;
                let change = self.store.at(measure.change, &point);
                if change != usual
                    && change != Scalar::ZERO
                    && self.store.at(self.universe, &point) == Scalar::ONE
                {
                    by_change.entry(change).or_insert_with(|| vec![false; size as usize])
                        [value as usize] = true;
                }
            }
            point[level] = seed[level];
            exceptions.extend(by_change.into_iter().map(|(change, values)| {
                (self.space.restriction(level, &values, None), amount(change))
            }));
        }
        // A single setting says the most in the least room, and a range's far values the least.
        exceptions.order_by_key(|(setting, _)| {
            let program = self.space.sides[setting.side].program;
            (
                matches!(program[program[setting.slot].input].ty, InputType::Range(..)),
                setting.values.len() > 1,
            )
        });
        Change {
            usual: amount(usual),
            example: self.space.example(measure.pair, seed),
            exceptions,
            range: self.range(members, measure),
        }
    }

    /// Adds a group, or joins it to one that says the same of other values of one input.
    fn merge(&self, found: &mut Vec<Found>, new: Found) {
        fn wording(found: &Found) -> Option<(Scalar, &[(Restriction, Scalar)])> {
            found.change.as_ref().map(|change| (change.usual, &change.exceptions[..]))
        }
        for old in found
            .iter_mut()
            .filter(|old| wording(old) == wording(&new) && old.region.keys().eq(new.region.keys()))
        {
            let mut differing =
                old.region.iter_mut().zip(new.region.values()).filter(|((_, old), new)| old != new);
            let (Some(((level, values), more)), None) = (differing.next(), differing.next()) else {
                continue;
            };
            values.iter_mut().zip(more).for_each(|(admitted, more)| *admitted |= more);
            if !values.contains(&false) {
                let level = *level;
                old.region.remove(&level);
            }
            if let (
                Some(Change { range: Some((least, greatest)), .. }),
                Some(Change { range: Some((low, high)), .. }),
            ) = (&mut old.change, &new.change)
            {
                (*least, *greatest) = (
                    std::cmp::min_by(*least, *low, Scalar::compare),
                    std::cmp::max_by(*greatest, *high, Scalar::compare),
                );
            }
            return;
        }
        found.push(new);
    }

    fn group(&mut self, mut found: Found, set: Diagram) -> Group {
        let inside = self.store.region(&found.region);
        let [count, size] = [set, self.universe].map(|set| {
            let part = self.store.and(inside, set);
            self.store.count(part, self.counted)
        });
        let mut levels: Vec<usize> = found.region.keys().copied().collect();
        levels.order_by_key(|level| (self.is_per(*level), self.rank(*level)));
        // Only the first condition leans on the others, or two could each rely on the other's words.
        let possible = levels.first().and_then(|first| {
            let mut rest = found.region.clone();
            rest.remove(first);
            let rest = self.store.region(&rest);
            let nearby = self.store.and(rest, self.universe);
            self.store.bounds(nearby).remove(first)
        });
        let phrase = |(index, level): (usize, &usize)| {
            self.space.restriction(
                *level,
                &found.region[level],
                possible.as_deref().filter(|_| index == 0),
            )
        };
        let conditions = levels.iter().enumerate().map(phrase).collect();
        Group { conditions, count, size, change: found.change.take() }
    }
}

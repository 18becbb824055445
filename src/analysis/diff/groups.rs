//! Describes a set of situations as a few groups, each named by the inputs that matter.
//!
//! The situation nearest the defaults is taken as a seed: whatever it sets is a cause. Each input is
//! then widened as far as the change keeps its direction, and the group is measured exactly. This
//! repeats on what is left. Groups may overlap, and may hold unchanged situations; they say how many.

use indexmap::IndexMap;
use num_bigint::BigUint;

use super::phrases::describe_values;
use super::{Example, Summary};
use crate::diagram::{Diagram, Layout, Point, Region, Store};
use crate::limits;
use crate::model::{InputId, InputType, Program, Scalar, Type};

pub struct Group {
    /// What its situations have in common, one phrase for each input.
    pub conditions: Vec<String>,
    /// How many of the situations that meet the conditions are in the set, and how many there are.
    pub count: BigUint,
    pub size: BigUint,
    pub change: Option<Change>,
}

#[derive(Clone)]
pub struct Change {
    /// The change in the group's simplest situation, such as `+1`.
    pub usual: String,
    pub example: Example,
    /// The single settings that make it another, with the change that they make.
    pub exceptions: Vec<(String, String)>,
    /// For numbers, the least and the greatest change.
    pub range: Option<(Scalar, Scalar)>,
}

/// How a value changed. `change` is the difference, or for other types one more than the new value.
pub struct Measure {
    pub ty: Type,
    pub change: Diagram,
    pub values: [Diagram; 2],
}

pub struct Summariser<'a> {
    pub store: &'a mut Store,
    pub program: &'a Program,
    pub layout: &'a Layout,
    /// The situations that count at all.
    pub universe: Diagram,
    pub counted: &'a [bool],
    pub per: Option<InputId>,
    /// The inputs that the user fixed.
    pub given: Vec<InputId>,
}

/// A group before it is put into words.
struct Found {
    region: Region,
    change: Option<Change>,
}

impl Summariser<'_> {
    fn input_at(&self, level: usize) -> InputId {
        self.program[self.layout.levels[level].0].input
    }

    fn is_range(&self, level: usize) -> bool {
        matches!(self.program[self.input_at(level)].ty, InputType::Range(..))
    }

    fn simplest(&self, set: Diagram) -> Option<Point> {
        self.store.nearest(set, &self.layout.defaults(self.program))
    }

    fn example(&self, point: &[u32], measure: &Measure) -> Example {
        let shown: Vec<InputId> = (0..self.counted.len())
            .filter(|level| self.counted[*level])
            .map(|level| self.input_at(level))
            .chain(self.given.clone())
            .collect();
        let [old, new] = measure.values.map(|values| self.store.at(values, point));
        Example { settings: self.program.describe(&self.layout.situation(point), &shown), old, new }
    }

    /// The least and greatest change within a set of changed situations.
    fn range(&mut self, set: Diagram, measure: &Measure) -> Option<(Scalar, Scalar)> {
        let changes = self.store.choose(set, measure.change, Diagram::NO);
        let changes = self
            .store
            .values(changes)
            .into_iter()
            .filter(|change| *change != Scalar::ZERO && !change.is_fault());
        Some((changes.clone().min_by(Scalar::compare)?, changes.max_by(Scalar::compare)?))
    }

    /// The largest gain and the largest loss.
    pub fn extremes(&mut self, changed: Diagram, measure: &Measure) -> [Option<Example>; 2] {
        let Some((least, greatest)) = self.range(changed, measure) else { return [None, None] };
        [(greatest, 1), (least, -1)].map(|(extreme, sign)| {
            let there = self
                .store
                .filter(measure.change, |change| change == extreme && change.signum() == sign);
            let there = self.store.and(changed, there);
            Some(self.example(&self.simplest(there)?, measure))
        })
    }

    pub fn summarise(&mut self, set: Diagram, measure: Option<&Measure>) -> Summary {
        let mut levels: Vec<usize> = [set, self.universe]
            .into_iter()
            .chain(measure.map(|measure| measure.change))
            .flat_map(|diagram| self.store.support(diagram))
            .collect();
        levels.sort_by_key(|level| (self.is_range(*level), self.layout.levels[*level].0));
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
            self.merge(&mut found, Found { region, change });
        }
        let mut groups: Vec<Group> =
            found.into_iter().map(|found| self.group(found, set)).collect();
        groups.sort_by(|one, other| other.count.cmp(&one.count));
        Summary {
            count: self.store.count(set, self.counted),
            groups,
            ungrouped: self.store.count(left, self.counted),
        }
    }

    /// The region around a seed in which, one input at a time, the situations stay in `target`.
    fn widen(&mut self, seed: &[u32], target: Diagram, levels: &[usize]) -> Diagram {
        let defaults = self.layout.defaults(self.program);
        let mut core: Region =
            levels.iter().map(|level| (*level, self.store.only(*level, seed[*level]))).collect();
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
            let is_per = self.per == Some(self.input_at(level));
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
        levels.sort_by_key(|level| {
            (
                std::cmp::Reverse(region[level].iter().filter(|on| **on).count()),
                self.layout.levels[*level].0,
            )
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
        let mut exceptions: Vec<(String, String)> = Vec::new();
        let mut point = seed.to_vec();
        for &level in levels {
            let mut by_change: IndexMap<Scalar, Vec<bool>> = IndexMap::new();
            let size = self.layout.levels[level].1.size();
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
                (self.phrase(level, &values, None), self.show(change, measure))
            }));
        }
        // A single setting says the most in the least room, and a range's far values the least.
        exceptions.sort_by_key(|(phrase, _)| {
            (
                phrase.contains(|c: char| c.is_ascii_digit()),
                phrase.contains(['/', ' ']),
                phrase.len(),
            )
        });
        let range = if measure.ty == Type::Number { self.range(members, measure) } else { None };
        Change {
            usual: self.show(usual, measure),
            example: self.example(seed, measure),
            exceptions,
            range,
        }
    }

    fn show(&self, change: Scalar, measure: &Measure) -> String {
        match measure.ty {
            Type::Number => change.signed(),
            ty => format!("now {}", self.program.show(ty, change.minus(Scalar::ONE))),
        }
    }

    /// Values that are not `possible` may be counted in or out, whichever reads better.
    fn phrase(&self, level: usize, admitted: &[bool], possible: Option<&[bool]>) -> String {
        let (slot, values) = &self.layout.levels[level];
        let pick = |wanted: &dyn Fn(usize) -> bool| -> Vec<i32> {
            (0..admitted.len())
                .filter(|index| wanted(*index))
                .map(|index| values.get(index as u32))
                .collect()
        };
        let others = Some(pick(&|index| {
            !admitted[index] && possible.is_none_or(|possible| possible[index])
        }))
        .filter(|others| !others.is_empty())
        .unwrap_or_else(|| pick(&|index| !admitted[index]));
        describe_values(self.program, *slot, &pick(&|index| admitted[index]), &others)
    }

    /// Adds a group, or joins it to one that says the same of other values of one input.
    fn merge(&self, found: &mut Vec<Found>, new: Found) {
        fn wording(found: &Found) -> Option<(&String, &Vec<(String, String)>)> {
            found.change.as_ref().map(|change| (&change.usual, &change.exceptions))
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
            if let Some(level) = (!values.contains(&false)).then_some(*level) {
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
        levels.sort_by_key(|level| {
            (self.per == Some(self.input_at(*level)), self.layout.levels[*level].0)
        });
        // Only the first condition leans on the others, or two could each rely on the other's words.
        let possible = levels.first().and_then(|first| {
            let mut rest = found.region.clone();
            rest.remove(first);
            let rest = self.store.region(&rest);
            let nearby = self.store.and(rest, self.universe);
            self.store.bounds(nearby).remove(first)
        });
        let phrase = |(index, level): (usize, &usize)| {
            self.phrase(*level, &found.region[level], possible.as_deref().filter(|_| index == 0))
        };
        let conditions = levels.iter().enumerate().map(phrase).collect();
        Group { conditions, count, size, change: found.change.take() }
    }
}

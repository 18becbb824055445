//! Builds both sides' diagrams in one part of the situations, and measures where they differ.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::groups::{Measure, Summariser};
use super::space::Space;
use super::{Example, Faulty, Legality, NEW, OLD, Summary};
use crate::diagram::{Diagram, Provers};
use crate::model::{DefId, ExprId, Operator, Role, Scalar, Type};

/// What is asked of one pair of results.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub space: &'a Space<'a>,
    pub pair: [DefId; 2],
    /// The levels that its situations are counted over.
    pub counted: &'a [bool],
    /// Where both sides have a value, if that is known beforehand. If not, each part finds out.
    pub universe: Option<Diagram>,
}

/// The measures of some parts together.
#[derive(Default)]
pub struct Tally {
    pub valued: BigUint,
    pub changed: Summary,
    pub simplest: Option<Example>,
    /// The least and the greatest change of a number.
    pub extremes: Option<[Example; 2]>,
    pub legality: Legality,
    pub faults: Vec<Faulty>,
}

impl Tally {
    pub fn add(&mut self, mut part: Tally) {
        self.valued += part.valued;
        self.changed.add(part.changed);
        self.legality.now_legal.add(part.legality.now_legal);
        self.legality.now_illegal.add(part.legality.now_illegal);
        self.simplest =
            self.simplest.take().into_iter().chain(part.simplest).min_by_key(|one| one.distance);
        self.extremes = match (self.extremes.take(), part.extremes) {
            (Some([least, greatest]), Some([low, high])) => {
                let further = |one: Example, other: Example, way: Ordering| {
                    let order = other.change().compare(&one.change());
                    if order == way || (order.is_eq() && other.distance < one.distance) {
                        other
                    } else {
                        one
                    }
                };
                Some([
                    further(least, low, Ordering::Less),
                    further(greatest, high, Ordering::Greater),
                ])
            }
            (one, other) => one.or(other),
        };
        part.faults.retain(|fault| self.faults.iter().all(|known| known.side != fault.side));
        self.faults.extend(part.faults);
    }
}

impl Question<'_> {
    /// Both sides' values. A member is given the new side's number for its name, or one before them all.
    pub fn values(&self, provers: &mut Provers) -> [Diagram; 2] {
        let (programs, pair) = (self.space.programs(), self.pair);
        let [old, new] = [OLD, NEW].map(|side| provers.side(side).definition(pair[side]));
        let (Type::Member { kind, .. }, Type::Member { kind: new_kind, .. }) =
            (programs[OLD][pair[OLD]].ty, programs[NEW][pair[NEW]].ty)
        else {
            return [old, new];
        };
        let renumbered = |value: Scalar| {
            let member = match programs[OLD][kind].member_name(value.index()) {
                "none" => Some(programs[NEW][new_kind].none),
                name => programs[NEW].member_named(new_kind, name),
            };
            Scalar::whole(member.map_or(-1, i64::from))
        };
        [
            provers
                .store()
                .map(old, |value| if value.is_fault() { value } else { renumbered(value) }),
            new,
        ]
    }

    pub fn summariser<'s>(&'s self, provers: &'s mut Provers, universe: Diagram) -> Summariser<'s> {
        let per = self.space.sides[NEW].program[self.pair[NEW]].per();
        Summariser {
            store: provers.store(),
            space: self.space,
            universe,
            counted: self.counted,
            per,
        }
    }

    /// Groups are made only if the part is all that is being compared.
    pub fn tally(&self, provers: &mut Provers, part: Diagram, with_groups: bool) -> Tally {
        let values = self.values(provers);
        let mut tally = Tally::default();
        let mut valued = part;
        if self.universe.is_none() {
            for values in values {
                let has_value = provers.store().filter(values, |value| !value.is_fault());
                valued = provers.store().and(valued, has_value);
            }
            tally.valued = provers.store().count(valued, self.counted);
            tally.faults = [OLD, NEW]
                .into_iter()
                .filter_map(|side| self.fault(provers, side, values[side], part))
                .collect();
            // Where an action is available is compared on its own.
            if self.space.sides[NEW].program[self.pair[NEW]].role != Role::ActionPart {
                let admitted = values
                    .map(|values| provers.store().filter(values, |value| !value.is_refusal()));
                tally.legality = self.summariser(provers, part).moved(admitted, with_groups);
            }
        }
        let differences = provers.store().differences(values[OLD], values[NEW]);
        let changed = provers.store().and(valued, differences);
        let Some(simplest) = provers.store().nearest(changed, &self.space.defaults) else {
            return tally;
        };
        tally.simplest = Some(self.space.example(self.pair, &simplest));
        let ty = self.space.sides[NEW].program[self.pair[NEW]].ty;
        let change = match ty {
            Type::Number => provers.store().combine(
                ExprId::NOWHERE,
                Operator::Subtract,
                values[NEW],
                values[OLD],
            ),
            _ => provers.store().combine(ExprId::NOWHERE, Operator::Add, values[NEW], Diagram::YES),
        };
        let measure = Measure {
            pair: self.pair,
            ty,
            change: provers.store().choose(changed, change, Diagram::NO),
        };
        let mut summariser = self.summariser(provers, self.universe.unwrap_or(valued));
        tally.extremes = summariser.extremes(&measure);
        tally.changed = if with_groups {
            summariser.summarise(changed, Some(&measure))
        } else {
            summariser.count(changed)
        };
        tally
    }

    /// The simplest situation in which a side divides by zero or overflows.
    fn fault(
        &self,
        provers: &mut Provers,
        side: usize,
        values: Diagram,
        part: Diagram,
    ) -> Option<Faulty> {
        let store = provers.store();
        let faulty = store.filter(values, |value| value.is_fault() && !value.is_refusal());
        let faulty = store.and(part, faulty);
        let point = store.nearest(faulty, &self.space.defaults)?;
        let situation = self.space.layouts[side].situation(&point);
        Some(Faulty { side, fault: store.at(values, &point).fault()?, situation })
    }
}

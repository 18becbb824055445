//! Fits what a point of colony bonus is worth.
//!
//! The engine adds the bonus at a fixed index. Dividing before that and multiplying after it
//! changes its slope, and an offset decides which way the fractions fall. The terrain, the resource
//! and the father each have a slope of their own, and the three multiply.

use std::collections::BTreeMap;

use super::affine::scales;
use super::neutral::{Ground, Neutral};
use super::{WorkerGroup, indexes};
use crate::formats::freecol::emit::effect::Step;
use crate::sorting::Sort;

/// A slope this many times smaller all but removes a bonus. A resource's can bring it back.
const DAMPING: f64 = 16.0;
const OFFSETS: [f64; 8] = [0.0, 0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875];
/// Each slope is fitted again this many times, given the others.
const SWEEPS: usize = 2;

/// It divides, adds and multiplies. The indexes are still to be given.
#[derive(Clone, Copy, PartialEq)]
pub struct Slope([Step; 3]);

impl Slope {
    fn new(factor: f64, offset: f64) -> Slope {
        Slope([Step::scaling(0, 1.0 / factor), Step::adding(0, offset), Step::scaling(0, factor)])
    }

    pub fn steps(self, indexes: [i64; 3]) -> impl Iterator<Item = Step> {
        self.0.into_iter().zip(indexes).map(|(step, index)| Step { index, ..step })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Terrain(usize),
    Resource(usize),
    Father,
}

impl Holder {
    pub fn indexes(self) -> [i64; 3] {
        match self {
            Holder::Terrain(_) => indexes::TERRAIN_SLOPE,
            Holder::Resource(_) => indexes::RESOURCE_SLOPE,
            Holder::Father => indexes::FATHER_SLOPE,
        }
    }
}

/// Those that are not plain.
pub type Slopes = BTreeMap<Holder, Slope>;

/// Points that are alike from here on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Sample {
    /// In the order in which they divide. The last is the terrain.
    holders: Vec<Holder>,
    value_bits: u32,
    /// As the engine enlarges it.
    bonus: i32,
    figure: i32,
}

impl Sample {
    fn is_right(&self, slopes: &[Slope]) -> bool {
        let mut value = f32::from_bits(self.value_bits);
        for slope in slopes {
            value = slope.0[0].apply(value);
        }
        for slope in slopes {
            value = slope.0[1].apply(value);
        }
        value += self.bonus as f32;
        for slope in slopes.iter().rev() {
            value = slope.0[2].apply(value);
        }
        (value as i32).max(0) == self.figure
    }
}

fn samples(ground: &Ground, group: &WorkerGroup, neutral: &Neutral) -> BTreeMap<Sample, u32> {
    let (mut samples, mut values) = (BTreeMap::new(), BTreeMap::new());
    for point in &group.points {
        let tile = (point.terrain, point.resource, point.sizes, point.has_father);
        let value = *values.entry(tile).or_insert_with(|| neutral.value(ground, point));
        let Some(value) = value else { continue };
        let factor = point.resource.map_or(1, |it| neutral.resources[it].factor as i32);
        let enlarged = point.bonus * factor * if group.is_specialist { 2 } else { 1 };
        let holders = [
            point.has_father.then_some(Holder::Father),
            point.resource.map(Holder::Resource),
            Some(Holder::Terrain(point.terrain)),
        ];
        let sample = Sample {
            holders: holders.into_iter().flatten().collect(),
            value_bits: value.to_bits(),
            bonus: point.bonus.max(enlarged),
            figure: point.figure,
        };
        *samples.entry(sample).or_default() += point.weight;
    }
    samples
}

/// The first candidate that errs least, in place of a holder's slope.
fn best(
    holder: Holder,
    samples: &[(&Sample, u32)],
    slopes: &Slopes,
    candidates: &[Slope],
) -> Slope {
    let plain = Slope::new(1.0, 0.0);
    let of = |holder: &Holder| slopes.get(holder).copied().unwrap_or(plain);
    let mut chains: Vec<Vec<Slope>> =
        samples.iter().map(|(sample, _)| sample.holders.iter().map(of).collect()).collect();
    let (mut best, mut least) = (plain, u32::MAX);
    // One that is in use already makes for fewer modifiers.
    for candidate in [of(&holder), plain].iter().chain(slopes.values()).chain(candidates) {
        let mut error = 0;
        for ((sample, weight), chain) in samples.iter().zip(&mut chains) {
            if let Some(place) = sample.holders.iter().position(|other| *other == holder) {
                chain[place] = *candidate;
            }
            error += if sample.is_right(chain) { 0 } else { *weight };
            if error >= least {
                break;
            }
        }
        if error < least {
            (best, least) = (*candidate, error);
        }
        if least == 0 {
            break;
        }
    }
    best
}

pub fn fit(ground: &Ground, group: &WorkerGroup, neutral: &Neutral) -> Slopes {
    let samples = samples(ground, group, neutral);
    let damped = [1.0 / DAMPING, 1.0 / (DAMPING * DAMPING), 1.0 / (4.0 * DAMPING)];
    let restored = scales().map(|scale| scale * DAMPING);
    let factors: Vec<f64> = damped.into_iter().chain(scales()).chain(restored).collect();
    let candidates =
        OFFSETS.iter().flat_map(|offset| factors.iter().map(|it| Slope::new(*it, *offset)));
    let candidates: Vec<Slope> = candidates.collect();
    let mut holders: Vec<Holder> = samples.keys().flat_map(|it| it.holders.clone()).collect();
    // A terrain that gives nothing without a resource takes what that resource leaves it.
    let is_alone = |holder: &Holder| samples.keys().any(|sample| sample.holders == [*holder]);
    let turn = |holder: &Holder| match holder {
        Holder::Terrain(_) if is_alone(holder) => 0,
        Holder::Resource(_) => 1,
        Holder::Terrain(_) => 2,
        Holder::Father => 3,
    };
    holders.order();
    holders.dedup();
    holders.order_by_key(turn);
    let mut slopes = Slopes::new();
    for sweep in 0..=SWEEPS {
        let before = slopes.clone();
        for (place, holder) in holders.iter().enumerate() {
            let held = samples.iter().filter(|(sample, _)| sample.holders.contains(holder));
            let mut held: Vec<(&Sample, u32)> =
                held.map(|(sample, weight)| (sample, *weight)).collect();
            // At first each answers only for the points that have no holder still to be fitted.
            if sweep == 0 {
                let waiting = &holders[place + 1..];
                held.retain(|(sample, _)| sample.holders.iter().all(|it| !waiting.contains(it)));
            }
            let slope = best(*holder, &held, &slopes, &candidates);
            slopes.insert(*holder, slope);
            slopes.retain(|_, slope| *slope != Slope::new(1.0, 0.0));
        }
        if sweep > 0 && slopes == before {
            break;
        }
    }
    slopes
}

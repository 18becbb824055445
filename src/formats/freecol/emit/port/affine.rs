//! A scale and a shift, fitted to figures.

use std::collections::BTreeMap;

use crate::formats::freecol::emit::effect::Step;
use crate::sorting::Sort;

/// Scales are tried in eighths, up to this many.
const EIGHTHS: i32 = 48;

/// The first of the most frequent.
pub fn commonest<T: PartialEq + Copy>(all: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for one in all {
        match counts.iter_mut().find(|(known, _)| *known == one) {
            Some((_, count)) => *count += 1,
            None => counts.push((one, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(one, _)| one)
}

/// Every positive scale, the plainest first.
pub fn scales() -> impl Iterator<Item = f64> {
    let mut eighths: Vec<i32> = (1..=EIGHTHS).collect();
    eighths.order_by_key(|count| 3 - count.trailing_zeros().min(3));
    eighths.into_iter().map(|count| f64::from(count) / 8.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub scale: f64,
    pub shift: f64,
}

/// A value, the figure that it should become, and how much that matters.
pub struct Pair {
    pub from: f32,
    pub to: i32,
    pub weight: u32,
}

impl Affine {
    pub const IDENTITY: Affine = Affine { scale: 1.0, shift: 0.0 };

    /// The plainest of those that get the most weight right.
    pub fn fit(pairs: impl IntoIterator<Item = Pair>) -> Affine {
        let mut weights = BTreeMap::<(u32, i32), u32>::new();
        for Pair { from, to, weight } in pairs {
            *weights.entry((from.to_bits(), to)).or_default() += weight;
        }
        let (mut best, mut most) = (Affine::IDENTITY, 0);
        for scale in scales().chain([0.0]) {
            let mut votes = BTreeMap::<i32, u32>::new();
            for ((from, to), weight) in &weights {
                let scaled = (f64::from(f32::from_bits(*from)) * scale).floor() as i32;
                *votes.entry(to.saturating_sub(scaled)).or_default() += weight;
            }
            for (shift, weight) in votes {
                if weight > most {
                    (best, most) = (Affine { scale, shift: shift.into() }, weight);
                }
            }
        }
        best
    }

    /// They take this index and the next.
    pub fn steps(self, index: i64) -> [Step; 2] {
        [Step::scaling(index, self.scale), Step::adding(index + 1, self.shift)]
    }

    pub fn apply(self, value: f32) -> f32 {
        self.steps(0).iter().fold(value, |value, step| step.apply(value))
    }
}

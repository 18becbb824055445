//! What a tile's improvements add together, as a weighted sum that is rounded down once or twice.
//!
//! A sum alone can't say "a major river counts twice, unless there is a road". Rounding can.

use num_integer::Integer;

use super::tiles::Sizes;
use crate::sorting::Sort;

/// A stair's slope and offset are whole numbers of these parts.
const PARTS: i32 = 16;
/// The steepest first stair of two, in parts.
const STEEPEST: i32 = 3 * PARTS;
/// The share of an improvement that is too small to matter, since a share can't be 0.
const NEGLIGIBLE: f64 = 1.0 / 64.0;

/// What each combination of improvements adds to the bare tile.
pub type Shape = Vec<(Sizes, i32)>;

/// `x` becomes `floor(slope * x + offset)`. The offset keeps that clear of a float's error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stair {
    pub slope: f64,
    pub offset: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// What each improvement counts in the sum. `None` where it doesn't occur.
    pub shares: Vec<Option<f64>>,
    pub stairs: Vec<Stair>,
    /// What the result is multiplied by.
    pub scale: f64,
}

/// A whole sum, and what it should become.
type Rung = (i32, i32);

impl Stair {
    /// It only removes a float's error.
    pub const LEVEL: Stair = Stair { slope: 1.0, offset: 0.5 };

    /// The plainest that takes each sum to its figure.
    fn through(rungs: &[Rung]) -> Option<Stair> {
        let &(far, figure) = rungs.iter().max_by_key(|(sum, _)| sum.abs())?;
        let middle = PARTS * figure / if far == 0 { 1 } else { far };
        let stair = |slope: i32| {
            let room = rungs.iter().map(|(sum, figure)| PARTS * figure - slope * sum);
            let (low, high) = (room.clone().max()?, room.min()? + PARTS);
            let offset = f64::from(low + high) / f64::from(2 * PARTS);
            (low < high).then_some(Stair { slope: f64::from(slope) / f64::from(PARTS), offset })
        };
        let slopes = ((middle - PARTS).max(1)..=middle + PARTS).rev();
        let stairs =
            slopes.filter_map(|slope| Some((slope.trailing_zeros().min(4), stair(slope)?)));
        stairs.max_by_key(|(plainness, _)| *plainness).map(|(_, stair)| stair)
    }

    fn two_through(rungs: &[Rung]) -> Option<[Stair; 2]> {
        let firsts = (1..=STEEPEST).flat_map(|slope| (0..PARTS).map(move |offset| (slope, offset)));
        firsts.into_iter().find_map(|(slope, offset)| {
            let climb = |(sum, figure): &Rung| ((slope * sum + offset).div_euclid(PARTS), *figure);
            let second = Stair::through(&Vec::from_iter(rungs.iter().map(climb)))?;
            let parts = f64::from(PARTS);
            let (slope, offset) = (f64::from(slope) / parts, (f64::from(offset) + 0.5) / parts);
            Some([Stair { slope, offset }, second])
        })
    }
}

impl Curve {
    /// Whether it gives a shape, and has a share for each improvement in it.
    pub fn gives(&self, shape: &Shape) -> bool {
        shape.iter().all(|(sizes, gain)| {
            let used = self.shares.iter().zip(sizes).filter(|(_, size)| **size > 0);
            let sum: Option<f64> =
                used.map(|(share, size)| Some((*share)? * f64::from(*size))).sum();
            let climb = |x: f64, stair: &Stair| (stair.slope * x + stair.offset).floor();
            sum.is_some_and(|sum| {
                self.stairs.iter().fold(sum, climb) * self.scale == f64::from(*gain)
            })
        })
    }

    /// The plainest that gives a shape, or else a sum that is near it. `weights` are the
    /// improvements' own values, whose signs the shares have.
    pub fn fit(shape: &Shape, weights: &[f64]) -> Curve {
        let occurs =
            |number: usize| weights[number] != 0.0 && shape.iter().any(|it| it.0[number] > 0);
        let first_gain = |number: usize| {
            let mut alone = Sizes::default();
            alone[number] = 1;
            let gain = shape.iter().find(|(sizes, _)| *sizes == alone).map_or(0, |(_, gain)| *gain);
            if gain == 0 { NEGLIGIBLE } else { f64::from(gain) }
        };
        let shares = (0..weights.len()).map(|it| occurs(it).then(|| first_gain(it))).collect();
        let mut sum = Curve { shares, stairs: Vec::new(), scale: 1.0 };
        if sum.shares.contains(&Some(NEGLIGIBLE)) {
            sum.stairs.push(Stair::LEVEL);
        }
        if sum.gives(shape) {
            return sum;
        }
        let scale = shape.iter().fold(0, |divisor, (_, gain)| divisor.gcd(gain)).max(1);
        let ladders: Vec<(Vec<Option<i32>>, Vec<Rung>)> = all_shares(&sum.shares, weights)
            .into_iter()
            .filter_map(|shares| Some((shares.clone(), rungs(shape, &shares, scale)?)))
            .collect();
        let curve = |shares: &[Option<i32>], stairs: &[Stair]| Curve {
            shares: shares.iter().map(|share| share.map(f64::from)).collect(),
            stairs: stairs.to_vec(),
            scale: scale.into(),
        };
        let one =
            ladders.iter().find_map(|(shares, it)| Some(curve(shares, &[Stair::through(it)?])));
        let two = || {
            ladders.iter().find_map(|(shares, it)| Some(curve(shares, &Stair::two_through(it)?)))
        };
        one.or_else(two).unwrap_or(sum)
    }
}

/// Small whole shares for the improvements that occur, the smallest first.
fn all_shares(occurring: &[Option<f64>], weights: &[f64]) -> Vec<Vec<Option<i32>>> {
    let largest = if occurring.iter().flatten().count() > 3 { 2 } else { 5 };
    let mut all = vec![Vec::new()];
    for (share, weight) in occurring.iter().zip(weights) {
        let choices: Vec<Option<i32>> = match share {
            Some(_) => (1..=largest).map(|size| Some(size * weight.signum() as i32)).collect(),
            None => vec![None],
        };
        let longer =
            |start: &Vec<_>| Vec::from_iter(choices.iter().map(|it| [&start[..], &[*it]].concat()));
        all = all.iter().flat_map(longer).collect();
    }
    all.order_by_key(|shares| shares.iter().flatten().map(|share| share.abs()).sum::<i32>());
    all
}

/// `None` unless a larger sum never gives less, and equal sums give the same.
fn rungs(shape: &Shape, shares: &[Option<i32>], scale: i32) -> Option<Vec<Rung>> {
    let sum = |sizes: &Sizes| {
        shares.iter().zip(sizes).map(|(share, size)| share.unwrap_or(0) * i32::from(*size)).sum()
    };
    let mut rungs: Vec<Rung> =
        shape.iter().map(|(sizes, gain)| (sum(sizes), gain / scale)).collect();
    rungs.order();
    rungs.dedup();
    let rises = rungs.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 <= pair[1].1);
    rises.then_some(rungs)
}

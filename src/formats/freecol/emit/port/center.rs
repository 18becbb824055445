//! Fits the colony's own tile, where only the production and the resource can be chosen.

use super::affine::{Affine, Pair, commonest};
use super::indexes;
use super::source::Point;
use super::tiles::Land;
use crate::formats::freecol::emit::effect::Step;
use crate::formats::freecol::import::vocabulary::{Named, Vocabulary};

pub struct Center {
    /// Each terrain's production at each difficulty, if it lists the good.
    pub bases: Vec<Vec<Option<i64>>>,
    /// Each resource's steps.
    pub resources: Vec<Vec<Step>>,
}

/// Whether each improvement counts there for a good.
pub fn counted(land: &Land, vocabulary: &Vocabulary, good: &Named) -> Vec<bool> {
    let only_natural = vocabulary.specification.setting("onlyNaturalImprovements", "medium");
    let only_natural = only_natural.is_none_or(|it| it.text.eq_ignore_ascii_case("true"));
    let counts = |is_natural: bool| {
        if good.ty.is("is-food") { !is_natural } else { is_natural || !only_natural }
    };
    land.improvements.iter().map(|improvement| counts(improvement.ty.is("natural"))).collect()
}

/// `squares` has the points of each difficulty.
pub fn fit(land: &Land, squares: &[Vec<Point>], weights: &[f64], counted: &[bool]) -> Center {
    // What the production and the resource must give, before the engine adds the rest.
    let own = |point: &Point| {
        let shares =
            weights.iter().zip(counted).zip(point.sizes).filter(|((_, counts), _)| **counts);
        let added: f64 = shares.map(|((weight, _), size)| weight * f64::from(size)).sum();
        point.figure - point.bonus - added.floor() as i32
    };
    let base = |terrain: usize, points: &[Point]| {
        let here = || points.iter().filter(move |point| point.terrain == terrain);
        let plain = here().filter(|point| point.resource.is_none());
        let base =
            commonest(plain.map(|point| if point.figure > 0 { own(point).max(0) } else { 0 }))?;
        let is_needed = here().any(|point| point.resource.is_some() && point.figure > 0);
        (base > 0 || is_needed).then_some(i64::from(base))
    };
    let bases: Vec<Vec<Option<i64>>> = (0..land.terrains.len())
        .map(|terrain| squares.iter().map(|points| base(terrain, points)).collect())
        .collect();
    let steps = |resource: usize| {
        let (mut pairs, mut barren, mut fertile) = (Vec::new(), 0, 0);
        for (level, points) in squares.iter().enumerate() {
            for point in points.iter().filter(|point| point.resource == Some(resource)) {
                match bases[point.terrain][level] {
                    None => {}
                    Some(_) if point.figure == 0 => barren += point.weight,
                    Some(base) => {
                        fertile += point.weight;
                        pairs.push(Pair {
                            from: base as f32,
                            to: own(point),
                            weight: point.weight,
                        });
                    }
                }
            }
        }
        if barren > fertile {
            return vec![Step::multiplying(indexes::BARREN, 0.0)];
        }
        let Affine { scale, shift } = Affine::fit(pairs);
        vec![
            Step::scaling(indexes::CENTER_SCALE, scale),
            Step::adding(indexes::CENTER_SHIFT, shift),
        ]
    };
    Center { resources: (0..land.resources.len()).map(steps).collect(), bases }
}

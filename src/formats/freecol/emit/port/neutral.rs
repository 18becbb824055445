//! Fits one group's figures with no colony bonus.
//!
//! The worker's modifiers, scoped by terrain, give each terrain a [`Curve`] and a shift. A resource
//! then scales and shifts the result, and so does the father.

use super::affine::{Affine, Pair, commonest};
use super::curve::{Curve, Shape, Stair};
use super::indexes;
use super::source::Point;
use super::tiles::{Land, Sizes};
use crate::formats::freecol::emit::effect::Step;
use crate::sorting::Sort;

/// A float this large has no fraction, so adding and subtracting it rounds to a whole number.
const ROUNDER: f64 = 12_582_912.0;
/// The worker divides by this what should count only with the resource, which multiplies it back.
const MUTING: f64 = 1024.0;
/// How many times the production may count in the result. At 0 the shift does all the work.
const CARRIES: [f64; 5] = [1.0, 2.0, 3.0, 4.0, 0.0];

/// What all groups share, for one good.
pub struct Ground<'a> {
    pub land: &'a Land<'a>,
    pub soil: &'a [Option<i64>],
    pub weights: &'a [f64],
}

#[derive(Clone)]
pub enum Relief {
    /// It gives nothing, whatever else there is.
    Barren,
    /// Improvements add nothing.
    Flat,
    Curved(Curve),
}

#[derive(Clone)]
pub struct TerrainPlan {
    pub relief: Relief,
    /// The improvements up to this one count only with the resource.
    muted: Option<usize>,
    shift: f64,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct ResourcePlan {
    /// Its multiplier, which the engine also applies to a positive colony bonus.
    pub factor: f64,
    muted: Option<usize>,
    after: Affine,
}

#[derive(Clone)]
pub struct Neutral {
    pub terrains: Vec<TerrainPlan>,
    pub resources: Vec<ResourcePlan>,
    pub father: Affine,
}

impl ResourcePlan {
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = vec![Step::multiplying(indexes::START, self.factor)];
        steps.extend(self.muted.map(|last| Step::scaling(indexes::IMPROVEMENTS[last], MUTING)));
        steps.extend(self.after.steps(indexes::RESOURCE));
        steps
    }
}

/// Whether the engine multiplies a small whole number by this without error.
fn is_exact(factor: f64) -> bool {
    (factor * 64.0).fract() == 0.0
}

/// The worker's steps for a curve, in which the production counts `carry` times if it can.
fn climb(curve: &Curve, muted: Option<usize>, weights: &[f64], soil: f64, carry: f64) -> Vec<Step> {
    let passes =
        curve.stairs.len() < 2 && muted.is_none() && (soil * carry / curve.scale).fract() == 0.0;
    let slope = curve.stairs.first().map_or(1.0, |stair| stair.slope);
    // Each part is scaled by all the steps after it, so each step is a ratio of two parts' factors.
    let (mut index, mut factor) = (indexes::START, if passes { carry / curve.scale } else { 0.0 });
    let mut ratios = Vec::new();
    for (number, share) in curve.shares.iter().enumerate() {
        let Some(share) = share else { continue };
        let next = slope * share / weights[number];
        ratios.push((index, factor / next));
        (index, factor) = (indexes::IMPROVEMENTS[number], next);
    }
    ratios.push((index, factor));
    let mut stairs = curve.stairs.clone();
    if stairs.is_empty() && (muted.is_some() || !ratios.iter().all(|(_, ratio)| is_exact(*ratio))) {
        stairs.push(Stair::LEVEL);
    }
    let muting = muted.map(|last| indexes::IMPROVEMENTS[last]);
    let step = |(index, ratio): (i64, f64)| {
        Step::scaling(index, if Some(index) == muting { ratio / MUTING } else { ratio })
    };
    let mut steps: Vec<Step> = ratios.into_iter().map(step).collect();
    for (number, (stair, index)) in stairs.iter().zip(indexes::STAIRS).enumerate() {
        steps.extend([
            Step::adding(index, stair.offset - 0.5),
            Step::adding(index + 1, ROUNDER),
            Step::adding(index + 2, -ROUNDER),
            Step::scaling(index + 2, stairs.get(number + 1).map_or(curve.scale, |next| next.slope)),
        ]);
    }
    steps
}

impl Neutral {
    /// What the engine has before the father's steps. `None` where it applies no modifier.
    fn before_father(&self, ground: &Ground, point: &Point) -> Option<f32> {
        let (terrain, soil) = (&self.terrains[point.terrain], ground.soil[point.terrain]?);
        let mut steps = point.resource.map_or(Vec::new(), |it| self.resources[it].steps());
        let run = |start: f32, steps: &[Step]| steps.iter().fold(start, |x, step| step.apply(x));
        if matches!(terrain.relief, Relief::Barren) || (soil == 0 && run(0.0, &steps) < 1.0) {
            return None;
        }
        steps.extend(&terrain.steps);
        for ((index, weight), size) in
            indexes::IMPROVEMENTS.iter().zip(ground.weights).zip(point.sizes)
        {
            steps.push(Step::adding(*index, weight * f64::from(size)));
        }
        steps.order_by_key(|step| step.order());
        Some(run(soil as f32, &steps))
    }

    /// What the engine has before the slopes.
    pub fn value(&self, ground: &Ground, point: &Point) -> Option<f32> {
        let value = self.before_father(ground, point)?;
        Some(if point.has_father { self.father.apply(value) } else { value })
    }
}

struct Search<'a> {
    ground: &'a Ground<'a>,
    /// Those with no bonus and no father.
    points: Vec<&'a Point>,
    /// The curves found so far. Terrains that share one share its modifiers.
    curves: Vec<Curve>,
}

impl Search<'_> {
    fn shape(&self, terrain: usize, resource: Option<usize>) -> Shape {
        let here = self.points.iter().filter(|it| it.terrain == terrain && it.resource == resource);
        let bare = here.clone().next().map_or(0, |point| point.figure);
        let gains = here.map(|point| {
            let mut sizes: Sizes = point.sizes;
            let idle =
                sizes.iter_mut().zip(self.ground.weights).filter(|(_, weight)| **weight == 0.0);
            idle.for_each(|(size, _)| *size = 0);
            (sizes, point.figure - bare)
        });
        gains.collect()
    }

    fn relief(&mut self, shape: &Shape) -> Relief {
        if shape.iter().all(|(_, gain)| *gain == 0) {
            return Relief::Flat;
        }
        if let Some(known) = self.curves.iter().find(|curve| curve.gives(shape)) {
            return Relief::Curved(known.clone());
        }
        let curve = Curve::fit(shape, self.ground.weights);
        self.curves.push(curve.clone());
        Relief::Curved(curve)
    }

    /// The weight of the points that come out wrong.
    fn error(&self, plan: &Neutral, among: impl Fn(&Point) -> bool) -> u32 {
        let is_wrong = |point: &&&Point| {
            among(point)
                && (plan.value(self.ground, point).unwrap_or(0.0) as i32).max(0) != point.figure
        };
        self.points.iter().filter(is_wrong).map(|point| point.weight).sum()
    }

    /// Works out the terrains' steps and shifts, and what each resource does after them.
    fn settle(&self, plan: &mut Neutral, carry: f64) {
        let Ground { soil, weights, .. } = self.ground;
        for (terrain, soil) in plan.terrains.iter_mut().zip(*soil) {
            terrain.steps = match &terrain.relief {
                Relief::Barren => vec![Step::multiplying(indexes::BARREN, 0.0)],
                Relief::Flat => vec![Step::multiplying(indexes::FLATTEN, 0.0)],
                Relief::Curved(curve) => {
                    climb(curve, terrain.muted, weights, soil.unwrap_or(0) as f64, carry)
                }
            };
        }
        plan.resources.iter_mut().for_each(|resource| resource.after = Affine::IDENTITY);
        let is_open = |point: &&&Point| soil[point.terrain] > Some(0);
        self.shift(plan, |point| soil[point.terrain] > Some(0) && point.resource.is_none());
        for number in 0..plan.resources.len() {
            let with_it = self.points.iter().filter(|point| point.resource == Some(number));
            let pairs = with_it.clone().filter(is_open).filter_map(|point| {
                let from = plan.before_father(self.ground, point)?;
                Some(Pair { from, to: point.figure, weight: point.weight })
            });
            let mut after = Affine::fit(pairs.collect::<Vec<_>>());
            // On a production of 0 the resource must give something by itself.
            let mut alone =
                with_it.clone().filter(|it| soil[it.terrain] == Some(0) && it.figure > 0);
            if let Some(point) = alone.next()
                && !with_it.clone().any(|point| is_open(&point))
            {
                after.shift = point.figure.into();
            }
            plan.resources[number].after = after;
        }
        self.shift(plan, |point| soil[point.terrain] == Some(0) && point.resource.is_some());
    }

    /// Shifts each terrain by what most of the chosen points lack.
    fn shift(&self, plan: &mut Neutral, is_chosen: impl Fn(&Point) -> bool) {
        for points in self.points.chunk_by(|one, other| one.terrain == other.terrain) {
            let lack = points.iter().filter(|point| is_chosen(point)).filter_map(|point| {
                Some(point.figure - plan.before_father(self.ground, point)?.floor() as i32)
            });
            if let Some(lack) = commonest(lack) {
                let terrain = &mut plan.terrains[points[0].terrain];
                terrain.shift = lack.into();
                terrain.steps.push(Step::adding(indexes::TERRAIN_SHIFT, terrain.shift));
            }
        }
    }

    /// Settles a plan with the carry that errs least, and among those shifts the fewest terrains.
    fn settled(&self, plan: &Neutral) -> Neutral {
        let plans = CARRIES.map(|carry| {
            let mut plan = plan.clone();
            self.settle(&mut plan, carry);
            plan
        });
        let cost = |plan: &Neutral| {
            let curved = plan.terrains.iter().filter(|it| matches!(it.relief, Relief::Curved(_)));
            let shifts = curved.map(|terrain| terrain.shift);
            let usual = commonest(shifts.clone());
            (self.error(plan, |_| true), shifts.filter(|shift| Some(*shift) != usual).count())
        };
        plans.into_iter().min_by_key(cost).unwrap_or_else(|| plan.clone())
    }

    /// The plan in which a resource's terrains take their curves from it, and mute what they lack without it.
    fn muting(&mut self, plan: &Neutral, resource: usize, muted: Option<usize>) -> Neutral {
        let mut plan = plan.clone();
        plan.resources[resource].muted = muted;
        for (number, terrain) in plan.terrains.iter_mut().enumerate() {
            let shape = self.shape(number, Some(resource));
            if !shape.is_empty() && !matches!(terrain.relief, Relief::Barren) {
                (terrain.relief, terrain.muted) = (self.relief(&shape), muted);
            }
        }
        self.settled(&plan)
    }
}

/// The multiplier of a resource that enlarges a bonus and leaves a penalty as it is.
fn factor(points: &[Point], resource: usize) -> f64 {
    let bare = points.iter().filter(|it| it.sizes == Sizes::default() && !it.has_father);
    let bare: Vec<&Point> = bare.collect();
    let figure = |terrain, resource, bonus| {
        let found = bare
            .iter()
            .find(|it| (it.terrain, it.resource, it.bonus) == (terrain, resource, bonus));
        Some(found?.figure)
    };
    let ratios =
        bare.iter().filter(|it| it.resource == Some(resource) && it.bonus == 0).filter_map(|it| {
            let gain = |resource, bonus| {
                Some(figure(it.terrain, resource, bonus)? - figure(it.terrain, resource, 0)?)
            };
            let (with, without) = (gain(it.resource, 1)?, gain(None, 1)?);
            let is_lopsided = gain(it.resource, -1).is_none_or(|loss| -loss < with);
            (without > 0 && with > 0 && with % without == 0 && is_lopsided).then(|| with / without)
        });
    commonest(ratios).map_or(1.0, f64::from)
}

pub fn fit(ground: &Ground, all: &[Point]) -> Neutral {
    let points = all.iter().filter(|point| point.is_neutral()).collect();
    let mut search = Search { ground, points, curves: Vec::new() };
    let land = ground.land;
    let shape = |terrain: usize| {
        let resource = land.terrains[terrain].resources.first().copied();
        search.shape(terrain, if ground.soil[terrain] == Some(0) { resource } else { None })
    };
    let mut shapes: Vec<(usize, Shape)> =
        (0..land.terrains.len()).map(|it| (it, shape(it))).collect();
    // A curve for many combinations may also serve a terrain that has fewer.
    shapes.order_by_key(|(_, shape)| std::cmp::Reverse(shape.len()));
    let barren = TerrainPlan { relief: Relief::Barren, muted: None, shift: 0.0, steps: Vec::new() };
    let mut terrains = vec![barren; land.terrains.len()];
    for (terrain, shape) in shapes {
        if all.iter().any(|point| point.terrain == terrain && point.figure > 0) {
            terrains[terrain].relief = search.relief(&shape);
        }
    }
    let resources = (0..land.resources.len()).map(|it| ResourcePlan {
        factor: factor(all, it),
        muted: None,
        after: Affine::IDENTITY,
    });
    let resources = resources.collect();
    let mut plan = search.settled(&Neutral { terrains, resources, father: Affine::IDENTITY });
    for resource in 0..land.resources.len() {
        let counting = (0..ground.weights.len()).filter(|it| ground.weights[*it] != 0.0);
        for muted in counting.map(Some).chain([None]) {
            if search.error(&plan, |point| point.resource == Some(resource)) == 0 {
                break;
            }
            let other = search.muting(&plan, resource, muted);
            if search.error(&other, |_| true) < search.error(&plan, |_| true) {
                plan = other;
            }
        }
    }
    let pairs =
        all.iter().filter(|point| point.has_father && point.bonus == 0).filter_map(|point| {
            let from = plan.before_father(ground, point)?;
            Some(Pair { from, to: point.figure, weight: point.weight })
        });
    plan.father = Affine::fit(pairs.collect::<Vec<_>>());
    plan
}

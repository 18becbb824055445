//! Asks the ruleset for its figures.

use super::affine::commonest;
use super::government::{Government, Level};
use super::tiles::{Land, Sizes};
use super::{Correspondence, WorkerGroup};
use crate::formats::freecol::emit::setting::{Setting, with};
use crate::formats::freecol::import::vocabulary::{Named, Vocabulary};
use crate::interpreter::Machine;
use crate::model::{DEFAULT_RULE, DefId, Program};
use crate::sorting::Sort;
use crate::source::Span;

/// How many times more a tile counts if the ruleset allows it.
const LEGAL_WEIGHT: u32 = 8;
/// About this many tiles show where morale changes.
const PROBES: usize = 6;
/// A larger figure is taken for this one, so that the search's arithmetic can't overflow.
const LARGEST: f64 = 10_000.0;

/// A situation as the engine sees it, and what the ruleset gives there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub terrain: usize,
    pub resource: Option<usize>,
    pub sizes: Sizes,
    pub has_father: bool,
    pub bonus: i32,
    pub figure: i32,
    pub weight: u32,
}

impl Point {
    pub fn is_neutral(&self) -> bool {
        self.bonus == 0 && !self.has_father
    }

    pub fn is_bare(&self) -> bool {
        self.is_neutral() && self.sizes == Sizes::default()
    }
}

pub struct Source<'a> {
    program: &'a Program,
    vocabulary: &'a Vocabulary<'a>,
    pub land: &'a Land<'a>,
    importance: [u32; 5],
    worked: DefId,
    center: Option<DefId>,
    pub government: Government,
}

impl<'a> Source<'a> {
    /// `None` if the ruleset has no yield of any of the game's goods.
    pub fn new(
        program: &'a Program,
        vocabulary: &'a Vocabulary<'a>,
        land: &'a Land<'a>,
        correspondence: &Correspondence,
    ) -> Option<Self> {
        let worked = program.definition_named(DEFAULT_RULE)?;
        let center = program.definition_named("center_yield");
        let goods = vocabulary.goods.iter();
        let goods = goods.filter_map(|good| Setting::member(program, "good", good.member.as_str()));
        let goods: Vec<Setting> = goods.collect();
        goods.first()?;
        let mut machine = Machine::plain_for(program, worked);
        let government = Government::find(program, |settings| {
            let mut figures = Vec::new();
            for tile in land.tiles.iter().step_by(land.tiles.len().div_ceil(PROBES)) {
                for good in &goods {
                    let situation =
                        with(&tile.situations[0], settings.iter().chain([good]).copied());
                    machine.at(&situation);
                    figures
                        .extend([worked].iter().chain(&center).map(|it| machine.definition(*it)));
                }
            }
            figures
        });
        let importance = correspondence.importance;
        Some(Source { program, vocabulary, land, importance, worked, center, government })
    }

    pub fn place(&self) -> Span {
        self.program[self.worked].name.span
    }

    pub fn has_center(&self) -> bool {
        self.center.is_some()
    }

    /// Where a tile stands for situations with different figures, the commonest is the nearest.
    fn points(
        &self,
        rule: DefId,
        level: &Level,
        settings: &[Setting],
        has_father: bool,
    ) -> Vec<Point> {
        let (mut machine, mut points) = (Machine::plain_for(self.program, rule), Vec::new());
        for (bonus, importance) in (-2..=2).zip(self.importance) {
            let Some(morale) = level.at(bonus) else { continue };
            for tile in &self.land.tiles {
                let figures = tile.situations.iter().filter_map(|situation| {
                    let situation = with(situation, morale.iter().chain(settings).copied());
                    let figure = machine.at(&situation).definition(rule);
                    (!figure.is_fault()).then(|| figure.to_f64().clamp(0.0, LARGEST) as i32)
                });
                let Some(figure) = commonest(figures) else { continue };
                let share = if tile.is_legal { LEGAL_WEIGHT } else { 1 };
                let weight = importance * share * tile.situations.len() as u32;
                let (terrain, resource, sizes) = (tile.terrain, tile.resource, tile.sizes);
                points.push(Point { terrain, resource, sizes, has_father, bonus, figure, weight });
            }
        }
        points
    }

    fn worked_points(&self, good: Setting, worker: Option<Setting>) -> Vec<Point> {
        let settings: Vec<Setting> = worker.into_iter().chain([good]).collect();
        let father = self.land.father.map(|it| Setting::all(self.program, it.input.as_str()));
        let Some(father) = father else {
            return self.points(self.worked, &self.government.usual, &settings, false);
        };
        let points = father.iter().zip([false, true]).flat_map(|(father, has_father)| {
            let settings = [&settings[..], &[*father]].concat();
            self.points(self.worked, &self.government.usual, &settings, has_father)
        });
        points.collect()
    }

    /// The usual worker's group is the first. `None` if the ruleset lacks the good.
    pub fn groups(&self, good: &Named) -> Option<Vec<WorkerGroup>> {
        let (program, vocabulary) = (self.program, self.vocabulary);
        let setting = Setting::member(program, "good", good.member.as_str())?;
        let mut workers: Vec<(usize, &Named)> = vocabulary.workers.iter().enumerate().collect();
        workers.order_by_key(|(_, worker)| worker.member != *vocabulary.usual_worker());
        let mut asked: Vec<(Option<Setting>, Vec<Point>)> = Vec::new();
        let mut groups: Vec<WorkerGroup> = Vec::new();
        for (place, worker) in workers {
            let is_specialist =
                vocabulary.expertise(worker.ty).is_some_and(|it| it.member == good.member);
            let role = if is_specialist { "expert" } else { vocabulary.usual_worker().as_str() };
            let names = [worker.member.as_str(), role];
            let worker =
                names.into_iter().find_map(|name| Setting::member(program, "worker", name));
            let known = asked.iter().position(|(other, _)| *other == worker).unwrap_or_else(|| {
                asked.push((worker, self.worked_points(setting, worker)));
                asked.len() - 1
            });
            let points = &asked[known].1;
            match groups
                .iter_mut()
                .find(|it| it.is_specialist == is_specialist && it.points == *points)
            {
                Some(group) => group.workers.push(place),
                None => groups.push(WorkerGroup {
                    workers: vec![place],
                    is_specialist,
                    points: points.clone(),
                }),
            }
        }
        Some(groups)
    }

    /// The colony's tile at each difficulty. The engine gives it no penalty.
    pub fn center(&self, good: &Named) -> Vec<Vec<Point>> {
        let good = Setting::member(self.program, "good", good.member.as_str());
        let at = |level: &Level| {
            let Some((rule, good)) = self.center.zip(good) else { return Vec::new() };
            let mut points = self.points(rule, level, &[good], false);
            points.retain(|point| point.bonus >= 0);
            points
        };
        self.government.levels.iter().map(at).collect()
    }
}

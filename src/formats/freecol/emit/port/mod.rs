//! Ports another game's yields, by a search that sees only the values of its rules.
//!
//! [`source`] asks the ruleset for its figures in the situations that the engine can tell apart.
//! Each good is then fitted by itself: [`center`] on the colony's tile, and for each kind of worker
//! [`neutral`] with no colony bonus and [`slopes`] with one. [`write`] makes modifiers of the result.

mod affine;
mod center;
mod curve;
mod government;
mod indexes;
mod neutral;
mod slopes;
mod source;
mod tiles;
mod write;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::affine::commonest;
use self::source::{Point, Source};
use self::tiles::{Land, Sizes};
use super::Builder;
use super::bases::Bases;
use super::cells::named;
use crate::error::Error;
use crate::formats::tree::engine;

/// What an improvement adds where it must not show: the engine's truncation drops it.
const UNSEEN: f64 = 0.125;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Correspondence {
    focus: Vec<String>,
    left_out: Vec<String>,
    copied: Vec<String>,
    importance: [u32; 5],
    stand_ins: BTreeMap<String, String>,
}

impl Correspondence {
    fn read() -> Self {
        crate::objects::embedded(engine!("freecol", "port.toml"))
    }
}

/// See [`crate::formats::emit::BackEnd::port_focus`].
pub fn focus() -> Vec<String> {
    Correspondence::read().focus
}

/// The workers that have the same figures for a good, and that the engine treats alike.
struct WorkerGroup {
    /// Their places in the vocabulary.
    workers: Vec<usize>,
    is_specialist: bool,
    points: Vec<Point>,
}

impl Builder<'_> {
    pub(super) fn port(&mut self) -> Result<(), Error> {
        let (job, vocabulary) = (self.job, self.vocabulary);
        let correspondence = Correspondence::read();
        let refusal = || {
            Error::Usage(format!(
                "`{}` can't be ported to FreeCol: it needs a rule `yield` and the inputs `terrain` \
                 and `good`, with some of FreeCol's names for their members, as `col1` has",
                job.name
            ))
        };
        let land = Land::new(job.wanted, vocabulary, &correspondence).ok_or_else(refusal)?;
        let source =
            Source::new(job.wanted, vocabulary, &land, &correspondence).ok_or_else(refusal)?;
        source.government.write(&mut self.patch);
        let resources = self.port_resources(&land);
        let old = Bases::all(job.onto, vocabulary);
        let mut bases = old.clone();
        for good in 0..vocabulary.goods.len() {
            self.port_good(good, &source, &resources, &mut bases);
        }
        for (terrain, (old, new)) in vocabulary.terrains.iter().zip(old.iter().zip(&bases)) {
            new.write(old, terrain, vocabulary, &mut self.patch);
        }
        self.port_cells(&correspondence);
        self.caveats.add(
            source.place(),
            &format!("all of `{}`", job.name),
            "the engine has its own rules for morale, docks, fish, movement, combat and work, and \
             its modifiers can't see everything that another game's stages can",
            "only the nearest thing can be built, with a list of what differs",
        );
        Ok(())
    }

    /// `place` is the good's in the vocabulary, and `resources` has the ids of the land's.
    fn port_good(
        &mut self,
        place: usize,
        source: &Source,
        resources: &[String],
        bases: &mut [Bases],
    ) {
        let (vocabulary, land) = (self.vocabulary, source.land);
        let good = &vocabulary.goods[place];
        let Some(groups) = source.groups(good) else { return };
        let (squares, counted) = (source.center(good), center::counted(land, vocabulary, good));
        let (weights, soil) = (weights(land, &groups, &squares, &counted), soil(land, &groups));
        let center = center::fit(land, &squares, &weights, &counted);
        for (number, terrain) in land.terrains.iter().enumerate() {
            let bases = &mut bases[terrain.place];
            bases.worked.iter_mut().for_each(|outputs| outputs[place] = soil[number]);
            if source.has_center() {
                let levels = bases.center.iter_mut().zip(&center.bases[number]);
                levels.for_each(|(outputs, figure)| outputs[place] = *figure);
            }
        }
        let ground = neutral::Ground { land, soil: &soil, weights: &weights };
        let plans = groups.iter().map(|group| {
            let neutral = neutral::fit(&ground, &group.points);
            write::Plan::new(group, &neutral, &slopes::fit(&ground, group, &neutral), &ground)
        });
        let good = write::Good { id: &good.ty.id.text, ground: &ground, resources };
        good.write(&Vec::from_iter(plans), &center, vocabulary, &mut self.patch);
    }

    fn port_cells(&mut self, correspondence: &Correspondence) {
        for change in self.job.changes.cells.iter().filter(|change| change.table == "Terrain") {
            let terrain = named(&self.vocabulary.terrains, change.member);
            // A ruleset leaves a cell of water empty because nothing reads it.
            let is_blank = terrain.is_some_and(|it| it.ty.is("is-water"))
                && change.new == change.new.emptied();
            if !is_blank && correspondence.copied.iter().any(|column| column == change.column) {
                self.cell(change);
            }
        }
    }

    /// Adds those that the game lacks, and lists each where the ruleset has it. Gives their ids.
    fn port_resources(&mut self, land: &Land) -> Vec<String> {
        let vocabulary = self.vocabulary;
        let mut ids = Vec::new();
        for name in land.resources.iter().map(|resource| resource.name) {
            let new = self.job.changes.members.iter().find(|new| new.name == name);
            let model = new.and_then(|new| named(&vocabulary.resources, new.like?));
            let id = self.resource_id(name);
            ids.push(id.unwrap_or_else(|| self.patch.add_resource(name, model.map(|it| it.ty))));
        }
        for terrain in &land.terrains {
            let ty = vocabulary.terrains[terrain.place].ty;
            for id in terrain.resources.iter().map(|resource| &ids[*resource]) {
                if ty.contents.resources.iter().all(|listed| listed.text != *id) {
                    self.patch.list_resource(ty, id);
                }
            }
        }
        ids
    }
}

/// What each improvement adds to a figure, in each pair of points that differ in it alone.
fn gains<'p>(points: impl Iterator<Item = &'p Point>, improvement: usize) -> Vec<i32> {
    let mut seen = BTreeMap::<_, Vec<&Point>>::new();
    for point in points.filter(|point| point.bonus == 0) {
        let mut sizes: Sizes = point.sizes;
        sizes[improvement] = 0;
        seen.entry((point.terrain, point.resource, point.has_father, sizes))
            .or_default()
            .push(point);
    }
    let steps = seen.values().flat_map(|alike| alike.windows(2));
    steps.map(|pair| pair[1].figure - pair[0].figure).filter(|gain| *gain != 0).collect()
}

/// The value of each improvement's modifier. The colony's tile takes it as it is, so that decides;
/// a worker can scale it.
fn weights(
    land: &Land,
    groups: &[WorkerGroup],
    squares: &[Vec<Point>],
    counted: &[bool],
) -> Vec<f64> {
    let weight = |improvement: usize| {
        let usual = |gains: Vec<i32>| commonest(gains).map(f64::from);
        let worked = groups.iter().find_map(|group| usual(gains(group.points.iter(), improvement)));
        let shows = squares.iter().flatten().any(|point| point.figure > 0);
        if !(counted[improvement] && shows) {
            return worked.unwrap_or(0.0);
        }
        let center = squares.iter().flat_map(|points| gains(points.iter(), improvement));
        usual(center.collect()).or(worked.map(|gain| UNSEEN.copysign(gain))).unwrap_or(0.0)
    };
    (0..land.improvements.len()).map(weight).collect()
}

/// Each terrain's production: the usual worker's figure where that will do. The engine gives
/// nothing at all from a production of 0, unless a resource does.
fn soil(land: &Land, groups: &[WorkerGroup]) -> Vec<Option<i64>> {
    let mut soil = vec![None; land.terrains.len()];
    for point in groups.iter().flat_map(|group| &group.points).filter(|point| point.figure > 0) {
        soil[point.terrain] = soil[point.terrain].max(Some(point.resource.is_none().into()));
    }
    for point in groups.iter().take(1).flat_map(|group| &group.points) {
        if point.is_bare() && point.resource.is_none() && point.figure > 0 {
            soil[point.terrain] = Some(point.figure.into());
        }
    }
    soil
}

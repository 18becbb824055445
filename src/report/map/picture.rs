//! A map as the data that `map.js` draws.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::Teller;
use crate::analysis::map::{Amounts, FigureId, Survey};
use crate::diagnostic::capitalised;
use crate::error::Error;
use crate::model::Scalar;
use crate::report::words::numbers::number;
use crate::world::{Position, TileId, Tiling};

/// How many sites are marked.
const MOST_SITES: usize = 10;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    pub heading: String,
    pub reservations: Vec<String>,
    tiling: Tiling,
    goods: Vec<String>,
    /// If not, a worker makes one good, and so a tile is worth its best.
    adds_up: bool,
    weights: Vec<f64>,
    /// What changes are counted from.
    base: Option<String>,
    /// Each tile's `x`, `y` and sort, one tile after another.
    tiles: Vec<i32>,
    sorts: Vec<TileSort>,
    /// What is made on every tile, and on those that are worked if there are any.
    totals: Vec<Mark>,
    cities: Vec<Mark>,
    sites: Vec<Mark>,
    /// Each sort's figure.
    #[serde(skip)]
    pub figures: Vec<FigureId>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct TileSort {
    title: String,
    is_water: bool,
    #[serde(flatten)]
    made: Made,
}

/// One amount for each good.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Made {
    amounts: Vec<f64>,
    before: Option<Vec<f64>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Mark {
    title: String,
    at: Option<Position>,
    #[serde(flatten)]
    made: Made,
}

impl Picture {
    /// `base` is the same map under the rules that were changed, with their name.
    pub fn of(survey: &mut Survey, mut base: Option<(Survey, String)>) -> Result<Self, Error> {
        let (totals, sites) = (survey.totals()?, survey.sites()?);
        // A base that lacks what a mod's map has is no reason to show nothing.
        let before = base.as_mut().and_then(|(old, _)| old.totals().ok());
        let (teller, world) = (Teller::new(survey), survey.world);
        let old = base.as_ref().map(|it| &it.0).zip(before.as_ref());
        let made = |now: &[Scalar], then: Option<&[Scalar]>| {
            let earlier = |name: &str| {
                Some(then?[old?.0.goods.iter().position(|it| it.name == name)?].to_f64())
            };
            let before = then
                .map(|_| survey.goods.iter().map(|it| earlier(it.name).unwrap_or(0.0)).collect());
            Made { amounts: now.iter().map(|it| it.to_f64()).collect(), before }
        };
        let (mut kinds, mut tiles) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
        for (tile, figure) in totals.tiles.iter().enumerate() {
            let kind = (*figure, old.map(|it| it.1.tiles[tile]), survey.situations.is_water(tile));
            tiles.extend(
                world.grid.position(tile).into_iter().chain([kinds.insert_full(kind).0 as i32]),
            );
        }
        let sort = |(figure, earlier, is_water): &(FigureId, Option<FigureId>, bool)| TileSort {
            title: teller.tile(*figure),
            is_water: *is_water,
            made: made(
                &survey.figure(*figure).amounts,
                old.zip(*earlier).map(|(old, it)| &old.0.figure(it).amounts[..]),
            ),
        };
        let mark =
            |title: String, tile: Option<TileId>, now: &Amounts, then: Option<&Amounts>| Mark {
                title,
                at: tile.map(|it| world.grid.position(it)),
                made: made(&now.0, then.map(|it| &it.0[..])),
            };
        let mut sums =
            vec![mark("All tiles".to_owned(), None, &totals.all, old.map(|it| &it.1.all))];
        sums.extend((!world.cities.is_empty()).then(|| {
            mark("Worked tiles".to_owned(), None, &totals.worked, old.map(|it| &it.1.worked))
        }));
        let cities = world.cities.iter().enumerate().map(|(id, city)| {
            let title = format!("{} ({})", city.name, world.players[city.player].name);
            mark(title, Some(city.tile), &totals.cities[id], old.map(|it| &it.1.cities[id]))
        });
        let best = survey.spaced(sites, |it| it.tile, MOST_SITES).into_iter().zip(1..).map(
            |(site, rank)| {
                let title = format!(
                    "Site {rank}: worth {} with {} workers",
                    number(site.worth),
                    survey.options.workers
                );
                mark(title, Some(site.tile), &Amounts(Vec::new()), None)
            },
        );
        Ok(Picture {
            heading: capitalised(&teller.heading()),
            reservations: teller.reservations(),
            tiling: world.grid.tiling,
            goods: survey.goods.iter().map(|it| it.name.replace('_', " ")).collect(),
            adds_up: totals.tiles.first().is_none_or(|it| survey.figure(*it).adds_up),
            weights: survey.goods.iter().map(|it| it.weight.to_f64()).collect(),
            base: base.as_ref().filter(|_| old.is_some()).map(|it| it.1.clone()),
            sorts: kinds.iter().map(sort).collect(),
            totals: sums,
            cities: cities.collect(),
            sites: best.collect(),
            figures: kinds.iter().map(|it| it.0).collect(),
            tiles,
        })
    }
}

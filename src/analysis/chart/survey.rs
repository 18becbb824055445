//! Where each feature can lie, and what work each tile allows. None of it depends on the controls.

use super::finder::{Finder, Freedom};
use super::improving::{enabling_switch, improvement};
use super::scene::{Scene, stated};
use super::{Outline, Setting, TileJob};
use crate::analysis::ordinary::is_set_by_work;
use crate::load::Loaded;
use crate::model::{InputId, InputType, Program, Situation};

pub struct Survey {
    pub tiles: Vec<Tile>,
    /// For each of the outline's inputs for features, its members.
    pub features: Vec<Vec<Feature>>,
    pub jobs: Vec<TileJob>,
}

pub struct Tile {
    /// `None` for the only row of a page that has no input to lay out by.
    pub setting: Option<Setting>,
    pub scene: Scene,
    /// For each job, the scene in which it is done here.
    pub work: Vec<Option<Scene>>,
}

pub struct Feature {
    pub setting: Setting,
    /// Never empty.
    pub places: Vec<Place>,
    /// Whether a new map can have it. If not, its only place is one that is legal.
    pub is_placed: bool,
    /// The place that its row shows.
    pub example: usize,
    /// The job that suits it there.
    pub improved: Option<(TileJob, Scene)>,
}

pub struct Place {
    pub tile: usize,
    /// The feature that it lies in, such as a forest.
    pub cover: Option<Setting>,
    pub scene: Scene,
}

impl Feature {
    pub fn place(&self) -> &Place {
        &self.places[self.example]
    }
}

/// An input's values, without the one that stands for there being nothing.
pub fn present(program: &Program, input: InputId) -> impl Iterator<Item = Setting> {
    let is_something = move |option: &Setting| match program[input].ty {
        InputType::Member { kind, .. } => option.value != program[kind].none as i32,
        InputType::Flag => option.value == 1,
        InputType::Set(_) | InputType::Range(..) => true,
    };
    Setting::options(program, input).filter(is_something).take(super::PAGE_ROWS)
}

impl Survey {
    pub fn jobs(program: &Program, outline: &Outline) -> Vec<TileJob> {
        let built = outline.improvements.iter().filter(|input| !is_set_by_work(program, **input));
        let built = built.flat_map(|input| present(program, *input));
        let actions = (0..program.actions.len()).map(TileJob::Action);
        actions.chain(built.map(TileJob::Set)).take(super::PAGE_ROWS).collect()
    }

    /// The tiles and what lies on them, with no work yet. A tile that no game has is left out unless
    /// it `is_wanted`. So is a feature that nothing can lie in, unless it `has_all` features.
    pub fn of_places(
        loaded: &Loaded,
        finder: &mut Finder,
        is_wanted: &dyn Fn(Setting) -> bool,
        has_all: bool,
    ) -> Self {
        let (program, outline) = (&loaded.program, finder.outline);
        let jobs = Survey::jobs(program, outline);
        let mut survey = Survey { tiles: Vec::new(), features: Vec::new(), jobs };

        let options: Vec<Option<Setting>> = match outline.tile {
            Some(tile) => {
                Setting::options(program, tile).take(super::PAGE_ROWS).map(Some).collect()
            }
            None => vec![None],
        };
        for setting in options {
            let scene = Scene::new(outline.start.clone()).with(setting.as_slice());
            let scene = scene.given(&stated(loaded, setting));
            let found = finder.ordinary_near(&scene, Freedom::All);
            let found = found
                .or_else(|| finder.legal_near(&scene).filter(|_| setting.is_none_or(is_wanted)));
            survey.tiles.extend(found.map(|scene| Tile { setting, scene, work: Vec::new() }));
        }
        for input in &outline.features {
            let is_kept =
                |it: &Setting| has_all || program.set_member(it.slot).is_some() || is_wanted(*it);
            let features = present(program, *input)
                .filter(is_kept)
                .filter_map(|setting| survey.feature(setting, finder));
            let features = features.collect();
            survey.features.push(features);
        }
        if has_all {
            survey.reveal_features(finder);
        }
        survey
    }

    /// Gives each feature's scenes the switch, such as a tech, that it needs to have an effect.
    fn reveal_features(&mut self, finder: &mut Finder) {
        let Survey { features, jobs, .. } = self;
        for feature in features.iter_mut().flatten() {
            let (setting, scenes) =
                (feature.setting, feature.places.iter_mut().map(|place| &mut place.scene));
            reveal(
                scenes.collect(),
                feature.example,
                |with, finder| has_effect(setting, with, jobs, finder),
                finder,
            );
        }
    }

    pub fn new(loaded: &Loaded, finder: &mut Finder) -> Self {
        let is_mods = |it: Setting| {
            loaded.stack.layer_of(loaded.program.declaration_of_value(it.slot, it.value)) > 0
        };
        let Survey { mut tiles, mut features, jobs } =
            Survey::of_places(loaded, finder, &is_mods, true);
        for job in &jobs {
            let freedoms = [Freedom::Owner, Freedom::Cover, Freedom::All];
            let mut allowing = |tile: &Tile| {
                freedoms.iter().find_map(|it| finder.allowing(*job, &tile.scene, *it))
            };
            let mut scenes: Vec<Option<Scene>> = tiles.iter().map(&mut allowing).collect();
            let shows = |situation: &Situation, finder: &mut Finder| {
                let after = finder.perform(*job, situation).map(|done| done.after);
                after.is_some_and(|after| finder.figures(&after) != finder.figures(situation))
            };
            reveal(scenes.iter_mut().flatten().collect(), 0, shows, finder);
            tiles.iter_mut().zip(scenes).for_each(|(tile, scene)| tile.work.push(scene));
        }
        for feature in features.iter_mut().flatten() {
            let tile = tiles[feature.place().tile].setting;
            feature.improved = improvement(feature, tile, &jobs, finder);
        }
        Survey { tiles, features, jobs }
    }

    fn feature(&self, setting: Setting, finder: &mut Finder) -> Option<Feature> {
        let (program, start) = (finder.program, &finder.outline.start);
        let is_cover =
            |it: &&Feature| it.is_placed && program.set_member(it.setting.slot).is_some();
        let bare = self.tiles.iter().enumerate().map(|(tile, on)| (tile, None, &on.scene));
        let covers = self.features.iter().flatten().filter(is_cover);
        let covered = covers.flat_map(|cover| {
            cover.places.iter().map(|it| (it.tile, Some(cover.setting), &it.scene))
        });
        // One of a set may need another of that set under it, as a forest may need a hill.
        let freedom = if program.set_member(setting.slot).is_some() {
            Freedom::Nature
        } else {
            Freedom::Setting
        };
        let place = |(tile, cover, scene): (usize, Option<Setting>, &Scene)| {
            let scene = scene.given(cover.as_slice()).with(&[setting]);
            Some(Place { tile, cover, scene: finder.ordinary_near(&scene, freedom)? })
        };
        let mut places: Vec<Place> = bare.clone().chain(covered).filter_map(place).collect();
        let is_placed = !places.is_empty();
        if !is_placed {
            let legal = |(tile, cover, scene): (usize, _, &Scene)| {
                Some(Place { tile, cover, scene: finder.legal_near(&scene.with(&[setting]))? })
            };
            places = bare.filter_map(legal).collect();
        }
        let rank = |place: &Place| {
            let tile = self.tiles[place.tile].setting;
            let beyond = place.scene.given.len() - self.tiles[place.tile].scene.given.len();
            (beyond, !tile.is_some_and(|tile| tile.holds_in(start)), place.scene.given.len())
        };
        let example = (0..places.len()).min_by_key(|index| rank(&places[*index]))?;
        Some(Feature { setting, places, is_placed, example, improved: None })
    }
}

/// Where something shows in none of its scenes, gives them all the switch that makes it show in one.
fn reveal(
    mut scenes: Vec<&mut Scene>,
    example: usize,
    shows: impl Fn(&Situation, &mut Finder) -> bool,
    finder: &mut Finder,
) {
    if scenes.is_empty() || scenes.iter().any(|scene| shows(&scene.situation, finder)) {
        return;
    }
    if let Some(switch) = enabling_switch(scenes[example], shows, finder) {
        scenes.iter_mut().for_each(|scene| **scene = scene.given(&[switch]));
    }
}

/// Whether a feature changes what its tile makes, bare or with an improvement.
fn has_effect(
    feature: Setting,
    situation: &Situation,
    jobs: &[TileJob],
    finder: &mut Finder,
) -> bool {
    let mut situations = vec![situation.clone()];
    for job in jobs.iter().filter(|job| matches!(job, TileJob::Set(_))) {
        situations.extend(finder.perform(*job, situation).map(|done| done.after));
    }
    situations.iter().any(|with| {
        let mut without = with.clone();
        feature.undone(finder.program).apply(&mut without);
        finder.is_legal(with)
            && finder.is_legal(&without)
            && finder.values(with) != finder.values(&without)
    })
}

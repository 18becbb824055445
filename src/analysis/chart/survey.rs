//! Where each feature can lie, and what work each tile allows. None of it depends on the controls.

use super::finder::{Contents, Finder};
use super::scene::{Scene, stated};
use super::{Outline, Setting, TileJob};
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
    /// The place that its row shows.
    pub example: usize,
    /// The job that suits it there.
    pub improved: Option<(TileJob, Scene)>,
}

pub struct Place {
    pub tile: usize,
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
    pub fn new(loaded: &Loaded, outline: &Outline, finder: &mut Finder) -> Self {
        let program = &loaded.program;
        let built = outline.improvements.iter().flat_map(|input| present(program, *input));
        let actions = (0..program.actions.len()).map(TileJob::Action);
        let jobs: Vec<TileJob> =
            actions.chain(built.map(TileJob::Set)).take(super::PAGE_ROWS).collect();
        let mut survey = Survey { tiles: Vec::new(), features: Vec::new(), jobs };

        let options: Vec<Option<Setting>> = match outline.tile {
            Some(tile) => {
                Setting::options(program, tile).take(super::PAGE_ROWS).map(Some).collect()
            }
            None => vec![None],
        };
        for setting in options {
            let scene = Scene::new(outline.start.clone()).with(setting.as_slice());
            let Some(scene) = finder.legal_near(&scene.given(&stated(loaded, setting))) else {
                continue;
            };
            let allowing = |job: &TileJob| {
                let bare = finder.allowing(*job, &scene, Contents::Kept);
                bare.or_else(|| finder.allowing(*job, &scene, Contents::Free))
            };
            let work = survey.jobs.iter().map(allowing).collect();
            survey.tiles.push(Tile { setting, scene, work });
        }
        for input in &outline.features {
            let members = present(program, *input);
            let features = members.filter_map(|setting| survey.feature(setting, outline, finder));
            let features = features.collect();
            survey.features.push(features);
        }
        survey
    }

    fn feature(&self, setting: Setting, outline: &Outline, finder: &mut Finder) -> Option<Feature> {
        let place = |(tile, on): (usize, &Tile)| {
            Some(Place { tile, scene: finder.legal_near(&on.scene.with(&[setting]))? })
        };
        let mut places: Vec<Place> = self.tiles.iter().enumerate().filter_map(place).collect();
        let rank = |place: &Place| {
            let tile = self.tiles[place.tile].setting;
            (place.scene.given.len(), !tile.is_some_and(|tile| tile.holds_in(&outline.start)))
        };
        let example = (0..places.len()).min_by_key(|index| rank(&places[*index]))?;
        if !places.iter().any(|place| self.has_effect(setting, &place.scene.situation, finder))
            && let Some(switch) =
                self.enabling_switch(setting, &places[example].scene, outline, finder)
        {
            for place in &mut places {
                place.scene = place.scene.given(&[switch]);
            }
        }
        let improved = self.best_job(setting, &places[example], finder);
        Some(Feature { setting, places, example, improved })
    }

    /// Whether a feature changes what its tile makes, bare or with an improvement.
    fn has_effect(&self, feature: Setting, situation: &Situation, finder: &mut Finder) -> bool {
        let mut situations = vec![situation.clone()];
        for job in self.jobs.iter().filter(|job| matches!(job, TileJob::Set(_))) {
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

    /// The one switch that gives a feature an effect, such as the tech that reveals it.
    fn enabling_switch(
        &self,
        feature: Setting,
        scene: &Scene,
        outline: &Outline,
        finder: &mut Finder,
    ) -> Option<Setting> {
        let program = finder.program;
        let mut slots = program.slots_read(&program.roots(&program[outline.main()?].body));
        slots.retain(|slot| {
            let input = program[*slot].input;
            matches!(program[input].ty, InputType::Flag | InputType::Set(_))
                && !outline.is_of_tile(input)
        });
        let mut switches = slots.into_iter().map(|slot| Setting { slot, value: 1 });
        switches.find(|switch| self.has_effect(feature, &scene.with(&[*switch]).situation, finder))
    }

    /// A job that the feature allows or rewards comes first, then the one that needs least.
    fn best_job(
        &self,
        feature: Setting,
        place: &Place,
        finder: &mut Finder,
    ) -> Option<(TileJob, Scene)> {
        let kept = [Some(feature), self.tiles[place.tile].setting];
        let candidate = |job: &TileJob| {
            let scene = finder.allowing(*job, &place.scene, Contents::Kept)?;
            let after = finder.perform(*job, &scene.situation)?.after;
            let gain = finder.gain(&scene.situation, &after);
            let is_kept = kept.iter().flatten().all(|setting| setting.holds_in(&after));
            if gain <= 0.0 || !is_kept || !scene.is_ordinary(&place.scene, finder.program) {
                return None;
            }
            let bare = scene.with(&[feature.undone(finder.program)]).situation;
            let is_special = finder
                .perform(*job, &bare)
                .is_none_or(|done| finder.gain(&bare, &done.after) < gain);
            // An input's member has no conditions to show that it is rare, so it must be special.
            if !is_special && matches!(job, TileJob::Set(_)) {
                return None;
            }
            Some(Candidate { job: *job, scene, gain, is_special })
        };
        let best = self.jobs.iter().filter_map(candidate).min_by(|one, other| {
            let rank = |candidate: &Candidate| (!candidate.is_special, candidate.scene.given.len());
            rank(one).cmp(&rank(other)).then(other.gain.total_cmp(&one.gain))
        })?;
        Some((best.job, best.scene))
    }
}

struct Candidate {
    job: TileJob,
    scene: Scene,
    gain: f64,
    is_special: bool,
}

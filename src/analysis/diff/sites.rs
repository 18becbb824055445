//! Where a new feature lies on a new map, and where a new improvement can stand.

use crate::analysis::chart::{Finder, Freedom, Outline, Scene, Setting, Survey};
use crate::analysis::ordinary::is_set_by_work;
use crate::diagram::Layout;
use crate::load::Loaded;
use crate::model::{InputId, InputType, Situation};

/// A tile, with the feature that it needs if the bare tile will not do.
pub struct Site {
    pub tile: Setting,
    pub feature: Option<Setting>,
}

pub struct Surveyor<'a> {
    loaded: &'a Loaded,
    finder: Finder<'a>,
    survey: Option<Survey>,
}

impl<'a> Surveyor<'a> {
    pub fn new(loaded: &'a Loaded, layout: &'a Layout, outline: &'a Outline) -> Self {
        Surveyor { loaded, finder: Finder::new(loaded, layout, outline), survey: None }
    }

    fn is_improvement(&self, input: InputId) -> bool {
        let (program, outline) = (&self.loaded.program, self.finder.outline);
        matches!(program[input].ty, InputType::Member { .. })
            && !outline.is_of_tile(input)
            && (is_set_by_work(program, input) || outline.improvements.contains(&input))
    }

    /// Whether an input's members are things that one sees on a map.
    pub fn knows(&self, input: InputId) -> bool {
        self.finder.outline.is_of_tile(input) || self.is_improvement(input)
    }

    fn survey(&mut self) -> (&Survey, &mut Finder<'a>) {
        let survey = self.survey.get_or_insert_with(|| {
            Survey::of_places(self.loaded, &mut self.finder, &|_| false, true)
        });
        (survey, &mut self.finder)
    }

    /// The plainest tile of a new map that has a feature, with what it takes to see it.
    pub fn example(&mut self, member: Setting) -> Option<Situation> {
        self.finder
            .outline
            .features
            .iter()
            .find(|it| **it == self.loaded.program[member.slot].input)?;
        let feature = self.survey().0.features.iter().flatten().find(|it| it.setting == member)?;
        Some(feature.place().scene.situation.clone())
    }

    pub fn sites(&mut self, member: Setting) -> Vec<Site> {
        if !self.is_improvement(self.loaded.program[member.slot].input) {
            return Vec::new();
        }
        let (survey, finder) = self.survey();
        let [legal, ordinary] = [false, true].map(|must_be_ordinary| {
            let mut can_have = |scene: &Scene, is_strict: bool| {
                let scene = scene.with(&[member]);
                finder.is_legal(&scene.situation)
                    && (!is_strict || finder.ordinary_near(&scene, Freedom::Owner).is_some())
            };
            let mut sites = Vec::new();
            for (index, tile) in survey.tiles.iter().enumerate() {
                let Some(setting) = tile.setting else { continue };
                if can_have(&tile.scene, false) {
                    sites.extend(
                        can_have(&tile.scene, must_be_ordinary)
                            .then_some(Site { tile: setting, feature: None }),
                    );
                    continue;
                }
                for feature in survey.features.iter().flatten().filter(|it| it.is_placed) {
                    let mut places =
                        feature.places.iter().filter(|it| it.tile == index && it.cover.is_none());
                    if places.any(|it| can_have(&it.scene, must_be_ordinary)) {
                        sites.push(Site { tile: setting, feature: Some(feature.setting) });
                    }
                }
            }
            sites
        });
        // One that no unit builds may still be put there by a map or an event.
        if ordinary.is_empty() { legal } else { ordinary }
    }
}

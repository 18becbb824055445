//! The tiles that the engine can tell apart, each with the ruleset's situations that look like it.

use std::collections::BTreeMap;

use super::{Correspondence, indexes};
use crate::formats::freecol::emit::cells::named;
use crate::formats::freecol::emit::setting::{Setting, with};
use crate::formats::freecol::import::vocabulary::{
    COAST_FISH, RIVER, RIVER_FISH, Switch, Vocabulary,
};
use crate::interpreter::Machine;
use crate::model::{Program, Situation};

/// The magnitude of each improvement on a tile, or 0.
pub type Sizes = [u8; indexes::IMPROVEMENTS.len()];

const RIVERS: [&str; 3] = ["none", "minor", "major"];
/// The most water around a tile that has the coast's fish.
const COASTAL: i32 = 5;

pub struct Terrain {
    /// Its place in the vocabulary.
    pub place: usize,
    /// The resources that the ruleset allows on it.
    pub resources: Vec<usize>,
}

pub struct Resource<'a> {
    pub name: &'a str,
    setting: Setting,
}

pub struct Tile {
    pub terrain: usize,
    pub resource: Option<usize>,
    pub sizes: Sizes,
    /// Whether the ruleset allows it. The game's map may have a resource where it does not.
    pub is_legal: bool,
    pub situations: Vec<Situation>,
}

/// What the game and the ruleset both have. Terrains, resources and improvements go by their
/// places in these lists.
pub struct Land<'a> {
    pub terrains: Vec<Terrain>,
    pub resources: Vec<Resource<'a>>,
    pub improvements: Vec<&'a Switch<'a>>,
    /// The one founding father that is fitted.
    pub father: Option<&'a Switch<'a>>,
    /// In the order of their terrains, resources and sizes.
    pub tiles: Vec<Tile>,
}

/// An improvement's values in the ruleset, each with the size that the engine sees.
fn choices(program: &Program, improvement: &Switch) -> Vec<(Setting, u8)> {
    let river = (0..).zip(RIVERS);
    let river =
        river.filter_map(|(size, name)| Some((Setting::member(program, RIVER, name)?, size)));
    match improvement.word.as_str() {
        RIVER => river.collect(),
        RIVER_FISH => river.map(|(setting, size)| (setting, size.min(1))).collect(),
        COAST_FISH => {
            let all = Setting::all(program, "water_neighbours").into_iter().take(9);
            all.map(|setting| (setting, (setting.value <= COASTAL).into())).collect()
        }
        _ => {
            let all = Setting::all(program, improvement.input.as_str()).into_iter().take(2);
            all.zip(0..).collect()
        }
    }
}

impl<'a> Land<'a> {
    /// `None` if they have no terrain in common.
    pub fn new(
        program: &'a Program,
        vocabulary: &'a Vocabulary<'a>,
        correspondence: &Correspondence,
    ) -> Option<Self> {
        let kind = program.input_named("resource").and_then(|input| program[input].ty.kind());
        let names = kind.into_iter().flat_map(|kind| program[kind].member_names());
        let is_ported =
            |name: &&str| *name != "none" && !correspondence.left_out.iter().any(|it| it == name);
        let resources = names.filter(is_ported).filter_map(|name| {
            Some(Resource { name, setting: Setting::member(program, "resource", name)? })
        });
        let improvements =
            vocabulary.improvements.iter().filter(|it| choices(program, it).len() > 1);
        let is_shared = |father: &&Switch| Setting::all(program, father.input.as_str()).len() == 2;
        let mut land = Land {
            terrains: Vec::new(),
            resources: resources.collect(),
            improvements: improvements.take(indexes::IMPROVEMENTS.len()).collect(),
            father: vocabulary.fathers.iter().find(is_shared),
            tiles: Vec::new(),
        };
        for (place, terrain) in vocabulary.terrains.iter().enumerate() {
            let name = terrain.member.as_str();
            let stand_in = correspondence.stand_ins.get(name).map(String::as_str);
            let mut names = [name].into_iter().chain(stand_in);
            if let Some(setting) = names.find_map(|it| Setting::member(program, "terrain", it)) {
                land.add_terrain(program, vocabulary, place, setting);
            }
        }
        (!land.tiles.is_empty()).then_some(land)
    }

    fn add_terrain(
        &mut self,
        program: &Program,
        vocabulary: &Vocabulary,
        place: usize,
        setting: Setting,
    ) {
        let (own, terrain) = (&vocabulary.terrains[place], self.terrains.len());
        let bare = Setting::member(program, "resource", "none").into_iter().chain([setting]);
        let mut improved = vec![(Sizes::default(), with(&program.defaults(), bare))];
        for (number, improvement) in self.improvements.iter().enumerate() {
            let is_here = match improvement.word.as_str() {
                COAST_FISH | RIVER_FISH => own.ty.is("is-water"),
                RIVER => !own.ty.is("is-water"),
                _ => true,
            };
            let choices = choices(program, improvement);
            let vary = |(sizes, situation): &(Sizes, Situation)| {
                Vec::from_iter(choices.iter().map(|(setting, size)| {
                    let mut sizes = *sizes;
                    sizes[number] = *size;
                    (sizes, with(situation, [*setting]))
                }))
            };
            if is_here {
                improved = improved.iter().flat_map(vary).collect();
            }
        }
        let mouth = self.improvements.iter().position(|it| it.word == RIVER_FISH);
        let open_sea =
            Setting::all(program, "water_neighbours").into_iter().find(|it| it.value == 8);
        if let Some((mouth, open_sea)) = mouth.zip(open_sea) {
            // There is no land there for a river to be on.
            for (sizes, _) in
                improved.iter_mut().filter(|(_, it)| it.0[open_sea.slot.index()] == open_sea.value)
            {
                sizes[mouth] = 0;
            }
        }
        let (mut machine, mut resources) = (Machine::plain(program), Vec::new());
        let mut is_legal = |situation: &Situation| !machine.at(situation).legality().is_fault();
        for resource in [None].into_iter().chain((0..self.resources.len()).map(Some)) {
            let found = resource.map(|resource| &self.resources[resource]);
            let put = |situation: &Situation| with(situation, found.map(|found| found.setting));
            let is_allowed = improved.iter().any(|(_, situation)| is_legal(&put(situation)));
            let known = found.and_then(|found| named(&vocabulary.resources, found.name));
            if is_allowed {
                resources.extend(resource);
            } else if !known.is_some_and(|known| own.lists(known)) {
                continue;
            }
            let mut alike = BTreeMap::<Sizes, Vec<Situation>>::new();
            for (sizes, situation) in &improved {
                if if is_allowed { is_legal(&put(situation)) } else { is_legal(situation) } {
                    alike.entry(*sizes).or_default().push(put(situation));
                }
            }
            self.tiles.extend(alike.into_iter().map(|(sizes, situations)| Tile {
                terrain,
                resource,
                sizes,
                is_legal: is_allowed,
                situations,
            }));
        }
        self.terrains.push(Terrain { place, resources });
    }
}

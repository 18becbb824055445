//! A whole ruleset, as the tile rules see it.

use super::{
    Belief, Building, CityStateType, Era, Facts, Improvement, Nation, Object, Policy, Resource,
    Speed, Table, Tech, Terrain,
};
use crate::formats::unciv::files::filter;
use crate::formats::unciv::files::unique::Unique;
use crate::objects::{self, Objects, Text};
use crate::source::Span;

/// The kinds that matter here only for their tags and their timed effects.
const OTHERS: [&str; 6] = ["unit", "promotion", "unit_type", "unit_name_group", "ruin", "event"];

pub struct Rules {
    /// The base's name, then those of the extensions.
    pub mod_names: Vec<String>,
    pub terrains: Table<Terrain>,
    pub resources: Table<Resource>,
    pub improvements: Table<Improvement>,
    pub buildings: Table<Building>,
    pub nations: Table<Nation>,
    pub techs: Table<Tech>,
    pub policies: Table<Policy>,
    pub beliefs: Table<Belief>,
    pub eras: Table<Era>,
    pub speeds: Table<Speed>,
    pub difficulties: Table,
    pub city_state_types: Table<CityStateType>,
    pub specialists: Table,
    pub global_uniques: Vec<Unique>,
    /// Units, events and the like, by kind and name.
    pub others: Table,
    holders: Vec<objects::Object>,
}

fn table<T: Facts>(objects: &Objects, kind: &str) -> Table<T> {
    objects.of(kind).iter().map(Object::of).map(|it| (it.name.text.clone(), it)).collect()
}

/// Each branch, followed by its own policies.
fn policies(objects: &Objects) -> Table<Policy> {
    let (branches, mut all) = (table::<Policy>(objects, "policy_branch"), Table::default());
    let mut members = table::<Policy>(objects, "policy");
    for (name, branch) in branches {
        all.insert(name.clone(), branch);
        all.extend(members.extract_if(.., |_, policy| policy.branch == name));
    }
    all.extend(members);
    all
}

/// All of an object's uniques, under whichever keys.
pub fn unique_texts(object: &objects::Object) -> Vec<&Text> {
    let keys = ["uniques", "friendBonusUniques", "allyBonusUniques"];
    let records = std::iter::once(&object.record).chain(object.records("choices"));
    records.flat_map(|record| keys.into_iter().flat_map(|key| record.texts(key))).collect()
}

impl Rules {
    pub fn of(objects: &Objects) -> Rules {
        let globals = objects.of("global_uniques").iter().map(Object::<()>::of);
        let others = OTHERS.iter().flat_map(|kind| {
            table(objects, kind).into_iter().map(move |(name, it)| (format!("{kind}/{name}"), it))
        });
        Rules {
            mod_names: table::<()>(objects, "mod_options").into_keys().collect(),
            terrains: table(objects, "terrain"),
            resources: table(objects, "resource"),
            improvements: table(objects, "improvement"),
            buildings: table(objects, "building"),
            nations: table(objects, "nation"),
            techs: table(objects, "tech"),
            policies: policies(objects),
            beliefs: table(objects, "belief"),
            eras: table(objects, "era"),
            speeds: table(objects, "speed"),
            difficulties: table(objects, "difficulty"),
            city_state_types: table(objects, "city_state_type"),
            specialists: table(objects, "specialist"),
            global_uniques: globals.flat_map(|object| object.uniques).collect(),
            others: others.collect(),
            holders: objects.iter().cloned().collect(),
        }
    }

    /// The object of one of the kinds in `others`.
    pub fn other(&self, kind: &str, name: &str) -> Option<&Object> {
        self.others.get(&format!("{kind}/{name}"))
    }

    /// The place of each unique, with the object that it is written in.
    pub fn owners(&self) -> impl Iterator<Item = (Span, &objects::Object)> {
        self.holders.iter().flat_map(|object| {
            unique_texts(object).into_iter().map(move |text| (text.span, object))
        })
    }

    /// A building that `from every […]` gives its bonus to, as well as to tiles.
    pub fn building_matching(&self, filter: &Text) -> Option<&Object<Building>> {
        let mut buildings = self.buildings.values();
        buildings.find(|it| filter::matches(filter, |word| it.matches(word, &self.techs)))
    }

    /// Each list of uniques that applies to a whole civilization, the resources' aside.
    pub fn civ_uniques(&self) -> impl Iterator<Item = &[Unique]> {
        fn of<T>(table: &Table<T>) -> impl Iterator<Item = &[Unique]> {
            table.values().map(|object| &object.uniques[..])
        }
        let bonuses = self.city_state_types.values();
        of(&self.buildings)
            .chain(of(&self.nations))
            .chain(of(&self.techs))
            .chain(of(&self.policies))
            .chain(of(&self.beliefs))
            .chain(of(&self.eras))
            .chain(of(&self.speeds))
            .chain(of(&self.difficulties))
            .chain(bonuses.flat_map(|it| [&it.friend_uniques[..], &it.ally_uniques[..]]))
            .chain([&self.global_uniques[..]])
    }
}

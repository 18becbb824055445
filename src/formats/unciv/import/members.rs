//! The members that stand for a ruleset's objects.

use indexmap::IndexMap;

use super::builders::working_units;
use crate::formats::tree::{Member, Tree, snake_case};
use crate::formats::unciv::files::stats::STATS;
use crate::formats::unciv::import::model::{Object, RESOURCE_TYPES, Table};
use crate::formats::unciv::import::tiles::{Map, Part};

/// The engine's inputs. An object keeps its name even if one of them has it too.
const INPUTS: [&str; 14] = [
    "terrain",
    "resource",
    "improvement",
    "road",
    "river",
    "lakeside",
    "coastal",
    "city",
    "golden_age",
    "era",
    "nation",
    "good",
    "unit",
    "speed",
];

/// By the game's names.
pub type Named = IndexMap<String, Member>;

pub struct Members {
    /// These five are in the order of the map's lists.
    pub terrains: Vec<Member>,
    pub features: Vec<Member>,
    pub resources: Vec<Member>,
    pub improvements: Vec<Member>,
    pub roads: Vec<Member>,
    pub eras: Named,
    pub nations: Named,
    pub techs: Named,
    pub policies: Named,
    pub buildings: Named,
    pub beliefs: Named,
    pub speeds: Named,
    /// Only those that build anything.
    pub units: Named,
}

pub const ROAD_MEMBERS: [&str; 2] = ["road", "railroad"];

fn listed<T>(kind: &'static str, objects: &[&Object<T>], tree: &mut Tree) -> Vec<Member> {
    let member = |object: &&Object<T>| {
        let member = tree.names.member_beside(kind, &snake_case(&object.name), &INPUTS);
        tree.bind(&member, &object.fields);
        member
    };
    objects.iter().map(member).collect()
}

pub fn named<T>(kind: &'static str, table: &Table<T>, tree: &mut Tree) -> Named {
    let objects: Vec<&Object<T>> = table.values().collect();
    table.keys().cloned().zip(listed(kind, &objects, tree)).collect()
}

/// The one of this name, or else the middle one.
pub fn usual<'m>(members: &'m Named, name: &str) -> &'m Member {
    members.get(name).unwrap_or(&members[members.len() / 2])
}

/// The members of the objects that pass a test.
pub fn chosen<'m, T>(
    members: &'m Named,
    table: &Table<T>,
    is_chosen: impl Fn(&Object<T>) -> bool,
) -> Vec<&'m Member> {
    table.iter().filter(|(_, object)| is_chosen(object)).map(|(name, _)| &members[name]).collect()
}

impl Members {
    pub fn new(map: &Map, tree: &mut Tree) -> Self {
        let types = RESOURCE_TYPES.map(|kind| Member::ours("ResourceType", kind.member));
        let roads = ROAD_MEMBERS.map(|name| Member::ours("Road", name));
        let ours = STATS.map(|stat| stat.good()).into_iter().chain(types).chain(roads.clone());
        for member in ours.chain([Member::ours("River", "bank")]) {
            tree.names.keep(member);
        }
        let is_in_ruleset =
            |road: &Member| map.roads.iter().any(|it| snake_case(&it.name) == road.as_str());
        let rules = map.rules;
        Members {
            terrains: listed("Terrain", &map.terrains, tree),
            features: listed("Feature", &map.features, tree),
            resources: listed("Resource", &map.resources, tree),
            improvements: listed("Improvement", &map.improvements, tree),
            roads: roads.into_iter().filter(is_in_ruleset).collect(),
            eras: named("Era", &rules.eras, tree),
            nations: named("Nation", &rules.nations, tree),
            techs: named("Tech", &rules.techs, tree),
            policies: named("Policy", &rules.policies, tree),
            buildings: named("Building", &rules.buildings, tree),
            beliefs: named("Belief", &rules.beliefs, tree),
            speeds: named("Speed", &rules.speeds, tree),
            units: {
                let units: Vec<&Object> = working_units(rules).collect();
                units
                    .iter()
                    .map(|it| it.name.text.clone())
                    .zip(listed("Unit", &units, tree))
                    .collect()
            },
        }
    }

    pub fn of(&self, part: Part) -> &[Member] {
        match part {
            Part::Terrain => &self.terrains,
            Part::Feature => &self.features,
            Part::Resource => &self.resources,
            Part::Improvement => &self.improvements,
            Part::Road => &self.roads,
        }
    }

    pub fn at(&self, part: Part, places: &[usize]) -> Vec<&Member> {
        places.iter().map(|place| &self.of(part)[*place]).collect()
    }

    pub fn includes(&self, name: &str) -> bool {
        let lists = [&self.terrains, &self.features, &self.resources, &self.improvements];
        let tables = [
            &self.eras,
            &self.nations,
            &self.techs,
            &self.policies,
            &self.buildings,
            &self.beliefs,
            &self.speeds,
            &self.units,
        ];
        let mut all = lists.into_iter().flatten().chain(tables.into_iter().flat_map(Named::values));
        all.any(|member| member.as_str() == name)
    }
}

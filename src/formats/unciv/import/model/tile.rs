//! The objects that a tile is made of.

use super::{Facts, Object, texts};
use crate::formats::unciv::files::SCHEMA;
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::stats::{self, Amount};
use crate::number::Scalar;
use crate::objects::{self, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum TerrainType {
    Land,
    Water,
    Feature,
    Wonder,
}

const TERRAIN_TYPES: [(&str, TerrainType); 4] = [
    ("Land", TerrainType::Land),
    ("Water", TerrainType::Water),
    ("TerrainFeature", TerrainType::Feature),
    ("NaturalWonder", TerrainType::Wonder),
];

pub struct Terrain {
    pub stats: Vec<Amount>,
    pub kind: TerrainType,
    pub overrides: bool,
    pub is_impassable: bool,
    pub is_unbuildable: bool,
    pub occurs_on: Vec<Text>,
    pub turns_into: Option<Text>,
}

impl Facts for Terrain {
    fn read(fields: &objects::Object) -> Self {
        let key = |column| SCHEMA.kind(fields.kind).key_of(column);
        let written = fields.text("type").map(Text::as_str);
        let kind = TERRAIN_TYPES.iter().find(|(word, _)| Some(*word) == written);
        Terrain {
            stats: stats::of(fields),
            kind: kind.map_or(TerrainType::Land, |(_, kind)| *kind),
            overrides: fields.is(key("overrides")),
            is_impassable: fields.is(key("impassable")),
            is_unbuildable: fields.is(key("unbuildable")),
            occurs_on: texts(fields, key("terrains")),
            turns_into: fields.text("turnsInto").cloned(),
        }
    }
}

pub const ROUGH: &str = "Rough terrain";

impl Terrain {
    pub fn is_base(&self) -> bool {
        matches!(self.kind, TerrainType::Land | TerrainType::Water)
    }
}

impl Object<Terrain> {
    /// Whether this one layer matches a word.
    pub fn matches(&self, word: &str) -> bool {
        self.is_named(word)
            || self.has_tag(word)
            || TERRAIN_TYPES.contains(&(word, self.kind))
            || match word {
                "All" | "all" | "Terrain" => true,
                "Impassable" => self.is_impassable,
                "Open terrain" => !self.always_has(ROUGH),
                forms::NATURAL_WONDER => self.kind == TerrainType::Wonder,
                forms::TERRAIN_FEATURE => self.kind == TerrainType::Feature,
                _ => false,
            }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct ResourceType {
    pub title: &'static str,
    pub member: &'static str,
}

pub const RESOURCE_TYPES: [ResourceType; 3] = [
    ResourceType { title: "Bonus", member: "bonus" },
    ResourceType { title: "Luxury", member: "luxury" },
    ResourceType { title: "Strategic", member: "strategic" },
];

pub struct Resource {
    pub stats: Vec<Amount>,
    pub kind: ResourceType,
    pub revealed_by: Option<Text>,
    pub found_on: Vec<Text>,
    pub improved_by: Vec<Text>,
    pub improvement_stats: Vec<Amount>,
}

impl Facts for Resource {
    fn read(fields: &objects::Object) -> Self {
        let key = |column| SCHEMA.kind(fields.kind).key_of(column);
        let written = fields.text(key("type")).map(Text::as_str);
        let kind = RESOURCE_TYPES.into_iter().find(|kind| Some(kind.title) == written);
        Resource {
            stats: stats::of(fields),
            kind: kind.unwrap_or(RESOURCE_TYPES[0]),
            revealed_by: fields.text(key("revealed_by")).cloned(),
            found_on: texts(fields, key("terrains")),
            improved_by: [texts(fields, "improvement"), texts(fields, key("improved_by"))].concat(),
            improvement_stats: fields
                .records(key("improved"))
                .flat_map(|it| stats::of(it))
                .collect(),
        }
    }
}

impl Object<Resource> {
    /// Whether it matches a word of a resource filter, which is not the same as a tile filter.
    pub fn matches(&self, word: &str) -> bool {
        let gains = |it: &Amount| it.stat.title == word && it.number != Scalar::ZERO;
        matches!(word, "any" | "all")
            || self.is_named(word)
            || self.kind.title == word
            || self.has_tag(word)
            || self.improvement_stats.iter().any(gains)
    }
}

pub struct Improvement {
    pub stats: Vec<Amount>,
    pub replaces: Option<Text>,
    pub built_on: Vec<Text>,
}

impl Facts for Improvement {
    fn read(fields: &objects::Object) -> Self {
        Improvement {
            stats: stats::of(fields),
            replaces: fields.text("replaces").cloned(),
            built_on: texts(fields, SCHEMA.kind(fields.kind).key_of("terrains")),
        }
    }
}

impl Object<Improvement> {
    pub fn is_or_replaces(&self, word: &str) -> bool {
        self.is_named(word) || self.replaces.as_deref() == Some(word)
    }
}

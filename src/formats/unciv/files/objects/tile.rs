//! The objects that a tile is made of.

use super::{Facts, Object};
use crate::formats::unciv::files::Text;
use crate::formats::unciv::files::fields::{FieldReader, OtherKeys};
use crate::formats::unciv::files::json::Shape;
use crate::formats::unciv::files::stats::Amount;
use crate::number::Scalar;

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
    const OTHER_KEYS: OtherKeys =
        OtherKeys::Listed(&["weight", "RGB", "movementCost", "defenceBonus", "civilopediaText"]);

    fn read(fields: &mut FieldReader) -> Self {
        let kind = fields.required_word("type").and_then(|it| fields.choice(&it, &TERRAIN_TYPES));
        Terrain {
            stats: fields.stats(),
            kind: kind.unwrap_or(TerrainType::Land),
            overrides: fields.flag("overrideStats"),
            is_impassable: fields.flag("impassable"),
            is_unbuildable: fields.flag("unbuildable"),
            occurs_on: fields.words("occursOn"),
            turns_into: fields.word("turnsInto"),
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
                "Natural Wonder" => self.kind == TerrainType::Wonder,
                "Terrain Feature" => self.kind == TerrainType::Feature,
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
    const OTHER_KEYS: OtherKeys =
        OtherKeys::Listed(&["majorDepositAmount", "minorDepositAmount", "civilopediaText"]);

    fn read(fields: &mut FieldReader) -> Self {
        let types = RESOURCE_TYPES.map(|kind| (kind.title, kind));
        let kind = fields.word("resourceType").and_then(|it| fields.choice(&it, &types));
        let mut improvement_stats = Vec::new();
        let written =
            fields.value("improvementStats").filter(|it| !matches!(it.shape, Shape::Null));
        if let Some(mut inner) = written.and_then(|it| FieldReader::new(it, fields.findings)) {
            improvement_stats = inner.stats();
            inner.finish(OtherKeys::Listed(&[]));
        }
        let first = fields.word("improvement");
        Resource {
            stats: fields.stats(),
            kind: kind.unwrap_or(RESOURCE_TYPES[0]),
            revealed_by: fields.word("revealedBy"),
            found_on: fields.words("terrainsCanBeFoundOn"),
            improved_by: first.into_iter().chain(fields.words("improvedBy")).collect(),
            improvement_stats,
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
    const OTHER_KEYS: OtherKeys = OtherKeys::Listed(&[
        "techRequired",
        "uniqueTo",
        "shortcutKey",
        "turnsToBuild",
        "civilopediaText",
    ]);

    fn read(fields: &mut FieldReader) -> Self {
        Improvement {
            stats: fields.stats(),
            replaces: fields.word("replaces"),
            built_on: fields.words("terrainsCanBeBuiltOn"),
        }
    }
}

impl Object<Improvement> {
    pub fn is_or_replaces(&self, word: &str) -> bool {
        self.is_named(word) || self.replaces.as_deref() == Some(word)
    }
}

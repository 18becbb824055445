//! The families of types, and the two ways in which a file is read.

use super::SCHEMA;
use crate::diagnostic::Finding;
use crate::objects::{Kind, Version};

/// FreeCol 1.0 and 1.1, and then 1.2.
pub const EARLIER: Version = Version(0);
pub const LATER: Version = Version(1);

pub const MODIFIERS: &str = "modifiers";
pub const OPTIONS: &str = "options";
/// Only in 1.2.
pub const ABILITIES: &str = "abilities";
pub const OPTION_GROUP: &str = "optionGroup";

/// What a file is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Rules,
    Mod,
}

impl Purpose {
    /// For a slip that loses a part of the file. A game starts without part of a mod, but not
    /// without part of its rules.
    pub fn judged(self, finding: Finding) -> Finding {
        if self == Purpose::Rules { finding.refusal() } else { finding }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Goods,
    Resource,
    Tile,
    Improvement,
    Unit,
    Building,
    Role,
    Father,
    /// A European nation type.
    Nation,
    Natives,
    /// One of the `nations`, which has a nation type.
    Country,
    Disaster,
    Event,
    UnitChange,
}

/// Each family's kind in the schema, with every type before those that name it.
const KINDS: [(Family, &str); 14] = [
    (Family::Goods, "goods"),
    (Family::Resource, "resource"),
    (Family::Tile, "tile"),
    (Family::Improvement, "improvement"),
    (Family::Unit, "unit"),
    (Family::Building, "building"),
    (Family::Role, "role"),
    (Family::Father, "father"),
    (Family::Nation, "nation_type"),
    (Family::Natives, "natives"),
    (Family::Country, "nation"),
    (Family::Disaster, "disaster"),
    (Family::Event, "event"),
    (Family::UnitChange, "unit_change"),
];

impl Family {
    pub fn all() -> impl Iterator<Item = Family> {
        KINDS.into_iter().map(|(family, _)| family)
    }

    pub fn of_kind(name: &str) -> Option<Family> {
        KINDS.into_iter().find(|(_, kind)| *kind == name).map(|(family, _)| family)
    }

    pub fn of_section(tag: &str) -> Option<Family> {
        Family::all().find(|family| family.kind().tags.iter().any(|own| own == tag))
    }

    pub fn kind(self) -> &'static Kind {
        SCHEMA.kind(KINDS[self as usize].1)
    }

    /// With its article.
    pub fn noun(self) -> String {
        let noun = &self.kind().noun;
        format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
    }

    /// Whether 1.0 fails on an unknown parent, and does not take a blank one.
    pub fn needs_parent(self) -> bool {
        matches!(self, Family::Nation | Family::Natives)
    }

    /// Whether `extends` gives one of these anything.
    pub fn inherits(self) -> bool {
        use Family::{Building, Disaster, Nation, Natives, Unit};
        matches!(self, Unit | Building | Nation | Natives | Disaster)
    }
}

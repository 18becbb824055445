//! The elements that the engine knows, and what each may hold.

use super::specification::Family;

pub struct Shape {
    /// Later ones are old spellings.
    pub names: &'static [&'static str],
    /// The attributes that name a type, which must be of this kind.
    pub references: &'static [(&'static str, Family)],
    /// `None` where the content is not looked at.
    pub children: Option<&'static [&'static [Shape]]>,
}

const fn leaf(names: &'static [&'static str]) -> Shape {
    holding(names, &[])
}

const fn holding(names: &'static [&'static str], children: &'static [&'static [Shape]]) -> Shape {
    Shape { names, references: &[], children: Some(children) }
}

const fn opaque(names: &'static [&'static str]) -> Shape {
    Shape { names, references: &[], children: None }
}

impl Shape {
    const fn naming(self, references: &'static [(&'static str, Family)]) -> Shape {
        Shape { references, ..self }
    }
}

const GOODS_TYPE: &[(&str, Family)] = &[("goods-type", Family::Goods)];
const SCOPE: &[Shape] = &[leaf(&["scope"])];
pub const FEATURE: Shape = holding(&["modifier", "ability"], &[SCOPE]);
const FEATURES: &[Shape] = &[FEATURE, leaf(&["scope"])];
const PRODUCTION: &[Shape] =
    &[holding(&["production"], &[&[leaf(&["output", "input"]).naming(GOODS_TYPE)]])];
const DISASTER: &[Shape] = &[leaf(&["disaster"]).naming(&[("id", Family::Disaster)])];
const LIMIT: &[Shape] = &[opaque(&["limit"])];
const REQUIREMENTS: &[Shape] = &[
    leaf(&["required-ability"]),
    leaf(&["required-goods"]).naming(&[("id", Family::Goods)]),
    opaque(&["limit"]),
];
const SETTLEMENT: &[Shape] =
    &[holding(&["settlement"], &[FEATURES, &[leaf(&["gifts"]), opaque(&["plunder"])]])];

const TILE: &[Shape] = &[
    leaf(&["gen"]),
    leaf(&["resource"]).naming(&[("type", Family::Resource)]),
    leaf(&["primary-production", "secondary-production"]).naming(GOODS_TYPE),
];
const IMPROVEMENT: &[Shape] = &[
    holding(&["tile-type-change", "change"], &[&[leaf(&["production"]).naming(GOODS_TYPE)]])
        .naming(&[("from", Family::Tile), ("to", Family::Tile)]),
    leaf(&["worker"]),
];
const UNIT: &[Shape] = &[
    leaf(&["consumes"]).naming(&[("id", Family::Goods)]),
    leaf(&["default-role"]).naming(&[("id", Family::Role)]),
    opaque(&["default-equipment"]),
    holding(&["upgrade", "downgrade"], &[SCOPE]),
];
const FATHER: &[Shape] = &[leaf(&["unit", "upgrade"]), holding(&["event"], &[FEATURES, LIMIT])];
const NATIVES: &[Shape] = &[leaf(&["skill"]).naming(&[("id", Family::Unit)]), leaf(&["region"])];
const UNIT_CHANGE: &[Shape] = &[holding(&["unit-type-change"], &[FEATURES])
    .naming(&[("from", Family::Unit), ("to", Family::Unit)])];

/// Each section of types. A shape's names are its section's, since any tag will do for a type.
pub const SECTIONS: &[(Family, Shape)] = &[
    (
        Family::Goods,
        holding(&["goods-types"], &[FEATURES, &[leaf(&["market"])]])
            .naming(&[("made-from", Family::Goods), ("stored-as", Family::Goods)]),
    ),
    (Family::Resource, holding(&["resource-types"], &[FEATURES])),
    (Family::Tile, holding(&["tile-types"], &[FEATURES, PRODUCTION, TILE, DISASTER])),
    (
        Family::Improvement,
        holding(
            &["tile-improvement-types", "tileimprovement-types"],
            &[FEATURES, IMPROVEMENT, DISASTER],
        )
        .naming(&[("required-improvement", Family::Improvement), ("required-role", Family::Role)]),
    ),
    (
        Family::Unit,
        holding(&["unit-types"], &[FEATURES, REQUIREMENTS, UNIT])
            .naming(&[("expert-production", Family::Goods), ("skill-taught", Family::Unit)]),
    ),
    (
        Family::Building,
        holding(&["building-types"], &[FEATURES, REQUIREMENTS, PRODUCTION])
            .naming(&[("upgrades-from", Family::Building)]),
    ),
    (
        Family::Role,
        holding(&["roles"], &[FEATURES, REQUIREMENTS, &[leaf(&["role-change"])]])
            .naming(&[("downgrade", Family::Role), ("expert-unit", Family::Unit)]),
    ),
    (Family::Father, holding(&["founding-fathers"], &[FEATURES, FATHER])),
    (
        Family::Nation,
        holding(&["european-nation-types"], &[FEATURES, SETTLEMENT, &[leaf(&["unit"])]]),
    ),
    (Family::Natives, holding(&["indian-nation-types"], &[FEATURES, SETTLEMENT, NATIVES])),
    (Family::Country, holding(&["nations"], &[FEATURES])),
    (Family::Disaster, holding(&["disasters"], &[FEATURES, &[holding(&["effect"], &[FEATURES])]])),
    (Family::Event, holding(&["events"], &[FEATURES, LIMIT])),
    (Family::UnitChange, holding(&["unit-change-types"], &[FEATURES, UNIT_CHANGE])),
];

pub const MODIFIERS: &str = "modifiers";
pub const OPTIONS: &str = "options";
/// Only in 1.2.
pub const ABILITIES: &str = "abilities";
/// The engine passes over this old section.
pub const EQUIPMENT: &str = "equipment-types";

pub const OPTION_GROUP: &str = "optionGroup";
/// The options that must have a value.
pub const PLAIN_OPTIONS: [&str; 6] = [
    "booleanOption",
    "integerOption",
    "percentageOption",
    "rangeOption",
    "selectOption",
    "stringOption",
];

pub fn section(name: &str) -> Option<&'static (Family, Shape)> {
    SECTIONS.iter().find(|(_, shape)| shape.names.contains(&name))
}

//! The wordings that are both read and built. `[]` stands for a parameter.

use std::fmt::Display;

pub const STATS_FROM_TILES: &str = "[] from [] tiles []";
pub const PERCENT_FROM_EVERY: &str = "[]% Yield from every []";
pub const STAT_PERCENT_FROM_EVERY: &str = "[]% [] from every []";
pub const MINIMUM: &str = "Ensures a minimum tile yield of []";
pub const NO_REMOVAL: &str = "Does not need removal of []";
pub const IN_TILES: &str = "in [] tiles";
pub const IN_TILES_WITHOUT: &str = "in tiles without []";
pub const WITH_NEIGHBOURS: &str = "with [] to [] neighboring [] tiles";
pub const FOR_EVERY_ADJACENT: &str = "for every adjacent []";
pub const WITH_BUILDING: &str = "in cities with a []";
pub const WITHOUT_BUILDING: &str = "in cities without a []";
pub const AT_LEAST_CITIZENS: &str = "in cities with at least [] []";
pub const FEWER_CITIZENS: &str = "in cities with less than [] []";
pub const AFTER_DISCOVERING: &str = "after discovering []";
pub const BEFORE_DISCOVERING: &str = "before discovering []";
pub const AFTER_ADOPTING: &str = "after adopting []";
pub const BEFORE_ADOPTING: &str = "before adopting []";
pub const DURING_ERA: &str = "during the []";
pub const BEFORE_ERA: &str = "before the []";
pub const FROM_ERA: &str = "starting from the []";
pub const IN_GOLDEN_AGE: &str = "during a Golden Age";
pub const NOT_IN_GOLDEN_AGE: &str = "when not in a Golden Age";
pub const FOR_CIVILIZATIONS: &str = "for [] Civilizations";
pub const AFTER_TURN: &str = "after turn number []";
pub const BEFORE_TURN: &str = "before turn number []";
pub const WHEN_ABOVE: &str = "when above [] []";
pub const WHEN_BELOW: &str = "when below [] []";
pub const ON_SPEED: &str = "on [] game speed";
pub const ON_DIFFICULTY: &str = "on [] difficulty";

// Words of filters.
pub const IN_THIS_CITY: &str = "in this city";
pub const IN_ALL_CITIES: &str = "in all cities";
pub const IN_FOLLOWING_CITIES: &str = "in cities following this religion";
pub const AI_PLAYER: &str = "AI player";
pub const HUMAN_PLAYER: &str = "Human player";
pub const POPULATION: &str = "Population";
pub const COASTAL: &str = "Coastal";
pub const NATURAL_WONDER: &str = "Natural Wonder";
pub const TERRAIN_FEATURE: &str = "Terrain Feature";
pub const ALL_ROAD: &str = "All Road";
pub const UNIMPROVED: &str = "unimproved";
pub const HAS_FRESH_WATER: &str = "Fresh Water";
pub const ANY_TERRAIN: &str = "Terrain";
pub const LAND: &str = "Land";
pub const WATER: &str = "Water";
pub const ANY_RESOURCE: &str = "resource";
pub const IMPROVED: &str = "improved";
pub const ANY_IMPROVEMENT: &str = "Improvement";

/// A form with its parameters in their brackets.
pub fn filled(form: &str, parameters: &[&dyn Display]) -> String {
    let mut parts = form.split("[]");
    let first = parts.next().unwrap_or_default().to_owned();
    parameters.iter().zip(parts).fold(first, |text, (one, part)| format!("{text}[{one}]{part}"))
}

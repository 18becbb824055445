//! Which units a filter matches.

use super::filter::is_all;
use crate::objects::Object;

pub const GREAT_PERSON: &str = "Great Person - []";

/// What a filter can ask of the rest of a ruleset.
pub trait Lookup {
    fn find(&self, kind: &str, name: &str) -> Option<&Object>;
    /// Whether an object has a unique of this form, under any conditions.
    fn has_form(&self, object: &Object, form: &str) -> bool;

    /// The object that a key names.
    fn named_by(&self, object: &Object, key: &str, kind: &str) -> Option<&Object> {
        self.find(kind, object.text(key)?)
    }

    /// A unit has its type's uniques too.
    fn unit_has(&self, unit: &Object, form: &str) -> bool {
        let ty = self.named_by(unit, "unitType", "unit_type");
        self.has_form(unit, form) || ty.is_some_and(|ty| self.has_form(ty, form))
    }
}

pub fn matches(unit: &Object, word: &str, ruleset: &impl Lookup) -> bool {
    let is = |object: &Object, key: &str| object.text(key).is_some_and(|it| it.as_str() == word);
    let has = |key: &str| unit.number(key).is_some_and(|number| number >= 1.0);
    let ty = ruleset.named_by(unit, "unitType", "unit_type");
    let movement = ty.and_then(|ty| ty.text("movementType")).map_or("", |it| it);
    let is_by_keyword = match word {
        "Melee" => has("strength") && !has("rangedStrength"),
        "Ranged" => has("rangedStrength"),
        "Military" => has("strength") || has("rangedStrength"),
        "Civilian" => !has("strength") && !has("rangedStrength"),
        "non-air" => movement != "Air",
        "Nuclear Weapon" => ruleset.unit_has(unit, "Nuclear weapon of Strength []"),
        "Great Person" => ruleset.unit_has(unit, GREAT_PERSON),
        "Religious" => ruleset.unit_has(unit, "Religious Unit"),
        _ => is_all(word) || word == "relevant" || word == movement,
    };
    let is_by_tech = |tech: &Object| {
        let is_of_era = tech.parent.as_ref().is_some_and(|column| is(column, "era"));
        tech.title() == word || is_of_era || ruleset.has_form(tech, word)
    };
    is_by_keyword
        || unit.title() == word
        || is(unit, "replaces")
        || is(unit, "unitType")
        || ruleset.unit_has(unit, word)
        || ruleset.named_by(unit, "requiredTech", "tech").is_some_and(is_by_tech)
}

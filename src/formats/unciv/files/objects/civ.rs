//! The objects that a civilization has, and the words of each one's filter.

use super::{Facts, Object, Table, uniques};
use crate::formats::unciv::files::Text;
use crate::formats::unciv::files::fields::FieldReader;
use crate::formats::unciv::files::filter::is_all;
use crate::formats::unciv::files::json::{Fields, Shape};
use crate::formats::unciv::files::stats::{self, Amount, STATS, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::number::Scalar;

pub struct Building {
    pub replaces: Option<Text>,
}

impl Facts for Building {
    fn read(fields: &mut FieldReader) -> Self {
        Building { replaces: fields.word("replaces") }
    }
}

impl Object<Building> {
    pub fn is_or_replaces(&self, word: &str) -> bool {
        self.is_named(word) || self.replaces.as_deref() == Some(word)
    }

    pub fn is_world_wonder(&self) -> bool {
        self.fields.is_true("isWonder")
    }

    /// Whether it matches a word of a building filter. A filter may also name its tech.
    pub fn matches(&self, word: &str, techs: &Table<Tech>) -> bool {
        let is_national = self.fields.is_true("isNationalWonder");
        let tech = self.fields.text("requiredTech").and_then(|name| techs.get(name.as_str()));
        match word {
            "Building" | "Buildings" => !self.is_world_wonder() && !is_national,
            "Wonder" | "Wonders" => self.is_world_wonder() || is_national,
            "National Wonder" | "National" => is_national,
            "World Wonder" | "World" => self.is_world_wonder(),
            _ => {
                is_all(word)
                    || self.is_or_replaces(word)
                    || self.has_tag(word)
                    || tech.is_some_and(|tech| tech.matches(word))
                    || Stat::titled(word).is_some_and(|stat| self.gives(stat))
            }
        }
    }

    fn gives(&self, stat: Stat) -> bool {
        let is_positive = |fields: &Fields| {
            fields.text(stat.key).and_then(|it| stats::float(it)).is_some_and(|it| it.signum() > 0)
        };
        let adds = |unique: &Unique| match unique.parts() {
            ("[]" | "[] from [] tiles []" | "[] per [] population []", [first, ..]) => {
                let mut amounts = stats::parse(first).into_iter().flatten();
                amounts.any(|it| it.stat == stat && it.number.signum() > 0)
            }
            _ => false,
        };
        let percentages = self.fields.get("percentStatBonus").map(|value| &value.shape);
        is_positive(&self.fields)
            || matches!(percentages, Some(Shape::Object(fields)) if is_positive(fields))
            || self.uniques.iter().any(|unique| unique.is_unconditional() && adds(unique))
    }
}

pub struct Tech {
    pub era: Option<Text>,
}

impl Object<Tech> {
    pub fn matches(&self, word: &str) -> bool {
        is_all(word)
            || self.is_named(word)
            || self.era.as_deref() == Some(word)
            || self.has_tag(word)
    }
}

/// A branch is a policy too.
pub struct Policy {
    pub branch: String,
}

pub const COMPLETE: &str = " Complete";

impl Object<Policy> {
    pub fn is_branch(&self) -> bool {
        self.is_named(&self.branch)
    }

    pub fn matches(&self, word: &str) -> bool {
        let branch = word.strip_prefix('[').and_then(|rest| rest.strip_suffix("] branch"));
        is_all(word) || self.is_named(word) || branch == Some(&self.branch) || self.has_tag(word)
    }
}

/// How far a religion has come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum ReligionStage {
    Pantheon = 1,
    Founded = 2,
    Enhanced = 3,
}

pub struct Belief {
    /// The stage at which it is chosen. `None` if its type lets no one choose it.
    pub stage: Option<ReligionStage>,
}

impl Facts for Belief {
    fn read(fields: &mut FieldReader) -> Self {
        let types = [
            ("Pantheon", Some(ReligionStage::Pantheon)),
            ("Founder", Some(ReligionStage::Founded)),
            ("Follower", Some(ReligionStage::Founded)),
            ("Enhancer", Some(ReligionStage::Enhanced)),
            ("None", None),
            ("Any", None),
        ];
        Belief { stage: fields.word("type").and_then(|it| fields.choice(&it, &types)).flatten() }
    }
}

impl Object<Belief> {
    pub fn matches(&self, word: &str) -> bool {
        let kind = self.fields.text("type").map(Text::as_str);
        is_all(word) || self.is_named(word) || kind == Some(word) || self.has_tag(word)
    }
}

pub struct Nation {
    pub city_state_type: Option<Text>,
}

impl Facts for Nation {
    fn read(fields: &mut FieldReader) -> Self {
        Nation { city_state_type: fields.word("cityStateType") }
    }
}

impl Object<Nation> {
    /// Whether it matches a word of a nation filter, tags aside.
    pub fn is(&self, word: &str) -> bool {
        let is_city_state = self.city_state_type.is_some();
        match word {
            "Major" => {
                !is_city_state && !self.is_named("Barbarians") && !self.is_named("Spectator")
            }
            "City-States" | "City-State" => is_city_state,
            _ => is_all(word) || self.is_named(word),
        }
    }
}

/// The game numbers the eras of each file from 0.
pub struct Era {
    pub number: usize,
}

pub struct CityStateType {
    pub friend_uniques: Vec<Unique>,
    pub ally_uniques: Vec<Unique>,
}

impl Facts for CityStateType {
    fn read(fields: &mut FieldReader) -> Self {
        CityStateType {
            friend_uniques: uniques(fields, "friendBonusUniques"),
            ally_uniques: uniques(fields, "allyBonusUniques"),
        }
    }
}

pub struct Speed {
    pub modifier: Scalar,
    /// For the stats whose costs have a modifier of their own.
    pub cost_modifiers: Vec<Amount>,
}

impl Facts for Speed {
    fn read(fields: &mut FieldReader) -> Self {
        let modifier = fields.number("modifier").map_or(Scalar::ONE, |(number, _)| number);
        let cost = |stat: Stat| {
            let text = fields.fields.text(&format!("{}CostModifier", stat.key))?;
            Some(Amount { stat, number: stats::float(text)?, span: text.span })
        };
        Speed { modifier, cost_modifiers: STATS.into_iter().filter_map(cost).collect() }
    }
}

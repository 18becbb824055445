//! The objects that a civilization has, and the words of each one's filter.

use super::{Facts, Object, Table, uniques};
use crate::formats::unciv::files::filter::{self, Filter, is_all};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::stats::{self, Amount, STATS, Stat};
use crate::formats::unciv::files::unique::Unique;
use crate::number::Scalar;
use crate::objects::{self, Record, Text};

/// Whether a filter of a `…ToRemove` matches an object.
pub fn is_matched(object: &objects::Object, by: &Text) -> bool {
    match object.kind {
        "building" => {
            let building = Object::<Building>::of(object);
            filter::matches(by, |word| building.matches(word, &Table::default()))
        }
        "nation" => {
            let nation = Object::<Nation>::of(object);
            Filter::parse(by).fold(&mut |word| nation.is(by) || nation.has_tag(word))
        }
        "tech" => filter::matches_unsplit(by, |word| Object::<Tech>::of(object).matches(word)),
        "belief" => filter::matches(by, |word| Object::<Belief>::of(object).matches(word)),
        _ => filter::matches_unsplit(by, |word| Object::<Policy>::of(object).matches(word)),
    }
}

pub struct Building {
    pub replaces: Option<Text>,
}

impl Facts for Building {
    fn read(fields: &objects::Object) -> Self {
        Building { replaces: fields.text("replaces").cloned() }
    }
}

impl Object<Building> {
    pub fn is_or_replaces(&self, word: &str) -> bool {
        self.is_named(word) || self.replaces.as_deref() == Some(word)
    }

    pub fn is_world_wonder(&self) -> bool {
        self.fields.is("isWonder")
    }

    /// Whether it matches a word of a building filter. A filter may also name its tech.
    pub fn matches(&self, word: &str, techs: &Table<Tech>) -> bool {
        let is_national = self.fields.is("isNationalWonder");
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
        let is_positive = |fields: &Record| {
            stats::of(fields).iter().any(|it| it.stat == stat && it.number.signum() > 0)
        };
        let adds = |unique: &Unique| match unique.parts() {
            ("[]" | forms::STATS_FROM_TILES | "[] per [] population []", [first, ..]) => {
                let mut amounts = stats::parse(first).into_iter().flatten();
                amounts.any(|it| it.stat == stat && it.number.signum() > 0)
            }
            _ => false,
        };
        is_positive(&self.fields)
            || self.fields.records("percentStatBonus").any(|it| is_positive(it))
            || self.uniques.iter().any(|unique| unique.is_unconditional() && adds(unique))
    }
}

pub struct Tech {
    pub era: Option<Text>,
}

impl Facts for Tech {
    fn read(fields: &objects::Object) -> Self {
        Tech { era: fields.parent.as_ref().and_then(|column| column.text("era")).cloned() }
    }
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

impl Facts for Policy {
    fn read(fields: &objects::Object) -> Self {
        let branch = fields.parent.as_deref().unwrap_or(fields);
        Policy { branch: branch.name.as_deref().unwrap_or_default().to_owned() }
    }
}

impl Object<Policy> {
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
    fn read(fields: &objects::Object) -> Self {
        let stage = match fields.text("type").map(Text::as_str) {
            Some("Pantheon") => Some(ReligionStage::Pantheon),
            Some("Founder" | "Follower") => Some(ReligionStage::Founded),
            Some("Enhancer") => Some(ReligionStage::Enhanced),
            _ => None,
        };
        Belief { stage }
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
    fn read(fields: &objects::Object) -> Self {
        Nation { city_state_type: fields.text("cityStateType").cloned() }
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

impl Facts for Era {
    fn read(fields: &objects::Object) -> Self {
        Era { number: fields.position }
    }
}

pub struct CityStateType {
    pub friend_uniques: Vec<Unique>,
    pub ally_uniques: Vec<Unique>,
}

impl Facts for CityStateType {
    fn read(fields: &objects::Object) -> Self {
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
    fn read(fields: &objects::Object) -> Self {
        let modifier =
            fields.text("modifier").and_then(|it| stats::float(it)).unwrap_or(Scalar::ONE);
        let cost = |stat: Stat| {
            let text = fields.text(&format!("{}CostModifier", stat.key))?;
            Some(Amount { stat, number: stats::float(text)?, span: text.span })
        };
        Speed { modifier, cost_modifiers: STATS.into_iter().filter_map(cost).collect() }
    }
}

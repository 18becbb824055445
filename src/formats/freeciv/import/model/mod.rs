//! A ruleset as the server's loader reads it, with all that the loader would say against it.
//!
//! One entity refers to another by its place in the ruleset's list of that kind.

mod catalog;
mod effects;
mod extras;
mod game;
mod kinds;
mod lists;
mod network;
mod requirements;
mod roles;
mod terrains;
mod units;

pub use catalog::{Catalog, Entity, Namer};
pub use effects::{Effect, EffectType, read_type};
pub use extras::{DEFENCE_BONUS, Extra};
pub use game::{Building, CENTER_MINIMUM, Enabler, Multiplier, Parameters, Tech};
pub use kinds::{Bound, EVERY_RANGE, Kind, Quantity, Range, Target, Topic};
pub use lists::{Logic, relation_rules_out};
pub use requirements::{
    CELEBRATION, CENTER, FORTIFIED, FlagOwner, LAND, OCEANIC, Requirement, Subject,
};
pub use roles::{MOVE_COST, MoveMode, ROAD_CONSTANT, ROAD_INCREMENT, ROAD_PERCENT, Road};
pub use terrains::{Change, ORDERS, Order, Terrain};
pub use units::{BonusType, Unit, UnitClass};

use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Figure, Log, Objects, Record};
use crate::source::Span;

pub const GOODS: [&str; 6] = ["food", "shield", "trade", "gold", "luxury", "science"];

/// Units' bonuses that we read.
const MOST_BONUSES: usize = 1000;
/// Effects that bear on our rules.
const MOST_EFFECTS: usize = 5000;

/// A figure for each of [`GOODS`].
pub type Figures = [Figure; GOODS.len()];

pub struct Ruleset<'a> {
    pub objects: &'a Objects,
    pub dialect: Dialect,
    pub parameters: Parameters,
    pub terrains: Vec<Terrain<'a>>,
    /// The resources too.
    pub extras: Vec<Extra<'a>>,
    pub governments: Vec<Entity<'a>>,
    pub buildings: Vec<Building<'a>>,
    pub techs: Vec<Tech<'a>>,
    pub multipliers: Vec<Multiplier<'a>>,
    /// Both are empty if there is no `units.ruleset`.
    pub classes: Vec<UnitClass<'a>>,
    pub units: Vec<Unit<'a>>,
    /// Those that bear on our rules.
    pub effects: Vec<Effect<'a>>,
    pub effects_start: Span,
    /// Those of the work on tiles. `None` if the file that would hold them is missing.
    pub enablers: Option<Vec<Enabler>>,
}

/// The work that a unit does on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Irrigate,
    Mine,
    Road,
    Base,
    Cultivate,
    Plant,
    Transform,
}

/// Names that the server compares without regard to letter case.
#[derive(Clone, Default)]
pub struct NameSet<'a>(Vec<&'a str>);

pub struct Loader<'a, 'l> {
    pub dialect: Dialect,
    pub objects: &'a Objects,
    pub catalog: &'l Catalog<'a>,
    pub log: &'l mut Log,
}

impl<'a> Ruleset<'a> {
    /// Fails if there is too little, or too much, to make rules of.
    pub fn read(objects: &'a Objects, namer: &mut Namer, log: &mut Log) -> Result<Self, Finding> {
        let dialect = Dialect::of_version(objects.version);
        let catalog = Catalog::read(objects, dialect, namer, log);
        let empty = [
            ("terrain", &catalog.terrains, "terrain"),
            ("government", &catalog.governments, "governments"),
        ];
        if let Some((kind, _, file)) = empty.iter().find(|(_, index, _)| index.entities.is_empty())
        {
            let message = format!("this ruleset needs at least one {kind}");
            return Err(Finding::new(Code::GameValue, objects.starts[file], message)
                .help(format!("add a `[{kind}_…]` section")));
        }
        let mut loader = Loader { dialect, objects, catalog: &catalog, log };
        let ruleset = Ruleset {
            objects,
            dialect,
            parameters: loader.parameters(),
            terrains: loader.terrains(),
            extras: loader.extras(),
            governments: catalog.governments.entities.clone(),
            buildings: loader.buildings(),
            techs: loader.techs(),
            multipliers: loader.multipliers(),
            classes: loader.classes(),
            units: loader.units(),
            effects: loader.effects(),
            effects_start: objects.starts["effects"],
            enablers: loader.enablers(),
        };
        let mut bonuses = ruleset.units.iter().flat_map(|unit| &unit.bonuses);
        if let Some(bonus) = bonuses.nth(MOST_BONUSES) {
            let what = "the units have too many defence bonuses";
            return Err(Finding::over_limit(bonus.span, what, MOST_BONUSES));
        }
        if let Some(effect) = ruleset.effects.get(MOST_EFFECTS) {
            let what = "too many effects bear on tiles";
            return Err(Finding::over_limit(effect.section.span, what, MOST_EFFECTS));
        }
        loader.check_resources(&ruleset);
        loader.check_nativity(&ruleset);
        loader.check_network(&ruleset);
        Ok(ruleset)
    }
}

impl Activity {
    /// The job that a value of `TerrainAlter` is about.
    pub fn of_alteration(name: &str) -> Option<Activity> {
        match name.to_ascii_lowercase().as_str() {
            "canirrigate" => Some(Activity::Irrigate),
            "canmine" => Some(Activity::Mine),
            "canroad" => Some(Activity::Road),
            "canbase" => Some(Activity::Base),
            _ => None,
        }
    }

    /// The column of `Terrain` that holds its time.
    pub fn turns(self) -> &'static str {
        match self {
            Activity::Irrigate => "irrigate_turns",
            Activity::Mine => "mine_turns",
            Activity::Road => "road_turns",
            Activity::Base => "base_turns",
            Activity::Cultivate => "cultivate_turns",
            Activity::Plant => "plant_turns",
            Activity::Transform => "transform_turns",
        }
    }

    pub fn doing(self) -> &'static str {
        match self {
            Activity::Irrigate => "irrigating",
            Activity::Mine => "mining",
            Activity::Road => "building a road",
            Activity::Base => "building a base",
            Activity::Cultivate => "cultivating",
            Activity::Plant => "planting",
            Activity::Transform => "transforming",
        }
    }

    /// As an `Activity` requirement names it.
    pub fn name(self) -> &'static str {
        match self {
            Activity::Irrigate => "Irrigate",
            Activity::Mine => "Mine",
            Activity::Road => "Road",
            Activity::Base => "Base",
            Activity::Cultivate => "Cultivate",
            Activity::Plant => "Plant",
            Activity::Transform => "Transform",
        }
    }
}

impl<'a> NameSet<'a> {
    fn of(section: &'a Record, key: &str) -> Self {
        NameSet(section.texts(key).into_iter().map(|name| name.as_str()).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|other| other.eq_ignore_ascii_case(name))
    }

    pub fn first(&self) -> Option<&'a str> {
        self.0.first().copied()
    }
}

/// The key for a good, where `*` stands for its name.
pub fn good_key(pattern: &str, good: &str) -> String {
    pattern.replace('*', good)
}

fn good_keys(pattern: &str) -> [String; GOODS.len()] {
    GOODS.map(|good| good_key(pattern, good))
}

fn figures(section: &Record, pattern: &str) -> Figures {
    good_keys(pattern).map(|key| section.integer(&key))
}

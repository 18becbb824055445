//! The kinds of requirement, as `rulesets/engines/freeciv/requirements.toml` lists them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use self::Range::{
    Adjacent, Alliance, CAdjacent, City, Continent, Local, Player, Team, Tile, Traderoute, World,
};
use crate::formats::freeciv::files::dialect::Dialect::{self, Later, V26, V32};
use crate::formats::tree::engine;
use crate::objects::Scope;

/// Narrowest first. Before 3.2, a tile's range is written `Local` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub enum Range {
    Local,
    Tile,
    CAdjacent,
    Adjacent,
    City,
    Traderoute,
    Continent,
    Player,
    Team,
    Alliance,
    World,
}

pub const EVERY_RANGE: [Range; 11] =
    [Local, Tile, CAdjacent, Adjacent, City, Traderoute, Continent, Player, Team, Alliance, World];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    kinds: Vec<Kind>,
    unknown: Kind,
    ranges: BTreeMap<String, Vec<Range>>,
    quantities: BTreeMap<String, Quantity>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| crate::objects::embedded(engine!("freeciv", "requirements.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub name: String,
    since: Option<Dialect>,
    until: Option<Dialect>,
    pub topic: Topic,
    /// Its names' kind in the schema, or a threshold's quantity.
    #[serde(default)]
    pub of: String,
    ranges: String,
    /// What it is about at `Local` range.
    #[serde(default)]
    pub target: Target,
    /// How many a list may need to be present.
    pub most: Option<usize>,
}

/// What a requirement's name is the name of.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Topic {
    Nothing,
    Output,
    Terrain,
    TerrainClass,
    TerrainFlag,
    Alteration,
    Extra,
    Resource,
    ExtraFlag,
    RoadFlag,
    BaseFlag,
    CityTile,
    CityStatus,
    PlayerState,
    Relation,
    Tech,
    TechFlag,
    Government,
    Building,
    /// A building, obsolete or not.
    Site,
    UnitType,
    UnitFlag,
    UnitClass,
    ClassFlag,
    Activity,
    /// Any other word of the engine's.
    Word,
    /// An object that only requirements refer to.
    Listed,
    AtLeast,
    AtMost,
    Unchecked,
}

/// What the server must have in view to settle a requirement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Target {
    #[default]
    Nothing,
    Tile,
    City,
    Player,
    OtherPlayer,
    UnitType,
    Unit,
    Building,
    Extra,
    /// Without one of these three in view, the requirement is not met, so its opposite is.
    Output,
    Action,
    Specialist,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    AtLeast,
    AtMost,
}

/// A number that requirements set thresholds on.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quantity {
    /// The values that play can give it.
    pub values: [i64; 2],
    thresholds: Option<[i64; 2]>,
}

impl Quantity {
    /// Those that the server takes.
    pub fn thresholds(&self) -> [i64; 2] {
        self.thresholds.unwrap_or([1, i32::MAX.into()])
    }
}

impl Kind {
    pub fn all() -> impl Iterator<Item = &'static Kind> {
        TABLE.kinds.iter()
    }

    /// Stands for a kind that an open dialect has and we don't.
    pub fn unknown() -> &'static Kind {
        &TABLE.unknown
    }

    /// The usual kind for a topic.
    pub fn about(topic: Topic) -> &'static Kind {
        Kind::all().find(|kind| kind.topic == topic).unwrap_or(Kind::unknown())
    }

    /// The first is the default.
    pub fn ranges(&self) -> &'static [Range] {
        &TABLE.ranges[&self.ranges]
    }

    /// The input that stands for its quantity at a range.
    pub fn input_name(&self, range: Range) -> String {
        match range {
            _ if self.ranges() == [World] => self.of.clone(),
            Local | Tile | City | Player => format!("{}_{}", range.owner(), self.of),
            _ if self.topic == Topic::AtMost => format!("{}_least_{}", range.owner(), self.of),
            _ => format!("{}_{}", range.owner(), self.of),
        }
    }

    pub fn threshold(&self) -> Option<(&'static Quantity, Bound)> {
        match self.topic {
            Topic::AtLeast => Some((&TABLE.quantities[&self.of], Bound::AtLeast)),
            Topic::AtMost => Some((&TABLE.quantities[&self.of], Bound::AtMost)),
            _ => None,
        }
    }

    /// The first and the last version that have it.
    pub fn dialects(&self) -> (Dialect, Dialect) {
        (self.since.unwrap_or(V26), self.until.unwrap_or(Later))
    }

    /// An open dialect may have gained any later kind.
    pub fn is_in(&self, dialect: Dialect) -> bool {
        let (first, last) = self.dialects();
        dialect <= last && (first <= dialect || dialect.is_open())
    }

    pub fn allows(&self, range: Range, dialect: Dialect) -> bool {
        let is_about_extras =
            matches!(self.topic, Topic::Extra | Topic::ExtraFlag | Topic::RoadFlag);
        self.ranges().contains(&range) || (range == Local && is_about_extras && dialect >= V32)
    }
}

impl Range {
    pub fn word(self, dialect: Dialect) -> &'static str {
        match self {
            Tile if dialect >= V32 => "Tile",
            Local | Tile => "Local",
            CAdjacent => "CAdjacent",
            Adjacent => "Adjacent",
            City => "City",
            Traderoute => "Traderoute",
            Continent => "Continent",
            Player => "Player",
            Team => "Team",
            Alliance => "Alliance",
            World => "World",
        }
    }

    /// Whose quantity a threshold at this range is on.
    pub fn owner(self) -> String {
        if self == Local { "unit".to_owned() } else { self.word(V32).to_lowercase() }
    }

    pub fn scope(self) -> Scope {
        match self {
            Local => Scope::Unit,
            Tile | CAdjacent | Adjacent => Scope::Tile,
            City | Traderoute | Continent => Scope::City,
            Player | Team | Alliance => Scope::Player,
            World => Scope::Game,
        }
    }

    /// The ranges that lie within it, so that what is found there is found here too.
    pub fn inner(self) -> &'static [Range] {
        match self {
            Local | Tile | Continent | Player => &[],
            CAdjacent | City => &[Tile],
            Adjacent => &[Tile, CAdjacent],
            Traderoute => &[Tile, City],
            Team => &[Player],
            Alliance => &[Player, Team],
            World => &[Player, Team, Alliance],
        }
    }
}

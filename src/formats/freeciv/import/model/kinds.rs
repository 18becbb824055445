//! The kinds of requirement: what each names, at which ranges, and in which versions.

use std::ops::RangeInclusive;

use self::Range::{
    Adjacent, Alliance, CAdjacent, City, Continent, Local, Player, Team, Tile, Traderoute, World,
};
use super::catalog::Listing;
use crate::formats::freeciv::files::dialect::Dialect::{
    self, Freeciv21, Later, V26, V31, V32, Web,
};
use crate::formats::freeciv::files::words::{self, Words};

/// Narrowest first. Before 3.2, a tile's range is written `Local` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

pub struct Kind {
    pub name: &'static str,
    pub dialects: RangeInclusive<Dialect>,
    pub topic: Topic,
    /// The first is the default.
    pub ranges: &'static [Range],
    /// What it is about at `Local` range.
    pub target: Target,
    /// How many a list may need to be present. More could never hold together.
    pub most: usize,
}

/// What a requirement's name is the name of.
#[derive(Clone, Copy)]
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
    Tech,
    TechFlag,
    Government,
    Building,
    /// A building, obsolete or not.
    Site,
    BuildingFlag,
    UnitType,
    UnitFlag,
    UnitClass,
    ClassFlag,
    Activity,
    Word(&'static Words),
    Listed(Listing),
    Threshold(&'static Quantity, Bound),
    Unchecked,
}

/// What the server must have in view to settle a requirement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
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
#[derive(Debug, PartialEq)]
pub struct Quantity {
    pub noun: &'static str,
    /// The values that play can give it.
    pub values: RangeInclusive<i64>,
    /// The thresholds that the server takes.
    pub thresholds: RangeInclusive<i64>,
}

const ANY: i64 = i32::MAX as i64;

const fn count(noun: &'static str, low: i64, high: i64) -> Quantity {
    Quantity { noun, values: low..=high, thresholds: 1..=ANY }
}

pub const YEAR: Quantity =
    Quantity { noun: "year", values: -10_000..=10_000, thresholds: -ANY - 1..=ANY };
pub const UNITS: Quantity = Quantity { noun: "units", values: 0..=200, thresholds: 0..=ANY };
const LATITUDE: Quantity =
    Quantity { noun: "latitude", values: -1000..=1000, thresholds: -1000..=1000 };
const FRAGMENT: Quantity =
    Quantity { noun: "calendar_fragment", values: 0..=51, thresholds: 0..=ANY };
const AGE: Quantity = count("age", 0, 5000);
const CITIES: Quantity = count("cities", 0, 1000);
const CULTURE: Quantity = count("culture", 0, 10_000);
const FOREIGN: Quantity = count("foreign_percent", 0, 100);
const FORM_AGE: Quantity = count("form_age", 0, 5000);
const FUTURE_TECHS: Quantity = count("future_techs", 0, 400);
const HIT_POINTS: Quantity = count("hit_points", 1, 255);
const MOVES: Quantity = count("move_fragments", 0, 1000);
const SIZE: Quantity = count("size", 1, 255);
const TECHS: Quantity = count("techs", 0, 400);
const VETERAN: Quantity = count("veteran_level", 0, 20);

const TILES: &[Range] = &[Tile, CAdjacent, Adjacent, City, Traderoute];
const NEIGHBOURS: &[Range] = &[Tile, CAdjacent, Adjacent];
const OF_CITY: &[Range] = &[City, Traderoute];
const PLAYERS: &[Range] = &[Player, Team, Alliance, World];
const RELATIONS: &[Range] = &[Player, Local, Team, Alliance];
pub const EVERY_RANGE: &[Range] =
    &[Local, Tile, CAdjacent, Adjacent, City, Traderoute, Continent, Player, Team, Alliance, World];

const fn kind(name: &'static str, topic: Topic, ranges: &'static [Range]) -> Kind {
    Kind { name, dialects: V26..=Later, topic, ranges, target: Target::Nothing, most: usize::MAX }
}

const fn local(name: &'static str, topic: Topic, target: Target) -> Kind {
    kind(name, topic, &[Local]).about(target)
}

const fn least(quantity: &'static Quantity) -> Topic {
    Topic::Threshold(quantity, Bound::AtLeast)
}

/// One of a fork or a development format, whose values and ranges may change.
const fn unsettled(name: &'static str, target: Target) -> Kind {
    kind(name, Topic::Unchecked, EVERY_RANGE).about(target)
}

impl Kind {
    const fn about(mut self, target: Target) -> Kind {
        self.target = target;
        self
    }

    const fn most(mut self, most: usize) -> Kind {
        self.most = most;
        self
    }

    const fn only(mut self, dialects: RangeInclusive<Dialect>) -> Kind {
        self.dialects = dialects;
        self
    }

    const fn since(self, first: Dialect) -> Kind {
        self.only(first..=Later)
    }

    /// An open dialect may have gained any later kind.
    pub fn is_in(&self, dialect: Dialect) -> bool {
        self.dialects.contains(&dialect) || (dialect.is_open() && dialect < *self.dialects.start())
    }

    pub fn allows(&self, range: Range, dialect: Dialect) -> bool {
        let is_about_extras =
            matches!(self.topic, Topic::Extra | Topic::ExtraFlag | Topic::RoadFlag);
        self.ranges.contains(&range) || (range == Local && is_about_extras && dialect >= V32)
    }
}

/// Stands for a kind that an open dialect has and we don't.
pub static UNKNOWN: Kind = unsettled("", Target::Nothing);

pub static KINDS: &[Kind] = &[
    kind("None", Topic::Nothing, EVERY_RANGE),
    local("OutputType", Topic::Output, Target::Output).most(1),
    kind("Terrain", Topic::Terrain, TILES),
    kind("TerrainClass", Topic::TerrainClass, TILES).most(2),
    kind("TerrainFlag", Topic::TerrainFlag, TILES),
    kind("TerrainAlter", Topic::Alteration, &[Tile]).most(1),
    kind("Extra", Topic::Extra, TILES).about(Target::Extra),
    kind("Resource", Topic::Resource, TILES).only(V26..=V26),
    kind("ExtraFlag", Topic::ExtraFlag, TILES).about(Target::Extra),
    kind("RoadFlag", Topic::RoadFlag, TILES).about(Target::Extra),
    kind("BaseFlag", Topic::BaseFlag, TILES).only(V26..=Web),
    kind("CityTile", Topic::CityTile, NEIGHBOURS),
    kind("MaxUnitsOnTile", Topic::Threshold(&UNITS, Bound::AtMost), NEIGHBOURS),
    kind("MinLatitude", least(&LATITUDE), &[Tile, CAdjacent, Adjacent, World]).since(V32),
    kind(
        "MaxLatitude",
        Topic::Threshold(&LATITUDE, Bound::AtMost),
        &[Tile, CAdjacent, Adjacent, World],
    )
    .since(V32),
    kind("Building", Topic::Building, EVERY_RANGE).about(Target::Building),
    kind("Site", Topic::Site, EVERY_RANGE).about(Target::Building).since(V32),
    local("BuildingGenus", Topic::Word(&words::GENERA), Target::Building).most(1),
    kind("BuildingFlag", Topic::BuildingFlag, &[Local, Tile, City])
        .about(Target::Building)
        .since(V32),
    kind("MinSize", least(&SIZE), OF_CITY).most(1),
    kind("MinForeignPct", least(&FOREIGN), OF_CITY).most(1).since(V31),
    kind("MinCulture", least(&CULTURE), &[City, Traderoute, Player, Team, Alliance, World]),
    kind("CityStatus", Topic::CityStatus, OF_CITY).since(V31),
    kind("Nationality", Topic::Listed(Listing::Nation), OF_CITY),
    kind("OriginalOwner", Topic::Listed(Listing::Nation), &[City]).most(1).since(V32),
    kind("Good", Topic::Listed(Listing::Goods), &[City]),
    kind("Counter", Topic::Listed(Listing::Counter), &[City]).since(V32),
    local("Specialist", Topic::Listed(Listing::Specialist), Target::Specialist).most(1),
    kind("Tech", Topic::Tech, PLAYERS),
    kind("TechFlag", Topic::TechFlag, PLAYERS),
    kind("MinTechs", least(&TECHS), &[World, Player, Team, Alliance]).most(2),
    kind("Gov", Topic::Government, &[Player]).most(1),
    kind("Achievement", Topic::Listed(Listing::Achievement), PLAYERS),
    kind("Nation", Topic::Listed(Listing::Nation), PLAYERS),
    kind("NationGroup", Topic::Listed(Listing::NationGroup), PLAYERS),
    kind("Style", Topic::Listed(Listing::Style), &[Player]).most(1),
    kind("AI", Topic::Word(&words::AI_LEVELS), &[Player]).most(1),
    kind("PlayerFlag", Topic::Word(&words::PLAYER_FLAGS), &[Player]).since(V32),
    kind("PlayerState", Topic::Word(&words::PLAYER_STATES), &[Player]).since(V32),
    kind("DiplRel", RELATION, &[Player, Local, Team, Alliance, World]).about(Target::OtherPlayer),
    kind("DiplRelTile", RELATION, RELATIONS).about(Target::Tile).since(V31),
    kind("DiplRelUnitAny", RELATION, RELATIONS).about(Target::Tile).since(V31),
    local("DiplRelTileOther", RELATION, Target::OtherPlayer).since(V31),
    local("DiplRelUnitAnyOther", RELATION, Target::OtherPlayer).since(V31),
    kind("Age", least(&AGE), &[Local, City, Player]).about(Target::Unit).most(3),
    local("UnitType", Topic::UnitType, Target::UnitType).most(1),
    local("UnitFlag", Topic::UnitFlag, Target::UnitType),
    local("UnitClass", Topic::UnitClass, Target::UnitType).most(1),
    local("UnitClassFlag", Topic::ClassFlag, Target::UnitType),
    local("UnitState", Topic::Word(&words::UNIT_STATES), Target::Unit),
    local("MinMoveFrags", least(&MOVES), Target::Unit).most(1),
    local("MinVeteran", least(&VETERAN), Target::Unit).most(1),
    local("MinHitPoints", least(&HIT_POINTS), Target::Unit).most(1),
    local("FormAge", least(&FORM_AGE), Target::Unit).most(1).since(V32),
    local("Activity", Topic::Activity, Target::Unit).most(1).since(V31),
    local("Action", Topic::Word(&words::ACTIONS), Target::Action).most(1),
    kind("MinYear", least(&YEAR), &[World]).most(1),
    kind("MinCalFrag", least(&FRAGMENT), &[World]).most(1),
    kind("Topology", Topic::Word(&words::TOPOLOGIES), &[World]),
    kind("Wrap", Topic::Word(&words::WRAPS), &[World]).since(V32),
    kind("ServerSetting", Topic::Word(&words::SETTINGS), &[World]),
    unsettled("VisionLayer", Target::Action).only(Freeciv21..=Freeciv21),
    unsettled("NationalIntelligence", Target::Action).only(Freeciv21..=Freeciv21),
    local("UnitTypeFlag", Topic::UnitFlag, Target::UnitType).since(Later),
    kind("MinCities", least(&CITIES), PLAYERS).since(Later),
    kind("FutureTechs", least(&FUTURE_TECHS), PLAYERS).since(Later),
    kind("MaxTopUnitsOnTile", Topic::Threshold(&UNITS, Bound::AtMost), NEIGHBOURS).since(Later),
    unsettled("MaxDistanceSq", Target::Tile).since(Later),
    unsettled("MaxRegionTiles", Target::Tile).since(Later),
    unsettled("TileRel", Target::Tile).since(Later),
];

const RELATION: Topic = Topic::Word(&words::RELATIONS);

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

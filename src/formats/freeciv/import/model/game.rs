//! The ruleset's settings, buildings, techs, policies and action enablers.

use super::lists::Logic;
use super::{Activity, Entity, Figures, Loader, NameSet, Requirement, figures};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Figure, number};
use crate::source::Span;

pub const CENTER_MINIMUM: &str = "min_city_center_*";

const ENABLED_JOBS: [(&str, Activity); 7] = [
    ("Build Irrigation", Activity::Irrigate),
    ("Build Mine", Activity::Mine),
    ("Build Road", Activity::Road),
    ("Build Base", Activity::Base),
    ("Cultivate", Activity::Cultivate),
    ("Plant", Activity::Plant),
    ("Transform Terrain", Activity::Transform),
];

pub struct Parameters {
    pub center_minimum: Figures,
    /// Only if it is above 1, and the dialect's formula has it.
    pub granularity: Figure,
    /// The fragments in one move.
    pub move_fragments: i64,
    /// The most fragments that a step costs a unit that ignores terrain.
    pub light_cost: i64,
    /// The key that makes diagonal steps longer, if one does.
    pub long_diagonals: Option<Span>,
    pub has_slow_invasions: bool,
    pub start_year: i64,
}

pub struct Building<'a> {
    pub entity: Entity<'a>,
    /// Any one of them is enough.
    pub obsolete_by: Vec<Requirement>,
}

pub struct Tech<'a> {
    pub entity: Entity<'a>,
    pub flags: NameSet<'a>,
}

/// A policy slider, which scales the effects that name it.
pub struct Multiplier<'a> {
    pub entity: Entity<'a>,
    pub start: i64,
    pub stop: i64,
    pub default: i64,
    pub offset: i64,
    pub factor: i64,
}

pub struct Enabler {
    pub job: Activity,
    /// The unit's and the tile's together, since the unit stands on the tile.
    pub requirements: Vec<Requirement>,
}

impl<'a> Loader<'a, '_> {
    pub(super) fn parameters(&self) -> Parameters {
        let (objects, dialect) = (self.objects, self.dialect);
        let integer = |kind: &str, key: &str| objects.only(kind)?.integer(key);
        let positive = |key| integer("parameters", key).map(|(it, _)| it).filter(|it| *it > 0);
        let diagonals = objects.only("parameters").filter(|it| it.is("pythagorean_diagonal"));
        let invasions =
            objects.only("global_unit_options").and_then(|it| it.flag("slow_invasions"));
        let minimums = objects.only("civstyle").map(|style| figures(style, CENTER_MINIMUM));
        Parameters {
            center_minimum: minimums.unwrap_or_default(),
            granularity: integer("civstyle", "output_granularity")
                .filter(|(size, _)| dialect >= Dialect::V31 && *size > 1),
            move_fragments: positive("move_fragments").unwrap_or(3),
            light_cost: positive("igter_cost").unwrap_or(1),
            long_diagonals: diagonals.map(|section| section.place_of("pythagorean_diagonal")),
            has_slow_invasions: matches!(dialect, Dialect::V26 | Dialect::V30 | Dialect::Web)
                && invasions.unwrap_or(true),
            start_year: integer("calendar", "start_year").map_or(-4000, |(year, _)| year),
        }
    }

    pub(super) fn buildings(&mut self) -> Vec<Building<'a>> {
        let catalog = self.catalog;
        let building = |entity: &Entity<'a>| {
            let obsolete_by = self.checked_list(entity.section, "obsolete_by", Logic::Any);
            Building { entity: entity.clone(), obsolete_by }
        };
        catalog.buildings.entities.iter().map(building).collect()
    }

    pub(super) fn techs(&self) -> Vec<Tech<'a>> {
        let tech = |entity: &Entity<'a>| Tech {
            entity: entity.clone(),
            flags: NameSet::of(entity.section, "flags"),
        };
        self.catalog.techs.entities.iter().map(tech).collect()
    }

    pub(super) fn multipliers(&mut self) -> Vec<Multiplier<'a>> {
        let catalog = self.catalog;
        let multiplier = |entity: &Entity<'a>| {
            let section = entity.section;
            let [start, stop, default, offset] =
                ["start", "stop", "default", "offset"].map(|key| number(section.integer(key)));
            let factor = section.integer("factor").map_or(100, |(factor, _)| factor);
            if !(start..=stop).contains(&default) {
                let message = "this policy's `default` is not between its `start` and `stop`";
                let finding = Finding::new(Code::GameValue, section.place_of("default"), message);
                self.log.refused(finding.help("correct one of the three"));
            }
            Multiplier { entity: entity.clone(), start, stop, default, offset, factor }
        };
        catalog.multipliers.entities.iter().map(multiplier).collect()
    }

    pub(super) fn enablers(&mut self) -> Option<Vec<Enabler>> {
        let mut enablers = Vec::new();
        for section in self.objects.of("enabler") {
            let mut requirements = self.checked_list(section, "actor_reqs", Logic::All);
            requirements.extend(self.checked_list(section, "target_reqs", Logic::All));
            let actions = [section.texts("action"), section.texts("actions")].concat();
            for (name, job) in ENABLED_JOBS {
                if actions.iter().any(|action| action.is(name)) {
                    enablers.push(Enabler { job, requirements: requirements.clone() });
                }
            }
        }
        let is_known = self.dialect < Dialect::V32
            || self.objects.starts.contains_key("actions")
            || !enablers.is_empty();
        is_known.then_some(enablers)
    }
}

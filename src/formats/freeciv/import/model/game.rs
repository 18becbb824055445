//! The ruleset's settings, buildings, techs, policies and action enablers.

use super::lists::Logic;
use super::{Entity, Figures, Job, Loader, NameSet, Requirement, good_keys};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::syntax::{Figure, KnownKeys, Section, number};
use crate::source::Span;

const ENABLED_JOBS: [(&str, Job); 7] = [
    ("Build Irrigation", Job::Irrigate),
    ("Build Mine", Job::Mine),
    ("Build Road", Job::Road),
    ("Build Base", Job::Base),
    ("Cultivate", Job::Cultivate),
    ("Plant", Job::Plant),
    ("Transform Terrain", Job::Transform),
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
    pub job: Job,
    /// The unit's and the tile's together, since the unit stands on the tile.
    pub requirements: Vec<Requirement>,
}

impl<'a> Loader<'a, '_> {
    pub(super) fn parameters(&mut self) -> Parameters {
        let mut parameters = Parameters {
            center_minimum: Figures::default(),
            granularity: None,
            move_fragments: 3,
            light_cost: 1,
            long_diagonals: None,
            has_slow_invasions: false,
            start_year: -4000,
        };
        let (game, dialect) = (&self.files.game, self.dialect);
        if let Some(style) = game.section("civstyle") {
            let keys = good_keys("min_city_center_*");
            let read = keys.each_ref().map(String::as_str);
            style.check_keys(&KnownKeys { read: &read, others: None }, self.log);
            parameters.center_minimum = self.figures(style, "min_city_center_*");
            let granularity = style.integer("output_granularity", self.log);
            if dialect >= Dialect::V31 && number(granularity) > 1 {
                parameters.granularity = granularity;
            }
        }
        if matches!(dialect, Dialect::V26 | Dialect::V30 | Dialect::Web) {
            let rules = game.section("global_unit_options");
            let written = rules.and_then(|rules| rules.boolean("slow_invasions", self.log));
            parameters.has_slow_invasions = written.unwrap_or(true);
        }
        if let Some((year, _)) =
            game.section("calendar").and_then(|it| it.integer("start_year", self.log))
        {
            parameters.start_year = year;
        }
        if let Some(section) = self.files.terrain.section("parameters") {
            let read = ["move_fragments", "igter_cost", "pythagorean_diagonal"];
            section.check_keys(&KnownKeys { read: &read, others: None }, self.log);
            parameters.move_fragments = self.positive(section, "move_fragments").unwrap_or(3);
            parameters.light_cost = self.positive(section, "igter_cost").unwrap_or(1);
            if section.boolean("pythagorean_diagonal", self.log) == Some(true) {
                parameters.long_diagonals = Some(section.place_of("pythagorean_diagonal"));
            }
        }
        parameters
    }

    fn positive(&mut self, section: &Section, key: &str) -> Option<i64> {
        let (figure, span) = section.integer(key, self.log)?;
        if figure < 1 {
            let finding =
                Finding::new(Code::GameValue, span, format!("`{key}` must be at least 1"));
            self.log.refused(finding.help("write a larger number"));
            return None;
        }
        Some(figure)
    }

    pub(super) fn buildings(&mut self) -> Vec<Building<'a>> {
        let catalog = self.catalog;
        let building = |entity: &Entity<'a>| {
            let read = ["rule_name", "obsolete_by", "genus"];
            entity.section.check_keys(&KnownKeys { read: &read, others: None }, self.log);
            let obsolete_by = self.checked_list(entity.section, "obsolete_by", Logic::Any);
            Building { entity: entity.clone(), obsolete_by }
        };
        catalog.buildings.entities.iter().map(building).collect()
    }

    pub(super) fn techs(&mut self) -> Vec<Tech<'a>> {
        let catalog = self.catalog;
        let tech = |entity: &Entity<'a>| {
            let read = ["rule_name", "flags"];
            entity.section.check_keys(&KnownKeys { read: &read, others: None }, self.log);
            let flags = entity.section.texts("flags", self.log);
            Tech {
                entity: entity.clone(),
                flags: NameSet(flags.iter().map(|it| it.text).collect()),
            }
        };
        catalog.techs.entities.iter().map(tech).collect()
    }

    pub(super) fn multipliers(&mut self) -> Vec<Multiplier<'a>> {
        let catalog = self.catalog;
        for government in &catalog.governments.entities {
            government.section.check_slip_for("rule_name", self.log);
        }
        let multiplier = |entity: &Entity<'a>| {
            let section = entity.section;
            let read = ["rule_name", "default", "offset", "factor"];
            section.check_keys(&KnownKeys { read: &read, others: None }, self.log);
            let [start, stop, default, offset] = ["start", "stop", "default", "offset"]
                .map(|key| number(section.integer(key, self.log)));
            let factor = section.integer("factor", self.log).map_or(100, |(factor, _)| factor);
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
        let files = self.files;
        let sections = [&files.game].into_iter().chain(&files.actions).flat_map(|file| {
            file.with_prefix("actionenabler_").chain(file.with_prefix("enabler_"))
        });
        let mut enablers = Vec::new();
        for section in sections {
            let mut requirements = self.checked_list(section, "actor_reqs", Logic::All);
            requirements.extend(self.checked_list(section, "target_reqs", Logic::All));
            let actions =
                [section.texts("action", self.log), section.texts("actions", self.log)].concat();
            for (name, job) in ENABLED_JOBS {
                if actions.iter().any(|action| action.is(name)) {
                    enablers.push(Enabler { job, requirements: requirements.clone() });
                }
            }
        }
        let is_known =
            self.dialect < Dialect::V32 || files.actions.is_some() || !enablers.is_empty();
        is_known.then_some(enablers)
    }

    /// The other lists that may name a terrain or an extra, and so break when one is renamed.
    pub(super) fn check_other_lists(&mut self) {
        let Self { files, .. } = *self;
        let sections = files
            .buildings
            .with_prefix("building_")
            .chain(files.governments.with_prefix("government_"))
            .chain(files.game.with_prefix("disaster_"))
            .chain(files.game.with_prefix("goods_"));
        for section in sections {
            self.checked_list(section, "reqs", Logic::All);
        }
    }
}

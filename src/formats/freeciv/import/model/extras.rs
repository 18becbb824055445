//! The `[extra_…]` sections.

use super::lists::Logic;
use super::roles::{Base, Resource, Road};
use super::vocabulary::Vocabulary;
use super::{Entity, FlagOwner, Job, Loader, NameSet, Requirement};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::Outcome;
use crate::formats::freeciv::files::syntax::{Figure, KnownKeys, Section};
use crate::formats::freeciv::files::words::{self, Words};
use crate::source::Span;

const READ_KEYS: [&str; 11] = [
    "rule_name",
    "category",
    "flags",
    "reqs",
    "causes",
    "conflicts",
    "buildable",
    "build_time",
    "build_time_factor",
    "defense_bonus",
    "native_to",
];

pub struct Extra<'a> {
    pub entity: Entity<'a>,
    pub causes: NameSet<'a>,
    pub flags: NameSet<'a>,
    pub requirements: Vec<Requirement>,
    pub appearance: Vec<Requirement>,
    /// Those that it names, each with the place. A conflict holds both ways.
    pub conflicts: Vec<(usize, Span)>,
    pub is_buildable: bool,
    /// Where it is 0, the terrain's time counts, times the factor.
    pub build_time: Figure,
    pub time_factor: Figure,
    pub defence_bonus: Figure,
    /// The names of unit classes.
    pub native_to: NameSet<'a>,
    pub resource: Option<Resource<'a>>,
    pub road: Option<Road<'a>>,
    pub base: Option<Base<'a>>,
}

impl Extra<'_> {
    /// The jobs that build it.
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        let causes = [
            ("Irrigation", Job::Irrigate),
            ("Mine", Job::Mine),
            ("Road", Job::Road),
            ("Base", Job::Base),
        ];
        causes.into_iter().filter(|(cause, _)| self.causes.has(cause)).map(|(_, job)| job)
    }

    pub fn claims_land(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base.claims_land)
    }

    pub fn has_flag(&self, owner: FlagOwner, flag: &str) -> bool {
        match owner {
            FlagOwner::Extra => self.flags.has(flag),
            FlagOwner::Road => self.road.as_ref().is_some_and(|road| road.flags.has(flag)),
            FlagOwner::Base => self.base.as_ref().is_some_and(|base| base.flags.has(flag)),
        }
    }

    /// For a resource, the other causes that can put it where no terrain lists it.
    pub fn other_causes(&self) -> impl Iterator<Item = &str> {
        self.causes.0.iter().copied().filter(|cause| !cause.eq_ignore_ascii_case("Resource"))
    }
}

impl<'a> Loader<'a, '_> {
    pub(super) fn extras(&mut self) -> Vec<Extra<'a>> {
        let entities = &self.catalog.extras.entities;
        let most = if self.dialect >= Dialect::V32 { 250 } else { 128 };
        self.check_count(entities.iter().map(|entity| entity.section), most, "extras");
        let mut extras: Vec<Extra> = entities.iter().map(|entity| self.extra(entity)).collect();
        self.read_roles(&mut extras);
        extras
    }

    fn extra(&mut self, entity: &Entity<'a>) -> Extra<'a> {
        let section = entity.section;
        let causes = if section.name.starts_with("resource_") {
            NameSet(vec!["Resource"])
        } else {
            section.check_keys(&KnownKeys { read: &READ_KEYS, others: None }, self.log);
            self.check_extra(section);
            self.words(&words::CAUSES).list(section, "causes", self.log)
        };
        let build_time = section.integer("build_time", self.log);
        let mut extra = Extra {
            entity: entity.clone(),
            causes,
            flags: self.catalog.extra_flags.list(section, "flags", self.log),
            requirements: self.checked_list(section, "reqs", Logic::All),
            appearance: self.checked_list(section, "appearance_reqs", Logic::Unchecked),
            conflicts: self.named_extras(section, "conflicts"),
            is_buildable: false,
            build_time: self.time(build_time),
            time_factor: section.integer("build_time_factor", self.log),
            defence_bonus: section.integer("defense_bonus", self.log),
            native_to: self.native_to(section),
            resource: None,
            road: None,
            base: None,
        };
        extra.is_buildable =
            section.boolean("buildable", self.log).unwrap_or(true) && extra.jobs().next().is_some();
        extra
    }

    pub(super) fn words(&self, words: &'static Words) -> Vocabulary<'a> {
        Vocabulary::of(words, self.dialect)
    }

    /// Checks a key that holds one of the engine's words, if it is there.
    pub(super) fn check_word(&mut self, section: &Section, key: &str, words: &'static Words) {
        if let Some(word) = section.text(key, self.log) {
            self.words(words).admits(word, Outcome::Refused, self.log);
        }
    }

    pub(super) fn check_required_word(
        &mut self,
        section: &Section,
        key: &str,
        words: &'static Words,
    ) {
        if let Some(word) = section.required_text(key, Outcome::Refused, self.log) {
            self.words(words).admits(word, Outcome::Refused, self.log);
        }
    }

    pub(super) fn named_extras(&mut self, section: &Section, key: &str) -> Vec<(usize, Span)> {
        let names = section.texts(key, self.log).into_iter();
        let extras = &self.catalog.extras;
        let mut found: Vec<(usize, Span)> = names
            .filter_map(|name| Some((extras.find(name, Outcome::Refused, self.log)?, name.span)))
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|(extra, _)| seen.insert(*extra));
        found
    }

    /// The keys that none of our rules reads, but that the server is strict about.
    fn check_extra(&mut self, section: &Section) {
        self.check_required_word(section, "category", &words::CATEGORIES);
        self.check_word(section, "unit_seen", &words::UNIT_SEEN);
        self.words(&words::REMOVAL_CAUSES).list(section, "rmcauses", self.log);
        self.checked_list(section, "rmreqs", Logic::All);
        self.checked_list(section, "disappearance_reqs", Logic::Unchecked);
        let time = section.integer("removal_time", self.log);
        self.time(time);
        self.named_extras(section, "hidden_by");
        if self.dialect > Dialect::V30 {
            self.named_extras(section, "bridged_over");
        }
        if let Some(tech) = section.text("visibility_req", self.log).filter(|tech| !tech.is("None"))
        {
            self.catalog.techs.find(tech, Outcome::Refused, self.log);
        }
    }
}

//! The `[extra_…]` sections.

use super::lists::Logic;
use super::roles::{Base, Resource, Road};
use super::{Activity, Entity, FlagOwner, Loader, NameSet, Requirement};
use crate::objects::{Figure, Record};
use crate::source::Span;

pub const DEFENCE_BONUS: &str = "defense_bonus";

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
    pub fn jobs(&self) -> impl Iterator<Item = Activity> {
        let causes = [
            ("Irrigation", Activity::Irrigate),
            ("Mine", Activity::Mine),
            ("Road", Activity::Road),
            ("Base", Activity::Base),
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
        let mut extras: Vec<Extra> = entities.iter().map(|entity| self.extra(entity)).collect();
        self.read_roles(&mut extras);
        extras
    }

    fn extra(&mut self, entity: &Entity<'a>) -> Extra<'a> {
        let section = entity.section;
        let mut causes = NameSet::of(section, "causes");
        causes.0.retain(|cause| self.objects.vocabulary("cause").admits(cause));
        if section.kind == "resource" {
            causes = NameSet(vec!["Resource"]);
        }
        // No rule of ours reads these, but the server is strict about them.
        self.checked_list(section, "rmreqs", Logic::All);
        self.checked_list(section, "disappearance_reqs", Logic::Unchecked);
        let mut extra = Extra {
            entity: entity.clone(),
            causes,
            flags: NameSet::of(section, "flags"),
            requirements: self.checked_list(section, "reqs", Logic::All),
            appearance: self.checked_list(section, "appearance_reqs", Logic::Unchecked),
            conflicts: self.named_extras(section, "conflicts"),
            is_buildable: false,
            build_time: section.integer("build_time"),
            time_factor: section.integer("build_time_factor"),
            defence_bonus: section.integer(DEFENCE_BONUS),
            native_to: NameSet::of(section, "native_to"),
            resource: None,
            road: None,
            base: None,
        };
        extra.is_buildable =
            section.flag("buildable").unwrap_or(true) && extra.jobs().next().is_some();
        extra
    }

    pub(super) fn named_extras(&self, section: &Record, key: &str) -> Vec<(usize, Span)> {
        let names = section.texts(key).into_iter();
        let mut found: Vec<(usize, Span)> = names
            .filter_map(|name| Some((self.catalog.extras.position(name)?, name.span)))
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|(extra, _)| seen.insert(*extra));
        found
    }
}

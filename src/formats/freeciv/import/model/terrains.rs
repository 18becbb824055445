//! The `[terrain_…]` sections.

use rustc_hash::FxHashMap;

use super::vocabulary::Vocabulary;
use super::{Entity, Figures, Job, Loader, NameSet, Ruleset, good_keys};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::Outcome;
use crate::formats::freeciv::files::syntax::{Figure, KnownKeys, Section, Text, number};
use crate::source::Span;

const MOST_TERRAINS: usize = 96;

const READ_KEYS: &str = "\
    name rule_name identifier class flags resources native_to movement_cost defense_bonus \
    irrigation_food_incr mining_shield_incr irrigation_time mining_time road_time base_time \
    transform_result transform_time color.r color.g color.b";
const OTHER_KEYS: &str = "\
    animal clean_* comment extra_settings graphic graphic_alt graphic_alt2 helptext pillage_time \
    placing_time property_* resource_freq warmer_wetter_result warmer_drier_result \
    cooler_wetter_result cooler_drier_result";

pub struct Terrain<'a> {
    pub entity: Entity<'a>,
    pub is_water: bool,
    pub flags: NameSet<'a>,
    pub output: Figures,
    pub road_percent: Figures,
    pub irrigation_food: Figure,
    pub mine_shield: Figure,
    /// Each with the place that lists it.
    pub resources: Vec<(usize, Span)>,
    pub move_cost: Figure,
    pub defence_bonus: Figure,
    /// The names of unit classes.
    pub native_to: NameSet<'a>,
    pub irrigate: Work,
    pub mine: Work,
    pub road: Work,
    pub base: Work,
    pub cultivate: Option<Change>,
    pub plant: Option<Change>,
    pub transform: Option<Change>,
    can_place: bool,
}

/// Building one sort of extra on a terrain.
#[derive(Clone, Copy)]
pub struct Work {
    /// Whether such extras can be there. Before 3.1 that does not follow from the time.
    pub is_native: bool,
    pub time: Figure,
}

/// Work that leaves another terrain.
#[derive(Clone, Copy)]
pub struct Change {
    pub result: usize,
    pub result_span: Span,
    pub time: Figure,
}

impl Work {
    fn taking(time: Figure) -> Self {
        Work { is_native: number(time) > 0, time }
    }
}

impl Terrain<'_> {
    pub fn work(&self, job: Job) -> Option<Work> {
        match job {
            Job::Irrigate => Some(self.irrigate),
            Job::Mine => Some(self.mine),
            Job::Road => Some(self.road),
            Job::Base => Some(self.base),
            Job::Cultivate | Job::Plant | Job::Transform => None,
        }
    }

    pub fn change(&self, job: Job) -> Option<Change> {
        match job {
            Job::Cultivate => self.cultivate,
            Job::Plant => self.plant,
            Job::Transform => self.transform,
            Job::Irrigate | Job::Mine | Job::Road | Job::Base => None,
        }
    }

    /// Whether a value of `TerrainAlter` holds for it.
    pub fn allows(&self, alteration: &str) -> bool {
        match alteration.to_ascii_lowercase().as_str() {
            "canirrigate" => self.irrigate.is_native,
            "canmine" => self.mine.is_native,
            "canroad" => self.road.is_native,
            "canbase" => self.base.is_native,
            _ => self.can_place,
        }
    }

    pub fn lists(&self, extra: usize) -> bool {
        self.resources.iter().any(|(resource, _)| *resource == extra)
    }
}

impl<'a> Loader<'a, '_> {
    pub(super) fn terrains(&mut self) -> Vec<Terrain<'a>> {
        let entities = &self.catalog.terrains.entities;
        self.check_count(entities.iter().map(|entity| entity.section), MOST_TERRAINS, "terrains");
        let per_good = [good_keys("*"), good_keys("road_*_incr_pct")].concat();
        let mut read: Vec<&str> = READ_KEYS.split(' ').collect();
        read.extend(per_good.iter().map(String::as_str));
        if self.dialect < Dialect::V31 {
            read.extend(["irrigation_result", "mining_result"]);
        } else {
            read.extend(["cultivate_result", "plant_result"]);
        }
        if self.dialect > Dialect::V30 {
            read.extend(["cultivate_time", "plant_time"]);
        }
        let others: Vec<&str> = OTHER_KEYS.split(' ').collect();
        let others = (!self.dialect.is_open()).then_some(&others[..]);
        let mut identifiers = FxHashMap::default();
        let mut terrains = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            entity.section.check_keys(&KnownKeys { read: &read, others }, self.log);
            let identifier = entity.section.required_text("identifier", Outcome::Refused, self.log);
            self.check_identifier(identifier, b'u', &mut identifiers);
            self.check_the_rest(index, entity.section);
            terrains.push(self.terrain(index, entity));
        }
        terrains
    }

    pub(super) fn check_count<'s>(
        &mut self,
        mut sections: impl Iterator<Item = &'s Section>,
        most: usize,
        plural: &str,
    ) {
        if let Some(surplus) = sections.nth(most).filter(|_| !self.dialect.is_open()) {
            let message = format!("the server allows only {most} {plural}");
            let finding = Finding::new(Code::GameValue, surplus.span, message);
            self.log.refused(finding.label("this is one more").help("remove some of them"));
        }
    }

    /// Saved games tell terrains apart, and resources, by the first byte of their identifiers.
    pub(super) fn check_identifier(
        &mut self,
        identifier: Option<Text>,
        reserved: u8,
        taken: &mut FxHashMap<u8, Span>,
    ) {
        let Some(Text { text, span }) = identifier else { return };
        let error = |message: String| Finding::new(Code::GameValue, span, message);
        let finding = match text.bytes().next() {
            None => error("this identifier is empty".to_owned()),
            Some(byte) if byte == reserved => {
                error(format!("the identifier `{}` is reserved", char::from(byte)))
            }
            Some(byte) => match *taken.entry(byte).or_insert(span) {
                first if first == span => return,
                first => error(format!("the identifier `{text}` is taken"))
                    .also(first, "only the first character counts, and this has the same"),
            },
        };
        self.log
            .refused(finding.help("use one letter, digit or sign that no other of its kind has"));
    }

    fn terrain(&mut self, index: usize, entity: &Entity<'a>) -> Terrain<'a> {
        let section = entity.section;
        let class = section.required_text("class", Outcome::Lost, self.log);
        if let Some(class) = class {
            let known = Vocabulary::declared("terrain class", Some(vec!["Land", "Oceanic"]));
            known.admits(class, Outcome::Lost, self.log);
        }
        let output = self.figures(section, "*");
        let resources = section.texts("resources", self.log).into_iter().filter_map(|name| {
            Some((self.catalog.resource(name, Outcome::Refused, self.log)?, name.span))
        });
        let resources = resources.collect();
        let (irrigate, cultivate) = self.order(index, section, "irrigation", "cultivate");
        let (mine, plant) = self.order(index, section, "mining", "plant");
        Terrain {
            entity: entity.clone(),
            is_water: class.is_some_and(|class| class.is("Oceanic")),
            flags: self.catalog.terrain_flags.list(section, "flags", self.log),
            output,
            road_percent: self.figures(section, "road_*_incr_pct"),
            irrigation_food: section.required_integer("irrigation_food_incr", self.log),
            mine_shield: section.required_integer("mining_shield_incr", self.log),
            resources,
            move_cost: section.required_integer("movement_cost", self.log),
            defence_bonus: section.required_integer("defense_bonus", self.log),
            native_to: self.native_to(section),
            irrigate,
            mine,
            road: Work::taking(self.required_time(section, "road_time")),
            base: Work::taking(self.required_time(section, "base_time")),
            cultivate,
            plant,
            transform: self.transform(index, section),
            can_place: section.integer("placing_time", self.log).is_none_or(|(time, _)| time > 0),
        }
    }

    pub(super) fn native_to(&mut self, section: &'a Section) -> NameSet<'a> {
        let mut names = section.texts("native_to", self.log);
        if self.catalog.has_units() {
            names.retain(|name| {
                self.catalog.classes.find(*name, Outcome::Refused, self.log).is_some()
            });
        }
        NameSet(names.into_iter().map(|name| name.unqualified().text).collect())
    }

    fn required_time(&mut self, section: &Section, key: &str) -> Figure {
        let time = section.required_integer(key, self.log);
        self.time(time)
    }

    /// The terrain that a key names, where "yes" is the terrain itself.
    fn result(&mut self, own: usize, section: &Section, key: &str) -> Option<(usize, Span)> {
        let name = section.text(key, self.log)?;
        let lowered = name.text.to_ascii_lowercase();
        if name.text != lowered
            && ["yes", "no", "none"].contains(&lowered.as_str())
            && self.catalog.terrains.position(name).is_none()
        {
            let message = format!("`{name}` must be in lower case here");
            let finding = Finding::new(Code::GameName, name.span, message);
            let meant = format!("\"{lowered}\"");
            let finding = finding.help(format!("write `{meant}`"));
            self.log.refused(finding.certain_fix(name.span, meant));
            return (lowered == "yes").then_some((own, name.span));
        }
        match name.text {
            "" | "no" | "none" => None,
            "yes" => Some((own, name.span)),
            _ => Some((self.catalog.terrains.find(name, Outcome::Refused, self.log)?, name.span)),
        }
    }

    /// An order that either builds an extra or changes the terrain. From 3.1 it is two orders.
    fn order(
        &mut self,
        own: usize,
        section: &Section,
        old: &str,
        new: &str,
    ) -> (Work, Option<Change>) {
        let time = self.required_time(section, &format!("{old}_time"));
        if self.dialect >= Dialect::V31 {
            let key = format!("{new}_result");
            if section.peek(&key).is_none() {
                section.required_text(&key, Outcome::Refused, self.log);
            }
            let change = self.paired_change(own, section, new);
            if let Some(change) = change.filter(|change| change.result == own) {
                let message = format!("`{key}` can't be the terrain itself");
                let finding = Finding::new(Code::GameValue, change.result_span, message);
                self.log.refused(finding.help("name another terrain, or write \"no\""));
            }
            return (Work::taking(time), change.filter(|change| change.result != own));
        }
        let key = format!("{new}_time");
        let change_time = match self.dialect {
            Dialect::Freeciv21 | Dialect::Web => section.integer(&key, self.log).or(time),
            _ => time,
        };
        let barred = Work { is_native: false, time: None };
        match self.result(own, section, &format!("{old}_result")) {
            None => (barred, None),
            Some((result, _)) if result == own => (Work { is_native: true, time }, None),
            Some((result, result_span)) => {
                (barred, Some(Change { result, result_span, time: change_time }))
            }
        }
    }

    /// From 3.1, a result and a time above 0 go together.
    fn paired_change(&mut self, own: usize, section: &Section, job: &str) -> Option<Change> {
        let (result_key, time_key) = (format!("{job}_result"), format!("{job}_time"));
        let time = self.required_time(section, &time_key);
        let result = self.result(own, section, &result_key);
        let is_none = section
            .peek(&result_key)
            .map_or(job == "transform", |name| ["", "no", "none"].contains(&name.text));
        if let Some((turns, span)) = time
            && self.dialect >= Dialect::V31
            && ((turns > 0 && is_none) || (turns <= 0 && result.is_some()))
        {
            let message = format!("`{time_key}` and `{result_key}` disagree");
            self.log.refused(
                Finding::new(Code::GameValue, span, message)
                    .help("write a time above 0 and a terrain, or else 0 and \"no\""),
            );
        }
        let (result, result_span) = result?;
        (number(time) > 0).then_some(Change { result, result_span, time })
    }

    fn transform(&mut self, own: usize, section: &Section) -> Option<Change> {
        self.paired_change(own, section, "transform").filter(|change| change.result != own)
    }

    /// The keys that none of our rules reads, but that the server is strict about.
    fn check_the_rest(&mut self, own: usize, section: &Section) {
        for key in ["pillage_time", "clean_pollution_time", "clean_fallout_time", "placing_time"] {
            let time = section.integer(key, self.log);
            self.time(time);
        }
        for climate in ["warmer_wetter", "warmer_drier", "cooler_wetter", "cooler_drier"] {
            self.result(own, section, &format!("{climate}_result"));
        }
        for key in ["color.r", "color.g", "color.b"] {
            section.required_integer(key, self.log);
        }
        if self.dialect < Dialect::V32 {
            return;
        }
        for row in section.rows("extra_settings", "extra") {
            let time = row.integer("removal_time", self.log);
            self.time(time);
            if let Some(name) = row.peek("extra") {
                self.catalog.extras.find(name, Outcome::Refused, self.log);
            }
        }
        let count = |key| section.entry(key).map_or(0, |entry| entry.values.len());
        if let Some(entry) = section.entry("resource_freq")
            && count("resource_freq") != count("resources")
        {
            let message = "`resource_freq` and `resources` differ in length";
            let finding = Finding::new(Code::GameValue, entry.key, message);
            self.log.refused(finding.help("write one frequency for each resource"));
        }
    }

    /// Each animal must be able to live on its terrain, and each unit class somewhere.
    pub(super) fn check_nativity(&mut self, ruleset: &Ruleset) {
        for Terrain { entity, native_to, .. } in &ruleset.terrains {
            let animal = entity.section.text("animal", self.log);
            let Some(name) = animal.filter(|name| name.text != "None" && self.catalog.has_units())
            else {
                continue;
            };
            let Some(unit) = self.catalog.units.find(name, Outcome::Refused, self.log) else {
                continue;
            };
            let class = ruleset.classes[ruleset.units[unit].class].entity.title;
            if !native_to.has(class.text) && !entity.section.is_damaged {
                let message = format!("`{name}` can't live on this terrain");
                self.log.refused(
                    Finding::new(Code::GameValue, name.span, message)
                        .help(format!("add \"{class}\" to `native_to`, or choose another animal")),
                );
            }
        }
        let bridges = || ruleset.extras.iter().filter(|extra| extra.flags.has("NativeTile"));
        let homes = || {
            let terrains = ruleset.terrains.iter().map(|terrain| &terrain.native_to);
            terrains.chain(bridges().map(|extra| &extra.native_to))
        };
        for class in &ruleset.classes {
            let title = class.entity.title;
            if !class.flags.has("BuildAnywhere") && !homes().any(|home| home.has(title.text)) {
                let message = format!("the unit class `{title}` can exist nowhere");
                let finding = Finding::new(Code::GameValue, title.span, message);
                self.log.refused(finding.help("add it to a terrain's `native_to`"));
            }
        }
    }
}

//! The `[terrain_…]` sections.

use rustc_hash::FxHashMap;

use super::{Activity, Entity, Figures, GOODS, Loader, NameSet, Ruleset};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Figure, Text, number};
use crate::source::Span;

/// An order that changes the terrain, with its action and its columns.
pub struct Order {
    pub job: Activity,
    pub action: &'static str,
    pub result: &'static str,
    /// The job that was the same order before 3.1.
    pub twin: Option<Twin>,
}

pub struct Twin {
    pub job: Activity,
    /// The key for the result of both.
    pub result_key: &'static str,
}

pub const ORDERS: [Order; 3] = [
    Order {
        job: Activity::Cultivate,
        action: "cultivate",
        result: "irrigates_to",
        twin: Some(Twin { job: Activity::Irrigate, result_key: "irrigation_result" }),
    },
    Order {
        job: Activity::Plant,
        action: "plant",
        result: "mines_to",
        twin: Some(Twin { job: Activity::Mine, result_key: "mining_result" }),
    },
    Order { job: Activity::Transform, action: "transform", result: "transforms_to", twin: None },
];

/// The results that stand for no terrain.
const NO_RESULT: [&str; 3] = ["", "no", "none"];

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
    pub fn work(&self, job: Activity) -> Option<Work> {
        match job {
            Activity::Irrigate => Some(self.irrigate),
            Activity::Mine => Some(self.mine),
            Activity::Road => Some(self.road),
            Activity::Base => Some(self.base),
            Activity::Cultivate | Activity::Plant | Activity::Transform => None,
        }
    }

    pub fn change(&self, job: Activity) -> Option<Change> {
        match job {
            Activity::Cultivate => self.cultivate,
            Activity::Plant => self.plant,
            Activity::Transform => self.transform,
            Activity::Irrigate | Activity::Mine | Activity::Road | Activity::Base => None,
        }
    }

    /// Whether a value of `TerrainAlter` holds for it.
    pub fn allows(&self, alteration: &str) -> bool {
        let work = Activity::of_alteration(alteration).and_then(|job| self.work(job));
        work.map_or(self.can_place, |work| work.is_native)
    }

    pub fn lists(&self, extra: usize) -> bool {
        self.resources.iter().any(|(resource, _)| *resource == extra)
    }
}

impl<'a> Loader<'a, '_> {
    pub(super) fn terrains(&mut self) -> Vec<Terrain<'a>> {
        let entities = &self.catalog.terrains.entities;
        let mut identifiers = FxHashMap::default();
        let mut terrains = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            self.check_identifier(entity.section.text("identifier"), b'u', &mut identifiers);
            self.check_frequencies(entity);
            terrains.push(self.terrain(index, entity));
        }
        terrains
    }

    /// Saved games tell terrains apart, and resources, by the first byte of their identifiers.
    pub(super) fn check_identifier(
        &mut self,
        identifier: Option<&Text>,
        reserved: u8,
        taken: &mut FxHashMap<u8, Span>,
    ) {
        let Some((text, span)) = identifier.map(|text| (text, text.span)) else { return };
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
        let resources = section.texts(entity.key_of("resources")).into_iter();
        let resources = resources.filter_map(|it| Some((self.catalog.resource(it)?, it.span)));
        let resources = resources.collect();
        let [(irrigate, cultivate), (mine, plant), (_, transform)] =
            ORDERS.each_ref().map(|order| self.order(index, entity, order));
        Terrain {
            entity: entity.clone(),
            is_water: section.text(entity.key_of("water")).is_some_and(|it| it.is(super::OCEANIC)),
            flags: NameSet::of(section, "flags"),
            output: GOODS.map(|good| entity.figure(good)),
            road_percent: GOODS.map(|good| entity.figure(&format!("roads.{good}"))),
            irrigation_food: entity.figure("irrigation_food"),
            mine_shield: entity.figure("mine_shield"),
            resources,
            move_cost: entity.figure("move"),
            defence_bonus: entity.figure("defence"),
            native_to: NameSet::of(section, entity.key_of("native_to")),
            irrigate,
            mine,
            road: Work::taking(entity.figure(Activity::Road.turns())),
            base: Work::taking(entity.figure(Activity::Base.turns())),
            cultivate,
            plant,
            transform,
            can_place: section.integer("placing_time").is_none_or(|(time, _)| time > 0),
        }
    }

    /// The terrain that a key names, where "yes" is the terrain itself.
    fn result(&self, own: usize, entity: &Entity, key: &str) -> Option<(usize, Span)> {
        let name = entity.section.text(key).filter(|name| !NO_RESULT.contains(&name.as_str()))?;
        let named = self.catalog.terrains.position(name).filter(|_| name.text != "yes");
        Some((named.or(name.is("yes").then_some(own))?, name.span))
    }

    /// Before 3.1, an order with a twin either builds an extra or changes the terrain.
    fn order(&mut self, own: usize, entity: &Entity, order: &Order) -> (Work, Option<Change>) {
        let time = order.twin.as_ref().and_then(|twin| entity.figure(twin.job.turns()));
        let Some(twin) = order.twin.as_ref().filter(|_| self.dialect < Dialect::V31) else {
            let change = self.paired_change(own, entity, order);
            if let Some(change) = change.filter(|it| it.result == own && order.twin.is_some()) {
                let message =
                    format!("`{}` can't be the terrain itself", entity.key_of(order.result));
                let finding = Finding::new(Code::GameValue, change.result_span, message);
                self.log.refused(finding.help("name another terrain, or write \"no\""));
            }
            return (Work::taking(time), change.filter(|change| change.result != own));
        };
        let change_time = match self.dialect {
            Dialect::Freeciv21 | Dialect::Web => entity.figure(order.job.turns()).or(time),
            _ => time,
        };
        let barred = Work { is_native: false, time: None };
        match self.result(own, entity, twin.result_key) {
            None => (barred, None),
            Some((result, _)) if result == own => (Work { is_native: true, time }, None),
            Some((result, result_span)) => {
                (barred, Some(Change { result, result_span, time: change_time }))
            }
        }
    }

    /// From 3.1, a result and a time above 0 go together.
    fn paired_change(&mut self, own: usize, entity: &Entity, order: &Order) -> Option<Change> {
        let (result_key, time_key) =
            (entity.key_of(order.result), entity.key_of(order.job.turns()));
        let (time, result) =
            (entity.section.integer(time_key), self.result(own, entity, result_key));
        let written = entity.section.text(result_key);
        let is_none = written.map_or(order.twin.is_none(), |it| NO_RESULT.contains(&it.as_str()));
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

    fn check_frequencies(&mut self, Entity { section, .. }: &Entity) {
        if let Some(field) = section.field("resource_freq").filter(|_| self.dialect >= Dialect::V32)
            && field.value.items().len() != section.items("resources").len()
        {
            let message = "`resource_freq` and `resources` differ in length";
            let finding = Finding::new(Code::GameValue, field.key.span, message);
            self.log.refused(finding.help("write one frequency for each resource"));
        }
    }

    /// Each animal must be able to live on its terrain, and each unit class somewhere.
    pub(super) fn check_nativity(&mut self, ruleset: &Ruleset) {
        for Terrain { entity, native_to, .. } in &ruleset.terrains {
            let Some(name) = entity.section.text("animal").filter(|_| self.catalog.has_units())
            else {
                continue;
            };
            let Some(unit) = self.catalog.units.position(name) else { continue };
            let class = ruleset.classes[ruleset.units[unit].class].entity.title;
            if !native_to.has(class) && !entity.section.is_damaged {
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
            if !class.flags.has("BuildAnywhere") && !homes().any(|home| home.has(title)) {
                let message = format!("the unit class `{title}` can exist nowhere");
                let finding = Finding::new(Code::GameValue, title.span, message);
                self.log.refused(finding.help("add it to a terrain's `native_to`"));
            }
        }
    }
}

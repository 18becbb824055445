//! What the server asks of units, and of the roles that they fill between them.

use super::{Check, has_word, word};
use crate::diagnostic::{Code, Finding, counted};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Object, Value, number};

const LEVELS: &str = "veteran_names";
const POWER: &str = "veteran_power_fact";
/// The roles that must be filled if any unit is a barbarian.
const BARBARIAN_ROLES: [&str; 4] =
    ["BarbarianLeader", "BarbarianBuild", "BarbarianBoat", "BarbarianSea"];
/// Those that the barbarians' boat must carry.
const PASSENGERS: [&str; 3] = ["BarbarianSea", "BarbarianSeaTech", "BarbarianLeader"];

impl<'a> Check<'a> {
    pub(super) fn units(&mut self) {
        let objects = self.objects;
        for section in objects.of("veteran_system") {
            if section.fields.is_empty() && !section.is_damaged {
                self.refuse(
                    section.span,
                    "there must be at least one veteran level",
                    "add `veteran_names` and its figures",
                );
            }
            self.veterans(section);
        }
        for unit in objects.of("unit_type").iter().filter(|it| !it.is_damaged) {
            self.veterans(unit);
            self.unit(unit);
        }
    }

    fn veterans(&mut self, section: &Object) {
        if !self.is_known() {
            return;
        }
        let raise = if self.dialect == Dialect::V30 {
            "veteran_raise_chance"
        } else {
            "veteran_base_raise_chance"
        };
        let keys = [LEVELS, POWER, raise, "veteran_work_raise_chance", "veteran_move_bonus"];
        // One item of the wrong type loses its list.
        let length = |key: &str| {
            let is_right = |item: &Value| {
                if key == LEVELS { item.text().is_some() } else { item.integer().is_some() }
            };
            if section.items(key).iter().all(is_right) { section.items(key).len() } else { 0 }
        };
        let lengths = keys.map(length);
        let usual =
            lengths.into_iter().max_by_key(|one| lengths.iter().filter(|it| *it == one).count());
        if let Some((key, length)) =
            keys.into_iter().zip(lengths).find(|(_, it)| Some(*it) != usual)
        {
            let span = self.objects.slip_for(section, key).unwrap_or(section.place_of(key));
            let message = format!(
                "`{key}` has {}, but the other veteran lists have {}",
                counted(length, "level"),
                usual.unwrap_or(0)
            );
            return self.refuse(
                span,
                message,
                "give each of the five lists one item for each level",
            );
        }
        let figures =
            |key| section.items(key).iter().filter_map(Value::integer).collect::<Vec<_>>();
        let mut change = |span, message: &str, used: i64| {
            let finding = Finding::new(Code::GameValue, span, message)
                .note(format!("the server uses {used}"));
            self.log.loads(finding.help(format!("write {used}")));
        };
        let mut least = 100;
        for (level, (power, span)) in figures(POWER).into_iter().enumerate() {
            if level == 0 && power != 100 {
                change(span, "the first level's power must be 100", 100);
            } else if power < least {
                change(span, "a level can't be weaker than the one before", least);
            } else {
                least = power;
            }
        }
        for chances in keys[2..4].iter().map(|key| figures(key)).filter(|it| it.len() > 1) {
            if let Some((_, span)) = chances.last().filter(|(chance, _)| *chance != 0) {
                change(*span, "there is no level above the last", 0);
            }
        }
    }

    fn unit(&mut self, unit: &Object) {
        let (name, is_known) = (unit.title(), self.is_known());
        if let Some((capacity, span)) = unit.integer("transport_cap").filter(|_| is_known) {
            let has_cargo = !unit.texts("cargo").is_empty();
            if capacity > 0 && !has_cargo {
                let span = self.objects.slip_for(unit, "cargo").unwrap_or(span);
                self.refuse(
                    span,
                    format!("`{name}` has room for units, but no `cargo`"),
                    "list the unit classes that it carries",
                );
            } else if capacity <= 0 && has_cargo {
                self.refuse(
                    span,
                    format!("`{name}` has a `cargo`, but no room for it"),
                    "write a number above 0, or remove `cargo`",
                );
            }
        }
        let is_misspelt =
            |flag: &&crate::objects::Text| !self.objects.vocabulary("unit_flag").admits(flag);
        if let Some(spy) =
            word(unit, "flags", "Spy").filter(|_| is_known && !has_word(unit, "flags", "Diplomat"))
            && !unit.texts("flags").iter().any(is_misspelt)
        {
            self.refuse(spy.span, "a unit with the flag `Spy` needs `Diplomat` too", "add it");
        }
        if let Some(tech) =
            unit.text("tech_req").filter(|_| is_known && self.dialect < Dialect::V32)
            && self.objects.named("tech", tech).is_some_and(super::techs::is_removed)
        {
            self.refuse(
                tech.span,
                format!("`{tech}` is taken out of this ruleset"),
                "name another tech",
            );
        }
    }

    fn with_role(&self, role: &'a str) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.objects.of("unit_type").iter().filter(move |unit| has_word(unit, "roles", role))
    }

    fn sails(&self, unit: &Object) -> bool {
        let class = unit.text("class").map_or("", |it| it);
        let is_open_to =
            |it: &Object| has_word(it, "class", "Oceanic") && has_word(it, "native_to", class);
        self.objects.of("terrain").iter().any(is_open_to)
    }

    pub(super) fn roles(&mut self) {
        let (objects, units) = (self.objects, self.objects.of("unit_type"));
        let Some(&start) = objects.starts.get("units").filter(|_| self.is_known()) else { return };
        if units.is_empty() || objects.of("unit_class").is_empty() {
            return self.refuse(
                start,
                "this ruleset needs at least one unit and one unit class",
                "add `[unit_…]` and `[unitclass_…]` sections",
            );
        }
        if !units.iter().any(|unit| has_word(unit, "flags", "Settlers")) {
            self.refuse(
                start,
                "no unit has the flag `Settlers`",
                "give it to the unit that works on tiles",
            );
        }
        let barbarian =
            self.with_role("Barbarian").next().and_then(|unit| word(unit, "roles", "Barbarian"));
        for role in BARBARIAN_ROLES {
            if let Some(barbarian) = barbarian.filter(|_| self.with_role(role).next().is_none()) {
                self.refuse(
                    barbarian.span,
                    format!("there are barbarians, but no unit has the role `{role}`"),
                    "give it to one",
                );
            }
        }
        for role in ["FerryBoat"].into_iter().chain(barbarian.map(|_| "BarbarianBoat")) {
            if let Some(boat) = self.with_role(role).next().filter(|boat| !self.sails(boat)) {
                let span = word(boat, "roles", role).map_or(boat.span, |it| it.span);
                self.refuse(
                    span,
                    format!("`{}` is the first `{role}`, but can't move at sea", boat.title()),
                    "give the role to a ship",
                );
            }
        }
        for boat in self.with_role("BarbarianBoat").filter(|_| barbarian.is_some()) {
            self.barbarian_boat(boat);
        }
        let inspires = |it: &&Object| {
            has_word(it, "type", "Inspire_Partisans")
                && it.integer("value").is_none_or(|(value, _)| value > 0)
        };
        if let Some(effect) = objects
            .of("effect")
            .iter()
            .find(inspires)
            .filter(|_| self.with_role("Partisan").next().is_none())
        {
            self.refuse(
                effect.place_of("type"),
                "this inspires partisans, but no unit has the role `Partisan`",
                "give it to one",
            );
        }
    }

    fn barbarian_boat(&mut self, boat: &Object) {
        let name = boat.title();
        if number(boat.integer("transport_cap")) < 2 {
            let message = format!(
                "`{name}` is the barbarians' boat, but has no room for a leader and one more"
            );
            return self.refuse(boat.place_of("transport_cap"), message, "write at least 2");
        }
        let mut passengers = PASSENGERS.into_iter().flat_map(|role| self.with_role(role));
        let is_left = |unit: &&Object| {
            !unit.text("class").is_some_and(|class| has_word(boat, "cargo", class))
        };
        if let Some(unit) = passengers.find(is_left) {
            let message =
                format!("`{name}` is the barbarians' boat, but can't carry `{}`", unit.title());
            let finding = Finding::new(Code::GameValue, boat.place_of("cargo"), message);
            self.log.refused(
                finding
                    .also(unit.place_of("class"), "it is of this class")
                    .help("add that class to `cargo`"),
            );
        }
    }
}

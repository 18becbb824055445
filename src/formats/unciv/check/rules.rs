//! What the game asks of several fields or objects together.

use rustc_hash::FxHashMap;

use super::Check;
use super::reach::{AVAILABILITY, ONLY_AVAILABLE, UNBUILDABLE};
use crate::diagnostic::{Code, Finding};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::files::units::Lookup;
use crate::formats::unciv::files::{forms, stats};
use crate::objects::{Checker, Cycle, Graph, Object, Outcome, Record, Text};
use crate::source::Span;

pub const FOUNDS: [&str; 2] = ["Founds a new city", "Founds a new puppet city"];
pub const BUILDS: &str = "Can build [] improvements on tiles";
const RUINS: &str = "Provides a random bonus when entered";
const PILLAGE: [&str; 2] =
    ["Pillaging this improvement yields []", "Pillaging this improvement yields approximately []"];
const AUDIOVISUAL: [&str; 3] = [
    "Should only be used as permanent audiovisual mod",
    "Can be used as permanent audiovisual mod",
    "Cannot be used as permanent audiovisual mod",
];

type Rule<'a> = fn(&mut Check<'a>, &'a Object);

fn value(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Code::GameValue, span, message)
}

fn quirk(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Code::GameQuirk, span, message)
}

fn whole(record: &Record, key: &str, default: i64) -> i64 {
    record.number(key).map_or(default, |number| number as i64)
}

fn is(record: &Record, key: &str, word: &str) -> bool {
    record.text(key).is_some_and(|text| text.as_str() == word)
}

impl<'a> Check<'a> {
    pub(super) fn rules(&mut self) {
        let (objects, whole) = (self.objects, self.whole);
        let each: [(&str, Rule<'a>); 8] = [
            ("building", Self::building),
            ("improvement", Self::improvement),
            ("terrain", Self::terrain),
            ("nation", Self::nation),
            ("belief", Self::belief),
            ("era", Self::era),
            ("speed", Self::speed),
            ("mod_options", Self::options),
        ];
        for (kind, check) in each {
            // The objects that the game supplies have no fields here.
            objects.of(kind).iter().filter(|it| it.span != whole).for_each(|it| check(self, it));
        }
        self.units();
        self.positions();
        self.victories();
        self.ruins();
        self.events();
        self.start();
    }

    fn any_unit_has(&self, forms: &[&str]) -> bool {
        let has = |unit| forms.iter().any(|form| self.lexicon.unit_has(unit, form));
        self.objects.of("unit").iter().any(has) || !self.objects.vocabulary("unit").is_known()
    }

    /// What every game needs in order to start.
    fn start(&mut self) {
        if !self.any_unit_has(&FOUNDS) {
            let finding = value(self.whole, "no unit can found a city");
            self.log.refused(finding.help(format!("give one the unique `{}`", FOUNDS[0])));
        }
        let is_usable = |it: &Object| {
            is(it, "type", "Land")
                && !it.is("impassable")
                && !self.lexicon.always_has(it, "Doesn't generate naturally")
        };
        if !self.objects.of("terrain").iter().any(is_usable) {
            let finding = value(self.whole, "the map can have no passable land");
            self.log.refused(finding.help("add a terrain of type `Land` that is not `impassable`"));
        }
    }

    /// The techs that a building or a unit needs, by its field or by a unique.
    fn techs_of(&self, object: &'a Object) -> Vec<&'a Text> {
        let limits = self
            .lexicon
            .uniques(object)
            .iter()
            .filter(|it| AVAILABILITY.contains(&it.form.as_str()));
        let tests =
            limits.flat_map(|it| &it.modifiers).filter(|it| it.form == forms::AFTER_DISCOVERING);
        object.text("requiredTech").into_iter().chain(tests.flat_map(|it| &it.parameters)).collect()
    }

    fn building(&mut self, building: &'a Object) {
        if whole(building, "cost", -1) != -1 {
            return;
        }
        let name = building.title();
        let is_wonder = building.is("isWonder") || building.is("isNationalWonder");
        let key = if is_wonder { "wonderCost" } else { "buildingCost" };
        let tech = self.lexicon.named_by(building, "requiredTech", "tech");
        let finding = quirk(building.place(), format!("`{name}` has no cost"));
        if let Some(column) =
            tech.and_then(|it| it.parent.as_ref()).filter(|it| whole(it, key, -1) == -1)
        {
            let finding = finding.also(column.span, format!("its tech's column has no `{key}`"));
            self.warn("cost", finding.help(format!("give it a `cost`, or the column a `{key}`")));
        } else if self.techs_of(building).is_empty()
            && !self.lexicon.always_has(building, UNBUILDABLE)
            && !["cost", "requiredTech"].iter().any(|key| self.has_slip_for(building, key))
        {
            self.warn(
                "cost",
                finding.help("give it a `cost`, a `requiredTech` or the unique `Unbuildable`"),
            );
        }
    }

    /// Whether a record has a key that is reported as a slip for this one.
    fn has_slip_for(&self, object: &Object, key: &str) -> bool {
        self.objects.slip_for(object, key).is_some()
    }

    fn units(&mut self) {
        let (objects, all) = (self.objects, self.objects.of("unit"));
        let (techs, mut upgrades) =
            (objects.graph("tech", &["prerequisites"]), Graph::new(all.len()));
        for (place, unit) in all.iter().enumerate() {
            let name = unit.title();
            if whole(unit, "rangedStrength", 0) > 0
                && whole(unit, "strength", 0) == 0
                && !self.has_slip_for(unit, "strength")
            {
                let finding = value(
                    unit.place_of("rangedStrength"),
                    format!("`{name}` can attack, but has no `strength`"),
                );
                self.log.refused(finding.help("give it a `strength` above 0 to defend with"));
            }
            let by_unique =
                self.lexicon.with_form(unit, "Can upgrade to []").flat_map(|it| &it.parameters);
            for next in unit.text("upgradesTo").into_iter().chain(by_unique) {
                if next.as_str() == name || is(unit, "replaces", next) {
                    let finding = value(next.span, format!("`{name}` upgrades to itself"));
                    self.log.refused(finding.help("name a later unit, or remove this"));
                } else if let Some(to) = objects.position("unit", next) {
                    upgrades.add(place, to, next.span);
                    self.early_obsolescence(unit, &all[to], &techs);
                }
            }
        }
        let note = Some("the game loads it, but may never settle what to upgrade to".to_owned());
        let cycle = Cycle { verb: "upgrades to".to_owned(), outcome: Outcome::Warning, note };
        Checker::new(objects, &mut self.log).break_cycles(
            objects.schema.kind("unit"),
            upgrades,
            &cycle,
        );
    }

    fn early_obsolescence(&mut self, unit: &Object, next: &'a Object, techs: &Graph) {
        let place = |name: &Text| self.objects.position("tech", name);
        let Some((obsolete, from)) =
            unit.text("obsoleteTech").and_then(|it| Some((it, place(it)?)))
        else {
            return;
        };
        let is_later = |needed: &&Text| place(needed).is_some_and(|to| !techs.leads(from, to));
        if let Some(needed) = self.techs_of(next).into_iter().find(is_later) {
            let (name, next) = (unit.title(), next.title());
            let message = format!(
                "`{name}` is obsolete at `{obsolete}`, before `{needed}` need have brought `{next}`"
            );
            let finding = quirk(obsolete.span, message)
                .also(needed.span, "its upgrade needs this")
                .note("the game warns of it, and until then a player can build neither");
            self.warn(
                "upgrade",
                finding.help(format!(
                    "make it obsolete at `{needed}`, or at a tech that requires that"
                )),
            );
        }
    }

    fn improvement(&mut self, improvement: &'a Object) {
        let (lexicon, name) = (self.lexicon, improvement.title());
        let is_order = name.starts_with("Remove ") || name == "Cancel improvement order";
        let is_excused = [UNBUILDABLE, "Can only be built to improve a resource"]
            .iter()
            .any(|it| lexicon.always_has(improvement, it));
        let key = "terrainsCanBeBuiltOn";
        if improvement.items(key).is_empty()
            && !is_order
            && !is_excused
            && !self.has_slip_for(improvement, key)
        {
            let finding =
                quirk(improvement.place(), format!("`{name}` lists no terrain to be built on"))
                    .note("the game warns the player of it");
            self.warn("placement", finding.help(
                "give it a `terrainsCanBeBuiltOn`, or the unique `Can only be built to improve a resource` or `Unbuildable`",
            ));
        }
        for unique in
            lexicon.uniques(improvement).iter().filter(|it| PILLAGE.contains(&it.form.as_str()))
        {
            let mut amounts = unique.parameters.iter().flat_map(stats::parse).flatten();
            if let Some(loss) = amounts.find(|it| it.number.signum() < 0) {
                self.log.refused(
                    value(loss.span, "pillaging can't yield less than nothing").help("write a `+`"),
                );
            }
            if let Some(other) = lexicon.with_form(improvement, "Unpillagable").next() {
                let finding = quirk(
                    unique.text.span,
                    format!("`{name}` has a yield for pillaging, but can't be pillaged"),
                );
                self.warn(
                    "pillage",
                    finding.also(other.text.span, "because of this").help("remove one of the two"),
                );
            }
        }
    }

    fn terrain(&mut self, terrain: &'a Object) {
        let is_base = |it: &Object| is(it, "type", "Land") || is(it, "type", "Water");
        if let Some(name) =
            terrain.text("turnsInto").filter(|_| is(terrain, "type", "NaturalWonder"))
            && self.objects.named("terrain", name).is_some_and(|it| !is_base(it))
        {
            let finding = quirk(name.span, format!("`{name}` is not a base terrain"))
                .note("the game warns the player of it");
            self.warn("terrain", finding.help("name a terrain of type `Land` or `Water`"));
        }
    }

    fn nation(&mut self, nation: &'a Object) {
        let name = nation.title();
        let settles = !["Barbarians", "Spectator"].contains(&name);
        if settles && nation.items("cities").is_empty() {
            let slip = self.objects.slip_for(nation, "cities");
            let finding = value(
                slip.unwrap_or(nation.place()),
                format!("`{name}` has no names for its cities"),
            );
            self.log.refused(finding.help("give it `\"cities\": [\"…\"]`"));
        }
        let Some(personality) = nation.text("personality") else { return };
        let [major, minor] =
            ["personality", "city_state_personality"].map(|it| self.objects.vocabulary(it));
        let (wanted, other) =
            if nation.text("cityStateType").is_some() { (minor, major) } else { (major, minor) };
        if !wanted.admits(personality) && other.has(personality) {
            self.log.refused(wanted.unknown(personality, &self.log));
        }
    }

    fn belief(&mut self, belief: &'a Object) {
        if let Some(ty) = belief.text("type").filter(|it| ["None", "Any"].contains(&it.as_str())) {
            let finding = value(ty.span, format!("a belief can't be of the type `{ty}`"));
            self.log.refused(
                finding.help("choose from `Pantheon`, `Founder`, `Follower` and `Enhancer`"),
            );
        }
    }

    /// The schema warns of a starting unit that is not there. This is where the game needs it.
    fn era(&mut self, era: &'a Object) {
        let mut bonuses = false;
        let mut note = |text: &Text| bonuses |= text.as_str() == "Era Starting Unit";
        self.objects.of("difficulty").iter().for_each(|it| it.each_text(&mut note));
        let is_supplied = self.objects.of("difficulty").iter().any(|it| it.span == self.whole);
        let needs_soldier =
            bonuses || is_supplied || whole(era, "startingMilitaryUnitCount", 1) != 0;
        let needs_worker =
            whole(era, "startingWorkerCount", 0) != 0 && !self.any_unit_has(&[BUILDS]);
        for (key, is_needed) in
            [("startingMilitaryUnit", needs_soldier), ("startingWorkerUnit", needs_worker)]
        {
            let property = self.objects.schema.kind("era").property(key, self.objects.version);
            let usual = property
                .and_then(|it| it.default.as_ref())
                .map(ToString::to_string)
                .unwrap_or_default();
            if !is_needed
                || self.log.escalate(era, key, Outcome::Refused)
                || era.has(key)
                || self.has_slip_for(era, key)
            {
                continue;
            }
            if !self.objects.vocabulary("unit").admits(&usual) {
                let finding = value(
                    era.place(),
                    format!("this era starts with a `{usual}`, and there is no such unit"),
                );
                self.log
                    .refused(finding.help(format!("name another as its `{key}`")).lacking(&usual));
            }
        }
    }

    fn speed(&mut self, speed: &'a Object) {
        let mut last = 0;
        for span in speed.records("turns") {
            if span.number("yearsPerTurn").is_some_and(|years| years <= 0.0) {
                let finding = value(span.place_of("yearsPerTurn"), "a turn must take some time");
                self.log.refused(finding.help("write a number above 0"));
            }
            let Some(until) = span.number("untilTurn").map(|turn| turn as i64) else { continue };
            if until <= last {
                let finding = value(
                    span.place_of("untilTurn"),
                    format!("this span must end after turn {last}"),
                );
                self.log.refused(finding.help("list the spans in order"));
            }
            last = until;
        }
    }

    fn options(&mut self, options: &'a Object) {
        let uniques = self.lexicon.uniques(options);
        let said: Vec<&Unique> =
            uniques.iter().filter(|it| AUDIOVISUAL.contains(&it.form.as_str())).collect();
        if let [first, second, ..] = said[..] {
            let finding =
                value(second.text.span, "a mod can say only once whether it is audiovisual");
            self.log.refused(finding.also(first.text.span, "the first").help("remove one"));
        }
        for unique in self
            .lexicon
            .with_form(options, "Mod requires []")
            .filter(|_| options.is("isBaseRuleset"))
        {
            self.log.refused(
                value(unique.text.span, "a base ruleset can't require another mod")
                    .help("remove this"),
            );
        }
    }

    /// Two things that the game would draw in one place.
    fn positions(&mut self) {
        let mut taken: FxHashMap<(&str, &str, i64, i64), &Object> = FxHashMap::default();
        for object in ["tech", "policy", "promotion"].iter().flat_map(|kind| self.objects.of(kind))
        {
            let parent = object.parent.as_deref();
            let (group, row, column) = match object.kind {
                "tech" => (
                    "",
                    whole(object, "row", 0),
                    parent.map_or(0, |it| whole(it, "columnNumber", 0)),
                ),
                "policy" => (
                    parent.map_or("", Object::title),
                    whole(object, "row", 0),
                    whole(object, "column", 0),
                ),
                _ => ("", whole(object, "row", -1), whole(object, "column", 0)),
            };
            let is_misspelt = |it: &Object| {
                ["row", "column", "columnNumber"].iter().any(|key| self.has_slip_for(it, key))
            };
            let is_placed = object.kind == "policy" || row >= i64::from(object.kind == "tech");
            let first = *taken.entry((object.kind, group, row, column)).or_insert(object);
            if !is_placed || std::ptr::eq(first, object) {
                continue;
            }
            // The later layer's is the one to move, and so is one with a key that was dropped.
            let is_cause = |it: &Object| {
                (it.layer, is_misspelt(it) || it.parent.as_deref().is_some_and(is_misspelt))
            };
            let (moved, other) =
                if is_cause(first) > is_cause(object) { (first, object) } else { (object, first) };
            let message = format!(
                "`{}` and `{}` are both in row {row} of column {column}",
                moved.title(),
                other.title()
            );
            let finding =
                value(moved.place_of("row"), message).also(other.place_of("row"), "the other");
            self.log.refused(finding.help("move one of them"));
        }
    }

    fn victories(&mut self) {
        let mut earlier: FxHashMap<Vec<&str>, &Object> = FxHashMap::default();
        let whole = self.whole;
        for victory in self.objects.of("victory").iter().filter(|it| it.span != whole) {
            let milestones = victory.texts("milestones").into_iter().map(Text::as_str).collect();
            if let Some(first) = earlier.insert(milestones, victory) {
                let message = format!(
                    "`{}` and `{}` have the same milestones",
                    first.title(),
                    victory.title()
                );
                let finding = quirk(victory.place(), message).also(first.place(), "the other");
                self.warn("victory", finding.help("change one, or remove it"));
            }
        }
    }

    fn ruins(&mut self) {
        let (objects, lexicon) = (self.objects, self.lexicon);
        if objects.of("improvement").iter().any(|it| lexicon.has_form(it, RUINS)) {
            return;
        }
        let help = format!("give an improvement the unique `{RUINS}`, or remove this");
        let uniques = lexicon.holders.iter().flat_map(|holder| &holder.uniques);
        let upgrades =
            uniques.filter(|it| it.form == "May upgrade to [] through ruins-like effects");
        let places =
            objects.of("ruin").iter().map(Object::place).chain(upgrades.map(|it| it.text.span));
        for span in places {
            let finding = Finding::new(
                Code::Unreachable,
                span,
                "this needs ancient ruins, and the ruleset has none",
            );
            self.warn("ruins", finding.help(&help));
        }
    }

    /// The AI takes an event's choice at once, so it never leaves a circle of them.
    fn events(&mut self) {
        let (objects, lexicon) = (self.objects, self.lexicon);
        let is_for = |unique: &Unique, player: &str| {
            unique.modifiers.iter().any(|it| {
                it.form == forms::FOR_CIVILIZATIONS && it.parameters[0].as_str() == player
            })
        };
        let bars_ai = |unique: &Unique| match unique.parts() {
            (ONLY_AVAILABLE, _) => is_for(unique, forms::HUMAN_PLAYER),
            ("Unavailable", _) => unique.modifiers.len() == 1 && is_for(unique, forms::AI_PLAYER),
            ("[]% weight to this choice for AI decisions", [weight]) => {
                unique.modifiers.is_empty() && weight.parse::<i32>().is_ok_and(|it| it <= -100)
            }
            _ => false,
        };
        let mut graph = Graph::new(objects.of("event").len());
        for (from, event) in objects.of("event").iter().enumerate() {
            let open =
                event.records("choices").filter(|it| !lexicon.uniques(it).iter().any(bars_ai));
            let triggers = open.flat_map(|choice| lexicon.with_form(choice, "Triggers a [] event"));
            for name in
                triggers.filter(|it| !is_for(it, forms::HUMAN_PLAYER)).flat_map(|it| &it.parameters)
            {
                objects
                    .position("event", name)
                    .into_iter()
                    .for_each(|to| graph.add(from, to, name.span));
                self.topics.entry(name.span).or_insert("cycle");
            }
        }
        let note = Some("the game warns of it, and an AI player may never get out".to_owned());
        let cycle = Cycle { verb: "triggers".to_owned(), outcome: Outcome::Warning, note };
        Checker::new(objects, &mut self.log).break_cycles(
            objects.schema.kind("event"),
            graph,
            &cycle,
        );
    }
}

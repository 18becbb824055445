//! Changed cells, each of which is a key in its member's section.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::round::Round;
use crate::formats::emit::{Caveats, CellChange, Content, Job, Unit};
use crate::formats::freeciv::amend::FREQUENCY_PARTS;
use crate::formats::freeciv::files::SCHEMA;
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::printing::quoted;
use crate::formats::freeciv::import::model::{Entity, LAND, OCEANIC, ORDERS, Order, Terrain};
use crate::model::Program;
use crate::number::Scalar;
use crate::objects::{Amendment, Record, Text, Value, number};
use crate::source::Span;

struct Cells<'r, 'a> {
    job: &'r Job<'r>,
    wanted: &'r Program,
    round: &'r mut Round<'a>,
    caveats: &'r mut Caveats,
    /// The orders that are written already, by terrain and key.
    orders: BTreeSet<(String, &'static str)>,
}

pub fn write<'r>(job: &'r Job<'r>, round: &mut Round, caveats: &mut Caveats) {
    let wanted = job.wanted;
    let mut cells = Cells { job, wanted, round, caveats, orders: BTreeSet::new() };
    job.changes.cells.iter().for_each(|change| cells.write(change));
}

impl<'r, 'a> Cells<'r, 'a> {
    fn entity(&self, table: &str, name: &str) -> Option<&'a Entity<'a>> {
        let ruleset = self.round.ruleset;
        let mut all = (ruleset.terrains.iter().map(|it| &it.entity))
            .chain(ruleset.extras.iter().map(|it| &it.entity))
            .chain(ruleset.units.iter().map(|it| &it.entity))
            .chain(ruleset.classes.iter().map(|it| &it.entity));
        all.find(|entity| entity.member.kind == table && entity.member.as_str() == name)
    }

    fn terrain(&self, name: &str) -> Option<&'a Terrain<'a>> {
        self.round.ruleset.terrains.iter().find(|it| it.entity.member.as_str() == name)
    }

    fn write(&mut self, change: &CellChange) {
        let CellChange { table, grid, column, member, span, .. } = *change;
        let Some(entity) = self.entity(table, member) else { return };
        // A resource's figures are in a section beside its extra's.
        let mut extras =
            self.round.ruleset.extras.iter().filter(|it| it.entity.member == entity.member);
        let section =
            extras.find_map(|it| it.resource.as_ref()).map_or(entity.section, |it| it.section);
        let stored = grid.map_or(column.to_owned(), |grid| format!("{grid}.{column}"));
        let key = SCHEMA.kind(section.kind).stored_as(&stored).map(|it| it.key.as_str());
        let is_about = |order: &&Order| {
            let twin = order.twin.as_ref().map(|twin| twin.job.turns());
            [order.job.turns(), order.result].contains(&column) || twin == Some(column)
        };
        match (column, key, &change.new) {
            _ if let Some(order) = ORDERS.iter().find(is_about).filter(|_| table == "Terrain") => {
                self.order(member, order, span);
            }
            ("defence", Some(key), Content::Number(factor)) => {
                self.percent(section, key, factor.minus(Scalar::ONE), span);
            }
            ("stranded_defence", Some(key), Content::Number(factor)) => {
                self.percent(section, key, *factor, span);
            }
            (_, Some(key), Content::Number(amount)) => {
                self.number(section, key, *amount, span);
            }
            ("water", Some(key), Content::Flag(is_water)) => {
                self.text(section, key, if *is_water { OCEANIC } else { LAND });
                self.warn_of_extras(span);
            }
            ("resources", Some(_), Content::Set(names)) => self.resources(member, names),
            ("native_to", Some(key), Content::Set(names)) => {
                let titles = self.titles("UnitClass", names);
                self.list(section, key, &titles);
            }
            _ => self.caveats.add(
                span,
                &format!("a change to `{column}`"),
                "that column follows from flags and requirements, and is no key of its own",
                "change those, as in `patch Unit` with the column `flags`",
            ),
        }
    }

    fn warn_of_extras(&mut self, span: Span) {
        self.caveats.add(
            span,
            "this change alone",
            "in the game it also changes which extras the terrain can hold, and in the mod it does not",
            "add a terrain that is `like` one that holds them",
        );
    }

    fn number(&mut self, section: &Record, key: &str, amount: Scalar, span: Span) {
        let amount = self.caveats.nearest(amount, &Unit::ones(), span);
        self.integer(section, key, amount, span);
    }

    fn percent(&mut self, section: &Record, key: &str, share: Scalar, span: Span) {
        let percent = self.caveats.nearest(share, &Unit::new("whole hundredths", 100), span);
        self.round.set_figure((section, key), percent, span, self.caveats);
    }

    fn integer(&mut self, section: &Record, key: &str, amount: i64, span: Span) {
        if amount != 0 || section.has(key) {
            self.round.set_figure((section, key), amount, span, self.caveats);
        }
    }

    fn text(&mut self, section: &Record, key: &str, text: &str) {
        if !section.text(key).map_or(text == "no", |old| old.is(text)) {
            self.round.editor.set(section, key, &quoted(text));
        }
    }

    fn titles(&self, table: &str, names: &[&str]) -> Vec<&'a str> {
        names.iter().filter_map(|name| Some(self.entity(table, name)?.title.as_str())).collect()
    }

    /// Keeps the order of the items that stay. Gives the old place of each item of the new list.
    fn list(&mut self, section: &Record, key: &str, titles: &[&str]) -> Vec<Option<usize>> {
        let old: Vec<&Text> = section.texts(key);
        let editor = &mut self.round.editor;
        let is_kept = |place: &usize| titles.iter().any(|it| old[*place].is(it));
        let kept: Vec<usize> = (0..old.len()).filter(is_kept).collect();
        let is_new = |title: &&&str| old.iter().all(|item| !item.is(title));
        let added: Vec<String> = titles.iter().filter(is_new).map(|title| quoted(title)).collect();
        match section.field(key) {
            Some(_) if kept.len() == old.len() && added.is_empty() => {}
            Some(entry) if kept.len() == entry.value.items().len() => {
                editor.extend(entry, &added.join(", "));
            }
            _ => {
                let items = kept.iter().map(|place| quoted(old[*place]));
                editor.set(
                    section,
                    key,
                    &items.chain(added.clone()).collect::<Vec<_>>().join(", "),
                );
            }
        }
        kept.into_iter().map(Some).chain(added.iter().map(|_| None)).collect()
    }

    fn resources(&mut self, terrain: &str, names: &[&str]) {
        let Some(section) = self.terrain(terrain).map(|it| it.entity.section) else { return };
        let strays = match self.wanted_cell(terrain, "strays") {
            Some(Content::Set(strays)) => strays,
            _ => Vec::new(),
        };
        let listed: Vec<&str> = names.iter().copied().filter(|it| !strays.contains(it)).collect();
        let titles = self.titles("Resource", &listed);
        let places = self.list(section, "resources", &titles);
        let old = |place: usize| {
            number(
                section
                    .items("resource_freq")
                    .get(place)
                    .map_or(Some((1, section.span)), Value::integer),
            )
        };
        let texts = section.texts("resources");
        let mut added = titles.iter().filter(|title| texts.iter().all(|text| !text.is(title)));
        let mut weights: Vec<(&str, i64)> = Vec::new();
        for place in places {
            weights.push(match place {
                Some(place) => (texts[place], old(place) * FREQUENCY_PARTS),
                None => added.next().map_or(("", 0), |title| (title, self.frequency(title))),
            });
        }
        let unit = if section.has("resource_freq") { FREQUENCY_PARTS } else { 0 };
        let common = weights.iter().fold(unit, |all, (_, weight)| all.gcd(weight)).max(1);
        let is_even = weights.iter().all(|(_, weight)| *weight == common);
        if section.has("resource_freq") || (!is_even && self.round.ruleset.dialect >= Dialect::V32)
        {
            let frequencies: Vec<String> =
                weights.iter().map(|(_, it)| (it / common).to_string()).collect();
            self.round.editor.set(section, "resource_freq", &frequencies.join(", "));
        } else if !is_even {
            // The generator picks any entry of the list, so one that is there twice is twice as common.
            let repeats = weights.iter().flat_map(|(title, it)| {
                std::iter::repeat_n(quoted(title), (it / common - 1).max(0) as usize)
            });
            let repeats: Vec<String> = repeats.collect();
            if let Some(entry) = section.field("resources") {
                self.round.editor.extend(entry, &repeats.join(", "));
            }
        }
    }

    /// How common the mod makes a resource, in parts.
    fn frequency(&self, title: &str) -> i64 {
        let is_it = |it: &&Amendment| it.new.as_ref().is_some_and(|new| new.title() == title);
        let share = self.job.amendments.iter().filter(is_it).find_map(|it| it.look.frequency);
        let parts =
            share.and_then(|(share, _)| share.times(Scalar::whole(FREQUENCY_PARTS)).as_whole());
        parts.filter(|parts| *parts > 0).unwrap_or(FREQUENCY_PARTS)
    }

    fn wanted_cell(&self, terrain: &str, column: &str) -> Option<Content<'r>> {
        Content::at(self.wanted, "Terrain", terrain, column)
    }

    fn wanted_turns(&mut self, terrain: &str, column: &str, span: Span) -> i64 {
        match self.wanted_cell(terrain, column) {
            Some(Content::Number(turns)) => {
                self.caveats.nearest(turns, &Unit::new("whole turns", 1), span)
            }
            _ => 0,
        }
    }

    /// An order's cells share keys, so they are written together.
    fn order(&mut self, name: &str, order: &Order, span: Span) {
        let Some(terrain) = self.terrain(name) else { return };
        let (section, dialect) = (terrain.entity.section, self.round.ruleset.dialect);
        let result = match self.wanted_cell(name, order.result) {
            Some(Content::Member(Some(result))) => {
                self.terrain(result).map(|it| it.entity.title.as_str())
            }
            _ => None,
        };
        let turns = result.map_or(0, |_| self.wanted_turns(name, order.job.turns(), span));
        if result.is_some() && (turns < 1 || result == Some(terrain.entity.title.as_str())) {
            self.caveats.add(
                span,
                "this work",
                "a change of terrain takes at least a turn, and leaves another terrain",
                &format!("set both `{}` and `{}`", order.job.turns(), order.result),
            );
        }
        let twin_turns =
            order.twin.as_ref().map_or(0, |it| self.wanted_turns(name, it.job.turns(), span));
        let work = order.twin.as_ref().and_then(|twin| terrain.work(twin.job));
        let was_native = work.is_some_and(|work| work.is_native);
        let is_one_order = dialect < Dialect::V31;
        // Before 3.1 a terrain can hold an extra that takes no time there.
        let was_untimed = work.is_some_and(|work| work.is_native && number(work.time) <= 0);
        let is_native = twin_turns > 0 || was_untimed;
        if let Some(twin) = order.twin.as_ref().filter(|_| is_one_order && result.is_some())
            && is_native
        {
            self.caveats.add(
                span,
                &format!("a terrain with both `{}` and `{}`", twin.job.turns(), order.result),
                "before 3.1 they are one order, which either improves a terrain or changes it",
                &format!(
                    "where the order changes the terrain, its time is `{}`",
                    order.job.turns()
                ),
            );
        }
        if !self.orders.insert((name.to_owned(), order.action)) {
            return;
        }
        let time_key = terrain.entity.key_of(order.job.turns());
        match &order.twin {
            Some(twin) if is_one_order => {
                let unchanged = if is_native { "yes" } else { "no" };
                if result.is_some() || !(was_native && is_native) {
                    self.text(section, twin.result_key, result.unwrap_or(unchanged));
                }
                let has_own_time = dialect > Dialect::V30;
                if has_own_time {
                    self.integer(section, time_key, turns, span);
                }
                let shared = if result.is_some() { turns } else { twin_turns };
                let key = terrain.entity.key_of(twin.job.turns());
                let old = number(section.integer(key));
                if shared != old && !(has_own_time && result.is_some()) {
                    self.integer(section, key, shared, span);
                }
            }
            twin => {
                self.text(section, terrain.entity.key_of(order.result), result.unwrap_or("no"));
                self.integer(section, time_key, turns.max(result.is_some().into()), span);
                if let Some(twin) = twin {
                    self.integer(
                        section,
                        terrain.entity.key_of(twin.job.turns()),
                        twin_turns,
                        span,
                    );
                }
            }
        }
    }
}

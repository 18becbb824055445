//! Changed cells, each of which is a key in its member's section.

use std::collections::BTreeSet;

use super::Doubts;
use super::copy::Round;
use super::editor::quoted;
use super::shapes::{minus, times};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::syntax::{Section, Text, number};
use crate::formats::freeciv::import::model::{Entity, GOODS, Job as Task, Terrain};
use crate::formats::job::{Cell, CellChange, Job};
use crate::model::Program;
use crate::number::Scalar;
use crate::source::Span;

/// The columns that are a key's number as it stands.
const NUMBERS: [(&str, &str, &str); 7] = [
    ("Terrain", "irrigation_food", "irrigation_food_incr"),
    ("Terrain", "mine_shield", "mining_shield_incr"),
    ("Terrain", "move", "movement_cost"),
    ("Terrain", "road_turns", "road_time"),
    ("Terrain", "base_turns", "base_time"),
    ("Unit", "moves", "move_rate"),
    ("Unit", "strength", "defense"),
];

/// An order that changes the terrain. Its keys start with `key`.
struct Order {
    key: &'static str,
    turns: &'static str,
    result: &'static str,
    /// The job that was the same order before 3.1.
    twin: Option<Twin>,
}

struct Twin {
    job: Task,
    key: &'static str,
    turns: &'static str,
}

const ORDERS: [Order; 3] = [
    Order {
        key: "cultivate",
        turns: "cultivate_turns",
        result: "irrigates_to",
        twin: Some(Twin { job: Task::Irrigate, key: "irrigation", turns: "irrigate_turns" }),
    },
    Order {
        key: "plant",
        turns: "plant_turns",
        result: "mines_to",
        twin: Some(Twin { job: Task::Mine, key: "mining", turns: "mine_turns" }),
    },
    Order { key: "transform", turns: "transform_turns", result: "transforms_to", twin: None },
];

struct Cells<'r, 'a> {
    wanted: &'r Program,
    round: &'r mut Round<'a>,
    doubts: &'r mut Doubts,
    /// The orders that are written already, by terrain and key.
    orders: BTreeSet<(String, &'static str)>,
}

pub fn write(job: &Job, round: &mut Round, doubts: &mut Doubts) {
    let wanted = job.wanted.program;
    let mut cells = Cells { wanted, round, doubts, orders: BTreeSet::new() };
    job.changes.cells.iter().for_each(|change| cells.write(change));
    // A terrain with no model was copied from some terrain all the same, so its empty cells count.
    let Some(kind) = wanted.kind_named("Terrain") else { return };
    for new in job.changes.members.iter().filter(|it| it.table == "Terrain" && it.like.is_none()) {
        let Some(member) = wanted.member_named(kind, new.name) else { continue };
        for column in &wanted[kind].columns {
            let cell = Cell::of(wanted, column, member as usize);
            if cell == cell.emptied() {
                cells.write(&CellChange {
                    table: new.table,
                    grid: column.grid.as_deref(),
                    column: &column.name.text,
                    member: new.name,
                    old: cell.clone(),
                    new: cell,
                    span: new.span,
                });
            }
        }
    }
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
        let section = entity.section;
        let is_about = |order: &&Order| {
            [order.turns, order.result].contains(&column)
                || order.twin.as_ref().is_some_and(|twin| twin.turns == column)
        };
        let plain = NUMBERS.iter().find(|one| (one.0, one.1) == (table, column));
        match (table, column, &change.new) {
            ("Terrain", _, Cell::Number(amount)) if grid.is_some() && GOODS.contains(&column) => {
                self.number(section, &format!("road_{column}_incr_pct"), *amount, span);
            }
            ("Terrain", _, Cell::Number(amount)) if GOODS.contains(&column) => {
                self.number(section, column, *amount, span);
            }
            ("Resource", _, Cell::Number(amount)) if GOODS.contains(&column) => {
                let extras = self.round.ruleset.extras.iter();
                let mut own = extras.filter(|extra| extra.entity.member == entity.member);
                if let Some(resource) = own.find_map(|extra| extra.resource.as_ref()) {
                    self.number(resource.section, column, *amount, span);
                }
            }
            (.., Cell::Number(amount)) if let Some((.., key)) = plain => {
                self.number(section, key, *amount, span);
                let was_none = change.old == Cell::Number(Scalar::ZERO);
                if column.ends_with("_turns") && was_none != (*amount == Scalar::ZERO) {
                    self.doubt_what_it_holds(span);
                }
            }
            ("Terrain", "defence", Cell::Number(factor)) => {
                self.percent(section, "defense_bonus", minus(*factor, 1), span);
            }
            ("UnitClass", "stranded_defence", Cell::Number(factor)) => {
                self.percent(section, "non_native_def_pct", *factor, span);
            }
            ("Terrain", "water", Cell::Flag(is_water)) => {
                self.text(section, "class", if *is_water { "Oceanic" } else { "Land" });
                self.doubt_what_it_holds(span);
            }
            ("Terrain", "resources", Cell::Set(names)) => self.resources(member, names),
            ("Terrain", "native_to", Cell::Set(names)) => {
                let titles = self.titles("UnitClass", names);
                self.list(section, "native_to", &titles);
            }
            ("Terrain", ..) if let Some(order) = ORDERS.iter().find(is_about) => {
                self.order(member, order, span);
            }
            _ => self.doubts.add(
                span,
                &format!("a change to `{column}`"),
                "that column follows from flags and requirements, and is no key of its own",
                "make the change in a copy of the ruleset's folder, and let the mod extend that",
            ),
        }
    }

    fn doubt_what_it_holds(&mut self, span: Span) {
        self.doubts.add(
            span,
            "this change alone",
            "in the game it also changes which extras the terrain can hold, and in the mod it does not",
            "add a terrain that is `like` one that holds them, or make the change in a copy of the \
             ruleset's folder",
        );
    }

    fn number(&mut self, section: &Section, key: &str, amount: Scalar, span: Span) {
        let amount = self.doubts.whole(amount, span, "whole numbers");
        self.integer(section, key, amount, span);
    }

    fn percent(&mut self, section: &Section, key: &str, share: Scalar, span: Span) {
        let percent = self.doubts.whole(times(share, 100), span, "whole hundredths");
        let percent = self.doubts.sendable(percent, (section, key), self.round.ruleset, span);
        self.round.editor.set(section, key, &percent.to_string());
    }

    fn integer(&mut self, section: &Section, key: &str, amount: i64, span: Span) {
        let amount = self.doubts.sendable(amount, (section, key), self.round.ruleset, span);
        if amount != 0 || section.entry(key).is_some() {
            self.round.editor.set(section, key, &amount.to_string());
        }
    }

    fn text(&mut self, section: &Section, key: &str, text: &str) {
        if !section.peek(key).map_or(text == "no", |old| old.unqualified().is(text)) {
            self.round.editor.set(section, key, &quoted(text));
        }
    }

    fn titles(&self, table: &str, names: &[&str]) -> Vec<&'a str> {
        names.iter().filter_map(|name| Some(self.entity(table, name)?.title.text)).collect()
    }

    /// Keeps the order of the items that stay. Gives the old place of each item of the new list.
    fn list(&mut self, section: &Section, key: &str, titles: &[&str]) -> Vec<Option<usize>> {
        let old: Vec<Text> = section.texts(key, &mut Default::default());
        let editor = &mut self.round.editor;
        let is_kept = |place: &usize| titles.iter().any(|it| old[*place].unqualified().is(it));
        let kept: Vec<usize> = (0..old.len()).filter(is_kept).collect();
        let is_new = |title: &&&str| old.iter().all(|item| !item.unqualified().is(title));
        let added: Vec<String> = titles.iter().filter(is_new).map(|title| quoted(title)).collect();
        match section.entry(key) {
            Some(_) if kept.len() == old.len() && added.is_empty() => {}
            Some(entry) if kept.len() == entry.values.len() => {
                editor.extend(entry, &added.join(", "));
            }
            _ => {
                let items = kept.iter().map(|place| quoted(old[*place].text));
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
            Some(Cell::Set(strays)) => strays,
            _ => Vec::new(),
        };
        let listed: Vec<&str> = names.iter().copied().filter(|it| !strays.contains(it)).collect();
        let titles = self.titles("Resource", &listed);
        let places = self.list(section, "resources", &titles);
        if let Some(entry) = section.entry("resource_freq") {
            let editor = &mut self.round.editor;
            let frequency = |place: Option<usize>| {
                place.and_then(|it| entry.values.get(it)).map_or("1", |it| editor.text(it.span))
            };
            let frequencies: Vec<&str> = places.into_iter().map(frequency).collect();
            editor.set(section, "resource_freq", &frequencies.join(", "));
        }
    }

    fn wanted_cell(&self, terrain: &str, column: &str) -> Option<Cell<'r>> {
        let kind = self.wanted.kind_named("Terrain")?;
        let column = self.wanted[kind].columns.iter().find(|it| it.name.text == column)?;
        Some(Cell::of(self.wanted, column, self.wanted.member_named(kind, terrain)? as usize))
    }

    fn wanted_turns(&mut self, terrain: &str, column: &str, span: Span) -> i64 {
        match self.wanted_cell(terrain, column) {
            Some(Cell::Number(turns)) => self.doubts.whole(turns, span, "whole turns"),
            _ => 0,
        }
    }

    /// An order's cells share keys, so they are written together.
    fn order(&mut self, name: &str, order: &Order, span: Span) {
        let Some(terrain) = self.terrain(name) else { return };
        let (section, dialect) = (terrain.entity.section, self.round.ruleset.dialect);
        let result = match self.wanted_cell(name, order.result) {
            Some(Cell::Member(Some(result))) => self.terrain(result).map(|it| it.entity.title.text),
            _ => None,
        };
        let turns = result.map_or(0, |_| self.wanted_turns(name, order.turns, span));
        if result.is_some() && (turns < 1 || result == Some(terrain.entity.title.text)) {
            self.doubts.add(
                span,
                "this work",
                "a change of terrain takes at least a turn, and leaves another terrain",
                &format!("set both `{}` and `{}`", order.turns, order.result),
            );
        }
        let twin_turns =
            order.twin.as_ref().map_or(0, |it| self.wanted_turns(name, it.turns, span));
        let work = order.twin.as_ref().and_then(|twin| terrain.work(twin.job));
        let was_native = work.is_some_and(|work| work.is_native);
        let is_one_order = dialect < Dialect::V31;
        let is_native = twin_turns > 0 || (is_one_order && was_native && result.is_none());
        if let Some(twin) = order.twin.as_ref().filter(|_| is_one_order && result.is_some())
            && (twin_turns > 0 || was_native)
        {
            self.doubts.add(
                span,
                &format!("a terrain with both `{}` and `{}`", twin.turns, order.result),
                "before 3.1 they are one order, which either improves a terrain or changes it",
                &format!("where the order changes the terrain, its time is `{}`", order.turns),
            );
        } else if is_native != was_native {
            self.doubt_what_it_holds(span);
        }
        if !self.orders.insert((name.to_owned(), order.key)) {
            return;
        }
        let time_key = format!("{}_time", order.key);
        match &order.twin {
            Some(twin) if is_one_order => {
                let unchanged = if is_native { "yes" } else { "no" };
                if result.is_some() || !was_native {
                    self.text(
                        section,
                        &format!("{}_result", twin.key),
                        result.unwrap_or(unchanged),
                    );
                }
                let has_own_time = dialect > Dialect::V30;
                if has_own_time {
                    self.integer(section, &time_key, turns, span);
                }
                let shared = if result.is_some() { turns } else { twin_turns };
                let key = format!("{}_time", twin.key);
                let old = number(section.integer(&key, &mut Default::default()));
                if shared != old && !(has_own_time && result.is_some()) {
                    self.integer(section, &key, shared, span);
                }
            }
            twin => {
                self.text(section, &format!("{}_result", order.key), result.unwrap_or("no"));
                self.integer(section, &time_key, turns.max(result.is_some().into()), span);
                if let Some(twin) = twin {
                    self.integer(section, &format!("{}_time", twin.key), twin_turns, span);
                }
            }
        }
    }
}

//! Reads a list of requirements, and checks that its rows can stand together.

use super::Loader;
use super::kinds::{Range, Topic};
use super::requirements::{Requirement, Subject};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::objects::{Outcome, Record};

/// Two players are in one of these at a time.
const STATES: [&str; 7] =
    ["Armistice", "War", "Cease-fire", "Peace", "Alliance", "Never met", "Team"];

#[derive(Default)]
pub struct List {
    pub rows: Vec<Requirement>,
    /// A row could not be read. Without it, the list would mean something else.
    pub has_gap: bool,
}

/// How far the server checks a list once it has read it.
#[derive(Clone, Copy, PartialEq)]
pub enum Logic {
    /// All the rows must hold.
    All,
    /// Any one is enough.
    Any,
    Unchecked,
}

impl Loader<'_, '_> {
    /// `outcome` is what comes of a row whose meaning can't be told.
    pub fn list(&mut self, section: &Record, key: &str, outcome: Outcome) -> List {
        let rows = section.rows(key, "type");
        let most = self.dialect.most_requirements();
        if rows.len() > most {
            let message = format!("`{key}` has {} rows, but the server allows {most}", rows.len());
            let finding = Finding::new(Code::GameValue, section.place_of(key), message);
            self.log.add(finding.help("shorten it; a flag can stand for many names"), outcome);
            return List { rows: Vec::new(), has_gap: true };
        }
        let read: Vec<_> = rows.iter().filter_map(|row| self.requirement(row, outcome)).collect();
        List { has_gap: read.len() < rows.len() || section.is_damaged, rows: read }
    }

    /// A list that only bears on rules other than the tile's output.
    pub fn checked_list(&mut self, section: &Record, key: &str, logic: Logic) -> Vec<Requirement> {
        let list = self.list(section, key, Outcome::Refused);
        self.check_list(&list.rows, logic);
        list.rows
    }

    /// False after reporting that the server refuses the list.
    pub fn check_list(&mut self, rows: &[Requirement], logic: Logic) -> bool {
        if logic == Logic::Unchecked || self.dialect.is_open() {
            return true;
        }
        let mut is_sound = true;
        for (index, row) in rows.iter().enumerate() {
            let earlier = &rows[..index];
            let mut finding = self.row_mistake(row).or_else(|| self.contradiction(row, earlier));
            if logic == Logic::All && row.present {
                finding = finding.or_else(|| self.surplus(row, earlier));
            }
            if let Some(finding) = finding {
                self.log.refused(finding);
                is_sound = false;
            }
        }
        is_sound
    }

    fn genus(&self, building: usize) -> &str {
        let section = self.catalog.buildings.entities[building].section;
        section.text("genus").map_or("", |genus| genus)
    }

    fn row_mistake(&self, row: &Requirement) -> Option<Finding> {
        let range = row.range.word(self.dialect);
        let bad_range = |help: &str| {
            let message = format!("`{}` can't be required at the range `{range}`", row.name);
            Some(Finding::new(Code::GameValue, row.range_span, message).help(help))
        };
        match row.subject {
            Subject::Building(building) | Subject::Site(building) => {
                let is = |genus: &str| self.genus(building).eq_ignore_ascii_case(genus);
                if row.range == Range::World && !is("GreatWonder") {
                    return bad_range("use a narrower range; only a great wonder has this one");
                }
                if row.range > Range::Traderoute && !is("GreatWonder") && !is("SmallWonder") {
                    return bad_range("use `City` or `Traderoute`; only wonders reach further");
                }
                None
            }
            Subject::Threshold(_, _, fragment) if row.kind.name == "MinCalFrag" => {
                let count = self.catalog.calendar_fragments;
                let message = format!("the calendar has no fragment {fragment}");
                (fragment >= count).then(|| {
                    Finding::new(Code::GameValue, row.span, message)
                        .note(format!(
                            "`fragments` in game.ruleset is {count}, and they count from 0"
                        ))
                        .help("write a smaller number, or give the calendar more fragments")
                })
            }
            Subject::Threshold(..) if row.kind.of == "latitude" => {
                let message = "a tile's latitude can't be negated";
                (row.range == Range::Tile && !row.present).then(|| {
                    Finding::new(Code::GameValue, row.span, message)
                        .help("use `MaxLatitude` for the opposite of `MinLatitude`, and so on")
                })
            }
            _ if is_relation(row) && is_foreign(row) && row.range != Range::Local => {
                bad_range("use `Local`")
            }
            _ => None,
        }
    }

    /// More of a kind than could ever hold together.
    fn surplus(&self, row: &Requirement, earlier: &[Requirement]) -> Option<Finding> {
        let needed = || earlier.iter().filter(|other| other.present);
        let most = match row.kind.topic {
            Topic::CityTile if self.dialect <= Dialect::V30 => 1,
            Topic::CityStatus if self.dialect == Dialect::V31 => 1,
            _ => row.kind.most.unwrap_or(usize::MAX),
        };
        let same: Vec<_> = needed().filter(|other| other.kind.name == row.kind.name).collect();
        if same.len() >= most {
            let limit = if most == 1 { "one".to_owned() } else { most.to_string() };
            let message = format!("a list may need only {limit} `{}`", row.kind.name);
            return Some(
                Finding::new(Code::GameValue, row.span, message)
                    .also(same[0].span, "it needs this one too")
                    .help("for either of two, write two effects, or negate the others"),
            );
        }
        let is_pair = |other: &&Requirement| {
            let is_local = row.range == Range::Tile && other.range == Range::Tile;
            is_local
                && matches!(
                    (row.subject, other.subject),
                    (Subject::Terrain(_), Subject::Water(_))
                        | (Subject::Water(_), Subject::Terrain(_))
                )
        };
        let other = needed().find(is_pair)?;
        let message = "a list may not need both a tile's terrain and its class";
        Some(
            Finding::new(Code::GameValue, row.span, message)
                .also(other.span, "the other")
                .help("remove the `TerrainClass` row"),
        )
    }

    fn contradiction(&self, row: &Requirement, earlier: &[Requirement]) -> Option<Finding> {
        let rules_out =
            |other: &&Requirement| self.rules_out(row, other) || self.rules_out(other, row);
        let other = earlier.iter().find(rules_out)?;
        Some(
            Finding::new(Code::GameValue, row.span, "these requirements contradict each other")
                .also(other.span, "this can't hold with it")
                .help("remove one of them"),
        )
    }

    /// The cases in which the server sees that `one` being met leaves `other` unmet.
    fn rules_out(&self, one: &Requirement, other: &Requirement) -> bool {
        if !one.present {
            return false;
        }
        let is_same_kind = one.kind.name == other.kind.name;
        let is_same = is_same_kind
            && one.subject == other.subject
            && (matches!(one.subject, Subject::Threshold(..) | Subject::Always)
                || one.is_named(&other.name));
        let are_local = one.range == Range::Local && other.range == Range::Local;
        match (one.subject, other.subject) {
            _ if is_same && one.range == other.range && one.survives == other.survives => {
                !other.present
            }
            (Subject::Building(building), _) if are_local && other.kind.name == "BuildingGenus" => {
                other.is_named(self.genus(building)) != other.present
            }
            (Subject::Threshold(.., least), Subject::Threshold(.., limit)) => {
                is_same_kind && one.kind.name == "MinMoveFrags" && !other.present && least >= limit
            }
            _ if is_same_kind && is_relation(one) => relation_rules_out(one, other),
            _ => false,
        }
    }
}

fn is_relation(row: &Requirement) -> bool {
    row.kind.topic == Topic::Relation
}

fn is_foreign(row: &Requirement) -> bool {
    row.is_named("Foreign") || row.is_named("Is foreign")
}

pub fn relation_rules_out(one: &Requirement, other: &Requirement) -> bool {
    // The server takes an alliance to lie within a team.
    let ranges = [Range::Local, Range::Player, Range::Alliance, Range::Team, Range::World];
    let width = |row: &Requirement| ranges.iter().position(|range| *range == row.range);
    if one.is_named(&other.name) {
        return !other.present && width(one) <= width(other);
    }
    if one.range != Range::Local || other.range != Range::Local {
        return false;
    }
    let is_state = |row: &Requirement| STATES.iter().any(|state| row.is_named(state));
    let implies_embassy = one.name.to_lowercase().replace("real ", "") == other.name.to_lowercase();
    match other.present {
        true => is_state(one) && is_state(other),
        false => (is_state(one) && is_foreign(other)) || implies_embassy,
    }
}

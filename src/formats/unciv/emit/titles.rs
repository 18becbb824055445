//! The game's name for each member.

use rustc_hash::FxHashMap;

use crate::formats::tree::snake_case;
use crate::formats::unciv::import;
use crate::formats::unciv::import::model::Object;
use crate::formats::unciv::import::tiles::{Map, RIVER, ROADS};

/// By table and member.
pub struct Titles(FxHashMap<(&'static str, String), String>);

impl Titles {
    pub fn new(map: &Map) -> Self {
        let rules = map.rules;
        let by_name = |table, title: &str| ((table, snake_case(title)), title.to_owned());
        let mut titles = FxHashMap::default();
        let tags = (rules.terrains.values().flat_map(Object::tags))
            .chain(rules.resources.values().flat_map(Object::tags))
            .chain(rules.improvements.values().flat_map(Object::tags));
        titles.extend(tags.map(|tag| by_name("Tag", tag)));
        titles.extend(ROADS.map(|road| by_name("Road", road)));
        titles.extend(rules.speeds.keys().map(|speed| by_name("Speed", speed)));
        titles.extend(rules.difficulties.keys().map(|level| by_name("Difficulty", level)));
        titles.insert(("River", "bank".to_owned()), RIVER.to_owned());
        for (member, title) in import::titles(map) {
            titles.insert((member.kind, member.as_str().to_owned()), title);
        }
        Titles(titles)
    }

    pub fn of(&self, table: &str, member: &str) -> String {
        let known: &FxHashMap<(&str, String), String> = &self.0;
        known.get(&(table, member.to_owned())).cloned().unwrap_or_else(|| new_title(member))
    }
}

/// Only letters, digits and spaces, so that it can't be taken for part of a unique.
fn new_title(member: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    snake_case(member).split('_').map(capitalised).collect::<Vec<_>>().join(" ")
}

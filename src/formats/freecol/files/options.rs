//! The options that bear on tiles, as they stand in a game at each difficulty.
//!
//! The engine applies the difficulty before it reads mods, and a group that a mod names at the top
//! puts all of its options in force. So each difficulty has a copy that every file is played on.

use indexmap::IndexMap;
use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::attributes::Markup;
use super::shapes::OPTION_GROUP;
use super::specification::Purpose;
use super::xml::elements;
use crate::diagnostic::{Code, Finding};
use crate::limits::DIAGNOSTICS;
use crate::source::Name;

/// Each one's id after `model.difficulty.`, and its name in Colonization.
pub const DIFFICULTIES: [(&str, &str); 5] = [
    ("veryEasy", "discoverer"),
    ("easy", "explorer"),
    ("medium", "conquistador"),
    ("hard", "governor"),
    ("veryHard", "viceroy"),
];

const LEVELS: &str = "difficultyLevels";

/// An element of an `options` section.
enum Entry {
    Group { id: String, members: Vec<Entry> },
    Setting { id: String, value: Name },
}

#[derive(Clone)]
enum Held {
    Group {
        members: IndexMap<String, usize>,
        /// Its members, and those that they had when they joined it.
        within: FxHashMap<String, usize>,
    },
    Setting(Name),
}

/// One game's options. The numbers are places in `held`.
#[derive(Clone, Default)]
struct Game {
    held: Vec<Held>,
    in_force: FxHashMap<String, usize>,
}

#[derive(Default)]
pub struct Options {
    /// By difficulty.
    games: FxHashMap<&'static str, Game>,
    /// How many entries have been read.
    pub count: usize,
}

impl Options {
    pub fn setting(&self, option: &str, difficulty: &str) -> Option<&Name> {
        let game = self.games.get(difficulty)?;
        match &game.held[*game.in_force.get(&format!("model.option.{option}"))?] {
            Held::Setting(value) => Some(value),
            Held::Group { .. } => None,
        }
    }

    /// Reads a group at the top of an `options` section, as far as `end`.
    pub fn read(&mut self, group: Node, end: usize, purpose: Purpose, markup: &mut Markup) {
        let Some(id) = markup.attribute(group, &["id"]) else { return };
        let is_recursive = markup.flag(group, &["recursive"], true);
        if is_recursive && purpose == Purpose::Mod && markup.findings.iter().len() < DIAGNOSTICS {
            warn_of_spreading(&id, markup);
        }
        let members = self.entries(group, end, markup);
        self.count += 1;
        if self.count > super::limits::OPTIONS {
            return;
        }
        for (difficulty, _) in DIFFICULTIES {
            let game = self.games.entry(difficulty).or_default();
            let known = game.in_force.get(&id.text).copied();
            let place = known.unwrap_or_else(|| game.new_group());
            game.in_force.insert(id.text.clone(), place);
            game.fill(place, &members);
            if group.range().end <= end {
                game.put_in_force(place, is_recursive);
            }
        }
    }

    pub fn apply_difficulties(&mut self) {
        for (difficulty, game) in &mut self.games {
            if let Some(&level) = game.in_force.get(&format!("model.difficulty.{difficulty}")) {
                game.put_in_force(level, true);
            }
        }
    }

    fn entries(&mut self, group: Node, end: usize, markup: &mut Markup) -> Vec<Entry> {
        let mut entries = Vec::new();
        for element in elements(group).filter(|element| element.range().start < end) {
            let id = element.attribute("id").unwrap_or_default().to_owned();
            if element.has_tag_name(OPTION_GROUP) {
                let members = self.entries(element, end, markup);
                if !members.is_empty() {
                    entries.push(Entry::Group { id, members });
                }
            } else if let Some(value) = setting(&id, element, markup) {
                entries.push(Entry::Setting { id, value });
            }
        }
        self.count += entries.len();
        entries
    }
}

/// An option's value, if it bears on tiles and the engine takes it.
fn setting(id: &str, element: Node, markup: &mut Markup) -> Option<Name> {
    let mut value = markup.attribute(element, &["value", "defaultValue"])?;
    let option = id.strip_prefix("model.option.")?;
    if !option.ends_with("GovernmentLimit") {
        return ["tileProduction", "onlyNaturalImprovements"].contains(&option).then_some(value);
    }
    let Ok(number) = value.text.parse::<i32>() else {
        let message = format!("`{value}` is not a whole number");
        let finding = Finding::new(Code::GameValue, value.span, message)
            .note("the engine keeps the value that the option had")
            .help("write digits only");
        markup.findings.push(finding.survivable());
        return None;
    };
    let bound = |name: &str| element.attribute(name)?.parse::<i32>().ok();
    let number = number.max(bound("minimumValue").unwrap_or(number));
    value.text = number.min(bound("maximumValue").unwrap_or(number)).to_string();
    Some(value)
}

fn warn_of_spreading(id: &Name, markup: &mut Markup) {
    let level = id.text.strip_prefix("model.difficulty.");
    let is_level = |level| level == "custom" || DIFFICULTIES.iter().any(|(own, _)| *own == level);
    if id.text == LEVELS {
        let message = "this gives every difficulty the options of the last one, `custom`";
        markup.quirk(id.span, message, "add `recursive=\"false\"` to this group");
    } else if level.is_some_and(is_level) {
        markup.quirk(
            id.span,
            format!("this gives every difficulty all the options of `{id}`"),
            &format!("put it inside `<optionGroup id=\"{LEVELS}\" recursive=\"false\">`"),
        );
    }
}

impl Game {
    fn new_group(&mut self) -> usize {
        self.held.push(Held::Group { members: IndexMap::new(), within: FxHashMap::default() });
        self.held.len() - 1
    }

    fn fill(&mut self, group: usize, entries: &[Entry]) {
        for entry in entries {
            let (Entry::Group { id, .. } | Entry::Setting { id, .. }) = entry;
            let Held::Group { within, .. } = &self.held[group] else { return };
            let known = within.get(id).copied();
            let place = known.unwrap_or_else(|| self.new_group());
            match entry {
                Entry::Group { members, .. } => self.fill(place, members),
                Entry::Setting { value, .. } => self.held[place] = Held::Setting(value.clone()),
            }
            if known.is_none() {
                self.join(group, id, place);
            }
        }
    }

    fn join(&mut self, group: usize, id: &str, member: usize) {
        let inner = match &self.held[member] {
            Held::Group { within, .. } => within.clone(),
            Held::Setting(_) => FxHashMap::default(),
        };
        if let Held::Group { members, within } = &mut self.held[group] {
            members.insert(id.to_owned(), member);
            within.insert(id.to_owned(), member);
            within.extend(inner);
        }
    }

    fn put_in_force(&mut self, group: usize, is_recursive: bool) {
        let Held::Group { members, .. } = &self.held[group] else { return };
        for (id, member) in members.clone() {
            self.in_force.insert(id, member);
            if is_recursive {
                self.put_in_force(member, true);
            }
        }
    }
}

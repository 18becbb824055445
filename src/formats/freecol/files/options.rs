//! The options, as they stand in a game at each difficulty.
//!
//! The engine applies the difficulty before it reads mods, and a group that a mod names at the top
//! puts all of its options in force. So each difficulty has a copy that every file is played on.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::elements::{self, Child, attribute, flag};
use super::kinds::{OPTION_GROUP, Purpose};
use crate::diagnostic::{Code, Finding, Findings};
use crate::limits::DIAGNOSTICS;
use crate::objects::{Field, Object, Record, Text, Value};
use crate::source::Span;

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
    Setting { id: String, value: Value },
}

#[derive(Clone)]
enum Held {
    Group {
        members: IndexMap<String, usize>,
        /// Its members, and those that they had when they joined it.
        within: FxHashMap<String, usize>,
    },
    Setting(Value),
}

/// One game's options. The numbers are places in `held`.
#[derive(Clone, Default)]
struct Game {
    held: Vec<Held>,
    in_force: IndexMap<String, usize>,
}

#[derive(Default)]
pub struct Options {
    /// By difficulty.
    games: FxHashMap<&'static str, Game>,
    /// How many entries have been read.
    pub count: usize,
}

impl Options {
    /// An object for each difficulty, whose fields are the options that are in force.
    pub fn into_objects(self, whole: Span) -> impl Iterator<Item = Object> {
        DIFFICULTIES.into_iter().filter_map(move |(difficulty, _)| {
            let game = self.games.get(difficulty)?;
            let fields = game.in_force.iter().filter_map(|(id, place)| match &game.held[*place] {
                Held::Setting(value) => {
                    Some(Field { key: Text::new(id, value.span), value: value.clone() })
                }
                Held::Group { .. } => None,
            });
            let record = Record { fields: fields.collect(), ..Record::new("", whole) };
            Some(Object::new("difficulty", Some(Text::new(difficulty, whole)), record.into()))
        })
    }

    /// Reads a group at the top of an `options` section, as far as `end`.
    pub fn read(&mut self, group: Child, end: usize, purpose: Purpose, findings: &mut Findings) {
        let Some(id) = group.record.text("id") else { return };
        let is_recursive = flag(&group, &["recursive"], true);
        if is_recursive && purpose == Purpose::Mod && findings.iter().len() < DIAGNOSTICS {
            findings.extend(spreading(id));
        }
        let members = self.entries(group, end);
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

    fn entries(&mut self, group: Child, end: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        for element in group.children().filter(|element| element.range().start < end) {
            let id = elements::id(&element).to_owned();
            if element.tag == OPTION_GROUP {
                let members = self.entries(element, end);
                if !members.is_empty() {
                    entries.push(Entry::Group { id, members });
                }
            } else if let Some(value) = setting(&id, element) {
                entries.push(Entry::Setting { id, value });
            }
        }
        self.count += entries.len();
        entries
    }
}

/// An option's value, if the engine takes it. One that is a list or the like is its whole element.
fn setting(id: &str, element: Child) -> Option<Value> {
    let Some(value) = attribute(&element, &["value", "defaultValue"]) else {
        return Some(element.field.value.clone());
    };
    if !id.ends_with("GovernmentLimit") {
        return Some(Value::untyped(value.clone()));
    }
    let number = value.parse::<i32>().ok()?;
    let bound = |name: &str| element.text(name)?.parse::<i32>().ok();
    let number = number.max(bound("minimumValue").unwrap_or(number));
    let number = number.min(bound("maximumValue").unwrap_or(number));
    Some(Value::untyped(Text::new(number.to_string(), value.span)))
}

/// The warning for a mod's group that puts one difficulty's options in force at all of them.
fn spreading(id: &Text) -> Option<Finding> {
    let quirk = |message: String| Finding::new(Code::GameQuirk, id.span, message);
    if id.text == LEVELS {
        let message = "this gives every difficulty the options of the last one, `custom`";
        return Some(quirk(message.to_owned()).help("add `recursive=\"false\"` to this group"));
    }
    let level = id.strip_prefix("model.difficulty.")?;
    (level == "custom" || DIFFICULTIES.iter().any(|(own, _)| *own == level)).then(|| {
        quirk(format!("this gives every difficulty all the options of `{id}`"))
            .help(format!("put it inside `<optionGroup id=\"{LEVELS}\" recursive=\"false\">`"))
    })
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

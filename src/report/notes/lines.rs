//! Turns the edited things of one kind into lines, with an edit that many share said once.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::diagnostic::{capitalised, list, short_list};

/// An edit that this many objects have gets one line.
const SHARED: usize = 3;
pub const REMOVED: &str = "Removed";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fate {
    New,
    #[default]
    Changed,
    Removed,
}

/// One edited thing. With no title, each phrase stands alone.
#[derive(Default)]
pub struct Item {
    pub title: String,
    pub fate: Fate,
    pub phrases: Vec<String>,
    pub examples: Vec<String>,
    /// The phrase that an example shows, where that is known.
    pub shown: FxHashMap<String, String>,
}

pub struct Line {
    pub subject: String,
    pub edits: String,
    pub examples: Vec<String>,
}

impl Line {
    pub fn text(&self) -> String {
        match (self.subject.is_empty(), self.edits.is_empty()) {
            (true, _) => capitalised(&self.edits),
            (_, true) => self.subject.clone(),
            _ => format!("{}: {}", self.subject, self.edits),
        }
    }
}

/// A list of names is cut short after `most`.
pub fn lines(items: Vec<Item>, most: usize) -> Vec<Line> {
    let line = |subject: String, edits: String, examples| Line { subject, edits, examples };
    let mut sharers = IndexMap::<String, Vec<String>>::new();
    for item in items.iter().filter(|item| item.fate == Fate::Changed && !item.title.is_empty()) {
        for phrase in &item.phrases {
            sharers.entry(phrase.clone()).or_default().push(item.title.clone());
        }
    }
    sharers.retain(|_, titles| titles.len() >= SHARED);
    // Edits that the same objects share stand together, with the first examples of those.
    let mut shared = IndexMap::<&[String], Line>::new();
    for (phrase, titles) in &sharers {
        let names = || line(short_list(titles, most, "and"), String::new(), Vec::new());
        let together = shared.entry(titles).or_insert_with(names);
        together.edits += &format!("{}{phrase}", if together.edits.is_empty() { "" } else { "; " });
    }
    let (mut all, mut changed, mut plain, mut gone) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let is_plain =
        |it: &&Item| it.fate == Fate::New && it.phrases.is_empty() && it.examples.is_empty();
    let are_many = items.iter().filter(is_plain).count() > 2 * SHARED;
    for Item { title, fate, phrases, mut examples, shown } in items {
        match fate {
            Fate::New if are_many && phrases.is_empty() && examples.is_empty() => plain.push(title),
            Fate::New => all.push(line(format!("{title} (new)"), phrases.join("; "), examples)),
            Fate::Removed => gone.push(title),
            Fate::Changed if title.is_empty() => {
                let alone = |it| line(String::new(), it, std::mem::take(&mut examples));
                changed.extend(phrases.into_iter().map(alone));
            }
            Fate::Changed => {
                let (common, own): (Vec<_>, Vec<_>) =
                    phrases.into_iter().partition(|it| sharers.contains_key(it));
                let is_one_line =
                    own.is_empty() && common.iter().all(|it| sharers[it] == sharers[&common[0]]);
                let mut kept = Vec::new();
                for example in IndexSet::<String>::from_iter(examples) {
                    let phrase = shown.get(&example).or(common.first().filter(|_| is_one_line));
                    match phrase.and_then(|it| sharers.get(it)) {
                        Some(titles) => shared[&titles[..]].examples.push(example),
                        None => kept.push(example),
                    }
                }
                if !own.is_empty() || common.is_empty() {
                    changed.push(line(title, own.join("; "), kept));
                }
            }
        }
    }
    if !plain.is_empty() {
        all.push(line(format!("{} (new)", list(&plain, "and")), String::new(), Vec::new()));
    }
    all.extend(changed.into_iter().chain(shared.into_values()));
    if !gone.is_empty() {
        all.push(line(REMOVED.to_owned(), list(&gone, "and"), Vec::new()));
    }
    all
}

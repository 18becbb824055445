//! Checks a name against those that may stand in its place.

use super::NameSet;
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::dialect::Dialect;
use crate::formats::freeciv::files::log::{Log, Outcome};
use crate::formats::freeciv::files::syntax::{Keys, Text};
use crate::formats::freeciv::files::words::Words;

pub struct Vocabulary<'a> {
    noun: &'static str,
    pub names: Vec<&'a str>,
    reach: Reach,
    /// The engine's own among them.
    source: Option<(&'static Words, Dialect)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Whole,
    /// The engine may have more by now, so only what looks like a slip is one.
    Open,
    /// The file that declares them is not at hand.
    Unknown,
}

impl<'a> Vocabulary<'a> {
    pub fn of(words: &'static Words, dialect: Dialect) -> Self {
        Vocabulary {
            noun: words.noun,
            names: words.of(dialect).collect(),
            reach: if dialect.is_open() { Reach::Open } else { Reach::Whole },
            source: Some((words, dialect)),
        }
    }

    pub fn declared(noun: &'static str, names: Option<Vec<&'a str>>) -> Self {
        let reach = if names.is_some() { Reach::Whole } else { Reach::Unknown };
        Vocabulary { noun, names: names.unwrap_or_default(), reach, source: None }
    }

    pub fn is_known(&self) -> bool {
        self.reach != Reach::Unknown
    }

    pub fn has(&self, name: Text) -> bool {
        self.names.iter().any(|known| name.is(known))
    }

    pub fn admits(&self, name: Text, outcome: Outcome, log: &mut Log) -> bool {
        let is_right = match self.reach {
            Reach::Whole => self.has(name),
            Reach::Open => {
                self.has(name) || !self.names.iter().any(|known| is_slip(name.text, known))
            }
            Reach::Unknown => true,
        };
        if !is_right {
            log.add(self.unknown(name, log), outcome);
        }
        is_right
    }

    pub fn unknown(&self, name: Text, log: &Log) -> Finding {
        let releases = self.source.and_then(|(words, _)| words.releases_with(name.text));
        let (Some(releases), Some((_, dialect))) = (releases, self.source) else {
            return unknown(self.noun, name, self.names.iter().copied(), log);
        };
        let message = format!("{} has no {} `{name}`", dialect.title(), self.noun);
        let help = match dialect < *releases.start() {
            true => format!("remove it; it came with {}", releases.start().title()),
            false => format!("remove it; {} was the last to have it", releases.end().title()),
        };
        Finding::new(Code::GameName, name.span, message).help(help)
    }

    /// The names in a list, less those that are wrong.
    pub fn list<'k>(&self, keys: &'k Keys, key: &str, log: &mut Log) -> NameSet<'k> {
        let names = keys.texts(key, log).into_iter();
        let right = names.filter(|name| self.admits(*name, Outcome::Refused, log));
        NameSet(right.map(|name| name.text).collect())
    }
}

/// Whether a word is so near a known one that it is unlikely to be a new word. Those that differ
/// only in a number are of one family.
pub fn is_slip(written: &str, known: &str) -> bool {
    let most = if known.len() < 12 { 1 } else { 2 };
    let letters =
        |word: &str| word.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).to_ascii_lowercase();
    written.len().abs_diff(known.len()) <= most
        && (1..=most).contains(&strsim::osa_distance(&letters(written), &letters(known)))
}

pub fn unknown<'n>(
    noun: &str,
    name: Text,
    known: impl Iterator<Item = &'n str>,
    log: &Log,
) -> Finding {
    if name.text.is_empty() {
        return Finding::new(Code::GameName, name.span, format!("no {noun} has an empty name"))
            .help("remove it; for an empty list, leave the key out");
    }
    let finding = Finding::new(Code::GameName, name.span, format!("unknown {noun} `{name}`"));
    if log.is_full() {
        return finding;
    }
    finding
        .suggest_or_list(name.text, "choose from", known)
        .with_quoted_fix()
        .or_help(format!("declare the {noun}, or remove this"))
}

//! The names that may stand in one place, and what to say of one that is not among them.

use super::schema::{Kind, Words};
use super::{Log, Objects, Text};
use crate::diagnostic::{Code, Finding, with_article};

/// The objects of a kind, and the game's own words of that kind.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    objects: &'a Objects,
    kind: &'static Kind,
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

impl<'a> Vocabulary<'a> {
    pub(super) fn new(objects: &'a Objects, kind: &'static Kind) -> Self {
        Vocabulary { objects, kind }
    }

    /// An open version may have kept or gained any version's words, and others too.
    fn is_open(self) -> bool {
        let release = self.objects.schema.release(self.objects.version);
        release.is_open && !self.kind.words.is_empty() && !self.kind.is_fixed
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        let (is_open, version) = (self.is_open(), self.objects.version);
        let lists =
            self.kind.words.iter().filter(move |it| is_open || it.versions.contains(version));
        lists.flat_map(|list| &list.names).map(String::as_str)
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let declared = self.objects.of(&self.kind.name).iter().filter_map(|it| it.name.as_deref());
        self.words().map(|word| -> &'a str { word }).chain(declared)
    }

    fn is_same(self, one: &str, other: &str) -> bool {
        let ignores_case = self.kind.ignores_case || self.objects.schema.loader.ignores_case;
        one == other || (ignores_case && one.eq_ignore_ascii_case(other))
    }

    /// Whether all that can be declared was read.
    pub fn is_known(self) -> bool {
        !self.objects.unread_kinds.contains(self.kind.name.as_str())
    }

    pub fn has_word(self, name: &str) -> bool {
        self.words().any(|word| self.is_same(word, name))
    }

    pub fn has(self, name: &str) -> bool {
        self.objects.position(&self.kind.name, name).is_some() || self.has_word(name)
    }

    fn list_with(self, name: &str) -> Option<&'static Words> {
        self.kind.words.iter().find(|list| list.names.iter().any(|word| self.is_same(word, name)))
    }

    /// Whether any version has the word.
    pub fn ever_has(self, name: &str) -> bool {
        self.list_with(name).is_some()
    }

    /// Whether a name is right, or may be.
    pub fn admits(self, name: &str) -> bool {
        self.has(name)
            || !self.is_known()
            || self.objects.absent.contains(name)
            || (self.is_open() && !self.names().any(|known| is_slip(name, known)))
    }

    fn of_another_kind(self, name: &Text, finding: Finding) -> Finding {
        let is_named = |kind: &&Kind| self.objects.named(&kind.name, name).is_some();
        match self.objects.schema.kinds().find(is_named) {
            Some(other) if finding.fix.is_none() => {
                finding.label(format!("this is {}", with_article(&other.noun)))
            }
            _ => finding,
        }
    }

    pub fn unknown(self, name: &Text, log: &Log) -> Finding {
        let (schema, version, noun) = (self.objects.schema, self.objects.version, &self.kind.noun);
        let Some(Words { versions, .. }) = self.list_with(name) else {
            return self.of_another_kind(name, log.unknown_name(noun, name, self.names()));
        };
        let title = |version| &schema.release(version).title;
        let help = if version < versions.first {
            format!("remove it; it came with {}", title(versions.first))
        } else {
            format!("remove it; {} was the last to have it", title(versions.last))
        };
        let message = format!("{} has no {noun} `{name}`", title(version));
        Finding::new(Code::GameName, name.span, message).help(help)
    }
}

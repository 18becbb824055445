//! What can be written at a place in a game's file, for an editor to offer and to explain.

use std::ops::Range;

use super::{Kind, Object, Objects, Property, Type};
use crate::diagnostic::{list, with_article};
use crate::source::Span;

pub struct Choices {
    /// The text that a choice takes the place of.
    pub word: Range<usize>,
    pub all: Vec<Choice>,
    /// The label that the word stands for, if they are not spelt alike.
    pub meant: Option<String>,
}

pub struct Choice {
    pub label: String,
    pub sort: Sort,
    /// A sentence about it.
    pub about: String,
    pub declared: Option<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Key,
    Name,
    Wording,
}

impl Choices {
    pub fn new(word: Range<usize>, all: Vec<Choice>) -> Self {
        Choices { word, all, meant: None }
    }

    /// The one that is written.
    pub fn chosen(self, text: &str) -> Option<Choice> {
        let word = self.meant.as_deref().unwrap_or(&text[self.word.clone()]);
        let place = |is_same: fn(&str, &str) -> bool| {
            self.all.iter().position(|it| is_same(&it.label, word))
        };
        let place =
            place(|one, other| one == other).or_else(|| place(str::eq_ignore_ascii_case))?;
        self.all.into_iter().nth(place)
    }
}

impl Choice {
    /// One of the game's own words.
    pub fn word(label: &str, noun: &str) -> Self {
        let about = format!("This is {} that the game has.", with_article(noun));
        Choice { label: label.to_owned(), sort: Sort::Name, about, declared: None }
    }
}

impl Objects {
    pub fn key_choices(
        &self,
        kind: &'static Kind,
        is_wanted: impl Fn(&Property) -> bool,
    ) -> Vec<Choice> {
        let is_key =
            |it: &&Property| it.ty != Type::Ignored && !it.key.contains('*') && is_wanted(it);
        let choice = |it: &Property| Choice {
            label: it.key.clone(),
            sort: Sort::Key,
            about: self.about_key(it),
            declared: None,
        };
        kind.properties(self.version).filter(is_key).map(choice).collect()
    }

    fn about_key(&self, property: &Property) -> String {
        let nouns: Vec<String> =
            property.of.iter().map(|kind| with_article(&self.schema.kind(kind).noun)).collect();
        let nouns = list(&nouns, "or");
        let one = match property.ty {
            Type::Integer => "a whole number".to_owned(),
            Type::Number => "a number".to_owned(),
            Type::Flag => "true or false".to_owned(),
            Type::Text => "text".to_owned(),
            Type::Name => format!("the name of {nouns}"),
            Type::Record if !property.is_map => nouns.clone(),
            _ => "a value".to_owned(),
        };
        let mut about = match (property.is_list, property.is_map) {
            (_, true) if !nouns.is_empty() => format!("It gives {one} for the name of {nouns}."),
            (false, false) => format!("It takes {one}."),
            _ => format!("It takes a list, in which each item is {one}."),
        };
        let bounds = [("at least", property.min), ("at most", property.max)];
        about.extend(
            bounds
                .into_iter()
                .filter_map(|(side, bound)| Some(format!(" It must be {side} {}.", bound?))),
        );
        about.extend(property.default.iter().map(|usual| format!(" Left out, it is `{usual}`.")));
        if property.missing.is_some() {
            about += " The game needs it.";
        }
        about
    }

    pub fn value_choices(&self, property: &Property, flags: [&str; 2]) -> Vec<Choice> {
        if property.ty == Type::Flag {
            return flags.map(|word| Choice::word(word, "value")).into();
        }
        let kinds = property.of.iter().filter(|_| matches!(property.ty, Type::Name | Type::Text));
        let names = kinds.flat_map(|kind| self.name_choices(kind));
        property.or.iter().map(|word| Choice::word(word, "value")).chain(names).collect()
    }

    pub fn name_choices(&self, kind: &str) -> Vec<Choice> {
        self.vocabulary(kind).names().map(|name| self.name_choice(kind, name)).collect()
    }

    pub fn name_choice(&self, kind: &str, name: &str) -> Choice {
        let noun = &self.schema.kind(kind).noun;
        let Some(object) = self.named(kind, name) else { return Choice::word(name, noun) };
        let about = format!("This is {}{}", with_article(noun), self.summary(object));
        Choice { label: name.to_owned(), sort: Sort::Name, about, declared: Some(object.place()) }
    }

    /// The end of a sentence, with an object's first few figures and names.
    fn summary(&self, object: &Object) -> String {
        const SHOWN: usize = 8;
        let kind = self.schema.kind(object.kind);
        let shown = object.fields.iter().filter_map(|field| {
            let property =
                kind.property(&field.key, self.version).filter(|it| !it.is_list && !it.is_map)?;
            let value = match property.ty {
                Type::Integer => field.value.integer()?.0.to_string(),
                Type::Number | Type::Name => field.value.text()?.text.clone(),
                _ => return None,
            };
            Some(format!("`{}` {value}", field.key))
        });
        match shown.take(SHOWN).collect::<Vec<_>>() {
            none if none.is_empty() => ".".to_owned(),
            some => format!(", with {}.", list(&some, "and")),
        }
    }
}

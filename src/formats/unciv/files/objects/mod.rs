//! The objects of a ruleset, with the facts about each that bear on a tile's yield.

mod civ;
mod tile;

use indexmap::IndexMap;

pub use self::civ::{
    Belief, Building, COMPLETE, CityStateType, Era, Nation, Policy, ReligionStage, Speed, Tech,
};
pub use self::tile::{Improvement, RESOURCE_TYPES, ROUGH, Resource, Terrain, TerrainType};
use super::fields::{FieldReader, OtherKeys};
use super::json::Fields;
use super::text::Text;
use super::unique::Unique;
use crate::source::Span;

pub struct Object<T = ()> {
    pub name: Text,
    pub uniques: Vec<Unique>,
    /// All that the file says of it.
    pub fields: Fields,
    pub facts: T,
}

/// By name, in the game's order.
pub type Table<T = ()> = IndexMap<String, Object<T>>;

impl<T> std::ops::Deref for Object<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.facts
    }
}

impl<T> Object<T> {
    pub fn is_named(&self, word: &str) -> bool {
        self.name.as_str() == word
    }

    /// Its uniques of one form. A form without parameters is a tag.
    pub fn with_form<'a>(&'a self, form: &str) -> impl Iterator<Item = &'a Unique> {
        self.uniques.iter().filter(move |unique| unique.form == form)
    }

    /// Whether it has a tag, under any conditions.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.with_form(tag).next().is_some()
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let plain = self.uniques.iter().filter(|unique| unique.parameters.is_empty());
        plain.map(|tag| tag.form.as_str())
    }

    /// Its name and its tags.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name.as_str()).chain(self.tags())
    }

    pub fn always_has(&self, tag: &str) -> bool {
        self.with_form(tag).any(Unique::is_unconditional)
    }
}

pub trait Facts: Sized {
    const OTHER_KEYS: OtherKeys = OtherKeys::Unknown;

    fn read(fields: &mut FieldReader) -> Self;
}

impl Facts for () {
    fn read(_: &mut FieldReader) {}
}

pub fn uniques(fields: &mut FieldReader, key: &'static str) -> Vec<Unique> {
    fields.words(key).into_iter().map(Unique::parse).collect()
}

/// An object that the game supplies when a ruleset has none of its kind.
pub fn supplied<T>(name: &str, facts: T, span: Span) -> (String, Object<T>) {
    let text = Text::supplied(name, span);
    (name.to_owned(), Object { name: text, uniques: Vec::new(), fields: Fields::default(), facts })
}

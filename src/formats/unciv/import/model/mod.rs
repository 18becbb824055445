//! A ruleset's objects, with the facts about each that bear on a tile's yield.

mod civ;
mod rules;
mod tile;

use indexmap::IndexMap;

pub use self::civ::{
    Belief, Building, CityStateType, Era, Nation, Policy, ReligionStage, Speed, Tech, is_matched,
};
pub use self::rules::{Rules, unique_texts};
pub use self::tile::{Improvement, RESOURCE_TYPES, ROUGH, Resource, Terrain, TerrainType};
use crate::formats::unciv::files::unique::Unique;
use crate::objects::{self, Record, Text};

pub struct Object<T = ()> {
    pub name: Text,
    pub uniques: Vec<Unique>,
    /// All that the file says of it.
    pub fields: objects::Object,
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
    fn read(object: &objects::Object) -> Self;
}

impl Facts for () {
    fn read(_: &objects::Object) {}
}

impl<T: Facts> Object<T> {
    pub fn of(object: &objects::Object) -> Self {
        // An event's choices hold uniques too.
        let holders = std::iter::once(&object.record).chain(object.records("choices"));
        Object {
            name: object.name.clone().unwrap_or_else(|| Text::new("", object.span)),
            uniques: holders.flat_map(|holder| uniques(holder, "uniques")).collect(),
            fields: object.clone(),
            facts: T::read(object),
        }
    }
}

fn uniques(record: &Record, key: &str) -> Vec<Unique> {
    record.texts(key).into_iter().cloned().map(Unique::parse).collect()
}

fn texts(record: &Record, key: &str) -> Vec<Text> {
    record.texts(key).into_iter().cloned().collect()
}

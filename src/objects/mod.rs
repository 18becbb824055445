//! What every game's files say, in one model: kinds have objects, and objects have fields.
//!
//! A format turns its syntax into [`Object`]s and merges mods as its game does. A [`Schema`] says
//! what the fields may hold, and one [`Checker`] holds the objects to it.

mod check;
mod log;
mod schema;
mod text;
mod value;
mod vocabulary;

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::check::Checker;
pub use self::log::{Log, Outcome};
pub use self::schema::{Kind, Property, Schema, Scope, Type, Version};
pub use self::text::{Escape, Text};
pub use self::value::{Field, Figure, Record, Shape, Value, java_float, number};
pub use self::vocabulary::{Vocabulary, is_slip};

#[derive(Clone, Debug)]
pub struct Object {
    /// Its kind's name in the schema.
    pub kind: &'static str,
    /// What other objects call it.
    pub name: Option<Text>,
    pub record: Arc<Record>,
    /// The object that it is written inside, such as a tech's column.
    pub parent: Option<Arc<Object>>,
    /// 0 if the base declares it, and from 1 the number of the mod that does.
    pub layer: usize,
    /// Its place among those that are listed with it in its file.
    pub position: usize,
}

impl Object {
    pub fn new(kind: &'static str, name: Option<Text>, record: Arc<Record>) -> Self {
        Object { kind, name, record, parent: None, layer: 0, position: 0 }
    }
}

impl std::ops::Deref for Object {
    type Target = Record;
    fn deref(&self) -> &Record {
        &self.record
    }
}

/// The objects of one kind, in the game's order.
#[derive(Debug, Default)]
struct Group {
    objects: Vec<Object>,
    /// The place of the first with each name, as the game compares names.
    places: OnceLock<FxHashMap<String, usize>>,
}

/// A base with its mods merged in.
#[derive(Debug)]
pub struct Objects {
    pub schema: &'static Schema,
    pub version: Version,
    groups: IndexMap<&'static str, Group>,
    /// The kinds whose objects could not all be read, so that any name may be one's.
    pub unread_kinds: FxHashSet<&'static str>,
    /// The names that the files declare and the game has no object for, such as a deleted one's.
    pub absent: FxHashSet<String>,
}

impl Objects {
    pub fn new(schema: &'static Schema, version: Version) -> Self {
        let (groups, unread_kinds, absent) = Default::default();
        Objects { schema, version, groups, unread_kinds, absent }
    }

    pub fn push(&mut self, object: Object) {
        let group = self.groups.entry(object.kind).or_default();
        group.objects.push(object);
        group.places.take();
    }

    pub fn of(&self, kind: &str) -> &[Object] {
        self.groups.get(kind).map_or(&[], |group| &group.objects)
    }

    /// The object of a kind that a ruleset has just one of.
    pub fn only(&self, kind: &str) -> Option<&Object> {
        self.of(kind).first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.groups.values().flat_map(|group| &group.objects)
    }

    pub fn named(&self, kind: &str, name: &str) -> Option<&Object> {
        let group = self.groups.get(kind)?;
        let places = group.places.get_or_init(|| {
            let entry = |(place, object): (usize, &Object)| {
                Some((self.schema.folded(object.name.as_ref()?).into_owned(), place))
            };
            group.objects.iter().enumerate().rev().filter_map(entry).collect()
        });
        Some(&group.objects[*places.get(&*self.schema.folded(name))?])
    }

    /// The names that can stand where one of a kind is wanted.
    pub fn vocabulary(&self, kind: &str) -> Vocabulary<'_> {
        Vocabulary::new(self, self.schema.kind(kind))
    }
}

impl Extend<Object> for Objects {
    fn extend<I: IntoIterator<Item = Object>>(&mut self, objects: I) {
        objects.into_iter().for_each(|object| self.push(object));
    }
}

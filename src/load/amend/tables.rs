//! A game's objects, under the names that a mod has for them.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::formats::amend::Amender;
use crate::formats::tree::snake_case;
use crate::load::Loaded;
use crate::model::{Bindings, Column};
use crate::objects::{Kind, Object, Objects, Property, Schema};
use crate::sorting::Sort;
use crate::source::Span;

pub struct Tables {
    amender: &'static dyn Amender,
    /// The names of the tile rules' members, by each object's kind, place and title.
    bound: FxHashMap<(&'static str, Span, String), String>,
}

impl Tables {
    pub fn new(amender: &'static dyn Amender, bindings: &Bindings) -> Self {
        let mut tables = Tables { amender, bound: FxHashMap::default() };
        bindings.members().for_each(|(member, object)| tables.bind(object, member));
        tables
    }

    /// `None` unless the ruleset stands on files whose objects a mod can change.
    pub fn of(loaded: &Loaded) -> Option<Self> {
        let game = loaded.stack.details[0].imported.as_ref()?;
        Some(Tables::new(game.format.amender?, &game.bindings))
    }

    /// The fields of a kind that none of the tile rules' own columns holds.
    pub fn columns(objects: &Objects, kind: &'static Kind, own: &[Column]) -> Vec<String> {
        let is_own = |name: &str| {
            let (grid, column) = name.split_once('.').map_or((None, name), |it| (Some(it.0), it.1));
            own.iter().any(|it| {
                (it.grid.as_deref(), it.name.text.as_str()) == (grid, column)
                    || it.grid.as_deref() == Some(name)
            })
        };
        let stored = |name: &str| {
            kind.property(&objects.column(kind, name)?.keys[0], objects.version)?.column.as_deref()
        };
        let mut names = objects.column_names(kind);
        let hides_own =
            |name: &str| objects.column(kind, name).is_some_and(|it| it.property.hides_column);
        names.retain(|name| hides_own(name) || !(is_own(name) || stored(name).is_some_and(is_own)));
        names
    }

    pub(super) fn bind(&mut self, object: &Object, member: &str) {
        let id = (object.kind, object.span, object.title().to_owned());
        self.bound.entry(id).or_insert_with(|| member.to_owned());
    }

    pub fn names(schema: &'static Schema) -> impl Iterator<Item = &'static str> {
        schema.kinds().flat_map(|kind| &kind.tables).map(String::as_str)
    }

    /// Each once. There are none unless a mod can change the ruleset's objects.
    pub fn names_in(loaded: &Loaded) -> IndexSet<&str> {
        let objects =
            loaded.program.bindings.objects.iter().filter(|_| Tables::of(loaded).is_some());
        objects
            .flat_map(|objects| Tables::names(objects.schema).map(|name| -> &str { name }))
            .collect()
    }

    /// The kinds of object that a table's members are, or have as parts. The main one is first.
    pub fn kinds(schema: &'static Schema, table: &str) -> Vec<&'static Kind> {
        let mut kinds: Vec<&Kind> =
            schema.kinds().filter(|kind| kind.tables.iter().any(|own| own == table)).collect();
        kinds.order_by_key(|kind| (kind.part_of.is_some(), kind.tables[0] != table));
        kinds
    }

    pub fn name_of(&self, objects: &Objects, object: &Object) -> String {
        let kind = objects.schema.kind(object.kind);
        if kind.is_single {
            return kind.name.clone();
        }
        let whole = kind.part_of.as_ref().and_then(|of| objects.named(of, object.text(of)?));
        let object = whole.unwrap_or(object);
        let bound = self.bound.get(&(object.kind, object.span, object.title().to_owned()));
        bound.cloned().unwrap_or_else(|| self.amender.member_name(object))
    }

    pub fn members(&self, objects: &Objects, kinds: &[&Kind]) -> Vec<String> {
        let all = kinds.iter().flat_map(|kind| objects.of(&kind.name));
        all.map(|object| self.name_of(objects, object)).filter(|name| !name.is_empty()).collect()
    }

    /// A member's object of each kind. It may also be called what the game calls it.
    pub fn find(&self, objects: &Objects, kinds: &[&Kind], member: &str) -> Vec<Object> {
        let of_kind = |kind: &&Kind| {
            let mut all = objects.of(&kind.name).iter();
            let is_it = |object: &&Object| self.name_of(objects, object) == member;
            let found = if kind.is_single { all.rfind(is_it) } else { all.find(is_it) };
            found.or_else(|| objects.named(&kind.name, member)).cloned()
        };
        kinds.iter().filter_map(of_kind).collect()
    }

    /// Each name that a field may hold, as a mod writes it and as the game does.
    pub fn choices(&self, objects: &Objects, property: &Property) -> Vec<(String, String)> {
        let mut choices = Vec::new();
        let mut words: Vec<&str> = property.or.iter().map(String::as_str).collect();
        for kind in &property.of {
            let named = objects.of(kind).iter().filter(|object| object.name.is_some());
            choices.extend(named.map(|it| (self.name_of(objects, it), it.title().to_owned())));
            words.extend(objects.vocabulary(kind).words().map(|word| -> &str { word }));
        }
        let spelt = |word: &str| snake_case(&crate::objects::column_name(word));
        words.retain(|word| !word.is_empty());
        choices.extend(words.into_iter().map(|word| (spelt(word), word.to_owned())));
        choices
    }
}

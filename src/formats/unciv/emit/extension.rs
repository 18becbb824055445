//! The extension's files. An object replaces its namesake whole, so each is copied before it is
//! changed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::removals::{Removals, Rewrites};
use crate::formats::unciv::files::SCHEMA;
use crate::formats::unciv::files::folders::MOD_OPTIONS;
use crate::objects::{self, Objects, Record, Shape, Value};

pub type Object = serde_json::Map<String, Json>;

pub const UNIQUES: &str = "uniques";

/// The files whose objects can be asked for by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum File {
    Terrains,
    Resources,
    Improvements,
    Buildings,
    Beliefs,
}

impl File {
    pub fn of_table(table: &str) -> Option<File> {
        match table {
            "Terrain" | "Feature" | "River" => Some(File::Terrains),
            "Resource" => Some(File::Resources),
            "Improvement" | "Road" => Some(File::Improvements),
            _ => None,
        }
    }

    fn kind(self) -> &'static str {
        match self {
            File::Terrains => "terrain",
            File::Resources => "resource",
            File::Improvements => "improvement",
            File::Buildings => "building",
            File::Beliefs => "belief",
        }
    }

    fn name(self) -> &'static str {
        file_of(self.kind())
    }
}

/// The key that holds a column of one of the tables of terrains, resources and improvements.
pub fn key_of(table: &str, column: &str) -> &'static str {
    SCHEMA.kind(File::of_table(table).unwrap_or(File::Terrains).kind()).key_of(column)
}

fn file_of(kind: &str) -> &'static str {
    &SCHEMA.kind(kind).files[0]
}

pub struct Extension<'a> {
    base: &'a Objects,
    /// By file and name.
    objects: BTreeMap<&'static str, IndexMap<String, Object>>,
    pub global_uniques: Vec<String>,
}

/// Strict JSON for a value, or `None` for a unique that is gone.
fn strict(value: &Value, rewrites: &Rewrites) -> Option<Json> {
    Some(match (&value.shape, value.text()) {
        (Shape::List(items), _) => items.iter().filter_map(|item| strict(item, rewrites)).collect(),
        (Shape::Record(record), _) => strict_object(record, rewrites).into(),
        (_, None) => Json::Null,
        (_, Some(text)) if let Some(rewritten) = rewrites.get(&text.span) => {
            rewritten.clone()?.into()
        }
        // Only a word without quotes fills its value's place.
        (_, Some(text)) => match text.parse() {
            Ok(bare @ (Json::Number(_) | Json::Bool(_))) if text.span == value.span => bare,
            _ => text.as_str().into(),
        },
    })
}

fn strict_object(record: &Record, rewrites: &Rewrites) -> Object {
    let fields = record.fields.iter();
    fields.filter_map(|it| Some((it.key.text.clone(), strict(&it.value, rewrites)?))).collect()
}

pub fn strings(object: &Object, key: &str) -> Vec<String> {
    let items = object.get(key).and_then(Json::as_array).into_iter().flatten();
    items.filter_map(Json::as_str).map(str::to_owned).collect()
}

/// An empty list is left out.
pub fn set_strings(object: &mut Object, key: &str, items: Vec<String>) {
    if items.is_empty() {
        object.shift_remove(key);
    } else {
        object.insert(key.to_owned(), items.into());
    }
}

pub fn edit_strings(object: &mut Object, key: &str, edit: impl FnOnce(&mut Vec<String>)) {
    let mut items = strings(object, key);
    edit(&mut items);
    set_strings(object, key, items);
}

impl<'a> Extension<'a> {
    /// It starts with the objects that lose a unique, or part of one.
    pub fn new(base: &'a Objects, removals: &Removals) -> Self {
        let global_uniques = removals.opposites.clone();
        let mut extension = Extension { base, objects: BTreeMap::new(), global_uniques };
        let mut holders: Vec<&objects::Object> = removals.holders.iter().collect();
        holders.sort_by_cached_key(|holder| holder.span);
        holders.dedup_by_key(|holder| holder.span);
        holders.into_iter().for_each(|holder| extension.copy(holder, &removals.rewrites));
        extension
    }

    fn copy(&mut self, object: &objects::Object, rewrites: &Rewrites) {
        let file = self.objects.entry(file_of(object.kind)).or_default();
        let entry = |object: &objects::Object| {
            let name = object.name.as_deref().unwrap_or_default();
            (name.to_owned(), strict_object(object, rewrites))
        };
        match (object.kind, &object.parent) {
            // A column's other techs stay as they are without being named again.
            ("tech", Some(column)) => {
                let key = format!("{} {}", column.layer, column.position);
                let emptied = || {
                    let mut copy = strict_object(column, rewrites);
                    copy.insert("techs".to_owned(), json!([]));
                    copy
                };
                if let Some(Json::Array(techs)) =
                    file.entry(key).or_insert_with(emptied).get_mut("techs")
                {
                    techs.push(strict_object(object, rewrites).into());
                }
            }
            (_, Some(branch)) => file.extend([entry(branch)]),
            // The game numbers the eras of each file from 0, so one can't be there without the others.
            ("era", None) => file.extend(self.base.of("era").iter().map(entry)),
            (_, None) => file.extend([entry(object)]),
        }
    }

    /// An object as the game's own files have it.
    pub fn original(&self, file: File, title: &str) -> Option<Object> {
        Some(strict_object(self.base.named(file.kind(), title)?, &Rewrites::default()))
    }

    pub fn add(&mut self, file: File, title: &str, mut object: Object) {
        object.shift_remove("name");
        object.shift_insert(0, "name".to_owned(), title.into());
        self.objects.entry(file.name()).or_default().insert(title.to_owned(), object);
    }

    fn holds(&self, file: File, title: &str) -> bool {
        self.objects.get(file.name()).is_some_and(|objects| objects.contains_key(title))
    }

    pub fn is_new(&self, file: File, title: &str) -> bool {
        self.holds(file, title) && self.original(file, title).is_none()
    }

    pub fn object_exists(&self, file: File, title: &str) -> bool {
        self.holds(file, title) || self.original(file, title).is_some()
    }

    /// The extension's own version of an object, to be changed.
    pub fn object(&mut self, file: File, title: &str) -> Option<&mut Object> {
        if !self.holds(file, title) {
            self.add(file, title, self.original(file, title)?);
        }
        self.objects.get_mut(file.name())?.get_mut(title)
    }

    /// The name and the text of each file.
    pub fn files(self) -> impl Iterator<Item = (&'static str, String)> {
        let mut files = vec![(MOD_OPTIONS, json!({ "isBaseRuleset": false }))];
        if !self.global_uniques.is_empty() {
            let all = json!({ "name": "Global Uniques", UNIQUES: self.global_uniques });
            files.push((file_of("global_uniques"), all));
        }
        files.extend(self.objects.into_iter().map(|(name, it)| (name, it.into_values().collect())));
        files.into_iter().map(|(name, json)| (name, format!("{json:#}\n")))
    }
}

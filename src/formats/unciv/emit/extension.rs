//! The extension's files. An object replaces its namesake whole, so each is copied before it is
//! changed.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::removals::{Removals, Rewrites};
use crate::formats::unciv::files::Rules;
use crate::formats::unciv::files::folders::{FILES, MOD_OPTIONS};
use crate::formats::unciv::files::json::{self, Fields, Shape, Value};
use crate::source::{FileId, Sources};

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

    fn name(self) -> &'static str {
        match self {
            File::Terrains => "Terrains.json",
            File::Resources => "TileResources.json",
            File::Improvements => "TileImprovements.json",
            File::Buildings => "Buildings.json",
            File::Beliefs => "Beliefs.json",
        }
    }
}

pub struct Extension<'a> {
    rules: &'a Rules,
    /// By file and name.
    objects: BTreeMap<&'static str, IndexMap<String, Object>>,
    pub global_uniques: Vec<String>,
}

/// Strict JSON for a value, or `None` for a unique that is gone.
fn strict(value: &Value, rewrites: &Rewrites) -> Option<Json> {
    Some(match &value.shape {
        Shape::Null => Json::Null,
        Shape::List(items) => items.iter().filter_map(|item| strict(item, rewrites)).collect(),
        Shape::Object(fields) => strict_object(fields, rewrites).into(),
        Shape::Scalar(text) if rewrites.contains_key(&text.span) => {
            rewrites[&text.span].clone()?.into()
        }
        Shape::Scalar(text) => match text.parse() {
            Ok(bare @ (Json::Number(_) | Json::Bool(_))) if text.span == value.span => bare,
            _ => text.as_str().into(),
        },
    })
}

fn strict_object(fields: &Fields, rewrites: &Rewrites) -> Object {
    let entries = fields.0.iter();
    entries
        .filter_map(|(key, value)| Some((key.as_str().to_owned(), strict(value, rewrites)?)))
        .collect()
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
    pub fn new(rules: &'a Rules, sources: &Sources, removals: &Removals) -> Self {
        let global_uniques = removals.opposites.clone();
        let mut extension = Extension { rules, objects: BTreeMap::new(), global_uniques };
        let files: BTreeSet<FileId> = removals.rewrites.keys().map(|span| span.file).collect();
        for file in files {
            extension.copy_rewritten(file, sources, &removals.rewrites);
        }
        extension
    }

    fn copy_rewritten(&mut self, id: FileId, sources: &Sources, rewrites: &Rewrites) {
        let file = sources.file(id);
        let is_it = |name: &&str| file.path.as_ref().is_some_and(|path| path.ends_with(name));
        let Some(name) = FILES.into_iter().find(is_it) else { return };
        let Ok(Value { shape: Shape::List(items), .. }) = json::parse(id, &file.text) else {
            return;
        };
        let is_rewritten = |item: &Value| rewrites.keys().any(|span| item.span.contains(*span));
        // The game numbers the eras of each file from 0, so one can't be there without the others.
        for item in items.iter().filter(|item| name == "Eras.json" || is_rewritten(item)) {
            let Shape::Object(mut fields) = item.shape.clone() else { continue };
            // A column's other techs stay as they are without being named again.
            for (_, list) in fields.0.iter_mut().filter(|(key, _)| key.as_str() == "techs") {
                if let Shape::List(techs) = &mut list.shape {
                    techs.retain(is_rewritten);
                }
            }
            let title = fields.text("name").map(|title| title.as_str().to_owned());
            let key = title.unwrap_or_else(|| format!("{:?}", item.span));
            self.objects.entry(name).or_default().insert(key, strict_object(&fields, rewrites));
        }
    }

    /// An object as the game's own files have it.
    pub fn original(&self, file: File, title: &str) -> Option<Object> {
        let fields = match file {
            File::Terrains => &self.rules.terrains.get(title)?.fields,
            File::Resources => &self.rules.resources.get(title)?.fields,
            File::Improvements => &self.rules.improvements.get(title)?.fields,
            File::Buildings => &self.rules.buildings.get(title)?.fields,
            File::Beliefs => &self.rules.beliefs.get(title)?.fields,
        };
        Some(strict_object(fields, &Rewrites::default()))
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
            files.push(("GlobalUniques.json", all));
        }
        files.extend(self.objects.into_iter().map(|(name, it)| (name, it.into_values().collect())));
        files.into_iter().map(|(name, json)| (name, format!("{json:#}\n")))
    }
}

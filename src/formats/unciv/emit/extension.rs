//! The extension's files. An object replaces its namesake whole, so each is copied before it is
//! changed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::removals::Removals;
use crate::formats::emit::Job;
use crate::formats::unciv::files::copy::ExtensionCopy;
use crate::formats::unciv::files::folders::MOD_OPTIONS;
use crate::formats::unciv::files::merge::{COMPLETE, removal_key};
pub use crate::formats::unciv::files::strict::Object;
use crate::formats::unciv::files::strict::{Rewrites, strict_object};
use crate::formats::unciv::files::{GLOBAL_UNIQUES, SCHEMA, TECH_COLUMN, options};
use crate::objects::{self, Objects};
use crate::sorting::Sort;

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

    pub fn kind(self) -> &'static str {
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
    /// What it adds to the files that hold one object, by their names.
    singles: BTreeMap<&'static str, Object>,
    /// The objects that it takes away.
    removed: Vec<&'a objects::Object>,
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
    /// It starts with the objects that the mod changes, and those that lose a unique or part of one.
    pub fn new(job: &Job<'a>, removals: &Removals) -> Self {
        let (base, global_uniques) = (job.objects, removals.opposites.clone());
        let (objects, singles, removed) = Default::default();
        let mut extension = Extension { base, objects, global_uniques, singles, removed };
        let mut holders: Vec<&objects::Object> = removals.holders.iter().collect();
        holders.order_by_key(|holder| holder.span);
        for amendment in job.amendments {
            holders.extend(&amendment.new);
            let Some(gone) = amendment.removed() else {
                continue;
            };
            extension.removed.push(gone);
            // A removal also matches the objects that replace the one that it names.
            let replaces = |it: &&objects::Object| {
                it.text("replaces").is_some_and(|it| it.text == gone.title())
            };
            holders.extend(base.of(gone.kind).iter().filter(replaces));
        }
        holders.into_iter().for_each(|holder| extension.copy(holder, &removals.rewrites));
        let required = job.game.required().map(|name| format!("Mod requires [{}]", as_shown(name)));
        let options = extension.singles.entry(MOD_OPTIONS).or_default();
        options.shift_insert(0, "isBaseRuleset".to_owned(), false.into());
        edit_strings(options, UNIQUES, |uniques| uniques.extend(required));
        extension
    }

    fn copy(&mut self, object: &objects::Object, rewrites: &Rewrites) {
        let (base, name) = (self.base, file_of(object.kind));
        let is_inside = |inner: &objects::Object, outer: &objects::Object| {
            inner.parent.as_ref().is_some_and(|it| it.is_one_with(outer))
        };
        if object.kind == TECH_COLUMN {
            let techs = base.of("tech").iter().filter(|tech| is_inside(tech, object));
            return techs.for_each(|tech| self.copy(tech, rewrites));
        }
        if [options::KIND, GLOBAL_UNIQUES].contains(&object.kind) {
            return self.singles.entry(name).or_default().extend(strict_object(object, rewrites));
        }
        let file = self.objects.entry(name).or_default();
        let entry =
            |object: &objects::Object| (object.title().to_owned(), strict_object(object, rewrites));
        match (object.kind, object.parent.as_deref()) {
            // A column's other techs stay as they are without being named again.
            ("tech", Some(column)) => {
                let emptied = || {
                    let mut copy = strict_object(column, rewrites);
                    copy.insert("techs".to_owned(), json!([]));
                    copy
                };
                let column = file
                    .entry(format!("{} {}", column.layer, column.position))
                    .or_insert_with(emptied);
                if let Some(Json::Array(techs)) = column.get_mut("techs") {
                    put(techs, strict_object(object, rewrites).into());
                }
            }
            ("policy" | "policy_branch", branch) => {
                let branch = branch.unwrap_or(object);
                let mut policies: Vec<_> =
                    base.of("policy").iter().filter(|it| is_inside(it, branch)).collect();
                policies.order_by_key(|policy| policy.title().ends_with(COMPLETE));
                let (name, mut whole) = entry(branch);
                whole.insert(
                    "policies".to_owned(),
                    policies.into_iter().map(|it| Json::from(entry(it).1)).collect(),
                );
                file.insert(name, whole);
            }
            // The game numbers the eras of each file from 0, so one can't be there without the others.
            ("era", _) => file.extend(base.of("era").iter().map(entry)),
            _ => file.extend([entry(object)]),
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

    /// `own_layer` is the number of the hand-written extension that `copy` holds, if it holds one.
    pub fn write(mut self, copy: &mut ExtensionCopy, own_layer: Option<usize>) {
        for gone in &self.removed {
            let (name, is_own) = (Json::from(gone.title()), Some(gone.layer) == own_layer);
            if is_own {
                copy.edit(file_of(gone.kind), |mut all| {
                    take_out(&mut all, &name);
                    all
                });
            }
            let goes_with_branch = gone
                .parent
                .as_ref()
                .is_some_and(|it| self.removed.iter().any(|gone| gone.is_one_with(it)));
            if let Some(key) =
                removal_key(gone.kind).filter(|_| (!is_own || gone.overrides) && !goes_with_branch)
            {
                let options = self.singles.entry(MOD_OPTIONS).or_default();
                edit_strings(options, key, |names| names.push(gone.title().to_owned()));
            }
        }
        let global_file = file_of(GLOBAL_UNIQUES);
        if !self.global_uniques.is_empty() || self.singles.contains_key(global_file) {
            let all = self.singles.entry(global_file).or_default();
            all.shift_insert(0, "name".to_owned(), "Global Uniques".into());
            edit_strings(all, UNIQUES, |uniques| uniques.extend(self.global_uniques));
        }
        for (name, fields) in self.singles {
            copy.edit(name, |own| joined(own, fields.into()));
        }
        for (name, objects) in self.objects {
            copy.edit(name, |own| {
                let own = own.as_array().filter(|_| name != file_of("era"));
                let mut all = own.cloned().unwrap_or_default();
                for (title, object) in objects {
                    match SCHEMA.kind("religion").files[0] == name {
                        true => all.push(title.into()),
                        false => put(&mut all, object.into()),
                    }
                }
                all.into()
            });
        }
    }
}

/// Puts an object in its namesake's place, or else at the end. A column of techs adds its techs.
fn put(all: &mut Vec<Json>, mut new: Json) {
    let key = if new.get("techs").is_some() { "columnNumber" } else { "name" };
    let Some(old) = all.iter_mut().find(|old| old.get(key) == new.get(key)) else {
        return all.push(new);
    };
    if let (Some(Json::Array(own)), Some(Json::Array(techs))) =
        (old.get_mut("techs"), new.get_mut("techs"))
    {
        std::mem::take(techs).into_iter().for_each(|tech| put(own, tech));
        std::mem::swap(own, techs);
    }
    *old = new;
}

/// Takes an object out of a list, or out of the lists of techs or policies in it.
fn take_out(all: &mut Json, name: &Json) {
    let Json::Array(items) = all else { return };
    items.retain(|item| item != name && item.get("name") != Some(name));
    for key in ["techs", "policies"] {
        items
            .iter_mut()
            .filter_map(|item| item.get_mut(key))
            .for_each(|inner| take_out(inner, name));
    }
}

/// What a file says, with more. A list grows, and the file keeps its name.
pub fn joined(own: Json, more: Json) -> Json {
    match (own, more) {
        (Json::Object(mut own), Json::Object(more)) => {
            let is_kept = |own: &Object, key: &str| {
                ["name", "isBaseRuleset"].contains(&key) && !own.is_empty()
            };
            let more: Vec<_> = more.into_iter().filter(|(key, _)| !is_kept(&own, key)).collect();
            for (key, value) in more {
                let old = own.entry(key).or_insert(Json::Null);
                *old = joined(old.take(), value);
            }
            own.into()
        }
        (Json::Array(mut own), Json::Array(mut more)) => {
            more.retain(|item| {
                !own.contains(item)
                    || !item.as_str().is_some_and(|it| it.starts_with("Mod requires"))
            });
            own.append(&mut more);
            own.into()
        }
        (_, more) => more,
    }
}

/// The game puts spaces for the dashes in the name of a mod that it downloads.
pub fn as_shown(name: &str) -> String {
    name.replace('-', " ")
}

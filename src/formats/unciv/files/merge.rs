//! Merges a base and its extensions as the game does it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::Conflicts;
pub use super::loading::COMPLETE;
use super::loading::{self, Folder, GLOBAL_UNIQUES};
use super::options;
use super::unique::Unique;
use super::units::{self, Lookup};
use super::{SCHEMA, filter, folders};
use crate::diagnostic::{Advice, Code, Finding, Findings};
use crate::error::Error;
use crate::files::Reader;
use crate::objects::{Field, Object, Objects, Record, Removal, Text, Value, Version};
use crate::source::Span;

/// Whether a filter of a `…ToRemove` matches an object.
pub type Matcher = fn(&Object, &Text) -> bool;

/// What a base ruleset borrows from the game's Vanilla if it has none of its own.
const SPEEDS: [(&str, &str); 4] =
    [("Quick", "0.67"), ("Standard", "1"), ("Epic", "1.5"), ("Marathon", "3")];

/// The keys of `ModOptions.json` that remove objects before the mod's own are added, with their kinds.
const EARLY_REMOVALS: [(&str, &str); 5] = [
    ("unitsToRemove", "unit"),
    ("buildingsToRemove", "building"),
    ("nationsToRemove", "nation"),
    ("techsToRemove", "tech"),
    ("policyBranchesToRemove", BRANCH),
];
/// Those that remove objects afterwards. A branch is a policy too.
const LATE_REMOVALS: [(&str, &[&str]); 3] = [
    ("policiesToRemove", &[BRANCH, POLICY]),
    ("beliefsToRemove", &["belief"]),
    ("religionsToRemove", &["religion"]),
];
const BRANCH: &str = "policy_branch";
const POLICY: &str = "policy";

/// The key of `ModOptions.json` that removes objects of a kind.
pub fn removal_key(kind: &str) -> Option<&'static str> {
    let late = LATE_REMOVALS.into_iter().map(|(key, kinds)| (key, kinds[kinds.len() - 1]));
    EARLY_REMOVALS.into_iter().chain(late).find(|(_, own)| *own == kind).map(|(key, _)| key)
}

#[derive(Default)]
pub(super) struct Merged {
    /// By kind and name.
    named: IndexMap<&'static str, IndexMap<String, Object>>,
    /// Those that no later mod replaces, such as each mod's options and global uniques.
    kept: Vec<Object>,
    mod_names: Vec<String>,
    removed: FxHashMap<String, Removal>,
    /// The kinds of which an object had no name.
    unread_kinds: FxHashSet<&'static str>,
}

impl Lookup for Merged {
    fn find(&self, kind: &str, name: &str) -> Option<&Object> {
        self.named.get(kind)?.get(name)
    }

    fn has_form(&self, object: &Object, form: &str) -> bool {
        object.texts("uniques").into_iter().any(|text| Unique::parse(text.clone()).form == form)
    }
}

/// Each mod is an object of the kind `mod_options`, under its folder's name.
pub fn read(
    base: &Path,
    mods: &[PathBuf],
    whole: Span,
    matches: Matcher,
    reader: &mut Reader,
) -> Result<Objects, Error> {
    let (mut all, mut applied, files) = (Merged::default(), FxHashSet::default(), reader.files());
    let (mut conflicts, mut required) = (Conflicts::default(), Vec::new());
    for path in std::iter::once(base).chain(mods.iter().map(PathBuf::as_path)) {
        // A mod that another requires may have been named as well.
        if !applied.insert(files.canonical(&folders::jsons(path, &*files))) {
            continue;
        }
        let mut folder = loading::read(path, all.mod_names.len(), reader)?;
        let name = folders::name(path, &*files);
        let base_mark = folder.options.base_mark();
        if let Some(mark) = base_mark {
            if !all.mod_names.is_empty() {
                reader.findings.push(stands_alone(mark, &name, &all.mod_names));
            }
            (all, conflicts, required) = Default::default();
            borrow_missing(&mut folder, whole);
        }
        all.add(&folder, Text::new(&name, whole), matches, &mut reader.findings);
        if base_mark.is_none() && !all.mod_names.is_empty() {
            conflicts.add(&name, &folder, &all, &mut reader.findings);
            required.extend(folder.options.requires());
        }
        all.mod_names.push(name);
    }
    required.retain(|wanted| !all.mod_names.iter().any(|name| folders::is_called(name, wanted)));
    reader.findings.extend(required.iter().map(|wanted| not_loaded(wanted, &all.mod_names)));
    let mut objects = Objects::new(&SCHEMA, Version::default());
    (objects.removed, objects.unread_kinds) = (all.removed, all.unread_kinds);
    objects.extend(all.named.into_values().flat_map(IndexMap::into_values).chain(all.kept));
    Ok(objects)
}

fn borrow_missing(folder: &mut Folder, whole: Span) {
    let text = |text: &str| Text::new(text, whole);
    let supplied = |kind: &'static str, name: &str, fields: Vec<Field>| {
        Object::new(kind, Some(text(name)), Record { fields, ..Record::new("", whole) }.into())
    };
    let speeds = folder.objects.entry("speed").or_default();
    if speeds.is_empty() {
        speeds.extend(SPEEDS.map(|(name, modifier)| {
            let modifier = Field { key: text("modifier"), value: Value::untyped(text(modifier)) };
            supplied("speed", name, vec![modifier])
        }));
    }
    for kind in SCHEMA.kinds().filter(|kind| !kind.supplied.is_empty()) {
        let own = folder.objects.entry(&kind.name).or_default();
        if own.is_empty() {
            own.extend(kind.supplied.iter().map(|name| supplied(&kind.name, name, Vec::new())));
        }
    }
}

impl Merged {
    pub(super) fn has(&self, kind: &str, name: &str) -> bool {
        self.named.get(kind).is_some_and(|objects| objects.contains_key(name))
    }

    /// An object replaces its namesake whole, and keeps its place.
    fn add(&mut self, folder: &Folder, name: Text, matches: Matcher, findings: &mut Findings) {
        let (layer, options) = (self.mod_names.len(), &folder.options);
        self.unread_kinds.extend(&folder.unread_kinds);
        for (key, kind) in EARLY_REMOVALS {
            findings.extend(self.unmatched(&options.texts(key), &self.of(&[kind]), matches));
        }
        for (key, kinds) in LATE_REMOVALS {
            let mut known = self.of(kinds);
            known.extend(kinds.iter().filter_map(|kind| folder.objects.get(kind)).flatten());
            findings.extend(self.unmatched(&options.texts(key), &known, matches));
        }
        for (key, kind) in EARLY_REMOVALS {
            self.remove(&options.texts(key), &[kind], matches);
        }
        // A branch takes its policies with it, when it is removed or replaced.
        let new_branches = folder.objects.get(BRANCH).into_iter().flatten();
        let replaced: Vec<&str> = new_branches.filter_map(|it| it.name.as_deref()).collect();
        let mut policies = self.named.shift_remove(POLICY).unwrap_or_default();
        policies.retain(|name, policy| {
            let branch = policy.parent.as_deref().map_or("", Object::title);
            let removal = self.removed.get(branch).copied().filter(|_| !self.has(BRANCH, branch));
            self.removed.extend(removal.map(|removal| (name.clone(), removal)));
            self.has(BRANCH, branch) && !replaced.contains(&branch)
        });
        self.named.insert(POLICY, policies);
        if let Some(branches) = self.named.get_mut(BRANCH) {
            branches.retain(|name, _| !replaced.contains(&name.as_str()));
        }

        for object in folder.objects.values().flatten().cloned() {
            match &object.name {
                _ if object.kind == GLOBAL_UNIQUES => {
                    self.kept.push(Object { name: Some(name.clone()), ..object });
                }
                Some(own) => {
                    let (all, name) =
                        (self.named.entry(object.kind).or_default(), own.text.clone());
                    let overrides = all.get(&name).is_some_and(|earlier| earlier.layer < layer);
                    all.insert(name, Object { overrides, ..object });
                }
                None => self.kept.push(object),
            }
        }
        for (key, kinds) in LATE_REMOVALS {
            self.remove(&options.texts(key), kinds, matches);
        }
        let record = options.0.clone().unwrap_or_else(|| Record::new("", name.span).into());
        self.kept.push(Object { layer, ..Object::new(options::KIND, Some(name), record) });
    }

    fn of(&self, kinds: &[&str]) -> Vec<&Object> {
        kinds.iter().filter_map(|kind| self.named.get(*kind)).flat_map(IndexMap::values).collect()
    }

    fn is_matched(&self, object: &Object, by: &Text, matches: Matcher) -> bool {
        match object.kind {
            "unit" => filter::matches(by, |word| units::matches(object, word, self)),
            "religion" => object.title() == by.as_str(),
            _ => matches(object, by),
        }
    }

    fn remove(&mut self, filters: &[&Text], kinds: &[&str], matches: Matcher) {
        let layer = self.mod_names.len();
        let removal = |object: &Object| {
            let by = filters.iter().find(|by| self.is_matched(object, by, matches))?;
            Some((object.kind, object.title().to_owned(), Removal { span: by.span, layer }))
        };
        for (kind, name, removal) in
            self.of(kinds).into_iter().filter_map(removal).collect::<Vec<_>>()
        {
            self.named[kind].shift_remove(&name);
            self.removed.insert(name, removal);
        }
    }

    /// A finding for each filter of a `…ToRemove` that matches nothing.
    fn unmatched(&self, filters: &[&Text], known: &[&Object], matches: Matcher) -> Vec<Finding> {
        let finding = |filter: &&Text| {
            Finding::new(Code::GameQuirk, filter.span, format!("there is no `{filter}` to remove"))
                .suggest(filter, known.iter().map(|object| object.title()))
                .or_help("take it off this list")
        };
        let is_idle = |by: &&&Text| {
            !filter::is_all(by) && !known.iter().any(|it| self.is_matched(it, by, matches))
        };
        filters.iter().filter(is_idle).map(finding).collect()
    }
}

fn not_loaded(wanted: &Text, loaded: &[String]) -> Finding {
    let message = format!("`{wanted}` is required, but only `{}` is read", loaded.join(" + "));
    Finding::new(Code::GameQuirk, wanted.span, message)
        .note("the game offers this mod only with that one, so its tiles may make other amounts")
        .help(Advice {
            command_line: "put a folder of that name on `--data-path`, or stack it with `--mod`",
            playground: "supply a folder of that name",
        })
}

fn stands_alone(mark: Span, name: &str, earlier: &[String]) -> Finding {
    let message = format!("`{name}` is a base ruleset, so `{}` is not used", earlier.join(" + "));
    Finding::new(Code::GameQuirk, mark, message).help(Advice {
        command_line: "name a base ruleset first, and only extensions with `--mod`",
        playground: "stack only an extension on another ruleset",
    })
}

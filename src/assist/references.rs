//! Every mention of a name, in a ruleset and in the others that share files with it.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::View;
use super::home::{Attempt, candidates, home};
use super::names::{Mention, Names, Usage};
use crate::diagnostic::Location;
use crate::files::{Environment, FileSystem, is_hidden, is_yield_file};
use crate::load::{Loaded, manifest};
use crate::sorting::Sort;

/// The file that is asked about, among the others that the user is working on.
pub struct Project<'a> {
    pub environment: &'a Environment,
    /// The folders and files of the workspace, by canonical path.
    pub workspace: &'a [PathBuf],
    pub home: Arc<Attempt>,
    pub path: &'a Path,
}

pub struct Ruleset {
    attempt: Arc<Attempt>,
    pub names: Names,
}

/// The rulesets that may mention a name. The first is the home of the file that is asked about.
pub struct Search(pub Vec<Ruleset>);

/// A mention, with the ruleset that it was read in.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub loaded: &'a Loaded,
    pub mention: &'a Mention,
}

/// What tells a mention from all others, whichever ruleset it was read in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    file: &'a Path,
    start: usize,
    name: &'a str,
}

impl<'a> Found<'a> {
    fn key(self) -> Key<'a> {
        let span = self.mention.part_span();
        let file = self.loaded.sources().file(span.file);
        Key {
            file: file.path.as_deref().unwrap_or(Path::new(&file.name)),
            start: span.range().start,
            name: &self.mention.thing.name,
        }
    }

    pub fn location(self) -> Location {
        Location::of(self.mention.word.span, self.loaded.sources())
    }
}

impl Ruleset {
    fn new(attempt: Arc<Attempt>) -> Option<Self> {
        Some(Ruleset { names: Names::exact(attempt.loaded.as_ref()?), attempt })
    }

    pub fn attempt(&self) -> &Attempt {
        &self.attempt
    }

    pub fn loaded(&self) -> &Loaded {
        self.attempt.loaded.as_ref().expect("it has names only if it loaded")
    }
}

impl Project<'_> {
    pub(super) fn view(&self) -> Option<View<'_>> {
        View::of(self.home.loaded.as_ref()?, self.path)
    }

    /// The home alone.
    pub(super) fn search(&self) -> Option<Search> {
        Some(Search(vec![Ruleset::new(self.home.clone())?]))
    }

    /// Adds the rulesets of the workspace that have a file with any of these words.
    pub(super) fn widen(&self, search: &mut Search, words: &[&str]) {
        let files = &*self.environment.files;
        let mut paths = Vec::new();
        self.workspace.iter().for_each(|place| gather(place, files, &mut paths));
        let has_word = |path: &PathBuf| {
            files.peek(path).is_some_and(|text| words.iter().any(|word| text.contains(word)))
        };
        let mut loads = IndexMap::from([(self.home.root.clone(), self.home.clone())]);
        for path in paths.into_iter().filter(has_word).map(|path| files.canonical(&path)) {
            let load = |root: &Path| {
                let load = || Arc::new(Attempt::new(root, self.environment));
                Ok::<_, Infallible>(loads.entry(root.to_owned()).or_insert_with(load).clone())
            };
            if let Ok(Some(attempt)) = home(&path, &candidates(&path, files), load)
                && search.0.iter().all(|known| known.attempt.root != attempt.root)
            {
                search.0.extend(Ruleset::new(attempt));
            }
        }
    }
}

/// The `.yield` files and manifests at or under a path. A folder that can't be read holds none.
fn gather(path: &Path, files: &dyn FileSystem, found: &mut Vec<PathBuf>) {
    if is_yield_file(path) || path.ends_with(manifest::FILE_NAME) {
        return found.push(path.to_owned());
    }
    for inner in files.list(path).unwrap_or_default() {
        if !is_hidden(&inner) && (is_yield_file(&inner) || !files.is_link(&inner)) {
            gather(&inner, files, found);
        }
    }
}

impl Search {
    pub fn at(&self, view: View, offset: usize) -> Option<Found<'_>> {
        let home = &self.0[0];
        Some(Found { loaded: home.loaded(), mention: home.names.at(view.id, offset)? })
    }

    /// All that must keep the same name as a mention. A word comes once for each ruleset that reads
    /// it, and for each thing that it stands for.
    pub fn bound_to<'a>(&'a self, start: Found<'a>) -> Vec<Found<'a>> {
        let mut keys = BTreeSet::from([start.key()]);
        loop {
            let (count, mut all) = (keys.len(), Vec::new());
            for ruleset in &self.0 {
                let found = |mention| Found { loaded: ruleset.loaded(), mention };
                let known = ruleset.names.mentions.iter().filter(|mention| {
                    mention.thing.name == start.mention.thing.name
                        && keys.contains(&found(mention).key())
                });
                let bound = ruleset.names.bound_to(known.map(|mention| &mention.thing));
                keys.extend(bound.iter().map(|mention| found(mention).key()));
                all.extend(bound.into_iter().map(found));
            }
            if keys.len() == count {
                return all;
            }
        }
    }
}

/// Each word once, in the order of the files.
pub fn distinct(mut all: Vec<Found>) -> Vec<Found> {
    all.order_by_key(|found| found.key());
    all.dedup_by_key(|found| found.key());
    all
}

pub fn references(
    project: &Project,
    offset: usize,
    with_declarations: bool,
) -> Option<Vec<Location>> {
    let (view, mut search) = (project.view()?, project.search()?);
    let name = search.at(view, offset)?.mention.thing.name.clone();
    project.widen(&mut search, &[&name]);
    let (mut places, mut seen) = (Vec::new(), FxHashSet::default());
    for found in distinct(search.bound_to(search.at(view, offset)?)) {
        let place = found.location();
        let is_wanted = with_declarations || found.mention.usage == Usage::Refers;
        // Several words that were printed from a game's files may come from one place there.
        if is_wanted && seen.insert((place.file().to_owned(), place.range.clone())) {
            places.push(place);
        }
    }
    Some(places)
}

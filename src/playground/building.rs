//! `build`, into a zip archive.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::findings::Finding;
use super::{Answer, Playground, Reply, packing, subject};
use crate::build::{self, Draft, Proof, Request};
use crate::error::Error;
use crate::files::{FileSystem, unreadable};
use crate::formats::emit::Entry;
use crate::load::Loaded;
use crate::report::build::Outcome;
use crate::sorting::ordered;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Built {
    game: &'static str,
    /// The built folder in the archive, if there is an archive.
    folder: Option<String>,
    is_identical: bool,
    /// Whether the game would load the nearest thing.
    is_playable: bool,
    obstacles: Vec<Finding>,
    report: String,
    /// The folders that it is a copy of.
    copied: Vec<String>,
    /// The user's own folders that it is loaded with. The archive has them too.
    bases: Vec<Base>,
    /// The edited files that the table reads and the build does not.
    unused: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Base {
    path: String,
    /// Its name in the archive.
    name: String,
}

impl Playground {
    pub(super) fn build(
        &mut self,
        onto: Option<&str>,
        approximate: bool,
        own: &[String],
    ) -> Result<Reply, Error> {
        let loaded = self.loaded()?;
        let name = &loaded.stack.layers[loaded.stack.layers.len() - 1].name;
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let folder = name.replace(|letter| !is_plain(letter), "_");
        let (ruleset, mods) = self.subject.stack();
        let (onto, out) = (onto.map(Path::new), Path::new(&folder));
        let request =
            Request { ruleset: &ruleset, mods: &mods, onto, out, is_approximate: approximate };
        let environment = self.subject.environment(self.files());
        build::build(&request, &environment, |draft, proof| {
            let outcome = Outcome::of(draft, proof, approximate, &folder);
            self.build_reply(&loaded, draft, proof, outcome, own, folder.clone())
        })?
    }

    fn build_reply(
        &self,
        loaded: &Loaded,
        draft: &Draft,
        proof: &Proof,
        outcome: Outcome,
        own: &[String],
        folder: String,
    ) -> Result<Reply, Error> {
        let Outcome { is_kept, warnings, obstacles, report } = outcome;
        let files: &dyn FileSystem = &self.files();
        let bases = own_bases(draft, own, &folder, files);
        let zip = if is_kept { archive(draft, &folder, &bases, files)? } else { Vec::new() };
        let copied = [&draft.game.rules].into_iter().chain(&draft.game.mods);
        let copied = copied.filter(|path| {
            draft.built.entry == Entry::Ruleset || Some(*path) == draft.game.extended.as_ref()
        });
        let used = paths_read(&draft.wanted, files);
        let mut unused = &paths_read(loaded, files) - &used;
        unused.retain(|path| self.changed(path).is_some());
        let built = Built {
            game: draft.game.format.title,
            is_identical: proof.is_identical(),
            is_playable: proof.is_playable(),
            obstacles: Finding::all(&[obstacles, warnings].concat()),
            report: report.document.to_text(),
            copied: copied.map(|path| plain(path, files)).collect(),
            bases,
            unused: unused.into_iter().collect(),
            folder: is_kept.then_some(folder),
        };
        Ok(Reply::with_bytes(Answer::Build(built), zip))
    }
}

/// A path as the page knows it.
fn plain(path: &Path, files: &dyn FileSystem) -> String {
    files.shown(&files.canonical(path))
}

fn paths_read(loaded: &Loaded, files: &dyn FileSystem) -> BTreeSet<String> {
    let paths = loaded.sources().iter().filter_map(|(_, file)| file.path.as_deref());
    ordered(paths.map(|path| plain(path, files)))
}

/// The proof holds only with these as they are here, and the game's own may differ.
fn own_bases(draft: &Draft, own: &[String], folder: &str, files: &dyn FileSystem) -> Vec<Base> {
    let rulesets = subject::rulesets(own, files);
    let mut paths = BTreeSet::new();
    for read in paths_read(&draft.read_back, files) {
        let read = Path::new(&read);
        match rulesets.iter().find(|found| read.starts_with(&found.path)) {
            Some(found) => paths.extend([found.path.clone()]),
            None if own.iter().any(|top| read.starts_with(top)) && files.is_file(read) => {
                let around = read.parent().filter(|around| around.file_name().is_some());
                paths.extend([files.shown(around.unwrap_or(read))]);
            }
            None => {}
        }
    }
    let mut names: BTreeSet<String> = ordered([folder.to_owned()]);
    let named = |path: String| {
        let mut name = files.name_of(Path::new(&path));
        while !names.insert(name.clone()) {
            name.insert_str(0, "base/");
        }
        Base { path, name }
    };
    paths.into_iter().map(named).collect()
}

fn archive(
    draft: &Draft,
    folder: &str,
    bases: &[Base],
    files: &dyn FileSystem,
) -> Result<Vec<u8>, Error> {
    let built = draft.built.files.iter();
    let mut entries: Vec<(String, Vec<u8>)> = built
        .map(|(path, bytes)| (format!("{folder}/{}", path.display()), bytes.clone()))
        .collect();
    for base in bases {
        let mut pending = vec![(base.name.clone(), PathBuf::from(&base.path))];
        while let Some((name, path)) = pending.pop() {
            if files.is_folder(&path) {
                let inside = files.list(&path).map_err(|source| unreadable(&path, source))?;
                let named = |path: PathBuf| (format!("{name}/{}", files.name_of(&path)), path);
                pending.extend(inside.into_iter().map(named));
            } else {
                entries
                    .push((name, files.read(&path).map_err(|source| unreadable(&path, source))?));
            }
        }
    }
    packing::pack(entries)
}

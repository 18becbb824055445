//! Which ruleset a file belongs to. No game is known here: a ruleset is asked by loading it.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::View;
use crate::analysis::check::check;
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Kind, is_hidden, is_yield_file};
use crate::formats;
use crate::load::{Loaded, Origin, manifest};
use crate::source::{File, Sources, Span};

/// One load of a ruleset, whether or not it succeeded. It proves nothing, so it is always quick.
pub struct Attempt {
    pub root: PathBuf,
    pub loaded: Option<Loaded>,
    /// What loading found, or why it failed.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that it read or tried to, by canonical path.
    read: BTreeSet<PathBuf>,
}

impl Attempt {
    pub fn new(root: &Path, environment: &Environment) -> Self {
        let recorder =
            Arc::new(Recorder { files: environment.files.clone(), read: Mutex::default() });
        let recorded = Environment { files: recorder.clone(), ..environment.clone() };
        let outcome = Loaded::without_proofs(&Origin::Path(root.to_owned()), &recorded);
        let read = recorder.read.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match outcome {
            Ok(loaded) => {
                let diagnostics = loaded.diagnostics.clone();
                Attempt { root: root.to_owned(), loaded: Some(loaded), diagnostics, read }
            }
            Err(error) => Attempt { read, ..Attempt::failed(root, &error) },
        }
    }

    pub fn failed(root: &Path, error: &Error) -> Self {
        let mut diagnostics = error.diagnostics().to_vec();
        if diagnostics.is_empty() {
            let mut sources = Sources::default();
            let file = sources.add(File::new(root.to_string_lossy(), None, String::new()));
            let finding =
                Finding::new(Code::NothingToCheck, Span::new(file, 0..0), error.to_string());
            diagnostics.push(Diagnostic::new(&finding, &sources));
        }
        Attempt { root: root.to_owned(), loaded: None, diagnostics, read: BTreeSet::new() }
    }

    /// All that `check` finds. This may take long.
    pub fn check(&self) -> Vec<Diagnostic> {
        match &self.loaded {
            Some(loaded) => check(&loaded.with_proofs()).diagnostics,
            None => self.diagnostics.clone(),
        }
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.read.contains(path)
    }

    /// A game's folder looks at each `.yield` file in it, but takes in only its tests.
    fn takes_in(&self, path: &Path) -> bool {
        match &self.loaded {
            Some(loaded) if is_yield_file(path) => View::of(loaded, path).is_some(),
            _ => self.reads(path),
        }
    }

    /// Whether it may have stopped before it came to all of its files.
    pub fn is_cut_short(&self) -> bool {
        self.loaded.as_ref().is_none_or(|loaded| loaded.stack.is_broken)
    }

    /// Whether both read the same text, so that what was proved of one holds of the other.
    pub fn is_same(&self, other: &Attempt) -> bool {
        self.read == other.read
            && self.diagnostics == other.diagnostics
            && self.texts().eq(other.texts())
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.loaded.iter().flat_map(|loaded| loaded.sources().iter());
        files.map(|(_, file)| (file.name.as_str(), file.text.as_str()))
    }
}

/// A ruleset that a file may belong to.
#[derive(Clone)]
pub struct Candidate {
    pub root: PathBuf,
    /// Whether the file is taken to be its own if the load stops too early to tell.
    is_likely: bool,
}

/// For a file at a canonical path: the file itself if a format claims it, or else the folders around
/// it that a format or a manifest claims, nearest first. Failing those, a `.yield` file stands alone.
pub fn candidates(path: &Path, files: &dyn FileSystem) -> Vec<Candidate> {
    let is_claimed = |path: &Path| formats::detect(path, files).is_some();
    let has_manifest = |folder: &Path| files.is_file(&folder.join(manifest::FILE_NAME));
    let alone = Candidate { root: path.to_owned(), is_likely: true };
    if is_claimed(path) {
        return vec![alone];
    }
    let mut found = Vec::new();
    for folder in path.ancestors().skip(1) {
        if has_manifest(folder) {
            found.push(Candidate { root: folder.to_owned(), is_likely: !is_hidden(path) });
        } else if is_claimed(folder) {
            // A game may be given by its folder or by one inside it. The manifest's lint levels count.
            let outer = folder.parent().filter(|outer| has_manifest(outer) && is_claimed(outer));
            found.extend(outer.map(|outer| Candidate { root: outer.to_owned(), is_likely: false }));
            found.push(Candidate { root: folder.to_owned(), is_likely: !is_yield_file(path) });
        }
    }
    if is_yield_file(path) {
        found.push(alone);
    }
    found
}

/// The first candidate that really reads the file. `load` gives a candidate's load, or stops the search.
pub fn home<A: AsRef<Attempt>, E>(
    path: &Path,
    candidates: &[Candidate],
    mut load: impl FnMut(&Path) -> Result<A, E>,
) -> Result<Option<A>, E> {
    for candidate in candidates {
        let held = load(&candidate.root)?;
        let attempt = held.as_ref();
        let may_have_missed_it =
            candidate.is_likely && attempt.is_cut_short() && !attempt.reads(path);
        if candidate.root == path || attempt.takes_in(path) || may_have_missed_it {
            return Ok(Some(held));
        }
    }
    Ok(None)
}

/// The ruleset of a file, loaded afresh.
pub fn load_home(path: &Path, environment: &Environment) -> Option<Arc<Attempt>> {
    let load = |root: &Path| Ok::<_, Infallible>(Arc::new(Attempt::new(root, environment)));
    let Ok(found) = home(path, &candidates(path, &*environment.files), load);
    found
}

/// Notes which files are read through it.
#[derive(Debug)]
struct Recorder {
    files: Arc<dyn FileSystem>,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Recorder {
    fn note(&self, path: &Path) {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(self.canonical(path));
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide what the files below do")]
impl FileSystem for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        self.files.read(path)
    }

    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.note(path);
        self.files.read_up_to(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.files.kind(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.files.is_link(path)
    }

    fn folders_in_variable(&self, name: &str) -> Vec<PathBuf> {
        self.files.folders_in_variable(name)
    }
}

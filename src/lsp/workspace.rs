//! The open documents, and what is known of the rulesets that they may belong to.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::Uri;

use super::guarded;
use super::uris::{self, Uris};
use crate::assist::{self, Attempt, Candidate};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{Disk, Environment, Memory};

pub struct Document {
    pub version: Option<i32>,
    /// The edits of all documents up to this one's last. Work on the latest comes first.
    edited: u64,
    candidates: OnceCell<Vec<Candidate>>,
}

pub struct Analysis {
    pub attempt: Arc<Attempt>,
    /// Whether a file may have changed since.
    is_stale: bool,
    /// All that `check` finds, once its proofs are done.
    checked: Option<Vec<Diagnostic>>,
}

pub enum Home<'a> {
    In(&'a Analysis),
    /// No ruleset reads the file.
    Nowhere,
    /// This ruleset must be loaded to tell.
    Awaits(PathBuf),
}

pub struct Workspace {
    /// The open documents' text, over the disk.
    files: Memory,
    pub data_path: Vec<PathBuf>,
    pub uris: Uris,
    /// These two go by canonical path.
    documents: BTreeMap<PathBuf, Document>,
    analyses: BTreeMap<PathBuf, Analysis>,
    edits: u64,
}

impl Analysis {
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.checked.as_ref().unwrap_or(&self.attempt.diagnostics)
    }
}

impl AsRef<Attempt> for Analysis {
    fn as_ref(&self) -> &Attempt {
        &self.attempt
    }
}

impl Default for Workspace {
    fn default() -> Self {
        Workspace {
            files: Memory::over(Arc::new(Disk)),
            data_path: Vec::new(),
            uris: Uris::default(),
            documents: BTreeMap::new(),
            analyses: BTreeMap::new(),
            edits: 0,
        }
    }
}

impl Workspace {
    /// The files as they are now. Later edits don't reach it.
    pub fn environment(&self) -> Environment {
        let files = Arc::new(self.files.clone());
        Environment::new(files, self.data_path.clone())
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        self.documents.get(path)
    }

    /// Opens a document, or changes its text.
    pub fn write(&mut self, path: PathBuf, uri: Uri, version: Option<i32>, text: String) {
        self.files.insert(&path, text.into_bytes());
        self.edits += 1;
        let candidates = match self.documents.remove(&path) {
            Some(old) => old.candidates,
            None => {
                self.invalidate_all();
                OnceCell::new()
            }
        };
        self.invalidate_readers(&path);
        self.documents.insert(path.clone(), Document { version, edited: self.edits, candidates });
        self.uris.open.insert(path, uri);
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = uris::path(uri);
        self.files.remove(&path);
        self.documents.remove(&path);
        self.uris.open.remove(&path);
        self.invalidate_all();
        let mut analyses = std::mem::take(&mut self.analyses);
        analyses.retain(|root, _| {
            let mut all = self.documents.keys().flat_map(|path| self.candidates(path));
            all.any(|candidate| candidate.root == *root)
        });
        self.analyses = analyses;
    }

    /// For when a file's text has changed. A load that failed may not have come to it.
    pub fn invalidate_readers(&mut self, path: &Path) {
        for analysis in self.analyses.values_mut() {
            analysis.is_stale |= analysis.attempt.reads(path) || analysis.attempt.loaded.is_none();
        }
    }

    /// For when files may have come or gone.
    pub fn invalidate_all(&mut self) {
        self.analyses.values_mut().for_each(|analysis| analysis.is_stale = true);
        self.documents.values_mut().for_each(|document| document.candidates = OnceCell::new());
    }

    fn candidates(&self, path: &Path) -> &[Candidate] {
        match self.documents.get(path) {
            Some(open) => open.candidates.get_or_init(|| assist::candidates(path, &self.files)),
            None => &[],
        }
    }

    pub fn home(&self, path: &Path) -> Home<'_> {
        let fresh = |root: &Path| match self.analyses.get(root) {
            Some(analysis) if !analysis.is_stale => Ok(analysis),
            _ => Err(root.to_owned()),
        };
        match assist::home(path, self.candidates(path), fresh) {
            Ok(Some(analysis)) => Home::In(analysis),
            Ok(None) => Home::Nowhere,
            Err(root) => Home::Awaits(root),
        }
    }

    /// A file's ruleset as it was last loaded, whatever has been typed since.
    pub fn last_home(&self, path: &Path) -> Option<&Analysis> {
        assist::home(path, self.candidates(path), |root| self.analyses.get(root).ok_or(())).ok()?
    }

    /// Each open document with its home, the last edited first.
    pub fn homes(&self) -> Vec<(&Path, Home<'_>)> {
        let mut documents: Vec<_> = self.documents.iter().collect();
        documents.sort_by_key(|(_, document)| std::cmp::Reverse(document.edited));
        documents.into_iter().map(|(path, _)| (path.as_path(), self.home(path))).collect()
    }

    /// Loads and type-checks a ruleset. If nothing has changed after all, its proofs stand.
    pub fn load(&mut self, root: PathBuf) {
        let environment = self.environment();
        let attempt = guarded(|| Attempt::new(&root, &environment))
            .unwrap_or_else(|bug| Attempt::failed(&root, &Error::Usage(bug.to_string())));
        match self.analyses.get_mut(&root) {
            Some(old) if old.attempt.is_same(&attempt) => old.is_stale = false,
            _ => {
                let new = Analysis { attempt: Arc::new(attempt), is_stale: false, checked: None };
                self.analyses.insert(root, new);
            }
        }
    }

    pub fn next_to_prove(&self) -> Option<Arc<Attempt>> {
        self.homes().into_iter().find_map(|(_, home)| match home {
            Home::In(Analysis { attempt, checked: None, .. }) if attempt.loaded.is_some() => {
                Some(attempt.clone())
            }
            _ => None,
        })
    }

    /// Whether this is still the latest load of its ruleset.
    pub fn holds(&self, attempt: &Arc<Attempt>) -> bool {
        self.analyses.get(&attempt.root).is_some_and(|latest| Arc::ptr_eq(&latest.attempt, attempt))
    }

    /// Keeps the result of a proof, unless its text has been replaced.
    pub fn record_proof(&mut self, attempt: &Arc<Attempt>, diagnostics: Vec<Diagnostic>) {
        if self.holds(attempt)
            && let Some(analysis) = self.analyses.get_mut(&attempt.root)
        {
            analysis.checked = Some(diagnostics);
        }
    }
}

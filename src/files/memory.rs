//! Files held in memory: a whole folder, an unpacked archive, or an editor's unsaved text.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileSystem, Kind, joined_by_name};
use crate::sorting::ordered;

/// A folder exists where a file is inside it. On its own, it has `/` for its working folder.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// By canonical name.
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    /// What shows wherever these files don't cover it.
    below: Option<Arc<dyn FileSystem>>,
    /// The files below that don't show, by canonical name.
    hidden: BTreeSet<PathBuf>,
}

impl Memory {
    pub fn over(below: Arc<dyn FileSystem>) -> Self {
        Memory { below: Some(below), ..Memory::default() }
    }

    pub fn insert(&mut self, path: &Path, bytes: impl Into<Arc<[u8]>>) {
        self.files.insert(self.canonical(path), bytes.into());
    }

    pub fn remove(&mut self, path: &Path) {
        self.files.remove(&self.canonical(path));
    }

    #[cfg(feature = "cli")]
    pub fn hide(&mut self, path: &Path) {
        self.hidden.insert(self.canonical(path));
    }

    fn is_hidden(&self, path: &Path) -> bool {
        !self.hidden.is_empty() && self.hidden.contains(&self.canonical(path))
    }

    /// The files at or under a canonical path, each from that path on.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.files.range(path.to_owned()..).map_while(move |(file, _)| file.strip_prefix(path).ok())
    }
}

impl FileSystem for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(path, crate::limits::FILE_BYTES)
    }

    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match (self.files.get(&self.canonical(path)), &self.below) {
            (Some(bytes), _) => Ok(bytes.to_vec()),
            (None, Some(below)) if !self.is_hidden(path) => below.read_up_to(path, limit),
            (None, _) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let whole = self.canonical(folder);
        let names = self.under(&whole).filter_map(|inner| inner.components().next());
        let mut paths: BTreeSet<PathBuf> = ordered(names.map(|name| folder.join(name)));
        let below = match &self.below {
            Some(below) => below.list(folder),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        match below {
            Ok(more) => paths.extend(more.into_iter().filter(|path| !self.is_hidden(path))),
            Err(error) if paths.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(paths.into_iter().collect())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        match self.under(&self.canonical(path)).next() {
            Some(inner) if inner.as_os_str().is_empty() => Some(Kind::File),
            Some(_) => Some(Kind::Folder),
            None if self.is_hidden(path) => None,
            None => self.below.as_ref()?.kind(path),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        match &self.below {
            Some(below) => below.canonical(path),
            None => joined_by_name(PathBuf::from("/"), path),
        }
    }

    fn is_link(&self, path: &Path) -> bool {
        self.below.as_ref().is_some_and(|below| below.is_link(path))
    }

    fn folders_in_variable(&self, name: &str) -> Vec<PathBuf> {
        self.below.as_ref().map(|below| below.folders_in_variable(name)).unwrap_or_default()
    }
}

//! The disk with a repository as it was at a commit: its files, links and submodules.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use super::git::{Entry, EntryKind, Repository};
use crate::files::{DISK, FileSystem, Kind};

/// More links than this in one path are taken for a circle.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub struct Snapshot {
    stored: BTreeMap<PathBuf, Stored>,
    /// Files on the disk that must not stand in for one that the commit lacks. Any other does,
    /// such as an installed game or a base that git ignores.
    newer: BTreeSet<PathBuf>,
    /// The submodules whose commit of the time is not at hand.
    pub lost_submodules: Vec<(PathBuf, String)>,
}

#[derive(Debug)]
struct Stored {
    repository: Repository,
    object: String,
    /// For a link, where it leads, once that has been asked.
    target: Option<OnceLock<PathBuf>>,
}

impl Snapshot {
    pub fn new(repository: &Repository, commit: &str) -> io::Result<Self> {
        let mut snapshot = Snapshot {
            stored: BTreeMap::new(),
            newer: repository.tracked()?.into_iter().collect(),
            lost_submodules: Vec::new(),
        };
        snapshot.add(repository, commit)?;
        Ok(snapshot)
    }

    fn add(&mut self, repository: &Repository, commit: &str) -> io::Result<()> {
        for Entry { path, kind, object } in repository.entries(commit)? {
            if kind == EntryKind::Submodule {
                if self.add(&Repository { top: path.clone() }, &object).is_err() {
                    self.lost_submodules.push((path, object));
                }
                continue;
            }
            let target = (kind == EntryKind::Link).then(OnceLock::new);
            self.stored.insert(path, Stored { repository: repository.clone(), object, target });
        }
        Ok(())
    }

    pub fn hide(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.newer.extend(files);
    }

    /// The commit's files at or under a canonical path, each from that path on.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.stored
            .range(path.to_owned()..)
            .map_while(move |(file, _)| file.strip_prefix(path).ok())
    }

    /// Whether the commit has anything at a canonical path.
    pub fn has(&self, path: &Path) -> bool {
        self.under(path).next().is_some()
    }

    fn is_from_disk(&self, path: &Path) -> bool {
        let next_newer = self.newer.range(path.to_owned()..).next();
        !self.has(path) && !next_newer.is_some_and(|file| file.starts_with(path))
    }

    /// Where a link leads, given the canonical name of its folder and then its own.
    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let Some(Stored { repository, object, target }) = self.stored.get(path) else {
            return self.is_from_disk(path).then(|| path.read_link().ok())?;
        };
        let read = || {
            let bytes = repository.contents(object).unwrap_or_default();
            PathBuf::from(&*String::from_utf8_lossy(&bytes))
        };
        Some(target.as_ref()?.get_or_init(read).clone())
    }

    fn follow(&self, mut whole: PathBuf, rest: &Path, links_left: &mut usize) -> PathBuf {
        for part in rest.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = whole.pop(),
                _ => whole.push(part),
            }
            if let Some(target) = self.link_target(&whole).filter(|_| *links_left > 0) {
                *links_left -= 1;
                whole.pop();
                whole = self.follow(whole, &target, links_left);
            }
        }
        whole
    }
}

impl FileSystem for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(path, crate::limits::FILE_BYTES)
    }

    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let whole = self.canonical(path);
        match self.stored.get(&whole) {
            Some(stored) => stored.repository.contents(&stored.object),
            None if self.is_from_disk(&whole) => DISK.read_up_to(&whole, limit),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let whole = self.canonical(folder);
        if self.kind(&whole) != Some(Kind::Folder) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let on_disk = DISK.list(&whole).unwrap_or_default();
        let borrowed =
            on_disk.iter().filter(|path| self.is_from_disk(path) && self.kind(path).is_some());
        let stored = self.under(&whole).filter_map(|inner| inner.iter().next());
        let names: BTreeSet<_> = stored.chain(borrowed.filter_map(|it| it.file_name())).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        let whole = self.canonical(path);
        if self.stored.contains_key(&whole) {
            Some(Kind::File)
        } else if self.has(&whole) {
            Some(Kind::Folder)
        } else if self.is_from_disk(&whole) {
            DISK.kind(&whole)
        } else {
            None
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let mut links_left = MOST_LINKS;
        self.follow(DISK.canonical(Path::new(".")), path, &mut links_left)
    }

    fn is_link(&self, path: &Path) -> bool {
        let place = path.parent().zip(path.file_name());
        place.is_some_and(|(folder, name)| {
            self.link_target(&self.canonical(folder).join(name)).is_some()
        })
    }

    fn folders_in_variable(&self, name: &str) -> Vec<PathBuf> {
        DISK.folders_in_variable(name)
    }
}

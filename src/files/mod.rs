//! The one door to the outside. Everything below the command line reads through a [`FileSystem`].

pub mod archive;
mod disk;
mod memory;
mod reader;

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use disk::Disk;
pub use memory::Memory;
pub use reader::Reader;

use crate::error::Error;
use crate::sorting::ordered;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe, a socket or a device.
    Special,
}

pub trait FileSystem: std::fmt::Debug + Send + Sync {
    /// A file's bytes. It may stop one byte past the limit on a file's size.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The same with another limit, for an archive.
    fn read_up_to(&self, path: &Path, _limit: usize) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    /// The paths of what a folder holds, in order. Each starts with `folder`.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// What is at a path, or at the end of its links.
    fn kind(&self, path: &Path) -> Option<Kind>;

    /// The one name of a path, whether or not anything is there.
    fn canonical(&self, path: &Path) -> PathBuf;

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    /// The folders that an environment variable lists.
    fn folders_in_variable(&self, _name: &str) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// All that loading may see.
#[derive(Clone, Debug)]
pub struct Environment {
    pub files: Arc<dyn FileSystem>,
    /// Folders in which to look for a game's shared files.
    pub data_path: Vec<PathBuf>,
    /// The rules are for a real game, so readers tell what a city has from what other cities have.
    pub is_for_map: bool,
    /// Members, after their types, that a reader is to list although no tile depends on them.
    pub wanted_members: Vec<[String; 2]>,
}

impl Environment {
    pub fn new(files: Arc<dyn FileSystem>, data_path: Vec<PathBuf>) -> Self {
        Environment { files, data_path, is_for_map: false, wanted_members: Vec::new() }
    }

    pub fn on_disk(data_path: &[PathBuf]) -> Self {
        Environment::new(Arc::new(Disk), data_path.to_vec())
    }
}

impl dyn FileSystem + '_ {
    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    /// What a folder holds whose name has this ending, in any letter case.
    pub fn ending_in(&self, folder: &Path, ending: &str) -> Vec<PathBuf> {
        let mut paths = self.list(folder).unwrap_or_default();
        paths.retain(|path| has_ending(path, ending));
        paths
    }

    /// The folders of programs on Windows and macOS whose names start so, in any letter case.
    pub fn programs(&self, start: &str) -> Vec<PathBuf> {
        let variables = ["ProgramFiles", "ProgramFiles(x86)"];
        let mut roots: Vec<PathBuf> =
            variables.iter().flat_map(|it| self.folders_in_variable(it)).collect();
        roots.extend(self.folders_in_variable("LOCALAPPDATA").iter().map(|it| it.join("Programs")));
        roots.push("/Applications".into());
        let all = roots.iter().flat_map(|root| self.list(root).unwrap_or_default());
        all.filter(|path| self.name_of(path).to_lowercase().starts_with(start)).collect()
    }

    /// Every file in a folder that a game may read, by its path inside. Folders that `is_entered`
    /// refuses are left out, and so are links to folders, hidden files and our own.
    pub fn games_files(
        &self,
        folder: &Path,
        is_entered: &dyn Fn(&Path) -> bool,
    ) -> Result<BTreeMap<PathBuf, Vec<u8>>, Error> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![(folder.to_owned(), PathBuf::new())]);
        while let Some((folder, inside)) = pending.pop() {
            for path in self.list(&folder).map_err(|source| unreadable(&folder, source))? {
                let name = inside.join(path.file_name().unwrap_or_default());
                if is_hidden(&path) || is_yield_file(&path) || path.ends_with("ruleset.toml") {
                    continue;
                }
                if self.is_file(&path) {
                    files.insert(name, self.read_whole(&path)?);
                } else if self.is_folder(&path) && !self.is_link(&path) && is_entered(&path) {
                    pending.push((path, name));
                }
            }
        }
        Ok(files)
    }

    /// A file to be copied, which may be larger than any that is parsed.
    pub fn read_whole(&self, path: &Path) -> Result<Vec<u8>, Error> {
        self.read_up_to(path, u32::MAX as usize - 1).map_err(|source| unreadable(path, source))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    /// The last part of a path's canonical name, which `.` and `..` have too.
    pub fn name_of(&self, path: &Path) -> String {
        self.canonical(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A path as messages show it: tidy, with `/`, and relative to the working folder when inside it.
    pub fn shown(&self, path: &Path) -> String {
        let here = self.canonical(Path::new("."));
        let inside = |path: &Path| path.strip_prefix(&here).map(Path::to_owned).ok();
        let relative = if path.has_root() {
            inside(path).or_else(|| inside(&self.canonical(path)))
        } else {
            None
        };
        let mut tidy = PathBuf::new();
        for part in relative.as_deref().unwrap_or(path).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if tidy.file_name().is_some() && !self.is_link(&tidy) => {
                    tidy.pop();
                }
                _ => tidy.push(part),
            }
        }
        let text = tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if text.is_empty() { ".".to_owned() } else { text }
    }

    /// The canonical names of a path and of the folders that it goes through, innermost first.
    /// Behind a link, they are not the folders around its own canonical name.
    pub fn route<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
        let inner = path.ancestors().take_while(|part| !part.ends_with(".."));
        inner.map(|part| self.canonical(&Path::new(".").join(part)))
    }

    /// A file's text, for a look that reports nothing.
    pub fn peek(&self, path: &Path) -> Option<String> {
        Some(crate::source::decode(&self.read(path).ok()?)?.text)
    }

    /// The `.yield` files in a folder and below it, in order. `enter` picks the folders to go into.
    pub fn yield_files(
        &self,
        folder: &Path,
        enter: &mut dyn FnMut(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Error> {
        // Links can lead to one place twice, or back out to the folders around this one.
        let mut seen = ordered(self.canonical(folder).ancestors().map(Path::to_owned));
        self.unseen_yield_files(folder, enter, &mut seen)
    }

    fn unseen_yield_files(
        &self,
        folder: &Path,
        enter: &mut dyn FnMut(&Path) -> bool,
        seen: &mut BTreeSet<PathBuf>,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut found = Vec::new();
        for path in self.list(folder).map_err(|source| unreadable(folder, source))? {
            let is_folder = self.is_folder(&path);
            let is_wanted = !is_hidden(&path) && (is_folder || is_yield_file(&path));
            if !is_wanted || !seen.insert(self.canonical(&path)) {
                continue;
            }
            if !is_folder {
                found.push(path);
            } else if enter(&path) {
                found.extend(self.unseen_yield_files(&path, enter, seen)?);
            }
        }
        Ok(found)
    }
}

/// The disk, for the ways in.
pub const DISK: &dyn FileSystem = &Disk;

pub fn unreadable(path: &Path, source: io::Error) -> Error {
    Error::Unreadable { path: path.to_owned(), source }
}

pub fn is_yield_file(path: &Path) -> bool {
    has_ending(path, "yield")
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `base` followed by `rest`, with each `.` and `..` worked out from the names alone.
fn joined_by_name(mut base: PathBuf, rest: &Path) -> PathBuf {
    for part in rest.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = base.pop(),
            _ => base.push(part),
        }
    }
    base
}

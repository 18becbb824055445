//! Between canonical paths and the URIs by which the editor knows them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, Uri};
use url::Url;

use super::positions;
use crate::diagnostic::Location;
use crate::files::DISK;
use crate::load::{builtin, manifest};
use crate::source::File;

#[derive(Clone, Default)]
pub struct Uris {
    /// The workspace's folders: each one's canonical path, and the path that the editor gave.
    folders: Vec<(PathBuf, PathBuf)>,
    pub open: BTreeMap<PathBuf, Uri>,
}

fn file_path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_ref()).ok()?.to_file_path().ok()
}

/// A buffer that has no file yet gets a path that no file has. It is hidden, so no folder takes it in.
pub fn path(uri: &Uri) -> PathBuf {
    let unsaved =
        || format!(".{}.yield", uri.0.replace(|c: char| !c.is_alphanumeric(), "_")).into();
    DISK.canonical(&file_path(uri).unwrap_or_else(unsaved))
}

impl Uris {
    pub fn add_folder(&mut self, uri: &Uri) {
        self.folders.extend(file_path(uri).map(|given| (DISK.canonical(&given), given)));
    }

    pub fn remove_folder(&mut self, uri: &Uri) {
        let removed = file_path(uri);
        self.folders.retain(|(_, given)| Some(given) != removed.as_ref());
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().map(|(canonical, _)| canonical)
    }

    /// Where the user works: the editor's folders, or if it has none, its open files.
    pub fn workspace(&self) -> Vec<PathBuf> {
        if self.folders.is_empty() {
            self.open.keys().cloned().collect()
        } else {
            self.folders().cloned().collect()
        }
    }

    /// `None` if there is no such file to open, as for a folder or a file in an archive.
    pub fn of_path(&self, path: &Path) -> Option<Uri> {
        if let Some(uri) = self.open.get(path) {
            return Some(uri.clone());
        }
        if !DISK.is_file(path) {
            return None;
        }
        let as_given = |(canonical, given): &(PathBuf, PathBuf)| {
            Some(given.join(path.strip_prefix(canonical).ok()?))
        };
        let given = self.folders.iter().find_map(as_given);
        Some(String::from(Url::from_file_path(given.as_deref().unwrap_or(path)).ok()?).into())
    }

    pub fn location(&self, place: &Location) -> Option<lsp::Location> {
        let path = place.source.path.clone().or_else(|| copy_of_builtin(&place.source))?;
        let range = positions::range(&place.source, &place.range);
        Some(lsp::Location { uri: self.of_path(&path)?, range })
    }
}

/// Where the built-ins' files are written for an editor to open.
#[allow(clippy::disallowed_methods, reason = "an editor can only open real files")]
pub fn builtins_folder() -> PathBuf {
    let cache = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .find_map(std::env::var_os)
        .map(PathBuf::from);
    let cache = cache
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .unwrap_or_else(std::env::temp_dir);
    DISK.canonical(&cache.join(concat!("yieldc-", env!("CARGO_PKG_VERSION"))))
}

/// A built-in's files exist only in this program, so they are written to a cache, all of them
/// together, so that the copy makes sense.
#[allow(clippy::disallowed_methods, reason = "an editor can only open real files")]
fn copy_of_builtin(file: &File) -> Option<PathBuf> {
    let (name, own) = file.name.strip_prefix(builtin::PREFIX)?.split_once('/')?;
    let (builtin, folder) = (builtin::builtin(name)?, builtins_folder().join(name));
    if DISK.peek(&folder.join(own)).is_some_and(|text| text == file.text) {
        return Some(folder.join(own));
    }
    std::fs::create_dir_all(&folder).ok()?;
    for (name, text) in builtin.files.iter().chain(&[(manifest::FILE_NAME, builtin.manifest)]) {
        if std::fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
            std::fs::write(folder.join(name), text).ok()?;
        }
    }
    Some(folder.join(own))
}

//! Writes files whole or not at all, and clears up after a run that was interrupted.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output::Failure;
use crate::files::{DISK, is_hidden};

const SCRATCH_PREFIX: &str = ".yieldc-scratch-";
const LOCK: &str = "lock";

/// A hidden folder in which files are made before they are moved into place.
pub struct Scratch {
    /// Held for as long as the run lives, which tells its folder from an abandoned one.
    _lock: File,
    folder: tempfile::TempDir,
}

impl Scratch {
    pub fn inside(folder: &Path) -> io::Result<Self> {
        for abandoned in abandoned_in(folder) {
            // Another user's can't be removed, and is not in the way.
            _ = fs::remove_dir_all(abandoned);
        }
        let folder = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(folder)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // Where files can't be locked, no folder is ever taken for abandoned.
        _ = lock.lock();
        Ok(Scratch { _lock: lock, folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes())
}

fn abandoned_in(folder: &Path) -> Vec<PathBuf> {
    let is_unlocked =
        |path: &Path| File::open(path.join(LOCK)).is_ok_and(|it| it.try_lock().is_ok());
    let mut paths = DISK.list(folder).unwrap_or_default();
    paths.retain(|path| is_scratch(path) && is_unlocked(path));
    paths
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Renaming over a read-only file would succeed, but its owner meant it to stay.
pub fn require_writable(path: &Path) -> Result<(), Failure> {
    if fs::metadata(path).is_ok_and(|old| old.is_file() && old.permissions().readonly()) {
        return Err(Failure::unwritable(path, &io::ErrorKind::PermissionDenied.into()));
    }
    Ok(())
}

/// An old file keeps its permissions, and a link stays a link.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    require_writable(path)?;
    let target = DISK.canonical(path);
    let write = || -> io::Result<()> {
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&target, bytes);
        }
        let scratch = Scratch::inside(parent(&target))?;
        let mut file = File::create(scratch.path("new"))?;
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()?;
        fs::rename(scratch.path("new"), &target)
    };
    write().map_err(|error| Failure::unwritable(path, &error))
}

fn taken(path: &Path) -> Failure {
    Failure::usage(format!(
        "`{}` already exists, and nothing is ever overwritten; choose another name",
        DISK.shown(path)
    ))
}

pub fn create_file(path: &Path, text: &str) -> Result<(), Failure> {
    if path.symlink_metadata().is_ok() {
        return Err(taken(path));
    }
    replace_file(path, text.as_bytes())
}

/// Makes a folder with all its files. One that holds only hidden things, such as `.git`, will do.
pub fn create_folder(path: &Path, files: &[(String, String)]) -> Result<(), Failure> {
    let is_there = path.symlink_metadata().is_ok();
    if is_there {
        // Files go into a folder one by one, so an interrupted run may have put some there.
        let was_interrupted = !abandoned_in(path).is_empty();
        let is_ours = |entry: &Path| {
            let mut same_name = files.iter().filter(|(name, _)| entry.ends_with(name));
            same_name.any(|(_, text)| fs::read(entry).is_ok_and(|old| old == text.as_bytes()))
        };
        let is_harmless = |entry: &PathBuf| is_hidden(entry) || (was_interrupted && is_ours(entry));
        if !DISK.list(path).is_ok_and(|entries| entries.iter().all(is_harmless)) {
            return Err(taken(path));
        }
    }
    let write = || -> io::Result<()> {
        fs::create_dir_all(parent(path))?;
        let scratch = Scratch::inside(if is_there { path } else { parent(path) })?;
        let new = scratch.path("new");
        fs::create_dir(&new)?;
        files.iter().try_for_each(|(name, text)| fs::write(new.join(name), text))?;
        if is_there {
            files.iter().try_for_each(|(name, _)| fs::rename(new.join(name), path.join(name)))
        } else {
            fs::rename(new, path)
        }
    };
    write().map_err(|error| Failure::unwritable(path, &error))
}

//! The folder that `build` writes. It appears whole, and replaces only an untouched earlier build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::output::Failure;
use super::writing::{Scratch, is_scratch};
use crate::files::DISK;
use crate::source::Sources;

/// Lists each file that was built, after its checksum.
const RECORD: &str = ".yieldc-build";
/// What file managers leave in any folder that they show.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub struct BuiltFolder {
    /// As the user gave it, and with its links followed.
    given: PathBuf,
    path: PathBuf,
}

fn entry(name: &Path, bytes: &[u8]) -> String {
    let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("{:08x} {}", crc32fast::hash(bytes), name.escape_debug())
}

/// The first file under `folder` that the record does not list as it is now.
fn unrecorded(top: &Path, folder: &Path, record: &str) -> io::Result<Option<PathBuf>> {
    for path in DISK.list(folder)? {
        let name = path.strip_prefix(top).unwrap_or(&path);
        let kind = path.symlink_metadata()?.file_type();
        let is_litter = LITTER.iter().any(|litter| path.ends_with(litter));
        if is_scratch(&path) {
            continue;
        }
        if kind.is_dir() {
            if let Some(inner) = unrecorded(top, &path, record)? {
                return Ok(Some(inner));
            }
        } else if name != Path::new(RECORD) && !is_litter {
            let now = if kind.is_file() { Some(entry(name, &fs::read(&path)?)) } else { None };
            if !now.is_some_and(|now| record.lines().any(|line| line == now)) {
                return Ok(Some(name.to_owned()));
            }
        }
    }
    Ok(None)
}

impl BuiltFolder {
    pub fn claim(given: &Path) -> Result<Self, Failure> {
        let folder = BuiltFolder { given: given.to_owned(), path: DISK.canonical(given) };
        folder.require_replaceable()?;
        Ok(folder)
    }

    fn refusal(&self, reason: &str) -> Failure {
        Failure::usage(format!(
            "`{}` {reason}; choose another folder for --out",
            DISK.shown(&self.given)
        ))
    }

    fn require_replaceable(&self) -> Result<(), Failure> {
        if self.path.symlink_metadata().is_err() {
            return Ok(());
        }
        if !self.path.is_dir() {
            return Err(self.refusal("is a file"));
        }
        if DISK.canonical(Path::new(".")).starts_with(&self.path) {
            return Err(self.refusal("is the folder that you are in, which can't be replaced"));
        }
        let record = DISK.peek(&self.path.join(RECORD));
        let unrecorded = unrecorded(&self.path, &self.path, record.as_deref().unwrap_or_default());
        match (unrecorded.map_err(|error| Failure::unwritable(&self.given, &error))?, record) {
            (None, _) => Ok(()),
            (Some(name), None) => Err(self.refusal(&format!(
                "holds files, such as `{}`, and only an earlier build is ever replaced",
                name.display()
            ))),
            (Some(name), Some(_)) => Err(self.refusal(&format!(
                "is an earlier build, but its `{}` was added or changed since, and would be lost",
                name.display()
            ))),
        }
    }

    /// Building onto an earlier build in its own place would apply the mod twice.
    pub fn require_apart_from(&self, sources: &Sources) -> Result<(), Failure> {
        let mut paths = sources.iter().filter_map(|(_, file)| file.path.as_ref());
        if paths.any(|path| path.starts_with(&self.path)) {
            return Err(self.refusal("holds the files that are being built onto"));
        }
        Ok(())
    }

    pub fn write(&self, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<(), Failure> {
        // The build took a while, and the folder may have changed meanwhile.
        self.require_replaceable()?;
        let write = || -> io::Result<()> {
            let parent = self.path.parent().unwrap_or(&self.path);
            fs::create_dir_all(parent)?;
            let scratch = Scratch::inside(parent)?;
            let (new, old) = (scratch.path("new"), scratch.path("old"));
            let record: String =
                files.iter().map(|(name, bytes)| entry(name, bytes) + "\n").collect();
            let all = files.iter().map(|(name, bytes)| (name.as_path(), bytes.as_slice()));
            for (name, bytes) in all.chain([(Path::new(RECORD), record.as_bytes())]) {
                let path = new.join(name);
                fs::create_dir_all(path.parent().unwrap_or(&new))?;
                fs::write(path, bytes)?;
            }
            if self.path.exists() {
                fs::rename(&self.path, &old)?;
            }
            fs::rename(&new, &self.path).inspect_err(|_| _ = fs::rename(&old, &self.path))
        };
        write().map_err(|error| Failure::unwritable(&self.given, &error))
    }
}

//! The machine's own files.
#![allow(clippy::disallowed_methods, reason = "this is the door")]

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{FileSystem, Kind, joined_by_name};
use crate::limits;

#[derive(Debug)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(path, limits::FILE_BYTES)
    }

    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        // Opening a named pipe waits for a writer. A shell's own pipes, under /dev, have one.
        if self.kind(path) == Some(Kind::Special) && !path.starts_with("/dev") {
            return Err(io::Error::other("it is a pipe or a device, not a file"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        paths.sort();
        Ok(paths)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(if metadata.is_file() {
            Kind::File
        } else if metadata.is_dir() {
            Kind::Folder
        } else {
            Kind::Special
        })
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // The end of the path may not exist, but the links before it still count.
        let resolved = whole.ancestors().find_map(|start| {
            Some(joined_by_name(start.canonicalize().ok()?, whole.strip_prefix(start).ok()?))
        });
        resolved.unwrap_or(whole)
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn folders_in_variable(&self, name: &str) -> Vec<PathBuf> {
        std::env::var_os(name).iter().flat_map(std::env::split_paths).collect()
    }
}

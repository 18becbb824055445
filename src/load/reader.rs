//! The only place where loading touches the disk.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::Error;
use crate::diagnostic::{Code, Finding, Findings};
use crate::limits;
use crate::source::{File, FileId, Sources, Span, decode};

/// What loading may see besides the disk's own files.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// Folders in which to look for a game's shared files.
    pub data_path: Vec<PathBuf>,
    /// Text to use in place of files, by canonical path.
    pub unsaved: BTreeMap<PathBuf, String>,
}

pub struct Reader<'a> {
    pub environment: &'a Environment,
    pub sources: Sources,
    pub findings: Findings,
}

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// A path as messages show it: tidy, with `/`, and relative to the working folder when inside it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let inside = |path: &Path| path.strip_prefix(&here).map(Path::to_owned).ok();
    let relative =
        if path.is_absolute() { inside(path).or_else(|| inside(&canonical(path))) } else { None };
    let mut tidy = PathBuf::new();
    for part in relative.as_deref().unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            _ => tidy.push(part),
        }
    }
    let text = tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if text.is_empty() { ".".to_owned() } else { text }
}

pub fn unreadable(path: &Path, source: io::Error) -> Error {
    Error::Unreadable { path: path.to_owned(), source }
}

/// A file's bytes, up to one past the limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|source| unreadable(path, source))
}

/// The `.yield` files in a folder and below it, in order. `enter` picks the folders to go into.
pub fn yield_files(folder: &Path, enter: &impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|source| unreadable(folder, source))?;
    entries.retain(|path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    entries.sort();
    let mut files = Vec::new();
    for path in entries {
        if !path.is_dir() {
            files.extend(is_yield_file(&path).then_some(path));
        } else if !path.is_symlink() && enter(&path) {
            files.extend(yield_files(&path, enter)?);
        }
    }
    Ok(files)
}

pub fn is_yield_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("yield"))
}

impl Reader<'_> {
    /// Adds a file to the sources. One that is not usable text is reported, and added empty.
    pub fn read(&mut self, path: &Path) -> Result<FileId, Error> {
        if let Some(text) = self.environment.unsaved.get(&canonical(path)) {
            return Ok(self.add_bytes(path, text.as_bytes()));
        }
        Ok(self.add_bytes(path, &read_bytes(path)?))
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> FileId {
        let too_large = bytes.len() > limits::FILE_BYTES;
        let text = if too_large { None } else { decode(bytes).map(|decoded| decoded.text) };
        let is_usable = text.is_some();
        let file = self.sources.add(File::new(
            shown(path),
            Some(canonical(path)),
            text.unwrap_or_default(),
        ));
        let start = Span::new(file, 0..0);
        if too_large {
            self.findings.push(Finding::over_limit(
                start,
                "this file is too large",
                format!("{} MiB", limits::FILE_BYTES >> 20),
            ));
        } else if !is_usable {
            let finding = Finding::new(Code::NotText, start, "this file is not text");
            self.findings.push(finding.help("save it as plain text, in UTF-8"));
        }
        file
    }

    /// A place to report something about a folder, or about a file that is not there.
    pub fn place(&mut self, path: &Path) -> Span {
        Span::new(
            self.sources.add(File::new(shown(path), Some(canonical(path)), String::new())),
            0..0,
        )
    }
}

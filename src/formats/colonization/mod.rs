//! Reads the original Colonization's `NAMES.TXT`, as a mod of the built-in `col1`, and builds one.

mod emit;
mod files;
mod import;

use std::path::{Path, PathBuf};

use self::files::SCHEMA;
use super::job::{Built, Job};
use super::tree::Tree;
use super::{Coverage, Format};
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::objects::{Objects, Version};
use crate::source::Span;

const TITLE: &str = "Colonization";
const FILE_NAME: &str = "NAMES.TXT";

#[derive(Debug)]
pub struct Colonization;

/// The file that a path names, or that the game's folder holds.
fn file_at(path: &Path, files: &dyn FileSystem) -> Option<PathBuf> {
    let has_usual_name =
        |path: &Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME));
    let has_terrain = |path: &Path| {
        let is_heading =
            |line: &str| line.trim().eq_ignore_ascii_case(&SCHEMA.kind("unforested").tags[0]);
        files.is_file(path) && files.peek(path).is_some_and(|text| text.lines().any(is_heading))
    };
    if files.is_folder(path) {
        let mut inside = files.list(path).ok()?.into_iter();
        return inside.find(|inner| has_usual_name(inner) && has_terrain(inner));
    }
    // Modders keep copies under other names, such as `NAMES.BAK`.
    let is_names = has_usual_name(path) && files.is_file(path)
        || !crate::files::is_yield_file(path) && path.extension().is_some() && has_terrain(path);
    is_names.then(|| path.to_owned())
}

impl Format for Colonization {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        file_at(path, files).is_some()
    }

    fn extends_builtin(&self) -> bool {
        true
    }

    fn read(
        &self,
        path: &Path,
        _mods: &[PathBuf],
        _whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let path = file_at(path, &*reader.files()).unwrap_or_else(|| path.to_owned());
        let found_before = reader.findings.iter().len();
        let file = reader.read(&path)?;
        // A file that is not text has been reported already.
        let objects = if reader.findings.iter().len() == found_before {
            files::parse(file, reader.sources.file(file), &mut reader.findings)
        } else {
            Objects::new(&SCHEMA, Version::default())
        };
        Ok(import::tree(&objects))
    }

    fn coverage(&self) -> Coverage {
        Coverage { read: "terrain figures", not_read: "units, buildings or the rest of the file" }
    }

    fn builtin(&self) -> Option<&'static str> {
        Some("col1")
    }

    fn buildable(&self) -> &'static str {
        emit::BUILDABLE
    }

    fn build(&self, job: &Job, reader: &mut Reader) -> Result<Built, Error> {
        emit::build(job, reader)
    }
}

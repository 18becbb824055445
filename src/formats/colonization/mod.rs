//! Reads the original Colonization's `NAMES.TXT`, as a mod of the built-in `col1`, and builds one.

mod emit;
mod files;
mod import;

use std::path::{Path, PathBuf};

use self::files::SCHEMA;
use self::files::path::file_at;
use super::tree::Tree;
use super::{Coverage, Format, GameReader};
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::objects::{Objects, Version};
use crate::source::Span;

pub const FORMAT: Format = Format {
    title: "Colonization",
    coverage: Coverage {
        read: "terrain figures",
        not_read: "units, buildings or the rest of the file",
    },
    reader: &ColonizationReader,
    amender: None,
    back_end: &emit::ColonizationBackEnd,
};

#[derive(Debug)]
struct ColonizationReader;

impl GameReader for ColonizationReader {
    fn checked_part(&self) -> Option<&'static str> {
        Some(FORMAT.coverage.read)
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
        Ok(import::tree(objects))
    }
}

//! Finds a `NAMES.TXT`.

use std::path::{Path, PathBuf};

use super::SCHEMA;
use crate::files::FileSystem;

pub const FILE_NAME: &str = "NAMES.TXT";

/// The file that a path names, or that the game's folder holds.
pub fn file_at(path: &Path, files: &dyn FileSystem) -> Option<PathBuf> {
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

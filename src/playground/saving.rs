//! The page's files with their edits, as they are saved.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Playground;
use super::packing::{self, Entry};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{FileSystem, unreadable};
use crate::formats;
use crate::load::{Loaded, Origin};
use crate::source::Encoding;

pub struct Edited {
    pub bytes: Arc<[u8]>,
    /// A letter that the file's own encoding lacks. The bytes are then UTF-8.
    missing_letter: Option<char>,
}

impl Edited {
    /// New text, in the encoding of the old bytes.
    pub fn new(old: &[u8], text: &str) -> Self {
        let encoding = Encoding::of(old);
        let missing_letter = encoding.missing_letter(text);
        let bytes = if missing_letter.is_some() { text.into() } else { encoding.encode(text) };
        Edited { bytes: bytes.into(), missing_letter }
    }
}

/// A file that its edits have turned into UTF-8.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Recoded {
    path: String,
    letter: char,
}

/// The archive that the files came in.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Archive {
    name: String,
    entries: Vec<Entry>,
}

impl Playground {
    /// A file's bytes, if its edits have changed them.
    pub(super) fn changed(&self, path: &str) -> Option<&[u8]> {
        let new = &*self.edits.get(path)?.bytes;
        self.opened.read(Path::new(path)).is_ok_and(|old| old != new).then_some(new)
    }

    pub(super) fn recoded(&self) -> Vec<Recoded> {
        let edits = self.edits.iter();
        edits
            .filter_map(|(path, it)| {
                Some(Recoded { path: path.clone(), letter: it.missing_letter? })
            })
            .collect()
    }

    pub(super) fn pack(&self, entries: Vec<Entry>) -> Result<Vec<u8>, Error> {
        let files = self.files();
        let read = |path: &Path| files.read(path).map_err(|source| unreadable(path, source));
        let filled = entries.into_iter().map(|Entry { name, path }| {
            Ok((name, path.map_or(Ok(Vec::new()), |path| read(Path::new(&path)))?))
        });
        packing::pack(filled.collect::<Result<_, Error>>()?)
    }

    /// `entries` are the archive's own, in order.
    pub(super) fn repack(&self, zip: &[u8], entries: &[Entry]) -> Result<Vec<u8>, Error> {
        packing::repack(zip, entries, |index| self.changed(entries.get(index)?.path.as_deref()?))
    }

    /// What keeps a game that reads zipped mods from loading this one, though its files are sound.
    pub(super) fn archive_mistakes(
        &self,
        archive: Archive,
        unpacked: &Loaded,
    ) -> Result<Vec<Diagnostic>, Error> {
        let game = unpacked.stack.details.last().and_then(|top| top.imported.as_ref());
        let Some(game) = game.filter(|game| !game.mods.is_empty()) else { return Ok(Vec::new()) };
        let (Archive { name, mut entries }, mut files) = (archive, self.files());
        // The page adds no pictures for a check, and only their names matter.
        for entry in &mut entries {
            entry.path.take_if(|path| files.kind(Path::new(path)).is_none());
        }
        files.insert(Path::new(&name), self.pack(entries)?);
        if formats::detect(Path::new(&name), &files).is_none() {
            return Ok(Vec::new());
        }
        let (rules, mods) = (Origin::Path(game.rules.clone()), [Origin::Path((&name).into())]);
        let environment = self.subject.environment(files);
        let mut found = Loaded::stacked_without_proofs(&rules, &mods, &environment)?.diagnostics;
        found.retain(|diagnostic| diagnostic.location.file() == name);
        Ok(found)
    }
}

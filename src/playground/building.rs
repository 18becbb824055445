//! `build`, into a zip archive.

use std::path::Path;

use serde::Serialize;

use super::findings::Finding;
use super::{Playground, Reply, packing};
use crate::build::{self, Request};
use crate::diagnostic::Severity;
use crate::error::Error;
use crate::report;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Built {
    game: &'static str,
    /// The one folder in the archive, if there is an archive.
    folder: Option<String>,
    is_identical: bool,
    /// Whether the game would load the nearest thing.
    is_playable: bool,
    obstacles: Vec<Finding>,
    report: String,
}

impl Playground {
    pub(super) fn build(&mut self, onto: Option<&str>, approximate: bool) -> Result<Reply, Error> {
        let loaded = self.loaded()?;
        let name = &loaded.stack.layers[loaded.stack.layers.len() - 1].name;
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let folder = name.replace(|letter| !is_plain(letter), "_");
        let (ruleset, mods) = self.subject.stack();
        let (onto, out) = (onto.map(Path::new), Path::new(&folder));
        let request = Request { ruleset: &ruleset, mods: &mods, onto, out };
        let draft = build::draft(&request, &self.subject.environment(self.files()))?;
        let proof = draft.prove();
        let is_kept = proof.is_identical() || (approximate && proof.is_playable());
        let severity = if is_kept { Severity::Warning } else { Severity::Error };
        let obstacles = report::build::obstacles(&draft, &proof, severity);
        let report = report::build::report(&draft, &proof, &obstacles, is_kept.then_some(&folder));
        let files = draft.built.files.iter();
        let files =
            files.map(|(path, bytes)| (format!("{folder}/{}", path.display()), bytes.clone()));
        let zip = if is_kept { packing::pack(files.collect())? } else { Vec::new() };
        let built = Built {
            game: draft.game.format.title(),
            is_identical: proof.is_identical(),
            is_playable: proof.is_playable(),
            obstacles: Finding::all(&obstacles),
            report: report.document.to_text(),
            folder: is_kept.then_some(folder),
        };
        Ok(Reply::with_bytes(built, zip))
    }
}

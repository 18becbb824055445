//! Gathers the files of one layer: embedded, on disk, or written by an importer.

use std::path::Path;

use super::builtin::{self, Builtin};
use super::manifest;

use super::stack::StackBuilder;
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::formats::{self, Game};
use crate::source::{File, FileId};

/// A layer's files, before they are parsed.
pub struct Files {
    pub name: String,
    pub manifest: Option<FileId>,
    pub sources: Vec<FileId>,
    pub is_imported: bool,
}

impl StackBuilder {
    pub(super) fn embedded(&mut self, builtin: &Builtin) -> Files {
        let mut add = |name: &str, text: &str| {
            self.reader.sources.add(File::new(
                format!("{}{}/{name}", builtin::PREFIX, builtin.name),
                None,
                text.replace("\r\n", "\n"),
            ))
        };
        let manifest = Some(add(manifest::FILE_NAME, builtin.manifest));
        Files {
            name: builtin.name.to_owned(),
            manifest,
            sources: builtin.files.iter().map(|(name, text)| add(name, text)).collect(),
            is_imported: false,
        }
    }

    pub(super) fn on_disk(&mut self, path: &Path) -> Result<Files, Error> {
        let files = self.reader.files();
        let whole = files.canonical(path);
        let name = if files.is_folder(path) { whole.file_name() } else { whole.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        if let Some(game) = formats::detect(path, &*files) {
            return self.imported(game, path, name);
        }
        if path.file_name().is_some_and(|file| file == manifest::FILE_NAME) && files.is_file(path) {
            return self.on_disk(&path.with_file_name("."));
        }
        if !files.is_folder(path) {
            let sources = vec![self.reader.read(path)?];
            return Ok(Files { name, manifest: None, sources, is_imported: false });
        }
        let manifest_path = path.join(manifest::FILE_NAME);
        let manifest =
            files.exists(&manifest_path).then(|| self.reader.read(&manifest_path)).transpose()?;
        let paths = files.yield_files(path, &|inner| {
            manifest.is_some() && !files.exists(&inner.join(manifest::FILE_NAME))
        })?;
        if paths.is_empty() || manifest.is_none() {
            let place = self.reader.place(if manifest.is_some() { &manifest_path } else { path });
            let lacks = if manifest.is_some() { "`.yield` files" } else { "`ruleset.toml`" };
            let folder = files.shown(path);
            self.break_with(
                Finding::new(
                    Code::NothingToCheck,
                    place,
                    format!("`{folder}` is not a ruleset: it has no {lacks}"),
                )
                .note(
                    "a ruleset is a `.yield` file, a folder of them with a `ruleset.toml`, or a \
                     game's own folder",
                )
                .help(format!(
                    "if the folder holds several rulesets, name each of them: `{folder}/*`"
                )),
            );
            return Ok(Files { name, manifest, sources: vec![place.file], is_imported: false });
        }
        let sources = paths.iter().map(|path| self.reader.read(path)).collect::<Result<_, _>>()?;
        Ok(Files { name, manifest, sources, is_imported: false })
    }

    fn imported(&mut self, game: Game, path: &Path, name: String) -> Result<Files, Error> {
        let files = self.reader.files();
        let mods = self
            .game_mods
            .extract_if(.., |path| formats::detect(path, &*files) == Some(game))
            .collect::<Vec<_>>();
        self.applied.extend(mods.iter().map(|path| files.canonical(path)));
        let (text, manifest) = formats::import(game, path, &mods, &mut self.reader)?;
        Ok(Files { name, manifest: Some(manifest), sources: vec![text], is_imported: true })
    }
}

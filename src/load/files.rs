//! Gathers the files of one layer: embedded, on disk, or written by an importer.

use std::path::{Path, PathBuf};

use super::builtin::{self, Builtin};
use super::manifest;
use super::reader::{canonical, is_yield_file, shown, unreadable, yield_files};
use super::stack::Stacker;
use crate::Error;
use crate::diagnostic::{Code, Finding};
use crate::import::{self, Game};
use crate::source::{File, FileId};

/// A layer's files, before they are parsed.
pub struct Files {
    pub name: String,
    pub manifest: Option<FileId>,
    pub sources: Vec<FileId>,
    pub is_imported: bool,
}

impl Stacker<'_> {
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
        let whole = canonical(path);
        let name = if path.is_dir() { whole.file_name() } else { whole.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        if let Some(game) = import::detect(path) {
            return self.imported(game, path, name);
        }
        if path.file_name().is_some_and(|file| file == manifest::FILE_NAME) && path.is_file() {
            return self.on_disk(&path.with_file_name("."));
        }
        if !path.is_dir() {
            return Ok(Files {
                name,
                manifest: None,
                sources: vec![self.reader.read(path)?],
                is_imported: false,
            });
        }
        std::fs::read_dir(path).map_err(|source| unreadable(path, source))?;
        let manifest_path = path.join(manifest::FILE_NAME);
        let manifest =
            manifest_path.exists().then(|| self.reader.read(&manifest_path)).transpose()?;
        let mut paths = yield_files(path, &|inner| {
            manifest.is_some() && !inner.join(manifest::FILE_NAME).exists()
        })?;
        let is_new_here = |file: &&PathBuf| {
            let owner = file.ancestors().find(|folder| folder.join(manifest::FILE_NAME).is_file());
            is_yield_file(file) && !file.exists() && owner == Some(&whole)
        };
        paths.extend(self.reader.environment.unsaved.keys().filter(is_new_here).cloned());
        if paths.is_empty() || manifest.is_none() {
            let place = self.reader.place(if manifest.is_some() { &manifest_path } else { path });
            let lacks = if manifest.is_some() { "`.yield` files" } else { "`ruleset.toml`" };
            let folder = shown(path);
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
        let mods = self
            .game_mods
            .extract_if(.., |path| import::detect(path) == Some(game))
            .collect::<Vec<_>>();
        self.applied.extend(mods.iter().map(|path| canonical(path)));
        let (text, manifest) = import::import(game, path, &mods, &mut self.reader)?;
        Ok(Files { name, manifest: Some(manifest), sources: vec![text], is_imported: true })
    }
}

//! Gathers the files of one layer: embedded, a user's, or printed from a game's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builtin::{self, Builtin};
use super::companions::{self, Companion, Contents, format_of};
use super::manifest;
use super::stack::StackBuilder;
use crate::diagnostic::{Advice, Code, Finding};
use crate::error::Error;
use crate::files::FileSystem;
use crate::formats::tree::Tree;
use crate::formats::{Base, Format};
use crate::model::Bindings;
use crate::objects::{Amended, Objects};
use crate::source::{File, FileId, Span};

/// A layer's files, before they are parsed.
pub struct Files {
    pub name: String,
    pub manifest: Option<FileId>,
    pub sources: Vec<FileId>,
    pub imported: Option<Imported>,
    pub companions: Vec<Companion>,
}

/// What a layer was printed from.
#[derive(Clone, Debug)]
pub struct Imported {
    pub format: &'static Format,
    pub rules: PathBuf,
    /// The game's own mods that were merged in, in order.
    pub mods: Vec<PathBuf>,
    /// The one among them that was named as the base of what stands on it.
    pub extended: Option<PathBuf>,
    pub assumed_version: Option<&'static str>,
    /// What the game calls it.
    pub title: Option<String>,
    /// What a verdict on the files must say besides.
    pub reservations: Vec<String>,
    /// Why it has objects and no tile rules.
    pub without_rules: Option<Finding>,
    pub text: FileId,
    /// How many of the layer's declarations, from the first, are in that text.
    pub declarations: usize,
    pub manifest: Option<FileId>,
    /// The place for what is wrong with the files as a whole.
    pub whole: Span,
    pub bindings: Arc<Bindings>,
    /// Where checking the whole ruleset read more files than the tile rules did.
    pub all_objects: Option<Arc<Objects>>,
    /// Set if `.yield` mods have changed its objects.
    pub amended: Option<Arc<Amended>>,
}

impl Imported {
    /// The members that `.yield` mods add and the game has no objects for, each with the reason.
    pub fn unmade(&self) -> &[(Span, Finding)] {
        self.amended.as_ref().map_or(&[], |amended| &amended.unmade)
    }

    pub fn objects(&self) -> Option<&Objects> {
        self.all_objects.as_deref().or(self.bindings.objects.as_deref())
    }
}

/// The format of a path, if it is one whose mods the game merges into its rules.
pub(super) fn merging_format(path: &Path, files: &dyn FileSystem) -> Option<&'static Format> {
    format_of(path, files).filter(|format| !format.reader.extends_builtin())
}

impl Files {
    fn single(name: String, file: FileId) -> Self {
        Files { name, manifest: None, sources: vec![file], imported: None, companions: Vec::new() }
    }
}

impl StackBuilder {
    fn add_text(&mut self, name: String, text: &str) -> FileId {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        self.reader.sources.add(File::new(name, None, text))
    }

    pub(super) fn given_text(&mut self, name: &str, text: &str) -> Files {
        Files::single(name.to_owned(), self.add_text(name.to_owned(), text))
    }

    pub(super) fn embedded(&mut self, builtin: &Builtin) -> Files {
        self.reader.sources.elsewhere = builtin.later_edition(&self.reader.environment);
        let mut add = |name: &str, text: &str| {
            self.add_text(format!("{}{}/{name}", builtin::PREFIX, builtin.name), text)
        };
        Files {
            name: builtin.name.to_owned(),
            manifest: Some(add(manifest::FILE_NAME, builtin.manifest)),
            sources: builtin.files.iter().map(|(name, text)| add(name, text)).collect(),
            imported: None,
            companions: Vec::new(),
        }
    }

    pub(super) fn at_path(&mut self, path: &Path) -> Result<Files, Error> {
        let files = self.reader.files();
        if let Some(format) = format_of(path, &*files) {
            return self.imported(format, path);
        }
        if files.is_folder(path) {
            return self.folder(path);
        }
        if path.file_name().is_some_and(|file| file == manifest::FILE_NAME) && files.is_file(path) {
            return self.at_path(&path.with_file_name("."));
        }
        let name = files.canonical(path).file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Files::single(name, self.reader.read(path)?))
    }

    fn folder(&mut self, path: &Path) -> Result<Files, Error> {
        let files = self.reader.files();
        let (name, manifest_path) = (files.name_of(path), path.join(manifest::FILE_NAME));
        let manifest =
            files.exists(&manifest_path).then(|| self.reader.read(&manifest_path)).transpose()?;
        let Contents { sources: paths, companions } = match manifest {
            Some(_) => companions::of_ruleset(path, &*files)?,
            None => Contents::default(),
        };
        if !paths.is_empty() {
            let sources = paths.iter().map(|path| self.reader.read(path));
            return Ok(Files {
                name,
                manifest,
                sources: sources.collect::<Result<_, _>>()?,
                imported: None,
                companions,
            });
        }
        let place = self.reader.place(if manifest.is_some() { &manifest_path } else { path });
        let lacks = if manifest.is_some() { "`.yield` files" } else { "`ruleset.toml`" };
        let folder = files.shown(path);
        let message = format!("`{folder}` is not a ruleset: it has no {lacks}");
        self.break_with(
            Finding::new(Code::NothingToCheck, place, message)
                .note(
                    "a ruleset is a `.yield` file, a folder of them with a `ruleset.toml`, or a \
                     game's own folder",
                )
                .help(Advice {
                    command_line: format!(
                        "if the folder holds several rulesets, name each of them: `{folder}/*`"
                    ),
                    playground: "name one of the rulesets in it",
                }),
        );
        Ok(Files { manifest, ..Files::single(name, place.file) })
    }

    fn imported(&mut self, format: &'static Format, path: &Path) -> Result<Files, Error> {
        let files = self.reader.files();
        let is_for_this = |other: &mut PathBuf| {
            merging_format(other, &*files).is_some_and(|other| other.title == format.title)
        };
        let stacked: Vec<PathBuf> = self.game_mods.extract_if(.., is_for_this).collect();
        self.applied.extend(stacked.iter().map(|path| files.canonical(path)));
        let named = std::iter::once(path).chain(stacked.iter().map(PathBuf::as_path));
        let names: Vec<String> = named.map(|path| format.reader.name(path, &*files)).collect();

        // As with mods of ours, a base is not held to its tests once a mod is on it.
        let own = if stacked.is_empty() { vec![path.to_owned()] } else { stacked.clone() };
        let whole = self.reader.place(path);
        let (mut rules, mut mods, mut is_found) = (path.to_owned(), Vec::new(), true);
        match format.reader.base(path, &self.reader.environment) {
            Base::None => {}
            Base::Found { rules: base, mods: earlier } => {
                mods = earlier;
                mods.push(std::mem::replace(&mut rules, base));
            }
            Base::Missing { message, help } => {
                self.break_with(Finding::new(Code::GameFile, whole, message).help(help));
                is_found = false;
            }
        }
        let extended = mods.last().cloned();
        mods.extend(stacked);
        let tree = if is_found {
            format.reader.read(&rules, &mods, whole, &mut self.reader)?
        } else {
            Tree::empty()
        };
        let (engine, assumed_version, title) =
            (tree.engine(), tree.assumed_version, tree.title.clone());
        let (reservations, without_rules) = (tree.reservations.clone(), tree.without_rules.clone());
        let (printed, bindings) = tree.print(format!("{} (imported)", files.shown(path)), whole);
        let (text, bindings) = (self.reader.sources.add(printed), Arc::new(bindings));
        let manifest = engine.map(|it| self.add_text(manifest::FILE_NAME.to_owned(), it.manifest));
        let imported = Some(Imported {
            format,
            rules,
            mods,
            extended,
            assumed_version,
            title,
            reservations,
            without_rules,
            text,
            declarations: 0,
            manifest,
            whole,
            bindings,
            all_objects: None,
            amended: None,
        });
        let (mut sources, mut manifest, mut companions) = (vec![text], None, Vec::new());
        let own: Vec<PathBuf> = own.iter().map(|it| format.reader.folder(it, &*files)).collect();
        for folder in own.iter().filter(|folder| files.is_folder(folder)) {
            let contents = companions::of_game(folder, &*files)?;
            companions.extend(contents.companions);
            for test in contents.sources {
                sources.push(self.reader.read(&test)?);
            }
            if files.is_file(&folder.join(manifest::FILE_NAME)) {
                manifest = Some(self.reader.read(&folder.join(manifest::FILE_NAME))?);
            }
        }
        Ok(Files { name: names.join(" + "), manifest, sources, imported, companions })
    }
}

//! Finds a ruleset, its bases and its mods, and parses them into a stack of layers.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::builtin::{self, builtin, builtin_names};
use super::files::Files;
use super::manifest::{self, Manifest};
use super::origin::{Origin, offer_builtin};
use crate::diagnostic::{Code, Finding, Findings, closest};
use crate::error::Error;
use crate::files::{Environment, Reader};
use crate::formats::{self, Game};
use crate::layering::Layer;
use crate::source::{File, FileId, Sources, Span};
use crate::syntax::ast::{Declaration, Name};
use crate::{limits, syntax};

/// What is known about a layer besides its declarations.
#[derive(Debug)]
pub struct Details {
    pub origin: Origin,
    pub manifest: Manifest,
    /// Its `extends` line, or else its start.
    pub anchor: Span,
    /// Whether the user named it to be checked, not only as a base.
    pub is_own: bool,
    /// The text that an importer wrote for it, and its manifest's.
    pub imported: Option<(FileId, FileId)>,
    /// The arguments that load the stack up to this layer.
    pub arguments: Vec<String>,
}

#[derive(Debug)]
pub struct Stack {
    pub sources: Sources,
    pub layers: Vec<Layer>,
    pub details: Vec<Details>,
    /// The files whose warnings the user can act on.
    pub own_files: FxHashSet<FileId>,
    /// Mistakes found while reading, and whether they leave too little to type-check.
    pub findings: Findings,
    pub is_broken: bool,
}

pub struct StackBuilder {
    pub reader: Reader,
    layers: Vec<Layer>,
    details: Vec<Details>,
    /// Mods in a game's own format. They apply to the game's folder, before it is imported.
    pub game_mods: Vec<PathBuf>,
    /// Those that have been applied, by canonical path.
    pub applied: Vec<PathBuf>,
    /// The layers being loaded, each waiting for its base.
    waiting: Vec<(Origin, String)>,
    is_broken: bool,
}

pub fn load(ruleset: &Origin, mods: &[Origin], environment: &Environment) -> Result<Stack, Error> {
    let files = &*environment.files;
    let game_folder = |origin: &Origin| {
        if let Origin::Path(path) = origin {
            formats::detect(path, files).map(|_| path.clone())
        } else {
            None
        }
    };
    let reader = Reader::new(environment.clone());
    let game_mods: Vec<PathBuf> = mods.iter().filter_map(game_folder).collect();
    let mut builder = StackBuilder {
        reader,
        layers: Vec::new(),
        details: Vec::new(),
        game_mods: game_mods.clone(),
        applied: Vec::new(),
        waiting: Vec::new(),
        is_broken: false,
    };

    let mut arguments = vec![ruleset.argument(files)];
    arguments.extend(game_mods.iter().flat_map(|path| ["--mod".to_owned(), files.shown(path)]));
    let top = builder.add(ruleset, Role::Base)?.unwrap_or(0);
    let mut own_folders: Vec<PathBuf> =
        game_mods.iter().map(|path| files.canonical(path)).collect();
    let is_own = mods.is_empty()
        || top > 0
        || game_folder(ruleset).is_some_and(|path| formats::is_mod(&path, files));
    own_folders.extend(game_folder(ruleset).filter(|_| is_own).map(|path| files.canonical(&path)));
    builder.details[top].is_own = is_own;
    builder.details[0].is_own |= !game_mods.is_empty();
    builder.details[top].arguments.clone_from(&arguments);
    for origin in mods.iter().filter(|origin| game_folder(origin).is_none()) {
        if builder.position(origin).is_some() {
            return Err(Error::Usage(format!(
                "`{}` is already in the stack",
                origin.argument(files)
            )));
        }
        arguments.extend(["--mod".to_owned(), origin.argument(files)]);
        let layer = builder.add(origin, Role::Mod)?.unwrap_or(0);
        builder.details[layer].is_own = true;
        builder.details[layer].arguments.clone_from(&arguments);
    }
    if let Some(unused) = builder.game_mods.first().filter(|_| !builder.is_broken) {
        return Err(Error::Usage(format!(
            "`{}` is in {title}'s own format, so it can only go directly on a {title} folder",
            files.shown(unused),
            title = formats::detect(unused, files).map_or("a game", Game::title),
        )));
    }

    let StackBuilder {
        reader: Reader { sources, findings, .. }, layers, details, is_broken, ..
    } = builder;
    let own_layers = layers
        .iter()
        .zip(&details)
        .filter(|(_, details)| details.is_own && details.imported.is_none());
    let in_own_folder = sources.iter().filter(|(_, file)| {
        file.path.as_ref().is_some_and(|path| own_folders.iter().any(|own| path.starts_with(own)))
    });
    let own_files = own_layers
        .flat_map(|(layer, _)| layer.files.iter().copied())
        .chain(in_own_folder.map(|(id, _)| id))
        .collect();
    Ok(Stack { sources, layers, details, own_files, findings, is_broken })
}

/// What a layer is loaded as. Without an `extends`, a base stands alone and a mod fits any base.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Base,
    Mod,
}

impl StackBuilder {
    fn position(&self, origin: &Origin) -> Option<usize> {
        let files = &*self.reader.files();
        self.details.iter().position(|details| details.origin.is_same(origin, files))
    }

    pub fn break_with(&mut self, finding: Finding) {
        self.reader.findings.push(finding);
        self.is_broken = true;
    }

    /// Adds a layer after its bases, and gives its place in the stack. `None` if it is the base of
    /// a mod, and the stack already stands on another.
    fn add(&mut self, origin: &Origin, role: Role) -> Result<Option<usize>, Error> {
        let argument = origin.argument(&*self.reader.files());
        let errors_before = self.reader.findings.iter().len();
        let files = match origin {
            Origin::Builtin(name) => self.embedded(builtin(name).unwrap_or(&builtin::BUILTINS[0])),
            Origin::Path(path) => self.on_disk(path)?,
            Origin::Text { name, text } => {
                let file = self.reader.sources.add(File::new(
                    name,
                    None,
                    text.replace("\r\n", "\n").trim_start_matches('\u{feff}').to_owned(),
                ));
                Files {
                    name: name.clone(),
                    manifest: None,
                    sources: vec![file],
                    is_imported: false,
                }
            }
        };
        let Reader { sources, findings, .. } = &mut self.reader;
        self.is_broken |= findings
            .iter()
            .skip(errors_before)
            .any(|finding| finding.severity == crate::diagnostic::Severity::Error);
        let manifest = files
            .manifest
            .map(|file| manifest::parse(file, &sources.file(file).text, findings))
            .unwrap_or_default();
        let declarations: Vec<Declaration> = files
            .sources
            .iter()
            .flat_map(|file| syntax::parse(*file, &sources.file(*file).text, findings))
            .collect();
        let may_have_lost_base = |declaration: &Declaration| {
            let Declaration::Bad(words) = declaration else { return false };
            words
                .first()
                .is_some_and(|word| word == "extends" || closest(word, ["extends"]).is_some())
        };
        self.is_broken |= declarations.iter().any(may_have_lost_base)
            || findings.iter().any(|finding| finding.code == Code::OverLimit);
        let mut anchor = Span::new(files.sources[0], 0..0);
        if declarations.is_empty() && !findings.has_errors() {
            let finding = Finding::new(
                Code::NothingToCheck,
                anchor,
                format!("`{argument}` declares nothing"),
            );
            self.break_with(
                finding.help("write rules in a `.yield` file; `yieldc new NAME` starts a mod"),
            );
        }

        let name = manifest.name.clone().unwrap_or(files.name);
        let mut bases = declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Extends { base, is_path, mods } => Some((base, *is_path, mods)),
            _ => None,
        });
        let mut ancestors = Vec::new();
        if let Some((base, is_path, mods)) = bases.next() {
            anchor = base.span;
            let differs = |(other, _, more): &(&Name, bool, &Vec<Name>)| {
                other.text != base.text
                    || !(more.is_empty()
                        || more.iter().map(|one| &one.text).eq(mods.iter().map(|one| &one.text)))
            };
            for (other, ..) in bases.filter(differs) {
                let finding = Finding::new(Code::BadExtends, other.span, "a mod has one base")
                    .also(base.span, "the first");
                self.break_with(
                    finding
                        .help("keep one `extends`, and list other mods after it: `with \"PATH\"`"),
                );
            }
            self.waiting.push((origin.clone(), name.clone()));
            let parents = self.parents(base, is_path, mods)?;
            self.waiting.pop();
            for parent in parents {
                ancestors.extend(self.layers[parent].ancestors.iter().copied().chain([parent]));
            }
        } else if !self.layers.is_empty() && role == Role::Base {
            // A copy of the base that keeps its name will do.
            return Ok((self.layers[0].name == name).then_some(0));
        }
        if self.layers.len() + self.waiting.len() >= limits::LAYERS {
            self.break_with(Finding::over_limit(
                anchor,
                "too many rulesets are stacked",
                limits::LAYERS,
            ));
        }
        let imported = files
            .manifest
            .filter(|_| files.is_imported)
            .map(|manifest| (files.sources[0], manifest));
        self.layers.push(Layer {
            name,
            files: files.sources.into_iter().chain(files.manifest).collect(),
            declarations,
            ancestors,
        });
        self.details.push(Details {
            origin: origin.clone(),
            manifest,
            anchor,
            is_own: false,
            imported,
            arguments: vec![argument],
        });
        Ok(Some(self.layers.len() - 1))
    }

    /// The path that an `extends` gives, which starts from the folder of its file.
    fn path_of(&self, written: &Name) -> PathBuf {
        let file = self.reader.sources.file(written.span.file);
        let folder =
            file.path.as_ref().and(Path::new(&file.name).parent()).unwrap_or(Path::new(""));
        folder.join(written.text.replace('\\', "/"))
    }

    /// The layers that an `extends` names: its base, and the mods after `with`.
    fn parents(&mut self, base: &Name, is_path: bool, mods: &[Name]) -> Result<Vec<usize>, Error> {
        let files = &*self.reader.files();
        let (for_game, others): (Vec<&Name>, Vec<&Name>) =
            mods.iter().partition(|one| formats::detect(&self.path_of(one), files).is_some());
        let game_mods: Vec<PathBuf> = for_game
            .iter()
            .map(|one| self.path_of(one))
            .filter(|path| !self.applied.contains(&files.canonical(path)))
            .collect();
        self.game_mods.splice(0..0, game_mods);
        let mut parents = Vec::from_iter(self.parent(base, is_path, Role::Base)?);
        for one in others {
            parents.extend(self.parent(one, true, Role::Mod)?);
        }
        Ok(parents)
    }

    /// Finds one of them, loading it if it is not in the stack yet.
    fn parent(&mut self, base: &Name, is_path: bool, role: Role) -> Result<Option<usize>, Error> {
        let error = |message: String| Finding::new(Code::BadExtends, base.span, message);
        let (path, files) = (self.path_of(base), &*self.reader.files());
        let finding = match builtin(&base.text)
            .filter(|_| !is_path)
            .map(|builtin| Origin::Builtin(builtin.name))
        {
            None if !is_path => error(format!("no built-in ruleset is called `{base}`"))
                .suggest(&base.text, builtin_names())
                .or_help(format!("a path goes in double quotes; {}", offer_builtin(""))),
            None if base.text.is_empty() || !files.exists(&path) => {
                let finding = error(format!("there is no file or folder `{}`", files.shown(&path)));
                match builtin(&base.text) {
                    Some(_) => finding
                        .help("a built-in ruleset's name has no quotes")
                        .fix(base.span, &base.text),
                    None => finding.help("the path starts from the folder of this file"),
                }
            }
            origin => {
                let origin = origin.unwrap_or(Origin::Path(path));
                if let Some(start) =
                    self.waiting.iter().position(|(other, _)| other.is_same(&origin, files))
                {
                    let circle = self.waiting[start..].iter().chain([&self.waiting[start]]);
                    let names: Vec<&str> = circle.map(|(_, name)| name.as_str()).collect();
                    error(format!("these extend each other in a circle: {}", names.join(" -> ")))
                        .help("one of them must extend something else, or nothing")
                } else if self.waiting.len() >= limits::LAYERS {
                    Finding::over_limit(base.span, "too many rulesets are stacked", limits::LAYERS)
                } else {
                    match self
                        .position(&origin)
                        .map_or_else(|| self.add(&origin, role), |layer| Ok(Some(layer)))?
                    {
                        None => error(format!(
                            "this mod is for `{base}`, but it is stacked on `{}`",
                            self.layers[0].name
                        ))
                        .help(
                            "name its base as the ruleset, or remove this line to use the mod on \
                             any base",
                        ),
                        layer => return Ok(layer),
                    }
                }
            }
        };
        self.break_with(finding);
        Ok(None)
    }
}

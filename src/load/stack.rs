//! Finds a ruleset, its bases and its mods, and parses them into a stack of layers.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::amend::Edition;
use super::builtin::{self, builtin};
use super::companions::Companion;
use super::files::{Files, Imported, merging_format};
use super::manifest::{self, Manifest};
use super::origin::Origin;
use super::unlisted;
use crate::diagnostic::{Advice, Code, Finding, Findings, closest};
use crate::error::Error;
use crate::files::{Environment, Reader};
use crate::layering::Layer;
use crate::source::{FileId, Name, Sources, Span};
use crate::syntax::ast::Declaration;
use crate::{limits, syntax};

/// What is known about a layer besides its declarations.
#[derive(Clone, Debug)]
pub struct Details {
    pub origin: Origin,
    pub manifest: Manifest,
    /// Its `extends` line, or else its start.
    pub anchor: Span,
    /// Whether the user named it to be checked, not only as a base.
    pub is_own: bool,
    pub imported: Option<Imported>,
    pub companions: Vec<Companion>,
    /// The arguments that load the stack up to this layer.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Stack {
    pub environment: Environment,
    pub sources: Sources,
    pub layers: Vec<Layer>,
    pub details: Vec<Details>,
    /// The files whose warnings the user can act on.
    pub own_files: FxHashSet<FileId>,
    /// The games' folders that the user named to be checked.
    pub(super) own_paths: Vec<PathBuf>,
    /// Mistakes found while reading, and whether they leave too little to type-check.
    pub findings: Findings,
    pub is_broken: bool,
    /// Whether compiling leaves out the proof that `whole` rules are, which can take seconds.
    pub defers_proofs: bool,
    /// Whether the games' files that no tile depends on have been read and checked.
    pub is_whole: bool,
    /// Whether the mods' changes to a game's objects have been made, and the base before each mod's.
    pub(super) is_amended: bool,
    pub(super) editions: Vec<Edition>,
}

pub struct StackBuilder {
    pub reader: Reader,
    pub layers: Vec<Layer>,
    details: Vec<Details>,
    /// Mods in a game's own format. They apply to the game's folder, before it is imported.
    pub game_mods: Vec<PathBuf>,
    /// Those that have been applied, by canonical path.
    pub applied: Vec<PathBuf>,
    /// The layers being loaded, each waiting for its base.
    pub waiting: Vec<(Origin, String)>,
    /// Bases that are not to be loaded, each with the layer that takes its place.
    stand_ins: Vec<(Origin, usize)>,
    is_broken: bool,
}

/// `ruleset` stands in for any of `replaced` that a mod extends.
pub fn load(
    ruleset: &Origin,
    mods: &[Origin],
    replaced: &[Origin],
    environment: &Environment,
) -> Result<Stack, Error> {
    let mut stack = read(ruleset, mods, replaced, environment)?;
    let more = unlisted::used_by_mods(&stack);
    if !more.is_empty() {
        let mut environment = environment.clone();
        environment.wanted_members.extend(more);
        stack = read(ruleset, mods, replaced, &environment)?;
    }
    unlisted::drop_additions(&mut stack);
    unlisted::refuse_taken_names(&mut stack);
    Ok(stack)
}

fn read(
    ruleset: &Origin,
    mods: &[Origin],
    replaced: &[Origin],
    environment: &Environment,
) -> Result<Stack, Error> {
    let files = &*environment.files;
    let merged_path = |origin: &Origin| match origin {
        Origin::Path(path) if merging_format(path, files).is_some() => Some(path.clone()),
        _ => None,
    };
    let game_mods: Vec<PathBuf> = mods.iter().filter_map(merged_path).collect();
    let mut builder = StackBuilder {
        reader: Reader::new(environment.clone()),
        layers: Vec::new(),
        details: Vec::new(),
        game_mods: game_mods.clone(),
        applied: Vec::new(),
        waiting: Vec::new(),
        stand_ins: Vec::new(),
        is_broken: false,
    };
    let mut arguments = vec![ruleset.argument(files)];
    for origin in mods.iter().filter(|origin| merged_path(origin).is_some()) {
        arguments.extend(["--mod".to_owned(), origin.argument(files)]);
    }
    let top = builder.add(ruleset, Role::Base)?.unwrap_or(0);
    builder.stand_ins = replaced.iter().map(|origin| (origin.clone(), top)).collect();
    let imported = builder.details[top].imported.as_ref();
    let is_game_mod =
        imported.is_some_and(|imported| merged_path(ruleset) != Some(imported.rules.clone()));
    let is_own = mods.is_empty() || top > 0 || is_game_mod;
    let mut own_paths = game_mods.clone();
    own_paths.extend(merged_path(ruleset).filter(|_| is_own));
    for path in &mut own_paths {
        *path =
            merging_format(path, files).map_or(path.clone(), |it| it.reader.folder(path, files));
    }
    builder.details[top].is_own = is_own;
    builder.details[0].is_own |= !game_mods.is_empty();
    builder.details[top].arguments.clone_from(&arguments);
    for origin in mods.iter().filter(|origin| merged_path(origin).is_none()) {
        let argument = origin.argument(files);
        if builder.position(origin).is_some() {
            return Err(Error::Usage(format!("`{argument}` is already in the stack")));
        }
        arguments.extend(["--mod".to_owned(), argument]);
        let layer = builder.add(origin, Role::Mod)?.unwrap_or(0);
        builder.details[layer].is_own = true;
        builder.details[layer].arguments.clone_from(&arguments);
    }
    if let Some(unused) = builder.game_mods.first()
        && !builder.is_broken
    {
        return Err(Error::Usage(format!(
            "`{}` is in {title}'s own format, so it can only go directly on a {title} folder",
            files.shown(unused),
            title = merging_format(unused, files).map_or("a game", |format| format.title),
        )));
    }
    let without_rules =
        builder.details.iter().find_map(|it| it.imported.as_ref()?.without_rules.clone());
    if let Some(reason) = without_rules
        && builder.layers.iter().any(|layer| !layer.declarations.is_empty())
    {
        builder.break_with(reason);
    }
    let StackBuilder {
        reader: Reader { sources, findings, .. }, layers, details, is_broken, ..
    } = builder;
    let environment = environment.clone();
    let mut stack = Stack {
        environment,
        sources,
        layers,
        details,
        own_files: FxHashSet::default(),
        own_paths,
        findings,
        is_broken,
        defers_proofs: false,
        is_whole: false,
        is_amended: false,
        editions: Vec::new(),
    };
    stack.find_own_files();
    Ok(stack)
}

/// The canonical paths that rulesets were found at, or looked for in.
fn roots(layers: &[Details], environment: &Environment) -> Vec<PathBuf> {
    let mut paths = environment.data_path.clone();
    for layer in layers {
        if let Origin::Path(path) = &layer.origin {
            paths.push(path.clone());
        }
        if let Some(imported) = &layer.imported {
            let games = [&imported.rules].into_iter().chain(&imported.mods);
            paths.extend(games.map(|it| imported.format.reader.folder(it, &*environment.files)));
        }
    }
    paths.iter().map(|path| environment.files.canonical(path)).collect()
}

impl Stack {
    /// Finds the files of the user's own layers, and the game's files in the user's own folders.
    pub(super) fn find_own_files(&mut self) {
        let (mut own, mut paths) = (FxHashSet::default(), self.own_paths.clone());
        for (layer, details) in self.layers.iter().zip(&self.details) {
            match &details.imported {
                _ if !details.is_own => {}
                Some(imported) if imported.format.reader.extends_builtin() => {
                    paths.push(imported.rules.clone());
                }
                Some(_) => {}
                None => own.extend(&layer.files),
            }
        }
        let files = &*self.environment.files;
        let own_roots: Vec<PathBuf> = paths.iter().map(|path| files.canonical(path)).collect();
        // A base may be kept inside the mod's folder, so the innermost root decides.
        let roots = roots(&self.details, &self.environment);
        let is_own_root = |folder: &Path| {
            let is_own = own_roots.iter().any(|root| root == folder);
            (is_own || roots.iter().any(|root| root == folder)).then_some(is_own)
        };
        for (id, file) in self.sources.iter() {
            let Some(path) = &file.path else { continue };
            let by_link = || files.route(Path::new(&file.name)).find_map(|it| is_own_root(&it));
            if path.ancestors().find_map(is_own_root).or_else(by_link) == Some(true) {
                own.insert(id);
            }
        }
        self.own_files = own;
    }

    #[cfg(feature = "cli")]
    pub fn roots(&self) -> Vec<PathBuf> {
        roots(&self.details, &self.environment)
    }
}

/// What a layer is loaded as. Without an `extends`, a base stands alone and a mod fits any base.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Base,
    Mod,
}

impl StackBuilder {
    pub fn position(&self, origin: &Origin) -> Option<usize> {
        let files = &*self.reader.files();
        let stand_in = self.stand_ins.iter().find(|(replaced, _)| replaced.is_same(origin, files));
        let loaded =
            || self.details.iter().position(|details| details.origin.is_same(origin, files));
        stand_in.map(|(_, layer)| *layer).or_else(loaded)
    }

    pub fn break_with(&mut self, finding: Finding) {
        self.reader.findings.push(finding);
        self.is_broken = true;
    }

    fn parse(&mut self, files: &mut Files) -> (Manifest, Vec<Declaration>) {
        let Reader { sources, findings, .. } = &mut self.reader;
        let mut read = |file: FileId| manifest::parse(file, &sources.file(file).text, findings);
        let mut manifest = files.manifest.map(&mut read).unwrap_or_default();
        if let Some(engine) = files.imported.as_ref().and_then(|imported| imported.manifest) {
            manifest.rest_on(read(engine));
        }
        let games_title = files.imported.as_ref().and_then(|imported| imported.title.clone());
        manifest.page.title = manifest.page.title.take().or(games_title);
        let mut declarations = Vec::new();
        for file in &files.sources {
            declarations.extend(syntax::parse(*file, &sources.file(*file).text, findings));
            if let Some(imported) = files.imported.as_mut().filter(|it| it.text == *file) {
                imported.declarations = declarations.len();
            }
        }
        if files.imported.is_some() {
            declarations.retain(|declaration| !super::companions::is_own_base(declaration));
        }
        let may_have_lost_base = |declaration: &Declaration| {
            let Declaration::Bad(words) = declaration else { return false };
            words
                .first()
                .is_some_and(|word| word == "extends" || closest(word, ["extends"]).is_some())
        };
        self.is_broken |= declarations.iter().any(may_have_lost_base)
            || findings.iter().any(|finding| finding.code == Code::OverLimit && finding.is_fatal());
        (manifest, declarations)
    }

    /// A layer's `extends`. Several files may repeat it, but not contradict it.
    fn extends<'d>(&mut self, declarations: &'d [Declaration]) -> Option<Extends<'d>> {
        let mut lines = declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Extends { base, is_path, mods } => {
                Some(Extends { base, is_path: *is_path, mods })
            }
            _ => None,
        });
        let first = lines.next()?;
        let texts = |names: &'d [Name]| names.iter().map(|name| &name.text);
        for other in lines {
            let has_same_mods = other.mods.is_empty() || texts(other.mods).eq(texts(first.mods));
            if other.base.text != first.base.text || !has_same_mods {
                let finding = Finding::new(Code::BadExtends, other.base.span, "a mod has one base")
                    .also(first.base.span, "the first")
                    .help("keep one `extends`, and list other mods after it: `with \"PATH\"`");
                self.break_with(finding);
            }
        }
        Some(first)
    }

    /// Adds a layer after its bases, and gives its place in the stack. `None` if it is the base of
    /// a mod, and the stack already stands on another.
    pub fn add(&mut self, origin: &Origin, role: Role) -> Result<Option<usize>, Error> {
        let argument = origin.argument(&*self.reader.files());
        // A reader gives up after an error, which must not be one in the mod that extends it.
        let earlier = std::mem::take(&mut self.reader.findings);
        let files = match origin {
            Origin::Builtin(name) => {
                Ok(self.embedded(builtin(name).unwrap_or(&builtin::BUILTINS[0])))
            }
            Origin::Path(path) => self.at_path(path),
            Origin::Text { name, text } => Ok(self.given_text(name, text)),
        };
        let own = std::mem::replace(&mut self.reader.findings, earlier);
        self.is_broken |= own.iter().any(Finding::is_fatal);
        self.reader.findings.extend(own);
        let mut files = files?;
        let (manifest, declarations) = self.parse(&mut files);
        let mut anchor = Span::new(files.sources[0], 0..0);
        let has_only_objects = files.imported.as_ref().is_some_and(|it| it.without_rules.is_some());
        if declarations.is_empty() && !has_only_objects && !self.reader.findings.has_errors() {
            let message = format!("`{argument}` declares nothing");
            self.break_with(Finding::new(Code::NothingToCheck, anchor, message).help(Advice {
                command_line: "write rules in a `.yield` file; `yieldc new NAME` starts a mod",
                playground: "start a mod with a line such as `extends NAME`, or choose a game \
                             under New",
            }));
        }
        let name = manifest.name.clone().unwrap_or(files.name);
        let mut ancestors = Vec::new();
        if let Some(extends) = self.extends(&declarations) {
            anchor = extends.base.span;
            self.waiting.push((origin.clone(), name.clone()));
            let parents = self.parents(extends.base, extends.is_path, extends.mods)?;
            self.waiting.pop();
            for parent in parents {
                ancestors.extend(self.layers[parent].ancestors.iter().copied().chain([parent]));
            }
        } else if !self.layers.is_empty() && role == Role::Base {
            // A copy of the base that keeps its name will do.
            return Ok((self.layers[0].name == name).then_some(0));
        }
        if self.layers.len() + self.waiting.len() >= limits::LAYERS {
            let what = "too many rulesets are stacked";
            self.break_with(Finding::over_limit(anchor, what, limits::LAYERS));
        }
        let engine = files.imported.as_ref().and_then(|imported| imported.manifest);
        self.layers.push(Layer {
            name,
            files: files.sources.iter().copied().chain(files.manifest).chain(engine).collect(),
            declarations,
            ancestors,
            remainder: None,
        });
        self.details.push(Details {
            origin: origin.clone(),
            manifest,
            anchor,
            is_own: false,
            imported: files.imported,
            companions: files.companions,
            arguments: vec![argument],
        });
        Ok(Some(self.layers.len() - 1))
    }
}

struct Extends<'d> {
    base: &'d Name,
    is_path: bool,
    mods: &'d [Name],
}

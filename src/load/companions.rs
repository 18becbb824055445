//! Sorts out what shares a folder: a game's files, their tests, mods of ours and other rulesets.

use std::path::{Path, PathBuf};

use super::manifest;
use crate::diagnostic::Findings;
use crate::error::Error;
use crate::files::FileSystem;
use crate::formats::{self, Format};
use crate::layering::{self, Layer};
use crate::source::{File, Sources};
use crate::syntax::ast::{Declaration, Definition};
use crate::{syntax, typecheck};

/// Something in a layer's folder that is not part of the layer.
#[derive(Clone, Debug, PartialEq)]
pub enum Companion {
    /// A `.yield` mod that is kept among a game's files.
    Mod { path: PathBuf, has_base: bool },
    /// A game's files, which are read only once these files of ours are out of the way.
    GameFiles { behind: Vec<PathBuf> },
    /// A folder that is a ruleset of its own.
    Ruleset(PathBuf),
}

/// The `.yield` files that make up a layer, and the rest of what its folder holds.
#[derive(Default)]
pub(super) struct Contents {
    pub sources: Vec<PathBuf>,
    pub companions: Vec<Companion>,
}

/// `extends "."` only says what the tests are of.
pub(super) fn is_own_base(declaration: &Declaration) -> bool {
    base_path(declaration).is_some_and(|path| path.trim_matches(['.', '/']).is_empty())
}

fn base_path(declaration: &Declaration) -> Option<&str> {
    match declaration {
        Declaration::Extends { base, is_path: true, mods } if mods.is_empty() => Some(&base.text),
        _ => None,
    }
}

fn is_let(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Define(Definition::Let(_)))
}

fn is_never(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Define(Definition::Never(_)))
}

fn belongs_in_tests(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Expect(_) | Declaration::Always(_) | Declaration::Bad(_))
        || is_let(declaration)
        || is_own_base(declaration)
}

/// Whether a folder inside `outer` is a game's ruleset, and not just where `outer` keeps its rules.
fn is_other_game_folder(inner: &Path, outer: &Path, files: &dyn FileSystem) -> bool {
    formats::detect(inner, files).is_some()
        && formats::detect(outer, files)
            .is_none_or(|it| it.reader.rules_folder(outer, files) != inner)
}

fn has_manifest(folder: &Path, files: &dyn FileSystem) -> bool {
    files.exists(&folder.join(manifest::FILE_NAME))
}

/// What a folder of ours holds.
pub(super) fn of_ruleset(folder: &Path, files: &dyn FileSystem) -> Result<Contents, Error> {
    let mut others: Vec<PathBuf> = Vec::new();
    let sources = files.yield_files(folder, &mut |inner| {
        let is_in_other = others.last().is_some_and(|other| inner.starts_with(other));
        let is_apart = has_manifest(inner, files);
        if !is_in_other && (is_apart || is_other_game_folder(inner, folder, files)) {
            others.push(inner.to_owned());
        }
        !is_apart
    })?;
    let mut companions: Vec<Companion> = others.into_iter().map(Companion::Ruleset).collect();
    if formats::detect(folder, files).is_some() {
        let behind = [&sources[..], &[folder.join(manifest::FILE_NAME)]].concat();
        companions.push(Companion::GameFiles { behind });
    }
    Ok(Contents { sources, companions })
}

/// The `.yield` files among a game's, and the rulesets that lie inside its folder.
struct Parsed {
    files: Vec<(PathBuf, Layer)>,
    rulesets: Vec<PathBuf>,
    sources: Sources,
}

fn parsed(folder: &Path, files: &dyn FileSystem) -> Result<Parsed, Error> {
    let (mut rulesets, mut sources) = (Vec::new(), Sources::default());
    let paths = files.yield_files(folder, &mut |inner| {
        let is_apart = has_manifest(inner, files) || is_other_game_folder(inner, folder, files);
        rulesets.extend(is_apart.then(|| inner.to_owned()));
        !is_apart
    })?;
    let parse = |path: PathBuf| {
        let file = sources.add(File::new("", None, files.peek(&path).unwrap_or_default()));
        let declarations = syntax::parse(file, &sources.file(file).text, &mut Findings::default());
        (path, Layer::new(String::new(), vec![file], declarations))
    };
    Ok(Parsed { files: paths.into_iter().map(parse).collect(), rulesets, sources })
}

/// What a game's folder holds. Its sources are the files of tests, and of the lets that they use.
/// A file with anything else would change the game's rules, so it is a mod of them.
pub(super) fn of_game(folder: &Path, files: &dyn FileSystem) -> Result<Contents, Error> {
    let Parsed { files: all, rulesets, .. } = parsed(folder, files)?;
    let has_tests = all.iter().any(|(_, Layer { declarations, .. })| {
        declarations.iter().all(|one| belongs_in_tests(one) || is_never(one))
            && (declarations.is_empty() || !declarations.iter().all(is_let))
    });
    let mut contents = Contents::default();
    for (path, Layer { declarations, .. }) in all {
        if has_tests && declarations.iter().all(belongs_in_tests) {
            contents.sources.push(path);
        } else {
            let is_base = |one: &Declaration| matches!(one, Declaration::Extends { .. });
            let has_base = declarations.iter().any(is_base);
            contents.companions.push(Companion::Mod { path, has_base });
        }
    }
    contents.companions.extend(rulesets.into_iter().map(Companion::Ruleset));
    Ok(contents)
}

/// Whether the `.yield` files of a game's folder are a ruleset by themselves.
fn stands_alone(folder: &Path, files: &dyn FileSystem) -> bool {
    let Ok(Parsed { files: all, sources, .. }) = parsed(folder, files) else { return false };
    let mut whole = Layer {
        name: String::new(),
        files: Vec::new(),
        declarations: Vec::new(),
        ancestors: Vec::new(),
        remainder: None,
    };
    for (path, file) in all {
        let is_folder =
            |base: &str| files.canonical(&path.with_file_name(base)) == files.canonical(folder);
        if file.declarations.iter().filter_map(base_path).any(is_folder) {
            return false;
        }
        whole.files.extend(file.files);
        whole.declarations.extend(file.declarations);
    }
    if !whole.declarations.iter().all(|one| belongs_in_tests(one) || is_never(one)) {
        return true;
    }
    let (has_lets, mut findings) = (whole.declarations.iter().any(is_let), Findings::default());
    typecheck::check(&layering::merge(&[&whole], &[], &mut findings), &sources, &mut findings);
    has_lets && !findings.has_errors()
}

/// The game format of a path, unless a manifest and rules of ours make it a folder of ours.
pub fn format_of(path: &Path, files: &dyn FileSystem) -> Option<&'static Format> {
    let format = formats::detect(path, files)?;
    let is_ours = files.is_file(&path.join(manifest::FILE_NAME)) && stands_alone(path, files);
    (!is_ours).then_some(format)
}

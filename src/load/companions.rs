//! Our own files in a game's folder: a manifest, and `.yield` files of tests.

use std::path::{Path, PathBuf};

use super::manifest;
use crate::diagnostic::Findings;
use crate::files::FileSystem;
use crate::formats::{self, Format};
use crate::layering::{self, Layer};
use crate::source::{File, Sources};
use crate::syntax::ast::{Declaration, Definition};
use crate::{syntax, typecheck};

/// `extends "."` only says what the tests are of.
pub(super) fn is_own_base(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Extends { base, is_path: true, mods } if mods.is_empty() && base.text.trim_matches(['.', '/']).is_empty())
}

fn is_let(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Define(Definition::Let(_)))
}

fn belongs_in_tests(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::Expect(_) | Declaration::Always(_) | Declaration::Bad(_))
        || is_let(declaration)
        || is_own_base(declaration)
}

/// The `.yield` files of a folder, each with its declarations.
fn parsed(folder: &Path, files: &dyn FileSystem, sources: &mut Sources) -> Vec<(PathBuf, Layer)> {
    let is_part = |inner: &Path| {
        !files.exists(&inner.join(manifest::FILE_NAME)) && formats::detect(inner, files).is_none()
    };
    let parse = |path: PathBuf| {
        let file = sources.add(File::new("", None, files.peek(&path).unwrap_or_default()));
        let declarations = syntax::parse(file, &sources.file(file).text, &mut Findings::default());
        (
            path,
            Layer { name: String::new(), files: vec![file], declarations, ancestors: Vec::new() },
        )
    };
    files.yield_files(folder, &is_part).unwrap_or_default().into_iter().map(parse).collect()
}

/// The files that hold only tests and the lets that they use. Any other is a mod that is kept there.
pub(super) fn test_files(folder: &Path, files: &dyn FileSystem) -> Vec<PathBuf> {
    let mut all = parsed(folder, files, &mut Sources::default());
    all.retain(|(_, file)| file.declarations.iter().all(belongs_in_tests));
    let has_tests = all.iter().any(|(_, file)| !file.declarations.iter().all(is_let));
    if has_tests { all.into_iter().map(|(path, _)| path).collect() } else { Vec::new() }
}

/// Whether the `.yield` files of a folder are a ruleset by themselves.
fn stands_alone(folder: &Path, files: &dyn FileSystem) -> bool {
    let mut sources = Sources::default();
    let mut whole = Layer {
        name: String::new(),
        files: Vec::new(),
        declarations: Vec::new(),
        ancestors: Vec::new(),
    };
    for (_, file) in parsed(folder, files, &mut sources) {
        whole.files.extend(file.files);
        whole.declarations.extend(file.declarations);
    }
    if !whole.declarations.iter().all(belongs_in_tests) {
        return true;
    }
    let (has_lets, mut findings) = (whole.declarations.iter().any(is_let), Findings::default());
    typecheck::check(&layering::merge(&[whole], &[], &mut findings), &sources, &mut findings);
    has_lets && !findings.has_errors()
}

/// The game format of a path, unless a manifest and rules of ours make it a folder of ours.
pub fn format_of(path: &Path, files: &dyn FileSystem) -> Option<&'static dyn Format> {
    let format = formats::detect(path, files)?;
    let is_ours = files.is_file(&path.join(manifest::FILE_NAME)) && stands_alone(path, files);
    (!is_ours).then_some(format)
}

//! Reads a FreeCol rule set and its mods, in Colonization's vocabulary.

mod amend;
mod check;
mod describe;
mod editing;
mod emit;
mod files;
mod import;
mod maps;

use std::path::{Path, PathBuf};

use self::files::{SCHEMA, loading, packages};
use self::import::checks;
use self::import::model::Specification;
use super::maps::{Fault, SavedGame};
use super::tree::Tree;
use super::{Base, Coverage, Format, GameReader, Read};
use crate::diagnostic::Findings;
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::objects::edits::Describer;
use crate::objects::{Checker, Log};
use crate::objects::{Choices, Objects, Version};
use crate::source::{File, Span};

pub const FORMAT: Format = Format {
    title: "FreeCol",
    coverage: Coverage {
        read: "tile yields, movement, defence and work",
        not_read: "units, combat or the rest of the ruleset",
    },
    reader: &FreeColReader,
    amender: Some(&amend::FreeColAmender),
    back_end: &emit::FreeColBackEnd,
};

#[derive(Debug)]
struct FreeColReader;

impl GameReader for FreeColReader {
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        packages::is_package(path, files)
    }

    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        packages::name(path, files)
    }

    fn installed(&self, files: &dyn FileSystem) -> Vec<PathBuf> {
        packages::installed(files)
    }

    fn shelves(&self) -> &'static [&'static str] {
        &["rules", "data/rules", "mods", "data/mods"]
    }

    fn base(&self, path: &Path, environment: &Environment) -> Base {
        packages::base(path, environment)
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let mut log = Log::new(&SCHEMA);
        let Some(objects) = loading::read(rules, mods, whole, reader, &mut log)? else {
            log.finish(&mut reader.findings);
            return Ok(Tree::empty());
        };
        Ok(tree_of(objects, whole, log, &mut reader.findings))
    }

    fn check(&self, read: &Read, reader: &mut Reader) -> Result<Option<Objects>, Error> {
        check::check(read, &mut reader.findings);
        Ok(None)
    }

    fn read_map(&self, bytes: &[u8]) -> Option<Result<Box<dyn SavedGame>, Fault>> {
        maps::read(bytes)
    }

    fn describer(&self) -> &'static dyn Describer {
        &describe::FreeColDescriber
    }

    fn translations(&self, path: &Path, _files: &dyn FileSystem) -> Option<PathBuf> {
        Some(path.to_owned())
    }

    fn art_list(&self) -> Option<&'static str> {
        Some(files::pictures::RESOURCES)
    }

    fn choices(&self, objects: Option<&Objects>, file: &File, offset: usize) -> Option<Choices> {
        editing::choices(
            objects.unwrap_or(&Objects::new(&SCHEMA, Version::default())),
            file,
            offset,
        )
    }
}

fn tree_of(objects: Objects, whole: Span, mut log: Log, findings: &mut Findings) -> Tree {
    Checker::new(&objects, &mut log).names_for_tiles();
    let specification = Specification::of(&objects, findings, &mut log);
    log.finish(findings);
    if findings.accept(specification.check_size(whole)).is_none() {
        return Tree::empty();
    }
    checks::check(&specification, findings);
    let mut tree = import::tree(&specification, whole, findings);
    tree.bindings.objects = Some(objects.into());
    tree
}

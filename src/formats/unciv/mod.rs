//! Reads the tile yields of an Unciv base ruleset and its extensions, and builds an extension.

mod amend;
mod check;
mod describe;
mod editing;
mod emit;
mod files;
mod import;
mod maps;

use std::path::{Path, PathBuf};

use self::files::SCHEMA;
use self::files::{folders, merge};
use self::import::model::{Rules, is_matched};
use self::import::tiles::Map;
use super::maps::{Fault, SavedGame};
use super::tree::Tree;
use super::{Base, Coverage, Format, GameReader, Read};
use crate::diagnostic::{Code, Finding, Findings};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::objects::edits::Describer;
use crate::objects::{Checker, Log};
use crate::objects::{Choices, Objects, Version};
use crate::source::{File, Span};

pub const FORMAT: Format = Format {
    title: "Unciv",
    coverage: Coverage {
        read: "tile yields, movement, defence and work",
        not_read: "units or the rest of the ruleset",
    },
    reader: &UncivReader,
    amender: Some(&amend::UncivAmender),
    back_end: &emit::UncivBackEnd,
};

#[derive(Debug)]
struct UncivReader;

impl GameReader for UncivReader {
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        folders::is_ruleset(path, files)
    }

    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        folders::name(path, files)
    }

    fn rules_folder(&self, path: &Path, files: &dyn FileSystem) -> PathBuf {
        folders::jsons(path, files)
    }

    fn base(&self, path: &Path, environment: &Environment) -> Base {
        folders::base(path, environment)
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let (files, rules_path) = (reader.files(), rules);
        let mut objects = merge::read(rules, mods, whole, is_matched, reader)?;
        objects.is_for_map = reader.environment.is_for_map;
        let findings = &mut reader.findings;
        // With a file missing, most names would seem to be unknown.
        if findings.has_errors() {
            return Ok(Tree::empty());
        }
        let mut tree = tree_of(objects, whole, findings);
        tree.title =
            Some(folders::title(mods.last().map_or(rules_path, PathBuf::as_path), &*files));
        Ok(tree)
    }

    fn check(&self, read: &Read, reader: &mut Reader) -> Result<Option<Objects>, Error> {
        check::check(read, reader)?;
        Ok(None)
    }

    fn read_map(&self, bytes: &[u8]) -> Option<Result<Box<dyn SavedGame>, Fault>> {
        maps::read(bytes)
    }

    fn describer(&self) -> &'static dyn Describer {
        &describe::UncivDescriber
    }

    fn translations(&self, path: &Path, files: &dyn FileSystem) -> Option<PathBuf> {
        Some(self::files::folders::jsons(path, files).join("translations"))
    }

    fn choices(&self, objects: Option<&Objects>, file: &File, offset: usize) -> Option<Choices> {
        editing::choices(
            objects.unwrap_or(&Objects::new(&SCHEMA, Version::default())),
            file,
            offset,
        )
    }
}

fn tree_of(objects: Objects, whole: Span, findings: &mut Findings) -> Tree {
    let mut log = Log::new(objects.schema);
    Checker::new(&objects, &mut log).names_for_tiles();
    log.finish(findings);
    let rules = Rules::of(&objects);
    let map = Map::new(&rules, findings);
    if map.terrains.is_empty() {
        let message = "a base ruleset needs at least one terrain of type `Land` or `Water`";
        findings.push(
            Finding::new(Code::GameValue, whole, message)
                .help("add a `Terrains.json`, or take `isBaseRuleset` out of `ModOptions.json`"),
        );
        return Tree::empty();
    }
    import::checks::check(&map, findings);
    let mut tree = import::tree(&map, objects.is_for_map, findings);
    tree.bindings.objects = Some(objects.into());
    tree
}

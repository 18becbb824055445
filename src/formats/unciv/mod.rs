//! Reads the tile yields of an Unciv base ruleset and its extensions, and builds an extension.

mod emit;
mod files;
mod import;

use std::path::{Path, PathBuf};

use self::files::{folders, merge};
use self::import::model::{Rules, is_matched};
use self::import::tiles::Map;
use super::job::{Built, Job};
use super::tree::Tree;
use super::{Base, Coverage, Format};
use crate::diagnostic::{Code, Finding};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::objects::{Checker, Log};
use crate::source::Span;

#[derive(Debug)]
pub struct Unciv;

impl Format for Unciv {
    fn title(&self) -> &'static str {
        "Unciv"
    }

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
        let objects = merge::read(rules, mods, whole, is_matched, reader)?;
        let findings = &mut reader.findings;
        // With a file missing, most names would seem to be unknown.
        if findings.has_errors() {
            return Ok(Tree::empty());
        }
        let mut log = Log::new(objects.schema);
        Checker::new(&objects, &mut log).names();
        log.finish(findings);
        let rules = Rules::of(&objects);
        let map = Map::new(&rules, findings);
        if map.terrains.is_empty() {
            let message = "a base ruleset needs at least one terrain of type `Land` or `Water`";
            findings.push(
                Finding::new(Code::GameValue, whole, message).help(
                    "add a `Terrains.json`, or take `isBaseRuleset` out of `ModOptions.json`",
                ),
            );
            return Ok(Tree::empty());
        }
        import::checks::check(&map, findings);
        Ok(import::tree(&map, findings))
    }

    fn coverage(&self) -> Coverage {
        Coverage {
            read: "tile yields",
            not_read: "movement, work, units or the rest of the ruleset",
        }
    }

    fn buildable(&self) -> &'static str {
        emit::BUILDABLE
    }

    fn build(&self, job: &Job, reader: &mut Reader) -> Result<Built, Error> {
        emit::build(job, reader)
    }
}

//! Reads a FreeCol rule set and its mods, in Colonization's vocabulary.

mod emit;
mod files;
mod import;

use std::path::{Path, PathBuf};

use self::files::{SCHEMA, loading, packages};
use self::import::checks;
use self::import::model::Specification;
use super::job::{Built, Job};
use super::tree::Tree;
use super::{Base, Coverage, Format};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::objects::{Checker, Log};
use crate::source::Span;

#[derive(Debug)]
pub struct FreeCol;

impl Format for FreeCol {
    fn title(&self) -> &'static str {
        "FreeCol"
    }

    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        packages::is_package(path, files)
    }

    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        packages::name(path, files)
    }

    fn installed(&self, _files: &dyn FileSystem) -> Vec<PathBuf> {
        packages::INSTALLED.map(PathBuf::from).to_vec()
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
        let findings = &mut reader.findings;
        Checker::new(&objects, &mut log).names();
        let specification = Specification::of(&objects, findings, &mut log);
        log.finish(findings);
        if findings.accept(specification.check_size(whole)).is_none() {
            return Ok(Tree::empty());
        }
        checks::check(&specification, findings);
        Ok(import::tree(&specification, whole, findings))
    }

    fn coverage(&self) -> Coverage {
        Coverage {
            read: "tile yields, movement, defence and work",
            not_read: "units, combat or the rest of the ruleset",
        }
    }

    fn buildable(&self) -> &'static str {
        "the cells of `Terrain`, `Resource` and `Difficulty`, a building's `walls`, new resources, \
         `road_move`, `river_move`, and stages of `yield` and `center_yield` that add or multiply"
    }

    fn port_focus(&self) -> Vec<String> {
        emit::focus()
    }

    fn build(&self, job: &Job, reader: &mut Reader) -> Result<Built, Error> {
        emit::build(job, reader)
    }
}

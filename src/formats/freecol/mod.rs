//! Reads a FreeCol rule set and its mods, in Colonization's vocabulary.

mod emit;
mod files;
mod import;

use std::path::{Path, PathBuf};

use self::files::specification::Specification;
use self::files::{checks, packages};
use super::job::{Built, Job};
use super::tree::Tree;
use super::{Base, Coverage, Format};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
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
        match path.file_stem() {
            Some(stem) if files.is_file(path) => stem.to_string_lossy().into_owned(),
            _ => files.name_of(path),
        }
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
        let Some(specification) = Specification::load(rules, mods, whole, reader)? else {
            return Ok(Tree::empty());
        };
        let findings = &mut reader.findings;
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

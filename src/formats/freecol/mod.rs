//! Reads a FreeCol rule set and its mods, in Colonization's vocabulary.
//!
//! The files are first merged into a [`Specification`], as the rules' own version of the game
//! merges them. The rest of this folder writes that as a tree.

mod attributes;
mod build;
mod checks;
mod combat;
mod conflicts;
mod features;
mod idle;
mod limits;
mod loading;
mod merge;
mod modifiers;
mod movement;
mod options;
mod packages;
mod productions;
mod shapes;
mod specification;
mod survey;
mod tables;
mod vocabulary;
mod work;
mod xml;

use std::path::{Path, PathBuf};

use self::productions::Figures;
use self::specification::Specification;
use self::vocabulary::Vocabulary;
use super::job::{Built, Job};
use super::tree::{Engine, Tree, engine};
use super::{Base, Coverage, Format};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader};
use crate::source::Span;

const ENGINE: Engine = engine!(
    "freecol": "yield",
    "A FreeCol rule set's tile yields, movement, defence and work. The rest of it is not here."
);

/// These are added once the game's things have their names, which they must not take.
const LATER_SOURCE: [&str; 3] = [
    engine!("freecol", "movement.yield"),
    engine!("freecol", "combat.yield"),
    engine!("freecol", "work.yield"),
];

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
        let mut tree = Tree::new(&ENGINE);
        tree.assumed_version = Some(specification.version.title());
        let vocabulary = Vocabulary::new(&specification, whole, &mut tree.names);
        let Some(vocabulary) = findings.accept(vocabulary) else { return Ok(Tree::empty()) };
        let figures = Figures::new(&vocabulary);
        tables::write(&vocabulary, &figures, &mut tree, findings);
        modifiers::write(&vocabulary, &idle::modifiers(&vocabulary, &figures, findings), &mut tree);
        LATER_SOURCE.into_iter().for_each(|text| tree.extend(text));
        // Each replaces the first example of `columns Terrain` that is left, so the order counts.
        movement::write(&vocabulary, &mut tree);
        combat::write(&vocabulary, &mut tree);
        work::write(&vocabulary, &mut tree);
        Ok(tree)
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
        build::focus()
    }

    fn build(&self, job: &Job, reader: &mut Reader) -> Result<Built, Error> {
        build::build(job, reader)
    }
}

//! Freeciv's rulesets, from 2.6 on and in its forks.

mod amend;
mod check;
mod describe;
mod editing;
mod emit;
mod files;
mod import;
mod maps;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::files::SCHEMA;
use self::files::data_path;
use self::files::dialect::Dialect;
use self::files::folder::{self, Folder};
use self::import::model::Ruleset;
use super::maps::{Fault, SavedGame};
use super::tree::{Engine, Tree, engine};
use super::{Coverage, Format, GameReader, Read, Rest};
use crate::diagnostic::Findings;
use crate::error::Error;
use crate::files::{FileSystem, Reader};
use crate::objects::Checker;
use crate::objects::edits::Describer;
use crate::objects::{Choices, Log, Objects};
use crate::source::{File, Span};

const ENGINE: Engine = engine!(
    "freeciv": "yield" "units" "movement" "defence" "work",
    "The tile yields, movement, defence and work of a Freeciv ruleset."
);

pub const FORMAT: Format = Format {
    title: "Freeciv",
    coverage: Coverage {
        read: "tile yields, movement, defence and work",
        not_read: "attacks, cities or the rest of the ruleset",
    },
    reader: &FreecivReader,
    amender: Some(&amend::FreecivAmender),
    back_end: &emit::FreecivBackEnd,
};

#[derive(Debug)]
struct FreecivReader;

impl GameReader for FreecivReader {
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        let mut names = folder::NEEDED.iter().chain(&folder::OPTIONAL);
        names.any(|name| files.is_file(&path.join(format!("{name}.ruleset"))))
    }

    fn installed(&self, files: &dyn FileSystem) -> Vec<PathBuf> {
        data_path::installed(files)
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        files::conflicts::check(rules, mods, reader)?;
        let folder = Folder::new(rules, mods, &reader.environment);
        let Some((files, mut log)) = folder.read(whole, reader)? else { return Ok(Tree::empty()) };
        // A file that is not text, or is past a limit, would only give errors for all that it lacks.
        if reader.findings.has_errors() {
            return Ok(Tree::empty());
        }
        let mut objects = files.objects(&mut log);
        objects.is_for_map = reader.environment.is_for_map;
        Ok(tree_of(objects, whole, log, &mut reader.findings))
    }

    fn check(&self, read: &Read, reader: &mut Reader) -> Result<Option<Objects>, Error> {
        check::check(read, reader).map(Some)
    }

    fn read_rest(&self, read: &Read, reader: &mut Reader) -> Result<Option<Rest>, Error> {
        check::unchecked(read, reader).map(Some)
    }

    fn read_map(&self, bytes: &[u8]) -> Option<Result<Box<dyn SavedGame>, Fault>> {
        maps::read(bytes)
    }

    fn describer(&self) -> &'static dyn Describer {
        &describe::FreecivDescriber
    }

    fn choices(&self, objects: Option<&Objects>, file: &File, offset: usize) -> Option<Choices> {
        editing::choices(
            objects.unwrap_or(&Objects::new(&SCHEMA, Dialect::V30.version())),
            file,
            offset,
        )
    }
}

fn tree_of(objects: Objects, whole: Span, mut log: Log, findings: &mut Findings) -> Tree {
    let (mut tree, objects) = (Tree::new(&ENGINE), Arc::new(objects));
    let dialect = Dialect::of_version(objects.version);
    // The forks share their format's name, so which one it is was inferred.
    if matches!(dialect, Dialect::Freeciv21 | Dialect::Web) {
        tree.assumed_version = Some(dialect.title());
    }
    let ruleset = files::objects::check(&objects, |_| true, &mut log).and_then(|()| {
        Checker::new(&objects, &mut log).names_for_tiles();
        Ruleset::read(&objects, &mut import::names::namer(&mut tree), &mut log)
    });
    match ruleset {
        Ok(ruleset) => {
            import::fill(&mut tree, &ruleset, whole, objects.is_for_map, &mut log);
            tree.title = objects.only("about").and_then(|it| Some(it.text("name")?.text.clone()));
            tree.bindings.objects = Some(objects.clone());
        }
        Err(finding) => {
            findings.push(finding);
            tree = Tree::empty();
        }
    }
    log.finish(findings);
    tree
}

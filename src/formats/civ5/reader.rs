//! The format's answers to what loading, `diff` and the editors ask.

use std::path::{Path, PathBuf};

use super::files::{self, Game, installed, manifest};
use super::layout::Layout;
use super::{check, describe, editing, import};
use crate::error::Error;
use crate::files::{Environment, FileSystem, Reader, has_ending};
use crate::formats::tree::Tree;
use crate::formats::{Base, GameReader, Read};
use crate::model::Bindings;
use crate::objects::edits::Describer;
use crate::objects::{Choices, Objects};
use crate::source::{File, Span};

#[derive(Debug)]
pub struct Civ5Reader;

impl GameReader for Civ5Reader {
    fn claims(&self, path: &Path, files: &dyn FileSystem) -> bool {
        Layout::of(path, files).is_some()
    }

    fn name(&self, path: &Path, files: &dyn FileSystem) -> String {
        files.name_of(&self.folder(path, files))
    }

    fn folder(&self, path: &Path, files: &dyn FileSystem) -> PathBuf {
        match Layout::of(path, files) {
            Some(Layout::Mod(manifests)) => manifest::folder(&manifests[0]),
            _ => path.to_owned(),
        }
    }

    fn rules_folder(&self, path: &Path, files: &dyn FileSystem) -> PathBuf {
        match Layout::of(path, files) {
            Some(Layout::Assets(assets)) => assets,
            _ => path.to_owned(),
        }
    }

    fn installed(&self, files: &dyn FileSystem) -> Vec<PathBuf> {
        installed::steam_games(files)
    }

    fn own_rules(&self, environment: &Environment) -> Option<PathBuf> {
        installed::game(environment)
    }

    fn base(&self, path: &Path, environment: &Environment) -> Base {
        installed::base(path, environment)
    }

    fn read(
        &self,
        rules: &Path,
        mods: &[PathBuf],
        whole: Span,
        reader: &mut Reader,
    ) -> Result<Tree, Error> {
        let Some(game) = files::read(rules, mods, whole, reader)? else { return Ok(Tree::empty()) };
        let Game { objects, title, reservations, other_program } = game;
        let mut tree = match other_program {
            Some(_) => Tree::empty(),
            None => import::tree(
                &objects,
                &reader.environment.wanted_members,
                whole,
                &mut reader.findings,
            ),
        };
        (tree.title, tree.reservations, tree.without_rules) =
            (Some(title), reservations, other_program);
        tree.bindings.objects = Some(objects.into());
        Ok(tree)
    }

    fn unlisted_members(&self, bindings: &Bindings) -> Vec<[String; 2]> {
        import::unlisted_members(bindings)
    }

    fn check(&self, read: &Read, reader: &mut Reader) -> Result<Option<Objects>, Error> {
        check::check(read, reader)?;
        Ok(None)
    }

    fn choices(&self, objects: Option<&Objects>, file: &File, offset: usize) -> Option<Choices> {
        editing::choices(objects?, file, offset)
    }

    fn describer(&self) -> &'static dyn Describer {
        &describe::Civ5Describer
    }

    fn scripts(&self, path: &Path, files: &dyn FileSystem) -> Vec<PathBuf> {
        let Some(Layout::Mod(manifests)) = Layout::of(path, files) else { return Vec::new() };
        let mut paths = manifest::contents(&manifest::folder(&manifests[0]), files);
        paths.retain(|path| has_ending(path, "lua"));
        paths
    }
}

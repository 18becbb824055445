//! Finds the layers that an `extends` line names.

use std::path::{Path, PathBuf};

use super::builtin::{builtin, builtin_names};
use super::files::merging_format;
use super::manifest;
use super::origin::{Origin, offer_builtin};
use super::stack::{Role, StackBuilder};
use crate::diagnostic::{Advice, Code, Finding};
use crate::error::Error;
use crate::files::{Environment, is_yield_file};
use crate::source::Name;
use crate::{formats, limits};

/// The ruleset that a name stands for in the data path's folders, or in an installed game's.
pub fn on_data_path(name: &Path, environment: &Environment) -> Option<PathBuf> {
    let files = &*environment.files;
    let is_ruleset = |path: &PathBuf| {
        formats::detect(path, files).is_some()
            || files.is_file(&path.join(manifest::FILE_NAME))
            || (is_yield_file(path) && files.is_file(path))
    };
    let inside = formats::data_folders(environment).into_iter().map(|folder| folder.join(name));
    let named = environment.data_path.iter().filter(|it| Path::new(&files.name_of(it)) == name);
    inside.chain(named.cloned()).find(is_ruleset)
}

impl StackBuilder {
    /// The path that an `extends` gives: from the folder of its file, or else along the data path.
    fn path_of(&self, written: &Name) -> PathBuf {
        let file = self.reader.sources.file(written.span.file);
        let folder =
            file.path.as_ref().and(Path::new(&file.name).parent()).unwrap_or(Path::new(""));
        let name = written.text.replace('\\', "/");
        let (beside, environment) = (folder.join(&name), &self.reader.environment);
        if environment.files.exists(&beside) || name.starts_with('.') || name.is_empty() {
            return beside;
        }
        on_data_path(Path::new(&name), environment).unwrap_or(beside)
    }

    /// The layers that an `extends` names: its base, and the mods after `with`.
    pub(super) fn parents(
        &mut self,
        base: &Name,
        is_path: bool,
        mods: &[Name],
    ) -> Result<Vec<usize>, Error> {
        let files = &*self.reader.files();
        let (for_game, others): (Vec<&Name>, Vec<&Name>) =
            mods.iter().partition(|one| merging_format(&self.path_of(one), files).is_some());
        let game_mods: Vec<PathBuf> = for_game
            .iter()
            .map(|one| self.path_of(one))
            .filter(|path| !self.applied.contains(&files.canonical(path)))
            .collect();
        self.game_mods.splice(0..0, game_mods);
        let mut parents = Vec::from_iter(self.parent(base, is_path, Role::Base)?);
        for one in others {
            parents.extend(self.parent(one, true, Role::Mod)?);
        }
        Ok(parents)
    }

    /// What a base's name or path stands for.
    fn origin_of(&self, base: &Name, is_path: bool) -> Result<Origin, Finding> {
        let error = |message: String| Finding::new(Code::BadExtends, base.span, message);
        let (path, files) = (self.path_of(base), self.reader.files());
        match builtin(&base.text) {
            Some(builtin) if !is_path => Ok(Origin::Builtin(builtin.name)),
            None if !is_path => Err(error(format!("no built-in ruleset is called `{base}`"))
                .suggest(&base.text, builtin_names())
                .or_help(format!("a path goes in double quotes; {}", offer_builtin("")))),
            _ if !base.text.is_empty() && files.exists(&path) => Ok(Origin::Path(path)),
            named => {
                let finding = error(format!("there is no file or folder `{}`", files.shown(&path)));
                Err(match named {
                    Some(_) => finding
                        .help("a built-in ruleset's name has no quotes")
                        .fix(base.span, &base.text),
                    None => finding.wanting(files.shown(&files.canonical(&path))).help(Advice {
                        command_line: "the path starts from the folder of this file, or from one \
                                       that `--data-path` names",
                        playground: "correct the name, or supply that file or folder",
                    }),
                })
            }
        }
    }

    /// Refuses a base that is itself waiting for this mod, or that is one too many.
    fn admit(&self, base: &Name, origin: Origin) -> Result<Origin, Finding> {
        let files = &*self.reader.files();
        if let Some(start) =
            self.waiting.iter().position(|(other, _)| other.is_same(&origin, files))
        {
            let circle = self.waiting[start..].iter().chain([&self.waiting[start]]);
            let names: Vec<&str> = circle.map(|(_, name)| name.as_str()).collect();
            let message = format!("these extend each other in a circle: {}", names.join(" -> "));
            return Err(Finding::new(Code::BadExtends, base.span, message)
                .help("one of them must extend something else, or nothing"));
        }
        if self.waiting.len() >= limits::LAYERS {
            return Err(Finding::over_limit(
                base.span,
                "too many rulesets are stacked",
                limits::LAYERS,
            ));
        }
        Ok(origin)
    }

    /// Finds one of the layers, loading it if it is not in the stack yet.
    fn parent(&mut self, base: &Name, is_path: bool, role: Role) -> Result<Option<usize>, Error> {
        let origin = match self.origin_of(base, is_path).and_then(|origin| self.admit(base, origin))
        {
            Ok(origin) => origin,
            Err(finding) => {
                self.break_with(finding);
                return Ok(None);
            }
        };
        let layer = match self.position(&origin) {
            Some(layer) => Some(layer),
            None => self.add(&origin, role)?,
        };
        if layer.is_none() {
            let message =
                format!("this mod is for `{base}`, but it is stacked on `{}`", self.layers[0].name);
            // A game's own file has no `extends` line.
            let help = if self.reader.sources.origin(base.span) == base.span {
                "name its base as the ruleset, or remove this line to use the mod on any base"
            } else {
                "name its base as the ruleset"
            };
            self.break_with(Finding::new(Code::BadExtends, base.span, message).help(help));
        }
        Ok(layer)
    }
}

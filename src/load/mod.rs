//! From a ruleset's name to its checked program: finding files, stacking layers, and blaming each
//! finding on the layer that caused it.

pub mod amend;
mod blame;
pub mod builtin;
mod companions;
mod files;
mod fractions;
mod levels;
pub mod manifest;
mod origin;
mod parents;
#[cfg(feature = "cli")]
mod request;
mod stack;
mod unlisted;
mod whole;

use std::sync::{Arc, OnceLock};

#[cfg(feature = "cli")]
pub use companions::Companion;
pub use files::Imported;
pub use origin::Origin;

pub use parents::on_data_path;
#[cfg(feature = "cli")]
pub use request::Request;
pub use stack::{Details, Stack};
pub use whole::Whole;

use self::manifest::Manifest;
use crate::diagnostic::{Diagnostic, Finding, Findings};
use crate::diagram::{Lines, Tiles};
use crate::error::Error;
use crate::files::Environment;
use crate::formats::Coverage;
use crate::layering::{self, Change};
use crate::model::{DefId, InputId, Program};
use crate::source::{File, Sources, Span};
use crate::syntax::ast::Declaration;
use crate::{limits, typecheck};

/// A stack, compiled as far as its mistakes allow.
#[derive(Debug)]
pub struct Loaded {
    pub stack: Stack,
    pub program: Program,
    /// The top layer's manifest, with what it inherits.
    pub manifest: Manifest,
    pub changes: Vec<Change>,
    /// What compiling found.
    pub findings: Findings,
    /// The same, as it is shown.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the program can be run. A denied lint does not stop that.
    pub is_sound: bool,
    tiles: OnceLock<Option<Tiles>>,
}

/// The first layers of a stack, compiled.
pub struct Compiled {
    pub program: Program,
    pub changes: Vec<Change>,
    pub findings: Findings,
}

impl Loaded {
    pub fn new(
        ruleset: &Origin,
        mods: &[Origin],
        environment: &Environment,
    ) -> Result<Self, Error> {
        limits::with_deep_stack(|| {
            Ok(Loaded::from_stack(stack::load(ruleset, mods, &[], environment)?))
        })
    }

    /// Checks names and types alone, for an editor. [`Loaded::with_proofs`] does the rest.
    pub fn without_proofs(ruleset: &Origin, environment: &Environment) -> Result<Self, Error> {
        Loaded::stacked_without_proofs(ruleset, &[], environment)
    }

    pub fn stacked_without_proofs(
        ruleset: &Origin,
        mods: &[Origin],
        environment: &Environment,
    ) -> Result<Self, Error> {
        limits::with_deep_stack(|| {
            let stack = stack::load(ruleset, mods, &[], environment)?;
            let is_games_own = stack.details.last().is_some_and(|top| top.imported.is_some());
            let stack = if is_games_own { stack.whole(true) } else { stack };
            Ok(Loaded::from_stack(Stack { defers_proofs: true, ..stack }))
        })
    }

    pub fn with_proofs(&self) -> Self {
        let stack = Stack { defers_proofs: false, ..self.stack.clone() };
        limits::with_deep_stack(|| Loaded::from_stack(stack))
    }

    fn from_stack(stack: Stack) -> Self {
        let stack = stack.amended();
        let depth = if stack.is_broken { 0 } else { stack.layers.len() };
        let Compiled { program, changes, findings } = stack.compile(depth);
        let mut all = stack.findings.clone();
        all.extend(stack.blame_errors(findings, &changes));
        let mut manifest = Manifest::default();
        for details in &stack.details {
            let base = std::mem::replace(&mut manifest, details.manifest.clone());
            manifest.inherit(&base);
        }
        Loaded {
            diagnostics: Diagnostic::up_to_limit(stack.diagnostics(all.iter())),
            is_sound: !all.has_errors(),
            findings: all,
            stack,
            program,
            manifest,
            changes,
            tiles: OnceLock::new(),
        }
    }

    /// The input for a game's progress, such as its era.
    pub fn progress(&self) -> Option<InputId> {
        self.program.input_named(&self.manifest.best.by.as_ref()?.text)
    }

    /// The `unusual` lines that an example of a result, or of a tile, must keep clear of.
    pub fn unusual(&self, result: Option<DefId>) -> Lines<'_> {
        Lines::for_examples(&self.program, result, self.progress())
    }

    /// `None` if they are too many to work out.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.get_or_init(|| Tiles::new(&self.program, &self.unusual(None)).ok()).as_ref()
    }

    /// Itself if it can be run, else its mistakes.
    pub fn sound(self) -> Result<Self, Error> {
        match self.without_rules().filter(|_| self.is_sound) {
            Some(reason) => Err(self.error(reason)),
            None => self.comparable(),
        }
    }

    /// The same, but a game's objects without tile rules will do.
    pub fn comparable(self) -> Result<Self, Error> {
        if self.is_sound { Ok(self) } else { Err(Error::Invalid(self.diagnostics)) }
    }

    /// Why its game's files gave objects and no tile rules, if they did.
    pub fn without_rules(&self) -> Option<&Finding> {
        self.stack.details.iter().find_map(|it| it.imported.as_ref()?.without_rules.as_ref())
    }

    /// What a verdict on its game's files must say besides.
    pub fn reservations(&self) -> impl Iterator<Item = &String> {
        self.stack.details.iter().flat_map(|it| &it.imported).flat_map(|it| &it.reservations)
    }

    pub fn sources(&self) -> &Sources {
        &self.stack.sources
    }

    /// The names of the ruleset and of the mods stacked on it by hand.
    pub fn name(&self) -> String {
        let top = self.stack.layers.len() - 1;
        let is_named = |index: &usize| {
            *index == top
                || !self.stack.layers[*index + 1..]
                    .iter()
                    .any(|later| later.ancestors.contains(index))
        };
        (0..=top)
            .filter(is_named)
            .map(|index| self.stack.layers[index].name.as_str())
            .collect::<Vec<_>>()
            .join(" + ")
    }

    pub fn error(&self, finding: &Finding) -> Error {
        Error::Invalid(vec![Diagnostic::new(finding, self.sources())])
    }

    /// The ruleset without its top mod, be that a layer or one that the game merges in.
    pub fn base(&self) -> Option<Loaded> {
        let base = match &self.stack.details[..] {
            [Details { imported: Some(imported), .. }] => {
                let (_, earlier) = imported.mods.split_last()?;
                let mods: Vec<Origin> = earlier.iter().cloned().map(Origin::Path).collect();
                let rules = Origin::Path(imported.rules.clone());
                Loaded::new(&rules, &mods, &self.stack.environment).ok()?
            }
            [_, _, ..] => {
                let mut stack = self.stack.clone();
                stack.pop();
                limits::with_deep_stack(|| Loaded::from_stack(stack))
            }
            _ => return None,
        };
        base.comparable().ok()
    }

    /// The game's rules with the mods' changes to its objects, and without their cells and stages.
    /// `None` if they make no such changes.
    pub fn amended_game(&self) -> Option<Loaded> {
        let imported = self.stack.details[0].imported.as_ref().filter(|it| it.amended.is_some())?;
        let mut stack = self.stack.clone();
        stack.layers.truncate(1);
        stack.details.truncate(1);
        stack.layers[0].declarations.truncate(imported.declarations);
        stack.editions.clear();
        Some(limits::with_deep_stack(|| Loaded::from_stack(stack)))
    }

    /// The same stack, with other declarations in its mods.
    pub fn reworded(&self, reword: impl Fn(&mut Vec<Declaration>) + Sync) -> Loaded {
        let mut stack = self.stack.clone();
        for layer in &mut stack.layers[1..] {
            reword(
                layer.remainder.as_mut().map_or(&mut layer.declarations, |it| &mut it.declarations),
            );
        }
        limits::with_deep_stack(|| Loaded::from_stack(stack))
    }

    /// Its layers from `first` on, on other rules and their mods. Those stand in for the layers
    /// before `first` wherever an `extends` names one. `adapt` may change the new stack before it
    /// is compiled.
    pub fn moved_onto(
        &self,
        first: usize,
        rules: &Origin,
        mods: &[Origin],
        adapt: impl FnOnce(&mut Stack) + Send,
    ) -> Result<Loaded, Error> {
        let origins: Vec<Origin> =
            self.stack.details.iter().map(|layer| layer.origin.clone()).collect();
        let (replaced, moved) = origins.split_at(first);
        limits::with_deep_stack(|| {
            let mut stack =
                stack::load(rules, &[mods, moved].concat(), replaced, &self.stack.environment)?;
            adapt(&mut stack);
            Ok(Loaded::from_stack(stack))
        })
    }

    /// What is not read of the games' files in the stack.
    pub fn coverage(&self) -> Option<Coverage> {
        let mut imported = self.stack.details.iter().filter_map(|layer| layer.imported.as_ref());
        Some(imported.next()?.format.coverage)
    }
}

/// The arguments of a suggested command, which must look for files where this one did.
pub fn with_data_path(mut words: Vec<String>, environment: &Environment) -> String {
    for folder in &environment.data_path {
        words.extend(["--data-path".to_owned(), environment.files.shown(folder)]);
    }
    shell_words(&words)
}

/// Words quoted for a shell.
pub fn shell_words(words: &[String]) -> String {
    let quoted = |word: &String| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_-+=./:,".contains(c));
        if is_plain {
            word.clone()
        } else {
            shlex::try_quote(word).map_or_else(|_| word.clone(), std::borrow::Cow::into_owned)
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

impl Stack {
    pub fn compile(&self, depth: usize) -> Compiled {
        self.compile_without(depth, &[])
    }

    /// The layers below one, on the game's objects as that one leaves them.
    pub fn compile_below(&self, layer: usize) -> Compiled {
        self.compile_on(layer, layer + 1, &[])
    }

    fn compile_without(&self, depth: usize, changes: &[Span]) -> Compiled {
        self.compile_on(depth, depth, changes)
    }

    /// The game's objects are as the first `amending` layers leave them.
    fn compile_on(&self, depth: usize, amending: usize, changes: &[Span]) -> Compiled {
        let (mut findings, mut layers) =
            (Findings::default(), Vec::from_iter(&self.layers[..depth]));
        let mut game = self.details[..depth].iter().rev().find_map(|it| it.imported.as_ref());
        let edition = self.editions.iter().find(|edition| edition.amended_by >= amending);
        if let Some(edition) = edition.filter(|_| depth > 0) {
            layers.iter_mut().zip(&edition.layers).for_each(|(now, then)| *now = then);
            game = Some(&edition.imported);
        }
        let merged = layering::merge(&layers, changes, &mut findings);
        let mut program = typecheck::check(&merged, &self.sources, &mut findings);
        if let Some(game) = game {
            program.bindings = game.bindings.clone();
        }
        if !self.defers_proofs && !findings.has_errors() && !self.findings.has_errors() {
            findings.extend(fractions::fractions_in_whole_rules(&program));
        }
        Compiled { program, changes: merged.changes, findings }
    }

    pub fn arguments(&self, layer: usize) -> String {
        with_data_path(self.details[layer].arguments.clone(), &self.environment)
    }

    /// Whether a file is one of a game's own, as opposed to a layer's source or manifest.
    pub fn is_games_file(&self, file: &Arc<File>) -> bool {
        let mut ours = self.layers.iter().flat_map(|layer| &layer.files);
        !ours.any(|id| Arc::ptr_eq(self.sources.file(*id), file))
    }

    pub fn layer_of(&self, span: Span) -> usize {
        self.layers.iter().position(|layer| layer.files.contains(&span.file)).unwrap_or(0)
    }

    /// Whether a line is in rules that were read from a game's files.
    pub fn is_imported(&self, span: Span) -> bool {
        self.details.get(self.layer_of(span)).is_some_and(|layer| layer.imported.is_some())
    }

    /// The layer whose author wrote a line. One that is read from a game's object may be a mod's.
    pub fn author_of(&self, span: Span) -> usize {
        self.layer_of(span).max(self.layer_of(self.sources.origin(span)))
    }

    /// What could be read of a game's folder that has mistakes, if that is the whole stack.
    pub fn salvage(&self) -> Option<Program> {
        let is_game = matches!(&self.details[..], [only] if only.imported.is_some());
        let compiled = (is_game && self.is_broken).then(|| self.compile(1))?;
        (!compiled.findings.has_errors()).then_some(compiled.program)
    }
}

//! Building a game's own files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, Loader, Report};
use crate::build::{self, Request};
use crate::diagnostic::Diagnostic;
use crate::load::Origin;
use crate::report::build::Outcome;

/// What [`Loader::build`] is asked for.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    folder: PathBuf,
    onto: Option<PathBuf>,
    is_approximate: bool,
}

impl BuildOptions {
    /// `folder` is where you will put the files. Some games need its name in them.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        BuildOptions { folder: folder.as_ref().to_owned(), onto: None, is_approximate: false }
    }

    /// Builds onto these files of a game, and not onto those that the mod extends.
    #[must_use]
    pub fn onto(self, files: impl AsRef<Path>) -> Self {
        BuildOptions { onto: Some(files.as_ref().to_owned()), ..self }
    }

    /// Gives the nearest thing that the game can load, even if it is not proved.
    #[must_use]
    pub fn approximate(self) -> Self {
        BuildOptions { is_approximate: true, ..self }
    }
}

/// A game's files, or the reasons why there are none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    /// Whether the files, read back, are proved to compute what their source does.
    pub is_proved: bool,
    /// By path inside the folder. `None` if the build was refused.
    pub files: Option<BTreeMap<PathBuf, Vec<u8>>>,
    /// What `check` says of the mod, and what a player may miss, such as a picture.
    pub warnings: Vec<Diagnostic>,
    /// Why it is not proved, each at a line.
    pub obstacles: Vec<Diagnostic>,
    /// What `yieldc build` says of it, with the steps to play it.
    pub report: Report,
}

impl Loader {
    /// Builds the stack into a game's own files, as `yieldc build` does. It writes nothing.
    ///
    /// ```no_run
    /// let build = yieldc::Loader::new("reindeer.yield").build(&yieldc::BuildOptions::new("out"))?;
    /// for (path, bytes) in build.files.iter().flatten() {
    ///     println!("{}: {} bytes", path.display(), bytes.len());
    /// }
    /// # Ok::<(), yieldc::Error>(())
    /// ```
    pub fn build(&self, options: &BuildOptions) -> Result<Build, Error> {
        let files = &*self.environment.files;
        let (ruleset, out) = (&Origin::named(&self.ruleset, files)?, &options.folder);
        let (onto, is_approximate) = (options.onto.as_deref(), options.is_approximate);
        let request = Request { ruleset, mods: &self.mods, onto, out, is_approximate };
        build::build(&request, &self.environment, |draft, proof| {
            let outcome = Outcome::of(draft, proof, is_approximate, &files.shown(out));
            Build {
                is_proved: proof.is_identical(),
                files: outcome.is_kept.then(|| draft.built.files.clone()),
                warnings: outcome.warnings,
                obstacles: outcome.obstacles,
                report: Report::new(&outcome.report),
            }
        })
    }
}

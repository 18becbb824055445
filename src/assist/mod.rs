//! What an editor asks about a ruleset. Places are byte offsets and answers are plain data, so it
//! serves any editor: nothing here knows a protocol or starts a thread.

mod completion;
mod fields;
mod fixes;
mod games;
#[cfg(feature = "cli")]
mod home;
mod hover;
mod names;
#[cfg(feature = "cli")]
mod outline;
#[cfg(feature = "cli")]
mod references;
#[cfg(feature = "cli")]
mod rename;
mod wanted;

use std::path::Path;

pub use completion::complete;
pub use fixes::quick_fixes;
#[cfg(feature = "cli")]
pub use home::{Attempt, Candidate, candidates, home, load_home};
#[cfg(feature = "cli")]
pub use hover::definition;
pub use hover::hover;
#[cfg(feature = "cli")]
pub use outline::{Heading, outline};
#[cfg(feature = "cli")]
pub use references::{Project, references};
#[cfg(feature = "cli")]
pub use rename::{Refusal, prepare_rename, rename};

use crate::load::{Loaded, manifest};
use crate::source::{File, FileId};

/// One file of a ruleset.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub loaded: &'a Loaded,
    pub id: FileId,
    /// For completion, this may be newer text than was loaded.
    pub file: &'a File,
}

/// What sort of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Type,
    Member,
    Column,
    Input,
    Let,
    Rule,
    Stage,
    Action,
    Never,
    Test,
    Keyword,
}

impl<'a> View<'a> {
    pub fn new(loaded: &'a Loaded, id: FileId) -> Self {
        View { loaded, id, file: loaded.sources().file(id) }
    }

    /// The file at a canonical path.
    pub fn of(loaded: &'a Loaded, path: &Path) -> Option<Self> {
        let mut files = loaded.sources().iter();
        let (id, _) = files.find(|(_, file)| file.path.as_deref() == Some(path))?;
        Some(View::new(loaded, id))
    }

    /// Whether it is `.yield` text or a manifest, and not one of a game's own files.
    fn is_ours(&self) -> bool {
        self.loaded.stack.layers.iter().any(|layer| layer.files.contains(&self.id))
    }

    fn is_source(&self) -> bool {
        self.is_ours() && !Path::new(&self.file.name).ends_with(manifest::FILE_NAME)
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

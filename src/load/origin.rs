//! What a RULESET argument names.

use std::path::{Path, PathBuf};

use super::builtin::{self, builtin, builtin_names};
use crate::diagnostic::closest;
use crate::error::Error;
use crate::files::FileSystem;

/// Where a layer comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Builtin(&'static str),
    Path(PathBuf),
    Text { name: String, text: String },
}

impl Origin {
    /// Reads a RULESET argument.
    pub fn named(argument: &Path, files: &dyn FileSystem) -> Result<Origin, Error> {
        let text = argument.to_string_lossy();
        let name = text.strip_prefix(builtin::PREFIX).unwrap_or(&text);
        let is_marked = name.len() < text.len();
        match builtin(name) {
            Some(_) if !is_marked && files.exists(argument) => Err(Error::Usage(format!(
                "`{name}` is both a built-in ruleset and a path here; write `./{name}` or `{}{name}`",
                builtin::PREFIX
            ))),
            Some(builtin) => Ok(Origin::Builtin(builtin.name)),
            None if files.exists(argument)
                || argument.extension().is_some()
                || argument.components().count() > 1 =>
            {
                Ok(Origin::Path(argument.to_owned()))
            }
            None => Err(Error::Usage(format!(
                "`{text}` is not a built-in ruleset, a file or a folder; {}",
                offer_builtin(name)
            ))),
        }
    }

    /// How to name it on a command line.
    pub fn argument(&self, files: &dyn FileSystem) -> String {
        match self {
            Origin::Builtin(name) if files.exists(Path::new(name)) => {
                format!("{}{name}", builtin::PREFIX)
            }
            Origin::Builtin(name) => (*name).to_owned(),
            Origin::Path(path) => {
                let shown = files.shown(path);
                // Alone, such a name would be taken for a built-in's or for a flag.
                let is_mistakable = builtin(&shown).is_some() || shown.starts_with('-');
                if is_mistakable { format!("./{shown}") } else { shown }
            }
            Origin::Text { name, .. } => name.clone(),
        }
    }

    pub(super) fn is_same(&self, other: &Origin, files: &dyn FileSystem) -> bool {
        match (self, other) {
            (Origin::Path(one), Origin::Path(other)) => {
                files.canonical(one) == files.canonical(other)
            }
            _ => self == other,
        }
    }
}

pub(super) fn offer_builtin(name: &str) -> String {
    match closest(name, builtin_names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "the built-ins are {}",
            crate::diagnostic::quoted_list(&builtin_names().collect::<Vec<_>>(), "and")
        ),
    }
}

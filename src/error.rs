//! What can go wrong.

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;

fn joined(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n")
}

/// Why something could not be loaded, resolved or worked out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read.
    #[error("can't read `{}`: {source}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The request makes no sense as it stands, such as a ruleset's name that nothing has.
    #[error("{0}")]
    Usage(String),
    /// The ruleset has mistakes.
    #[error("{}", joined(.0))]
    Invalid(Vec<Diagnostic>),
    /// A setting, or the name of a rule or an input, is wrong.
    #[error("{}", joined(.0))]
    Settings(Vec<Diagnostic>),
    /// What is named here is too large to work out for every situation. Evaluation still works.
    #[error("not proved: {0} is too large to work out in every situation")]
    TooLarge(String),
    /// A situation has no value.
    #[error(transparent)]
    NoValue(#[from] NoValue),
}

impl Error {
    /// The diagnostics behind the error, if it has any.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Error::Invalid(diagnostics) | Error::Settings(diagnostics) => diagnostics,
            _ => &[],
        }
    }
}

/// Why a rule has no value in a situation. Making one allocates nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoValue {
    /// The situation can't occur, for this reason of the ruleset's.
    #[error("this situation can't occur: {0}")]
    Impossible(Arc<str>),
    /// The rule reads this input, which has no default and was not set.
    #[error("`{0}` has no default, and is not set")]
    Unset(Arc<str>),
    /// The rule divides by zero here.
    #[error("the rule divides by zero here")]
    DivisionByZero,
    /// A number is too large to hold exactly here.
    #[error("a number is too large to hold exactly here")]
    Overflow,
    /// The situation was made by another ruleset.
    #[error("the situation belongs to another ruleset")]
    OtherRuleset,
}

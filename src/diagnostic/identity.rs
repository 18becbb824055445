//! What a finding is about, so that it can be known again in another version of the files.

use super::{Code, Diagnostic, Location, Severity};

/// One slip. It has no line number, file name, example or count, since those change around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance<Place> {
    /// The text that has the slip.
    pub subject: Place,
    /// Tells apart the slips of one code in the same text. It is only ever compared whole.
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    code: Code,
    severity: Severity,
    cause: &'a str,
    /// The name of the game's object that holds the subject.
    object: Option<&'a str>,
    /// The subject without its spaces, which a formatter may change.
    subject: String,
}

impl Diagnostic {
    /// One for each slip that it stands for.
    pub(crate) fn identities(&self) -> impl Iterator<Item = Identity<'_>> {
        self.instances.iter().map(|Instance { subject, cause }| Identity {
            code: self.code,
            severity: self.severity,
            cause,
            object: subject.object(),
            subject: subject.text().split_whitespace().collect(),
        })
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = &Location> {
        self.instances.iter().map(|instance| &instance.subject)
    }

    /// How many slips it stands for.
    pub(crate) fn count(&self) -> usize {
        self.instances.len().max(1)
    }
}

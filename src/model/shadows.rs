//! The names that a mod declared again, and what its bases' own declarations are called now.

use super::KindId;
use crate::source::{FileId, Name};

/// A set of names in which no two may be the same.
#[derive(Clone, Debug, PartialEq)]
pub enum Namespace {
    /// Inputs, lets and rules.
    Value,
    Type,
    Action,
    Member(KindId),
    Column(KindId, Option<String>),
}

#[derive(Clone, Debug)]
pub struct Shadow {
    pub namespace: Namespace,
    pub name: String,
    /// The earlier declaration's name from now on, such as `base.name`.
    pub qualified: String,
    /// The files in which the plain name still means the earlier declaration.
    pub files: Vec<FileId>,
}

/// In the order of the layers.
#[derive(Clone, Debug, Default)]
pub struct Shadows(Vec<Shadow>);

impl Shadows {
    pub fn push(&mut self, shadow: Shadow) {
        self.0.push(shadow);
    }

    /// One of the names that start with a base's own.
    pub fn of_base(&self, base: &str) -> Option<&str> {
        let mut names = self.0.iter().map(|it| it.qualified.as_str());
        names.find(|it| it.split_once('.').is_some_and(|(start, _)| start == base))
    }

    fn of<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Shadow> {
        self.0.iter().filter(|it| it.name == name.text && it.files.contains(&name.span.file))
    }

    /// The present name of what a name means at the place where it is written.
    pub fn resolve<'a>(&'a self, namespace: &Namespace, name: &'a Name) -> &'a str {
        let shadow = self.of(name).find(|shadow| shadow.namespace == *namespace);
        shadow.map_or(&name.text, |shadow| &shadow.qualified)
    }

    /// The present names of the members, of any type, that a name may mean where it is written.
    pub fn member_names<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a str> {
        let members = self.of(name).filter(|it| matches!(it.namespace, Namespace::Member(_)));
        members.map(|shadow| shadow.qualified.as_str()).chain([name.text.as_str()])
    }
}

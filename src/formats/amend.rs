//! What a format does when a `.yield` mod adds, changes or removes one of its objects.

use super::tree::{Tree, snake_case};
use crate::diagnostic::{Finding, Findings};
use crate::model::Bindings;
use crate::objects::{Amended, Kind, Look, Object, Objects, Text};
use crate::source::{Name, Span};

pub trait Amender: std::fmt::Debug + Sync {
    /// What a mod calls an object that is no member of the tile rules.
    fn member_name(&self, object: &Object) -> String {
        snake_case(object.title())
    }

    /// Adds what every mod has, even before it says anything. `name` is the mod's.
    fn start(&self, _objects: &mut Objects, _name: Text, _layer: usize) {}

    /// Adds an object, and whatever makes it act as its model does.
    fn create(&self, new: &NewObject, amended: &mut Amended) -> Result<Object, Finding>;

    fn remove(&self, object: &Object, line: Span, amended: &mut Amended) -> Result<(), Finding>;

    /// Writes the parts of a look that are fields in this game. The back end sees to the rest.
    fn show(&self, object: &Object, look: &Look, amended: &mut Amended) -> Result<(), Finding>;

    /// Checks the amended objects as loading checks a file's, and makes rules of them all.
    fn import(&self, amended: &Amended, whole: Span, findings: &mut Findings) -> Tree;
}

/// A row of an `add`.
pub struct NewObject<'a> {
    pub table: &'a str,
    pub kind: &'static Kind,
    pub member: &'a Name,
    pub title: Option<&'a Text>,
    pub model: Option<&'a Object>,
    /// The mod's number, after those in the game's own format.
    pub layer: usize,
    /// Those of the rules that the mod stands on.
    pub bindings: &'a Bindings,
}

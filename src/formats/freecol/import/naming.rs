//! Where the members and inputs that stand for types get their names.

use super::model::{Family, GameType};
use crate::formats::freecol::files::options::DIFFICULTIES;
use crate::formats::tree::{Ident, Member, Tree};
use crate::model::{Bindings, InputBinding, Requirement};
use crate::objects::Scope;

/// A tree chooses the first name that is free, and binds it. Bindings give what was chosen.
pub trait Naming {
    fn member(&mut self, table: &'static str, ty: &GameType, choices: &[&str]) -> Member;

    /// The flag that says whether an improvement or a founding father is there.
    fn input(&mut self, ty: &GameType, choices: &[&str]) -> Ident;
}

fn presence_of(ty: &GameType) -> Requirement {
    Requirement::new(ty.object.kind, &ty.id)
}

/// Takes the names that the engine's source uses without declaring them as values.
pub fn keep_ours(tree: &mut Tree) {
    for (kind, name) in [("Worker", "expert"), ("River", "minor"), ("River", "major")] {
        tree.names.keep(Member::ours(kind, name));
    }
    tree.names.value(&["other_water"]);
    for (_, name) in DIFFICULTIES {
        tree.names.keep(Member::ours("Difficulty", name));
    }
}

impl Naming for Tree {
    fn member(&mut self, table: &'static str, ty: &GameType, choices: &[&str]) -> Member {
        let member = self.names.member(table, choices);
        self.bind(&member, &ty.object);
        member
    }

    fn input(&mut self, ty: &GameType, choices: &[&str]) -> Ident {
        let input = self.names.value(choices);
        let scope = if ty.family == Family::Father { Scope::Player } else { Scope::Tile };
        let binding = InputBinding { scope, requirement: Some(presence_of(ty)) };
        self.bindings.bind_input(input.as_str(), binding);
        input
    }
}

impl Naming for &Bindings {
    fn member(&mut self, table: &'static str, ty: &GameType, choices: &[&str]) -> Member {
        let bound = self.member_for(table, |object| object.name.as_deref() == Some(&ty.id));
        Member::bound(table, bound.unwrap_or(choices[0]))
    }

    fn input(&mut self, ty: &GameType, choices: &[&str]) -> Ident {
        Ident::bound(self.input_for(&presence_of(ty)).unwrap_or(choices[0]))
    }
}

//! Lets a mod name a tech, a building or the like that its game has and no tile depends on yet.

use rustc_hash::FxHashSet;

use super::{Imported, Stack};
use crate::diagnostic::{Code, Finding};
use crate::layering::{Layer, Mentions, value_name};
use crate::syntax::ast::{Declaration, Grid, Name, Row};

fn declared(declaration: &Declaration) -> Vec<&Name> {
    match declaration {
        Declaration::Enum { members, .. } | Declaration::AddMembers { members, .. } => {
            members.iter().collect()
        }
        Declaration::Table(grid) | Declaration::AddRows(grid) => {
            grid.rows.iter().map(|row| &row.member).collect()
        }
        Declaration::Define(definition) => Vec::from_iter(value_name(definition).map(|it| it.0)),
        _ => Vec::new(),
    }
}

fn game(stack: &Stack) -> Option<&Imported> {
    stack.details.first()?.imported.as_ref()
}

fn declarations(layers: &[Layer]) -> impl Iterator<Item = &Declaration> {
    layers.iter().flat_map(|layer| &layer.declarations)
}

/// Those that a mod uses and nothing declares, and those that it adds.
pub fn used_by_mods(stack: &Stack) -> Vec<[String; 2]> {
    let (Some(game), [_, mods @ ..]) = (game(stack), &stack.layers[..]) else { return Vec::new() };
    if mods.is_empty() {
        return Vec::new();
    }
    let mut all = game.format.reader.unlisted_members(&game.bindings);
    if all.is_empty() {
        return all;
    }
    let mentions = Mentions::of(mods);
    let known: FxHashSet<&str> =
        declarations(&stack.layers).flat_map(declared).map(|name| name.text.as_str()).collect();
    let is_added = |kind: &str, member: &str| {
        declarations(mods).any(|declaration| match declaration {
            Declaration::AddMembers { name: table, .. }
            | Declaration::AddRows(Grid { table, .. }) => {
                table.text == kind && declared(declaration).iter().any(|it| it.text == member)
            }
            _ => false,
        })
    };
    all.retain(|[kind, member]| {
        if known.contains(member.as_str()) { is_added(kind, member) } else { mentions.has(member) }
    });
    all
}

/// A mod of a built-in has to add such a member, which the game's own rules then have already.
pub fn drop_additions(stack: &mut Stack) {
    let Some(bindings) = game(stack).map(|it| it.bindings.clone()) else { return };
    let is_listed = |kind: &Name, member: &Name| {
        stack.environment.wanted_members.iter().any(|it| it[0] == kind.text && it[1] == member.text)
            && bindings.member(&kind.text, &member.text).is_some()
    };
    for declaration in stack.layers.iter_mut().skip(1).flat_map(|it| &mut it.declarations) {
        if let Declaration::AddMembers { name, members } = declaration {
            members.retain(|member| !is_listed(name, member));
        }
    }
}

/// A game knows a row by its name, so a new row can't shadow one. An amender sees to that itself.
pub fn refuse_taken_names(stack: &mut Stack) {
    let is_plain =
        |it: &&Imported| it.format.amender.is_none() && !it.format.reader.extends_builtin();
    let Some(bindings) = game(stack).filter(is_plain).map(|it| it.bindings.clone()) else { return };
    for declaration in stack.layers.iter_mut().skip(1).flat_map(|it| &mut it.declarations) {
        let Declaration::AddRows(Grid { table, rows, .. }) = declaration else { continue };
        rows.retain(|Row { member, .. }| {
            let Some(object) = bindings.member(&table.text, &member.text) else { return true };
            let message = format!("the game already has a member of `{table}` called `{member}`");
            stack.findings.push(
                Finding::new(Code::DuplicateName, member.span, message)
                    .also(object.place(), "the game's own")
                    .help(
                        "to use the game's, take this row out; for a new one, choose another name",
                    ),
            );
            false
        });
    }
}

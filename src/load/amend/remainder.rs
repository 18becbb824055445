//! What is left of a mod for layering, once its changes to objects have been made.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::Declared;
use crate::diagnostic::Finding;
use crate::layering::{LIKE, Layer, Remainder};
use crate::model::Bindings;
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Declaration, Definition, Grid, Input, Name, TypeRef};

/// The parts of a mod that were about objects. Each is known by the place of its name.
#[derive(Default)]
pub struct Taken {
    pub has_amendments: bool,
    /// The declarations about a game's table, and those with nothing for the tile rules.
    pub tables: FxHashSet<Span>,
    pub grids: FxHashSet<Span>,
    pub columns: FxHashSet<Span>,
    pub cells: FxHashSet<Span>,
    /// The rows that made an object, and those whose mistake has been reported.
    pub created: FxHashSet<Span>,
    pub failed: FxHashSet<Span>,
    /// Why a member is no object, by its name.
    pub unmade: FxHashMap<String, Finding>,
    /// Each as its table and its name.
    pub removed: Vec<[String; 2]>,
}

impl Taken {
    /// `base` and its bindings are as they stand after the mod's changes.
    pub fn remainder(
        &self,
        layer: &Layer,
        base: &Layer,
        declared: &Declared,
        bindings: &Bindings,
    ) -> Remainder {
        let mut remainder = Remainder::default();
        for mut declaration in layer.declarations.iter().cloned() {
            let is_left = match &mut declaration {
                Declaration::Define(Definition::Input(input)) => !is_games(input, base, bindings),
                Declaration::RemoveMembers { name, .. } => {
                    !self.tables.contains(&name.span) && !self.grids.contains(&name.span)
                }
                Declaration::AddMembers { name, members } if self.is_about_game(name) => {
                    members
                        .retain(|member| self.keeps(name, member, false, declared, &mut remainder));
                    !members.is_empty()
                }
                Declaration::AddRows(grid)
                | Declaration::PatchRows(grid)
                | Declaration::RemoveRows(grid)
                    if self.is_about_game(&grid.table) =>
                {
                    self.strip(grid, declared, &mut remainder);
                    !grid.rows.is_empty()
                }
                _ => true,
            };
            if is_left {
                remainder.declarations.push(declaration);
            }
        }
        remainder
    }

    /// Takes out of an earlier mod its rows for the members that this one removes.
    pub fn drop_removed(&self, earlier: &mut Remainder) {
        let stays = |table: &str, member: &Name| {
            !self.removed.iter().any(|[own, name]| own == table && *name == member.text)
        };
        earlier.made.retain(|(table, member)| stays(table, member));
        earlier.declarations.retain_mut(|declaration| match declaration {
            Declaration::AddMembers { name, members } => {
                members.retain(|member| stays(&name.text, member));
                !members.is_empty()
            }
            Declaration::AddRows(grid) | Declaration::PatchRows(grid) if !grid.rows.is_empty() => {
                grid.rows.retain(|row| stays(&grid.table.text, &row.member));
                !grid.rows.is_empty()
            }
            _ => true,
        });
    }

    fn is_about_game(&self, table: &Name) -> bool {
        self.tables.contains(&table.span) || self.grids.contains(&table.span)
    }

    /// Whether layering has anything to do with a row.
    fn keeps(
        &self,
        table: &Name,
        member: &Name,
        has_cells: bool,
        declared: &Declared,
        remainder: &mut Remainder,
    ) -> bool {
        let Some(rules) = declared.table(&table.text).filter(|_| !self.grids.contains(&table.span))
        else {
            return false;
        };
        if self.failed.contains(&member.span) {
            remainder.declarations.push(Declaration::Bad(vec![member.text.clone()]));
            return false;
        }
        if self.created.contains(&member.span) {
            let is_made = rules.base_members.contains(&member.text);
            remainder.made.extend(is_made.then(|| (table.text.clone(), member.clone())));
            return is_made || has_cells;
        }
        has_cells || self.unmade.contains_key(&member.text)
    }

    fn strip(&self, grid: &mut Grid, declared: &Declared, remainder: &mut Remainder) {
        let Some(header) = &mut grid.header else { return };
        let is_kept: Vec<bool> =
            header.iter().map(|it| !self.columns.contains(&it.name.span)).collect();
        header.retain(|column| !self.columns.contains(&column.name.span));
        grid.rows.retain_mut(|row| {
            let mut has_cells = true;
            if let Some(cells) = row.cells.as_mut().filter(|cells| cells.len() == is_kept.len()) {
                let mut kept = is_kept.iter();
                cells.retain(|_| kept.next() == Some(&true));
                for cell in cells.iter_mut().filter(|cell| self.cells.contains(&cell.span)) {
                    cell.kind = CellKind::Keep;
                }
                let is_written = |cell: &Cell| !matches!(cell.kind, CellKind::Keep);
                has_cells = header
                    .iter()
                    .zip(&*cells)
                    .any(|(column, cell)| column.name.text != LIKE && is_written(cell));
                // The model of a new member may be one that the tile rules leave out.
                let rules = declared.table(&grid.table.text);
                for (_, cell) in
                    header.iter().zip(cells).filter(|(column, _)| column.name.text == LIKE)
                {
                    if let (CellKind::Names(names), Some(rules)) = (&cell.kind, rules)
                        && self.created.contains(&row.member.span)
                        && !names.iter().all(|name| rules.members.contains(&name.text))
                    {
                        cell.kind = CellKind::Keep;
                    }
                }
            } else if row.cells.is_some() && is_kept.contains(&false) {
                row.cells = None;
            }
            self.keeps(&grid.table, &row.member, has_cells, declared, remainder)
        });
    }
}

/// A mod may declare an input that one ruleset needs and another has. On that one they are the same.
fn is_games(input: &Input, base: &Layer, bindings: &Bindings) -> bool {
    let number =
        |cell: &Cell| if let CellKind::Number(number) = cell.kind { Some(number) } else { None };
    let range = |input: &Input| match &input.ty {
        TypeRef::Range { low, high } => {
            Some([low, high, input.default.as_ref().unwrap_or(low)].map(number))
        }
        TypeRef::Named { name, .. } if name.text == "flag" && input.default.is_none() => {
            Some([None; 3])
        }
        _ => None,
    };
    let is_same = |declaration: &Declaration| {
        matches!(declaration, Declaration::Define(Definition::Input(own))
            if own.name.text == input.name.text && range(own) == range(input))
    };
    range(input).is_some()
        && bindings.requirement(&input.name.text, []).is_some()
        && base.declarations.iter().any(is_same)
}

//! Writes the cells of an `add` or a `patch` grid.

use super::{Merger, Place, relative};
use crate::diagnostic::{Code, Finding};
use crate::number::Scalar;
use crate::syntax::ast::{Cell, CellKind, Column, Grid, Name};

/// In `add`, the column that names a member to copy.
pub const LIKE: &str = "like";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writing {
    NewRows,
    Patch,
}

/// A column of the table that a grid writes in.
#[derive(Clone, Copy)]
struct Target {
    table: usize,
    column: usize,
    /// Whether it had a negative cell before this grid.
    has_negatives: bool,
}

impl Merger<'_> {
    pub(super) fn fill_rows(&mut self, table: usize, grid: &Grid, writing: Writing) {
        let Some(header) = &grid.header else { return };
        let is_like = |column: &Column| writing == Writing::NewRows && column.name.text == LIKE;
        let targets: Vec<Option<Target>> = header
            .iter()
            .map(|column| if is_like(column) { None } else { self.target(table, grid, column) })
            .collect();
        let like = header.iter().position(is_like);
        let help =
            format!("`patch` changes only what exists; `add {}` creates a member", grid.table);
        for row in &grid.rows {
            let member = self.member_of(table, &row.member, &help);
            let cells = self.cells(row, header);
            let Some(member) = member else { continue };
            let is_repeat = self.merged.types[table].members[member] != row.member.span;
            if writing == Writing::NewRows && is_repeat {
                continue;
            }
            if let Some(like) = like {
                self.copy_row(table, member, &cells[like]);
            }
            let is_copy = like
                .is_some_and(|like| !matches!(cells[like].kind, CellKind::Blank | CellKind::Keep));
            for (cell, target) in cells.into_iter().zip(&targets) {
                let Some(target) = *target else { continue };
                match (writing, &cell.kind) {
                    (_, CellKind::Keep) => {}
                    (Writing::Patch, _) => self.patch_cell(target, member, &row.member, cell),
                    (Writing::NewRows, CellKind::Relative(_)) if !is_copy => self.findings.push(
                        Finding::new(Code::BadRow, cell.span, "a new row has no cell to change")
                            .help("write the value itself, or copy a member with a `like` column"),
                    ),
                    (Writing::NewRows, _) => {
                        self.set_cell(target, member, &row.member, cell, writing)
                    }
                }
            }
        }
    }

    fn target(&mut self, table: usize, grid: &Grid, column: &Column) -> Option<Target> {
        let column = self.column_to_change(table, grid, column)?;
        let cells = &self.merged.types[table].columns[column].cells;
        let has_negatives =
            cells.iter().any(|cell| relative::number_in(cell.as_ref()).signum() < 0);
        Some(Target { table, column, has_negatives })
    }

    fn patch_cell(&mut self, target: Target, member: usize, row: &Name, cell: Cell) {
        let declaration = &self.merged.types[target.table];
        let what = format!("`{}` of `{row}`", declaration.columns[target.column].name);
        let table = declaration.name.text.clone();
        if !self.takes(cell.span, &table) {
            return;
        }
        let place = Place::Cell { table, column: target.column, member };
        let is_own = |earlier: &_| self.merged.layer_of(*earlier) == self.current;
        match cell.kind {
            CellKind::Bad => {}
            // It builds on another mod's change, and so undoes nothing.
            CellKind::Relative(_) if !self.written.get(&place).is_some_and(is_own) => {
                self.written.insert(place, cell.span);
            }
            _ => self.write(place, cell.span, &what),
        }
        self.set_cell(target, member, row, cell, Writing::Patch);
    }

    fn set_cell(
        &mut self,
        target: Target,
        member: usize,
        row: &Name,
        cell: Cell,
        writing: Writing,
    ) {
        let column = &mut self.merged.types[target.table].columns[target.column];
        let (old, span) = (column.cell(member), cell.span);
        let new = match &cell.kind {
            CellKind::Relative(change) => {
                let resolved = self.findings.accept(relative::resolve(old, change, span));
                resolved.unwrap_or(Cell { kind: CellKind::Bad, span })
            }
            CellKind::Signed(number, written) => {
                let holds_names = old.is_some_and(|old| matches!(old.kind, CellKind::Names(_)));
                let old = relative::number_in(old);
                let looks_relative = written.starts_with('+') || !target.has_negatives;
                if looks_relative
                    && !holds_names
                    && (writing == Writing::Patch || old != Scalar::ZERO)
                {
                    let what = format!("`{}` of `{row}`", column.name);
                    self.findings.push(relative::signed_cell(span, written, old, &what));
                }
                Cell { kind: CellKind::Number(*number), span }
            }
            _ => cell,
        };
        column.set(member, new);
    }

    fn column_to_change(&mut self, table: usize, grid: &Grid, column: &Column) -> Option<usize> {
        let (declaration, name) = (&self.merged.types[table], &column.name);
        let found = declaration.column(grid, &name.text);
        let siblings: Vec<&str> = declaration
            .columns
            .iter()
            .filter(|other| other.grid.as_ref() == declaration.grid_of(grid))
            .map(|other| other.name.text.as_str())
            .collect();
        let finding = match (found, &grid.name) {
            (Some(_), _) if column.ty.is_some() => {
                Finding::new(Code::BadPatch, name.span, "a column's type can't be changed")
                    .help("leave the type out")
            }
            (Some(_), _) => return found,
            (None, _) if declaration.has_bad_header => return None,
            (None, Some(grid)) if siblings.is_empty() => Finding::new(
                Code::UnknownName,
                grid.span,
                format!("`{}` has no grid `{grid}`", declaration.name),
            )
            .suggest(
                &grid.text,
                declaration.columns.iter().filter_map(|column| column.grid.as_deref()),
            ),
            (None, _) => Finding::new(
                Code::UnknownName,
                name.span,
                format!("`{}` has no column `{name}`", declaration.name),
            )
            .suggest(&name.text, siblings)
            .or_help(format!(
                "a new column is declared with `columns {} {{ … }}`",
                declaration.name
            )),
        };
        self.findings.push(finding);
        None
    }

    /// A member that was read from a copy of its model lacks only what mods wrote in that one.
    fn copy_changes(&mut self, table: usize, member: usize, model: usize) {
        self.merged.types[table].models.insert(member as u32, model as u32);
        for place in 0..self.merged.types[table].columns.len() {
            let cell = self.merged.types[table].columns[place].cell(model).cloned();
            if let Some(cell) = cell.filter(|cell| self.merged.layer_of(cell.span) > 0) {
                self.merged.types[table].columns[place].set(member, cell);
            }
        }
    }

    /// Gives a new member every cell of another, in every grid, unless it has its own.
    fn copy_row(&mut self, table: usize, member: usize, like: &Cell) {
        let model = match &like.kind {
            CellKind::Names(names) if names.len() == 1 => {
                self.member_of(table, &names[0], "`like` names the member to copy")
            }
            CellKind::Blank | CellKind::Keep => return,
            CellKind::Bad => None,
            _ => {
                self.findings.push(
                    Finding::new(Code::TypeMismatch, like.span, "`like` takes one member")
                        .help("name the member to copy, or write `-`"),
                );
                None
            }
        };
        let declared = self.merged.types[table].members[member];
        if let Some(model) = model.filter(|_| self.merged.made.contains(&declared)) {
            return self.copy_changes(table, member, model);
        }
        if let Some(later) = model.filter(|model| *model >= member) {
            let finding = Finding::new(
                Code::BadPatch,
                like.span,
                "a member can only be like one that is added before it",
            );
            self.findings.push(
                finding
                    .also(self.merged.types[table].members[later], "added here")
                    .help("put that row first"),
            );
        }
        let earlier = model.filter(|model| *model < member);
        self.merged.types[table].models.extend(earlier.map(|model| (member as u32, model as u32)));
        for column in &mut self.merged.types[table].columns {
            let cell = match earlier {
                Some(model) => column.cell(model).cloned(),
                None => Some(Cell { kind: CellKind::Bad, span: like.span }),
            };
            if let Some(cell) = cell
                && column.cell(member).is_none()
            {
                column.set(member, cell);
            }
        }
    }
}

//! Writes the cells of an `add` or a `patch` grid.

use super::tables::is_in_grid;
use super::{Merger, Place};
use crate::diagnostic::{Code, Finding};
use crate::syntax::ast::{Cell, CellKind, Column, Grid};

/// In `add`, the column that names a member to copy.
const LIKE: &str = "like";

impl Merger<'_> {
    pub(super) fn fill_rows(&mut self, table: usize, grid: &Grid, adding: bool) {
        let Some(header) = &grid.header else { return };
        let is_like = |column: &Column| adding && column.name.text == LIKE;
        let targets: Vec<Option<usize>> =
            header
                .iter()
                .map(|column| {
                    if is_like(column) { None } else { self.column_to_change(table, grid, column) }
                })
                .collect();
        for row in &grid.rows {
            let help =
                format!("`patch` changes only what exists; `add {}` creates a member", grid.table);
            let member = self.member_of(table, &row.member, &help);
            let cells = self.cells(row, header);
            let Some(member) = member else { continue };
            if adding && self.merged.types[table].members[member] != row.member.span {
                continue;
            }
            if let Some(like) = header.iter().position(is_like) {
                self.copy_row(table, member, &cells[like]);
            }
            for (cell, column) in cells.into_iter().zip(&targets) {
                let Some(column) = column.filter(|_| !matches!(cell.kind, CellKind::Keep)) else {
                    continue;
                };
                let (span, is_bad) = (cell.span, matches!(cell.kind, CellKind::Bad));
                if !adding && !self.takes(span, &grid.table.text) {
                    continue;
                }
                let target = &mut self.merged.types[table].columns[column];
                target.set(member, cell);
                let what = format!("`{}` of `{}`", target.name, row.member);
                if !adding && !is_bad {
                    self.write(
                        Place::Cell { table: grid.table.text.clone(), column, member },
                        span,
                        &what,
                    );
                }
            }
        }
    }

    fn column_to_change(&mut self, table: usize, grid: &Grid, column: &Column) -> Option<usize> {
        let (declaration, name) = (&self.merged.types[table], &column.name);
        let found = declaration.column(grid, &name.text);
        let siblings: Vec<&str> = declaration
            .columns
            .iter()
            .filter(|other| is_in_grid(other, grid))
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
        for column in &mut self.merged.types[table].columns {
            let cell = match model.filter(|model| *model < member) {
                Some(model) => column.cell(model).cloned(),
                None => Some(Cell { kind: CellKind::Bad, span: like.span }),
            };
            if let Some(cell) = cell.filter(|_| column.cell(member).is_none()) {
                column.set(member, cell);
            }
        }
    }
}

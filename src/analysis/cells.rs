//! The cells in which two rulesets' tables differ. Tables, columns and members are paired by name.

use crate::model::{CellValue, Column, KindId, Program, Type};
use crate::sorting::Sort;

/// One cell of a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellId {
    pub kind: KindId,
    pub column: usize,
    pub member: u32,
}

impl CellId {
    pub fn column(self, program: &Program) -> &Column {
        &program[self.kind].columns[self.column]
    }

    /// As it would be written, with a set's members in the order of their names.
    pub fn text(self, program: &Program) -> String {
        let column = self.column(program);
        match (&column.cells[self.member as usize], column.ty) {
            (CellValue::One(value), Some(ty)) => program.show(ty, *value),
            (CellValue::Set(members), Some(Type::Set(kind))) => {
                let mut members = members.clone();
                members.order_by_key(|member| program[kind].member_name(*member as usize));
                program.show_set(kind, &members)
            }
            _ => String::new(),
        }
    }
}

/// Each is the old cell and the new one.
pub fn changed_cells([old, new]: [&Program; 2]) -> Vec<[CellId; 2]> {
    let mut changed = Vec::new();
    for (kind, table) in (0..).map(KindId).zip(&new.kinds) {
        let Some(old_kind) = old.kind_named(&table.name.text) else { continue };
        for (column, cells) in table.columns.iter().enumerate() {
            let is_twin =
                |other: &Column| (&other.grid, &other.name.text) == (&cells.grid, &cells.name.text);
            let Some(old_column) = old[old_kind].columns.iter().position(is_twin) else { continue };
            for (member, name) in (0..).zip(table.member_names()) {
                let Some(old_member) = old.member_named(old_kind, name) else { continue };
                let before = CellId { kind: old_kind, column: old_column, member: old_member };
                let after = CellId { kind, column, member };
                if before.text(old) != after.text(new) {
                    changed.push([before, after]);
                }
            }
        }
    }
    changed
}

//! What a member that `add` makes gets without being told: empty columns and empty cells.

use indexmap::IndexSet;

use super::{ColumnDeclaration, Merger, TypeDeclaration};
use crate::diagnostic::{Code, Finding, closest, quoted_list};
use crate::limits;
use crate::syntax::ast::{Cell, Name};

impl Merger<'_> {
    /// Makes each member that the base has only because a mod adds it that mod's own.
    pub(super) fn credit_made_members(&mut self) {
        let remainders = self.layers.iter().filter_map(|layer| layer.remainder.as_ref());
        for (table, name) in remainders.flat_map(|remainder| &remainder.made) {
            let members = self.merged.types.get_mut(table).map(|table| &mut table.members);
            if let Some(declared) = members.and_then(|members| members.get_mut(&name.text)) {
                *declared = name.span;
                self.merged.made.insert(name.span);
            }
        }
    }

    /// Where a grid has a column for each of a type's own members, added ones get an empty column.
    pub(super) fn imply_columns(&mut self) {
        let types = &mut self.merged.types;
        let grown: Vec<usize> = (0..types.len())
            .filter(|key| types[*key].members.len() > types[*key].own_members)
            .collect();
        for key in grown {
            for table in 0..types.len() {
                let columns = implied_columns(&types[table], &types[key]);
                types[table].columns.extend(columns);
            }
        }
    }

    /// Warns of members that `add T { a b }` gave to a table, if no cell of theirs is written.
    pub(super) fn warn_of_empty_rows(&mut self, table: usize, members: &[Name]) {
        let table = &self.merged.types[table];
        let is_written = |cell: &Cell| self.merged.layer_of(cell.span) == self.current;
        let is_empty = |name: &&Name| {
            table.members.get_index_of(&name.text).is_some_and(|member| {
                table.columns.iter().all(|column| !column.cell(member).is_some_and(is_written))
            })
        };
        let empty: Vec<&Name> = members.iter().filter(is_empty).collect();
        let (Some(first), Some(model)) =
            (empty.first(), table.members.keys().find(|name| *name != "none"))
        else {
            return;
        };
        // A type that began as an enum may have had no columns when the mod was written.
        if !table.columns.iter().any(ColumnDeclaration::is_original) {
            return;
        }
        let name = &table.name;
        let message = format!("every cell of {} in `{name}` is empty", quoted_list(&empty, "and"));
        self.findings.push(
            Finding::new(Code::EmptyRow, first.span, message)
                .label("its numbers are 0, and it names nothing")
                .help(format!(
                    "to copy another member's cells, put the header `name like` inside the \
                     braces, and under it a row such as `{first} {model}`; if they are meant to be \
                     empty, write `# allow(empty_row)` above this line"
                )),
        );
    }
}

/// The columns that `table` lacks for the members that were added to `key`.
fn implied_columns(table: &TypeDeclaration, key: &TypeDeclaration) -> Vec<ColumnDeclaration> {
    let members = || key.members.iter().enumerate().filter(|(_, (name, _))| *name != "none");
    let mut implied = Vec::new();
    let grids: IndexSet<&Option<String>> =
        table.columns.iter().map(|column| &column.grid).collect();
    for grid in grids {
        let find = |name: &str| {
            table.columns.iter().position(|column| column.grid == *grid && column.name.text == name)
        };
        let own = members().filter(|(member, _)| *member < key.own_members);
        let own: Option<Vec<usize>> = own.map(|(_, (name, _))| find(name)).collect();
        let Some(&sibling) = own.as_deref().and_then(<[usize]>::first) else { continue };
        for (_, (name, span)) in members().filter(|(_, (name, _))| find(name).is_none()) {
            // A column that is nearly the member's name stays an error, as a likely slip.
            let strays = table.columns.iter().filter(|column| {
                column.grid == *grid
                    && column.name.span.file == span.file
                    && !key.members.contains_key(&column.name.text)
            });
            if table.columns.len() + implied.len() >= limits::COLUMNS {
                return implied;
            }
            if closest(name, strays.map(|column| column.name.text.as_str())).is_none() {
                let name = Name { text: name.clone(), span: *span };
                implied.push(ColumnDeclaration::implied(grid.clone(), name, sibling));
            }
        }
    }
    implied
}

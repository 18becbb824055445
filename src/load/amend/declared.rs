//! The tables, members and columns that the tile rules have, as far as their text tells.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::layering::Layer;
use crate::syntax::ast::{Declaration, Grid, Name};

#[derive(Default)]
pub struct Table {
    /// Those of the base, and those that mods add.
    pub members: FxHashSet<String>,
    pub base_members: FxHashSet<String>,
    /// Each with its grid's name, which is empty for the table's own.
    columns: Vec<(String, String)>,
    /// A mod declares it, so it is not the game's.
    pub is_mods: bool,
}

#[derive(Default)]
pub struct Declared {
    tables: FxHashMap<String, Table>,
    /// The members that mods add. A table with a column for each good gains one for a new good.
    added: FxHashSet<String>,
}

impl Table {
    pub fn has_grid(&self, grid: &str) -> bool {
        self.columns.iter().any(|(own, _)| own == grid)
    }

    pub fn grids(&self) -> impl Iterator<Item = &str> {
        let firsts =
            self.columns.chunk_by(|one, other| one.0 == other.0).map(|it| it[0].0.as_str());
        firsts.filter(|grid| !grid.is_empty())
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|(grid, _)| grid.is_empty()).map(|(_, name)| name.as_str())
    }

    /// A column of a named grid is written `grid.column`.
    pub fn has_column(&self, column: &str) -> bool {
        let (grid, name) = column.split_once('.').unwrap_or(("", column));
        self.columns.iter().any(|own| own.0 == grid && own.1 == name)
            || (grid.is_empty() && self.has_grid(name))
    }

    fn add_columns(&mut self, grid: &Grid, is_own: bool) {
        let named = grid.name.iter().map(|name| name.text.as_str());
        for name in named.chain((is_own || grid.name.is_none()).then_some("")) {
            let columns = grid.header.iter().flatten();
            self.columns.extend(columns.map(|it| (name.to_owned(), it.name.text.clone())));
        }
    }
}

impl Declared {
    pub fn in_layers(layers: &[Layer]) -> Self {
        let mut all = Declared::default();
        for (place, layer) in layers.iter().enumerate() {
            layer.declarations.iter().for_each(|declaration| all.add(declaration, place > 0));
        }
        all
    }

    fn add(&mut self, declaration: &Declaration, is_mods: bool) {
        let rows = |grid: &Grid| grid.rows.iter().map(|row| row.member.text.clone()).collect();
        let listed = |members: &[Name]| members.iter().map(|it| it.text.clone()).collect();
        let (name, members): (&Name, Vec<String>) = match declaration {
            Declaration::Enum { name, members } | Declaration::AddMembers { name, members } => {
                (name, listed(members))
            }
            Declaration::Table(grid) | Declaration::AddRows(grid) => (&grid.table, rows(grid)),
            Declaration::Columns(grid) => (&grid.table, Vec::new()),
            _ => return,
        };
        if matches!(declaration, Declaration::AddMembers { .. } | Declaration::AddRows(_)) {
            self.added.extend(members.iter().cloned());
            if let Some(table) = self.tables.get_mut(&name.text) {
                table.members.extend(members);
            }
            return;
        }
        let table = self.tables.entry(name.text.clone()).or_default();
        match declaration {
            Declaration::Columns(grid) => return table.add_columns(grid, false),
            Declaration::Table(grid) => table.add_columns(grid, true),
            _ => {}
        }
        table.is_mods |= is_mods;
        table.members.extend(members.iter().cloned());
        table.base_members.extend(members);
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.get(name)
    }

    pub fn is_added(&self, member: &str) -> bool {
        self.added.contains(member)
    }
}

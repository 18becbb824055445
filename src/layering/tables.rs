//! Gathers each type's members and columns from `enum`, `table`, `columns` and `add`.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::cells::Writing;
use super::{Merger, duplicate};
use crate::diagnostic::{Code, Finding, counted, quoted_list};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Column, Declaration, Grid, Name, Row, TypeRef};

/// In `columns`, the row that stands for every member without one.
const OTHERS: &str = "else";

#[derive(Debug)]
pub struct TypeDeclaration {
    pub name: Name,
    pub members: IndexMap<String, Span>,
    /// How many members it was declared with. The rest are from `add`.
    pub own_members: usize,
    pub columns: Vec<ColumnDeclaration>,
    /// In `table T as g`, the grid's name that also stands for the table's own columns.
    pub alias: Option<String>,
    /// A header could not be read, so any column may exist.
    pub has_bad_header: bool,
    /// For each member that was added `like` another, that one.
    pub models: FxHashMap<u32, u32>,
}

#[derive(Debug)]
pub struct ColumnDeclaration {
    pub grid: Option<String>,
    pub name: Name,
    pub ty: Option<TypeRef>,
    /// The cells that it was declared with. They decide its type, whatever mods write later.
    pub declared: Vec<Cell>,
    /// By member. A member that a mod added may have none.
    pub cells: Vec<Option<Cell>>,
    pub source: ColumnSource,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnSource {
    Table,
    /// A `columns` declaration.
    Columns(Span),
    /// The empty column of an added member. It has the type of this earlier column.
    Implied {
        sibling: usize,
    },
}

impl ColumnDeclaration {
    pub(super) fn implied(grid: Option<String>, name: Name, sibling: usize) -> Self {
        let source = ColumnSource::Implied { sibling };
        ColumnDeclaration { grid, name, ty: None, declared: Vec::new(), cells: Vec::new(), source }
    }

    pub(super) fn is_original(&self) -> bool {
        self.source == ColumnSource::Table
    }

    fn is_implied(&self) -> bool {
        matches!(self.source, ColumnSource::Implied { .. })
    }

    pub(super) fn set(&mut self, member: usize, cell: Cell) {
        if self.cells.len() <= member {
            self.cells.resize(member + 1, None);
        }
        self.cells[member] = Some(cell);
    }

    pub fn cell(&self, member: usize) -> Option<&Cell> {
        self.cells.get(member)?.as_ref()
    }
}

impl TypeDeclaration {
    pub(super) fn column(&self, grid: &Grid, name: &str) -> Option<usize> {
        let grid = self.grid_of(grid);
        let is_it =
            |column: &ColumnDeclaration| column.name.text == name && column.grid.as_ref() == grid;
        self.columns.iter().position(is_it)
    }

    /// The second grid that a declaration is about, or `None` for the table's own columns.
    pub(super) fn grid_of<'g>(&self, grid: &'g Grid) -> Option<&'g String> {
        grid.name.as_ref().map(|name| &name.text).filter(|name| self.alias.as_ref() != Some(name))
    }
}

impl Merger<'_> {
    fn declare(&mut self, name: &Name, members: &[Name]) -> Option<usize> {
        self.shadow_type(name);
        if let Some(earlier) = self.merged.types.get(&name.text) {
            let help = format!(
                "`add {name} {{ … }}` gives it more members, and `columns {name} {{ … }}` more columns"
            );
            self.findings.push(duplicate(name, "a type", earlier.name.span).help(help));
            self.merged.possibly_declared.extend(members.iter().map(|member| member.text.clone()));
            return None;
        }
        let declaration = TypeDeclaration {
            name: name.clone(),
            members: IndexMap::new(),
            own_members: members.len(),
            columns: Vec::new(),
            alias: None,
            has_bad_header: false,
            models: FxHashMap::default(),
        };
        let (table, _) = self.merged.types.insert_full(name.text.clone(), declaration);
        members.iter().for_each(|member| self.add_member(table, member));
        Some(table)
    }

    pub(super) fn declare_enum(&mut self, name: &Name, members: &[Name]) {
        self.declare(name, members);
    }

    pub(super) fn declare_table(&mut self, grid: &Grid) {
        let members: Vec<Name> = grid.rows.iter().map(|row| row.member.clone()).collect();
        if let Some(table) = self.declare(&grid.table, &members) {
            self.merged.types[table].alias = grid.name.as_ref().map(|name| name.text.clone());
            self.add_columns(table, grid, ColumnSource::Table);
        }
    }

    fn add_member(&mut self, table: usize, member: &Name) {
        if self.merged.made.contains(&member.span) {
            return;
        }
        self.shadow_member(table, member);
        let TypeDeclaration { name, members, .. } = &mut self.merged.types[table];
        if let Some(earlier) = members.get(&member.text) {
            let finding = duplicate(member, &format!("a member of `{name}`"), *earlier);
            self.findings.push(finding.help("remove or rename one of them"));
        } else if members.len() == limits::MEMBERS {
            self.findings.push(Finding::over_limit(
                member.span,
                &format!("`{name}` has too many members"),
                limits::MEMBERS,
            ));
        } else {
            members.insert(member.text.clone(), member.span);
        }
    }

    pub(super) fn change_tables(&mut self, declarations: &[Declaration]) {
        let mut added: Vec<(usize, &Grid)> = Vec::new();
        for declaration in declarations {
            let (name, members, grid) = match declaration {
                Declaration::AddMembers { name, members } => {
                    (name, members.iter().collect::<Vec<_>>(), None)
                }
                Declaration::AddRows(grid) => {
                    (&grid.table, grid.rows.iter().map(|row| &row.member).collect(), Some(grid))
                }
                _ => continue,
            };
            let Some(table) = self.table_to_change(name) else {
                self.merged
                    .possibly_declared
                    .extend(members.iter().map(|member| member.text.clone()));
                continue;
            };
            for member in members {
                self.add_member(table, member);
                self.note_new_name(member.span, &name.text);
            }
            added.extend(grid.map(|grid| (table, grid)));
        }
        for declaration in declarations {
            if let Declaration::Columns(grid) = declaration
                && let Some(table) = self.table_to_change(&grid.table)
            {
                self.add_columns(table, grid, ColumnSource::Columns(grid.table.span));
                self.require_every_row(table, grid, &added);
            }
        }
        self.imply_columns();
        for (table, grid) in added {
            self.fill_rows(table, grid, Writing::NewRows);
        }
        for declaration in declarations {
            if let Declaration::PatchRows(grid) = declaration
                && let Some(table) = self.table_to_change(&grid.table)
            {
                self.fill_rows(table, grid, Writing::Patch);
            }
        }
        for declaration in declarations {
            if let Declaration::AddMembers { name, members } = declaration
                && let Some(table) = self.merged.types.get_index_of(&name.text)
            {
                self.warn_of_empty_rows(table, members);
            }
        }
    }

    pub(super) fn report_removal(&mut self, name: &Name) {
        if self.table_to_change(name).is_some() {
            let message = format!("nothing can be removed from `{name}`");
            self.findings.push(
                Finding::new(Code::BadPatch, name.span, message)
                    .note("only the objects in a game's own files can be, in a mod of those files")
                    .help("rule the member out with a `never` line"),
            );
        }
    }

    fn table_to_change(&mut self, name: &Name) -> Option<usize> {
        let table = self.merged.types.get_index_of(&name.text);
        if table.is_none() {
            let rules = self
                .merged
                .values
                .iter()
                .filter(|(_, value)| matches!(value.definition, super::Definition::Rule(_)));
            let known =
                self.merged.types.keys().chain(rules.map(|(name, _)| name)).map(String::as_str);
            let finding = self.unknown_target(name, "type", known);
            self.findings.extend(finding);
        }
        table
    }

    /// A row's cells, or `Bad` ones if they don't line up with the header.
    pub(super) fn cells(&mut self, row: &Row, header: &[Column]) -> Vec<Cell> {
        match &row.cells {
            Some(cells) if cells.len() == header.len() => return cells.clone(),
            Some(cells) => {
                let message = format!(
                    "this row has {}, but the header has {}",
                    counted(cells.len(), "cell"),
                    counted(header.len(), "column")
                );
                let finding = match (header.get(cells.len()), cells.get(header.len())) {
                    (Some(column), _) => Finding::new(Code::BadRow, row.span, message)
                        .also(column.name.span, "the row ends before this column")
                        .help("write `-` for zero, no or none, or in a patch `_` to keep a cell"),
                    (_, extra) => Finding::new(
                        Code::BadRow,
                        extra.map_or(row.span, |cell| cell.span),
                        message,
                    )
                    .label("this cell has no column")
                    .help("remove a cell, or add a column to the header; a name can't hold spaces"),
                };
                self.findings.push(finding);
            }
            None => {}
        }
        vec![Cell { kind: CellKind::Bad, span: row.span }; header.len()]
    }

    pub(super) fn member_of(&mut self, table: usize, name: &Name, help: &str) -> Option<usize> {
        let declaration = &self.merged.types[table];
        let member = declaration.members.get_index_of(&name.text);
        if member.is_none()
            && !self.merged.possibly_declared.contains(&name.text)
            && !self.findings.is_full()
        {
            let finding = Finding::new(
                Code::UnknownName,
                name.span,
                format!("`{}` has no member `{name}`", declaration.name),
            );
            self.findings.push(
                finding
                    .suggest(&name.text, declaration.members.keys().map(String::as_str))
                    .or_help(help),
            );
        }
        member
    }

    fn add_columns(&mut self, table: usize, grid: &Grid, source: ColumnSource) {
        let room = limits::COLUMNS.saturating_sub(self.merged.types[table].columns.len());
        let header = match &grid.header {
            Some(header) if header.len() <= room => header,
            unusable => {
                if unusable.is_some() {
                    let message = "this table has too many columns";
                    self.findings.push(Finding::over_limit(
                        grid.table.span,
                        message,
                        limits::COLUMNS,
                    ));
                }
                self.merged.types[table].has_bad_header = true;
                return;
            }
        };
        let mut columns: Vec<ColumnDeclaration> = header
            .iter()
            .map(|Column { name, ty }| ColumnDeclaration {
                grid: self.merged.types[table].grid_of(grid).cloned(),
                name: name.clone(),
                ty: ty.clone(),
                declared: Vec::new(),
                cells: Vec::new(),
                source,
            })
            .collect();
        let mut seen: IndexMap<usize, Span> = IndexMap::new();
        let is_for_others = |row: &Row| row.member.text == OTHERS && source != ColumnSource::Table;
        let (others, rows): (Vec<&Row>, Vec<&Row>) =
            grid.rows.iter().partition(|row| is_for_others(row));
        for row in rows.into_iter().chain(others) {
            let members: Vec<usize> = if is_for_others(row) {
                (0..self.merged.types[table].members.len())
                    .filter(|member| !seen.contains_key(member))
                    .collect()
            } else {
                Vec::from_iter(self.member_of(
                    table,
                    &row.member,
                    "`columns` has a row for each member that exists",
                ))
            };
            for member in &members {
                if let Some(earlier) = seen.insert(*member, row.member.span)
                    && source != ColumnSource::Table
                {
                    self.findings
                        .push(duplicate(&row.member, "a row", earlier).help("remove one of them"));
                }
            }
            for (column, cell) in columns.iter_mut().zip(self.cells(row, header)) {
                members.iter().for_each(|member| column.set(*member, cell.clone()));
                column.declared.push(cell);
            }
        }
        for column in columns {
            let existing = &self.merged.types[table];
            let earlier = existing.column(grid, &column.name.text);
            if let Some(earlier) = earlier.filter(|it| !existing.columns[*it].is_implied()) {
                self.shadow_column(table, earlier, &column.name);
            }
            let declaration = &mut self.merged.types[table];
            match declaration.column(grid, &column.name.text) {
                Some(earlier) if declaration.columns[earlier].is_implied() => {
                    declaration.columns[earlier] = column
                }
                Some(earlier) => self.findings.push(
                    duplicate(&column.name, "a column", declaration.columns[earlier].name.span)
                        .help(format!(
                            "rename it, or change its cells with `patch {}`",
                            declaration.name
                        )),
                ),
                None => declaration.columns.push(column),
            }
        }
    }

    fn require_every_row(&mut self, table: usize, grid: &Grid, added: &[(usize, &Grid)]) {
        let members = &self.merged.types[table].members;
        let filled_later =
            added.iter().filter(|(other, _)| *other == table).flat_map(|(_, grid)| &grid.rows);
        let listed: rustc_hash::FxHashSet<&str> =
            grid.rows.iter().chain(filled_later).map(|row| row.member.text.as_str()).collect();
        let missing: Vec<&String> = members
            .iter()
            .filter(|(_, span)| self.merged.layer_of(**span) <= self.current)
            .map(|(name, _)| name)
            .filter(|name| !listed.contains(name.as_str()) && *name != "none")
            .collect();
        // A misspelt row is reported as that, and not also as a missing one.
        let has_unknown_row = grid.rows.iter().any(|row| !members.contains_key(&row.member.text));
        if !missing.is_empty() && !has_unknown_row && grid.header.is_some() {
            let message = format!("this grid has no row for {}", quoted_list(&missing, "and"));
            let finding = Finding::new(Code::BadRow, grid.table.span, message)
                .also(members[missing[0]], "a member without a row");
            self.findings.push(
                finding
                    .help("give every member a row, or end with a row named `else` for the rest"),
            );
        }
    }
}

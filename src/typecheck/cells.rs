//! Checks reads of table cells: `terrain.move`, `terrain[good]`, `resource.improved[good]`.

use std::sync::Arc;

use super::{Checker, Typed};
use crate::diagnostic::{Code, Finding, quoted_list};
use crate::model::{CellValue, Column, ExprId, KindId, Namespace, Scalar, Symbol, Type};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name};

/// A row of a table, in one of its grids.
struct RowRef {
    kind: KindId,
    optional: bool,
    row: ExprId,
    grid: Option<String>,
}

impl Checker<'_> {
    pub(super) fn field(&mut self, owner: &Expr, field: &Name, span: Span) -> Typed {
        if let Some(name) = owner.as_name() {
            if let Some(part) = self.action_part(name, field, span) {
                return part;
            }
            if self.declared(name).is_none()
                && self.visible_members(name).is_empty()
                && self.merged.types.contains_key(&name.text)
            {
                let member = self
                    .kind_named(name, &[])
                    .and_then(|kind| Some((kind, self.member(kind, field)?)));
                return member
                    .map_or(Typed::Bad, |(kind, member)| self.member_constant(kind, member, span));
            }
        }
        let Some(row) = self.row(owner) else { return Typed::Bad };
        let columns = Namespace::Column(row.kind, row.grid.clone());
        let name = self.merged.shadows.resolve(&columns, field);
        if let Some(column) = self.column_in(&row, name, field.span) {
            self.refer(field.span, Symbol::Column(row.kind, column));
            return self.cell(&row, column, span);
        }
        if self.merged.types[row.kind.index()].has_bad_header
            || self.merged.possibly_declared.contains(&field.text)
        {
            return Typed::Bad;
        }
        let table = &self.program[row.kind];
        let finding = Finding::new(
            Code::UnknownName,
            field.span,
            format!("`{}` has no column `{field}`", table.name),
        );
        let columns = table
            .columns
            .iter()
            .filter(|column| column.grid == row.grid)
            .map(|column| column.name.text.as_str());
        self.fail(if self.has_grid(row.kind, field) {
            finding.help(format!(
                "`{field}` is a grid; read a cell of it with `.COLUMN` or `[MEMBER]`"
            ))
        } else {
            finding
                .suggest_or_list(&field.text, "its columns are", columns)
                .or_help(format!("`columns {} {{ … }}` gives it some", table.name))
        })
    }

    fn has_grid(&self, kind: KindId, name: &Name) -> bool {
        self.program[kind].columns.iter().any(|column| {
            column.grid.as_ref() == Some(&name.text)
                && self.merged.is_visible(column.name.span, name.span)
        })
    }

    fn names_a_grid(&self, name: &Name) -> bool {
        self.merged.types.values().any(|table| {
            let mut grids = table.columns.iter().map(|column| &column.grid).chain([&table.alias]);
            grids.any(|grid| grid.as_ref() == Some(&name.text))
        })
    }

    fn row(&mut self, owner: &Expr) -> Option<RowRef> {
        let typed = match &owner.kind {
            ExprKind::Field(inner, grid) if self.names_a_grid(grid) => {
                let row = self.row(inner)?;
                if self.merged.types[row.kind.index()].alias.as_ref() == Some(&grid.text) {
                    return Some(row);
                }
                if row.grid.is_none() && self.has_grid(row.kind, grid) {
                    return Some(RowRef { grid: Some(grid.text.clone()), ..row });
                }
                self.infer(owner, None)
            }
            _ => self.infer(owner, None),
        };
        match (typed.ty()?, typed) {
            (Type::Member { kind, optional }, Typed::One(_, row)) => Some(RowRef {
                kind,
                optional: optional || self.program[kind].lists_none(),
                row,
                grid: None,
            }),
            (other, _) => {
                let message = format!(
                    "`{}` is {}, which has no cells",
                    self.quote(owner.span),
                    self.program.type_phrase(other)
                );
                let finding = Finding::new(Code::TypeMismatch, owner.span, message)
                    .help("only a member of a table can be read with `.` or `[ ]`");
                self.findings.push(self.with_declaration(finding, owner));
                None
            }
        }
    }

    fn column_in(&self, row: &RowRef, name: &str, used_at: Span) -> Option<usize> {
        let matches = |column: &Column| {
            column.grid == row.grid
                && column.name.text == name
                && self.merged.is_visible(column.name.span, used_at)
        };
        self.program[row.kind].columns.iter().position(matches)
    }

    fn cell(&mut self, row: &RowRef, column: usize, span: Span) -> Typed {
        match self.program[row.kind].columns[column].ty {
            None => Typed::Bad,
            Some(Type::Set(kind)) => {
                let elements = (0..self.program[kind].members.len() as u32).map(|member| {
                    if self.is_too_large() {
                        return self.placeholder(span);
                    }
                    let cells = self.column_cells(row.kind, column, Some(member));
                    self.lookup(cells, row.row, true, span)
                });
                Typed::Set(kind, elements.collect())
            }
            Some(ty) => {
                let cells = self.column_cells(row.kind, column, None);
                self.program[row.kind].columns[column].shared = Some(cells.clone());
                let ty = if let Type::Member { kind, optional } = ty {
                    self.member_type(kind, optional || row.optional)
                } else {
                    ty
                };
                Typed::One(ty, self.lookup(cells, row.row, ty == Type::Flag, span))
            }
        }
    }

    /// A column's values, or for a column of sets whether each holds `element`.
    fn column_cells(&mut self, kind: KindId, column: usize, element: Option<u32>) -> Arc<[Scalar]> {
        let cells = &self.program.kinds[kind.index()].columns[column].cells;
        let scalar = |cell: &CellValue| match cell {
            CellValue::One(value) => *value,
            CellValue::Set(members) => {
                Scalar::flag(element.is_some_and(|element| members.contains(&element)))
            }
        };
        let copy = || {
            self.cells_copied += cells.len();
            cells.iter().map(scalar).collect()
        };
        self.columns.entry((kind, column, element)).or_insert_with(copy).clone()
    }

    pub(super) fn index(&mut self, owner: &Expr, index: &Expr, span: Span) -> Typed {
        let row = self.row(owner);
        let hint = match (&row, index.as_name()) {
            (Some(row), Some(name)) if self.is_open(index) => self.kind_of_column(row, name),
            _ => None,
        };
        let picker = self.infer(index, hint.map(|kind| Type::Member { kind, optional: false }));
        let (Some(row), Some(picker_type)) = (row, picker.ty()) else { return Typed::Bad };
        let (Type::Member { kind, .. }, Typed::One(_, picker)) = (picker_type, picker) else {
            let message = format!(
                "a column is picked by a member, but `{}` is {}",
                self.quote(index.span),
                self.program.type_phrase(picker_type)
            );
            return self.fail(
                Finding::new(Code::TypeMismatch, index.span, message)
                    .help("to read one column, write `.COLUMN`"),
            );
        };
        let Some(columns) = self.columns_by_member(&row, kind, span) else { return Typed::Bad };
        let cells: Vec<Option<Typed>> = columns
            .iter()
            .map(|column| column.map(|column| self.cell(&row, column, span)))
            .collect();
        let Some(ty) = cells
            .iter()
            .flatten()
            .map(Typed::ty)
            .reduce(|all, one| self.common_type(all?, one?))
            .flatten()
        else {
            if cells.iter().flatten().all(|cell| cell.ty().is_some()) {
                let message = format!(
                    "the columns that `{}` picks from are not all of one type",
                    self.quote(index.span)
                );
                self.findings.push(
                    Finding::new(Code::TypeMismatch, span, message)
                        .help("give them the same type in the header"),
                );
            }
            return Typed::Bad;
        };
        let blank = match (self.blank(ty), ty) {
            (CellValue::One(value), _) => Typed::One(ty, self.constant(value, span)),
            (_, Type::Set(kind)) => self.set_of(kind, &[], span),
            _ => Typed::Bad,
        };
        let options: Vec<Typed> = cells
            .into_iter()
            .chain([None])
            .map(|cell| cell.unwrap_or_else(|| blank.clone()))
            .collect();
        self.elementwise(ty, &options, |checker, options| {
            checker.select(picker, options, !matches!(ty, Type::Number | Type::Member { .. }), span)
        })
    }

    /// `terrain[gold]` names a column, so its member is of a type that all of the columns cover.
    fn kind_of_column(&self, row: &RowRef, name: &Name) -> Option<KindId> {
        let is_covered = |kind: &KindId| {
            let mut members = self.program[*kind].member_names();
            members
                .all(|member| member == "none" || self.column_in(row, member, name.span).is_some())
        };
        self.visible_members(name).into_iter().map(|(kind, _)| kind).find(is_covered)
    }

    /// The column for each member of `kind`. Only `none` goes without.
    fn columns_by_member(
        &mut self,
        row: &RowRef,
        kind: KindId,
        span: Span,
    ) -> Option<Vec<Option<usize>>> {
        let members = &self.program[kind].members;
        // A member that a mod adds brings its column along, in the mod's own layer or an earlier one.
        let find = |member: &Name| {
            self.program[row.kind]
                .columns
                .iter()
                .position(|column| column.grid == row.grid && column.name.text == member.text)
        };
        let columns: Vec<Option<usize>> = members.iter().map(find).collect();
        let missing: Vec<&Name> = members
            .iter()
            .zip(&columns)
            .filter(|(member, column)| column.is_none() && member.text != "none")
            .map(|(member, _)| member)
            .collect();
        let Some(first) = missing.first() else {
            columns.iter().flatten().for_each(|column| {
                self.refer(
                    Span::new(span.file, span.range().end..span.range().end),
                    Symbol::Column(row.kind, *column),
                )
            });
            return Some(columns);
        };
        if !self.merged.types[row.kind.index()].has_bad_header
            && !self.merged.possibly_declared.contains(&first.text)
        {
            let table = &self.program[row.kind];
            let grid = row.grid.as_ref().map_or(String::new(), |grid| format!(" as {grid}"));
            let message = format!(
                "`{}{grid}` has no column for {}",
                table.name,
                quoted_list(&missing, "and")
            );
            let mut finding = Finding::new(Code::MissingColumn, span, message)
                .label(format!(
                    "this needs a column for every member of `{}`",
                    self.program[kind].name
                ))
                .also(first.span, "this member has none")
                .help(format!("add it with `columns {}{grid} {{ … }}`", table.name));
            let unclaimed = table.columns.iter().filter(|column| {
                column.grid == row.grid
                    && self.program.member_named(kind, &column.name.text).is_none()
            });
            let near = crate::diagnostic::closest(
                &first.text,
                unclaimed.clone().map(|column| column.name.text.as_str()),
            );
            if let Some(column) =
                unclaimed.into_iter().find(|column| Some(column.name.text.as_str()) == near)
            {
                finding = finding
                    .blame(column.name.span, "this may be misspelt")
                    .suggest(&column.name.text, [first.text.as_str()]);
            }
            self.findings.push(finding);
        }
        None
    }
}

//! Applies a mod's `add`, `patch` and `remove` to a game's objects.

use rustc_hash::FxHashSet;

use super::cells::text_of;
use super::declared::{Declared, Table};
use super::looks::{LOOKS, TITLE};
use super::remainder::Taken;
use super::tables::Tables;
use crate::diagnostic::{Advice, Code, Finding, Findings, counted, with_article};
use crate::formats::amend::{Amender, NewObject};
use crate::layering::{LIKE, conflict};
use crate::load::Stack;
use crate::model::Bindings;
use crate::objects::{Amended, Column, Kind, Object, Objects, Record};
use crate::source::Span;
use crate::syntax::ast::{Cell, CellKind, Declaration, Grid, Name, Row};

pub struct Reviser<'a> {
    pub tables: Tables,
    pub amender: &'static dyn Amender,
    pub amended: &'a mut Amended,
    pub declared: &'a Declared,
    pub bindings: &'a Bindings,
    /// The mod's number, after those in the game's own format.
    pub layer: usize,
    pub stack: &'a Stack,
    pub findings: Findings,
    pub taken: Taken,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Add,
    Patch,
    Remove,
}

/// A table of the game's objects.
pub struct GameTable<'a> {
    pub name: &'a Name,
    pub kinds: Vec<&'static Kind>,
    /// What the tile rules have under that name.
    pub rules: Option<&'a Table>,
}

fn table_of(declaration: &Declaration) -> Option<(&Name, Option<&Grid>, Verb)> {
    Some(match declaration {
        Declaration::AddMembers { name, .. } => (name, None, Verb::Add),
        Declaration::RemoveMembers { name, .. } => (name, None, Verb::Remove),
        Declaration::AddRows(grid) => (&grid.table, Some(grid), Verb::Add),
        Declaration::PatchRows(grid) => (&grid.table, Some(grid), Verb::Patch),
        Declaration::RemoveRows(grid) => (&grid.table, Some(grid), Verb::Remove),
        _ => return None,
    })
}

/// Whether a mod is about objects in files that the tile rules did not need.
pub fn needs_unread(declarations: &[Declaration], objects: &Objects) -> bool {
    let is_unread = |kind: &Kind| objects.unread_kinds.contains(kind.name.as_str());
    let mut tables = declarations.iter().filter_map(table_of);
    tables.any(|(name, ..)| Tables::kinds(objects.schema, &name.text).into_iter().any(is_unread))
}

/// A row's cells with their columns' names, if they line up.
pub fn cells<'g>(grid: &'g Grid, row: &'g Row) -> Vec<(&'g Name, &'g Cell)> {
    let both = grid.header.as_ref().zip(row.cells.as_ref());
    let (header, cells) = both.filter(|(header, cells)| header.len() == cells.len()).unzip();
    header.into_iter().flatten().map(|it| &it.name).zip(cells.into_iter().flatten()).collect()
}

impl<'a> Reviser<'a> {
    /// Removals come first and cells last, so that a cell can name any new member.
    pub fn revise(&mut self, declarations: &'a [Declaration]) {
        let about_game = declarations.iter().filter_map(|declaration| {
            let (name, grid, verb) = table_of(declaration)?;
            Some((declaration, self.game_table(name)?, grid, verb))
        });
        let about_game: Vec<_> = about_game.collect();
        for (declaration, table, ..) in &about_game {
            self.taken.tables.insert(table.name.span);
            if let Declaration::RemoveMembers { members, .. } = declaration {
                members.iter().for_each(|member| self.remove(table, member));
            }
        }
        for (declaration, table, ..) in &about_game {
            match declaration {
                Declaration::AddMembers { members, .. } => {
                    members.iter().for_each(|member| self.create(table, member, &[]));
                }
                Declaration::AddRows(grid) if !self.is_field_grid(table, grid) => {
                    grid.rows
                        .iter()
                        .for_each(|row| self.create(table, &row.member, &cells(grid, row)));
                }
                _ => {}
            }
        }
        for verb in [Verb::Add, Verb::Patch] {
            for (_, table, grid, _) in about_game.iter().filter(|it| it.3 == verb) {
                if let Some(grid) = grid.filter(|grid| grid.name.is_none()) {
                    self.write_grid(table, grid, verb, "");
                }
            }
        }
        for (_, table, grid, verb) in &about_game {
            if let Some(grid) = grid.filter(|grid| self.is_field_grid(table, grid)) {
                self.taken.grids.insert(table.name.span);
                let written = self.write_named_grid(table, grid, *verb);
                self.findings.accept(written);
            }
        }
    }

    fn game_table(&mut self, name: &'a Name) -> Option<GameTable<'a>> {
        let schema = self.amended.objects.schema;
        let (kinds, rules) = (Tables::kinds(schema, &name.text), self.declared.table(&name.text));
        if kinds.is_empty() && rules.is_none() {
            let message = format!("there is no type called `{name}` to change");
            let finding = Finding::new(Code::UnknownName, name.span, message);
            let finding = finding.suggest(&name.text, Tables::names(schema));
            if finding.fix.is_some() {
                self.findings.push(finding);
                self.taken.grids.insert(name.span);
            }
        }
        let is_games = !kinds.is_empty() && rules.is_none_or(|table| !table.is_mods);
        is_games.then_some(GameTable { name, kinds, rules })
    }

    fn is_field_grid(&self, table: &GameTable, grid: &Grid) -> bool {
        let is_rules = |name: &Name| table.rules.is_some_and(|it| it.has_grid(&name.text));
        grid.name.as_ref().is_some_and(|name| !is_rules(name))
    }

    /// A member's objects.
    pub(super) fn member(&self, kinds: &[&Kind], name: &Name) -> Result<Vec<Object>, Finding> {
        let objects = &self.amended.objects;
        let found = self.tables.find(objects, kinds, &name.text);
        if !found.is_empty() {
            return Ok(found);
        }
        if let Some(why) = self.taken.unmade.get(&name.text) {
            return Err(why.clone());
        }
        let is_it = |old: &Object| {
            kinds.iter().any(|kind| kind.name == old.kind)
                && self.tables.name_of(objects, old) == name.text
        };
        if let Some(removal) = self.amended.list.iter().find(|it| it.removed().is_some_and(is_it)) {
            return Err(Finding::new(
                Code::RemovedTarget,
                name.span,
                format!("`{name}` has been removed"),
            )
            .also(removal.line, "removed here")
            .note("a mod's removals come before its other changes")
            .help("take out one of the two"));
        }
        let members = self.tables.members(objects, kinds);
        let message = format!("the game has no {} `{name}`", kinds[0].noun);
        Err(Finding::new(Code::UnknownName, name.span, message).suggest_or_list(
            &name.text,
            "choose from",
            members.iter().map(String::as_str),
        ))
    }

    fn remove(&mut self, table: &GameTable, member: &Name) {
        let removed = self.member(&table.kinds, member);
        let removed =
            removed.and_then(|all| self.amender.remove(&all[0], member.span, self.amended));
        if self.findings.accept(removed).is_some() {
            self.taken.has_amendments = true;
            self.taken.removed.push([&table.name.text, &member.text].map(String::clone));
        }
    }

    fn create(&mut self, table: &GameTable, member: &Name, cells: &[(&Name, &Cell)]) {
        let is_field = |(column, cell): &(&Name, &Cell)| {
            column.text != LIKE
                && !self.is_rules_column(table, &column.text)
                && !matches!(cell.kind, CellKind::Keep | CellKind::Blank)
        };
        let has_fields = cells.iter().any(is_field);
        match self.new_object(table, member, cells, has_fields) {
            Ok(object) => {
                self.tables.bind(&object, &member.text);
                self.taken.created.insert(member.span);
                self.taken.has_amendments = true;
            }
            // The tile rules can have the member all the same, so only `build` is stopped.
            Err(why) if table.rules.is_some() && !has_fields && why.code != Code::RemovedTarget => {
                self.amended.unmade.push((member.span, why.clone()));
                self.taken.unmade.insert(member.text.clone(), why);
            }
            Err(why) => {
                self.findings.push(why.clone());
                self.taken.failed.insert(member.span);
                self.taken.unmade.insert(member.text.clone(), why);
            }
        }
    }

    fn new_object(
        &mut self,
        table: &GameTable,
        member: &Name,
        cells: &[(&Name, &Cell)],
        has_fields: bool,
    ) -> Result<Object, Finding> {
        let only = |wanted: &str| {
            cells.iter().find_map(|(column, cell)| match &cell.kind {
                CellKind::Names(names) if column.text == wanted => names.first(),
                _ => None,
            })
        };
        let (noun, error) =
            (&table.kinds[0].noun, |code, text| Finding::new(code, member.span, text));
        if !self.tables.find(&self.amended.objects, &table.kinds, &member.text).is_empty() {
            let message = format!("the game has {} called `{member}` already", with_article(noun));
            return Err(error(Code::DuplicateName, message).help(format!(
                "choose another name, or change that one with `patch {}`",
                table.name
            )));
        }
        let model = only(LIKE).map(|like| self.member(&table.kinds, like)).transpose()?;
        let model = model.as_ref().map(|all| &all[0]);
        let kind = model.map_or(table.kinds[0], |it| self.amended.objects.schema.kind(it.kind));
        if model.is_none() && kind.blank.is_none() && !has_fields {
            return Err(error(Code::CannotBuild, format!("this {noun} is like no other"))
                .note("the game needs more of one than its name")
                .help(format!("add the column `like`, and name {} in it", with_article(noun))));
        }
        let title = only(TITLE).map(text_of);
        let (table, title, layer, bindings) =
            (&table.name.text, title.as_ref(), self.layer, self.bindings);
        let new = NewObject { table, kind, member, title, model, layer, bindings };
        self.amender.create(&new, self.amended)
    }

    fn is_rules_column(&self, table: &GameTable, column: &str) -> bool {
        let objects = &self.amended.objects;
        let field = table.kinds.iter().find_map(|kind| objects.column(kind, column));
        let Some(rules) = table.rules else { return false };
        let has_column = rules.columns().any(|own| own == column);
        match field {
            Some(field) => has_column && !field.property.hides_column,
            None => has_column || self.declared.is_added(column),
        }
    }

    /// Whether a column of a header stands for a field. If it is not the tile rules' either, why not.
    fn require_field(&self, table: &GameTable, column: &Name, full: &str) -> Result<(), Finding> {
        let objects = &self.amended.objects;
        let Some(field) = table.kinds.iter().find_map(|kind| objects.column(kind, full)) else {
            if LOOKS.contains(&full) {
                return Ok(());
            }
            let fields = table.kinds.iter().flat_map(|kind| objects.column_names(kind));
            let fields: Vec<String> = fields.collect();
            let prefix = &full[..full.len() - column.text.len()];
            let known = (table.rules.into_iter().flat_map(Table::columns).chain(LOOKS))
                .chain(fields.iter().map(String::as_str))
                .filter_map(|name| name.strip_prefix(prefix));
            let message = format!("`{}` has no column `{full}`", table.name);
            return Err(Finding::new(Code::UnknownName, column.span, message)
                .suggest(&column.text, known)
                .or_help(Advice {
                    command_line: format!("`yieldc show RULESET {}` lists its columns", table.name),
                    playground: "Ctrl+Space lists its columns",
                }));
        };
        let outer = table.kinds.iter().find_map(|it| it.property(&field.keys[0], objects.version));
        let stored = outer.and_then(|it| it.column.as_deref());
        match stored.filter(|stored| table.rules.is_some_and(|rules| rules.has_column(stored))) {
            Some(own) => {
                let message = format!("`{}` has this field under another name", table.name);
                let finding = Finding::new(Code::UnknownName, column.span, message);
                Err(match own.split_once('.') {
                    None if field.keys.len() == 1 => finding.help(format!("write `{own}`")),
                    parts => finding.help(format!(
                        "write it in the grid `{} as {}`",
                        table.name,
                        parts.map_or(own, |(grid, _)| grid)
                    )),
                })
            }
            None => Ok(()),
        }
    }

    /// `prefix` is the start of each column's name, in a grid for one record.
    pub(super) fn write_grid(&mut self, table: &GameTable, grid: &Grid, verb: Verb, prefix: &str) {
        let mut fields = FxHashSet::default();
        for column in grid.header.iter().flatten().map(|column| &column.name) {
            let is_like = verb == Verb::Add && column.text == LIKE;
            if prefix.is_empty() && (is_like || self.is_rules_column(table, &column.text)) {
                continue;
            }
            self.taken.columns.insert(column.span);
            let found = self.require_field(table, column, &format!("{prefix}{column}"));
            fields.extend(self.findings.accept(found).map(|()| column.span));
        }
        for row in &grid.rows {
            let is_in_rules = prefix.is_empty()
                && table.rules.is_some_and(|rules| rules.members.contains(&row.member.text));
            let mut own = cells(grid, row);
            if own.is_empty() && (!is_in_rules || !fields.is_empty()) {
                self.require_cells(grid, row);
            }
            // A member that the tile rules leave out has fields where theirs have columns.
            let objects = &self.amended.objects;
            let is_field =
                |name: &Name| table.kinds.iter().any(|it| objects.column(it, &name.text).is_some());
            own.retain(|(column, _)| {
                fields.contains(&column.span) || (!is_in_rules && is_field(column))
            });
            let is_written = |(_, cell): &(&Name, &Cell)| !matches!(cell.kind, CellKind::Keep);
            let is_unmade = verb == Verb::Add
                && prefix.is_empty()
                && !self.taken.created.contains(&row.member.span);
            if is_unmade || (is_in_rules && !own.iter().any(is_written)) {
                continue;
            }
            if own.is_empty() && table.rules.is_some() {
                continue;
            }
            let found = self.member(&table.kinds, &row.member);
            let Some(objects) = self.findings.accept(found) else {
                self.taken.failed.insert(row.member.span);
                continue;
            };
            for (column, cell) in own.into_iter().filter(is_written) {
                let written =
                    self.write_cell(table, &objects, &format!("{prefix}{column}"), row, cell);
                self.findings.accept(written);
                self.taken.cells.insert(cell.span);
            }
        }
    }

    pub(super) fn require_cells(&mut self, grid: &Grid, row: &Row) {
        if let (Some(header), Some(cells)) = (&grid.header, &row.cells)
            && header.len() != cells.len()
        {
            let (cells, columns) = (counted(cells.len(), "cell"), counted(header.len(), "column"));
            let message = format!("this row has {cells}, but the header has {columns}");
            let help = "write `_` to keep a cell, and put a text with spaces in quotes";
            self.findings.push(Finding::new(Code::BadRow, row.span, message).help(help));
            self.taken.failed.insert(row.member.span);
        }
    }

    /// The first of a member's objects that has a field.
    fn field_in<'o>(&self, all: &'o [Object], name: &str) -> Option<(&'o Object, Column)> {
        let objects = &self.amended.objects;
        all.iter().find_map(|it| Some((it, objects.column(objects.schema.kind(it.kind), name)?)))
    }

    fn write_cell(
        &mut self,
        table: &GameTable,
        objects: &[Object],
        name: &str,
        row: &Row,
        cell: &Cell,
    ) -> Result<(), Finding> {
        self.taken.has_amendments = true;
        self.amended.cells.push(cell.span);
        let replaces = !matches!(cell.kind, CellKind::Relative(_));
        self.note_write(&objects[0], &row.member, name, cell.span, replaces);
        let Some((object, column)) = self.field_in(objects, name) else {
            if LOOKS.contains(&name) {
                return self.write_look(&objects[0], &table.kinds, name, cell);
            }
            let message = format!("`{}` has no `{name}`", row.member);
            return Err(Finding::new(Code::BadPatch, cell.span, message).help("write `_` here"));
        };
        if column.is_compound() && !matches!(cell.kind, CellKind::Blank) {
            let message = format!("`{name}` holds more than a cell can");
            let help =
                format!("write it in a grid of its own: `patch {} as {name} {{ … }}`", table.name);
            return Err(Finding::new(Code::TypeMismatch, cell.span, message).help(help));
        }
        let mut record = self.current(object);
        if column.is_compound() {
            record.unset(&column.keys[0]);
        } else {
            self.write(&mut record, &column, cell)?;
        }
        self.amended.change(object, row.member.span, |old| *old = record);
        Ok(())
    }

    /// Warns if the write `replaces` what an unrelated mod wrote.
    pub(super) fn note_write(
        &mut self,
        object: &Object,
        member: &Name,
        column: &str,
        span: Span,
        replaces: bool,
    ) {
        let (stack, writes) = (self.stack, &mut self.amended.entry(object, member.span).writes);
        let earlier = writes.iter().rfind(|(own, _)| replaces && own == column);
        if let Some((_, earlier)) = earlier {
            let [loser, winner] = [*earlier, span].map(|it| (stack.layer_of(it), it));
            let what = format!("`{column}` of `{member}`");
            self.findings.extend(conflict(|it| &stack.layers[it], loser, winner, &what));
        }
        writes.push((column.to_owned(), span));
    }

    pub(super) fn current(&self, object: &Object) -> Record {
        self.amended.of(object).and_then(|it| it.new.as_ref()).unwrap_or(object).in_full()
    }
}

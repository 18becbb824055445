//! The grids for fields that hold more than a cell can, such as `patch Building as reqs`.

use rustc_hash::FxHashSet;

use super::declared::Table;
use super::grids::{GameTable, Reviser, Verb, cells};
use crate::diagnostic::{Code, Finding, short_list, with_article};
use crate::objects::edits::plain;
use crate::objects::{Column, Kind, Record, Type, Value, column_name};
use crate::syntax::ast::{CellKind, Grid};

impl Reviser<'_> {
    /// A grid for a field that is a record, a map or a list of records.
    pub(super) fn write_named_grid(
        &mut self,
        table: &GameTable,
        grid: &Grid,
        verb: Verb,
    ) -> Result<(), Finding> {
        let (objects, Some(name)) = (&self.amended.objects, &grid.name) else { return Ok(()) };
        let compound = |kind: &'static Kind, name: &str| {
            objects.column(kind, name).filter(|it| it.is_compound() && it.keys.len() == 1)
        };
        let Some(column) = table.kinds.iter().find_map(|kind| compound(kind, &name.text)) else {
            let mut known: Vec<String> = Vec::new();
            for kind in &table.kinds {
                known.extend(
                    objects
                        .column_names(kind)
                        .into_iter()
                        .filter(|it| compound(kind, it).is_some()),
                );
            }
            let known = known
                .iter()
                .map(String::as_str)
                .chain(table.rules.into_iter().flat_map(Table::grids));
            let message = format!("`{}` has no grid `{name}`", table.name);
            return Err(Finding::new(Code::UnknownName, name.span, message).suggest_or_list(
                &name.text,
                "choose from",
                known,
            ));
        };
        let property = column.property;
        if property.ty == Type::Record && (property.is_list || objects.schema.loader.has_elements) {
            return self.write_rows(table, grid, verb, &column);
        }
        if verb == Verb::Remove {
            let message = format!("`{name}` has no rows to remove");
            return Err(
                Finding::new(Code::BadPatch, name.span, message).help("set its cells to `-`")
            );
        }
        self.write_grid(table, grid, verb, &format!("{name}_"));
        Ok(())
    }

    /// Each row is one record of a list. A `patch` starts the list afresh.
    fn write_rows(
        &mut self,
        table: &GameTable,
        grid: &Grid,
        verb: Verb,
        list: &Column,
    ) -> Result<(), Finding> {
        let (schema, key) = (self.amended.objects.schema, &list.keys[0]);
        let (kind, mut started) = (schema.kind(&list.property.of[0]), FxHashSet::default());
        for row in &grid.rows {
            self.require_cells(grid, row);
            let mut new = Record::new(if schema.loader.has_elements { key } else { "" }, row.span);
            for (name, cell) in cells(grid, row) {
                let column = self.amended.objects.column(kind, &name.text).ok_or_else(|| {
                    let known = self.amended.objects.column_names(kind);
                    let message = format!("{} has no column `{name}`", with_article(&kind.noun));
                    Finding::new(Code::UnknownName, name.span, message).suggest_or_list(
                        &name.text,
                        "choose from",
                        known.iter().map(String::as_str),
                    )
                })?;
                if !matches!(cell.kind, CellKind::Blank) {
                    self.write(&mut new, &column, cell)?;
                }
            }
            let objects = self.member(&table.kinds, &row.member)?;
            let owner = objects.iter().find(|it| {
                schema.kind(it.kind).property(key, self.amended.objects.version).is_some()
            });
            let owner = owner.unwrap_or(&objects[0]);
            self.note_write(owner, &row.member, &column_name(key), row.span, verb == Verb::Patch);
            let mut items = schema.items(&self.current(owner), key);
            if verb == Verb::Patch && started.insert(&row.member.text) {
                items.clear();
            }
            if verb == Verb::Remove {
                let is_it =
                    |item: &mut Value| item.record().is_some_and(|old| self.has_all(old, &new));
                if items.extract_if(.., is_it).count() == 0 {
                    let message = format!("`{}` has no such {} to remove", row.member, kind.noun);
                    let held: Vec<String> = items.iter().map(plain).collect();
                    let held = short_list(&held, 5, "and");
                    let help = if items.is_empty() {
                        "it has none".to_owned()
                    } else {
                        format!("it has {held}")
                    };
                    return Err(Finding::new(Code::BadPatch, row.span, message).help(help));
                }
            } else if !new.fields.is_empty() {
                items.push(Value::of_record(new));
            }
            self.amended
                .change(owner, row.member.span, |old| schema.set_items(old, key, items, row.span));
            self.amended.cells.push(row.span);
            self.taken.has_amendments = true;
        }
        Ok(())
    }

    /// Whether a record has every field of a pattern.
    fn has_all(&self, record: &Record, pattern: &Record) -> bool {
        let schema = self.amended.objects.schema;
        pattern.fields.iter().all(|field| {
            schema.items(record, &field.key).iter().any(|own| {
                match own.record().zip(field.value.record()) {
                    Some((own, inner)) => self.has_all(own, inner),
                    None => schema.folded(&plain(own)) == schema.folded(&plain(&field.value)),
                }
            })
        })
    }
}

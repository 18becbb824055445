//! `show`: the columns that a mod has for a game's objects.

use serde::Serialize;

use super::document::Table;
use super::{Document, Report, to_json};
use crate::diagnostic::list;
use crate::load::Loaded;
use crate::load::amend::{LOOKS, Tables};
use crate::objects::{Column, Objects, Type};

#[derive(Serialize)]
struct FieldsJson<'a> {
    table: &'a str,
    fields: Vec<FieldJson>,
    members: Vec<String>,
}

#[derive(Serialize)]
struct FieldJson {
    name: String,
    holds: String,
}

fn holds(objects: &Objects, name: &str, column: &Column) -> String {
    let property = column.property;
    let nouns: Vec<&str> =
        property.of.iter().map(|kind| objects.schema.kind(kind).noun.as_str()).collect();
    let one = match property.ty {
        Type::Record if column.is_compound() => {
            let inner = objects.column_names(objects.schema.kind(&property.of[0]));
            return format!("a grid, `as {name}`: {}", inner.join(" "));
        }
        _ if column.is_compound() => {
            return format!("a grid, `as {name}`, with a column for each {}", list(&nouns, "or"));
        }
        Type::Integer => "whole number".to_owned(),
        Type::Number => "number".to_owned(),
        Type::Flag => "yes or no".to_owned(),
        Type::Name => list(&nouns, "or"),
        _ => property.language.clone().filter(|it| it == "unique").unwrap_or("text".to_owned()),
    };
    if property.is_list { format!("list: {one}") } else { one }
}

/// `None` unless the table is one of a game's objects.
pub fn report(loaded: &Loaded, table: &str) -> Option<Report> {
    let (tables, (objects, ..)) = (Tables::of(loaded)?, loaded.every_object(true)?);
    let kinds = Some(Tables::kinds(objects.schema, table)).filter(|kinds| !kinds.is_empty())?;
    let own =
        loaded.program.kind_named(table).map_or(&[][..], |kind| &loaded.program[kind].columns);
    let mut fields: Vec<FieldJson> = Vec::new();
    for kind in &kinds {
        for name in Tables::columns(&objects, kind, own) {
            let column = objects.column(kind, &name).filter(|it| it.keys.len() == 1);
            if let Some(column) = column.filter(|_| fields.iter().all(|it| it.name != name)) {
                fields.push(FieldJson { holds: holds(&objects, &name, &column), name });
            }
        }
    }
    let (mut document, mut grid) =
        (Document::default(), Table::new([format!("field of {table}"), "holds".to_owned()]));
    grid.rows.extend(fields.iter().map(|field| vec![field.name.clone(), field.holds.clone()]));
    document.table(grid);
    document
        .text(format!("A row may also have {}.", crate::diagnostic::quoted_list(&LOOKS, "and")));
    let wholes = Vec::from_iter(kinds.iter().copied().filter(|kind| kind.part_of.is_none()));
    let mut members = tables.members(&objects, &wholes);
    members.dedup();
    if own.is_empty()
        || members.len()
            > loaded.program.kind_named(table).map_or(0, |it| loaded.program[it].members.len())
    {
        let lines = super::show::wrapped(members.iter().map(String::as_str));
        document.list("objects:", lines.lines().map(str::to_owned));
    }
    Some(Report { document, flat: None, json: to_json(&FieldsJson { table, fields, members }) })
}

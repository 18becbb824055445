//! Completion of a game's tables, fields and objects in a `.yield` mod.

use super::completion::Completion;
use super::wanted::{Block, open_block};
use super::{Category, View, is_word_part};
use crate::load::amend::{LOOKS, Tables};
use crate::objects::Type;
use crate::syntax::spelled;

/// What can be written, and whether nothing that the tile rules know can.
pub struct Fields {
    pub all: Vec<Completion>,
    pub is_whole: bool,
}

fn offered(names: impl IntoIterator<Item = String>, category: Category) -> Vec<Completion> {
    let offer = |name: String| Completion {
        label: spelled(&name),
        category,
        detail: None,
        description: None,
        replaces: None,
    };
    names.into_iter().map(offer).collect()
}

/// How many cells a line has before the one that it ends in.
fn cells_before(line: &str) -> usize {
    let outside: Vec<&str> = line.split('"').step_by(2).collect();
    let outside = outside.join("x");
    outside
        .split_whitespace()
        .count()
        .saturating_sub(usize::from(!outside.is_empty() && !outside.ends_with([' ', '\t'])))
}

pub fn complete(view: View, line: &str, offset: usize) -> Option<Fields> {
    let (tables, program) = (Tables::of(view.loaded)?, &view.loaded.program);
    let (objects, above) =
        (program.bindings.objects.as_ref()?, &view.file.text[..offset - line.len()]);
    let Some(Block { opening, is_empty }) = open_block(above) else {
        let words: Vec<&str> = line.trim_end_matches(is_word_part).split_whitespace().collect();
        let whole =
            |names: Vec<String>, category| Fields { all: offered(names, category), is_whole: true };
        return match words[..] {
            ["add" | "patch" | "remove"] => {
                let names = Tables::names(objects.schema).map(str::to_owned);
                Some(Fields { all: offered(names, Category::Type), is_whole: false })
            }
            ["add" | "patch" | "remove", table, "as"] => {
                let own = program.kind_named(table).into_iter().flat_map(|it| &program[it].columns);
                let mut names: Vec<String> = own.filter_map(|it| it.grid.clone()).collect();
                for kind in Tables::kinds(objects.schema, table) {
                    let is_grid = |name: &String| {
                        objects.column(kind, name).is_some_and(|it| it.is_compound())
                    };
                    names.extend(objects.column_names(kind).into_iter().filter(is_grid));
                }
                Some(whole(names, Category::Column))
            }
            ["remove", table, "{", ..] => {
                let members = tables.members(objects, &Tables::kinds(objects.schema, table));
                Some(whole(members, Category::Member))
            }
            _ => None,
        };
    };
    let words: Vec<&str> =
        opening.split(|c| !is_word_part(c)).filter(|it| !it.is_empty()).collect();
    let (verb, table) = (*words.first()?, *words.get(1)?);
    let kinds = Some(Tables::kinds(objects.schema, table))
        .filter(|kinds| !kinds.is_empty() && verb != "columns")?;
    let grid = words.get(3).filter(|_| words[2] == "as");
    let inner = grid.and_then(|grid| kinds.iter().find_map(|kind| objects.column(kind, grid)));
    if grid.is_some() && inner.is_none() {
        return None;
    }
    let own = program.kind_named(table).filter(|_| inner.is_none());
    let holders = match &inner {
        Some(inner) if inner.property.ty == Type::Record => {
            vec![objects.schema.kind(&inner.property.of[0])]
        }
        Some(_) => Vec::new(),
        None => kinds.clone(),
    };
    let members = || offered(tables.members(objects, &kinds), Category::Member);
    let choices = |property| tables.choices(objects, property).into_iter().map(|(name, _)| name);
    let columns = own.map_or(&[][..], |kind| &program[kind].columns);
    if is_empty && (verb != "remove" || grid.is_some()) {
        let mut names: Vec<String> =
            holders.iter().flat_map(|kind| Tables::columns(objects, kind, columns)).collect();
        match &inner {
            Some(map) if holders.is_empty() => names.extend(choices(map.property)),
            Some(_) => {}
            None => names.extend(LOOKS.map(str::to_owned)),
        }
        return Some(Fields { all: offered(names, Category::Column), is_whole: own.is_none() });
    }
    let header = above.lines().rev().find(|line| line.split_whitespace().next() == Some("name"));
    let place =
        Some(cells_before(line)).filter(|place| *place > 0 && (verb != "remove" || grid.is_some()));
    let all = match place.and_then(|place| header?.split_whitespace().nth(place)) {
        None | Some("like" | "picture") => members(),
        Some(name) if columns.iter().any(|column| column.name.text == name) => return None,
        Some(name) => match holders.iter().find_map(|kind| objects.column(kind, name)) {
            Some(field) if field.property.ty == Type::Flag => {
                offered(["yes", "no"].map(str::to_owned), Category::Keyword)
            }
            Some(field) if !field.is_compound() && !field.property.is_map => {
                offered(choices(field.property), Category::Member)
            }
            _ => Vec::new(),
        },
    };
    Some(Fields { all, is_whole: true })
}

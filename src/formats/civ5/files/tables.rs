//! The database's tables and columns, and the schema that they come to.

use std::sync::{LazyLock, Mutex, PoisonError};

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::LOADING;
use super::database::quoted;
use crate::objects::edits::words_of;
use crate::objects::{Kind, Literal, Property, Schema, Type};

/// The kind of the objects that stand for the mods themselves. No table can have its name.
pub const MODS: &str = "sqlite_mods";
/// The same for triggers, which act on the rows of later mods.
pub const TRIGGERS: &str = "sqlite_triggers";
/// The column that names a text.
pub const TAG: &str = "Tag";
/// The columns that may name a row.
const KEYS: [&str; 3] = ["Type", TAG, "Name"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Table {
    pub name: String,
    /// The statement that would make it as it is now.
    pub definition: String,
    pub columns: Vec<Column>,
    /// The columns that hold each row's name, and its number.
    pub key: Option<usize>,
    pub id: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Column {
    pub name: String,
    pub holds: Holds,
    /// Without its quotes.
    pub default: Option<String>,
    /// The table and the column that it is declared to name.
    reference: Option<(String, Option<String>)>,
}

/// What a column is declared to hold. SQLite lets it hold anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holds {
    Flag,
    Integer,
    Other,
}

/// Whether a kind of object stands for one of the database's tables.
pub fn is_table(kind: &str) -> bool {
    ![MODS, TRIGGERS].contains(&kind)
}

impl Column {
    fn read(row: &rusqlite::Row) -> rusqlite::Result<Column> {
        let holds = match row.get::<_, String>("type")?.to_lowercase().as_str() {
            "boolean" | "bool" => Holds::Flag,
            "integer" | "int" => Holds::Integer,
            _ => Holds::Other,
        };
        let written: Option<String> = row.get("dflt_value")?;
        let default = written.filter(|it| !it.eq_ignore_ascii_case("NULL"));
        let default = default.map(|it| it.trim_matches(['\'', '"']).to_owned());
        Ok(Column { name: row.get("name")?, holds, default, reference: None })
    }
}

fn pragma<T>(
    connection: &Connection,
    [name, argument]: [&str; 2],
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    connection
        .prepare(&format!("PRAGMA main.{name}({})", quoted(argument)))?
        .query_map([], read)?
        .collect()
}

impl Table {
    /// The name and the definition of each.
    pub fn list(connection: &Connection) -> rusqlite::Result<Vec<(String, String)>> {
        let sql = "SELECT name, sql FROM main.sqlite_master \
                   WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";
        connection.prepare(sql)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    pub fn read(
        connection: &Connection,
        name: &str,
        definition: String,
    ) -> rusqlite::Result<Table> {
        let with_key = |row: &rusqlite::Row| Ok((Column::read(row)?, row.get::<_, i64>("pk")? > 0));
        let (mut columns, is_primary): (Vec<Column>, Vec<bool>) =
            pragma(connection, ["table_info", name], with_key)?.into_iter().unzip();
        let reference = |row: &rusqlite::Row| {
            Ok((row.get::<_, String>("from")?, row.get("table")?, row.get("to")?))
        };
        for (from, table, to) in pragma(connection, ["foreign_key_list", name], reference)? {
            if let Some(column) = columns.iter_mut().find(|it| it.name.eq_ignore_ascii_case(&from))
            {
                column.reference = Some((table, to));
            }
        }
        let primary = is_primary.iter().position(|it| *it);
        let primary = primary.filter(|_| is_primary.iter().filter(|it| **it).count() == 1);
        let id = primary.filter(|place| columns[*place].holds == Holds::Integer);
        let mut key = None;
        if columns.iter().any(|column| KEYS.contains(&column.name.as_str())) {
            let index = |row: &rusqlite::Row| {
                Ok((row.get::<_, String>("name")?, row.get::<_, bool>("unique")?))
            };
            for (index, _) in
                pragma(connection, ["index_list", name], index)?.iter().filter(|it| it.1)
            {
                if let [Some(only)] = &pragma(connection, ["index_info", index], |it| {
                    it.get::<_, Option<String>>("name")
                })?[..]
                    && KEYS.contains(&only.as_str())
                {
                    key = columns.iter().position(|column| column.name == *only);
                }
            }
        }
        Ok(Table { name: name.to_owned(), definition, columns, key, id })
    }

    /// The table whose rows a column names.
    fn target<'a>(&self, place: usize, all: &FxHashMap<String, &'a Table>) -> Option<&'a Table> {
        let column = &self.columns[place];
        let (table, to) = match &column.reference {
            Some((table, to)) => (table, to.as_deref()),
            None if Some(place) == self.key
                || LOADING.without_references.contains(&self.name)
                || LOADING.is_partial(&self.name) =>
            {
                return None;
            }
            None => (LOADING.references.get(&column.name)?, None),
        };
        let target = all.get(&table.to_lowercase())?;
        let key = &target.columns[target.key?].name;
        to.is_none_or(|to| to.eq_ignore_ascii_case(key)).then_some(target)
    }

    fn kind(&self, all: &FxHashMap<String, &Table>) -> Kind {
        let property = |(place, column): (usize, &Column)| {
            let target = self.target(place, all);
            let ty = match column.holds {
                _ if target.is_some() => Type::Name,
                Holds::Flag => Type::Flag,
                Holds::Integer => Type::Integer,
                Holds::Other => Type::Scalar,
            };
            let default = column.default.as_ref().map(|text| match (text.parse(), ty) {
                (Ok(number), Type::Flag) => Literal::Flag(number != 0.0),
                (Err(_), Type::Flag) => Literal::Flag(text.starts_with(['t', 'T'])),
                (Ok(number), _) => Literal::Number(number),
                (Err(_), _) => Literal::Text(text.clone()),
            });
            let of = Vec::from_iter(target.map(|it| it.name.clone()));
            Property { key: column.name.clone(), ty, of, default, ..Property::default() }
        };
        let mut kind = Kind::new(
            &self.name,
            noun(&self.name),
            self.columns.iter().enumerate().map(property).collect(),
        );
        kind.key = self.key.map(|place| self.columns[place].name.clone());
        kind
    }
}

/// `Technologies` are `technology`.
fn noun(table: &str) -> String {
    let words = words_of(table);
    let endings = [("ies", "y"), ("sses", "ss"), ("ss", "ss"), ("s", "")];
    let singular =
        endings.iter().find_map(|(many, one)| Some(format!("{}{one}", words.strip_suffix(many)?)));
    singular.unwrap_or(format!("{words} row"))
}

/// Objects hold their schema for ever, so each is made only once.
pub fn schema(tables: Vec<Table>) -> &'static Schema {
    static MADE: LazyLock<Mutex<FxHashMap<Vec<Table>, &'static Schema>>> =
        LazyLock::new(Mutex::default);
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.entry(tables).or_insert_with_key(|tables| {
        let all = tables.iter().map(|table| (table.name.to_lowercase(), table)).collect();
        let mut kinds: Vec<Kind> = tables.iter().map(|table| table.kind(&all)).collect();
        kinds.push(Kind::new(MODS, "mod".to_owned(), Vec::new()));
        kinds.push(Kind::new(TRIGGERS, "trigger".to_owned(), Vec::new()));
        let text = include_str!("../../../../rulesets/engines/civ5/schema.toml");
        Box::leak(Box::new(Schema::with_kinds(text, kinds)))
    })
}

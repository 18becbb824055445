//! The database's objects, read as the game's program reads its rows.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::files::{LOADING, is_table};
use crate::diagnostic::{Code, Finding, closest};
use crate::formats::tree::snake_case;
use crate::objects::edits::plain;
use crate::objects::{Kind, Literal, Object, Objects, Property, Shape, Text, Version, embedded};
use crate::source::Span;

/// `rulesets/engines/civ5/names.toml` says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    pub left_out: Vec<String>,
    pub members: IndexMap<String, String>,
    pub stages: IndexMap<String, Vec<String>>,
    pub sites: IndexMap<String, String>,
    pub replanted: IndexMap<String, [String; 2]>,
    pub wonder_methods: IndexMap<String, String>,
    pub placed: IndexMap<String, Vec<String>>,
}

pub static NAMES: LazyLock<Names> =
    LazyLock::new(|| embedded(include_str!("../../../rulesets/engines/civ5/names.toml")));

/// A row's name without the word for its table.
fn stem(name: &str) -> &str {
    name.split_once('_').map_or(name, |(_, rest)| rest)
}

/// What the tile rules call a row, unless that is taken.
pub fn member_name(name: &str) -> String {
    NAMES.members.get(name).cloned().unwrap_or_else(|| snake_case(stem(name)))
}

#[derive(Clone, Copy)]
pub struct Database<'a> {
    pub objects: &'a Objects,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub object: &'a Object,
    table: &'static Kind,
}

impl<'a> Database<'a> {
    pub fn tables(self) -> impl Iterator<Item = &'static Kind> {
        self.objects.schema.kinds().filter(|kind| is_table(&kind.name))
    }

    /// In any letter case, as in SQL.
    pub fn table(self, name: &str) -> Option<&'static Kind> {
        self.objects
            .schema
            .find_kind(name)
            .or_else(|| self.tables().find(|it| it.name.eq_ignore_ascii_case(name)))
    }

    pub fn columns(self, table: &'static Kind) -> impl Iterator<Item = &'static str> {
        table.properties(Version::default()).map(|column| column.key.as_str())
    }

    /// The column that holds the names of a table's rows.
    pub fn key(self, table: &str) -> Option<&'static str> {
        self.table(table)?.key.as_deref()
    }

    /// The table whose rows a column names.
    pub fn target(self, table: &'static Kind, column: &str) -> Option<&'static str> {
        table.property(column, Version::default())?.of.first().map(String::as_str)
    }

    /// The first column of a table that names a row, with that row's table.
    pub fn owner(self, table: &'static Kind) -> Option<(&'static str, &'static str)> {
        self.columns(table).find_map(|column| Some((column, self.target(table, column)?)))
    }

    pub fn row(self, object: &'a Object) -> Row<'a> {
        Row { object, table: self.objects.schema.kind(object.kind) }
    }

    /// In the order of their IDs. There are none if there is no such table.
    pub fn rows(self, table: &str) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a> {
        let objects = self.objects;
        self.table(table).into_iter().flat_map(move |table| {
            objects.of(&table.name).iter().map(move |object| Row { object, table })
        })
    }

    /// Those that have a name in a column.
    pub fn rows_of<'n>(
        self,
        table: &str,
        column: &'n str,
        name: &'n str,
    ) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a, 'n> {
        self.rows(table).filter(move |row| row.text(column) == Some(name))
    }

    /// What such rows have in another column.
    pub fn names(self, table: &str, [column, name]: [&str; 2], other: &str) -> Vec<&'a str> {
        self.rows_of(table, column, name).filter_map(|row| row.text(other)).collect()
    }

    /// Those of a civilization's first leader.
    pub fn traits_of(self, civilization: &str) -> Vec<&'a str> {
        let leaders = self.names(
            "Civilization_Leaders",
            ["CivilizationType", civilization],
            "LeaderheadType",
        );
        self.names(
            "Leader_Traits",
            ["LeaderType", leaders.first().copied().unwrap_or_default()],
            "TraitType",
        )
    }

    pub fn named(self, table: &str, name: &str) -> Option<Row<'a>> {
        Some(self.row(self.objects.named(&self.table(table)?.name, name)?))
    }

    /// The row of any table that has this name.
    pub fn holder(self, name: &str) -> Option<Row<'a>> {
        self.tables().filter(|it| it.key.is_some()).find_map(|table| self.named(&table.name, name))
    }

    /// The columns in which a row names what is not there, each with that table and that name.
    pub fn dangling(self, row: Row<'a>) -> impl Iterator<Item = (&'a str, &'static str, &'a Text)> {
        let shown_only = LOADING.shown_only.get(&row.table().name);
        row.references().filter(move |(_, table, name)| {
            self.named(table, name).is_none()
                && !LOADING.is_partial(table)
                && !LOADING.means_nothing(name)
                && shown_only.is_none_or(|other| self.named(other, name).is_none())
        })
    }

    /// One of the game's global figures, which is 0 if it is not there.
    pub fn define(self, name: &str) -> (i64, Option<Span>) {
        self.named("Defines", name)
            .map_or((0, None), |row| (row.number("Value"), Some(row.place("Value"))))
    }

    /// The name of the row that the game's program knows by a role.
    pub fn role(self, name: &str) -> Option<&'a str> {
        self.named("PostDefines", name)?.text("Key")
    }
}

/// As SQLite reads a number from a text: by its first digits.
fn leading_number(text: &str) -> i64 {
    let text = text.trim_start();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let end = text.len() - digits.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    text[..end].parse().unwrap_or(0)
}

impl<'a> Row<'a> {
    pub fn table(self) -> &'static Kind {
        self.table
    }

    pub fn name(self) -> &'a str {
        self.object.title()
    }

    pub fn property(self, column: &str) -> Option<&'static Property> {
        self.table.property(column, Version::default())
    }

    fn default(self, column: &str) -> Option<&'static Literal> {
        self.property(column)?.default.as_ref()
    }

    pub fn text(self, column: &str) -> Option<&'a str> {
        match self.object.value(column) {
            Some(value) => value.text().map(Text::as_str),
            None if let Some(Literal::Text(text)) = self.default(column) => Some(text),
            None => None,
        }
    }

    /// The program keeps 32 bits, and drops what follows a point.
    pub fn number(self, column: &str) -> i64 {
        let number = match (self.object.value(column).map(|it| &it.shape), self.default(column)) {
            (Some(Shape::Integer(number)), _) => *number,
            (Some(Shape::Flag(is_on)), _) | (None, Some(Literal::Flag(is_on))) => i64::from(*is_on),
            (Some(Shape::Text(text) | Shape::Untyped(text)), _) => leading_number(text),
            (None, Some(Literal::Number(number))) => *number as i64,
            _ => 0,
        };
        i64::from(number as i32)
    }

    pub fn is(self, column: &str) -> bool {
        self.number(column) != 0 || self.text(column).is_some_and(|it| it.starts_with(['t', 'T']))
    }

    /// A cell as SQL would compare it. `None` for `NULL`.
    pub fn shown(self, column: &str) -> Option<String> {
        match (self.object.value(column), self.default(column)) {
            (Some(value), _) if matches!(value.shape, Shape::Null) => None,
            (Some(value), _) if !matches!(value.shape, Shape::Flag(_)) => Some(plain(value)),
            (None, Some(Literal::Text(text))) => Some(text.clone()),
            (None, None) => None,
            _ => Some(self.number(column).to_string()),
        }
    }

    /// The line that last wrote a cell.
    pub fn place(self, column: &str) -> Span {
        self.object.value(column).map_or(self.object.span, |value| value.span)
    }

    /// Its columns that name another row, with that row's table and name.
    pub fn references(self) -> impl Iterator<Item = (&'a str, &'static str, &'a Text)> {
        self.object.fields.iter().filter_map(move |field| {
            Some((
                field.key.as_str(),
                self.property(&field.key)?.of.first()?.as_str(),
                field.value.text()?,
            ))
        })
    }
}

/// The row of a table that a name is most likely a slip for. The word for the table, which they all
/// share, does not count towards likeness.
pub fn nearest<'a>(name: &str, table: &str, database: Database<'a>) -> Option<Row<'a>> {
    let (rows, called) = (database.rows(table), member_name(name));
    rows.clone().find(|row| member_name(row.name()) == called).or_else(|| {
        let meant = closest(stem(name), rows.clone().map(|row| stem(row.name())))?;
        rows.clone().find(|row| stem(row.name()) == meant)
    })
}

pub fn with_nearest(finding: Finding, name: &Text, table: &str, database: Database) -> Finding {
    let meant = nearest(name, table, database).map(Row::name);
    match (database.holder(name), meant) {
        (Some(other), _) if meant.is_none_or(|it| stem(it) != stem(name)) => finding
            .help(format!("`{name}` is a row of `{}`, which can't stand here", other.table.name)),
        (_, Some(meant)) => {
            let finding = finding.help(format!("did you mean `{meant}`?"));
            let is_spelt_out = name.span.range().len() == name.len();
            if is_spelt_out {
                finding.fix(name.span, meant).certain_if(name.is(meant))
            } else {
                finding
            }
        }
        (_, None) => finding,
    }
}

/// Makes a note of what is plainly meant for a mod that is not there.
pub fn for_other_mod(finding: Finding) -> Finding {
    finding
        .with_code(Code::OtherMod)
        .help("this is taken to be for another mod; name that with `--mod` to check it too")
}

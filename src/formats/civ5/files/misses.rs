//! Updates, deletes and copies that match nothing, of which the game says not a word.

use rustc_hash::{FxHashMap, FxHashSet};

use super::LOADING;
use super::sql::Filter;
use super::updates::value;
use crate::diagnostic::{Code, Finding};
use crate::formats::civ5::rows::{Database, Row, for_other_mod, nearest, with_nearest};
use crate::objects::{Kind, Text};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Update,
    Delete,
    /// `INSERT … SELECT`, which mods often mean to find nothing.
    Copy,
}

pub struct Miss {
    pub span: Span,
    pub table: String,
    pub verb: Verb,
    pub filter: Filter,
    /// It did match rows, so only a name in a list can have missed.
    pub has_rows: bool,
}

impl Miss {
    pub fn is_delete(&self) -> bool {
        self.verb == Verb::Delete
    }

    fn loss(&self) -> &'static str {
        match (self.has_rows, self.verb) {
            (true, Verb::Copy) => "the other rows are copied, and the game logs nothing",
            (true, _) => "the other rows are changed, and the game logs nothing",
            (false, Verb::Copy) => "nothing is added, and the game logs nothing",
            (false, Verb::Delete) => "nothing is deleted, and the game logs nothing",
            (false, Verb::Update) => "nothing is changed, and the game logs nothing",
        }
    }

    fn unknown_column(&self, table: &'static Kind, database: Database) -> Option<Finding> {
        let is_known = |name: &Text| database.columns(table).any(|it| name.is(it));
        let (name, _) = self
            .filter
            .terms
            .iter()
            .find(|(name, _)| !is_known(name))
            .filter(|_| self.filter.is_plain)?;
        let message = format!("`{}` has no column `{name}`, so this matches nothing", table.name);
        let finding = Finding::new(Code::GameName, name.span, message)
            .suggest(name, database.columns(table))
            .without_fix();
        Some(if name.is("Where") {
            finding.help("a `<Delete>` has no `<Where>`; give it the columns themselves")
        } else {
            finding
        })
    }

    /// A finding for each name that no row has. It has help if there is a near one.
    fn unknown_names(&self, table: &'static Kind, database: Database) -> Vec<Finding> {
        let unknown = |(column, name): &(Text, Text)| {
            let column = database.columns(table).find(|it| column.is(it))?;
            let own =
                database.key(&table.name).filter(|key| *key == column).map(|_| table.name.as_str());
            let target = own.or_else(|| database.target(table, column))?;
            let is_known = database.named(target, name).is_some()
                || database.rows_of(&table.name, column, name).next().is_some()
                || database.objects.removed.contains_key(name.as_str());
            if is_known || LOADING.is_partial(target) || LOADING.means_nothing(name) {
                return None;
            }
            // A mod deletes what other mods may call its own rows.
            let meant = nearest(name, target, database)
                .filter(|it| !self.is_delete() || it.object.layer == 0);
            Some(match meant {
                None if self.is_delete() => Finding::new(
                    Code::GameName,
                    name.span,
                    format!("this deletes from `{}` what the game does not have", table.name),
                ),
                _ => with_nearest(
                    Finding::new(Code::GameName, name.span, format!("`{target}` has no `{name}`")),
                    name,
                    target,
                    database,
                ),
            })
        };
        self.filter.terms.iter().filter_map(unknown).collect()
    }

    /// A condition that asks a column for another value than an earlier one does.
    fn contradiction(&self) -> Option<&(Text, Text)> {
        let (terms, mut first) = (&self.filter.terms, FxHashMap::default());
        let differs = |(column, text): &&(Text, Text)| {
            *first.entry(column.to_lowercase()).or_insert_with(|| text.text.clone()) != text.text
        };
        terms.iter().find(differs).filter(|_| self.filter.is_plain)
    }

    fn without_row(&self, table: &'static Kind, database: Database) -> Option<Finding> {
        let fits = |row: &Row| {
            self.filter.terms.iter().all(|(column, text)| {
                let column = database.columns(table).find(|it| column.is(it));
                column.is_some_and(|it| row.shown(it).as_deref() == value(text))
            })
        };
        let verb = if self.is_delete() { "delete" } else { "update" };
        let finding = |code| {
            Finding::new(code, self.span, format!("this {verb} matches no row of `{}`", table.name))
        };
        if let Some((column, second)) = self.contradiction() {
            let finding = finding(Code::GameValue)
                .also(second.span, format!("`{column}` can't also be this"))
                .help(format!(
                    "a row must meet every condition of the {verb}, so write one for each value"
                ));
            return Some(finding);
        }
        let later = database.rows(&table.name).filter(|_| self.filter.is_plain).find(fits);
        let mut removals = self
            .filter
            .terms
            .iter()
            .filter_map(|(_, name)| database.objects.removed.get(name.as_str()));
        Some(match (later, removals.next()) {
            // Mods clear the way for their own rows.
            (Some(_), _) if self.is_delete() => return None,
            (Some(row), _) => finding(Code::GameValue)
                .also(row.object.span, "the row is only added later")
                .help("put the update after that, or load its file later"),
            (None, Some(_)) if self.is_delete() => return None,
            (None, Some(removal)) => {
                finding(Code::GameQuirk).also(removal.span, "this deletes what it names")
            }
            (None, None) if self.is_delete() || !self.filter.is_plain => {
                finding(Code::GameQuirk).help("check its conditions, or remove it")
            }
            (None, None) => finding(Code::GameValue).help(
                "an update only changes a row that is there; to add one, use `<Row>` or `INSERT`",
            ),
        })
    }

    /// `stock` holds the game's own tables, and `has_hooks` is whether the mod follows others that are not there.
    pub fn findings(
        &self,
        database: Database,
        stock: &FxHashSet<String>,
        has_hooks: bool,
    ) -> Vec<Finding> {
        let Some(table) = database.table(&self.table) else { return Vec::new() };
        // A mod makes another mod's table, so that what it writes there does no harm.
        let is_stand_in =
            !stock.contains(&table.name) && database.rows(&table.name).next().is_none();
        let mut found = Vec::from_iter(self.unknown_column(table, database));
        if found.is_empty() && !LOADING.is_partial(&table.name) && !is_stand_in {
            let is_meant_to_miss =
                self.has_rows || self.filter.has_query || self.verb == Verb::Copy;
            let unknown = self.unknown_names(table, database);
            found.extend(
                (unknown.is_empty() && !is_meant_to_miss)
                    .then(|| self.without_row(table, database))
                    .flatten(),
            );
            found.extend(unknown.into_iter().filter_map(|finding| {
                match finding.help {
                    Some(_) if is_meant_to_miss => Some(finding.with_code(Code::GameQuirk)),
                    Some(_) => Some(finding),
                    None if is_meant_to_miss => None,
                    None if has_hooks || self.is_delete() => Some(for_other_mod(finding)),
                    None => Some(
                        finding
                            .with_code(Code::GameQuirk)
                            .help("if another mod adds it, list that mod under `References`"),
                    ),
                }
            }));
        }
        found.into_iter().map(|finding| finding.note(self.loss()).survivable()).collect()
    }
}

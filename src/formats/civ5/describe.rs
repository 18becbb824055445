//! Rows as release notes speak of them. One without a name is a fact about the first row that it names.

use super::effects::{EFFECTS, Effect, GOOD, empty_key};
use super::files::{LOADING, MODS, TAG, TRIGGERS};
use super::rows::{Database, Row, member_name};
use crate::formats::tree::title_case;
use crate::objects::edits::{Describer, Fact, Role, Subject, plain, words_of};
use crate::objects::{Object, Objects, Shape, Type};

pub struct Civ5Describer;

/// The names of texts and pictures keep their first word.
const OTHER_NAMES: [&str; 3] = ["TXT_KEY_", "ART_DEF_", "AS2D_"];

fn text(row: Row) -> Option<Subject> {
    let id = format!("{} {}", row.text("Language").unwrap_or_default(), row.text(TAG)?);
    let text = row.object.fields.iter().map(|it| plain(&it.value)).collect::<Vec<_>>().join("\n");
    let fact = Fact { role: Role::Help, ..Fact::field("Text", text, row.object.span) };
    let subject = Subject::named(row.table(), &id, id.clone(), row.object.span);
    Some(Subject { is_always_there: true, facts: vec![fact], ..subject })
}

fn art(row: Row) -> Subject {
    let cells = row.object.fields.iter().map(|it| plain(&it.value)).collect::<Vec<_>>().join("\n");
    let fact = Fact { role: Role::Art, ..Fact::field("", cells, row.object.span) };
    let subject = Subject::named(row.table(), "", String::new(), row.object.span);
    Subject { is_always_there: true, facts: vec![fact], ..subject }
}

fn trigger(row: Row) -> Subject {
    let identity = row.text("statement").unwrap_or_default().to_owned();
    let fact = Fact::field("statement", "its SQL".to_owned(), row.object.span);
    let fact = Fact { label: String::new(), identity, is_cosmetic: true, ..fact };
    let subject = Subject::named(row.table(), row.name(), row.name().to_owned(), row.object.span);
    Subject { facts: vec![fact], ..subject }
}

fn holds_text(row: Row, column: &str) -> bool {
    let is_fraction =
        row.object.value(column).is_some_and(|it| matches!(it.shape, Shape::Untyped(_)));
    row.text(column).is_some() && !is_fraction
}

/// A cell of a row that has no name.
fn cell(row: Row, column: &str, key: &str) -> Fact {
    let (value, usual) = match row.property(column).map(|it| it.ty) {
        Some(Type::Flag) => (if row.is(column) { "yes" } else { "no" }.to_owned(), "no"),
        Some(Type::Name) => {
            (row.text(column).map_or("none".to_owned(), |it| Civ5Describer.title(it)), "none")
        }
        Some(Type::Integer) if !holds_text(row, column) => (row.number(column).to_string(), "0"),
        _ => (row.shown(column).unwrap_or("0".to_owned()), "0"),
    };
    let fact = Fact::field(&format!("{key}.{column}"), value, row.place(column));
    Fact { label: words_of(column), usual: usual.to_owned(), ..fact }
}

impl Civ5Describer {
    /// `owner` is the column that names what the facts are about.
    fn facts(&self, database: Database, row: Row, owner: Option<&str>) -> Vec<Fact> {
        let table = &row.table().name;
        let columns = database.columns(row.table()).filter(|it| Some(*it) != owner && *it != "ID");
        let is_figure = |column: &&str| {
            row.property(column).is_some_and(|it| matches!(it.ty, Type::Integer | Type::Flag))
                && !holds_text(row, column)
        };
        let (mut figures, mut keys): (Vec<&str>, Vec<&str>) = columns.partition(is_figure);
        // Beside several figures, a name such as `PrereqTech` is one more, and not what picks the row.
        if figures.len() > 1 && keys.iter().any(|it| it.ends_with("Type")) {
            figures.splice(..0, keys.extract_if(.., |it| !it.ends_with("Type")));
        }
        let keys: Vec<String> = keys.into_iter().filter_map(|it| row.shown(it)).collect();
        let titles = Vec::from_iter(keys.iter().map(|it| self.title(it))).join(", ");
        let group =
            words_of(table.split_once('_').filter(|_| owner.is_some()).map_or(table, |it| it.1));
        let key = [table.clone()].into_iter().chain(keys.clone()).collect::<Vec<_>>().join(".");
        let subject =
            if titles.is_empty() { group.clone() } else { format!("{group} for {titles}") };
        if let [column] = figures[..] {
            let label = EFFECTS.of(table).map_or(subject, |(_, effect)| self.words(effect, row));
            return vec![Fact { label, ..cell(row, column, &key) }];
        }
        let written = figures.iter().filter(|it| row.object.has(it));
        let cells =
            written.map(|column| Fact { group: subject.clone(), ..cell(row, column, &key) });
        let value = if titles.is_empty() { "a row".to_owned() } else { titles };
        let identity = keys.iter().map(|it| format!("[{it}]")).collect();
        let item = Fact::field(table, value, row.object.span);
        cells.chain([Fact { role: Role::Item, label: group, identity, ..item }]).collect()
    }

    fn words(&self, effect: &Effect, row: Row) -> String {
        let good = row.text(GOOD).map(member_name).unwrap_or_default();
        let mut words = effect.words.replace("{good}", &good);
        for (number, column) in (1..).zip(effect.keys.keys()) {
            let title = self.title(row.text(column).unwrap_or_default());
            words = words.replace(&format!("{{{number}}}"), &title);
        }
        words
    }
}

impl Describer for Civ5Describer {
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject> {
        let database = Database { objects };
        let row = database.row(object);
        if object.kind == MODS {
            return Vec::new();
        }
        if object.kind == TRIGGERS {
            return vec![trigger(row)];
        }
        if LOADING.is_partial(object.kind) {
            return vec![text(row).unwrap_or_else(|| art(row))];
        }
        if object.name.is_some() {
            let mut subject = Subject::of(objects, object, self);
            subject.facts.retain(|fact| Some(&fact.key) != row.table().key.as_ref());
            if row.table().key.as_deref() != Some("Type") {
                subject.title.clone_from(&subject.id);
            }
            return vec![subject];
        }
        // The game drops it.
        if database.dangling(row).next().is_some() || empty_key(database, row).is_some() {
            return Vec::new();
        }
        let owner = database.owner(row.table()).filter(|(_, table)| !LOADING.is_partial(table));
        let owner = owner
            .and_then(|(column, table)| Some((column, database.named(table, row.text(column)?)?)));
        let subject = match owner {
            Some((column, owner)) => {
                let subject = Subject::named(
                    owner.table(),
                    owner.name(),
                    self.title(owner.name()),
                    owner.object.place(),
                );
                Subject { facts: self.facts(database, row, Some(column)), ..subject }
            }
            None => {
                let subject = Subject::named(row.table(), "", String::new(), object.span);
                Subject { is_always_there: true, facts: self.facts(database, row, None), ..subject }
            }
        };
        vec![subject]
    }

    fn title(&self, name: &str) -> String {
        let is_name = name.contains('_')
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        if is_name && !OTHER_NAMES.iter().any(|start| name.starts_with(start)) {
            title_case(&member_name(name))
        } else {
            name.to_owned()
        }
    }
}

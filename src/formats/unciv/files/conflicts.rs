//! Extensions that define the same object, of which the game keeps only the last.

use indexmap::IndexMap;

use super::folders;
use super::json::{Fields, Shape, Value};
use super::rules::{Options, Rules};
use super::text::Text;
use crate::diagnostic::{Code, Finding, Findings};

/// An object of any kind, as its file has it.
pub struct Definition {
    file: &'static str,
    name: Text,
    fields: Fields,
}

/// The objects in a file's list. Techs are a level down, in their columns.
pub fn definitions(file: &'static str, value: &Value) -> Vec<Definition> {
    fn objects(list: &Value) -> Vec<&Fields> {
        let Shape::List(items) = &list.shape else { return Vec::new() };
        let fields = items.iter().filter_map(|item| match &item.shape {
            Shape::Object(fields) => Some(fields),
            _ => None,
        });
        fields.collect()
    }
    let mut all = objects(value);
    if file == "Techs.json" {
        all = all.into_iter().filter_map(|column| column.get("techs")).flat_map(objects).collect();
    }
    let definition = |fields: &Fields| {
        Some(Definition { file, name: fields.text("name")?.clone(), fields: fields.clone() })
    };
    all.into_iter().filter_map(definition).collect()
}

fn is_same(one: &Value, other: &Value) -> bool {
    match (&one.shape, &other.shape) {
        (Shape::Null, Shape::Null) => true,
        (Shape::Scalar(one), Shape::Scalar(other)) => one.as_str() == other.as_str(),
        (Shape::List(one), Shape::List(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_same(one, other))
        }
        (Shape::Object(one), Shape::Object(other)) => has_same_fields(one, other),
        _ => false,
    }
}

fn has_same_fields(one: &Fields, other: &Fields) -> bool {
    let mut keys = one.0.iter().chain(&other.0).map(|(key, _)| key);
    keys.all(|key| one.get(key).zip(other.get(key)).is_some_and(|(one, other)| is_same(one, other)))
}

/// The objects that the extensions so far have defined, each with its extension's name.
#[derive(Default)]
pub struct Conflicts(IndexMap<(&'static str, String), (String, Definition)>);

impl Conflicts {
    /// Takes in the extension `winner`, which has just been merged into `merged`.
    pub fn add(
        &mut self,
        winner: &str,
        (definitions, options): (Vec<Definition>, &Options),
        merged: &Rules,
        findings: &mut Findings,
    ) {
        let is_rival = |loser: &str| {
            loser != winner && !options.requires.iter().any(|name| folders::is_called(loser, name))
        };
        let help = |loser: &str| {
            format!(
                "if that is meant, add `Mod requires [{loser}]` to the `uniques` in the \
                 `ModOptions.json` of `{winner}`"
            )
        };
        for later in definitions {
            let key = (later.file, later.name.as_str().to_owned());
            if let Some((loser, lost)) = self.0.get(&key)
                && is_rival(loser)
                && !has_same_fields(&lost.fields, &later.fields)
            {
                let name = &later.name;
                let message =
                    format!("`{loser}` and `{winner}` both define `{name}`; `{winner}` wins");
                findings.push(
                    Finding::new(Code::Conflict, name.span, message)
                        .label("this comes later, and the game replaces an object whole")
                        .also(lost.name.span, "all of this one is lost")
                        .help(format!("copy here what should stay of it; {}", help(loser))),
                );
            }
            self.0.insert(key, (winner.to_owned(), later));
        }
        let is_removed = |(file, name): &(&str, String), _: &mut _| merged.has_lost(file, name);
        for (_, (loser, lost)) in self.0.extract_if(.., is_removed) {
            if is_rival(&loser) {
                let name = &lost.name;
                let message = format!("`{loser}` defines `{name}`, but `{winner}` removes it");
                findings.push(Finding::new(Code::Conflict, name.span, message).help(help(&loser)));
            }
        }
    }
}

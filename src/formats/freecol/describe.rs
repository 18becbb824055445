//! FreeCol's types and options, as release notes speak of them.

use super::files::SCHEMA;
use super::files::elements::{attribute, children, flag, id};
use super::files::kinds::OPTION_GROUP;
use super::files::settings::is_setting;
use crate::diagnostic::capitalised;
use crate::objects::edits::{Condition, Describer, Fact, Role, Subject, words_of};
use crate::objects::{Object, Objects, Property, Record, Value};

/// The attributes that only say how a type is merged.
const MARKS: [&str; 4] = ["id", "preserve", "preserve-attributes", "partial"];

pub struct FreeColDescriber;

impl Describer for FreeColDescriber {
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject> {
        let mut subject = Subject::of(objects, object, self);
        match object.kind {
            // The groups have the same options, as they are written.
            _ if object.kind == "difficulty" || is_setting(object) => return Vec::new(),
            "option_group" => return self.groups(objects, object, None),
            "general" => subject.is_always_there = true,
            // An abstract type that the engine has dropped.
            _ if object.name.is_none() => {
                (subject.id, subject.title) = (id(object).to_owned(), self.title(id(object)))
            }
            _ => {}
        }
        subject.facts.retain(|fact| !MARKS.contains(&fact.key.as_str()));
        vec![subject]
    }

    fn reword(&self, objects: &Objects, property: &Property, item: &Value, fact: &mut Fact) {
        let Some((element, kind)) = item.record().zip(property.of.first()) else { return };
        let mut parts = Fact::all_of(objects, SCHEMA.kind(kind), element, self);
        let mut take = |keys: &[&str]| {
            let place = parts.iter().position(|it| keys.contains(&it.key.as_str()))?;
            Some(parts.remove(place).value)
        };
        let is_scope = element.tag == "scope";
        let name = take(&["id", "goods-type", "ability-id"])
            .or_else(|| take(&["type"]))
            .unwrap_or_default();
        let head = match (element.tag.as_str(), take(&["value"])) {
            ("modifier", Some(value)) => {
                let sign = if value.starts_with('-') { "" } else { "+" };
                match take(&["type"]).unwrap_or_default().to_ascii_lowercase().as_str() {
                    "multiplicative" => format!("{name} ×{value}"),
                    "percentage" => format!("{name} {sign}{value}%"),
                    _ => format!("{name} {sign}{value}"),
                }
            }
            ("ability", Some(_)) => format!("no ability {name}"),
            ("scope", _) => format!(
                "{} {name}",
                if take(&["match-negated"]).is_some_and(|it| it == "yes") {
                    "except for"
                } else {
                    "for"
                }
            ),
            ("output", value) => format!("{} {name}", value.unwrap_or_default()),
            (_, value) => format!("{} {} {name}", fact.label, value.unwrap_or_default()),
        };
        let scopes = parts.extract_if(.., |it| it.key == "scope");
        fact.conditions = scopes.map(|it| Condition { clause: it.value, need: None }).collect();
        // These are shown only where nothing else differs.
        parts.retain(|it| !["index", "source", "matches-null"].contains(&it.key.as_str()));
        let rest = parts.iter().map(Fact::as_part).collect::<Vec<_>>().join(", ");
        let head = head.split_whitespace().collect::<Vec<_>>().join(" ");
        fact.value = if rest.is_empty() { head } else { format!("{head} ({rest})") };
        let telling = attribute(element, &["from", "production-level"]).map_or("", |it| it);
        let unattended = flag(element, &["unattended"], false);
        fact.role = Role::Statement {
            form: if is_scope { String::new() } else { format!("{name} {telling} {unattended}") },
        };
    }

    /// `model.unit.freeColonist` is a Free Colonist.
    fn title(&self, name: &str) -> String {
        let Some((_, own)) = name.strip_prefix("model.").and_then(|rest| rest.split_once('.'))
        else {
            return name.to_owned();
        };
        words_of(own).split(' ').map(capitalised).collect::<Vec<_>>().join(" ")
    }
}

impl FreeColDescriber {
    /// A group's options are told under its difficulty, if it is in one.
    fn groups(&self, objects: &Objects, group: &Record, difficulty: Option<&str>) -> Vec<Subject> {
        let (kind, own) = (SCHEMA.kind("option_group"), id(group));
        let difficulty = difficulty.or(Some(own)
            .filter(|it| it.starts_with("model.difficulty.") && it.matches('.').count() == 2));
        let mut subject = Subject::named(
            kind,
            difficulty.unwrap_or_default(),
            difficulty.map(|it| self.title(it)).unwrap_or_default(),
            group.span,
        );
        subject.is_always_there = true;
        let mut inner = Vec::new();
        for option in children(group) {
            if option.tag == OPTION_GROUP {
                inner.extend(self.groups(objects, &option, difficulty));
            } else if let Some(kind) =
                kind.property(&option.tag, objects.version).and_then(|it| it.of.first())
            {
                subject.facts.extend(self.option(objects, kind, &option));
            }
        }
        inner.insert(0, subject);
        inner
    }

    fn option(&self, objects: &Objects, kind: &str, option: &Record) -> Vec<Fact> {
        let name = self.title(id(option)).to_lowercase();
        let mut facts = Fact::all_of(objects, SCHEMA.kind(kind), option, self);
        let value = if option.has("value") { "value" } else { "defaultValue" };
        facts.retain(|fact| fact.key != "id");
        for fact in &mut facts {
            let is_value = fact.key == value;
            fact.key = if is_value {
                id(option).to_owned()
            } else {
                format!("{}.{}", id(option), fact.key)
            };
            fact.label = if is_value { name.clone() } else { format!("{name} {}", fact.label) };
        }
        facts
    }
}

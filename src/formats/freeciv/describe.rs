//! Freeciv's sections, as release notes speak of them.

use super::files::dialect::Dialect;
use super::import::model::{Kind, Topic};
use crate::diagnostic::list;
use crate::objects::edits::{Describer, Fact, Role, Subject, plain, words_of};
use crate::objects::{Object, Objects, Property, Value};

/// The kinds of requirement whose names need no word before them.
const EVIDENT: [Topic; 8] = [
    Topic::Tech,
    Topic::Building,
    Topic::Government,
    Topic::Terrain,
    Topic::TerrainClass,
    Topic::Extra,
    Topic::UnitType,
    Topic::Output,
];

pub struct FreecivDescriber;

impl Describer for FreecivDescriber {
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject> {
        // The flags in `control` are objects of their own.
        if ["datafile", "ruledit", "control"].contains(&object.kind) {
            return Vec::new();
        }
        let mut subject = Subject::of(objects, object, self);
        for fact in &mut subject.facts {
            match fact.key.as_str() {
                "helptxt" | "first_msg" | "cons_msg" => fact.role = Role::Help,
                // Which of the two a tech is written in means nothing.
                "req1" | "req2" => {
                    (fact.key, fact.label, fact.role) =
                        ("reqs".to_owned(), String::new(), Role::Need)
                }
                _ => {}
            }
        }
        subject
            .facts
            .retain(|fact| fact.role != Role::Need || !fact.value.eq_ignore_ascii_case("None"));
        let prefix =
            subject.kind.tags.iter().find(|tag| tag.ends_with('_') && object.tag.starts_with(*tag));
        if let Some(extra) = object.text("extra") {
            (subject.id, subject.title) = (extra.text.clone(), extra.text.clone());
            subject.facts.retain(|fact| fact.key != "extra");
        } else if object.title() != object.tag {
            // It has a name of its own.
        } else if let Some(prefix) = prefix {
            subject.is_anonymous = true;
            subject.title = anonymous_title(&mut subject, &words_of(&object.tag[prefix.len()..]));
        } else {
            subject.is_always_there = true;
        }
        vec![subject]
    }

    fn reword(&self, objects: &Objects, property: &Property, item: &Value, fact: &mut Fact) {
        let Some(row) =
            item.record().filter(|_| property.of.first().is_some_and(|it| it == "requirement"))
        else {
            return;
        };
        let [ty, name, range] =
            ["type", "name", "range"].map(|key| row.value(key).map(plain).unwrap_or_default());
        let (is_present, survives) = (row.flag("present") != Some(false), row.is("survives"));
        let kind = Kind::all().find(|kind| ty.eq_ignore_ascii_case(&kind.name));
        let dialect = Dialect::of_version(objects.version);
        let is_usual = kind.is_some_and(|it| match it.topic {
            Topic::Building => range.eq_ignore_ascii_case("City"),
            _ if it.name.starts_with("DiplRel") => range.eq_ignore_ascii_case("Local"),
            _ => range.eq_ignore_ascii_case(it.ranges()[0].word(dialect)),
        });
        let parts = [
            (!is_present, "no "),
            (kind.is_none_or(|it| !EVIDENT.contains(&it.topic)), &format!("{} ", words_of(&ty))),
            (true, &name),
            (!is_usual, &format!(" ({range})")),
            (survives, " at any time"),
        ];
        fact.value = parts.iter().filter(|(is_said, _)| *is_said).map(|(_, part)| *part).collect();
        fact.identity =
            format!("{ty} [{name}] {range} {is_present} {survives} {}", row.is("quiet"))
                .to_ascii_lowercase();
        fact.role = if fact.key.ends_with("reqs") { Role::Need } else { Role::Item };
        if fact.key == "reqs" {
            fact.label.clear();
        }
    }
}

/// An effect goes by its type and its requirements, and another section by its type and its heading.
fn anonymous_title(subject: &mut Subject, own_words: &str) -> String {
    let Some(head) =
        subject.facts.iter_mut().find(|it| ["type", "action"].contains(&it.key.as_str()))
    else {
        return own_words.to_owned();
    };
    head.role = Role::Heading;
    let head = head.value.replace('_', " ");
    let needs: Vec<&str> =
        subject.facts.iter().filter(|it| it.key == "reqs").map(|it| it.value.as_str()).collect();
    match subject.kind.name.as_str() {
        "effect" if needs.is_empty() => head,
        "effect" => format!("{head} with {}", list(&needs, "and")),
        _ => format!("{head} ({own_words})"),
    }
}

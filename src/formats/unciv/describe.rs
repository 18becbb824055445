//! Unciv's objects, as release notes speak of them.

use super::files::unique::Unique;
use crate::objects::edits::{Condition, Describer, Fact, Role, Subject};
use crate::objects::{Object, Objects, Property, Value};
use crate::sorting::Sort;

/// The conditionals that say that one thing is needed.
const NEEDS: [&str; 2] = ["after discovering []", "after adopting []"];

pub struct UncivDescriber;

/// A unique as the game shows it.
fn shown(text: &str) -> String {
    text.replace(['[', ']', '{', '}'], "")
}

impl Describer for UncivDescriber {
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject> {
        let mut subject = Subject::of(objects, object, self);
        match (object.kind, &object.parent) {
            ("tech_column", _) => return Vec::new(),
            ("mod_options" | "global_uniques", _) => {
                // What a removal takes away is told as gone.
                subject.facts.retain(|fact| !fact.key.ends_with("ToRemove") && fact.key != "name");
                (subject.id, subject.title, subject.is_always_there) =
                    (String::new(), String::new(), true);
            }
            ("tech", Some(column)) => {
                subject.facts.extend(Subject::of(objects, column, self).facts)
            }
            (_, Some(branch)) => {
                subject.facts.push(Fact::field("branch", branch.title().to_owned(), branch.place()))
            }
            (_, None) => {}
        }
        vec![subject]
    }

    fn reword(&self, _: &Objects, property: &Property, item: &Value, fact: &mut Fact) {
        let Some(text) = item.text().filter(|_| property.language.as_deref() == Some("unique"))
        else {
            return;
        };
        let unique = Unique::parse(text.clone());
        let mut modifiers: Vec<&str> = unique.modifiers.iter().map(|it| it.text.as_str()).collect();
        modifiers.order();
        let mut parameters = unique.parameters.iter().map(|it| format!("[{it}]"));
        let head: String = unique
            .form
            .split("[]")
            .flat_map(|piece| [piece.to_owned(), parameters.next().unwrap_or_default()])
            .collect();
        let condition = |it: &Unique| Condition {
            clause: shown(&it.text),
            need: it
                .parameters
                .first()
                .filter(|_| NEEDS.contains(&it.form.as_str()))
                .map(|name| name.text.clone()),
        };
        fact.identity = format!("{head} <{}>", modifiers.join("> <"));
        fact.value = if fact.key == "uniques" {
            shown(&head)
        } else {
            format!("{} ({})", shown(&head), fact.label)
        };
        fact.conditions = unique.modifiers.iter().map(condition).collect();
        fact.role = Role::Statement { form: unique.form };
    }
}

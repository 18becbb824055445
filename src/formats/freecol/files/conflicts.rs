//! Finds where a mod throws away what an earlier one wrote, without being built on it.

use rustc_hash::FxHashMap;

use super::elements::{attribute, attributes, children, id};
use super::kinds::OPTION_GROUP;
use super::merge::{INHERITED, Restating};
use crate::diagnostic::{Code, Finding, Findings};
use crate::objects::Record;
use crate::sorting::Sort;
use crate::source::Span;

/// The attributes that say how a type is merged, and nothing about it.
const MARKS: [&str; 4] = ["id", "preserve", "preserve-attributes", "partial"];

struct Mod {
    name: String,
    /// The places of the earlier mods that are its parents.
    parents: Vec<usize>,
}

/// An attribute or a child of a type, or an option's value, as a mod wrote it.
struct Statement {
    author: usize,
    subject: Subject,
    content: String,
    span: Span,
}

#[derive(PartialEq)]
enum Subject {
    Attribute(String),
    Child { tag: String, id: Option<String> },
}

#[derive(Default)]
pub struct Conflicts {
    /// The last is being read. There are none while the rules are.
    mods: Vec<Mod>,
    /// Those that are in force, by the id of their type or by their option's groups and id.
    statements: FxHashMap<String, Vec<Statement>>,
}

fn subject_of(child: &Record) -> Subject {
    Subject::Child { tag: child.tag.clone(), id: child.text("id").map(|id| id.text.clone()) }
}

/// What an element says, whatever its layout and the order of its attributes.
fn content_of(element: &Record) -> String {
    let mut own = Vec::from_iter(attributes(element).map(|(key, value)| (&key.text, &value.text)));
    own.order();
    let inner: String = children(element).map(|child| content_of(&child)).collect();
    format!("{}{own:?}{inner}", element.tag)
}

impl Conflicts {
    pub fn start_mod(&mut self, name: String, parents: Vec<usize>) {
        self.mods.push(Mod { name, parents });
    }

    pub fn game_type(&mut self, element: &Record, restating: Restating, findings: &mut Findings) {
        use Restating::{Append, PreserveAttributes, Replace};
        let Some(author) = self.mods.len().checked_sub(1) else { return };
        let (sets_attributes, empties) = (
            matches!(restating, Append | Replace),
            matches!(restating, Replace | PreserveAttributes),
        );
        let (mut new, mut deleted) = (Vec::new(), Vec::new());
        for (key, value) in attributes(element) {
            if sets_attributes && !MARKS.contains(&key.as_str()) {
                let (subject, content) = (Subject::Attribute(key.text.clone()), value.text.clone());
                new.push(Statement { author, subject, content, span: key.span.to(value.span) });
            }
        }
        for child in children(element) {
            let subject = subject_of(&child);
            if child.is("delete") {
                deleted.push(subject);
            } else {
                let (content, span) = (content_of(&child), child.span);
                new.push(Statement { author, subject, content, span });
            }
        }
        let is_replaced = |subject: &Subject| match subject {
            Subject::Attribute(name) if INHERITED.contains(&name.as_str()) => {
                sets_attributes && element.has(name)
            }
            Subject::Attribute(_) => sets_attributes,
            Subject::Child { .. } => empties || deleted.contains(subject),
        };
        self.replace(id(element), element, is_replaced, new, findings);
    }

    pub fn deletion(&mut self, element: &Record, findings: &mut Findings) {
        self.replace(id(element), element, |_| true, Vec::new(), findings);
    }

    /// `outer` is the ids of the groups around this one.
    pub fn options(&mut self, group: &Record, outer: &str, end: usize, findings: &mut Findings) {
        let Some(author) = self.mods.len().checked_sub(1) else { return };
        let path = format!("{outer} {}", id(group));
        for option in children(group) {
            if option.tag == OPTION_GROUP {
                self.options(&option, &path, end, findings);
            } else if let Some(value) = attribute(&option, &["value", "defaultValue"])
                && option.range().end <= end
            {
                let (key, subject) =
                    (format!("{path} {}", id(&option)), Subject::Attribute("value".into()));
                let new =
                    Statement { author, subject, content: value.text.clone(), span: value.span };
                self.replace(&key, &option, |_| true, vec![new], findings);
            }
        }
    }

    fn replace(
        &mut self,
        key: &str,
        element: &Record,
        is_replaced: impl Fn(&Subject) -> bool,
        new: Vec<Statement>,
        findings: &mut Findings,
    ) {
        let Some((winner, earlier)) = self.mods.split_last() else { return };
        let in_force = self.statements.entry(key.to_owned()).or_default();
        let replaced = Vec::from_iter(in_force.extract_if(.., |old| is_replaced(&old.subject)));
        let is_rivals =
            |old: &&Statement| old.author < earlier.len() && !winner.parents.contains(&old.author);
        let is_lost = |old: &&Statement| {
            !new.iter().any(|it| it.subject == old.subject && it.content == old.content)
        };
        if let Some(lost) = replaced.iter().filter(is_rivals).find(is_lost) {
            let (loser, winner) = (&earlier[lost.author].name, &winner.name);
            let id = id(element);
            let message = format!("`{loser}` and `{winner}` both change `{id}`; `{winner}` wins");
            findings.push(
                Finding::new(Code::Conflict, element.span, message)
                    .label("this comes later, so it wins")
                    .also(lost.span, "this is lost")
                    .help(format!(
                        "repeat here what should stay; if the loss is meant, write \
                         `parent=\"{loser}\"` in the `mod.xml` of `{winner}`"
                    )),
            );
        }
        in_force.extend(new);
    }
}

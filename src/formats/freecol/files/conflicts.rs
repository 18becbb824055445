//! Finds where a mod throws away what an earlier one wrote, without being built on it.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::attributes::Markup;
use super::merge::{INHERITED, Restating};
use super::shapes::OPTION_GROUP;
use super::xml::elements;
use crate::diagnostic::{Code, Finding};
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

fn subject_of(child: Node) -> Subject {
    let (tag, id) = (child.tag_name().name(), child.attribute("id"));
    Subject::Child { tag: tag.to_owned(), id: id.map(str::to_owned) }
}

/// What an element says, whatever its layout and the order of its attributes.
fn content_of(element: Node) -> String {
    let one = |node: Node| {
        let mut attributes = Vec::from_iter(node.attributes().map(|it| (it.name(), it.value())));
        attributes.sort_unstable();
        format!("{}{attributes:?}", node.tag_name().name())
    };
    element.descendants().filter(Node::is_element).map(one).collect()
}

impl Conflicts {
    pub fn start_mod(&mut self, name: String, parents: Vec<usize>) {
        self.mods.push(Mod { name, parents });
    }

    pub fn game_type(&mut self, element: Node, restating: Restating, markup: &mut Markup) {
        use Restating::{Append, PreserveAttributes, Replace};
        let Some(author) = self.mods.len().checked_sub(1) else { return };
        let (sets_attributes, empties) = (
            matches!(restating, Append | Replace),
            matches!(restating, Replace | PreserveAttributes),
        );
        let (mut new, mut deleted) = (Vec::new(), Vec::new());
        for attribute in element.attributes() {
            let name = attribute.name();
            if sets_attributes && !MARKS.contains(&name) {
                let (subject, content) =
                    (Subject::Attribute(name.into()), attribute.value().into());
                let span = Span::new(markup.file, attribute.range());
                new.push(Statement { author, subject, content, span });
            }
        }
        for child in elements(element) {
            let subject = subject_of(child);
            if child.attribute("delete").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
                deleted.push(subject);
            } else {
                let (content, span) = (content_of(child), markup.tag(child));
                new.push(Statement { author, subject, content, span });
            }
        }
        let is_replaced = |subject: &Subject| match subject {
            Subject::Attribute(name) if INHERITED.contains(&name.as_str()) => {
                sets_attributes && element.has_attribute(name.as_str())
            }
            Subject::Attribute(_) => sets_attributes,
            Subject::Child { .. } => empties || deleted.contains(subject),
        };
        self.replace(
            element.attribute("id").unwrap_or_default(),
            element,
            is_replaced,
            new,
            markup,
        );
    }

    pub fn deletion(&mut self, element: Node, markup: &mut Markup) {
        let id = element.attribute("id").unwrap_or_default();
        self.replace(id, element, |_| true, Vec::new(), markup);
    }

    /// `group` is at the top of an `options` section.
    pub fn options(&mut self, group: Node, end: usize, markup: &mut Markup) {
        let Some(author) = self.mods.len().checked_sub(1) else { return };
        for option in group.descendants().filter(|it| it.range().end <= end) {
            let Some(value) = markup.attribute(option, &["value", "defaultValue"]) else {
                continue;
            };
            if !option.parent().is_some_and(|parent| parent.has_tag_name(OPTION_GROUP)) {
                continue;
            }
            let path =
                option.ancestors().take_while(|it| *it == option || it.has_tag_name(OPTION_GROUP));
            let key = Vec::from_iter(path.filter_map(|it| it.attribute("id"))).join(" ");
            let subject = Subject::Attribute("value".to_owned());
            let new = Statement { author, subject, content: value.text, span: value.span };
            self.replace(&key, option, |_| true, vec![new], markup);
        }
    }

    fn replace(
        &mut self,
        key: &str,
        element: Node,
        is_replaced: impl Fn(&Subject) -> bool,
        new: Vec<Statement>,
        markup: &mut Markup,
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
            let id = element.attribute("id").unwrap_or_default();
            let message = format!("`{loser}` and `{winner}` both change `{id}`; `{winner}` wins");
            markup.findings.push(
                Finding::new(Code::Conflict, markup.tag(element), message)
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

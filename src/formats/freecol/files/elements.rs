//! XML elements as records, whose fields are their attributes and then their children.

use std::sync::Arc;

use roxmltree::Node;

use crate::objects::{Field, Record, Shape, Text, Value};
use crate::source::{FileId, Span};

/// A field that holds a child element.
#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub field: &'a Field,
    pub record: &'a Arc<Record>,
}

impl std::ops::Deref for Child<'_> {
    type Target = Record;
    fn deref(&self) -> &Record {
        self.record
    }
}

impl<'a> Child<'a> {
    pub fn of(field: &'a Field) -> Option<Self> {
        Some(Child { field, record: field.value.record()? })
    }

    /// From its opening tag to its closing one.
    pub fn range(self) -> std::ops::Range<usize> {
        self.field.value.span.range()
    }

    pub fn children(self) -> impl Iterator<Item = Child<'a>> {
        children(self.record)
    }
}

pub fn children(element: &Record) -> impl Iterator<Item = Child<'_>> {
    element.fields.iter().filter_map(Child::of)
}

pub fn attributes(element: &Record) -> impl Iterator<Item = (&Text, &Text)> {
    let named = element.fields.iter().filter(|field| !field.key.is_empty());
    named.filter_map(|field| Some((&field.key, field.value.text()?)))
}

/// The first of these attributes that the element has; later ones are old spellings.
pub fn attribute<'a>(element: &'a Record, names: &[&str]) -> Option<&'a Text> {
    names.iter().find_map(|name| element.text(name))
}

pub fn flag(element: &Record, names: &[&str], default: bool) -> bool {
    attribute(element, names).map_or(default, |value| value.is("true"))
}

pub fn id(element: &Record) -> &str {
    element.text("id").map_or("", |id| id)
}

/// What follows an id's last dot.
pub fn last_part(id: &str) -> &str {
    id.rsplit('.').next().unwrap_or(id)
}

/// How many elements it is, with those inside it.
pub fn size(element: &Record) -> usize {
    1 + children(element).map(|child| size(&child)).sum::<usize>()
}

/// An attribute that no file has.
pub fn supplied(key: &str, value: &str, span: Span) -> Field {
    Field { key: Text::new(key, span), value: Value::untyped(Text::new(value, span)) }
}

/// An element as a field of its parent. Text between tags is a field with an empty key.
pub fn field(file: FileId, node: Node) -> Field {
    let (range, name) = (node.range(), node.tag_name().name());
    let written = &node.document().input_text()[range.clone()];
    let up_to = |length: usize| Span::new(file, range.start..range.start + length);
    let mut record = Record::new(name, up_to(written.find('>').map_or(0, |end| end + 1)));
    record.fields.extend(node.attributes().map(|attribute| Field {
        key: Text::new(attribute.name(), Span::new(file, attribute.range_qname())),
        value: Value::untyped(Text::new(
            attribute.value(),
            Span::new(file, attribute.range_value()),
        )),
    }));
    let inner = |child: Node| {
        if child.is_element() { Some(field(file, child)) } else { stray_text(file, child) }
    };
    record.fields.extend(node.children().filter_map(inner));
    let name_end = written.find([' ', '\t', '\n', '/', '>']).unwrap_or(written.len());
    Field {
        key: Text::new(name, up_to(name_end)),
        value: Value { span: Span::new(file, range), shape: Shape::Record(record.into()) },
    }
}

/// The first line of a run of text that is not all space.
fn stray_text(file: FileId, node: Node) -> Option<Field> {
    let is_space = |c: char| [' ', '\t', '\n', '\r'].contains(&c);
    if !node.is_text() || node.text()?.chars().all(is_space) {
        return None;
    }
    let written = &node.document().input_text()[node.range()];
    let start = node.range().end - written.trim_start_matches(is_space).len();
    let line = written.trim_matches(is_space).lines().next().unwrap_or_default();
    Some(supplied("", line, Span::new(file, start..start + line.len())))
}

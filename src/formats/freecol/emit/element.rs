//! XML to be written.

use std::fmt::Display;

use crate::formats::freecol::files::elements::{attributes, children};
use crate::objects::{Record, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Element {
    pub fn new(name: &str) -> Self {
        Element { name: name.to_owned(), attributes: Vec::new(), children: Vec::new() }
    }

    /// A copy of an element of the game's own files.
    pub fn of(record: &Record) -> Self {
        let with = |element: Element, (key, value): (&Text, &Text)| element.with(key, &value.text);
        let element = attributes(record).fold(Element::new(&record.tag), with);
        element.holding(children(record).map(|child| Element::of(&child)))
    }

    pub fn with(mut self, attribute: &str, value: impl Display) -> Self {
        match self.attributes.iter_mut().find(|(name, _)| name == attribute) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((attribute.to_owned(), value.to_string())),
        }
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children);
        self
    }

    /// The children that another lacks, if it is the same in all else. Their order does not count.
    pub fn children_beyond(mut self, other: &Element) -> Option<Vec<Element>> {
        for child in &other.children {
            self.children.remove(self.children.iter().position(|own| own == child)?);
        }
        (self.attributes == other.attributes).then_some(self.children)
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    pub fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    pub fn document(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", self.indented(""))
    }

    pub fn indented(&self, indent: &str) -> String {
        let mut text = String::new();
        self.write(indent, &mut text);
        text
    }

    fn write(&self, indent: &str, text: &mut String) {
        *text += &format!("{indent}<{}", self.name);
        for (name, value) in &self.attributes {
            *text += &format!(" {name}=\"{}\"", escaped(value));
        }
        if self.is_empty() {
            return *text += "/>\n";
        }
        *text += ">\n";
        let inner = format!("{indent}  ");
        self.children.iter().for_each(|child| child.write(&inner, text));
        *text += &format!("{indent}</{}>\n", self.name);
    }
}

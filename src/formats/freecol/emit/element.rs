//! XML to be written.

use std::fmt::Display;

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    name: &'static str,
    attributes: Vec<(String, String)>,
    children: Vec<Child>,
}

#[derive(Clone, Debug, PartialEq)]
enum Child {
    New(Element),
    /// An element of the game's own files, as it is written there.
    Copied(String),
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Element { name, attributes: Vec::new(), children: Vec::new() }
    }

    pub fn with(mut self, attribute: &str, value: impl Display) -> Self {
        match self.attributes.iter_mut().find(|(name, _)| name == attribute) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((attribute.to_owned(), value.to_string())),
        }
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children.into_iter().map(Child::New));
        self
    }

    pub fn holding_copy(mut self, text: &str) -> Self {
        self.children.push(Child::Copied(text.replace("\r\n", "\n")));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    pub fn document(&self) -> String {
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        self.write("", &mut text);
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
        for child in &self.children {
            match child {
                Child::New(element) => element.write(&inner, text),
                Child::Copied(copy) => *text += &format!("{inner}{copy}\n"),
            }
        }
        *text += &format!("{indent}</{}>\n", self.name);
    }
}

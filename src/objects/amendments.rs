//! A game's objects with the changes that `.yield` mods make to them.

use std::path::PathBuf;

use super::{Field, Kind, Literal, Object, Objects, Record, Removal, Schema, Shape, Text, Value};
use crate::diagnostic::Finding;
use crate::number::Scalar;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Amended {
    pub objects: Objects,
    /// One for each object that differs from the game's files.
    pub list: Vec<Amendment>,
    /// The cells that hold fields.
    pub cells: Vec<Span>,
    /// Each member that a mod adds to the tile rules and that is no object of the game's, and why.
    pub unmade: Vec<(Span, Finding)>,
}

#[derive(Clone, Debug)]
pub struct Amendment {
    /// As the game's files have it. `None` for a new one.
    pub old: Option<Object>,
    /// `None` for one that is removed.
    pub new: Option<Object>,
    /// The object in the game's files that a new one is a copy of.
    pub model: Option<Object>,
    pub look: Look,
    /// The first row that names it.
    pub line: Span,
    /// Each column that a mod writes, and where.
    pub writes: Vec<(String, Span)>,
}

/// How an object appears to players. Each game says these things in its own way.
#[derive(Clone, Debug, Default)]
pub struct Look {
    pub title: Option<Text>,
    /// Its paragraphs.
    pub help: Vec<Text>,
    pub picture: Option<(Picture, Span)>,
    /// How common it is on a map, where 1 is as common as its model.
    pub frequency: Option<(Scalar, Span)>,
}

#[derive(Clone, Debug)]
pub enum Picture {
    Of(Object),
    File(PathBuf),
}

impl Amendment {
    /// The object, if it is a new one.
    pub fn added(&self) -> Option<&Object> {
        self.new.as_ref().filter(|_| self.old.is_none())
    }

    /// The object, if it is one that is removed.
    pub fn removed(&self) -> Option<&Object> {
        self.old.as_ref().filter(|_| self.new.is_none())
    }

    /// The object whose picture it has, unless that is its own.
    pub fn pictured_as(&self) -> Option<&Object> {
        match &self.look.picture {
            Some((Picture::Of(other), _)) => Some(other),
            Some((Picture::File(_), _)) => None,
            None => self.model.as_ref(),
        }
    }
}

impl Amended {
    pub fn new(objects: Objects) -> Self {
        Amended { objects, list: Vec::new(), cells: Vec::new(), unmade: Vec::new() }
    }

    /// The objects that are new or changed.
    pub fn written(&self) -> impl Iterator<Item = &Object> {
        self.list.iter().filter_map(|amendment| amendment.new.as_ref())
    }

    pub fn of(&self, object: &Object) -> Option<&Amendment> {
        self.place_of(object).map(|place| &self.list[place])
    }

    fn place_of(&self, object: &Object) -> Option<usize> {
        let is_it = |it: &Amendment| it.new.as_ref().is_some_and(|new| new.is_one_with(object));
        self.list.iter().position(is_it)
    }

    /// The amendment of an object, which is made if it has none yet.
    pub fn entry(&mut self, object: &Object, line: Span) -> &mut Amendment {
        let place = self.place_of(object).unwrap_or_else(|| {
            let (old, new) = (Some(object.clone()), Some(object.clone()));
            let (look, writes) = (Look::default(), Vec::new());
            self.list.push(Amendment { old, new, model: None, look, line, writes });
            self.list.len() - 1
        });
        &mut self.list[place]
    }

    /// The object in the game's files that one is, or is a copy of.
    pub fn original(&self, object: &Object) -> Option<Object> {
        match self.of(object) {
            Some(amendment) => amendment.old.clone().or(amendment.model.clone()),
            None => Some(object.clone()),
        }
    }

    pub fn add(&mut self, object: Object, model: Option<&Object>, line: Span) {
        let model = model.and_then(|model| self.original(model));
        self.objects.removed.remove(object.title());
        self.objects.push(object.clone());
        self.list.push(Amendment {
            old: None,
            new: Some(object),
            model,
            look: Look::default(),
            line,
            writes: Vec::new(),
        });
    }

    pub fn change<T>(
        &mut self,
        object: &Object,
        line: Span,
        edit: impl FnOnce(&mut Record) -> T,
    ) -> T {
        let amendment = self.entry(object, line);
        let current = amendment.new.take().unwrap_or_else(|| object.clone());
        let mut record = current.in_full();
        let result = edit(&mut record);
        // What it inherits and keeps is still not its own.
        let inherited = current.inherited.as_deref().cloned().map(|mut inherited| {
            inherited.fields.retain(|old| {
                let is_same =
                    |it: &Field| it.key.text == old.key.text && it.value.span == old.value.span;
                record.fields.iter().position(is_same).map(|it| record.fields.remove(it)).is_some()
            });
            inherited.into()
        });
        let changed = Object { record: record.into(), inherited, ..current };
        amendment.new = Some(changed.clone());
        self.objects.replace(object, Some(&changed));
        result
    }

    pub fn remove(&mut self, object: &Object, line: Span) {
        let amendment = self.entry(object, line);
        (amendment.new, amendment.line) = (None, line);
        self.list.retain(|it| it.old.is_some() || it.new.is_some());
        self.objects.replace(object, None);
        let removal = Removal { span: line, layer: usize::MAX };
        self.objects.removed.insert(object.title().to_owned(), removal);
    }
}

impl Schema {
    /// A text, as this game's files would give it.
    pub fn text(&self, text: Text, span: Span) -> Value {
        let shape = if self.loader.has_types { Shape::Text(text) } else { Shape::Untyped(text) };
        Value { span, shape }
    }

    /// The same of any value that is not written in a file.
    pub fn value(&self, literal: &Literal, span: Span) -> Value {
        match literal {
            Literal::Flag(is_on) if self.loader.has_types => {
                Value { span, shape: Shape::Flag(*is_on) }
            }
            Literal::Number(number) if self.loader.has_types => {
                Value { span, shape: Shape::Integer(*number as i64) }
            }
            _ => self.text(Text::meant(literal.to_string(), span), span),
        }
    }

    pub fn word(&self, word: &str, span: Span) -> Value {
        self.text(Text::meant(word, span), span)
    }

    /// The start of a new object: a copy of its model's fields, or else its kind's blank ones.
    pub fn fresh(&self, kind: &Kind, model: Option<&Object>, span: Span) -> Record {
        let mut record = model.map_or_else(|| Record::new("", span), Object::in_full);
        record.span = span;
        for (key, literal) in kind.blank.iter().flatten().filter(|_| model.is_none()) {
            record.set(key, self.value(literal, span));
        }
        record
    }

    /// Every item of a list, be they in one field or each in its own.
    pub fn items(&self, record: &Record, key: &str) -> Vec<Value> {
        if self.loader.has_elements {
            let fields = record.fields.iter().filter(|field| field.key.text == key);
            return fields.map(|field| field.value.clone()).collect();
        }
        let is_there = |item: &&Value| {
            !matches!(item.shape, Shape::Null) && item.text().is_none_or(|text| !text.is_empty())
        };
        record.items(key).iter().filter(is_there).cloned().collect()
    }

    pub fn push_item(&self, record: &mut Record, key: &str, item: Value, span: Span) {
        let mut items = self.items(record, key);
        items.push(item);
        self.set_items(record, key, items, span);
    }

    pub fn set_items(&self, record: &mut Record, key: &str, items: Vec<Value>, span: Span) {
        if items.is_empty() || self.loader.has_elements {
            record.unset(key);
            let field = |value: Value| Field { key: Text::meant(key, value.span), value };
            record.fields.extend(items.into_iter().map(field));
        } else {
            record.set(key, Value::list(items, span));
        }
    }
}

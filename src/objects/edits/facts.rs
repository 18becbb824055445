//! An object as a flat list of facts, in which order, layout and defaults leave no trace.

use crate::objects::schema::Literal;
use crate::objects::{Field, Kind, Object, Objects, Property, Record, Shape, Type, Value};
use crate::sorting::Sort;
use crate::source::Span;

/// What release notes speak of: an object, or a few that players see as one.
pub struct Subject {
    pub kind: &'static Kind,
    pub id: String,
    pub title: String,
    /// Its id means nothing to the game, so it is known by its facts.
    pub is_anonymous: bool,
    /// A ruleset that doesn't write it has it all the same, with its defaults.
    pub is_always_there: bool,
    pub place: Span,
    pub facts: Vec<Fact>,
}

#[derive(Clone)]
pub struct Fact {
    /// The game's key, after those that it is inside and a dot.
    pub key: String,
    /// The key in words, and the one that it is inside, if any.
    pub label: String,
    pub group: String,
    /// It only says how the object looks or sounds.
    pub is_cosmetic: bool,
    pub role: Role,
    /// What it is compared by. Each name in it is in square brackets.
    pub identity: String,
    pub value: String,
    pub conditions: Vec<Condition>,
    /// What the field is when it is left out.
    pub usual: String,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// The one value of its key.
    Field,
    /// A field whose value the subject's title gives.
    Heading,
    /// One of a set of names.
    Item,
    /// One of the things that the subject needs.
    Need,
    /// One of the things that it does. Those of one form may be edits of one another.
    Statement {
        form: String,
    },
    Help,
    /// An entry for a picture or a sound, which is only counted.
    Art,
}

#[derive(Clone, PartialEq)]
pub struct Condition {
    /// As it follows a statement: `after adopting Liberty`.
    pub clause: String,
    /// What it needs, if that is one thing: `Liberty`.
    pub need: Option<String>,
}

/// A format's own words for its objects.
pub trait Describer: Sync {
    /// Empty for an object that is no part of the rules.
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject>;

    /// Words one item of a field, which comes as the schema alone would have it.
    fn reword(&self, _objects: &Objects, _property: &Property, _item: &Value, _fact: &mut Fact) {}

    /// What players call the object that has this name in the files.
    fn title(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// For a format whose schema says it all.
pub struct Generic;

impl Describer for Generic {
    fn subjects(&self, objects: &Objects, object: &Object) -> Vec<Subject> {
        vec![Subject::of(objects, object, self)]
    }
}

/// The words of `requiredTech`, `build_cost` or `made-from`.
pub fn words_of(key: &str) -> String {
    let (mut words, mut is_after_small) = (String::new(), false);
    for c in key.chars() {
        if c.is_uppercase() && is_after_small {
            words.push(' ');
        }
        is_after_small = c.is_lowercase();
        words.extend(if "_-.".contains(c) { ' ' } else { c }.to_lowercase());
    }
    words
}

/// A value as it is written, whatever its type should be.
pub fn plain(value: &Value) -> String {
    match &value.shape {
        Shape::Null => String::new(),
        Shape::Integer(number) => number.to_string(),
        Shape::Decimal => "a decimal".to_owned(),
        Shape::Flag(is_on) => flag(*is_on),
        Shape::Text(text) | Shape::Untyped(text) => text.text.clone(),
        Shape::List(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Shape::Record(record) => {
            let mut parts: Vec<String> = record
                .fields
                .iter()
                .map(|it| format!("{} {}", words_of(&it.key), plain(&it.value)))
                .collect();
            parts.order();
            format!("({})", parts.join(", "))
        }
    }
}

fn flag(is_on: bool) -> String {
    if is_on { "yes" } else { "no" }.to_owned()
}

impl Subject {
    pub fn of(objects: &Objects, object: &Object, describer: &dyn Describer) -> Self {
        let kind = objects.schema.kind(object.kind);
        let mut subject =
            Subject::named(kind, object.title(), describer.title(object.title()), object.place());
        subject.facts = Fact::all_of(objects, kind, object, describer);
        let is_name = |it: &Fact| {
            object.name.as_ref().is_some_and(|name| {
                name.span == it.span || (it.key == "name" && it.value == name.text)
            })
        };
        subject.facts.retain(|fact| !is_name(fact));
        subject
    }

    pub fn named(kind: &'static Kind, id: &str, title: String, place: Span) -> Self {
        Subject {
            kind,
            id: id.to_owned(),
            title,
            is_anonymous: false,
            is_always_there: false,
            place,
            facts: Vec::new(),
        }
    }

    /// A field takes the place of an earlier one with its key.
    pub fn add(&mut self, facts: Vec<Fact>) {
        let is_replaced =
            |old: &Fact| facts.iter().any(|new| new.key == old.key && new.is_single());
        self.facts.retain(|old| !is_replaced(old));
        self.facts.extend(facts);
    }
}

impl Fact {
    pub fn field(key: &str, value: String, span: Span) -> Self {
        let (label, identity, usual) = (words_of(key), format!("[{value}]"), "none".to_owned());
        Fact {
            key: key.to_owned(),
            label,
            group: String::new(),
            is_cosmetic: false,
            role: Role::Field,
            identity,
            value,
            conditions: Vec::new(),
            usual,
            span,
        }
    }

    pub fn is_single(&self) -> bool {
        matches!(self.role, Role::Field | Role::Heading | Role::Help)
    }

    /// Its value with its conditions.
    pub fn in_full(&self) -> String {
        let clauses: Vec<&str> = self.conditions.iter().map(|it| it.clause.as_str()).collect();
        format!("{} {}", self.value, clauses.join(", ")).trim_end().to_owned()
    }

    /// As it is told inside the element or the row that it belongs to.
    pub fn as_part(&self) -> String {
        if self.is_single() { format!("{} {}", self.label, self.value) } else { self.in_full() }
    }

    pub fn all_of(
        objects: &Objects,
        kind: &'static Kind,
        record: &Record,
        describer: &dyn Describer,
    ) -> Vec<Fact> {
        let mut reader = Reader { objects, describer, facts: Vec::new() };
        reader.record(kind, record);
        reader.facts
    }
}

struct Reader<'a> {
    objects: &'a Objects,
    describer: &'a dyn Describer,
    facts: Vec<Fact>,
}

impl Reader<'_> {
    fn record(&mut self, kind: &'static Kind, record: &Record) {
        let (loader, unknown) = (&self.objects.schema.loader, Property::default());
        for field in &record.fields {
            let is_child = loader.has_elements && field.value.record().is_some();
            let is_last = record.field(&field.key).is_some_and(|it| std::ptr::eq(it, field));
            // People write remarks as keys, such as `_comment`.
            if (is_child || is_last) && field.key.starts_with(char::is_alphabetic) {
                self.field(
                    kind.property(&field.key, self.objects.version).unwrap_or(&unknown),
                    field,
                    is_child,
                );
            }
        }
    }

    fn field(&mut self, property: &Property, field: &Field, is_child: bool) {
        let (schema, value) = (self.objects.schema, &field.value);
        let inner =
            (property.ty == Type::Record && !property.is_map).then(|| schema.kind(&property.of[0]));
        // In words, a key that the game does not know could pass for one that it does.
        let label = if property.key.is_empty() && field.key.starts_with(char::is_uppercase) {
            format!("“{}”", field.key)
        } else {
            schema.labels.get(field.key.as_str()).cloned().unwrap_or_else(|| words_of(&field.key))
        };
        let is_cosmetic = schema.cosmetic.contains(&field.key.text);
        let blank = |span| Fact {
            label: label.clone(),
            is_cosmetic,
            ..Fact::field(&field.key, String::new(), span)
        };
        let is_set = property.is_list
            && !property.is_ordered
            && !matches!(property.ty, Type::Integer | Type::Number);
        if property.language.as_deref() == Some("help") {
            self.facts.push(Fact { role: Role::Help, identity: plain(value), ..blank(value.span) });
        } else if inner.is_some_and(|it| it.within.is_some()) {
            // Those are objects of their own.
        } else if is_set || is_child {
            for item in value.items() {
                let fact = self.item(property, inner, item, blank(item.span));
                self.facts.extend(Some(fact).filter(|it| !it.value.is_empty()));
            }
        } else if let Some(record) = value.record().filter(|_| inner.is_some() || property.is_map) {
            let first = self.facts.len();
            match inner {
                Some(kind) => self.record(kind, record),
                None => {
                    for entry in &record.fields {
                        self.single(
                            property,
                            &entry.value,
                            Fact {
                                label: entry.key.text.clone(),
                                ..Fact::field(&entry.key, String::new(), entry.value.span)
                            },
                        );
                    }
                }
            }
            for fact in &mut self.facts[first..] {
                (fact.key, fact.group) = (
                    format!("{}.{}", field.key, fact.key),
                    format!("{label} {}", fact.group).trim_end().to_owned(),
                );
            }
        } else {
            self.single(property, value, blank(value.span));
        }
    }

    fn scalar(&self, property: &Property, value: &Value) -> String {
        match property.ty {
            _ if matches!(value.shape, Shape::List(_)) => value
                .items()
                .iter()
                .map(|it| self.scalar(property, it))
                .collect::<Vec<_>>()
                .join(", "),
            Type::Integer if let Some((number, _)) = value.integer() => {
                // A colour is written in hexadecimal.
                if value.text().is_some_and(|it| it.starts_with("0x")) {
                    format!("{number:#08x}")
                } else {
                    number.to_string()
                }
            }
            Type::Integer | Type::Number if let Some(number) = value.number() => number.to_string(),
            Type::Flag if let Some(is_on) = value.flag() => flag(is_on),
            _ => plain(value),
        }
    }

    fn usual(&self, property: &Property) -> Option<String> {
        let is_zero = self.objects.schema.loader.is_zero_by_default && !property.is_list;
        Some(match (&property.default, property.ty) {
            (Some(Literal::Flag(is_on)), _) => flag(*is_on),
            (Some(other), _) => other.to_string(),
            (None, Type::Integer | Type::Number) if is_zero => "0".to_owned(),
            (None, Type::Flag) if is_zero => flag(false),
            _ => return None,
        })
    }

    fn identity(&self, property: &Property, value: &str) -> String {
        let is_name = property.ty == Type::Name;
        format!("[{}]", if is_name { self.objects.schema.folded(value) } else { value.into() })
    }

    fn single(&mut self, property: &Property, value: &Value, blank: Fact) {
        let (written, usual) = (self.scalar(property, value), self.usual(property));
        let identity = self.identity(property, &written);
        if !written.is_empty()
            && usual.as_ref().is_none_or(|it| self.identity(property, it) != identity)
        {
            let (value, usual) =
                (self.describer.title(&written), usual.unwrap_or(blank.usual.clone()));
            self.facts.push(Fact { identity, value, usual, ..blank });
        }
    }

    fn item(
        &self,
        property: &Property,
        inner: Option<&'static Kind>,
        item: &Value,
        blank: Fact,
    ) -> Fact {
        let mut fact = match inner.zip(item.record()) {
            Some((kind, record)) => {
                let parts = Fact::all_of(self.objects, kind, record, self.describer);
                let mut identities: Vec<String> =
                    parts.iter().map(|it| format!("{} {}", it.key, it.identity)).collect();
                identities.order();
                let value = parts
                    .iter()
                    .filter(|it| it.role != Role::Help)
                    .map(Fact::as_part)
                    .collect::<Vec<_>>()
                    .join(", ");
                let (role, identity) = (
                    Role::Statement { form: blank.key.clone() },
                    format!("({})", identities.join(" ")),
                );
                Fact { role, identity, value: format!("{} ({value})", blank.label), ..blank }
            }
            None => {
                let written = plain(item);
                Fact {
                    role: Role::Item,
                    identity: self.identity(property, &written),
                    value: self.describer.title(&written),
                    ..blank
                }
            }
        };
        self.describer.reword(self.objects, property, item, &mut fact);
        fact
    }
}

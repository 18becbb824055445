//! Values and records. Reading one never reports a mistake, since the checker has done that.

use std::sync::Arc;

use super::Text;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Value {
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Null,
    Integer(i64),
    Decimal,
    Flag(bool),
    /// Text in a format that converts nothing. Its span takes in its quotes.
    Text(Text),
    /// Text that the game converts to whatever its field needs.
    Untyped(Text),
    List(Vec<Value>),
    Record(Arc<Record>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: Text,
    pub value: Value,
}

/// A section, a table's row, a JSON object or an XML element.
#[derive(Clone, Debug)]
pub struct Record {
    /// A section's or an element's name. Empty for the others.
    pub tag: String,
    /// Its heading, its opening brace or tag, or all of a row.
    pub span: Span,
    /// As they are written. An element's attributes and children are both here.
    pub fields: Vec<Field>,
    /// Part of it could not be read, so any key may have been meant.
    pub is_damaged: bool,
}

/// A whole number and its place, if one is written.
pub type Figure = Option<(i64, Span)>;

/// Zero if it is not written.
pub fn number(figure: Figure) -> i64 {
    figure.map_or(0, |(number, _)| number)
}

/// The digits of a number as Java reads one, such as `1.5`, `1e1` or `2f`, with its value.
pub fn java_float(text: &str) -> Option<(&str, f32)> {
    let digits = text.trim().strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text.trim());
    Some((digits, digits.parse().ok()?))
}

/// A whole number as Java's `Integer.decode` reads one.
fn java_integer(text: &str) -> Option<i64> {
    let (sign, rest) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (radix, digits) = match ["0x", "0X", "#"].iter().find_map(|mark| rest.strip_prefix(mark)) {
        Some(digits) => (16, digits),
        None if rest.starts_with('0') => (8, rest),
        None => (10, rest),
    };
    if digits.starts_with('+') {
        return None;
    }
    let number = sign * i64::from(u32::from_str_radix(digits, radix).ok()?);
    i32::try_from(number).ok().map(i64::from)
}

impl Value {
    pub fn untyped(text: Text) -> Self {
        Value { span: text.span, shape: Shape::Untyped(text) }
    }

    pub fn list(items: Vec<Value>, span: Span) -> Self {
        Value { span, shape: Shape::List(items) }
    }

    pub fn of_record(record: Record) -> Self {
        Value { span: record.span, shape: Shape::Record(record.into()) }
    }

    /// A list's items, or else the value alone.
    pub fn items(&self) -> &[Value] {
        match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&Text> {
        match &self.shape {
            Shape::Text(text) | Shape::Untyped(text) => Some(text),
            _ => None,
        }
    }

    pub fn integer(&self) -> Figure {
        match &self.shape {
            Shape::Integer(number) => Some((*number, self.span)),
            Shape::Untyped(text) => Some((java_integer(text)?, self.span)),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match &self.shape {
            Shape::Flag(is_on) => Some(*is_on),
            Shape::Untyped(text) => Some(text.is("true")),
            _ => None,
        }
    }

    /// A number of any sort.
    pub fn number(&self) -> Option<f64> {
        match &self.shape {
            Shape::Integer(number) => Some(*number as f64),
            Shape::Untyped(text) => java_float(text)?.0.parse().ok(),
            _ => None,
        }
    }

    /// Whether it says the same, in whatever order a record's keys are.
    pub fn is_same_as(&self, other: &Value) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Null, Shape::Null) => true,
            (Shape::Decimal, Shape::Decimal) => self.span.range() == other.span.range(),
            (Shape::Integer(one), Shape::Integer(other)) => one == other,
            (Shape::Flag(one), Shape::Flag(other)) => one == other,
            (Shape::Text(one), Shape::Text(other))
            | (Shape::Untyped(one), Shape::Untyped(other)) => one.text == other.text,
            (Shape::List(one), Shape::List(other)) => {
                one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a.is_same_as(b))
            }
            (Shape::Record(one), Shape::Record(other)) => one.is_same_as(other),
            _ => false,
        }
    }

    /// Visits each text in it, however deep.
    pub fn each_text<'v>(&'v self, visit: &mut impl FnMut(&'v Text)) {
        match &self.shape {
            Shape::Text(text) | Shape::Untyped(text) => visit(text),
            Shape::List(items) => items.iter().for_each(|item| item.each_text(visit)),
            Shape::Record(record) => record.each_text(visit),
            _ => {}
        }
    }

    pub fn record(&self) -> Option<&Arc<Record>> {
        match &self.shape {
            Shape::Record(record) => Some(record),
            _ => None,
        }
    }
}

impl Record {
    pub fn new(tag: impl Into<String>, span: Span) -> Self {
        Record { tag: tag.into(), span, fields: Vec::new(), is_damaged: false }
    }

    /// Of a repeated key, the last counts.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key.text == key)
    }

    /// Gives a key a value, in the place that it has or else at the end.
    pub fn set(&mut self, key: &str, value: Value) {
        let field = Field { key: Text::meant(key, value.span), value };
        match self.fields.iter_mut().rfind(|field| field.key.text == key) {
            Some(old) => *old = field,
            None => self.fields.push(field),
        }
    }

    pub fn unset(&mut self, key: &str) {
        self.fields.retain(|field| field.key.text != key);
    }

    pub fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    /// Where a key is written, or else where it would belong.
    pub fn place_of(&self, key: &str) -> Span {
        self.field(key).map_or(self.span, |field| field.key.span)
    }

    /// Empty if the key is not there.
    pub fn items(&self, key: &str) -> &[Value] {
        self.field(key).map_or(&[], |field| field.value.items())
    }

    /// A key's value, or the first of several.
    pub fn value(&self, key: &str) -> Option<&Value> {
        self.items(key).first()
    }

    pub fn text(&self, key: &str) -> Option<&Text> {
        self.value(key)?.text()
    }

    /// One item that is not text loses the whole list.
    pub fn texts(&self, key: &str) -> Vec<&Text> {
        self.items(key).iter().map(Value::text).collect::<Option<_>>().unwrap_or_default()
    }

    pub fn integer(&self, key: &str) -> Figure {
        self.value(key)?.integer()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.value(key)?.number()
    }

    pub fn is_same_as(&self, other: &Record) -> bool {
        self.fields.iter().chain(&other.fields).all(|field| {
            let both = self.field(&field.key).zip(other.field(&field.key));
            both.is_some_and(|(one, other)| one.value.is_same_as(&other.value))
        })
    }

    pub fn each_text<'v>(&'v self, visit: &mut impl FnMut(&'v Text)) {
        self.fields.iter().for_each(|field| field.value.each_text(visit));
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.value(key)?.flag()
    }

    pub fn is(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    pub fn records(&self, key: &str) -> impl Iterator<Item = &Arc<Record>> + use<'_> {
        self.items(key).iter().filter_map(Value::record)
    }

    /// A table's rows, up to the first that has no text in this column.
    pub fn rows(&self, key: &str, column: &str) -> Vec<&Arc<Record>> {
        let rows = self.items(key).iter().map_while(Value::record);
        rows.take_while(|row| row.text(column).is_some()).collect()
    }
}

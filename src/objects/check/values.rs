//! Values of the wrong type, or out of range.

use std::sync::Arc;

use super::{Checker, Site, finding};
use crate::diagnostic::{Code, Finding, counted};
use crate::objects::{
    Field, Kind, Outcome, Property, Record, Shape, Text, Type, Value, is_slip, java_float,
};
use crate::source::Span;

fn described(shape: &Shape) -> &'static str {
    match shape {
        Shape::Null => "`null`",
        Shape::Integer(_) => "a number",
        Shape::Decimal => "a decimal",
        Shape::Flag(_) => "TRUE or FALSE",
        Shape::Text(_) => "text",
        Shape::Untyped(_) => "one value",
        Shape::List(_) => "a list",
        Shape::Record(_) => "an object",
    }
}

/// What a value of a type is called, and how to write one in place of this shape.
fn wanted(ty: Type, found: &Shape) -> (&'static str, &'static str) {
    match (ty, found) {
        (Type::Integer, Shape::Text(_)) => ("a whole number", "write the number without quotes"),
        (Type::Integer, Shape::Untyped(_)) => ("a whole number", "write digits only"),
        (Type::Integer, _) => ("a whole number", "write digits only, without a leading 0"),
        (Type::Number, _) => ("a number", "write one such as `2` or `-0.5`"),
        (Type::Flag, Shape::Null | Shape::List(_) | Shape::Record(_)) => {
            ("`true` or `false`", "write one of them")
        }
        (Type::Flag, _) => ("TRUE or FALSE", "write one of them, without quotes"),
        (Type::Record, _) => ("an object", "write `{\"key\": value, …}`"),
        (_, Shape::List(_) | Shape::Record(_)) => ("text", "write one string, without brackets"),
        _ => ("text", "put it in double quotes"),
    }
}

impl Checker<'_> {
    /// Checks a file's value, which is one record of a kind, or a list of them.
    pub fn file(&mut self, kind: &'static Kind, value: &Value, is_list: bool) {
        let outcome = Outcome::Lost;
        if is_list && !matches!(value.shape, Shape::List(_)) {
            return self.log.add(self.not_a_list("this file", value), outcome);
        }
        for item in if is_list { value.items() } else { std::slice::from_ref(value) } {
            match item.record() {
                Some(record) => self.record(kind, record),
                None if kind.is_opaque => {}
                None => {
                    let what = format!("each {}", kind.noun);
                    self.log.add(self.wrong_type(&what, Type::Record, item), outcome);
                }
            }
        }
    }

    pub(super) fn field(&mut self, site: Site, field: &Field) {
        let (property, value, loader) = (site.property, &field.value, self.loader());
        match (property.ty, property.is_list) {
            (Type::Any, _) => {}
            (Type::Ignored, _) => {
                let message = format!("{} ignores `{}`", loader.subject, field.key);
                let outcome = property.wrong.unwrap_or_default();
                let found = finding(Code::GameName, outcome, field.key.span, message);
                let found = property.note.iter().fold(found, Finding::note);
                self.log.add(property.help.iter().fold(found, Finding::help), outcome);
            }
            _ if property.is_nullable && matches!(value.shape, Shape::Null) => {}
            _ if property.is_map => self.map(site, field),
            (Type::Record, true) if loader.has_loose_lists => self.table(site, field),
            (_, true) if loader.has_loose_lists || matches!(value.shape, Shape::List(_)) => {
                value.items().iter().for_each(|item| self.value(site, item));
                self.length(site, value.items().len(), "item", value.span);
            }
            (_, true) => {
                let found = self.not_a_list(&format!("`{}`", field.key), value);
                self.spoils(site, found, self.outcome_of_type(property));
            }
            (Type::Text | Type::Name | Type::Record, _) if matches!(value.shape, Shape::Null) => {}
            (_, false) if loader.has_loose_lists => {
                value.items().iter().take(1).for_each(|first| self.value(site, first));
                self.surplus(field);
            }
            (_, false) => self.value(site, value),
        }
    }

    fn outcome_of_type(&self, property: &Property) -> Outcome {
        property.wrong_type.unwrap_or(self.loader().wrong_type.outcome)
    }

    fn map(&mut self, site: Site, field: &Field) {
        match field.value.record() {
            Some(map) => map.fields.iter().for_each(|entry| self.value(site, &entry.value)),
            None => {
                let found =
                    self.wrong_type(&format!("`{}`", field.key), Type::Record, &field.value);
                self.spoils(site, found, self.outcome_of_type(site.property));
            }
        }
    }

    fn length(&mut self, site: Site, length: usize, unit: &str, span: Span) {
        let property = site.property;
        let Some([least, most]) = property.length else { return };
        let allowed = match length {
            _ if (least..=most).contains(&length) => return,
            _ if least == most => counted(most, unit),
            _ if length < least => format!("at least {}", counted(least, unit)),
            _ => format!("at most {}", counted(most, unit)),
        };
        let message = format!("`{}` must have {allowed}, but has {length}", property.key);
        let help = if length < least { "add what is missing" } else { "shorten it" };
        let outcome = property.wrong.unwrap_or(Outcome::Refused);
        let found = finding(Code::GameValue, outcome, span, message);
        self.spoils(site, found.help(property.help.as_deref().unwrap_or(help)), outcome);
    }

    fn surplus(&mut self, field: &Field) {
        let values = field.value.items();
        let Some(surplus) = values.get(1) else { return };
        // A row's `TRUE` with no column is nearly always a `present`, which is the default.
        let is_harmless = matches!(surplus.shape, Shape::Flag(true)) && values.len() == 2;
        let code = if is_harmless { Code::GameQuirk } else { Code::GameValue };
        let (key, subject) = (&field.key, &self.loader().subject);
        let message = format!("`{key}` takes one value, so {subject} ignores this one");
        self.log.loads(
            Finding::new(code, surplus.span, message)
                .help("remove it; in a table, add its column to the header"),
        );
    }

    /// A table's rows, as far as the game reads them.
    fn table(&mut self, site: Site, field: &Field) {
        let (kind, key, subject) =
            (self.kind_of(site.property), &field.key, &self.loader().subject);
        let items = field.value.items();
        if items.iter().all(|item| item.record().is_none()) {
            let message = format!("{subject} ignores `{key}` unless it is a table");
            let found = Finding::new(Code::GameQuirk, key.span, message);
            return self.log.loads(found.help("write its rows between `{` and `}`, or remove it"));
        }
        let column = kind.ends_without.as_deref().unwrap_or_default();
        let is_number =
            kind.property(column, self.version()).is_some_and(|it| it.ty == Type::Integer);
        let is_read =
            |row: &&Arc<Record>| row.text(column).is_some() || (is_number && row.has(column));
        let rows: Vec<_> = items.iter().map_while(Value::record).take_while(is_read).collect();
        rows.iter().for_each(|row| self.record(kind, row));
        let Some(unread) = items[rows.len()..].iter().find_map(Value::record) else { return };
        for cell in &unread.fields {
            match self.property(kind, cell) {
                Some(property) => self.field(Site { owner: unread, property }, cell),
                None => self.unknown_key(kind, unread, cell),
            }
        }
        if !self.log.escalate(unread, column, Outcome::Loads) && !site.owner.is_damaged {
            let end = format!("{key}{}.{column}", rows.len());
            let message =
                format!("{subject} never reads this: the list ends where `{end}` is missing");
            let help = match items[rows.len()].shape {
                Shape::Null => "number the rows from 0 without a gap".to_owned(),
                _ => format!("give the row a `{column}`"),
            };
            self.log.loads(Finding::new(Code::GameValue, unread.span, message).help(help));
        }
    }

    fn value(&mut self, site: Site, value: &Value) {
        let property = site.property;
        match (property.ty, &value.shape) {
            (Type::Record, Shape::Record(record)) => self.record(self.kind_of(property), record),
            (Type::Text, Shape::Text(text) | Shape::Untyped(text)) => {
                if !property.is_list {
                    self.length(site, text.len(), "byte", text.span);
                }
            }
            (Type::Scalar, _) | (Type::Flag, Shape::Flag(_)) => {}
            (Type::Name, Shape::Text(name) | Shape::Untyped(name)) => {
                if self.kind_of(property).is_words() {
                    self.name(site, name);
                }
            }
            (Type::Flag, Shape::Untyped(text)) => self.flag(text),
            (Type::Integer, Shape::Untyped(text))
                if self.loader().cuts_fractions
                    && let Some(number) = value.number().filter(|it| it.is_finite())
                    && (text.span == value.span || text.parse::<i32>().is_ok()) =>
            {
                self.fraction(text, number);
                self.range(site, number.trunc(), value.span);
            }
            (Type::Integer, shape) if let Some((number, span)) = value.integer() => {
                if let Shape::Untyped(text) = shape {
                    self.octal(text, number);
                }
                self.range(site, number as f64, span);
            }
            (Type::Number, Shape::Untyped(text)) if let Some((_, number)) = java_float(text) => {
                self.range(site, number.into(), value.span);
            }
            // It is most likely meant as no text at all.
            (Type::Text | Type::Name, Shape::Integer(0) | Shape::Flag(false))
                if site.owner.items(&property.key).len() == 1 =>
            {
                let subject = &self.loader().subject;
                let message = format!("this is not text, so {subject} takes the key as missing");
                let found = Finding::new(Code::GameQuirk, value.span, message)
                    .help("write text in double quotes, or leave the key out");
                self.spoils(site, found, Outcome::Warning);
            }
            (ty, _) => {
                let consequence = &self.loader().wrong_type;
                let own_note = property.note.as_ref().filter(|_| ty != Type::Name);
                let found = self.wrong_type(&format!("`{}`", property.key), ty, value);
                let found = property.help.iter().fold(found, Finding::help);
                let notes = own_note.or(consequence.note.as_ref()).into_iter();
                self.spoils(site, notes.fold(found, Finding::note), self.outcome_of_type(property));
            }
        }
    }

    fn flag(&mut self, text: &Text) {
        if !text.is("true") && !text.is("false") {
            let message = format!("{} reads `{text}` as false", self.loader().subject);
            let means_true =
                ["yes", "y", "on", "1", "t"].iter().any(|it| text.is(it)) || is_slip(text, "true");
            let code = if means_true { Code::GameValue } else { Code::GameQuirk };
            self.log.loads(Finding::new(code, text.span, message).help("write `true` or `false`"));
        }
    }

    fn fraction(&mut self, text: &Text, number: f64) {
        if number.fract() != 0.0 {
            let message = format!("{} reads `{text}` as {}", self.loader().subject, number as i64);
            let found = Finding::new(Code::GameQuirk, text.span, message);
            self.log.warns(found.help("write a whole number"));
        }
    }

    fn octal(&mut self, text: &Text, number: i64) {
        if text.parse::<i64>().is_ok_and(|decimal| decimal != number) {
            let subject = &self.loader().subject;
            let message = format!("{subject} reads `{text}` as octal, which is {number}");
            let found = Finding::new(Code::GameQuirk, text.span, message);
            self.log.loads(found.help("remove the leading 0"));
        }
    }

    fn range(&mut self, site: Site, number: f64, span: Span) {
        let property = site.property;
        let (bound, help) = match (property.min, property.max) {
            (Some(least), _) if number < least || number.is_nan() => {
                (format!("at least {least}"), "write a larger number")
            }
            (_, Some(most)) if number > most => {
                (format!("at most {most}"), "write a smaller number")
            }
            _ => return,
        };
        let outcome = property.wrong.unwrap_or(Outcome::Refused);
        let message = format!("`{}` must be {bound}", property.key);
        let help = property.help.as_deref().unwrap_or(help);
        self.spoils(site, finding(Code::GameValue, outcome, span, message).help(help), outcome);
    }

    fn not_a_list(&self, what: &str, value: &Value) -> Finding {
        let message = format!("{what} must be a list, but this is {}", described(&value.shape));
        self.mistyped(value, message).or_help("put it in square brackets: `[ … ]`")
    }

    fn wrong_type(&self, what: &str, ty: Type, value: &Value) -> Finding {
        let (wanted, help) = wanted(ty, &value.shape);
        let message = match (&value.shape, ty) {
            (Shape::Untyped(text), Type::Integer | Type::Number) => {
                format!("`{text}` is not {wanted}")
            }
            (shape, _) => format!("{what} must be {wanted}, but this is {}", described(shape)),
        };
        self.mistyped(value, message).or_help(help)
    }

    fn mistyped(&self, value: &Value, message: String) -> Finding {
        let (found, loader) = (Finding::new(Code::GameValue, value.span, message), self.loader());
        match (&loader.comment_start, value.text()) {
            (Some(start), Some(text)) if text.starts_with('#') => {
                found.help(format!("{}'s comments start with `{start}`, not `#`", loader.subject))
            }
            _ => found,
        }
    }
}

//! Typed reads of keys. The server coerces nothing, so neither does this.

use std::fmt;

use super::{Datum, Keys, Value};
use crate::diagnostic::{Code, Finding};
use crate::formats::freeciv::files::log::{Log, Outcome};
use crate::source::Span;

/// A whole number and its place, if one is written.
pub type Figure = Option<(i64, Span)>;

/// Zero if it is not written.
pub fn number(figure: Figure) -> i64 {
    figure.map_or(0, |(number, _)| number)
}

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Text<'a> {
    /// Without a `?context:`, which is only for translators.
    pub fn unqualified(self) -> Text<'a> {
        let qualified = self.text.strip_prefix('?').and_then(|rest| rest.split_once(':'));
        Text { text: qualified.map_or(self.text, |(_, bare)| bare), ..self }
    }

    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

impl Value {
    fn text(&self) -> Option<Text<'_>> {
        match &self.datum {
            Datum::Text(text) => Some(Text { text, span: self.span }),
            _ => None,
        }
    }
}

impl Keys {
    /// A key's text, with no complaint if it has none.
    pub fn peek(&self, key: &str) -> Option<Text<'_>> {
        self.entry(key)?.values[0].text()
    }

    pub fn value(&self, key: &str, log: &mut Log) -> Option<&Value> {
        let values = &self.entry(key)?.values;
        if let Some(surplus) = values.get(1) {
            // A row's `TRUE` with no column is nearly always a `present`, which is the default.
            let is_harmless = matches!(surplus.datum, Datum::Boolean(true)) && values.len() == 2;
            let code = if is_harmless { Code::GameQuirk } else { Code::GameValue };
            let message = format!("`{key}` takes one value, so the server ignores this one");
            log.loads(
                Finding::new(code, surplus.span, message)
                    .help("remove it; in a table, add its column to the header"),
            );
        }
        values.first()
    }

    fn wrong_kind(&self, key: &str, span: Span, wanted: &str, help: &str, log: &mut Log) {
        let finding = Finding::new(Code::GameValue, span, format!("`{key}` must be {wanted}"));
        log.hides(finding.note("the server takes the key as missing").help(help), self.span, key);
    }

    fn not_text(&self, key: &str, value: &Value, log: &mut Log) {
        let is_alone = self.entry(key).is_some_and(|entry| entry.values.len() == 1);
        if !(is_alone && matches!(value.datum, Datum::Integer(0) | Datum::Boolean(false))) {
            return self.wrong_kind(key, value.span, "text", "put it in double quotes", log);
        }
        // That is most likely what was meant.
        let message = "this is not text, so the server takes the key as missing";
        let finding = Finding::new(Code::GameQuirk, value.span, message);
        log.hides(
            finding.help("write text in double quotes, or leave the key out"),
            self.span,
            key,
        );
    }

    pub fn integer(&self, key: &str, log: &mut Log) -> Figure {
        let Value { datum, span } = self.value(key, log)?;
        let (found, help) = match datum {
            Datum::Integer(number) => return Some((*number, *span)),
            Datum::Text(_) => ("text", "write the number without quotes"),
            Datum::Decimal => ("a decimal", "write a whole number"),
            Datum::Boolean(_) => ("TRUE or FALSE", "write a whole number"),
        };
        self.wrong_kind(key, *span, &format!("a whole number, but this is {found}"), help, log);
        None
    }

    pub fn boolean(&self, key: &str, log: &mut Log) -> Option<bool> {
        let Value { datum, span } = self.value(key, log)?;
        if let Datum::Boolean(value) = datum {
            return Some(*value);
        }
        self.wrong_kind(key, *span, "TRUE or FALSE", "write one of them, without quotes", log);
        None
    }

    pub fn text(&self, key: &str, log: &mut Log) -> Option<Text<'_>> {
        let value = self.value(key, log)?;
        if value.text().is_none() {
            self.not_text(key, value, log);
        }
        value.text()
    }

    /// One item that is not text loses the whole list.
    pub fn texts(&self, key: &str, log: &mut Log) -> Vec<Text<'_>> {
        let values = self.entry(key).map_or(&[][..], |entry| &entry.values);
        if let Some(other) = values.iter().find(|value| value.text().is_none()) {
            self.not_text(key, other, log);
            return Vec::new();
        }
        values.iter().filter_map(Value::text).collect()
    }

    pub fn required_integer(&self, key: &str, log: &mut Log) -> Figure {
        let figure = self.integer(key, log);
        if figure.is_none() {
            self.lacks(key, "0", Outcome::Refused, log);
        }
        figure
    }

    pub fn required_text(&self, key: &str, outcome: Outcome, log: &mut Log) -> Option<Text<'_>> {
        let text = self.text(key, log);
        if text.is_none() {
            self.lacks(key, "\"…\"", outcome, log);
        }
        text
    }

    /// Reports a key that the server must have, unless another slip is why it is missing.
    pub fn lacks(&self, key: &str, example: &str, outcome: Outcome, log: &mut Log) {
        if log.blame(self.span, key, outcome) || self.is_damaged {
            return;
        }
        let help = match self.noun {
            "row" => "add the cell, and its column if the header lacks it".to_owned(),
            _ => format!("add a line such as `{key} = {example}`"),
        };
        let message = format!("this {} has no `{key}`", self.noun);
        log.add(Finding::new(Code::GameValue, self.span, message).help(help), outcome);
    }
}

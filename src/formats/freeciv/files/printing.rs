//! Values as a section file has them.

use indexmap::IndexSet;

use crate::objects::{Record, Shape, Value};
use crate::source::Span;

/// The keys whose texts the game translates.
const TRANSLATED: [&str; 5] = ["name", "plural", "helptext", "summary", "legend"];

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

pub fn is_table(value: &Value) -> bool {
    value.items().is_empty() || value.items().iter().any(|item| item.record().is_some())
}

fn scalar(value: &Value) -> String {
    match &value.shape {
        Shape::Integer(number) => number.to_string(),
        Shape::Flag(is_on) => if *is_on { "TRUE" } else { "FALSE" }.to_owned(),
        _ => quoted(value.text().map_or("", |text| text)),
    }
}

fn columns(table: &Value) -> IndexSet<&str> {
    let rows = table.items().iter().filter_map(Value::record);
    rows.flat_map(|row| &row.fields).map(|cell| cell.key.as_str()).collect()
}

/// A cell that is left out before the last is written as the game's default.
fn row(columns: &IndexSet<&str>, row: &Record) -> String {
    let count = columns.iter().rposition(|key| row.has(key)).map_or(0, |last| last + 1);
    let cell = |key: &&str| match (row.value(key), *key) {
        (Some(value), _) => scalar(value),
        (None, "present") => "TRUE".to_owned(),
        (None, "survives" | "quiet" | "lock") => "FALSE".to_owned(),
        (None, _) => quoted(""),
    };
    format!("      {}\n", columns.iter().take(count).map(cell).collect::<Vec<_>>().join(", "))
}

/// What follows a key's `=`.
pub fn value(key: &str, value: &Value) -> String {
    if is_table(value) {
        let columns = columns(value);
        let header: Vec<String> = columns.iter().map(|column| quoted(column)).collect();
        let rows = value.items().iter().filter_map(Value::record).map(|it| row(&columns, it));
        return format!("\n    {{ {}\n{}    }}", header.join(", "), rows.collect::<String>());
    }
    let item = |item: &Value| match item.text() {
        Some(_) if TRANSLATED.contains(&key) => format!("_({})", scalar(item)),
        _ => scalar(item),
    };
    value.items().iter().map(item).collect::<Vec<_>>().join(", ")
}

/// The place of a table's last row and the lines to put after it, if that is all that changes.
pub fn added_rows(old: &Value, new: &Value) -> Option<(Span, String)> {
    let (kept, added) = new.items().split_at_checked(old.items().len())?;
    let is_grown = kept.iter().zip(old.items()).all(|(one, other)| one.is_same_as(other));
    let (last, own) = (old.items().last()?.record()?.span, columns(old));
    let rows = added.iter().filter_map(Value::record).map(|it| row(&own, it));
    (is_grown && columns(new).is_subset(&own)).then(|| (last, rows.collect()))
}

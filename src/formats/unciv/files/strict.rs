//! The game's values as strict JSON.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::objects::{Record, Shape, Value};
use crate::source::Span;

pub type Object = serde_json::Map<String, Json>;

/// The new text of the unique at each place, or `None` if it is gone.
pub type Rewrites = BTreeMap<Span, Option<String>>;

/// Strict JSON for a value, or `None` for a unique that is gone.
pub fn strict(value: &Value, rewrites: &Rewrites) -> Option<Json> {
    Some(match (&value.shape, value.text()) {
        (Shape::List(items), _) => items.iter().filter_map(|item| strict(item, rewrites)).collect(),
        (Shape::Record(record), _) => strict_object(record, rewrites).into(),
        (_, None) => Json::Null,
        (_, Some(text)) if let Some(rewritten) = rewrites.get(&text.span) => {
            rewritten.clone()?.into()
        }
        // Only a word without quotes fills its value's place.
        (_, Some(text)) => match text.parse() {
            Ok(bare @ (Json::Number(_) | Json::Bool(_))) if text.span == value.span => bare,
            _ => text.as_str().into(),
        },
    })
}

pub fn strict_object(record: &Record, rewrites: &Rewrites) -> Object {
    let fields = record.fields.iter();
    fields.filter_map(|it| Some((it.key.text.clone(), strict(&it.value, rewrites)?))).collect()
}
